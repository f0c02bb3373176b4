#include "gpu/trace/rules/causes.h"

/// Bytes given for elements, and elements for bytes.
namespace pitchlens::rules {
namespace {

constexpr Bytes none{0};

bool countsElements(const Request& request) {
    return request.call() == Call::CudaMemcpy3D && request.unit > Bytes(1);
}

/// The length of that end's rows, as far as it is known. A flat copy's row is the rest of the buffer.
Bytes rowAt(const Request& request, const Side& side) {
    if (side.buffer->rowBytes > none)
        return side.buffer->rowBytes;
    return request.rank > 1 ? side.pitch : side.buffer->size.value_or(side.offset) - side.offset;
}

bool isSomeRow(const Request& request, Bytes length) {
    for (const Side& side : request.sides())
        if (rowAt(request, side) == length)
            return true;
    return false;
}

/// Whether the program writes sizeof for the other byte counts around this call. A count without one then
/// stands out.
bool usesSizeofElsewhere(const Request& request) {
    const Context& context = request.context;
    for (const Side& side : request.sides()) {
        const Step& allocation = context.allocationOf(*side.buffer);
        if (cameFromSizeof(context.step[side.fields->pitch]) || cameFromSizeof(allocation[Field::Width]) ||
            cameFromSizeof(allocation[Field::Size]))
            return true;
    }
    return false;
}

bool fitsAfter(const Request& request, const Fix& fix) {
    const Trial trial(request.context, fix);
    const Request fixed(trial.context());
    for (const Side& side : fixed.sides())
        if (side.buffer->isPitched() && side.x + fixed.width > side.buffer->rowBytes)
            return false;
    return !firstFault(fixed);
}

/// ", but it counts bytes".
std::string countsBytes(const Request& request, Field field) {
    const bool sometimesElements = request.call() == Call::CudaMemcpy3D;
    return fmt::format("{}, but it counts bytes{}", request.context.stated(field),
                       sometimesElements ? " when no array takes part" : "");
}

Finding bytesForElements(const Request& request, FindingId id, Severity severity, Field field) {
    const Context& context = request.context;
    const ElementType type = *request.array()->type;
    const Edit edit = context.divided(field, type);
    return context.finding(
        id, severity, field,
        fmt::format("{}, but it counts elements when an array takes part; {} is {} in bytes",
                    context.stated(field), context.number(field), elementCount(edit.value.number, type)),
        context.use(edit));
}

} // namespace

Suspicion widthInBytes(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const Value& given = context.step[Field::Width];
    const Bytes asBytes(asSize(given.number));
    if (!countsElements(request) || side.buffer != request.array() || asBytes % request.unit != none)
        return std::nullopt;
    // If both ends hold that many elements, the width is right and the pitch is what counts elements.
    const auto otherSize = request.other(side).buffer->size;
    const bool bothHoldIt = side.x + request.width <= side.buffer->rowBytes &&
                            (otherSize ? request.movement().bytes() <= otherSize : isPlainCount(given));
    if (bothHoldIt && !cameFromSizeof(given) && !request.other(side).buffer->isPitched())
        return std::nullopt;
    // Dividing a width that is merely too large would shrink the data, so there must be a sign of bytes.
    const bool telling = cameFromSizeof(given) || (failing && isSomeRow(request, asBytes));
    const bool farTooWide = failing && !isPlainCount(given) && request.width >= side.buffer->rowBytes * 2;
    if (!telling && !farTooWide)
        return std::nullopt;
    Finding found = bytesForElements(request, FindingId::WidthUnits,
                                     telling ? Severity::Warning : Severity::Note, Field::Width);
    const Value& allocated = context.allocationOf(*side.buffer)[Field::Width];
    if (allocated.number == given.number && !isPlainCount(allocated)) {
        Edit same = found.fix.edits.front();
        same.step = side.buffer->allocatedAt;
        found.fix.edits.push_back(same);
        found.fix.text += fmt::format(", here and in the allocation of {}", side.buffer->name);
    }
    return found;
}

Suspicion widthInElements(const Request& request, const Side& side, bool /*failing*/) {
    const Context& context = request.context;
    const Value& given = context.step[Field::Width];
    const auto type = request.typeAt(side);
    if (!type || request.unit != Bytes(1) || cameFromSizeof(given) || cameFromPitch(given) ||
        (request.call() == Call::CudaMemcpy3D && request.array() != nullptr))
        return std::nullopt;
    const Bytes meant = cappedProduct(type->size(), request.width.count());
    const bool wholeRow = isSomeRow(request, meant);
    const bool splitsScalar = request.width % sizeOf(type->scalar) != none;
    const bool standsOut = isPlainCount(given) && usesSizeofElsewhere(request);
    if (!wholeRow && (request.rank == 1 || !(splitsScalar || standsOut)))
        return std::nullopt;
    Fix fix = context.use(context.multiplied(Field::Width, *type));
    if (!fitsAfter(request, fix))
        return std::nullopt;
    // One of a buffer's chunks may well be a quarter of what is left of it.
    const bool chunk = request.rank == 1 && side.offset > none;
    const bool likely = (wholeRow && ((standsOut && !chunk) || splitsScalar)) ||
                        (splitsScalar && request.width > type->size());
    return context.finding(FindingId::WidthUnits, likely ? Severity::Warning : Severity::Note, Field::Width,
                           fmt::format("{}; {} would be {} bytes, so only 1/{} of {} is {}",
                                       countsBytes(request, Field::Width), elementCount(given.number, *type),
                                       meant, type->size(), request.rank == 1 ? "the data" : "each row",
                                       request.isSet ? "set" : "copied"),
                           std::move(fix));
}

Suspicion widthScaledTwice(const Request& request, const Side& side, bool failing) {
    const Context& context = request.context;
    const bool words = request.isSet && request.unit > Bytes(1);
    const auto type = words ? ElementType{request.unit == Bytes(2) ? ScalarType::U16 : ScalarType::U32}
                            : request.typeAt(side);
    if (!failing || !type || countsElements(request) ||
        request.width != cappedProduct(rowAt(request, side), type->size().count()))
        return std::nullopt;
    const std::string why =
        words ? fmt::format("it counts {}-byte words, not bytes", request.unit)
              : fmt::format("{} has {} bytes{}: it was multiplied by sizeof({}) twice", side.buffer->name,
                            rowAt(request, side), request.rank > 1 ? " a row" : "", elementName(*type));
    // An allocation that lacks its sizeof looks the same, and is the likelier mistake.
    const Field allocated = side.buffer->rowBytes > none ? Field::Width : Field::Size;
    if (!words && !side.buffer->isArray() && !cameFromSizeof(context.allocationOf(*side.buffer)[allocated]))
        return std::nullopt;
    return context.finding(FindingId::WidthUnits, Severity::Note, Field::Width,
                           fmt::format("{}, but {}", context.stated(Field::Width), why),
                           context.use(context.divided(Field::Width, *type)));
}

Suspicion allocatedInElements(const Request& request, const Side& side, bool /*failing*/) {
    const Context& context = request.context;
    const Allocation& buffer = *side.buffer;
    const auto type = request.typeAt(side);
    if (!type || buffer.isArray() || !buffer.size || (buffer.isPitched() && request.rank == 1))
        return std::nullopt;
    const Step& step = context.allocationOf(buffer);
    const Field field = buffer.isPitched() ? Field::Width : Field::Size;
    const Bytes needed = buffer.isPitched() ? request.width : request.reach(side);
    const bool wholePitch = buffer.isPitched() && needed == buffer.pitch && !isPlainCount(step[field]);
    const Bytes allocated = buffer.isPitched() ? buffer.rowBytes : *buffer.size;
    if (needed != cappedProduct(type->size(), allocated.count()) || cameFromSizeof(step[field]) ||
        wholePitch || cameFromPitch(context.step[Field::Width]))
        return std::nullopt;
    const Context allocation{context.trace, context.known, buffer.allocatedAt, step};
    Fix fix{fmt::format("allocate {} bytes{}", needed, buffer.isPitched() ? " a row" : ""),
            {allocation.multiplied(field, *type)}};
    if (buffer.isPitched() && needed > buffer.pitch) {
        Allocation wider = buffer;
        wider.pitch = context.device().pitchFor(needed);
        fix.edits.push_back(context.pitchOf(side.fields->pitch, wider));
    }
    Finding found = context.finding(
        FindingId::WidthUnits, Severity::Warning, std::nullopt,
        fmt::format(
            "{} was allocated too small: in {}, {}, but it counts bytes; {} take the {} bytes that {} uses",
            buffer.name, step.callName(), allocation.stated(field), elementCount(step[field].number, *type),
            needed, context.step.callName()),
        std::move(fix));
    if (step[field].origin)
        found.place = step[field].origin->place;
    return found;
}

Suspicion positionInBytes(const Request& request, const Side& side, bool failing) {
    const Value& given = request.context.step[side.fields->x];
    if (!countsElements(request) || side.x == none || Bytes(given.number) % request.unit != none ||
        !(cameFromSizeof(given) || (failing && !isPlainCount(given))))
        return std::nullopt;
    Finding found =
        bytesForElements(request, FindingId::PositionUnits,
                         cameFromSizeof(given) ? Severity::Warning : Severity::Note, side.fields->x);
    if (!side.asArray())
        found.message += " (this holds for the pointer's side too, whatever the documentation says)";
    return found;
}

/// A recording knows no types, but both ends of a copy may give their rows in elements as well as in bytes.
std::optional<ElementType> typeFromRowSizes(const Request& request) {
    const Step& step = request.context.step;
    const std::int64_t source = step[Field::SrcXSize].number, destination = step[Field::DstXSize].number;
    // cudaMalloc3D's own xsize counts bytes.
    if (source <= 0 || destination <= 0 || request.ends[0].buffer->isPitched() ||
        request.ends[1].buffer->isPitched())
        return std::nullopt;
    for (const int size : {4, 8, 16})
        if (cappedProduct(Bytes(size), source) == Bytes(step[Field::SrcPitch].number) &&
            cappedProduct(Bytes(size), destination) == Bytes(step[Field::DstPitch].number))
            return ElementType{ScalarType::U8, size};
    return std::nullopt;
}

Suspicion positionInElements(const Request& request, const Side& side, bool /*failing*/) {
    const Context& context = request.context;
    const Field field = side.fields->x;
    const auto type = request.typeAt(side) ? request.typeAt(side) : typeFromRowSizes(request);
    if (!type || side.x == none || (request.call() == Call::CudaMemcpy3D && request.array() != nullptr) ||
        cameFromSizeof(context.step[field]))
        return std::nullopt;
    // A box narrower than an element picks a channel or a member, and may start anywhere.
    const bool inside = side.x % type->size() != none && request.width % type->size() == none;
    const bool standsOut = isPlainCount(context.step[field]) && cameFromSizeof(context.step[Field::Width]) &&
                           request.width % type->size() == none;
    if (!inside && !standsOut)
        return std::nullopt;
    Fix fix = context.use(context.multiplied(field, *type));
    if (!fitsAfter(request, fix)) {
        if (!inside)
            return std::nullopt;
        fix = {fmt::format("use a multiple of {}", type->size())};
    }
    const std::string effect = inside ? counted((side.x % type->size()).count(), "byte") + " into" : "at";
    return context.finding(FindingId::PositionUnits, inside ? Severity::Warning : Severity::Note, field,
                           fmt::format("{}; the copy starts {} {} number {}, not at number {}",
                                       countsBytes(request, field), effect, elementName(*type),
                                       side.x / type->size(), side.x),
                           std::move(fix));
}

Suspicion startsInsideElement(const Request& request, const Side& side, bool /*failing*/) {
    const Allocation& buffer = *side.buffer;
    if (!buffer.type || side.asArray() || side.offset <= none)
        return std::nullopt;
    const Bytes scalar = sizeOf(buffer.type->scalar);
    const Bytes inside = (buffer.isPitched() ? side.offset % buffer.pitch : side.offset) % scalar;
    if (inside == none || request.width % scalar != none)
        return std::nullopt;
    return request.context.finding(
        FindingId::PositionUnits, Severity::Warning, side.given,
        fmt::format("{}, which is {} into a {}", request.context.stated(side.given),
                    counted(inside.count(), "byte"), elementName({buffer.type->scalar})),
        {fmt::format("an offset that is added to a char* counts bytes: multiply the index by {}",
                     buffer.elementSize())});
}

} // namespace pitchlens::rules
