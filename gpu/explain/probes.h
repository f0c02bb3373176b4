#pragma once

#include "gpu/backend/results.h"
#include "gpu/explain/checker.h"

namespace pitchlens::explaining {

/// A voxel on which candidates are tried before any is checked in full.
struct Probe {
    Voxel voxel;
    /// A neighbour with another value, if there is one. Background fits any map, but such an edge does not.
    std::optional<Voxel> across;
    bool mismatch = false; ///< Of either voxel.
};

/// Edges and mismatches from all over the volume, in random order. The same volumes give the same probes.
std::vector<Probe> drawProbes(const VolumePair& pair, const Comparison& comparison);
Magnitudes magnitudesAt(std::span<const Probe> probes, const VolumeView& expected);

struct ValuePair {
    double expected, actual;
};

/// How a fault fared on the probes.
struct Screening {
    int found = 0, rounded = 0, wrong = 0, lost = 0;
    int mended = 0;         ///< Probes that fit, and mismatch where they belong.
    int edges = 0;          ///< Edges that were found whole, rounded or not.
    int wrongEdges = 0;     ///< Edges that should have been there, and were not.
    int discardedEdges = 0; ///< Edges that are called lost, and match where they belong.
    int mendedEdges = 0;    ///< Those of `edges` that mismatch where they belong, and where they were found.
};

enum class Patience {
    None, ///< Gives up unless nearly every probe fits.
    Some  ///< Goes on while a part of the volume might fit.
};

/// The fate of a probe's worse voxel.
Fate fateOf(const Probe& probe, Checker& checker);
std::optional<Screening> screen(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes,
                                Patience patience);

/// Whether the values that contradict a fault still rise and fall with the expected ones, or lie close to
/// them. Memory that a copy missed does neither.
bool followsExpected(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes);

} // namespace pitchlens::explaining
