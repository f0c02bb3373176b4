#include "gpu/explain/scalar_rows.h"

#include <limits>

namespace pitchlens::explaining {
namespace {

template <class Bits>
void swapAll(const std::byte* from, std::int64_t count, std::byte* to) {
#pragma omp simd
    for (std::int64_t i = 0; i < count; ++i) {
        Bits bits;
        std::memcpy(&bits, from + i * sizeof bits, sizeof bits);
        bits = byteSwapped(bits);
        std::memcpy(to + i * sizeof bits, &bits, sizeof bits);
    }
}

template <class Codec>
typename Codec::Bits encoded(double value, Conversion conversion) {
    using Bits = typename Codec::Bits;
    using Value = typename Codec::Value;
    if constexpr (Codec::type == ScalarType::F32 || Codec::type == ScalarType::F64) {
        return std::bit_cast<Bits>(static_cast<Value>(value));
    } else {
        if (!isFloat(Codec::type) && conversion == Conversion::Cast)
            return static_cast<Bits>(std::fabs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0);
        if constexpr (isFloat(Codec::type) || sizeof(Bits) == 8) {
            return static_cast<Bits>(nearestScalar(value, Codec::type).bits);
        } else {
            using Limits = std::numeric_limits<Value>;
            const double held = clamped<double>(value == value ? value : 0, Limits::min(), Limits::max());
            return static_cast<Bits>(static_cast<Value>(std::nearbyint(held)));
        }
    }
}

} // namespace

void gatherElements(const std::byte* from, Bytes fromStep, Bytes size, std::int64_t count, std::byte* to,
                    Bytes toStep) {
    const auto copyAll = [=](std::size_t bytes) {
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(to + (toStep * i).count(), from + (fromStep * i).count(), bytes);
    };
    // With a constant size, memcpy is a plain move.
    switch (size.count()) {
    case 1: return copyAll(1);
    case 2: return copyAll(2);
    case 4: return copyAll(4);
    case 8: return copyAll(8);
    case 12: return copyAll(12);
    default: return copyAll(size.count());
    }
}

PITCHLENS_VECTORISED void swapScalars(const std::byte* from, Bytes size, std::int64_t count, std::byte* to) {
    switch (size.count()) {
    case 2: return swapAll<std::uint16_t>(from, count, to);
    case 4: return swapAll<std::uint32_t>(from, count, to);
    case 8: return swapAll<std::uint64_t>(from, count, to);
    default: std::memmove(to, from, count);
    }
}

PITCHLENS_VECTORISED void addScalars(const std::byte* from, ScalarType type, std::span<double> sums) {
    withCodec(type, [=]<class Codec>(Codec) {
#pragma omp simd
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] +=
                static_cast<double>(Codec::load(from + i * sizeof(typename Codec::Bits), Endian::Little));
    });
}

PITCHLENS_VECTORISED void storeScalars(std::span<const double> values, double factor, ScalarType type,
                                       Conversion conversion, std::byte* to) {
    withCodec(type, [=]<class Codec>(Codec) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const auto bits = encoded<Codec>(values[i] * factor, conversion);
            std::memcpy(to + i * sizeof bits, &bits, sizeof bits);
        }
    });
}

PITCHLENS_VECTORISED std::uint64_t judgeScalars(const std::byte* predicted, const std::byte* seen,
                                                ScalarType type, const Leeway& leeway,
                                                std::span<Fate> fates) {
    return withCodec(type, [=]<class Codec>(Codec) -> std::uint64_t {
        using Bits = typename Codec::Bits;
        Bits most = 0;
        Fate* __restrict const out = fates.data();
        for (std::size_t i = 0; i < fates.size(); ++i) {
            const Bits p = Codec::loadBits(predicted + i * sizeof(Bits), Endian::Little);
            const Bits s = Codec::loadBits(seen + i * sizeof(Bits), Endian::Little);
            const Bits off = difference<Codec>(p, s, leeway.found).mismatch;
            const Bits far = off & Bits{difference<Codec>(p, s, leeway.rounded).mismatch};
            const Bits from = rankOf<Codec>(p), to = rankOf<Codec>(s);
            most = greater(most, static_cast<Bits>((greater(from, to) - lesser(from, to)) * (off - far)));
            out[i] = static_cast<Fate>(off + far);
        }
        return most;
    });
}

PITCHLENS_VECTORISED std::int64_t countFate(std::span<const Fate> fates, Fate fate) {
    std::uint32_t count = 0;
    for (const Fate each : fates)
        count += each == fate;
    return count;
}

} // namespace pitchlens::explaining
