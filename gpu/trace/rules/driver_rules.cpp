#include "gpu/trace/rules/driver_rules.h"

#include <algorithm>

namespace pitchlens::rules {
namespace {

using Found = std::optional<Fault>;

Fault invalid(Breach breach, const Side& side) {
    return {Status::InvalidValue, breach, &side};
}

bool isNull(const Side& side) {
    return side.buffer == nullptr ||
           (side.buffer->size == Bytes(0) && side.buffer->memory != Memory::Pageable);
}

/// The pinned range that a pointer into pageable memory lies in.
const ByteRange* registeredRange(const Side& side) {
    const auto& ranges = side.buffer->registered;
    const auto found = std::ranges::find_if(
        ranges, [&](ByteRange r) { return r.begin <= side.offset && side.offset < r.end; });
    return found == ranges.end() ? nullptr : &*found;
}

bool deviceCanReach(const Request& request, const Side& side) {
    return side.buffer->memory != Memory::Pageable || registeredRange(side) != nullptr ||
           request.context.device().pageableAccess;
}

/// cudaMemcpy3D compares the width with the pitch before it has turned elements into bytes. It lets a
/// destination array pass for host memory, but not a source.
Found runtimeFault3D(const Request& request) {
    if (request.ends[0].claim == Claim::Invalid)
        return Fault{Status::InvalidMemcpyDirection, Breach::InvalidKind, &request.ends[0]};
    for (const Side& side : request.sides()) {
        if (side.givenTwice || isNull(side))
            return invalid(side.givenTwice ? Breach::GivenTwice : Breach::NoMemory, side);
        if (side.asArray() && side.isSource() && side.claim == Claim::Host)
            return invalid(Breach::WrongSide, side);
        if (side.asArray())
            continue;
        if (request.severalRows() && Bytes(request.context.size(Field::Width)) > side.pitch)
            return Fault{Status::InvalidPitchValue, Breach::PitchTooSmall, &side};
        if (request.depth > 1 && request.height > side.ysize)
            return Fault{Status::InvalidPitchValue, Breach::SliceTooShort, &side};
    }
    const auto& [from, to] = request.ends;
    if (from.buffer->isArray() && to.buffer->isArray() &&
        from.buffer->elementSize() != to.buffer->elementSize())
        return invalid(Breach::ElementsDiffer, to);
    return std::nullopt;
}

Found runtimeFault2D(const Request& request) {
    for (const Side& side : request.sides())
        if (!side.asArray() && request.height > 1 && request.width > side.pitch)
            return Fault{Status::InvalidPitchValue, Breach::PitchTooSmall, &side};
    for (const Side& side : request.sides()) {
        if (side.claim == Claim::Invalid)
            return Fault{Status::InvalidMemcpyDirection, Breach::InvalidKind, &side};
        if (side.asArray() && side.claim == Claim::Host)
            return Fault{Status::InvalidMemcpyDirection, Breach::WrongSide, &side};
    }
    for (const Side& side : request.sides())
        if (side.asArray() && side.buffer == nullptr && (side.isSource() || !request.other(side).asArray()))
            return Fault{Status::InvalidResourceHandle, Breach::NoMemory, &side};
    // Beside an array, the runtime divides by the pitch of a pointer that may be on the device.
    for (const Side& side : request.sides())
        if (!side.asArray() && request.other(side).asArray() && side.claim != Claim::Host &&
            side.pitch == Bytes(0))
            return Fault{Status::Crash, Breach::PitchTooSmall, &side};
    return std::nullopt;
}

/// What the runtime API refuses before the driver sees the call.
Found runtimeFault(const Request& request) {
    const Side& target = request.ends[1];
    if (isDriverCall(request.call()))
        return std::nullopt;
    if (!request.isSet)
        return request.rank == 3 ? runtimeFault3D(request) : runtimeFault2D(request);
    if (request.rank == 3 && request.height > target.ysize)
        return invalid(Breach::SliceTooShort, target);
    return std::nullopt;
}

Found memoryFault(const Request& request, const Side& side) {
    if (side.claim == Claim::Invalid)
        return invalid(Breach::InvalidKind, side);
    if (isNull(side))
        return invalid(Breach::NoMemory, side);
    // Anywhere else, an address that the driver does not know is used as host memory or as a handle.
    const bool mustBeOnDevice = side.claim == Claim::Device && !side.asArray();
    if (side.asArray() != side.buffer->isArray())
        return Fault{mustBeOnDevice ? Status::InvalidValue : Status::Unknown, Breach::WrongSort, &side};
    if (side.buffer->freedBefore(request.context.index))
        return Fault{mustBeOnDevice && !side.buffer->pooled ? Status::InvalidValue : Status::Unknown,
                     Breach::Freed, &side};
    if (mustBeOnDevice && !deviceCanReach(request, side))
        return invalid(Breach::WrongSide, side);
    return std::nullopt;
}

Found arrayFault(const Request& request, const Side& side) {
    const Allocation& array = *side.buffer;
    if (array.size && (side.x + request.width > array.rowBytes || side.y + request.height > array.height ||
                       side.z + request.depth > array.depth))
        return invalid(Breach::OutsideArray, side);
    return std::nullopt;
}

/// Where the driver takes the memory to end. None if it does not know, or we do not.
std::optional<Bytes> checkedEnd(const Request& request, const Side& side) {
    if (const ByteRange* range = registeredRange(side))
        return range->end;
    if (!isBoundsChecked(side) || !side.buffer->size)
        return std::nullopt;
    const Bytes ignored = side.buffer->pooled ? request.endpoint(side).start - side.offset : Bytes(0);
    return *side.buffer->size + ignored;
}

bool leaves(const Request& request, const Side& side, std::optional<Bytes> end) {
    return end && (request.endpoint(side).start < Bytes(0) || request.reach(side) > end);
}

Found setFault(const Request& request, const Side& side) {
    if (side.offset % request.unit != Bytes(0) ||
        (request.severalRows() && side.pitch % request.unit != Bytes(0)))
        return invalid(Breach::Misaligned, side);
    if (request.severalRows() && request.width > side.pitch)
        return invalid(Breach::PitchTooSmall, side);
    return std::nullopt;
}

/// Whether a box that starts at (x, y) leaves its row or its slice. A pitch or a height of 0 is the box's
/// own.
Found shapeFault(const Request& request, const Side& side, Bytes x, std::int64_t y) {
    if (side.pitch > Bytes(0) && x + request.width > side.pitch)
        return invalid(Breach::PitchTooSmall, side);
    if (side.ysize > 0 && y + request.height > side.ysize)
        return invalid(Breach::SliceTooShort, side);
    return std::nullopt;
}

Found pointerFault(const Request& request, const Side& side) {
    // In pooled memory the driver checks the box as if its position were 0.
    const bool placed = !side.buffer->pooled;
    if (const Found fault = request.isSet
                                ? setFault(request, side)
                                : shapeFault(request, side, placed ? side.x : Bytes(0), placed ? side.y : 0))
        return fault;
    if (leaves(request, side, checkedEnd(request, side)))
        return invalid(Breach::OutsideBuffer, side);
    return std::nullopt;
}

/// What goes wrong in a call that the driver lets through.
Found unseenFault(const Request& request, const Side& side) {
    Found fault = request.isSet ? std::nullopt : shapeFault(request, side, side.x, side.y);
    if (!fault && !side.buffer->opaque && leaves(request, side, side.buffer->size))
        fault = invalid(Breach::OutsideBuffer, side);
    if (fault)
        fault->status = Status::Success;
    return fault;
}

} // namespace

bool isBoundsChecked(const Side& side) {
    return side.buffer->memory != Memory::Pageable;
}

std::int64_t slicesMoved(const Request& request, const std::optional<Fault>& fault) {
    if (!fault || fault->status == Status::Success)
        return request.empty() ? 0 : request.depth;
    // cudaMemset3D sets slices that have gaps between them one by one, and stops at the first that fails.
    const Side& side = *fault->side;
    if (!request.isSet || fault->breach != Breach::OutsideBuffer || request.height == side.ysize ||
        side.offset < Bytes(0))
        return 0;
    Movement first = request.movement();
    first.depth = 1;
    const Bytes spare = *checkedEnd(request, side) - first.reach(first.destination);
    return spare < Bytes(0) ? 0 : spare / first.destination.slicePitch + 1;
}

std::optional<Fault> firstFault(const Request& request) {
    if (request.empty())
        return std::nullopt;
    if (const Found fault = runtimeFault(request))
        return fault;
    for (const Side& side : request.sides())
        if (const Found fault = memoryFault(request, side))
            return fault;
    for (const Side& side : request.sides())
        if (const Found fault = side.asArray() ? arrayFault(request, side) : pointerFault(request, side))
            return fault;
    for (const Side& side : request.sides())
        if (const Found fault = side.asArray() ? std::nullopt : unseenFault(request, side))
            return fault;
    return std::nullopt;
}

} // namespace pitchlens::rules
