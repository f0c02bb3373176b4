#include "gpu/explain/guess/value_bits.h"

#include "gpu/kernels/difference.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace pitchlens::guess {
namespace {

int widthOf(ScalarType type) {
    return static_cast<int>(sizeOf(type).count()) * 8;
}

/// The length of a code that gives each residual's magnitude, given that of the one before, and then its
/// digits.
class CodeLength {
public:
    /// Both are in steps of the smallest change that the value can make.
    void add(double before, double residual, int width) {
        const int magnitude = magnitudeOf(residual, width), expected = magnitudeOf(before, width);
        ++counts_[expected > 0][magnitude == 0 ? 0 : magnitude - expected + 80];
        digits_ += magnitude;
    }

    double bits() const {
        double bits = digits_;
        for (const auto& counts : counts_) {
            const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
            for (const int count : counts)
                bits += count > 0 ? count * std::log2(total / count) + 4 : 0;
        }
        return bits;
    }

private:
    static int magnitudeOf(double steps, int width) {
        return steps == 0             ? 0
               : std::isfinite(steps) ? std::clamp(std::ilogb(steps) + 1, 1, width + 8)
                                      : width;
    }

    std::array<std::array<int, 160>, 2> counts_{};
    double digits_ = 0;
};

/// The step between values that are whole numbers times any factor, as bytes divided by 255 are, or else 0.
double latticeStep(const Channel& channel, ScalarType type) {
    std::vector<double> values;
    for (const auto& [a, b, c] : channel)
        if (const double value = Scalar{type, c}.value(); std::isfinite(value))
            values.push_back(value);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() < 8)
        return 0;
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    const auto gaps = std::span(values).subspan(1);
    std::ranges::sort(gaps);
    // The smallest may be where signed integers wrap. Rounding makes the others differ a little.
    const std::span singles(gaps.begin() + 1, std::ranges::upper_bound(gaps, 1.3 * gaps[1]));
    const double step = std::reduce(singles.begin(), singles.end()) / static_cast<double>(singles.size());
    const auto onLattice = [step](double gap) {
        return gap < 1e3 * step && std::abs(std::remainder(gap, step)) < 0.15 * step;
    };
    return std::ranges::count_if(gaps, onLattice) * 20 >= std::ssize(gaps) * 17 ? step : 0;
}

/// Differences wrap, so the sign does not matter yet. Values that were scaled up move in larger steps.
double integerBits(const Channel& channel, ScalarType type) {
    const int width = widthOf(type);
    const auto distance = [width](std::uint64_t a, std::uint64_t b) {
        return std::min((a - b) << (64 - width), (b - a) << (64 - width)) >> (64 - width);
    };
    std::uint64_t step = 0;
    for (const auto& [a, b, c] : channel)
        step = step == 1 ? 1 : std::gcd(step, std::max(b, c) - std::min(b, c));
    // A channel that is always zero is likelier to be the top of a wider type.
    if (step == 0)
        return !channel.empty() && channel[0][0] == 0 ? 0.5 * static_cast<double>(channel.size()) : 0;
    CodeLength code;
    const double unit = std::max(static_cast<double>(step), latticeStep(channel, type));
    const auto steps = [&](std::uint64_t a, std::uint64_t b) {
        return std::round(static_cast<double>(distance(a, b)) / unit);
    };
    double oddBits = 0;
    for (const auto& [a, b, c] : channel) {
        code.add(steps(a, b), steps(b, c), width);
        // Wide integers seldom use their top bits, and floats nearly always do.
        oddBits += (unit > 1 ? 0.3 : 0) + (width >= 32 && distance(c, 0) >> (width - 6) != 0 ? 1.5 : 0);
    }
    return code.bits() + oddBits;
}

/// The fields of a float's bits.
class FloatFormat {
public:
    explicit FloatFormat(ScalarType type)
        : type_(type), fraction_(-std::ilogb(stepAt(1, type))),
          bias_((1 << (widthOf(type) - fraction_ - 2)) - 1) {}

    int exponent(std::uint64_t bits) const { return static_cast<int>(bits >> fraction_) & (2 * bias_ + 1); }
    /// The power of two that the last bit stands for.
    int lastPlace(std::uint64_t bits) const { return std::max(exponent(bits), 1) - bias_ - fraction_; }
    int trailingZeros(std::uint64_t bits) const { return std::min(std::countr_zero(bits), fraction_); }

    /// Infinity and the NaNs that programs write mark background, as zero does.
    double value(std::uint64_t bits) const {
        const double value = Scalar{type_, bits}.value();
        const bool hasPayload = bits << (67 - fraction_) != 0;
        return std::isfinite(value) || hasPayload ? value : 0;
    }

    /// The bits to charge for a value that is not 0 and looks like an integer read as a float. Those are
    /// mostly subnormal, huge or NaN, and their exponents leap about.
    int oddness(std::uint64_t before, std::uint64_t bits) const {
        const double size = std::abs(value(bits));
        const bool half = widthOf(type_) == 16;
        const bool extreme = exponent(bits) <= (half ? 0 : 8) || !(size < 1e20);
        const bool leaps = value(before) != 0 && std::abs(exponent(bits) - exponent(before)) > 12;
        return (extreme ? 3 : half && size < 0x1p-8 ? 1 : 0) + (leaps ? 8 : 0);
    }

private:
    ScalarType type_;
    int fraction_, bias_;
};

/// Floats that hold whole numbers, or that were widened, also move in larger steps than their type allows.
double floatBits(const Channel& channel, ScalarType type) {
    const FloatFormat format(type);
    int unusedBits = format.trailingZeros(0), finest = format.lastPlace(~std::uint64_t{0}) + unusedBits;
    double odd = 0, nonZero = 0;
    for (const auto& [a, b, c] : channel) {
        if (format.value(c) == 0)
            continue;
        unusedBits = std::min(unusedBits, format.trailingZeros(c));
        finest = std::min(finest, format.lastPlace(c) + format.trailingZeros(c));
        odd += format.oddness(b, c);
        ++nonZero;
    }
    CodeLength code;
    double exponentBits = 0;
    const double lattice = odd == 0 ? latticeStep(channel, type) : 0;
    for (const auto& [a, b, c] : channel) {
        // The steps below are those of the new value, so a rise in its exponent has to be paid for.
        if (const int rise = format.exponent(c) - format.exponent(b);
            rise > 1 && lattice == 0 && format.lastPlace(c) + unusedBits > finest)
            exponentBits += format.value(b) == 0 ? 2 : 1.5 * std::log2(rise);
        const int place = std::max(format.lastPlace(format.value(c) == 0 ? b : c) + unusedBits, finest);
        const double step = std::max(std::ldexp(1.0, place), 0.99 * lattice);
        const auto steps = [&](std::uint64_t from, std::uint64_t to) {
            return from == to ? 0 : (format.value(to) - format.value(from)) / step;
        };
        code.add(steps(a, b), steps(b, c), widthOf(type));
    }
    return code.bits() + exponentBits + odd / std::max(nonZero, 1.0) * static_cast<double>(channel.size());
}

} // namespace

double bitsToPredict(const Channel& channel, ScalarType type) {
    return isFloat(type) ? floatBits(channel, type) : integerBits(channel, type);
}

} // namespace pitchlens::guess
