#pragma once

#include "gpu/kernels/difference.h"

#include <limits>

namespace pitchlens {

/// The statistics of some scalars. The extremes are kept as ranks (see rankOf), which order every type.
struct Tally {
    std::uint64_t lowRank = UINT64_MAX, highRank = 0;
    double sum = 0;
    std::int64_t scalars = 0, nans = 0, infinities = 0;

    constexpr Tally operator+(const Tally& other) const {
        return {lesser(lowRank, other.lowRank),
                greater(highRank, other.highRank),
                sum + other.sum,
                scalars + other.scalars,
                nans + other.nans,
                infinities + other.infinities};
    }
};

/// The same for up to 2^15 scalars of one type, in the narrowest integers that will do.
template <class Codec>
struct ShortTally {
    using Bits = typename Codec::Bits;
    using Sum = std::conditional_t<isFloat(Codec::type) || sizeof(Bits) == 8, double,
                                   std::conditional_t<sizeof(Bits) == 4, std::int64_t, std::int32_t>>;
    static constexpr int maxScalars = 1 << 15;
    static constexpr Bits lastRank = std::numeric_limits<Bits>::max();

    Bits lowRank = lastRank, highRank = 0;
    Sum sum = 0;
    int scalars = 0, nans = 0, nonFinite = 0;

    PITCHLENS_HD void add(const std::byte* at, int count, Endian endian) {
        Bits low = lowRank, high = highRank;
        Sum total = sum;
        int notNumbers = nans, others = nonFinite;
        PITCHLENS_SIMD(reduction(min : low) reduction(max : high) reduction(+ : total, notNumbers, others))
        for (int i = 0; i < count; ++i) {
            const Bits bits = Codec::loadBits(at + i * sizeof(Bits), endian);
            const auto value = Codec::decode(bits);
            const Bits rank = rankOf<Codec>(bits);
            const bool finite = isFinite(value);
            const auto ignored = static_cast<Bits>(finite ? 0 : lastRank);
            low = lesser<Bits>(low, rank | ignored);
            high = greater<Bits>(high, rank & ~ignored);
            total += static_cast<Sum>(Codec::decode(bits & ~ignored));
            notNumbers += value != value; // NOLINT(misc-redundant-expression): true of NaN alone
            others += !finite;
        }
        *this = {low, high, total, scalars + count, notNumbers, others};
    }

    constexpr Tally widened() const {
        return {scalars > nonFinite ? lowRank : UINT64_MAX,
                highRank,
                static_cast<double>(sum),
                scalars,
                nans,
                nonFinite - nans};
    }
};

/// Sorts values into equal bins.
struct Binning {
    static constexpr int maxBins = 256;
    double low = 0, high = 1;
    int bins = maxBins;
    int channel = -1; ///< Or all of them.

    constexpr double binsPerUnit() const { return 0.5 * bins / (high * 0.5 - low * 0.5); }

    /// `scale` is binsPerUnit(). A value that is not finite gets maxBins, which is no bin.
    constexpr int binOf(double value, double scale) const {
        const double place = (value - low) * scale;
        return static_cast<int>(!isFinite(value) ? maxBins : place > 0 ? lesser(place, bins - 1.0) : 0.0);
    }

    /// Calls `count(bin)` for each finite scalar of the channel. `index` is the first one's place in its row.
    template <class Codec, class Count>
    PITCHLENS_HD void sort(const std::byte* at, int scalars, std::int64_t index, const Layout& layout,
                           double scale, Count count) const {
        const int channels = channel < 0 ? 1 : layout.type().channels;
        int toGo = channels == 1 ? 0 : static_cast<int>((channels + channel - index % channels) % channels);
        for (int i = 0; i < scalars; ++i, toGo = (toGo == 0 ? channels : toGo) - 1) {
            const auto value = Codec::load(at + i * sizeof(typename Codec::Bits), layout.endian());
            if (const int bin = binOf(static_cast<double>(value), scale); toGo == 0 && bin < maxBins)
                count(bin);
        }
    }
};

} // namespace pitchlens
