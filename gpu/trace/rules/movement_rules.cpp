#include "gpu/trace/rules/causes.h"

#include <algorithm>

namespace pitchlens::rules {
namespace {

/// The more telling come first, since one mistake often trips several.
constexpr Cause causes[] = {widthInBytes,
                            positionInBytes,
                            flatCopy,
                            pitchesSwapped,
                            allocatedInElements,
                            widthScaledTwice,
                            notTheAllocationsPitch,
                            pitchAsWidth,
                            pitchInElements,
                            notTheAllocationsHeight,
                            axesSwapped,
                            notTheBuffersPitch,
                            notTheBuffersHeight,
                            widthInElements,
                            positionInElements,
                            startsInsideElement,
                            reachesIntoPadding,
                            wrongDirection,
                            typesDiffer,
                            overTheLargestPitch,
                            layersTakenForRows};

bool concernsShape(Breach breach) {
    return breach >= Breach::Misaligned;
}

bool hasBuffers(const Request& request) {
    return std::ranges::all_of(request.sides(), [&](const Side& side) {
        return side.buffer != nullptr && !side.buffer->freedBefore(request.context.index) &&
               side.asArray() == side.buffer->isArray();
    });
}

std::optional<Field> negativeSize(const Request& request) {
    for (const Side& side : request.sides()) {
        const SideFields& own = *side.fields;
        for (const Field field :
             {Field::Width, Field::Height, Field::Depth, own.pitch, own.ysize, own.x, own.y, own.z})
            if (request.context.size(field) == hugeSize)
                return field;
    }
    return std::nullopt;
}

Finding wrappedFinding(const Context& context, Field field) {
    return context.finding(
        FindingId::Limit, Severity::Error, field,
        fmt::format("{}, which as a size_t is {}", context.stated(field),
                    static_cast<std::uint64_t>(context.number(field))),
        {"look for a subtraction that went below 0, an int that overflowed or a value that was never set"});
}

enum class Effect { None, RevealsAnother, Cures };

Effect effectOn(const Fault& fault, const Request& request, const Fix& fix) {
    if (!fix.changesSteps())
        return Effect::None;
    const Trial trial(request.context, fix);
    const Request fixed(trial.context());
    const auto left = firstFault(fixed);
    if (!left)
        return Effect::Cures;
    const bool same = left->breach == fault.breach && left->side->fields == fault.side->fields;
    const bool closer = left->side->x + fixed.width < fault.side->x + request.width ||
                        (same && hasBuffers(fixed) && fixed.reach(*left->side) < request.reach(*fault.side));
    return same && !closer ? Effect::None : Effect::RevealsAnother;
}

/// A cause whose fix cures the call is best. Next is one that would be reported even if the call succeeded,
/// and whose fix gets past this fault.
Finding explain(const Request& request, const Fault& fault) {
    if (const auto field = negativeSize(request))
        return wrappedFinding(request.context, *field);
    if (!concernsShape(fault.breach))
        return endpointFinding(request, fault);
    Suspicion partial;
    for (const Cause cause : hasBuffers(request) ? std::span(causes) : std::span<const Cause>()) {
        for (const Side& side : request.sides()) {
            Suspicion found = cause(request, side, true);
            const Effect effect = found ? effectOn(fault, request, found->fix) : Effect::None;
            if (effect == Effect::Cures && found->severity == Severity::Note)
                found->message =
                    fmt::format("{}. Most likely, {}", boundFinding(request, fault).message, found->message);
            if (effect == Effect::Cures)
                return *found;
            if (effect == Effect::RevealsAnother && found->severity > Severity::Note && !partial)
                partial = std::move(found);
        }
    }
    return partial ? *partial : boundFinding(request, fault);
}

Suspicion silentMistake(const Request& request) {
    Suspicion note;
    for (const Cause cause : causes) {
        for (const Side& side : request.sides()) {
            Suspicion found = cause(request, side, false);
            if (found && found->severity > Severity::Note)
                return found;
            if (found && !note)
                note = std::move(found);
        }
    }
    return note;
}

} // namespace

Verdict judgeMovement(const Context& context) {
    const Request request(context);
    Verdict verdict;
    if (hasBuffers(request))
        verdict.movement = request.movement();
    const auto fault = firstFault(request);
    if (verdict.movement)
        verdict.slicesMoved = slicesMoved(request, fault);
    if (fault) {
        verdict.status = fault->status;
        verdict.finding = explain(request, *fault);
        verdict.finding->severity = Severity::Error;
        // The driver's own sums wrap round, so it may accept such a call, refuse it or fault.
        if (negativeSize(request) && fault->status != Status::InvalidPitchValue)
            verdict.status = Status::Unknown;
        if (verdict.status != Status::Success)
            return verdict;
    } else if (request.empty()) {
        verdict.finding = emptyCopy(request);
        return verdict;
    } else {
        verdict.finding = silentMistake(request);
    }
    const auto unsized = [](const Side& side) { return isBoundsChecked(side) && !side.buffer->size; };
    if (std::ranges::any_of(request.sides(), unsized))
        verdict.status = Status::Unknown;
    return verdict;
}

} // namespace pitchlens::rules
