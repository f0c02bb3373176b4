#pragma once

#include "gpu/explain/guess/byte_cost.h"
#include "gpu/layout/layout.h"

#include <optional>

namespace pitchlens::guess {

/// Where values change quickly from row to row, the bytes are most alike a slice apart, or wherever a pattern
/// repeats. The values still jump where each row starts. Returns the pitch that those jumps show, if it is
/// not that of `guess`, whose type is taken to be right.
std::optional<Bytes> pitchBySeams(Data data, const Layout& guess);

} // namespace pitchlens::guess
