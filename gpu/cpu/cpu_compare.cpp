#include "gpu/backend/from_tallies.h"
#include "gpu/cpu/cpu_passes.h"
#include "gpu/cpu/mismatch_flags.h"

#include <atomic>

namespace pitchlens::cpu {
namespace {

using Flags = std::span<std::uint8_t>;

PITCHLENS_VECTORISED int countOf(Flags flags) {
    int count = 0;
    for (const std::uint8_t flag : flags)
        count += flag;
    return count;
}

/// The first flag that is set, or the size.
std::int64_t firstOf(Flags flags) {
    const auto* found = static_cast<const std::uint8_t*>(std::memchr(flags.data(), 1, flags.size()));
    return found ? found - flags.data() : std::ssize(flags);
}

/// The last flag that is set, or -1.
std::int64_t lastOf(Flags flags) {
    const auto* found = static_cast<const std::uint8_t*>(memrchr(flags.data(), 1, flags.size()));
    return found ? found - flags.data() : -1;
}

/// Counts the flags of a piece's voxels, and widens the tally's box to hold them.
int addFlags(Flags flags, const Piece& piece, Extent extent, ComparisonTally& tally) {
    const int count = countOf(flags);
    if (count == 0)
        return 0;
    const std::int64_t width = piece.xs.size();
    const auto voxelAt = [&](std::int64_t i) {
        return Voxel{piece.xs.begin + i % width, piece.ys.begin + i / width, piece.z};
    };
    const Voxel first = voxelAt(firstOf(flags)), last = voxelAt(lastOf(flags));
    tally = tally + ComparisonTally{count, extent.indexOf(first), first, last};
    // Only the columns outside the box can widen it, and soon there are none.
    std::int64_t left = lesser(tally.low.x - piece.xs.begin, width),
                 right = greater<std::int64_t>(tally.high.x - piece.xs.begin, -1);
    for (std::int64_t y = 0; y < piece.ys.size() && (left > 0 || right < width - 1); ++y) {
        const Flags row = flags.subspan(y * width, width);
        if (left > 0)
            left = firstOf(row.first(left));
        if (right < width - 1)
            right += 1 + lastOf(row.subspan(right + 1));
    }
    tally.low.x = piece.xs.begin + left;
    tally.high.x = piece.xs.begin + right;
    return count;
}

/// Returns the piece's mismatches.
int comparePiece(const VolumePair& pair, const Piece& piece, ComparisonTally& tally) {
    const std::int64_t width = piece.xs.size();
    thread_local std::vector<std::uint8_t> scratch;
    const Flags flags(roomIn(scratch, width * piece.ys.size()), width * piece.ys.size());
    if (isOneRun(pair.expected, piece) && isOneRun(pair.actual, piece)) {
        if (!flagMismatches(pair, {piece.xs.begin, piece.ys.begin, piece.z}, flags, tally))
            return 0;
    } else {
        for (std::int64_t y = piece.ys.begin; y < piece.ys.end; ++y) {
            const Flags row = flags.subspan((y - piece.ys.begin) * width, width);
            const std::int64_t held = pair.held(piece.xs, y, piece.z).size();
            if (held > 0 && !flagMismatches(pair, {piece.xs.begin, y, piece.z}, row.first(held), tally))
                std::ranges::fill(row.first(held), 0);
            std::ranges::fill(row.subspan(held), 1);
        }
    }
    return addFlags(flags, piece, pair.actual.layout.extent(), tally);
}

} // namespace

Comparison compare(const VolumePair& pair, Progress& progress) {
    const Layout& layout = pair.actual.layout;
    std::vector<std::int64_t> perSlice(layout.extent().depth);
    const auto parts = overPieces<ComparisonTally>(
        layout, "Comparing", progress, [&](const Piece& piece, ComparisonTally& part) {
            if (const int mismatches = comparePiece(pair, piece, part))
                std::atomic_ref(perSlice[piece.z]) += mismatches;
        });
    return comparisonFrom(parts, layout, std::move(perSlice));
}

} // namespace pitchlens::cpu
