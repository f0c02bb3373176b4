#pragma once

#include "gpu/record/driver.h"

#include <cuda.h>

#include <map>

namespace pitchlens::record {

/// A function that older drivers lack, or null. Call it only while the recorder starts: it takes the loader's
/// lock, which a thread in dlopen holds while a library's constructors call CUDA and wait for the recorder.
void* optionalDriverFunction(const char* name);

/// Works on a stream of its own in each context. Not for several threads at once.
class CudaDriver final : public Driver {
public:
    std::optional<DeviceProfile> profile(Context context) override;
    Bytes freeMemory(Context context) override;
    bool isCapturing(Stream stream) override;
    bool isHostMemory(Address address) override;
    void mark(Context context) override;
    Waited waitForMark(Context context, std::chrono::milliseconds limit) override;
    bool prepare(Context context) override;
    std::optional<ScanTotals> scan(Context context, const ScanJob& job) override;
    bool fill(Context context, Rows rows, std::uint32_t word) override;
    bool copy(Context context, Rows from, Address to, Bytes toPitch) override;
    bool read(Context context, Rows from, std::byte* into) override;
    bool readArray(Context context, Rows from, std::int64_t y, std::int64_t z, std::byte* into) override;
    Address allocate(Context context, Bytes size) override;
    void release(Context context, Address address) override;
    void forget(Context context) override { tools_.erase(context); }

private:
    /// These go with their context.
    struct Tools {
        CUstream stream = nullptr;
        CUevent mark = nullptr;
        CUresult marked = CUDA_SUCCESS;
        CUfunction scan = nullptr;
        CUdeviceptr totals = 0;
    };

    bool transfer(Context context, const CUDA_MEMCPY3D& copy);
    bool finish(Context context, CUresult queued);

    using RecordAll = CUresult (*)(CUcontext, CUevent);
    RecordAll recordAll_ = reinterpret_cast<RecordAll>(optionalDriverFunction("cuCtxRecordEvent"));
    std::map<Context, Tools> tools_;
};

} // namespace pitchlens::record
