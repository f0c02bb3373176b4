#include "gpu/explain/probes.h"

#include "gpu/explain/segments.h"

#include <random>

namespace pitchlens::explaining {
namespace {

constexpr std::size_t wantedOfEachKind = 384;
constexpr std::int64_t longestLook = 512;
/// Bounds the search for rare mismatches, which would otherwise repeat the comparison.
constexpr Bytes scanBudget{16 << 20};

class ProbeDrawer {
public:
    explicit ProbeDrawer(const VolumePair& pair) : pair_(pair) {}

    void drawEdges() {
        const Segments segments(pair_.whole(), pair_.expected.layout.type());
        const std::size_t enough = probes_.size() + wantedOfEachKind;
        for (int tries = 0; tries < 4096 && probes_.size() < enough; ++tries)
            addFirst(segments[below(segments.count())], longestLook,
                     [&](Voxel voxel) { return across(voxel).has_value(); });
    }

    void drawMismatches(const Comparison& comparison) {
        add(*comparison.first);
        std::vector<std::int64_t> slices;
        for (std::int64_t z = 0; z < std::ssize(comparison.perSlice); ++z)
            if (comparison.perSlice[z] > 0)
                slices.push_back(z);
        const std::size_t enough = probes_.size() + 2 * wantedOfEachKind;
        Box slice = comparison.bounds;
        slice.extent.depth = 1;
        Bytes scanned;
        for (int tries = 0; tries < 8192 && probes_.size() < enough && scanned < scanBudget; ++tries) {
            slice.pos.z = slices[below(std::ssize(slices))];
            const Segments segments(slice, pair_.expected.layout.type());
            const Segment segment = segments[below(segments.count())];
            const Bytes size = pair_.expected.layout.type().size() * segment.count;
            scanned += size;
            if (!identical(segment, size) &&
                addFirst(segment, segment.count, [&](Voxel voxel) { return pair_.mismatch(voxel); }))
                addFirst(segment, longestLook,
                         [&](Voxel voxel) { return across(voxel) && pair_.mismatch(voxel); });
        }
    }

    std::vector<Probe> finish() {
        const auto index = [&](const Probe& probe) { return pair_.extent().indexOf(probe.voxel); };
        std::ranges::sort(probes_, {}, index);
        probes_.erase(std::ranges::unique(probes_, {}, index).begin(), probes_.end());
        std::ranges::shuffle(probes_, random_);
        return std::move(probes_);
    }

private:
    std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

    bool identical(Segment segment, Bytes size) const {
        return ValueMap::of(pair_.expected.layout) == ValueMap::of(pair_.actual.layout) &&
               pair_.actual.holds(segment.at(segment.count - 1)) &&
               std::memcmp(pair_.expected.at(segment.start), pair_.actual.at(segment.start), size.count()) ==
                   0;
    }

    std::optional<Voxel> across(Voxel voxel) const {
        for (const Axis axis : allAxes) {
            Voxel other = voxel;
            if (--other[axis] >= 0 && pair_.expectedBytes(other) != pair_.expectedBytes(voxel))
                return other;
        }
        return std::nullopt;
    }

    void add(Voxel voxel) {
        const std::optional<Voxel> other = across(voxel);
        probes_.push_back({voxel, other, pair_.mismatch(voxel) || (other && pair_.mismatch(*other))});
    }

    /// Adds the first wanted voxel among `limit` from a random place on, going round at the segment's end.
    template <class Wanted>
    bool addFirst(Segment segment, std::int64_t limit, const Wanted& wanted) {
        std::int64_t at = below(segment.count);
        for (std::int64_t left = std::min(segment.count, limit); left > 0; --left) {
            if (wanted(segment.at(at))) {
                add(segment.at(at));
                return true;
            }
            at = at + 1 == segment.count ? 0 : at + 1;
        }
        return false;
    }

    const VolumePair& pair_;
    std::mt19937_64 random_;
    std::vector<Probe> probes_;
};

bool hopeless(const Screening& so, Patience patience) {
    return patience == Patience::None ? so.wrong > 2 + so.edges / 2 : so.wrong > 24 + so.edges * 32;
}

/// Whether a fault puts a voxel anywhere but on one that is right as it is. In symmetric or repeating data,
/// many moves only exchange such voxels, and so account for no mismatch.
bool landsOnMismatch(const VolumePair& pair, const Fault& fault, Voxel voxel) {
    const std::optional<Bytes> address = fault.locate(voxel, pair.actual);
    if (!address)
        return false;
    const Place place = pair.actual.layout.place(*address);
    return place.region != Region::Voxel || pair.mismatch(place.voxel);
}

/// Pearson's coefficient. NaN if either side is constant.
double correlation(std::span<const ValuePair> values) {
    // Measured from the first pair, a constant is exactly 0.
    double sumE = 0, sumA = 0, sumEE = 0, sumAA = 0, sumEA = 0;
    for (const ValuePair v : values) {
        const double e = v.expected - values[0].expected, a = v.actual - values[0].actual;
        sumE += e;
        sumA += a;
        sumEE += e * e;
        sumAA += a * a;
        sumEA += e * a;
    }
    const auto n = static_cast<double>(values.size());
    return (n * sumEA - sumE * sumA) / std::sqrt((n * sumEE - sumE * sumE) * (n * sumAA - sumA * sumA));
}

} // namespace

std::vector<Probe> drawProbes(const VolumePair& pair, const Comparison& comparison) {
    ProbeDrawer drawer(pair);
    drawer.drawEdges();
    drawer.drawMismatches(comparison);
    return drawer.finish();
}

Magnitudes magnitudesAt(std::span<const Probe> probes, const VolumeView& expected) {
    std::vector<double> values;
    for (const Probe& probe : probes)
        for (int channel = 0; channel < std::min(expected.layout.type().channels, 4); ++channel)
            if (const double value = expected.scalar(probe.voxel, channel).value(); isFinite(value))
                values.push_back(value);
    if (values.empty())
        return {};
    const auto [low, high] = std::ranges::minmax(values);
    std::erase(values, 0.0);
    std::ranges::sort(values, {}, [](double value) { return std::fabs(value); });
    return {values.empty() ? 0 : std::fabs(values[values.size() / 2]), std::max(-low, high), high - low};
}

Fate fateOf(const Probe& probe, Checker& checker) {
    const Fate fate = checker.check(probe.voxel);
    return probe.across && fate < Fate::Wrong ? std::max(fate, checker.check(*probe.across)) : fate;
}

std::optional<Screening> screen(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes,
                                Patience patience) {
    if (!fault.plausible(pair.actual.layout))
        return std::nullopt;
    Checker checker(pair, fault, Noise::Allowed);
    Screening result;
    std::string value;
    for (const Probe& probe : probes) {
        const Fate fate = fateOf(probe, checker);
        if (fate == Fate::Wrong) {
            ++result.wrong;
            result.wrongEdges += probe.across.has_value();
            if (hopeless(result, patience))
                return std::nullopt;
        } else if (fate == Fate::Lost) {
            ++result.lost;
            result.discardedEdges += probe.across && !probe.mismatch;
        } else {
            ++(fate == Fate::Found ? result.found : result.rounded);
            // A conversion that flattens the edge leaves nothing to recognise.
            value = checker.predicted({probe.voxel});
            const bool edge = probe.across && value != checker.predicted({*probe.across});
            result.mended += probe.mismatch;
            result.edges += edge;
            result.mendedEdges +=
                edge && probe.mismatch &&
                (landsOnMismatch(pair, fault, probe.voxel) || landsOnMismatch(pair, fault, *probe.across));
        }
    }
    return result;
}

bool followsExpected(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes) {
    Checker checker(pair, fault, Noise::Allowed);
    const auto firstValue = [&](std::string_view element) {
        return firstScalar(element, fault.values.stored.scalar).value();
    };
    std::vector<ValuePair> values;
    for (const Probe& probe : probes)
        if (checker.check(probe.voxel) == Fate::Wrong)
            values.push_back({firstValue(checker.predicted({probe.voxel})),
                              firstValue(checker.seen(fault.firstRun({probe.voxel}, pair.actual)))});
    const auto close = std::ranges::count_if(
        values, [](ValuePair v) { return std::fabs(v.actual - v.expected) < 0.05 * std::fabs(v.expected); });
    return values.size() >= 8 && (close * 4 >= std::ssize(values) * 3 || correlation(values) > 0.9);
}

} // namespace pitchlens::explaining
