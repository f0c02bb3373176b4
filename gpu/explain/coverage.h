#pragma once

#include "gpu/explain/checker.h"
#include "gpu/host/progress.h"

/// Questions about the part of a volume in which a fault holds.
namespace pitchlens::explaining {

/// Counts over a sample of rows. An edge is a pair of neighbours with different expected values.
struct Coverage {
    std::int64_t fitting = 0, wrong = 0, edges = 0, fittingEdges = 0;
    std::int64_t weight = 1; ///< How many rows each sampled one stands for.
};

Coverage sampleCoverage(const VolumePair& pair, const Fault& fault, std::span<const Box> boxes);

/// Whether no voxel of the box contradicts the fault.
bool holdsThroughout(const VolumePair& pair, const Fault& fault, const Box& box, Progress& progress);
/// Moves each face of a box in which the fault holds outwards, for as long as it holds.
Box widened(const VolumePair& pair, const Fault& fault, Box box, Progress& progress);

/// The voxels whose place holds anything but one fill value.
struct Written {
    Box bounds;
    std::int64_t end = 0; ///< One past the last one's index.
};

Written findWritten(const VolumePair& pair, const Fault& fault, std::string_view fill, Progress& progress);

} // namespace pitchlens::explaining
