#pragma once

#include "gpu/kernels/difference.h"
#include "gpu/kernels/viewport.h"

#include <climits>

namespace pitchlens {

/// How some voxels of one row differ. `first` and `last` count from the start of the run.
struct RunDifference {
    int mismatches = 0, first = INT_MAX, last = -1;
    double maxError = 0, squares = 0;
};

/// Compares every `step`th voxel of a run, from `begin` on. `differ(i)` compares the run's i-th scalars.
template <class Differ>
PITCHLENS_HD RunDifference compareRun(int begin, int end, int step, int channels, Differ differ) {
    int mismatches = 0, first = INT_MAX, last = -1;
    double maxError = 0, squares = 0;
    for (int x = begin; x < end; x += step) {
        int mismatch = 0;
        for (int channel = 0; channel < channels; ++channel) {
            const Difference found = differ(x * channels + channel);
            mismatch |= found.mismatch;
            maxError = greater(maxError, found.error);
            squares += found.error * found.error;
        }
        mismatches += mismatch;
        first = lesser(first, x | ((mismatch - 1) & INT_MAX));
        last = greater(last, x | (mismatch - 1));
    }
    return {mismatches, first, last, maxError, squares};
}

/// Two runs of scalars of one type.
template <class Codec>
struct SameTypeRuns {
    const std::byte *expected, *actual;
    Endian expectedEndian, actualEndian;
    Tolerance tolerance;

    PITCHLENS_HD Difference operator()(int i) const {
        const std::size_t at = i * sizeof(typename Codec::Bits);
        return difference<Codec>(Codec::loadBits(expected + at, expectedEndian),
                                 Codec::loadBits(actual + at, actualEndian), tolerance);
    }
};

/// Two volumes of one extent and channel count.
struct VolumePair {
    VolumeView expected, actual;
    Tolerance tolerance;

    constexpr bool sameType() const { return expected.layout.type() == actual.layout.type(); }
    /// The part of `xs` that neither volume is missing.
    constexpr Span held(Span xs, std::int64_t y, std::int64_t z) const {
        return {xs.begin,
                clamped(lesser(expected.heldInRow(y, z), actual.heldInRow(y, z)), xs.begin, xs.end)};
    }

    template <class Codec>
    constexpr SameTypeRuns<Codec> sameTypeRuns(Voxel start) const {
        return {expected.at(start), actual.at(start), expected.layout.endian(), actual.layout.endian(),
                tolerance};
    }

    /// Compares the i-th scalars from `start` on, whatever their types.
    PITCHLENS_HD Difference anyTypeAt(Voxel start, int i) const {
        return difference(expected.scalar(start, i), actual.scalar(start, i), tolerance);
    }
};

/// The differences of any part of a volume.
struct ComparisonTally {
    std::int64_t mismatches = 0, firstIndex = INT64_MAX;
    Voxel low{INT64_MAX, INT64_MAX, INT64_MAX}, high{-1, -1, -1};
    double maxError = 0, squares = 0;

    constexpr ComparisonTally operator+(const ComparisonTally& other) const {
        return {mismatches + other.mismatches,
                lesser(firstIndex, other.firstIndex),
                {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)},
                {greater(high.x, other.high.x), greater(high.y, other.high.y), greater(high.z, other.high.z)},
                greater(maxError, other.maxError),
                squares + other.squares};
    }

    constexpr void add(const RunDifference& run, Voxel start, Extent extent) {
        ComparisonTally part{.maxError = run.maxError, .squares = run.squares};
        if (run.mismatches > 0) {
            part.mismatches = run.mismatches;
            part.low = {start.x + run.first, start.y, start.z};
            part.high = {start.x + run.last, start.y, start.z};
            part.firstIndex = extent.indexOf(part.low);
        }
        *this = *this + part;
    }

    /// Counts the voxels of a row that a volume is missing.
    constexpr void addMissing(Span xs, std::int64_t y, std::int64_t z, Extent extent) {
        const auto count = static_cast<int>(xs.size());
        if (count > 0)
            add({count, 0, count - 1}, {xs.begin, y, z}, extent);
    }
};

} // namespace pitchlens
