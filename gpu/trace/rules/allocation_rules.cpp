#include "gpu/trace/rules/array_rules.h"

#include <algorithm>

namespace pitchlens::rules {
namespace {

constexpr Bytes smallestPage{4096};

Verdict refused(const Context& context, Status status, FindingId id, Field field, std::string message,
                std::string advice) {
    return {status, context.finding(id, Severity::Error, field, std::move(message), {std::move(advice)})};
}

void givePitch(const Context& context, Verdict& verdict) {
    Allocation& buffer = *verdict.buffer;
    buffer.rowBytes = Bytes(context.size(Field::Width));
    buffer.height = context.size(Field::Height);
    buffer.depth = context.step.call == Call::CudaMalloc3D ? context.size(Field::Depth) : 1;
    const Bytes stated(context.size(Field::Pitch));
    buffer.pitch = stated >= buffer.rowBytes ? stated : context.device().pitchFor(buffer.rowBytes);
    buffer.size = cappedProduct(cappedProduct(buffer.pitch, buffer.height), buffer.depth);
    if (buffer.size == Bytes(0) || buffer.size == Bytes(hugeSize)) {
        buffer.rowBytes = buffer.pitch = Bytes(0);
        return;
    }
    const auto type = buffer.type;
    if (type && buffer.rowBytes % sizeOf(type->scalar) != Bytes(0))
        verdict.finding =
            context.finding(FindingId::WidthUnits, Severity::Warning, Field::Width,
                            fmt::format("{}, but it counts bytes, and is no whole number of {}s",
                                        context.stated(Field::Width), elementName(*type)),
                            context.use(context.multiplied(Field::Width, *type)));
}

std::optional<Verdict> refusalOf(const Context& context, const Allocation& buffer) {
    const Call call = context.step.call;
    if (buffer.size == Bytes(hugeSize) && call != Call::Malloc) {
        Field field = Field::Size;
        for (const Field axis : {Field::Width, Field::Height, Field::Depth})
            if (context.size(axis) > context.size(field))
                field = axis;
        return refused(
            context, Status::MemoryAllocation, FindingId::Limit, field,
            fmt::format("{}, which as a size_t asks for more memory than there is", context.stated(field)),
            "look for an int that overflowed: cast the first factor to size_t");
    }
    const std::int64_t word = context.number(Field::ElementSize);
    if (call == Call::CuMemAllocPitch && word != 4 && word != 8 && word != 16)
        return refused(context, Status::InvalidValue, FindingId::Limit, Field::ElementSize,
                       context.stated(Field::ElementSize) + ", and the driver takes only 4, 8 or 16",
                       "use 4 for smaller elements: it is only the size of the widest access");
    const bool needsBytes = call == Call::CuMemAlloc || call == Call::CuMemAllocPitch ||
                            call == Call::CuMemAllocManaged || call == Call::CuMemMap;
    if (needsBytes && !context.step.async && buffer.size == Bytes(0))
        return refused(
            context, Status::InvalidValue, FindingId::Limit,
            call == Call::CuMemAllocPitch ? Field::Width : Field::Size,
            fmt::format("{} is asked for 0 bytes, which the driver API refuses", context.step.callName()),
            "skip the allocation when it is empty");
    return std::nullopt;
}

/// The call that releases what `allocation` made.
Call releaseFor(const Step& allocation, bool driver) {
    switch (memoryFrom(allocation.call)) {
    case Memory::Pageable: return Call::Free;
    case Memory::Pinned: return driver ? Call::CuMemFreeHost : Call::CudaFreeHost;
    case Memory::Array: return driver ? Call::CuArrayDestroy : Call::CudaFreeArray;
    default:
        return allocation.call == Call::CuMemMap ? Call::CuMemUnmap
               : driver                          ? Call::CuMemFree
                                                 : Call::CudaFree;
    }
}

} // namespace

Verdict judgeAllocation(const Context& context) {
    const Step& step = context.step;
    Verdict verdict;
    verdict.buffer = Allocation{.name = step.name,
                                .memory = memoryFrom(step.call),
                                .type = step.type,
                                .pooled = step.async || step.call == Call::CuMemMap,
                                .allocatedAt = context.index};
    verdict.buffer->opaque =
        verdict.buffer->pooled && isDriverCall(step.call) && !step.recorded.status.empty();
    if (verdict.buffer->isArray()) {
        judgeArray(context, verdict);
        return verdict;
    }
    if (std::ranges::any_of(step.arguments,
                            [](const Argument& a) { return !a.value.known && a.field != Field::Flags; })) {
        verdict.status = step.call == Call::Malloc ? Status::Success : Status::Unknown;
        return verdict;
    }
    if (findParameter(step.call, Field::Pitch) != nullptr)
        givePitch(context, verdict);
    else
        verdict.buffer->size = Bytes(context.size(Field::Size));
    if (auto refusal = refusalOf(context, *verdict.buffer)) {
        refusal->buffer = std::move(verdict.buffer);
        return *refusal;
    }
    return verdict;
}

Verdict judgeRelease(const Context& context) {
    const Call call = context.step.call;
    const Allocation* buffer = context.buffer(Field::Pointer);
    if (buffer == nullptr && call == Call::CuArrayDestroy)
        return refused(context, Status::InvalidResourceHandle, FindingId::Endpoint, Field::Pointer,
                       "hArray is 0, which only cudaFreeArray accepts", "skip the call for a null array");
    if (buffer == nullptr || (buffer->size == Bytes(0) && buffer->memory != Memory::Pageable))
        return {};
    const Call right = releaseFor(context.allocationOf(*buffer), isDriverCall(call));
    // What free() or a stale array handle does is undefined.
    const bool takesHandle = call == Call::CudaFreeArray || call == Call::CuArrayDestroy;
    const Status status = call == Call::Free || takesHandle ? Status::Unknown : Status::InvalidValue;
    const auto wrong = [&](const std::string& why, std::string advice) {
        return refused(context, status, FindingId::Endpoint, Field::Pointer,
                       fmt::format("{}, which {}", context.stated(Field::Pointer), why), std::move(advice));
    };
    if (buffer->freedAt)
        return wrong(
            fmt::format("was already freed at line {}", context.trace.steps[*buffer->freedAt].line()),
            "free it once");
    if (call != right)
        return wrong(
            fmt::format("is {} from line {}", name(buffer->memory), context.allocationOf(*buffer).line()),
            fmt::format("use {}", infoOf(right).name));
    if (context.step.async && buffer->memory == Memory::Managed && context.number(Field::Pointer) == 0)
        return refused(context, Status::NotSupported, FindingId::Endpoint, Field::Pointer,
                       fmt::format("{} ({} bytes) is managed memory, which cannot be freed in stream order",
                                   buffer->name, buffer->size.value_or(Bytes(0))),
                       fmt::format("use {}", infoOf(right).name));
    if (context.number(Field::Pointer) != 0 && call != Call::CuMemUnmap)
        return wrong("is not the start of the allocation", "pass the pointer that the allocation returned");
    return {};
}

Verdict judgePinning(const Context& context) {
    const Allocation* buffer = context.buffer(Field::Pointer);
    const Bytes begin(context.size(Field::Pointer));
    const Bytes end = begin + Bytes(context.size(Field::Size));
    const auto wrong = [&](Status status, std::string_view why, std::string advice) {
        return refused(context, status, FindingId::Endpoint, Field::Pointer,
                       fmt::format("{}, and {}", context.stated(Field::Pointer), why), std::move(advice));
    };
    if (buffer == nullptr || buffer->memory != Memory::Pageable)
        return wrong(Status::InvalidValue, "only memory from malloc or new can be registered, 1 time",
                     "leave this call out");
    if (infoOf(context.step.call).action == Action::Unpin) {
        const bool inside = std::ranges::any_of(
            buffer->registered, [&](ByteRange r) { return r.begin < begin && begin < r.end; });
        if (std::ranges::count(buffer->registered, begin, &ByteRange::begin) == 0)
            return wrong(inside ? Status::InvalidValue : Status::HostMemoryNotRegistered,
                         fmt::format("no registered range starts at its byte {}", begin),
                         "pass the pointer that was registered");
        return {};
    }
    if (begin == end)
        return wrong(Status::InvalidValue, "the size is 0", "register at least 1 byte");
    for (const ByteRange range : buffer->registered)
        if (begin < range.end && range.begin < end)
            return wrong(Status::HostMemoryAlreadyRegistered,
                         fmt::format("its bytes {} to {} are already registered", range.begin, range.end),
                         "register each range once");
    // Pages are pinned whole, so programs round both ends outwards, even into the block before their own.
    const bool wholePages =
        (end - begin) % smallestPage == Bytes(0) &&
        (!context.step.recorded.status.empty() || end < buffer->size.value_or(end) + smallestPage);
    if (buffer->size && end > *buffer->size && !wholePages)
        return refused(context, Status::Success, FindingId::OutOfBounds, Field::Size,
                       fmt::format("the call pins up to byte {} of {}, which has {} bytes", end, buffer->name,
                                   *buffer->size),
                       "register only what was allocated");
    return {};
}

} // namespace pitchlens::rules
