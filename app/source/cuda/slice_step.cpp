#include "app/source/cuda/slice_step.h"

namespace pitchlens::source {

std::optional<std::int64_t> wrongSliceStep(const KnownBuffer& buffer, const std::set<std::int64_t>& offsets) {
    const std::int64_t first = *offsets.begin(), reach = *offsets.rbegin() - first;
    const std::int64_t slicePitch = buffer.pitch * buffer.height;
    const auto reached = [&](std::int64_t distance) { return offsets.contains(first + distance); };
    if (reached(slicePitch))
        return std::nullopt;
    // A stencil leaves out the border.
    for (const std::int64_t border : {0, 1}) {
        const std::int64_t toLastRow = (buffer.height - 1 - 2 * border) * buffer.pitch;
        const std::int64_t steps = buffer.depth - 1 - 2 * border;
        if (steps < 2 || toLastRow < 2 * buffer.pitch || !reached(buffer.pitch) || !reached(toLastRow))
            continue;
        // A right pass ends in the last row of a slice, whether it covers all the slices or only some.
        const std::int64_t beyond = reach - toLastRow;
        if (beyond % slicePitch < buffer.pitch && *offsets.rbegin() < *buffer.size)
            continue;
        for (const std::int64_t offset : offsets) {
            const std::int64_t step = offset - first;
            if (step >= buffer.pitch && step <= beyond / steps && reached(step * steps) &&
                beyond - step * steps < buffer.rowBytes)
                return step;
        }
    }
    return std::nullopt;
}

} // namespace pitchlens::source
