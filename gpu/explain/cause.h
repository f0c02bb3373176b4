#pragma once

#include "gpu/layout/geometry.h"

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pitchlens::explaining {

/// Causes that act together are listed in this order.
enum class CauseId {
    IndexOverflow,
    Planar,
    AxisOrder,
    RowPitch,
    SlicePitch,
    Flip,
    Offset,
    ElementType,
    ByteOrder,
    ChannelOrder,
    HalfTexel,
    Scale,
    Bias,
    PartialCopy,
    Rounding,
    Unexplained
};

/// "row-pitch". Scripts rely on these.
std::string_view name(CauseId id);

/// One of a cause's own numbers, under the key that scripts know it by.
struct Detail {
    std::string_view key;
    std::variant<std::int64_t, double, std::string, Voxel, Extent> value;
};

struct Cause {
    CauseId id = CauseId::Unexplained;
    std::string message;
    std::string fix;  ///< In words. May be empty.
    std::string code; ///< The right indexing or call. May be empty.
    std::vector<Detail> details;
    /// The checked share of the mismatches. Causes that act together are checked together, and share it.
    double explains = 0;
    std::int64_t lost = 0; ///< Voxels that the fault dropped. They count as explained.
};

} // namespace pitchlens::explaining
