#include "gpu/explain/value_candidates.h"

#include "gpu/layout/parse.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::explaining {
namespace {

/// Where two types hold the same bytes, the one that is signed as `original` is makes the likelier story.
std::vector<ScalarType> typesLike(ScalarType original) {
    const auto isSigned = [](ScalarType type) { return isFloat(type) || isSignedInteger(type); };
    std::vector<ScalarType> types(std::begin(allScalarTypes), std::end(allScalarTypes));
    std::ranges::stable_sort(types, {}, [&](ScalarType type) {
        return type == original ? 0 : isSigned(type) == isSigned(original) ? 1 : 2;
    });
    return types;
}

/// What a texture read in cudaReadModeNormalizedFloat multiplies by, or 1 where there is no such read.
double normalisingFactor(const VolumePair& pair) {
    const ScalarType type = pair.expected.layout.type().scalar;
    if (isFloat(type) || sizeOf(type) > Bytes(2) || !isFloat(pair.actual.layout.type().scalar))
        return 1;
    return 1 / (std::ldexp(1.0, static_cast<int>(sizeOf(type).count()) * 8 - isSignedInteger(type)) - 1);
}

std::vector<Blur> allBlurs() {
    std::vector<Blur> blurs;
    for (const EdgeMode edge : {EdgeMode::Clamp, EdgeMode::Border, EdgeMode::Wrap})
        for (const std::int64_t sign : {-1, 1})
            for (const int axes : {1, 2, 4, 3, 5, 6, 7})
                blurs.push_back({{sign * (axes & 1), sign * (axes >> 1 & 1), sign * (axes >> 2)}, edge});
    return blurs;
}

std::vector<ValuePair> valuesAt(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes) {
    std::vector<ValuePair> values;
    for (const Probe& probe : probes.first(std::min<std::size_t>(probes.size(), 256))) {
        const std::optional<Bytes> at = fault.locate(probe.voxel, pair.actual);
        if (!at)
            continue;
        const double expected = pair.expected.scalar(probe.voxel, 0).value();
        const double actual =
            Scalar::load(pair.actual.at(*at), fault.values.stored.scalar, fault.values.endian).value();
        if (isFinite(expected) && isFinite(actual))
            values.push_back({expected, actual});
    }
    return values;
}

/// The ratio that most values share, if they share one.
std::optional<double> commonRatio(std::vector<ValuePair> values, bool whole) {
    std::erase_if(values, [](ValuePair v) { return v.expected == 0; });
    if (values.size() < 4)
        return std::nullopt;
    // Small values say little once they are rounded.
    std::ranges::sort(values, {}, [](ValuePair v) { return -std::fabs(v.expected); });
    values.resize(values.size() * 3 / 4);
    std::ranges::sort(values, {}, [](ValuePair v) { return v.actual / v.expected; });
    const ValuePair middle = values[values.size() / 2];
    const double median = middle.actual / middle.expected;
    const std::size_t all = values.size();
    std::erase_if(values, [&](ValuePair v) {
        return std::fabs(v.actual - v.expected * median) > 0.02 * std::fabs(v.actual) + (whole ? 1.5 : 0);
    });
    if (median == 0 || values.size() * 5 < all * 3)
        return std::nullopt;
    if (!whole)
        return median;
    ValuePair sums{};
    for (const ValuePair v : values) // A quarter lies between the losses of rounding and of truncation.
        sums = {sums.expected + std::fabs(v.expected), sums.actual + std::fabs(v.actual) + 0.25};
    return std::copysign(sums.actual / sums.expected, median);
}

double withDigits(double value, int digits) {
    return numberIn(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

void addChannelOrders(std::vector<ValueMap>& changes, ValueMap values) {
    StoredChannels& order = values.channelOrder;
    while (values.stored.channels <= std::ssize(order) &&
           std::next_permutation(order.begin(), order.begin() + values.stored.channels))
        changes.push_back(values);
}

void addDetours(std::vector<ValueMap>& changes, ValueMap values) {
    std::vector<ScalarType> types = typesLike(values.stored.scalar);
    // Values that only lost their fractions fit many integer types, and int is the likeliest.
    if (isFloat(values.stored.scalar))
        std::ranges::stable_partition(types, [](ScalarType type) { return type == ScalarType::I32; });
    std::erase(types, values.stored.scalar);
    for (const ScalarType type : types) {
        for (const Conversion conversion : allConversions) {
            values.through = type;
            values.conversion = conversion;
            changes.push_back(values);
        }
    }
}

void addBiases(std::vector<ValueMap>& changes, const VolumePair& pair, std::span<const Probe> probes) {
    const Fault none = Fault::none(pair.actual.layout);
    std::vector<double> differences;
    for (const ValuePair v : valuesAt(pair, none, probes))
        differences.push_back(v.actual - v.expected);
    if (differences.size() < 4)
        return;
    std::ranges::sort(differences);
    const double median = differences[differences.size() / 2];
    ValueMap values = none.values;
    const ScalarType type = values.stored.scalar;
    // Anything smaller is rounding.
    const double least = isFloat(type) ? 8 * stepAt(pair.magnitudes.typical, type) : 1;
    for (int digits = 1; digits <= 17 && std::fabs(median) >= least && values.bias != median; ++digits) {
        values.bias = withDigits(median, digits);
        for (const Conversion conversion : allConversions) {
            values.conversion = conversion;
            changes.push_back(values);
        }
    }
}

/// Where values hardly change along a blur's axes, as in a single slice, it would pass for any rounding.
bool shows(const Blur& blur, const VolumePair& pair, std::span<const Probe> probes) {
    Fault blurred = Fault::none(pair.expected.layout);
    blurred.values.blur = blur;
    const VolumePair itself{pair.expected, pair.expected, {}, pair.magnitudes};
    Checker checker(itself, blurred, Noise::Allowed);
    return std::ranges::any_of(probes,
                               [&](const Probe& probe) { return fateOf(probe, checker) == Fate::Wrong; });
}

void addBlurs(std::vector<ValueMap>& changes, const VolumePair& pair, std::span<const Probe> probes) {
    ValueMap values = ValueMap::of(pair.actual.layout);
    for (const Blur& blur : allBlurs()) {
        if (!shows(blur, pair, probes))
            continue;
        values.blur = blur;
        for (const double factor : {1.0, normalisingFactor(pair)}) {
            values.factor = factor;
            changes.push_back(values);
        }
    }
}

} // namespace

std::vector<ValueMap> usualValues(const ValueMap& own) {
    std::vector<ValueMap> all{own};
    if (sizeOf(own.stored.scalar) > Bytes(1))
        all.push_back({own.stored, opposite(own.endian)});
    if (own.stored.channels == 3 || own.stored.channels == 4)
        all.push_back({.stored = own.stored, .endian = own.endian, .channelOrder = blueFirst});
    return all;
}

std::vector<ValueMap> otherEncodings(const VolumePair& pair) {
    const ValueMap own = ValueMap::of(pair.actual.layout);
    std::vector<ValueMap> encodings = usualValues(own);
    std::erase(encodings, own);
    if (const double factor = normalisingFactor(pair); factor != 1)
        encodings.push_back({.stored = own.stored, .endian = own.endian, .factor = factor});
    for (const ScalarType type : typesLike(pair.expected.layout.type().scalar))
        if (type != own.stored.scalar)
            encodings.push_back({{type, own.stored.channels}, own.endian});
    return encodings;
}

std::vector<ValueMap> changesInPlace(const VolumePair& pair, std::span<const Probe> probes) {
    std::vector<ValueMap> changes;
    addChannelOrders(changes, ValueMap::of(pair.actual.layout));
    addDetours(changes, ValueMap::of(pair.actual.layout));
    addBiases(changes, pair, probes);
    addBlurs(changes, pair, probes);
    return changes;
}

std::vector<Fault> scaledFaults(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes) {
    if (!fault.plausible(pair.actual.layout))
        return {};
    const bool whole = !isFloat(fault.values.stored.scalar);
    const std::optional<double> ratio = commonRatio(valuesAt(pair, fault, probes), whole);
    if (!ratio)
        return {};
    // Anything nearer to 1 is rounding.
    const double least = whole ? 4 / pair.magnitudes.largest : 16 * stepAt(1, fault.values.stored.scalar);
    std::vector<Fault> faults;
    for (int digits = 1; digits <= (whole ? 6 : 17); ++digits) {
        for (const double factor : {withDigits(*ratio, digits), 1 / withDigits(1 / *ratio, digits)}) {
            if (std::fabs(factor - 1) <= least || !isFinite(factor))
                continue;
            for (const Conversion conversion : std::span(allConversions).first(whole ? 2 : 1)) {
                faults.push_back(fault);
                faults.back().values.factor = factor;
                faults.back().values.conversion = conversion;
            }
        }
    }
    return faults;
}

} // namespace pitchlens::explaining
