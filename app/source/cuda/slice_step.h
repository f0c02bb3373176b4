#pragma once

#include "app/source/cuda/reading.h"

namespace pitchlens::source {

/// The distance in bytes at which one expression puts the slices of a volume, where that is not the
/// allocation's. `offsets` are where the expression went in all the sampled threads.
///
/// Slices that are too close overlap, and every address may still be a valid element. So this looks for the
/// pattern that a pass over the whole volume leaves: as many rows and slices as were allocated.
std::optional<std::int64_t> wrongSliceStep(const KnownBuffer& buffer, const std::set<std::int64_t>& offsets);

} // namespace pitchlens::source
