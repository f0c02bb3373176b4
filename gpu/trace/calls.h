#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

/// The calls that the model knows, and the names of their parameters.
namespace pitchlens {

/// A call and its Async form are one Call: see Step::async.
enum class Call : std::uint8_t {
    Malloc, ///< Any pageable host memory: malloc, new, a std::vector, an array on the stack.
    Free,
    CudaMallocHost,
    CudaHostAlloc,
    CudaFreeHost,
    CudaHostRegister,
    CudaHostUnregister,
    CudaMalloc,
    CudaMallocManaged,
    CudaMallocPitch,
    CudaMalloc3D,
    CudaFree,
    CudaMallocArray,
    CudaMalloc3DArray,
    CudaFreeArray,
    CudaMemcpy,
    CudaMemcpy2D,
    CudaMemcpy2DToArray,
    CudaMemcpy2DFromArray,
    CudaMemcpy2DArrayToArray,
    CudaMemcpy3D,
    CudaMemset,
    CudaMemset2D,
    CudaMemset3D,
    CudaCreateTextureObject,
    CuMemAllocHost,
    CuMemHostAlloc,
    CuMemFreeHost,
    CuMemHostRegister,
    CuMemHostUnregister,
    CuMemAlloc,
    CuMemAllocManaged,
    CuMemAllocPitch,
    CuMemFree,
    CuMemMap,
    CuMemUnmap,
    CuArrayCreate,
    CuArray3DCreate,
    CuArrayDestroy,
    CuMemcpy,
    CuMemcpyHtoD,
    CuMemcpyDtoH,
    CuMemcpyDtoD,
    CuMemcpy2D,
    CuMemcpy2DUnaligned,
    CuMemcpy3D,
    CuMemsetD8,
    CuMemsetD16,
    CuMemsetD32,
    CuMemsetD2D8,
    CuMemsetD2D16,
    CuMemsetD2D32,
    Launch, ///< "cudaLaunchKernel", however the kernel was launched.
    Other,  ///< A call that the model does not judge. Step::otherCall names it.
};

/// The part that a parameter plays, whatever a call names it: `spitch`, `srcPitch` and `srcPtr.pitch` are
/// all SrcPitch. A memset's memory is its Dst, and a texture's is its Src.
// clang-format off
enum class Field : std::uint8_t {
    Pointer, Size, Pitch, Flags, ElementSize,
    Width, Height, Depth, Kind, Value,
    Src, SrcHost, SrcArray, SrcMemoryType, SrcPitch, SrcXSize, SrcYSize, SrcX, SrcY, SrcZ,
    Dst, DstHost, DstArray, DstMemoryType, DstPitch, DstXSize, DstYSize, DstX, DstY, DstZ,
    BitsX, BitsY, BitsZ, BitsW, FormatKind, ArrayFormat, Channels,
    ResourceType, AddressX, AddressY, AddressZ, Filter, ReadMode, Normalized,
};
// clang-format on

/// What a parameter holds. Those after Array are enumerations, held as CUDA's own numbers.
enum class Holds : std::uint8_t {
    Number,
    Pointer,
    Array,
    CopyKind,
    ArrayFlags,
    DriverArrayFlags,
    FormatKind,
    ArrayFormat,
    MemoryType,
    ResourceType,
    AddressMode,
    FilterMode,
    ReadMode,
};

struct CallParameter {
    std::string_view name; ///< "dpitch", or a member's path: "srcPtr.pitch", "extent.width".
    Field field;
    Holds holds = Holds::Number;
};

enum class Action : std::uint8_t { Allocate, Free, Pin, Unpin, Copy, Set, Texture, Launch, None };

struct CallInfo {
    std::string_view name;
    Action action;
    /// In the order of the C declaration, with structs flattened. An allocation's `pitch` comes last, and
    /// its other outputs and the stream are left out.
    std::span<const CallParameter> parameters;
    bool hasAsyncForm = false;
};

const CallInfo& infoOf(Call call);
bool isDriverCall(Call call);
/// A copy or a memset.
bool movesBytes(Call call);

struct NamedCall {
    Call call;
    bool async = false;
};
/// Also reads "cudaMemcpy2DAsync", and the suffixes of CUDA's symbols: "cuMemcpy3D_v2", "cudaMemset_ptds".
std::optional<NamedCall> callNamed(std::string_view name);

/// Null if the call has no such parameter.
const CallParameter* findParameter(Call call, std::string_view name);
const CallParameter* findParameter(Call call, Field field);

struct Enumerator {
    std::string_view name;
    std::int64_t value;
};
std::span<const Enumerator> enumeratorsOf(Holds holds);
/// Any enumerator of those, such as "cudaMemcpyHostToDevice" or "CU_MEMORYTYPE_ARRAY".
std::optional<std::int64_t> enumeratorNamed(std::string_view name);

/// These have the values of the CUDA enumerations that they stand for.
enum class CopyKind { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };
enum class MemoryType { Host = 1, Device, Array, Unified };
enum class FormatKind { Signed, Unsigned, Float, None };
enum class ResourceType { Array, MipmappedArray, Linear, Pitch2D };
enum ArrayFlag : std::int64_t { Layered = 1, SurfaceLoadStore = 2, Cubemap = 4, TextureGather = 8 };

} // namespace pitchlens
