#pragma once

#include "gpu/record/cuda/cuda_driver.h"
#include "gpu/record/recorder.h"

#include <cupti_callbacks.h>

namespace pitchlens::record {

/// The driver's calls that launch a kernel or a graph. The runtime's all come down to these.
enum class LaunchCall { Plain, Cooperative, Extended, Graph };

/// Reads launches. CUPTI shows only pointers to a kernel's arguments, so this asks the driver for their
/// sizes.
class LaunchReader {
public:
    RawCall read(LaunchCall call, const CUpti_CallbackData& data);
    /// A module is being unloaded, and another kernel may get one of its handles.
    void forgetKernels();

private:
    void readParameters(CUfunction kernel, void** pointers, void** extra, RawCall& into);
    /// Empty with a driver older than CUDA 12.4.
    std::vector<std::size_t> parameterSizes(CUfunction kernel) const;

    using ParameterInfo = CUresult (*)(CUfunction, std::size_t index, std::size_t* offset, std::size_t* size);
    /// A launch takes either kind of handle, and does not say which.
    std::array<ParameterInfo, 2> queries_{
        reinterpret_cast<ParameterInfo>(optionalDriverFunction("cuFuncGetParamInfo")),
        reinterpret_cast<ParameterInfo>(optionalDriverFunction("cuKernelGetParamInfo"))};
    std::mutex mutex_;
    std::unordered_map<CUfunction, std::pair<std::string, std::vector<std::size_t>>> symbolAndSizes_;
};

} // namespace pitchlens::record
