#include "gpu/trace/rules/causes.h"

#include <algorithm>

namespace pitchlens::rules {
namespace {

constexpr Bytes none{0};

/// Whether a like call soon goes on where this one ends, as when padded rows are moved in halves.
bool isContinued(const Request& request, const Side& side) {
    constexpr std::size_t soon = 64;
    const auto later = std::span(request.context.trace.steps).subspan(request.context.index + 1);
    const Value next = Value::pointer(side.buffer->name, side.offset + request.width);
    return std::ranges::any_of(later.first(std::min(later.size(), soon)), [&](const Step& step) {
        return step.call == request.call() && step[side.given] == next;
    });
}

/// How likely it is that the count was worked out as if the rows had no padding.
std::optional<Severity> suspicionOf(const Request& request, const Side& side) {
    const Allocation& buffer = *side.buffer;
    const Bytes count = request.width;
    const Bytes inRow = side.offset % buffer.pitch;
    if (inRow + count <= buffer.pitch && (count % buffer.rowBytes != none || count == buffer.rowBytes))
        return std::nullopt;
    if (cameFromPitch(request.context.step[Field::Width]) || side.offset + count == *buffer.size)
        return std::nullopt;
    const Bytes denseSlice = buffer.rowBytes * buffer.height;
    if (count == denseSlice * buffer.depth && side.offset == none)
        return isContinued(request, side) ? std::nullopt : std::optional(Severity::Warning);
    // Whole padded rows, with or without the last one's padding, are a right use.
    const bool paddedRows =
        inRow == none && (count % buffer.pitch == none || count % buffer.pitch == buffer.rowBytes);
    if (count == denseSlice)
        return paddedRows && !cameFromSizeof(request.context.step[Field::Width]) ? Severity::Note
                                                                                 : Severity::Warning;
    if (paddedRows)
        return std::nullopt;
    const Allocation* other = request.other(side).buffer;
    if (other == nullptr || other->pitch == buffer.pitch)
        return count % denseSlice == none ? std::optional(Severity::Warning) : std::nullopt;
    return count % buffer.rowBytes == none ? Severity::Warning : Severity::Note;
}

Fix asRows(const Request& request, const Allocation& padded) {
    const Context& context = request.context;
    const std::string_view call = request.isSet ? "cudaMemset2D" : "cudaMemcpy2D";
    if (isDriverCall(request.call()) || request.width % padded.rowBytes != none)
        return {fmt::format("use a 2D {} with a pitch of {} and a width of {}",
                            request.isSet ? "memset" : "copy", padded.pitch, padded.rowBytes)};
    auto step = std::make_shared<Step>(context.step);
    step->call = request.isSet ? Call::CudaMemset2D : Call::CudaMemcpy2D;
    const std::int64_t rows = request.width / padded.rowBytes;
    Value width = Value::of(padded.rowBytes.count());
    width.origin = context.allocationOf(padded)[Field::Width].origin;
    step->set(Field::Width, width).set(Field::Height, rows);
    std::string pitches;
    for (const Side& side : request.sides()) {
        Value pitch = width;
        if (side.buffer->isPitched()) {
            pitch.number = side.buffer->pitch.count();
            pitch.origin = std::make_shared<Origin>(Origin{.pitchOf = side.buffer->name});
        }
        pitches += fmt::format("{} {}, ", findParameter(step->call, side.fields->pitch)->name, pitch.number);
        step->set(side.fields->pitch, pitch);
    }
    return {
        fmt::format("use {} with {}width {} and height {}", call, pitches, padded.rowBytes, rows), {}, step};
}

} // namespace

Suspicion flatCopy(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    if (request.rank != 1 || !buffer.hasPadding() || side.offset < none)
        return std::nullopt;
    const Allocation* other = request.other(side).buffer;
    const Bytes dense = buffer.rowBytes * buffer.height * buffer.depth;
    if (failing && request.width == *buffer.size && other != nullptr && other->size == dense)
        return context.finding(
            FindingId::FlatCopy, Severity::Warning, Field::Width,
            fmt::format("{}, all of {} with its padding, but {} holds only the {} bytes of data",
                        context.stated(Field::Width), buffer.name, other->name, dense),
            asRows(Request(Trial(context, {"", {context.edit(Field::Width, dense.count())}}).context()),
                   buffer));
    const auto severity = suspicionOf(request, side);
    if (!severity)
        return std::nullopt;
    return context.finding(
        FindingId::FlatCopy, *severity, Field::Width,
        fmt::format(
            "{} takes {} bytes in one run, but the rows of {} lie {} bytes apart and hold {}; it {} {} bytes "
            "of padding a row and {}",
            context.step.callName(), request.width, buffer.name, buffer.pitch, buffer.rowBytes,
            side.isSource() ? "reads" : "writes", buffer.pitch - buffer.rowBytes,
            request.isSet || other->pitch == buffer.pitch ? "misses the last rows" : "shears the data"),
        asRows(request, buffer));
}

} // namespace pitchlens::rules
