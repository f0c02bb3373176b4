#include "gpu/record/cuda/launches.h"

#include "gpu/record/cuda/arguments.h"

#include <cupti.h>

namespace pitchlens::record {
namespace {

/// The arguments of a launch that packs them into one buffer.
std::span<const std::byte> packedParameters(void** extra) {
    const void* buffer = nullptr;
    std::size_t size = 0;
    for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = *static_cast<std::size_t*>(extra[1]);
    }
    return {static_cast<const std::byte*>(buffer), buffer != nullptr ? size : 0};
}

void readShape(const auto& launch, RawCall& into) {
    into.grid = {launch.gridDimX, launch.gridDimY, launch.gridDimZ};
    into.block = {launch.blockDimX, launch.blockDimY, launch.blockDimZ};
    into.stream = streamOf(launch.hStream);
}

} // namespace

RawCall LaunchReader::read(LaunchCall call, const CUpti_CallbackData& data) {
    RawCall raw{.step = {.call = Call::Launch}};
    if (call == LaunchCall::Graph) {
        const auto& launch = *static_cast<const cuGraphLaunch_params*>(data.functionParams);
        raw.stream = streamOf(launch.hStream);
        return raw;
    }
    raw.symbol = data.symbolName != nullptr ? data.symbolName : "(unnamed)";
    if (call == LaunchCall::Extended) {
        const auto& launch = *static_cast<const cuLaunchKernelEx_params*>(data.functionParams);
        if (launch.config != nullptr)
            readShape(*launch.config, raw);
        readParameters(launch.f, launch.kernelParams, launch.extra, raw);
    } else {
        // A cooperative launch has the same struct but for `extra`.
        const auto& launch = *static_cast<const cuLaunchKernel_params*>(data.functionParams);
        readShape(launch, raw);
        readParameters(launch.f, launch.kernelParams, call == LaunchCall::Plain ? launch.extra : nullptr,
                       raw);
    }
    return raw;
}

std::vector<std::size_t> LaunchReader::parameterSizes(CUfunction kernel) const {
    std::vector<std::size_t> sizes;
    for (const ParameterInfo query : queries_) {
        std::size_t offset = 0, size = 0;
        while (query != nullptr && query(kernel, sizes.size(), &offset, &size) == CUDA_SUCCESS)
            sizes.push_back(size);
        if (!sizes.empty())
            break;
    }
    return sizes;
}

void LaunchReader::readParameters(CUfunction kernel, void** pointers, void** extra, RawCall& into) {
    if (pointers == nullptr) {
        into.parameters = {packedParameters(extra)};
        return;
    }
    std::unique_lock lock(mutex_);
    if (symbolAndSizes_[kernel].first != into.symbol) {
        // The driver may load the kernel now, and call forgetKernels() from another thread meanwhile.
        lock.unlock();
        std::vector<std::size_t> sizes = parameterSizes(kernel);
        lock.lock();
        symbolAndSizes_[kernel] = {into.symbol, std::move(sizes)};
    }
    for (const std::size_t size : symbolAndSizes_[kernel].second)
        into.parameters.emplace_back(static_cast<const std::byte*>(*pointers++), size);
}

void LaunchReader::forgetKernels() {
    const std::lock_guard lock(mutex_);
    symbolAndSizes_.clear();
}

} // namespace pitchlens::record
