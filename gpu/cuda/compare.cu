#include "gpu/cuda/warp_pieces.cuh"

namespace pitchlens::cuda {
namespace {

/// Stands for the codec when the two volumes' types differ.
struct MixedTypes {};

/// Whether two runs have the same bytes. It stops early, while what it has read is still in the cache.
__device__ bool sameBytes(const std::byte* a, const std::byte* b, int size) {
    constexpr int inFlight = 4;
    const int vectors = size / static_cast<int>(sizeof(uint4));
    unsigned differs = 0;
    for (int first = 0; first < vectors; first += inFlight * warpLanes) {
#pragma unroll
        for (int k = 0; k < inFlight; ++k) {
            const int i = min(first + k * warpLanes + lane(), vectors - 1);
            const uint4 p = __ldg(reinterpret_cast<const uint4*>(a) + i),
                        q = __ldg(reinterpret_cast<const uint4*>(b) + i);
            differs |= (p.x ^ q.x) | (p.y ^ q.y) | (p.z ^ q.z) | (p.w ^ q.w);
        }
        if (__any_sync(allLanes, differs))
            return false;
    }
    const int i = vectors * static_cast<int>(sizeof(uint4)) + lane();
    return !__any_sync(allLanes, i < size && a[i] != b[i]);
}

template <class Codec>
__device__ RunDifference compareVoxels(const VolumePair& pair, Voxel start, int voxels) {
    const ElementType type = pair.actual.layout.type();
    if constexpr (std::is_same_v<Codec, MixedTypes>) {
        return compareRun(lane(), voxels, warpLanes, type.channels,
                          [&](int i) { return pair.anyTypeAt(start, i); });
    } else {
        const SameTypeRuns<Codec> runs = pair.sameTypeRuns<Codec>(start);
        if (sameEncoding(pair.expected.layout, pair.actual.layout) &&
            sameBytes(runs.expected, runs.actual, static_cast<int>(type.size().count()) * voxels))
            return {};
        return type.channels == 1 ? compareRun(lane(), voxels, warpLanes, 1, runs)
                                  : compareRun(lane(), voxels, warpLanes, type.channels, runs);
    }
}

template <class Codec>
__global__ void __launch_bounds__(blockThreads, 3)
    compareKernel(const __grid_constant__ VolumePair pair, Pieces pieces,
                  ReductionOutput<ComparisonTally> output) {
    const Extent extent = pair.actual.layout.extent();
    ComparisonTally all;
    forEachPiece(pieces, [&](const Piece& piece) {
        const std::int64_t y = piece.ys.begin, before = all.mismatches;
        const Span held = pair.held(piece.xs, y, piece.z);
        const Voxel start{held.begin, y, piece.z};
        all.add(compareVoxels<Codec>(pair, start, static_cast<int>(held.size())), start, extent);
        if (lane() == 0)
            all.addMissing({held.end, piece.xs.end}, y, piece.z, extent);
        addFromWarp(output.counts[piece.z], static_cast<int>(all.mismatches - before));
    });
    storeBlockSum(all, output.parts);
}

} // namespace

void launchComparison(const VolumePair& pair, ReductionOutput<ComparisonTally> output) {
    const auto launchAs = [&]<class Codec>(Codec) {
        compareKernel<Codec><<<output.blocks, blockThreads, 0, threadStream()>>>(
            pair, warpPieces(pair.actual.layout), output);
    };
    if (pair.sameType())
        withCodec(pair.actual.layout.type().scalar, launchAs);
    else
        launchAs(MixedTypes{});
}

} // namespace pitchlens::cuda
