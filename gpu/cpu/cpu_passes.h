#pragma once

#include "gpu/backend/backend.h"
#include "gpu/host/parallel.h"
#include "gpu/kernels/comparison_tally.h"
#include "gpu/kernels/pieces.h"

namespace pitchlens::cpu {

Statistics statistics(const VolumeView& volume, Progress& progress);
Histogram histogram(const VolumeView& volume, const Binning& binning, Progress& progress);
Comparison compare(const VolumePair& pair, Progress& progress);
void draw(const Scene& scene, ImageView image, Progress& progress);

/// Runs `visit(piece, part)` over a volume on all cores, and returns the parts. Which pieces a part gets does
/// not depend on timing, so neither does a floating-point sum.
template <class Part, class Visit>
std::vector<Part> overPieces(const Layout& layout, const char* stage, Progress& progress, Visit visit) {
    const Pieces pieces(layout, Bytes(32 << 10), INT64_MAX);
    const std::int64_t parts = clamped<std::int64_t>(layout.voxelBytes() / Bytes(4 << 20), 1, 4096);
    const std::int64_t share = divideUp(pieces.count(), parts);
    std::vector<Part> results(parts);
    progress.begin(stage, parts);
    parallelFor(parts, 1, [&](std::int64_t part, std::int64_t) {
        Part result{};
        for (std::int64_t i = part * share; i < lesser((part + 1) * share, pieces.count()); ++i)
            visit(pieces[i], result);
        results[part] = result;
        progress.advance(1);
    });
    return results;
}

/// Grows a thread's scratch memory to hold some items. It never shrinks.
template <class Item>
Item* roomIn(std::vector<Item>& scratch, std::int64_t items) {
    scratch.resize(greater<std::size_t>(scratch.size(), items));
    return scratch.data();
}

/// Whether a piece is one run of bytes, all of them there.
inline bool isOneRun(const VolumeView& volume, const Piece& piece) {
    return volume.layout.pitch() == volume.layout.rowBytes() &&
           volume.holds({piece.xs.end - 1, piece.ys.end - 1, piece.z});
}

} // namespace pitchlens::cpu
