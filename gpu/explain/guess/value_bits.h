#pragma once

#include "gpu/layout/element_type.h"

#include <array>
#include <cstdint>
#include <vector>

namespace pitchlens::guess {

/// The bits of one channel in runs of three neighbouring elements.
using Channel = std::vector<std::array<std::uint64_t, 3>>;

/// The bits that it takes to write down the last scalar of each run as a `type`, given the two before it.
double bitsToPredict(const Channel& channel, ScalarType type);

} // namespace pitchlens::guess
