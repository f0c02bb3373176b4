#include "gpu/explain/guess/row_padding.h"

#include <cmath>

namespace pitchlens::guess {
namespace {

/// One byte of the pitch, over many rows.
struct Column {
    std::uint8_t last = 0; ///< Its value in the last row.
    double changes = 0;    ///< The share of rows in which it has another.
    double nearCost = 0;   ///< Given the next row.
    double farCost = 0;    ///< Given an unrelated row.
};

struct Columns {
    std::vector<Column> bytes;
    std::vector<const std::uint8_t*> rows;
    bool mirrored = false;

    std::int64_t pitch() const { return std::ssize(bytes); }
    Columns mirror() const { return {{bytes.rbegin(), bytes.rend()}, rows, true}; }

    double mean(double Column::* field, std::int64_t from, std::int64_t to) const {
        double sum = 0;
        for (std::int64_t i = from; i < to; ++i)
            sum += bytes[i].*field;
        return sum / static_cast<double>(to - from);
    }

    /// The share of rows whose element at `from` is not the constant that the rows end in.
    double occupied(std::int64_t from, std::int64_t element, std::int64_t period) const {
        const auto differs = [&](const std::uint8_t* row) {
            for (std::int64_t i = from; i < from + element; ++i)
                if (row[mirrored ? pitch() - 1 - i : i] !=
                    bytes[i + (pitch() - 1 - i) / period * period].last)
                    return true;
            return false;
        };
        return static_cast<double>(std::ranges::count_if(rows, differs)) / static_cast<double>(rows.size());
    }
};

Columns profile(Data data, std::int64_t pitch) {
    const std::int64_t rows = std::ssize(data) / pitch - 1;
    const std::int64_t count = std::min(rows, std::clamp<std::int64_t>((4 << 20) / pitch, 128, 65536));
    const std::uint8_t* last = &data[data.size() - pitch];
    Columns columns{std::vector<Column>(pitch)};
    for (std::int64_t i = 0; i < count; ++i)
        columns.rows.push_back(last - (rows - spreadOver(rows, count, i)) * pitch);

    std::vector<std::uint32_t> changes(pitch), nearCosts(pitch), farCosts(pitch);
    for (std::int64_t i = 0; i < count; ++i) {
        const std::uint8_t *row = columns.rows[i], *other = columns.rows[(i * 7919 + count / 2) % count];
#pragma omp simd
        for (std::int64_t x = 0; x < pitch; ++x) {
            changes[x] += row[x] != last[x];
            nearCosts[x] += costOf(row[x] - row[x + pitch]);
            farCosts[x] += costOf(row[x] - other[x]);
        }
    }
    const auto total = static_cast<double>(count);
    for (std::int64_t x = 0; x < pitch; ++x)
        columns.bytes[x] = {last[x], changes[x] / total, nearCosts[x] / total, farCosts[x] / total};
    return columns;
}

/// Where the voxels may stop, and the log-odds that what follows is padding.
struct Edge {
    std::int64_t rowBytes = 0;
    double odds = -INFINITY;
    bool likeBackground = false;
    std::int64_t margin = 0; ///< The constant bytes at the other end of rows that fade out.
};

/// Allocators round a row up to a power of two, so padding is shorter than the pitch's alignment.
double alignmentOdds(std::int64_t pitch, std::int64_t padding) {
    const std::int64_t alignment = std::min<std::int64_t>(alignmentOf(pitch), 512);
    return padding >= alignmentOf(pitch) || alignment < 16
               ? -1.5
               : 0.6 * std::log2(static_cast<double>(alignment) / 32);
}

Edge constantEdge(const Columns& columns, std::int64_t element) {
    const std::int64_t pitch = columns.pitch(), period = std::min<std::int64_t>(alignmentOf(element), 8);
    std::int64_t end = pitch;
    while (end > 0 && columns.bytes[end - 1].changes == 0 &&
           (end + period > pitch || columns.bytes[end - 1].last == columns.bytes[end - 1 + period].last))
        --end;
    end = (end + element - 1) / element * element;
    if (end == 0 || end >= pitch)
        return {};

    // Empty background is a constant too. But an object seldom ends in a wall, and has a margin on both
    // sides.
    const auto occupied = [&](std::int64_t from) { return columns.occupied(from, element, period); };
    std::int64_t margin = 0;
    while (margin < end && columns.mean(&Column::changes, margin, margin + element) == 0)
        margin += element;
    if (margin > 0 && occupied(0) > 0)
        margin = 0;
    const std::int64_t padding = pitch - end;
    const double atEdge = occupied(end - element),
                 inside = occupied((end + margin) / 2 / element * element - (margin == end ? element : 0));
    const bool sliver = columns.bytes.back().last == 0 && (padding <= 2 * element || padding * 16 <= pitch);
    // A round width with a blank border is likelier than one that just misses being round.
    const bool border = sliver && pitch % (16 * element) == 0;
    if (atEdge > 0.98)
        return {end, alignmentOdds(pitch, padding) + (margin > 0 ? -2 : border ? 0 : sliver ? 1 : 5), sliver};
    const double wall = std::min(atEdge / std::max(inside, 1e-9), 1.0);
    // Padding that no alignment calls for is short, so a long stretch of it speaks for background.
    const std::int64_t usual = std::max(alignmentOf(pitch), 16 * element);
    const double lopsided =
        (padding > usual ? -1 : 0) + std::log(static_cast<double>(std::min(padding, usual) + 8 * element) /
                                              static_cast<double>(margin + 8 * element));
    return {end,
            alignmentOdds(pitch, padding) + 4 * std::sqrt(wall) + 1.5 * lopsided - (margin > 0 ? 4.5 : 3) -
                (border   ? 3.5
                 : sliver ? 0.5
                          : 0),
            true, wall < 0.5 ? margin : 0};
}

/// Garbage is no more like the next row than like any other, and is the same all the way across.
Edge garbageEdge(const Columns& columns, std::int64_t element) {
    const std::int64_t pitch = columns.pitch();
    const double noise = 14 / std::sqrt(static_cast<double>(element * std::ssize(columns.rows)));
    const auto nearCost = [&](std::int64_t from, std::int64_t to) {
        return columns.mean(&Column::nearCost, from, to);
    };
    std::int64_t end = (pitch - 1) / element * element;
    const auto level = [&] { return nearCost(std::min(end, pitch - element), pitch); };
    double garbage = level();
    for (; end > 0 && std::abs(nearCost(end - element, end) - garbage) < 5 * noise; end -= element)
        garbage += (nearCost(end - element, end) - garbage) * static_cast<double>(element) /
                   static_cast<double>(pitch - end + element);
    if (end < 4 * element)
        return {};
    const double step = garbage - nearCost(end - element, end);
    const double likeness = columns.mean(&Column::farCost, end, pitch) - nearCost(end, pitch);
    if (likeness >
            5 * noise * std::sqrt(static_cast<double>(element) / static_cast<double>(pitch - end)) + 0.3 ||
        step < 1.5)
        return {};
    return {end, alignmentOdds(pitch, pitch - end) +
                     (garbage > randomCost ? std::min(step, 8.0)
                                           : std::min(step * static_cast<double>(element) / 6, 3.0) - 1.6)};
}

Edge likelier(const Edge& a, const Edge& b) {
    return a.odds >= b.odds ? a : b;
}

} // namespace

std::vector<Option<RowSplit>> rowSplits(Data data, std::int64_t element, std::int64_t pitch,
                                        std::int64_t slicePitch) {
    std::vector<Option<RowSplit>> options;
    const std::int64_t size = std::ssize(data);
    options.push_back({{pitch / element * element, 0}});
    if (size / pitch < 4 || pitch < 2 * element)
        return options;

    // What is left over at the start is a header, and so may be a little more.
    const std::int64_t skipped =
        std::min(std::max(size % slicePitch + pitch, std::min<std::int64_t>(size / 4, 1 << 14)), size / 2);
    const Columns columns = profile(data.subspan(skipped), pitch), mirrored = columns.mirror();
    const Edge after = likelier(constantEdge(columns, element), garbageEdge(columns, element));
    Edge before = likelier(constantEdge(mirrored, element), garbageEdge(mirrored, element));
    if (const std::int64_t lastRow = size % pitch;
        (size - lastRow + pitch) % slicePitch == 0 && lastRow % element == 0 &&
        (before.likeBackground ? lastRow >= before.rowBytes : lastRow == before.rowBytes) && lastRow > 0 &&
        std::ranges::equal(data.first(lastRow - before.rowBytes),
                           data.subspan(pitch, lastRow - before.rowBytes)))
        before = {lastRow, before.odds + 8};
    else
        before.odds -= size % slicePitch == 0 ? 20 : before.likeBackground ? 3 : 1;

    options[0].penalty = pitch % element == 0 ? 0 : 4;
    // An object with a blank margin on one side is likelier to be centred than to touch the other.
    const std::int64_t margin = after.rowBytes + after.margin + element <= pitch ? after.margin : 0;
    if (after.rowBytes > 0)
        options.push_back({{after.rowBytes + margin, 0}, -after.odds});
    if (before.rowBytes > 0 && before.odds > -4)
        options.push_back({{before.rowBytes, pitch - before.rowBytes}, -before.odds});
    rank(options, std::less(), &Option<RowSplit>::penalty);
    const double least = options[0].penalty;
    for (Option<RowSplit>& option : options)
        option.penalty -= least;
    // Where rows fade into a constant, any width up to the pitch gives the same bytes.
    if (after.likeBackground && after.odds > (alignmentOf(pitch) >= 32 ? -3 : -1) &&
        options[0].value.missing == 0)
        options[1].tie = "the rows end in a constant that may be padding or empty background";
    return options;
}

} // namespace pitchlens::guess
