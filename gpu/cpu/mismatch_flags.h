#pragma once

#include "gpu/kernels/comparison_tally.h"

#include <span>

namespace pitchlens::cpu {

/// Sets a flag to 1 or 0 for each voxel of a run that both volumes hold, and adds the errors to the tally.
/// If the run's bytes are the same in both, it leaves the flags alone and returns false.
bool flagMismatches(const VolumePair& pair, Voxel start, std::span<std::uint8_t> flags,
                    ComparisonTally& tally);

} // namespace pitchlens::cpu
