#pragma once

#include "gpu/record/recorder.h"

#include <cuda.h>

/// Reads and changes the structs in which CUPTI shows a call's arguments. It calls nothing of CUDA's.
namespace pitchlens::record {

inline Stream streamOf(CUstream stream) {
    return static_cast<Stream>(reinterpret_cast<std::uintptr_t>(stream));
}

/// Any call but a launch. None if a struct that it takes by pointer is missing.
std::optional<RawCall> readCall(NamedCall call, const void* parameters);

/// Adds what an allocation that succeeded has given back.
void readOutputs(Call call, const void* parameters, CallResult& result);

/// Holds a changed copy of the program's own struct until the call returns.
union AdjustedCopy {
    CUDA_MEMCPY2D flat;
    CUDA_MEMCPY3D deep;
};

/// Of a driver call.
void adjust(Call call, void* parameters, const Adjustment& adjustment, AdjustedCopy& room);

} // namespace pitchlens::record
