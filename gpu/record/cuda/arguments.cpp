#include "gpu/record/cuda/arguments.h"

#include <cupti.h>

// The struct of an Async call is that of the plain one with a stream at the end, and the variants for
// per-thread default streams are the same again. So each is read through one type.
namespace pitchlens::record {
namespace {

/// Fills a step's parameters in order, with structs flattened as calls.cpp lists them.
class Filler {
public:
    Filler(NamedCall named, const void* parameters) : parameters_(parameters) {
        call_.step.call = named.call;
        call_.step.async = named.async;
    }

    template <class Parameters>
    const Parameters& as() const {
        return *static_cast<const Parameters*>(parameters_);
    }

    template <class... Values>
    void addAll(const Values&... values) {
        (add(values), ...);
    }

    void setStream(CUstream stream) { call_.stream = streamOf(stream); }
    bool async() const { return call_.step.async; }
    std::optional<RawCall> finish() { return missing_ ? std::nullopt : std::optional(std::move(call_)); }

private:
    template <class T>
    void add(T value)
        requires std::is_integral_v<T> || std::is_enum_v<T>
    {
        Step& step = call_.step;
        step.set(infoOf(step.call).parameters[step.arguments.size()].field, static_cast<std::int64_t>(value));
    }
    void add(const void* pointer) { add(reinterpret_cast<std::uintptr_t>(pointer)); }
    void add(cudaExtent extent) { addAll(extent.width, extent.height, extent.depth); }
    void add(cudaPos pos) { addAll(pos.x, pos.y, pos.z); }
    void add(cudaPitchedPtr p) { addAll(p.ptr, p.pitch, p.xsize, p.ysize); }
    void add(const cudaChannelFormatDesc& d) { addAll(d.x, d.y, d.z, d.w, d.f); }
    void add(const CUDA_ARRAY_DESCRIPTOR& d) { addAll(d.Width, d.Height, d.Format, d.NumChannels); }
    void add(const CUDA_ARRAY3D_DESCRIPTOR& d) {
        addAll(d.Width, d.Height, d.Depth, d.Format, d.NumChannels, d.Flags);
    }
    void add(const cudaMemcpy3DParms& p) {
        addAll(p.srcArray, p.srcPos, p.srcPtr, p.dstArray, p.dstPos, p.dstPtr, p.extent, p.kind);
    }
    void add(const CUDA_MEMCPY2D& c) {
        addAll(c.srcXInBytes, c.srcY, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch);
        addAll(c.dstXInBytes, c.dstY, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch);
        addAll(c.WidthInBytes, c.Height);
    }
    void add(const CUDA_MEMCPY3D& c) {
        addAll(c.srcXInBytes, c.srcY, c.srcZ, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch,
               c.srcHeight);
        addAll(c.dstXInBytes, c.dstY, c.dstZ, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch,
               c.dstHeight);
        addAll(c.WidthInBytes, c.Height, c.Depth);
    }
    void add(const cudaResourceDesc& resource) {
        const auto& linear = resource.res.linear;
        const auto& pitch2D = resource.res.pitch2D;
        add(resource.resType);
        if (resource.resType == cudaResourceTypeLinear)
            addAll(0, linear.devPtr, linear.desc, linear.sizeInBytes, 0, 0, 0);
        else if (resource.resType == cudaResourceTypePitch2D)
            addAll(0, pitch2D.devPtr, pitch2D.desc, 0, pitch2D.width, pitch2D.height, pitch2D.pitchInBytes);
        else
            addAll(resource.res.array.array, 0, cudaChannelFormatDesc{}, 0, 0, 0, 0);
    }
    void add(const cudaTextureDesc& t) {
        addAll(t.addressMode[0], t.addressMode[1], t.addressMode[2], t.filterMode, t.readMode,
               t.normalizedCoords);
    }

    /// A struct that is passed by pointer. Handles point to incomplete types, and count as addresses.
    template <class Struct>
        requires(sizeof(Struct) > 0)
    void add(const Struct* pointer) {
        missing_ = missing_ || pointer == nullptr;
        if (!missing_)
            add(*pointer);
    }

    const void* parameters_;
    RawCall call_;
    bool missing_ = false;
};

// clang-format off
#define TAKE(Struct, ...) { const auto& p = in.as<Struct##_params>(); in.addAll(__VA_ARGS__); return; }
#define TAKE_ASYNC(Struct, stream, ...) { \
    if (in.async()) in.setStream(in.as<Struct##_params>().stream); \
    TAKE(Struct, __VA_ARGS__) }

void readRuntimeCall(Call call, Filler& in) {
    using enum Call;
    switch (call) {
    case CudaMallocHost: TAKE(cudaMallocHost_v3020, p.size)
    case CudaHostAlloc: TAKE(cudaHostAlloc_v3020, p.size, p.flags)
    case CudaFreeHost: TAKE(cudaFreeHost_v3020, p.ptr)
    case CudaHostRegister: TAKE(cudaHostRegister_v4000, p.ptr, p.size, p.flags)
    case CudaHostUnregister: TAKE(cudaHostUnregister_v4000, p.ptr)
    case CudaMalloc: TAKE_ASYNC(cudaMallocAsync_v11020, hStream, p.size)
    case CudaMallocManaged: TAKE(cudaMallocManaged_v6000, p.size, p.flags)
    case CudaMallocPitch: TAKE(cudaMallocPitch_v3020, p.width, p.height)
    case CudaMalloc3D: TAKE(cudaMalloc3D_v3020, p.extent)
    case CudaFree: TAKE_ASYNC(cudaFreeAsync_v11020, hStream, p.devPtr)
    case CudaMallocArray: TAKE(cudaMallocArray_v3020, p.desc, p.width, p.height, p.flags)
    case CudaMalloc3DArray: TAKE(cudaMalloc3DArray_v3020, p.desc, p.extent, p.flags)
    case CudaFreeArray: TAKE(cudaFreeArray_v3020, p.array)
    case CudaMemcpy: TAKE_ASYNC(cudaMemcpyAsync_v3020, stream, p.dst, p.src, p.count, p.kind)
    case CudaMemcpy2D:
        TAKE_ASYNC(cudaMemcpy2DAsync_v3020, stream, p.dst, p.dpitch, p.src, p.spitch, p.width, p.height, p.kind)
    case CudaMemcpy2DToArray:
        TAKE_ASYNC(cudaMemcpy2DToArrayAsync_v3020, stream,
                   p.dst, p.wOffset, p.hOffset, p.src, p.spitch, p.width, p.height, p.kind)
    case CudaMemcpy2DFromArray:
        TAKE_ASYNC(cudaMemcpy2DFromArrayAsync_v3020, stream,
                   p.dst, p.dpitch, p.src, p.wOffset, p.hOffset, p.width, p.height, p.kind)
    case CudaMemcpy2DArrayToArray:
        TAKE(cudaMemcpy2DArrayToArray_v3020,
             p.dst, p.wOffsetDst, p.hOffsetDst, p.src, p.wOffsetSrc, p.hOffsetSrc, p.width, p.height, p.kind)
    case CudaMemcpy3D: TAKE_ASYNC(cudaMemcpy3DAsync_v3020, stream, p.p)
    case CudaMemset: TAKE_ASYNC(cudaMemsetAsync_v3020, stream, p.devPtr, p.value, p.count)
    case CudaMemset2D: TAKE_ASYNC(cudaMemset2DAsync_v3020, stream, p.devPtr, p.pitch, p.value, p.width, p.height)
    case CudaMemset3D: TAKE_ASYNC(cudaMemset3DAsync_v3020, stream, p.pitchedDevPtr, p.value, p.extent)
    case CudaCreateTextureObject: TAKE(cudaCreateTextureObject_v5000, p.pResDesc, p.pTexDesc)
    default: return;
    }
}

void readDriverCall(Call call, Filler& in) {
    using enum Call;
    switch (call) {
    case CuMemAllocHost: TAKE(cuMemAllocHost_v2, p.bytesize)
    case CuMemHostAlloc: TAKE(cuMemHostAlloc, p.bytesize, p.Flags)
    case CuMemFreeHost: TAKE(cuMemFreeHost, p.p)
    case CuMemHostRegister: TAKE(cuMemHostRegister_v2, p.p, p.bytesize, p.Flags)
    case CuMemHostUnregister: TAKE(cuMemHostUnregister, p.p)
    case CuMemAlloc: TAKE_ASYNC(cuMemAllocAsync, hStream, p.bytesize)
    case CuMemAllocManaged: TAKE(cuMemAllocManaged, p.bytesize, p.flags)
    case CuMemAllocPitch: TAKE(cuMemAllocPitch_v2, p.WidthInBytes, p.Height, p.ElementSizeBytes)
    case CuMemFree: TAKE_ASYNC(cuMemFreeAsync, hStream, p.dptr)
    case CuMemMap: TAKE(cuMemMap, p.size)
    case CuMemUnmap: TAKE(cuMemUnmap, p.ptr, p.size)
    case CuArrayCreate: TAKE(cuArrayCreate_v2, p.pAllocateArray)
    case CuArray3DCreate: TAKE(cuArray3DCreate_v2, p.pAllocateArray)
    case CuArrayDestroy: TAKE(cuArrayDestroy, p.hArray)
    case CuMemcpy:
    case CuMemcpyHtoD:
    case CuMemcpyDtoH:
    case CuMemcpyDtoD: TAKE_ASYNC(cuMemcpyAsync, hStream, p.dst, p.src, p.ByteCount)
    case CuMemcpy2D:
    case CuMemcpy2DUnaligned: TAKE_ASYNC(cuMemcpy2DAsync_v2, hStream, p.pCopy)
    case CuMemcpy3D: TAKE_ASYNC(cuMemcpy3DAsync_v2, hStream, p.pCopy)
    case CuMemsetD8: TAKE_ASYNC(cuMemsetD8Async, hStream, p.dstDevice, p.uc, p.N)
    case CuMemsetD16: TAKE_ASYNC(cuMemsetD16Async, hStream, p.dstDevice, p.us, p.N)
    case CuMemsetD32: TAKE_ASYNC(cuMemsetD32Async, hStream, p.dstDevice, p.ui, p.N)
    case CuMemsetD2D8: TAKE_ASYNC(cuMemsetD2D8Async, hStream, p.dstDevice, p.dstPitch, p.uc, p.Width, p.Height)
    case CuMemsetD2D16: TAKE_ASYNC(cuMemsetD2D16Async, hStream, p.dstDevice, p.dstPitch, p.us, p.Width, p.Height)
    case CuMemsetD2D32: TAKE_ASYNC(cuMemsetD2D32Async, hStream, p.dstDevice, p.dstPitch, p.ui, p.Width, p.Height)
    default: return;
    }
}
// clang-format on

template <class Copy>
void shiftCopy(const Copy*& argument, Copy& room, const Adjustment& adjustment) {
    room = *argument;
    room.srcDevice += adjustment.sourceShift.count();
    room.dstDevice += adjustment.destinationShift.count();
    argument = &room;
}

} // namespace

std::optional<RawCall> readCall(NamedCall call, const void* parameters) {
    Filler filler(call, parameters);
    isDriverCall(call.call) ? readDriverCall(call.call, filler) : readRuntimeCall(call.call, filler);
    return filler.finish();
}

void readOutputs(Call call, const void* parameters, CallResult& result) {
    if (infoOf(call).action != Action::Allocate)
        return;
    if (call == Call::CuMemMap) {
        result.made = static_cast<const cuMemMap_params*>(parameters)->ptr;
    } else if (call == Call::CudaMalloc3D) {
        const cudaPitchedPtr& made =
            *static_cast<const cudaMalloc3D_v3020_params*>(parameters)->pitchedDevPtr;
        result.made = reinterpret_cast<Address>(made.ptr);
        result.pitch = Bytes(static_cast<std::int64_t>(made.pitch));
    } else {
        // All the others return the buffer through their first parameter, and a pitch through the second.
        const auto& outputs = *static_cast<const cuMemAllocPitch_v2_params*>(parameters);
        result.made = *outputs.dptr;
        if (call == Call::CudaMallocPitch || call == Call::CuMemAllocPitch)
            result.pitch = Bytes(static_cast<std::int64_t>(*outputs.pPitch));
    }
}

void adjust(Call call, void* parameters, const Adjustment& adjustment, AdjustedCopy& room) {
    if (call == Call::CuMemAllocPitch)
        static_cast<cuMemAllocPitch_v2_params*>(parameters)->Height += adjustment.moreRows;
    if (adjustment.sourceShift == Bytes(0) && adjustment.destinationShift == Bytes(0))
        return;
    if (call == Call::CuMemcpy3D) {
        shiftCopy(static_cast<cuMemcpy3D_v2_params*>(parameters)->pCopy, room.deep, adjustment);
    } else if (call == Call::CuMemcpy2D || call == Call::CuMemcpy2DUnaligned) {
        shiftCopy(static_cast<cuMemcpy2D_v2_params*>(parameters)->pCopy, room.flat, adjustment);
    } else {
        // Flat copies and memsets all begin with the destination, and copies go on with the source.
        auto& flat = *static_cast<cuMemcpy_params*>(parameters);
        flat.dst += adjustment.destinationShift.count();
        if (infoOf(call).action == Action::Copy)
            flat.src += adjustment.sourceShift.count();
    }
}

} // namespace pitchlens::record
