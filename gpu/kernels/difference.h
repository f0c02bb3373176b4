#pragma once

#include "gpu/kernels/volume_view.h"

#include <cmath>

namespace pitchlens {

/// Two values match when they are within `absolute + relative * |expected|`, or within `ulps` steps of the
/// coarser of their types. NaN matches NaN, and 0 matches -0.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;

    friend constexpr bool operator==(const Tolerance&, const Tolerance&) = default;
};

struct Difference {
    bool mismatch = false;
    double error = 0; ///< |actual - expected|, or 0 where either is NaN or infinite.
};

template <class T>
constexpr bool isFinite(T value) {
    if constexpr (std::is_integral_v<T>)
        return true;
    else
        return value - value == 0; // NOLINT(misc-redundant-expression): unlike std::isfinite, it vectorises
}

/// Maps a scalar's bits to an unsigned number that grows with its value.
template <class Codec>
constexpr typename Codec::Bits rankOf(typename Codec::Bits bits) {
    using Bits = typename Codec::Bits;
    constexpr Bits sign = Bits{1} << (sizeof(Bits) * 8 - 1);
    if constexpr (isFloat(Codec::type))
        return static_cast<Bits>(bits & sign ? -bits : bits | sign);
    else
        return isSignedInteger(Codec::type) ? static_cast<Bits>(bits ^ sign) : bits;
}

/// The one rule for a match. `gap` is the distance between the values, and `near` says that they are within
/// the tolerance's steps.
PITCHLENS_HD Difference judge(double expected, double actual, double gap, bool near,
                              const Tolerance& tolerance) {
    // `&` and `|` keep the loops over this free of branches.
    const bool finite = isFinite(expected) & isFinite(actual);
    const bool close = near | (gap <= tolerance.absolute + tolerance.relative * std::fabs(expected));
    const bool same = (expected == actual) | ((expected != expected) & (actual != actual));
    return {static_cast<bool>((finite & !close) | (!finite & !same)), finite ? gap : 0.0};
}

/// How many values of their type lie between two scalars.
template <class Codec>
constexpr typename Codec::Bits stepsBetween(typename Codec::Bits a, typename Codec::Bits b) {
    const auto from = rankOf<Codec>(a), to = rankOf<Codec>(b);
    return static_cast<typename Codec::Bits>(greater(from, to) - lesser(from, to));
}

/// For two scalars of one type.
template <class Codec>
PITCHLENS_HD Difference difference(typename Codec::Bits expected, typename Codec::Bits actual,
                                   const Tolerance& tolerance) {
    using Bits = typename Codec::Bits;
    const Bits steps = stepsBetween<Codec>(expected, actual);
    const auto allowed =
        static_cast<Bits>(lesser<std::uint64_t>(tolerance.ulps, static_cast<Bits>(~Bits{0})));
    const auto e = static_cast<double>(Codec::decode(expected)),
               a = static_cast<double>(Codec::decode(actual));
    return judge(e, a, isFloat(Codec::type) ? std::fabs(a - e) : static_cast<double>(steps), steps <= allowed,
                 tolerance);
}

/// The distance from `value` to the next value of `type` away from zero.
PITCHLENS_HD double stepAt(double value, ScalarType type) {
    using enum ScalarType;
    if (!isFloat(type))
        return 1;
    const int mantissa = type == F16 ? 10 : type == BF16 ? 7 : type == F32 ? 23 : 52;
    const int lowestExponent = type == F16 ? -14 : type == F64 ? -1022 : -126;
    return std::ldexp(1.0, greater(std::ilogb(isFinite(value) ? value : 1.0), lowestExponent) - mantissa);
}

/// What a 64-bit integer loses when it becomes a double.
PITCHLENS_HD double lostToDouble(Scalar scalar) {
    if (scalar.type != ScalarType::U64 && scalar.type != ScalarType::I64)
        return 0;
    const std::uint64_t low = scalar.bits & 0xFFFFFFFFU;
    return Scalar{scalar.type, scalar.bits - low}.value() - scalar.value() + static_cast<double>(low);
}

/// For scalars of any two types.
PITCHLENS_HD Difference difference(Scalar expected, Scalar actual, const Tolerance& tolerance) {
    if (expected.type == actual.type)
        return withCodec(actual.type, [&]<class Codec>(Codec) {
            using Bits = typename Codec::Bits;
            return difference<Codec>(static_cast<Bits>(expected.bits), static_cast<Bits>(actual.bits),
                                     tolerance);
        });
    const double e = expected.value(), a = actual.value();
    const double gap = std::fabs(a - e + (lostToDouble(actual) - lostToDouble(expected)));
    const bool near =
        tolerance.ulps > 0 && gap <= static_cast<double>(tolerance.ulps) *
                                         greater(stepAt(e, expected.type), stepAt(e, actual.type));
    return judge(e, a, gap, near, tolerance);
}

/// Whether equal bytes mean equal values.
constexpr bool sameEncoding(const Layout& a, const Layout& b) {
    return a.type() == b.type() && a.endian() == b.endian();
}

/// Whether any channel of a voxel is out of tolerance, or the voxel is missing from either volume.
PITCHLENS_HD bool mismatchAt(const VolumeView& expected, const VolumeView& actual, Voxel voxel,
                             const Tolerance& tolerance) {
    if (!expected.holds(voxel) || !actual.holds(voxel))
        return true;
    for (int channel = 0; channel < actual.layout.type().channels; ++channel) {
        const Scalar e = expected.scalar(voxel, channel), a = actual.scalar(voxel, channel);
        if (e != a && difference(e, a, tolerance).mismatch)
            return true;
    }
    return false;
}

} // namespace pitchlens
