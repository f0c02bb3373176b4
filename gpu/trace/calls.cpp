#include "gpu/trace/calls.h"

#include <algorithm>
#include <array>

namespace pitchlens {
namespace {

using F = Field;
using H = Holds;

// clang-format off
constexpr CallParameter size[] = {{"size", F::Size}};
constexpr CallParameter sizeAndFlags[] = {{"size", F::Size}, {"flags", F::Flags}};
constexpr CallParameter ptr[] = {{"ptr", F::Pointer, H::Pointer}};
constexpr CallParameter ptrAndSize[] = {ptr[0], size[0]};
constexpr CallParameter devPtr[] = {{"devPtr", F::Pointer, H::Pointer}};
constexpr CallParameter array[] = {{"array", F::Pointer, H::Array}};
constexpr CallParameter hostRegister[] = {ptr[0], size[0], {"flags", F::Flags}};

constexpr CallParameter width{"width", F::Width}, height{"height", F::Height}, pitch{"pitch", F::Pitch};
constexpr CallParameter extent[] = {{"extent.width", F::Width}, {"extent.height", F::Height}, {"extent.depth", F::Depth}};
constexpr CallParameter desc[] = {{"desc.x", F::BitsX}, {"desc.y", F::BitsY}, {"desc.z", F::BitsZ}, {"desc.w", F::BitsW},
                              {"desc.f", F::FormatKind, H::FormatKind}};
constexpr CallParameter arrayFlags{"flags", F::Flags, H::ArrayFlags};
constexpr CallParameter mallocPitch[] = {width, height, pitch};
constexpr CallParameter malloc3D[] = {extent[0], extent[1], extent[2], pitch};
constexpr CallParameter mallocArray[] = {desc[0], desc[1], desc[2], desc[3], desc[4], width, height, arrayFlags};
constexpr CallParameter malloc3DArray[] = {desc[0], desc[1], desc[2], desc[3], desc[4], extent[0], extent[1], extent[2],
                                       arrayFlags};

constexpr CallParameter dst{"dst", F::Dst, H::Pointer}, dpitch{"dpitch", F::DstPitch};
constexpr CallParameter src{"src", F::Src, H::Pointer}, spitch{"spitch", F::SrcPitch};
constexpr CallParameter dstArray{"dstArray", F::DstArray, H::Array}, srcArray{"srcArray", F::SrcArray, H::Array};
constexpr CallParameter kind{"kind", F::Kind, H::CopyKind}, count{"count", F::Width}, value{"value", F::Value};
constexpr CallParameter copy1D[] = {dst, src, count, kind};
constexpr CallParameter copy2D[] = {dst, dpitch, src, spitch, width, height, kind};
constexpr CallParameter toArray[] = {{"dst", F::DstArray, H::Array}, {"wOffset", F::DstX}, {"hOffset", F::DstY},
                                 src, spitch, width, height, kind};
constexpr CallParameter fromArray[] = {dst, dpitch, {"src", F::SrcArray, H::Array}, {"wOffset", F::SrcX},
                                   {"hOffset", F::SrcY}, width, height, kind};
constexpr CallParameter arrayToArray[] = {
    toArray[0], {"wOffsetDst", F::DstX}, {"hOffsetDst", F::DstY},
    fromArray[2], {"wOffsetSrc", F::SrcX}, {"hOffsetSrc", F::SrcY}, width, height, kind};
constexpr CallParameter copy3D[] = {
    srcArray, {"srcPos.x", F::SrcX}, {"srcPos.y", F::SrcY}, {"srcPos.z", F::SrcZ},
    {"srcPtr.ptr", F::Src, H::Pointer}, {"srcPtr.pitch", F::SrcPitch}, {"srcPtr.xsize", F::SrcXSize},
    {"srcPtr.ysize", F::SrcYSize},
    dstArray, {"dstPos.x", F::DstX}, {"dstPos.y", F::DstY}, {"dstPos.z", F::DstZ},
    {"dstPtr.ptr", F::Dst, H::Pointer}, {"dstPtr.pitch", F::DstPitch}, {"dstPtr.xsize", F::DstXSize},
    {"dstPtr.ysize", F::DstYSize},
    extent[0], extent[1], extent[2], kind};
constexpr CallParameter set1D[] = {{"devPtr", F::Dst, H::Pointer}, value, count};
constexpr CallParameter set2D[] = {set1D[0], {"pitch", F::DstPitch}, value, width, height};
constexpr CallParameter set3D[] = {
    {"pitchedDevPtr.ptr", F::Dst, H::Pointer}, {"pitchedDevPtr.pitch", F::DstPitch},
    {"pitchedDevPtr.xsize", F::DstXSize}, {"pitchedDevPtr.ysize", F::DstYSize},
    value, extent[0], extent[1], extent[2]};
constexpr CallParameter texture[] = {
    {"resType", F::ResourceType, H::ResourceType}, {"array", F::SrcArray, H::Array}, {"devPtr", F::Src, H::Pointer},
    desc[0], desc[1], desc[2], desc[3], desc[4], {"sizeInBytes", F::Size}, width, height,
    {"pitchInBytes", F::SrcPitch}, {"addressMode[0]", F::AddressX, H::AddressMode},
    {"addressMode[1]", F::AddressY, H::AddressMode}, {"addressMode[2]", F::AddressZ, H::AddressMode},
    {"filterMode", F::Filter, H::FilterMode}, {"readMode", F::ReadMode, H::ReadMode},
    {"normalizedCoords", F::Normalized}};

constexpr CallParameter bytesize[] = {{"bytesize", F::Size}};
constexpr CallParameter cuHostAlloc[] = {bytesize[0], {"Flags", F::Flags}};
constexpr CallParameter cuManaged[] = {bytesize[0], {"flags", F::Flags}};
constexpr CallParameter p[] = {{"p", F::Pointer, H::Pointer}};
constexpr CallParameter cuRegister[] = {p[0], bytesize[0], {"Flags", F::Flags}};
constexpr CallParameter dptr[] = {{"dptr", F::Pointer, H::Pointer}};
constexpr CallParameter hArray[] = {{"hArray", F::Pointer, H::Array}};
constexpr CallParameter cuBytes{"WidthInBytes", F::Width}, cuWidth{"Width", F::Width};
constexpr CallParameter cuHeight{"Height", F::Height}, cuDepth{"Depth", F::Depth};
constexpr CallParameter cuPitch[] = {cuBytes, cuHeight, {"ElementSizeBytes", F::ElementSize}, pitch};
constexpr CallParameter cuArray[] = {cuWidth, cuHeight, {"Format", F::ArrayFormat, H::ArrayFormat},
                                 {"NumChannels", F::Channels}};
constexpr CallParameter cuArray3D[] = {cuWidth, cuHeight, cuDepth, cuArray[2], cuArray[3],
                                   {"Flags", F::Flags, H::DriverArrayFlags}};
constexpr CallParameter byteCount{"ByteCount", F::Width};
constexpr CallParameter dstDevice{"dstDevice", F::Dst, H::Pointer}, srcDevice{"srcDevice", F::Src, H::Pointer};
constexpr CallParameter dstHost{"dstHost", F::DstHost, H::Pointer}, srcHost{"srcHost", F::SrcHost, H::Pointer};
constexpr CallParameter cuCopy[] = {dst, src, byteCount};
constexpr CallParameter cuHtoD[] = {dstDevice, srcHost, byteCount};
constexpr CallParameter cuDtoH[] = {dstHost, srcDevice, byteCount};
constexpr CallParameter cuDtoD[] = {dstDevice, srcDevice, byteCount};
constexpr CallParameter srcX{"srcXInBytes", F::SrcX}, srcY{"srcY", F::SrcY}, srcPitch{"srcPitch", F::SrcPitch};
constexpr CallParameter dstX{"dstXInBytes", F::DstX}, dstY{"dstY", F::DstY}, dstPitch{"dstPitch", F::DstPitch};
constexpr CallParameter srcType{"srcMemoryType", F::SrcMemoryType, H::MemoryType};
constexpr CallParameter dstType{"dstMemoryType", F::DstMemoryType, H::MemoryType};
constexpr CallParameter cuCopy2D[] = {
    srcX, srcY, srcType, srcHost, srcDevice, srcArray, srcPitch,
    dstX, dstY, dstType, dstHost, dstDevice, dstArray, dstPitch, cuBytes, cuHeight};
constexpr CallParameter cuCopy3D[] = {
    srcX, srcY, {"srcZ", F::SrcZ}, srcType, srcHost, srcDevice, srcArray, srcPitch, {"srcHeight", F::SrcYSize},
    dstX, dstY, {"dstZ", F::DstZ}, dstType, dstHost, dstDevice, dstArray, dstPitch, {"dstHeight", F::DstYSize},
    cuBytes, cuHeight, cuDepth};
constexpr CallParameter cuSet[] = {dstDevice, value, {"N", F::Width}};
constexpr CallParameter cuSet2D[] = {dstDevice, dstPitch, value, cuWidth, cuHeight};
// clang-format on

constexpr bool alsoAsync = true;

// In the order of Call.
constexpr CallInfo calls[] = {
    {"malloc", Action::Allocate, size},
    {"free", Action::Free, ptr},
    {"cudaMallocHost", Action::Allocate, size},
    {"cudaHostAlloc", Action::Allocate, sizeAndFlags},
    {"cudaFreeHost", Action::Free, ptr},
    {"cudaHostRegister", Action::Pin, hostRegister},
    {"cudaHostUnregister", Action::Unpin, ptr},
    {"cudaMalloc", Action::Allocate, size, alsoAsync},
    {"cudaMallocManaged", Action::Allocate, sizeAndFlags},
    {"cudaMallocPitch", Action::Allocate, mallocPitch},
    {"cudaMalloc3D", Action::Allocate, malloc3D},
    {"cudaFree", Action::Free, devPtr, alsoAsync},
    {"cudaMallocArray", Action::Allocate, mallocArray},
    {"cudaMalloc3DArray", Action::Allocate, malloc3DArray},
    {"cudaFreeArray", Action::Free, array},
    {"cudaMemcpy", Action::Copy, copy1D, alsoAsync},
    {"cudaMemcpy2D", Action::Copy, copy2D, alsoAsync},
    {"cudaMemcpy2DToArray", Action::Copy, toArray, alsoAsync},
    {"cudaMemcpy2DFromArray", Action::Copy, fromArray, alsoAsync},
    {"cudaMemcpy2DArrayToArray", Action::Copy, arrayToArray},
    {"cudaMemcpy3D", Action::Copy, copy3D, alsoAsync},
    {"cudaMemset", Action::Set, set1D, alsoAsync},
    {"cudaMemset2D", Action::Set, set2D, alsoAsync},
    {"cudaMemset3D", Action::Set, set3D, alsoAsync},
    {"cudaCreateTextureObject", Action::Texture, texture},
    {"cuMemAllocHost", Action::Allocate, bytesize},
    {"cuMemHostAlloc", Action::Allocate, cuHostAlloc},
    {"cuMemFreeHost", Action::Free, p},
    {"cuMemHostRegister", Action::Pin, cuRegister},
    {"cuMemHostUnregister", Action::Unpin, p},
    {"cuMemAlloc", Action::Allocate, bytesize, alsoAsync},
    {"cuMemAllocManaged", Action::Allocate, cuManaged},
    {"cuMemAllocPitch", Action::Allocate, cuPitch},
    {"cuMemFree", Action::Free, dptr, alsoAsync},
    {"cuMemMap", Action::Allocate, size},
    {"cuMemUnmap", Action::Free, ptrAndSize},
    {"cuArrayCreate", Action::Allocate, cuArray},
    {"cuArray3DCreate", Action::Allocate, cuArray3D},
    {"cuArrayDestroy", Action::Free, hArray},
    {"cuMemcpy", Action::Copy, cuCopy, alsoAsync},
    {"cuMemcpyHtoD", Action::Copy, cuHtoD, alsoAsync},
    {"cuMemcpyDtoH", Action::Copy, cuDtoH, alsoAsync},
    {"cuMemcpyDtoD", Action::Copy, cuDtoD, alsoAsync},
    {"cuMemcpy2D", Action::Copy, cuCopy2D, alsoAsync},
    {"cuMemcpy2DUnaligned", Action::Copy, cuCopy2D},
    {"cuMemcpy3D", Action::Copy, cuCopy3D, alsoAsync},
    {"cuMemsetD8", Action::Set, cuSet, alsoAsync},
    {"cuMemsetD16", Action::Set, cuSet, alsoAsync},
    {"cuMemsetD32", Action::Set, cuSet, alsoAsync},
    {"cuMemsetD2D8", Action::Set, cuSet2D, alsoAsync},
    {"cuMemsetD2D16", Action::Set, cuSet2D, alsoAsync},
    {"cuMemsetD2D32", Action::Set, cuSet2D, alsoAsync},
    {"cudaLaunchKernel", Action::Launch, {}},
    {"", Action::None, {}},
};
static_assert(std::size(calls) == static_cast<std::size_t>(Call::Other) + 1);

constexpr auto byField = [] {
    std::array<std::array<const CallParameter*, static_cast<int>(Field::Normalized) + 1>, std::size(calls)>
        table{};
    for (std::size_t call = 0; call < table.size(); ++call)
        for (const CallParameter& parameter : calls[call].parameters)
            table[call][static_cast<int>(parameter.field)] = &parameter;
    return table;
}();

} // namespace

const CallInfo& infoOf(Call call) {
    return calls[static_cast<int>(call)];
}

bool isDriverCall(Call call) {
    return call >= Call::CuMemAllocHost && call < Call::Launch;
}

bool movesBytes(Call call) {
    return infoOf(call).action == Action::Copy || infoOf(call).action == Action::Set;
}

std::optional<NamedCall> callNamed(std::string_view name) {
    name = name.substr(0, name.find('_'));
    const bool async = name.ends_with("Async");
    if (async)
        name.remove_suffix(std::string_view("Async").size());
    const auto* found = std::ranges::find(calls, name, &CallInfo::name);
    if (name.empty() || found == std::end(calls) || (async && !found->hasAsyncForm))
        return std::nullopt;
    return NamedCall{static_cast<Call>(found - calls), async};
}

const CallParameter* findParameter(Call call, std::string_view name) {
    const auto parameters = infoOf(call).parameters;
    const auto found = std::ranges::find(parameters, name, &CallParameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

const CallParameter* findParameter(Call call, Field field) {
    return byField[static_cast<int>(call)][static_cast<int>(field)];
}

} // namespace pitchlens
