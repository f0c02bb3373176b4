#include "gpu/cpu/mismatch_flags.h"

#include "gpu/cpu/cpu_passes.h"

#include <algorithm>
#include <vector>

namespace pitchlens::cpu {
namespace {

struct Errors {
    double largest = 0, squares = 0;
};

/// `differ(i)` compares the i-th scalars.
template <class Differ>
Errors flagEach(int scalars, std::uint8_t* __restrict flags, Differ differ) {
    // GCC gives such a loop at most 16 lanes, so storing bytes from it would narrow its vectors.
    constexpr int block = 2048;
    int wide[block];
    double largest = 0, squares = 0;
    for (int done = 0; done < scalars; done += block) {
        const int count = lesser(block, scalars - done);
        PITCHLENS_SIMD(reduction(+ : squares) reduction(max : largest))
        for (int i = 0; i < count; ++i) {
            // Not const: GCC 12 would keep it in memory, and give up on vectorising.
            Difference found = differ(done + i);
            wide[i] = found.mismatch;
            largest = greater(largest, found.error);
            squares += found.error * found.error;
        }
        std::copy_n(wide, count, flags + done);
    }
    return {largest, squares};
}

/// With no relative tolerance, small integers match up to a number of steps. That needs no doubles, so a
/// vector holds up to eight times as many.
template <class Codec>
Errors flagBySteps(const SameTypeRuns<Codec>& runs, int scalars, std::uint8_t* __restrict flags) {
    using Bits = typename Codec::Bits;
    const auto allowed = static_cast<Bits>(lesser<double>(
        greater(runs.tolerance.absolute, static_cast<double>(runs.tolerance.ulps)), static_cast<Bits>(~0U)));
    Bits largest = 0;
    // Under 2^16 scalars cannot overflow this.
    std::conditional_t<sizeof(Bits) == 1, std::uint32_t, std::uint64_t> squares = 0;
    for (int i = 0; i < scalars; ++i) {
        const std::size_t at = i * sizeof(Bits);
        const Bits steps = stepsBetween<Codec>(Codec::loadBits(runs.expected + at, Endian::Little),
                                               Codec::loadBits(runs.actual + at, Endian::Little));
        flags[i] = steps > allowed;
        largest = greater(largest, steps);
        squares += std::uint32_t{steps} * steps;
    }
    return {static_cast<double>(largest), static_cast<double>(squares)};
}

/// For little-endian runs of one type.
PITCHLENS_VECTORISED Errors flagAlike(const std::byte* expected, const std::byte* actual, int scalars,
                                      ScalarType type, Tolerance tolerance, std::uint8_t* __restrict flags) {
    return withCodec(type, [&]<class Codec>(Codec) {
        const SameTypeRuns<Codec> runs{expected, actual, Endian::Little, Endian::Little, tolerance};
        if constexpr (!isFloat(Codec::type) && sizeof(typename Codec::Bits) <= 2)
            if (tolerance.relative == 0 && scalars < 1 << 16)
                return flagBySteps(runs, scalars, flags);
        return flagEach(scalars, flags, runs);
    });
}

/// A voxel mismatches if any of its channels does.
PITCHLENS_VECTORISED void foldChannels(const std::uint8_t* scalars, int channels, int voxels,
                                       std::uint8_t* __restrict flags) {
    const auto fold = [&](int count) {
        for (int i = 0; i < voxels; ++i) {
            std::uint8_t any = 0;
            for (int channel = 0; channel < count; ++channel)
                any |= scalars[i * count + channel];
            flags[i] = any;
        }
    };
    // The vectoriser needs the count as a constant.
    channels == 2 ? fold(2) : channels == 3 ? fold(3) : channels == 4 ? fold(4) : fold(channels);
}

/// Rewrites scalars as little-endian ones of the same type, or as doubles.
PITCHLENS_VECTORISED void rewrite(const std::byte* from, std::int64_t scalars, const Layout& layout,
                                  bool asDoubles, std::byte* __restrict to) {
    withCodec(layout.type().scalar, [&]<class Codec>(Codec) {
        const auto each = [&](auto convert) {
            for (std::int64_t i = 0; i < scalars; ++i) {
                const auto value = convert(from + i * sizeof(typename Codec::Bits));
                std::memcpy(to + i * sizeof value, &value, sizeof value);
            }
        };
        const Endian endian = layout.endian();
        if (asDoubles)
            each([endian](const std::byte* at) { return static_cast<double>(Codec::load(at, endian)); });
        else
            each([](const std::byte* at) { return Codec::loadBits(at, Endian::Big); });
    });
}

bool fitsInDouble(ScalarType type) {
    return type != ScalarType::U64 && type != ScalarType::I64;
}

Errors flagScalars(const VolumePair& pair, Voxel start, int scalars, std::uint8_t* flags) {
    const ScalarType type = pair.actual.layout.type().scalar;
    const bool asDoubles = !pair.sameType();
    if (asDoubles &&
        (pair.tolerance.ulps > 0 || !fitsInDouble(type) || !fitsInDouble(pair.expected.layout.type().scalar)))
        return flagEach(scalars, flags, [&](int i) { return pair.anyTypeAt(start, i); });

    const ScalarType common = asDoubles ? ScalarType::F64 : type;
    const auto inCommonForm = [&](const VolumeView& volume,
                                  std::vector<std::byte>& scratch) -> const std::byte* {
        if (volume.layout.type().scalar == common && volume.layout.endian() == Endian::Little)
            return volume.at(start);
        rewrite(volume.at(start), scalars, volume.layout, asDoubles,
                roomIn(scratch, (sizeOf(common) * scalars).count()));
        return scratch.data();
    };
    thread_local std::vector<std::byte> expected, actual;
    return flagAlike(inCommonForm(pair.expected, expected), inCommonForm(pair.actual, actual), scalars,
                     common, pair.tolerance, flags);
}

} // namespace

bool flagMismatches(const VolumePair& pair, Voxel start, std::span<std::uint8_t> flags,
                    ComparisonTally& tally) {
    const ElementType type = pair.actual.layout.type();
    const auto voxels = static_cast<int>(flags.size());
    if (sameEncoding(pair.expected.layout, pair.actual.layout) &&
        std::memcmp(pair.expected.at(start), pair.actual.at(start), (type.size() * voxels).count()) == 0)
        return false;
    thread_local std::vector<std::uint8_t> scratch;
    const int scalars = voxels * type.channels;
    const Errors errors =
        flagScalars(pair, start, scalars, type.channels == 1 ? flags.data() : roomIn(scratch, scalars));
    if (type.channels > 1)
        foldChannels(scratch.data(), type.channels, voxels, flags.data());
    tally.maxError = greater(tally.maxError, errors.largest);
    tally.squares += errors.squares;
    return true;
}

} // namespace pitchlens::cpu
