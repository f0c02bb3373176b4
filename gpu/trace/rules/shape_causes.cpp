#include "gpu/trace/rules/causes.h"

/// Pitches, slice heights and extents that are not the memory's own.
namespace pitchlens::rules {
namespace {

constexpr Bytes none{0};

bool isLinear(const Side& side) {
    return !side.buffer->isArray() && !side.buffer->isPitched();
}

bool stepsThroughRows(const Request& request, const Side& side) {
    return request.rank > 1 && (request.severalRows() || side.y > 0 || side.z > 0);
}

/// Whether the box starts at the buffer's first byte, so that it may be all of it.
bool startsAtOrigin(const Request& request, const Side& side) {
    return side.buffer->size && request.endpoint(side).start == none;
}

} // namespace

Suspicion pitchesSwapped(const Request& request, const Side& side, bool /*failing*/) {
    const Context& context = request.context;
    const Side& other = request.other(side);
    if (request.isSet || other.asArray() || !side.buffer->isPitched() || side.pitch == side.buffer->pitch ||
        other.pitch != side.buffer->pitch || other.buffer->pitch == other.pitch || !request.severalRows())
        return std::nullopt;
    Fix fix{"swap them",
            {context.pitchOf(side.fields->pitch, *side.buffer),
             context.edit(other.fields->pitch, side.pitch.count())}};
    const bool otherIsDense =
        other.buffer->size == cappedProduct(cappedProduct(side.pitch, request.height), request.depth);
    if (!otherIsDense && other.buffer->pitch != side.pitch)
        return std::nullopt;
    return context.finding(
        FindingId::Pitch, Severity::Warning, side.fields->pitch,
        fmt::format("the pitches are swapped: {} and {}, but {} is the one whose rows lie {} bytes apart",
                    context.stated(side.fields->pitch), context.stated(other.fields->pitch),
                    side.buffer->name, other.pitch),
        std::move(fix));
}

Suspicion notTheAllocationsPitch(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    if (!buffer.isPitched() || request.rank == 1 || side.pitch == buffer.pitch)
        return std::nullopt;
    // A multiple of the pitch takes every other row, or an XZ plane. One width more or less is a diagonal.
    const bool diagonal = request.width < buffer.rowBytes && (side.pitch - buffer.pitch == request.width ||
                                                              buffer.pitch - side.pitch == request.width);
    const bool strided = diagonal || (side.pitch > none && side.pitch % buffer.pitch == none);
    // A short pitch gathers one channel of each element. That is right within a row, or over all padded rows.
    const Bytes start = request.endpoint(side).start;
    const bool inOneRow = start % buffer.pitch + request.reach(side) - start <= buffer.rowBytes;
    const bool paddingToo =
        cappedProduct(side.pitch, request.height) == *buffer.size && buffer.pitch % side.pitch == none;
    const bool gathers = request.width < side.pitch && side.pitch < buffer.rowBytes &&
                         buffer.rowBytes % side.pitch == none &&
                         (inOneRow || paddingToo || !buffer.hasPadding());
    const bool matters =
        !strided && !gathers && stepsThroughRows(request, side) && *buffer.size > buffer.pitch;
    if (!failing && (!matters || areChromaRows(buffer, start, side.pitch, request.width)))
        return std::nullopt;
    std::string hint;
    if (side.pitch == buffer.rowBytes)
        hint = fmt::format("; {} is a row without its {} bytes of padding", side.pitch,
                           buffer.pitch - side.pitch);
    else if (buffer.type && cappedProduct(side.pitch, buffer.elementSize().count()) == buffer.pitch)
        hint = "; a pitch counts bytes, not elements";
    return context.finding(FindingId::Pitch, matters ? Severity::Warning : Severity::Note, side.fields->pitch,
                           fmt::format("{}, but the rows of {} lie {} bytes apart{}",
                                       context.stated(side.fields->pitch), buffer.name, buffer.pitch, hint),
                           context.use(context.pitchOf(side.fields->pitch, buffer)));
}

Suspicion pitchInElements(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Field field = side.fields->pitch;
    if (!failing || !isLinear(side) || side.pitch == none || side.pitch >= side.x + request.width ||
        cameFromSizeof(context.step[field]))
        return std::nullopt;
    const auto type = request.typeAt(side);
    if (!type)
        return std::nullopt;
    const Edit edit = context.multiplied(field, *type);
    return context.finding(
        FindingId::Pitch, Bytes(edit.value.number) == request.width ? Severity::Warning : Severity::Note,
        field,
        fmt::format("{}, but a pitch counts bytes; a row of {} takes {}", context.stated(field),
                    elementCount(side.pitch.count(), *type), edit.value.number),
        context.use(edit));
}

Suspicion notTheBuffersPitch(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    if (!failing || request.rank == 1 || !isLinear(side) || !startsAtOrigin(request, side))
        return std::nullopt;
    const std::int64_t rows = cappedProduct(Bytes(request.height), request.depth).count();
    const Bytes size = *side.buffer->size;
    const Bytes row(size.count() / rows);
    if (row * rows != size || row == side.pitch || row < request.width ||
        (row != request.width && side.pitch >= request.width))
        return std::nullopt;
    const Allocation* other = request.other(side).buffer;
    const bool borrowed = other != nullptr && other->isPitched() && other->pitch == side.pitch;
    return context.finding(
        FindingId::Pitch, row == request.width ? Severity::Warning : Severity::Note, side.fields->pitch,
        fmt::format("{}{}, but {} holds {} bytes, which is {} of {}", context.stated(side.fields->pitch),
                    borrowed ? ", the pitch of " + other->name : "", side.buffer->name, size,
                    counted(rows, "row"), row),
        context.use(context.edit(side.fields->pitch, row.count())));
}

Suspicion pitchAsWidth(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    if (!failing || request.rank == 1 || !buffer.hasPadding() ||
        Bytes(context.size(Field::Width)) != buffer.pitch || buffer.rowBytes % request.unit != none)
        return std::nullopt;
    return context.finding(
        FindingId::WidthUnits, Severity::Warning, Field::Width,
        fmt::format("{}, the pitch of {}, but its rows hold {} bytes of data and the rest is padding",
                    context.stated(Field::Width), buffer.name, buffer.rowBytes),
        context.use(context.edit(Field::Width, buffer.rowBytes / request.unit)));
}

Suspicion notTheAllocationsHeight(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    const bool hasSlices =
        context.allocationOf(buffer).call == Call::CudaMalloc3D && (failing || buffer.depth > 1);
    if (request.rank < 3 || !buffer.isPitched() || !hasSlices || side.ysize == buffer.height ||
        side.pitch != buffer.pitch)
        return std::nullopt;
    const bool strided = side.ysize > 0 && side.ysize % buffer.height == 0;
    const bool matters = !strided && (request.depth > 1 || side.z > 0);
    if (!failing && !matters)
        return std::nullopt;
    return context.finding(
        FindingId::SliceHeight, matters ? Severity::Warning : Severity::Note, side.fields->ysize,
        fmt::format("{}, but it sets the distance between slices, and those of {} lie {} apart{}",
                    context.stated(side.fields->ysize), buffer.name, counted(buffer.height, "row"),
                    side.ysize == request.height ? "; it is the allocation's height, not the box's" : ""),
        context.use(context.edit(side.fields->ysize, buffer.height)));
}

Suspicion notTheBuffersHeight(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Field field = side.fields->ysize;
    if (request.rank < 3 || side.asArray())
        return std::nullopt;
    if (!failing && side.ysize == 0 && side.z > 0)
        return context.finding(
            FindingId::SliceHeight, Severity::Warning, field,
            fmt::format(
                "{}, so the driver guesses the distance between slices, and slice {} starts at byte {}",
                context.stated(field), side.z, request.endpoint(side).start),
            {fmt::format("set it to the number of rows in a slice of {}", side.buffer->name)});
    if (!failing || side.ysize == request.height || !startsAtOrigin(request, side) ||
        *side.buffer->size != cappedProduct(cappedProduct(side.pitch, request.height), request.depth))
        return std::nullopt;
    return context.finding(FindingId::SliceHeight, Severity::Warning, field,
                           fmt::format("{}, but it counts the rows in a slice, and {} holds {} of {}",
                                       context.stated(field), side.buffer->name,
                                       counted(request.depth, "slice"), counted(request.height, "row")),
                           context.use(context.edit(field, request.height)));
}

Suspicion axesSwapped(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    if (!failing || request.rank == 1 || isLinear(side))
        return std::nullopt;
    constexpr Field fields[] = {Field::Width, Field::Height, Field::Depth};
    const std::int64_t given[] = {context.size(Field::Width), request.height, request.depth};
    const std::int64_t own[] = {buffer.rowBytes / request.unit, buffer.height,
                                request.rank > 2 ? buffer.depth : 1};
    for (int a = 0; a < request.rank; ++a) {
        for (int b = a + 1; b < request.rank; ++b) {
            const int rest = 3 - a - b;
            if (given[a] == given[b] || given[a] != own[b] || given[b] != own[a] || given[rest] != own[rest])
                continue;
            return context.finding(
                FindingId::OutOfBounds, Severity::Warning, fields[a],
                fmt::format("{} and {}, but for {} they are the other way round", context.stated(fields[a]),
                            context.stated(fields[b]), buffer.name),
                {"swap them", {context.edit(fields[a], own[a]), context.edit(fields[b], own[b])}});
        }
    }
    return std::nullopt;
}

Suspicion reachesIntoPadding(const Request& request, const Side& side, bool failing) {
    const Allocation& buffer = *side.buffer;
    if (failing || request.rank == 1 || !buffer.hasPadding() || side.pitch % buffer.pitch != none)
        return std::nullopt;
    const Bytes first = request.endpoint(side).start % buffer.pitch;
    const Bytes end = first + request.width;
    if (end <= buffer.rowBytes || end % buffer.pitch == none || request.isSet)
        return std::nullopt;
    // A width that is rounded up, for vector loads, is deliberate. So may be a box with no data in it at all:
    // a ghost column that is kept in the padding.
    return request.context.finding(
        FindingId::OutOfBounds, first > none && first < buffer.rowBytes ? Severity::Warning : Severity::Note,
        Field::Width,
        fmt::format(
            "the box covers bytes {} to {} of each row of {}, whose data ends at {}; the rest is padding",
            first, end, buffer.name, buffer.rowBytes),
        {fmt::format("check the position and the width, or allocate rows of {} bytes", end)});
}

Suspicion overTheLargestPitch(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    if (failing || side.asArray() || side.pitch <= context.device().maxPitch)
        return std::nullopt;
    return context.finding(FindingId::Limit, Severity::Warning, side.fields->pitch,
                           fmt::format("{}, and this GPU's largest pitch is {}",
                                       context.stated(side.fields->pitch), context.device().maxPitch),
                           {"copy the rows one at a time"});
}

Suspicion layersTakenForRows(const Request& request, const Side& side, bool failing) {
    if (failing || !request.stepsLayersByRows(side) || request.depth == 1 || side.ysize <= 1)
        return std::nullopt;
    return request.context.finding(
        FindingId::SliceHeight, Severity::Warning, side.fields->ysize,
        fmt::format(
            "{}, but between device memory and a 1D layered array the driver steps 1 row a layer, not {}",
            request.context.stated(side.fields->ysize), side.ysize),
        {"multiply the pitch by this height, and set the height to 1"});
}

} // namespace pitchlens::rules
