#include "gpu/explain/fault.h"

#include <algorithm>

namespace pitchlens::explaining {
namespace {

/// No more than this many rows, or slices, are taken to share an address.
constexpr std::int64_t deepestOverlap = 16;

/// Cuts a run at the point where it enters or leaves the addresses from `low` to `high`, inclusive.
Run clipped(Run run, Bytes low, Bytes high) {
    const Bytes at = *run.address;
    const bool rising = run.step > Bytes(0);
    const Bytes stride = rising ? run.step : -run.step;
    if (at >= low && at <= high) {
        if (run.count > 1)
            run.count = std::min(run.count, (rising ? high - at : at - low) / stride + 1);
        return run;
    }
    const Bytes toEnter = rising ? low - at : at - high;
    return {toEnter > Bytes(0) ? std::min(run.count, divideUp(toEnter.count(), stride.count())) : run.count};
}

/// Follows a run in the buffer into the row of the actual volume that the reader made of it.
Run throughReader(Run run, Pitches read, const Layout& actual) {
    const Extent extent = actual.extent();
    const Bytes lastInRow = actual.rowBytes() - actual.type().size();
    run =
        clipped(run, Bytes(0), read.slice * (extent.depth - 1) + read.row * (extent.height - 1) + lastInRow);
    if (!run.address)
        return run;
    const Bytes at = *run.address;
    const std::int64_t z = std::min(at / read.slice, extent.depth - 1);
    const std::int64_t y = std::min((at - read.slice * z) / read.row, extent.height - 1);
    const Bytes row = read.slice * z + read.row * y;
    if (at > row + lastInRow) {
        const Bytes nextSlice = read.slice * (z + 1);
        const Bytes nextRow = y + 1 < extent.height ? std::min(row + read.row, nextSlice) : nextSlice;
        const Bytes gap = run.step > Bytes(0) ? nextRow - at : row + lastInRow - at;
        return {std::clamp<std::int64_t>(gap / run.step, 1, run.count)};
    }
    run = clipped(run, row, row + lastInRow);
    run.address = actual.address({0, y, z}) + (at - row);
    return run;
}

/// The voxels at the start of a segment that all arrived, or all did not.
Run arrivedPart(Segment segment, const Arrival& arrival, Extent extent) {
    const Voxel start = segment.start;
    const Box& box = arrival.box;
    const std::int64_t stop =
        std::min(box.pos.x + box.extent.width, arrival.end - extent.indexOf({0, start.y, start.z}));
    if (!box.contains({box.pos.x, start.y, start.z}) || start.x >= stop)
        return {segment.count};
    if (start.x < box.pos.x)
        return {std::min(segment.count, box.pos.x - start.x)};
    return {std::min(segment.count, stop - start.x), Bytes(0)};
}

bool plausiblePitches(Pitches pitches, Extent extent, Bytes element) {
    return pitches.row >= element && pitches.row <= Layout::maxSize &&
           extent.height <= Layout::maxSize / pitches.row &&
           pitches.row * deepestOverlap >= element * extent.width &&
           pitches.slice * deepestOverlap >= pitches.row * extent.height &&
           extent.depth <= Layout::maxSize / pitches.slice;
}

} // namespace

std::vector<Orientation> Orientation::all() {
    std::vector<Orientation> result;
    Orientation orientation;
    for (int flips = 0; flips < 8; ++flips) {
        orientation.mirrored = {(flips & 1) != 0, (flips & 2) != 0, (flips & 4) != 0};
        do
            result.push_back(orientation);
        while (std::next_permutation(orientation.order.begin(), orientation.order.end()));
    }
    return result;
}

Voxel Orientation::stored(Voxel voxel, Extent extent) const {
    const auto along = [&](int i) {
        return mirrored[i] ? extent[order[i]] - 1 - voxel[order[i]] : voxel[order[i]];
    };
    return {along(0), along(1), along(2)};
}

Voxel Orientation::original(Voxel stored, Extent extent) const {
    Voxel voxel;
    for (int i = 0; i < 3; ++i)
        voxel[order[i]] = mirrored[i] ? extent[order[i]] - 1 - stored[allAxes[i]] : stored[allAxes[i]];
    return voxel;
}

Run Fault::firstRun(Segment segment, const VolumeView& actual) const {
    const Layout& layout = actual.layout;
    Run run = arrival ? arrivedPart(segment, *arrival, layout.extent()) : Run{segment.count, Bytes(0)};
    if (!run.address)
        return run;

    const auto inBuffer = [&](Voxel voxel) {
        const Voxel at = addresses.orientation.stored(voxel, layout.extent());
        return addresses.offset + voxelStep() * at.x + addresses.written.row * at.y +
               addresses.written.slice * at.z;
    };
    run.address = inBuffer(segment.start);
    run.step = inBuffer(segment.at(1)) - *run.address;
    if (addresses.read)
        run = throughReader(run, *addresses.read, layout);
    else
        *run.address += layout.offset();
    const Bytes compared = channelStep() * (layout.type().channels - 1) + sizeOf(values.stored.scalar);
    return run.address ? clipped(run, Bytes(0), actual.size - compared) : run;
}

bool Fault::overlaps(Extent extent) const {
    const Extent stored = addresses.orientation.stored(extent);
    const Bytes row = voxelStep() * stored.width;
    return (stored.height > 1 && addresses.written.row < row) ||
           (stored.depth > 1 && addresses.written.slice < addresses.written.row * (stored.height - 1) + row);
}

void Fault::rivalsOf(Voxel voxel, Extent extent, std::vector<Voxel>& rivals) const {
    const Extent stored = addresses.orientation.stored(extent);
    const Voxel own = addresses.orientation.stored(voxel, extent);
    const auto [pitch, slicePitch] = addresses.written;
    const Bytes element = voxelStep(), row = element * stored.width;
    const Bytes at = element * own.x + pitch * own.y + slicePitch * own.z;
    rivals.clear();
    for (std::int64_t z = std::min(at / slicePitch, stored.depth - 1);
         z >= 0 && at - slicePitch * z < pitch * (stored.height - 1) + row; --z) {
        const Bytes inSlice = at - slicePitch * z;
        for (std::int64_t y = std::min(inSlice / pitch, stored.height - 1);
             y >= 0 && inSlice - pitch * y < row; --y) {
            const Bytes inRow = inSlice - pitch * y;
            if (inRow % element == Bytes(0) && (y != own.y || z != own.z))
                rivals.push_back(addresses.orientation.original({inRow / element, y, z}, extent));
        }
    }
}

bool Fault::plausible(const Layout& actual) const {
    const Extent extent = actual.extent();
    if (addresses.read && (values.stored.size() != actual.type().size() ||
                           !plausiblePitches(*addresses.read, extent, actual.type().size())))
        return false;
    return plausiblePitches(addresses.written, addresses.orientation.stored(extent), voxelStep());
}

} // namespace pitchlens::explaining
