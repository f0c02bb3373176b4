#include "gpu/trace/rules/causes.h"

namespace pitchlens::rules {
namespace {

Finding error(const Request& request, FindingId id, Field field, std::string message, std::string advice) {
    return request.context.finding(id, Severity::Error, field, std::move(message), {std::move(advice)});
}

Finding outsideArray(const Request& request, const Side& side) {
    const Context& context = request.context;
    const Allocation& array = *side.buffer;
    struct Span {
        Field position, size;
        std::int64_t limit;
        std::string_view unit;
    };
    const bool inElements = request.call() == Call::CudaMemcpy3D;
    Span span{side.fields->z, Field::Depth, array.depth, "slices"};
    if (side.x + request.width > array.rowBytes)
        span = {side.fields->x, Field::Width, array.rowBytes / request.unit,
                inElements ? "elements a row" : "bytes a row"};
    else if (side.y + request.height > array.height)
        span = {side.fields->y, Field::Height, array.height, "rows"};
    const std::int64_t start = context.size(span.position);
    const std::int64_t size = context.size(span.size);
    const std::string from =
        start == 0 ? "" : fmt::format(" and {}, which makes {}", context.stated(span.position), start + size);
    return error(request, FindingId::OutOfBounds, start > 0 && size <= span.limit ? span.position : span.size,
                 fmt::format("{}{}, but the array {} has {} {}", context.stated(span.size), from, array.name,
                             span.limit, span.unit),
                 size <= span.limit
                     ? fmt::format("start at {} or before, or allocate a larger array", span.limit - size)
                     : fmt::format("allocate the array with at least {} {}, or copy a box that fits",
                                   start + size, span.unit));
}

Finding outsideBuffer(const Request& request, const Fault& fault) {
    const Side& side = *fault.side;
    const Allocation& buffer = *side.buffer;
    const Endpoint end = request.endpoint(side);
    const Bytes reach = request.reach(side);
    const Bytes size = buffer.size.value_or(Bytes(0));
    const std::string_view verb = side.isSource() ? "reads" : "writes";
    if (end.start < Bytes(0))
        return error(
            request, FindingId::OutOfBounds, side.given,
            fmt::format("the call {} from {} bytes before the start of {}", verb, -end.start, buffer.name),
            "move the pointer into the allocation");
    if (buffer.size && reach <= size)
        return error(
            request, FindingId::OutOfBounds, side.given,
            fmt::format("the call {} bytes {} to {} of {}, of which only a part is registered as pinned",
                        verb, end.start, reach, buffer.name),
            "register all of that range, or none of it");
    std::string shape;
    if (request.severalRows())
        shape = fmt::format(
            " ({} of {} bytes, {} apart{})", counted(request.height, "row"), request.width, end.pitch,
            request.depth > 1 ? fmt::format(", in {} slices {} apart", request.depth, end.slicePitch) : "");
    std::string advice =
        fmt::format("allocate at least {} bytes, or check the position and the extent", reach);
    if (request.severalRows() && buffer.memory == Memory::Pageable && size == request.width)
        advice =
            fmt::format("{} is a single row: allocate all rows as one block of {} bytes", buffer.name, reach);
    return error(request, FindingId::OutOfBounds, side.given,
                 fmt::format("the call {} up to byte {} of {}{}, which has {} bytes{}", verb, reach,
                             buffer.name, shape, size,
                             fault.status == Status::Success ? "; the driver does not catch this" : ""),
                 std::move(advice));
}

Finding pitchTooSmall(const Request& request, const Fault& fault) {
    const Context& context = request.context;
    const Side& side = *fault.side;
    const Bytes needed = side.x + request.width;
    if (side.x > Bytes(0) && request.width <= side.pitch)
        return error(request, FindingId::OutOfBounds, side.fields->x,
                     fmt::format("{}, so the box's {} bytes a row end at byte {}, but {}",
                                 context.stated(side.fields->x), request.width, needed,
                                 context.stated(side.fields->pitch)),
                     fmt::format("start at {} or before, or check the pitch",
                                 (side.pitch - request.width) / request.unit));
    if (side.buffer != nullptr && side.buffer->isPitched() && side.pitch == side.buffer->pitch)
        return error(request, FindingId::OutOfBounds, Field::Width,
                     fmt::format("the box is {} bytes wide, but the rows of {} hold {} and lie {} apart",
                                 request.width, side.buffer->name, side.buffer->rowBytes, side.pitch),
                     fmt::format("allocate rows of at least {} bytes, or check {}", needed,
                                 context.nameOf(Field::Width)));
    return error(
        request, FindingId::Pitch, side.fields->pitch,
        fmt::format("{}, less than the {} bytes that a row of the box needs{}",
                    context.stated(side.fields->pitch), needed,
                    fault.status == Status::Crash ? "; CUDA divides by it, which kills the process" : ""),
        fmt::format("pass the distance between rows in bytes, at least {}, or check {}", needed,
                    context.nameOf(Field::Width)));
}

Finding sliceTooShort(const Request& request, const Side& side) {
    const Context& context = request.context;
    const std::int64_t needed = side.y + request.height;
    const bool rightHeight = side.buffer != nullptr && side.ysize == side.buffer->height && side.ysize > 0;
    if (rightHeight || request.height <= side.ysize)
        return error(
            request, FindingId::OutOfBounds, request.height <= side.ysize ? side.fields->y : Field::Height,
            fmt::format("the box covers rows {} to {} of each slice, but {}", side.y, needed,
                        context.stated(side.fields->ysize)),
            fmt::format("the {} needs slices of at least {} rows; or check the position and the extent",
                        side.fields->role, needed));
    return error(request, FindingId::SliceHeight, side.fields->ysize,
                 fmt::format("{}, but it counts the rows in a whole slice, and the box needs {}",
                             context.stated(side.fields->ysize), needed),
                 fmt::format("pass the height of the whole {}, at least {}, or check {}", side.fields->role,
                             needed, context.nameOf(Field::Height)));
}

Finding misaligned(const Request& request, const Side& side) {
    const Context& context = request.context;
    const bool start = side.offset % request.unit != Bytes(0);
    const Field field = start ? side.given : side.fields->pitch;
    return error(request, start ? FindingId::PositionUnits : FindingId::Pitch, field,
                 fmt::format("{}, but {} sets whole words of {} bytes", context.stated(field),
                             context.step.callName(), request.unit),
                 fmt::format("use a multiple of {} bytes", request.unit));
}

} // namespace

Finding boundFinding(const Request& request, const Fault& fault) {
    const Side& side = *fault.side;
    switch (fault.breach) {
    case Breach::OutsideArray: return outsideArray(request, side);
    case Breach::PitchTooSmall: return pitchTooSmall(request, fault);
    case Breach::SliceTooShort: return sliceTooShort(request, side);
    case Breach::Misaligned: return misaligned(request, side);
    default: return outsideBuffer(request, fault);
    }
}

} // namespace pitchlens::rules
