#include "gpu/backend/from_tallies.h"
#include "gpu/cpu/cpu_passes.h"

#include <array>
#include <atomic>

namespace pitchlens::cpu {
namespace {

/// Calls `visit(first, scalars)` for each run of a piece. A run starts with an element's first channel.
template <class Visit>
void forEachRun(const VolumeView& volume, const Piece& piece, Visit visit) {
    const std::int64_t channels = volume.layout.type().channels;
    if (isOneRun(volume, piece))
        return visit(volume.at({piece.xs.begin, piece.ys.begin, piece.z}),
                     piece.xs.size() * piece.ys.size() * channels);
    for (std::int64_t y = piece.ys.begin; y < piece.ys.end; ++y)
        if (const Span xs = piece.xs.within(0, volume.heldInRow(y, piece.z)); !xs.empty())
            visit(volume.at({xs.begin, y, piece.z}), xs.size() * channels);
}

PITCHLENS_VECTORISED Tally tallyRun(const std::byte* at, std::int64_t scalars, const Layout& layout) {
    return withCodec(layout.type().scalar, [&]<class Codec>(Codec) {
        constexpr std::int64_t most = ShortTally<Codec>::maxScalars;
        Tally all;
        for (std::int64_t done = 0; done < scalars; done += most) {
            const std::byte* from = at + done * sizeof(typename Codec::Bits);
            const auto count = static_cast<int>(lesser(most, scalars - done));
            ShortTally<Codec> part;
            // Each branch has its byte order as a constant, which the vectoriser needs.
            if (layout.endian() == Endian::Big)
                part.add(from, count, Endian::Big);
            else
                part.add(from, count, Endian::Little);
            all = all + part.widened();
        }
        return all;
    });
}

/// Neighbours often share a bin. Counting them in turn into several tables keeps each from waiting for the
/// last.
constexpr int binTables = 8;
using Bins = std::array<std::array<std::uint32_t, Binning::maxBins + 1>, binTables>;

PITCHLENS_VECTORISED void findBins(const std::byte* at, std::int64_t scalars, const Layout& layout,
                                   Binning binning, int* __restrict bins) {
    withCodec(layout.type().scalar, [&]<class Codec>(Codec) {
        const double scale = binning.binsPerUnit();
        const auto each = [&](Endian endian) {
            for (std::int64_t i = 0; i < scalars; ++i)
                bins[i] = binning.binOf(
                    static_cast<double>(Codec::load(at + i * sizeof(typename Codec::Bits), endian)), scale);
        };
        layout.endian() == Endian::Big ? each(Endian::Big) : each(Endian::Little);
    });
}

void binRun(const std::byte* at, std::int64_t scalars, const Layout& layout, const Binning& binning,
            Bins& counts) {
    thread_local std::vector<int> scratch;
    int* bins = roomIn(scratch, scalars);
    findBins(at, scalars, layout, binning, bins);
    const std::int64_t stride = binning.channel < 0 ? 1 : layout.type().channels;
    std::int64_t i = greater(binning.channel, 0) % stride;
    for (; i + (binTables - 1) * stride < scalars; i += binTables * stride)
        for (int table = 0; table < binTables; ++table)
            ++counts[table][bins[i + table * stride]];
    for (; i < scalars; i += stride)
        ++counts[0][bins[i]];
}

} // namespace

Statistics statistics(const VolumeView& volume, Progress& progress) {
    std::vector<std::int64_t> nonFinite(volume.layout.extent().depth);
    const auto parts =
        overPieces<Tally>(volume.layout, "Finding the range", progress, [&](const Piece& piece, Tally& part) {
            forEachRun(volume, piece, [&](const std::byte* at, std::int64_t scalars) {
                const Tally run = tallyRun(at, scalars, volume.layout);
                if (run.nans + run.infinities > 0)
                    std::atomic_ref(nonFinite[piece.z]) += run.nans + run.infinities;
                part = part + run;
            });
        });
    return statisticsFrom(parts, volume.layout.type().scalar, std::move(nonFinite));
}

Histogram histogram(const VolumeView& volume, const Binning& binning, Progress& progress) {
    const auto parts =
        overPieces<Bins>(volume.layout, "Counting values", progress, [&](const Piece& piece, Bins& bins) {
            forEachRun(volume, piece, [&](const std::byte* at, std::int64_t scalars) {
                binRun(at, scalars, volume.layout, binning, bins);
            });
        });
    Histogram result{binning.low, binning.high, std::vector<std::int64_t>(binning.bins)};
    for (const Bins& part : parts)
        for (const auto& table : part)
            for (int bin = 0; bin < binning.bins; ++bin)
                result.counts[bin] += table[bin];
    return result;
}

} // namespace pitchlens::cpu
