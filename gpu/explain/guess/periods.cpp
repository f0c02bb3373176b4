#include "gpu/explain/guess/periods.h"

#include "gpu/host/parallel.h"

#include <cmath>
#include <map>
#include <optional>

namespace pitchlens::guess {
namespace {

/// The windows that one scan of all lags may compare.
constexpr std::int64_t scanBudget = 1'500'000;
constexpr std::int64_t fewestUnits = 4;

LagSample fineSample(const LagSample& sample) {
    return sample.thinned(2048, 64);
}

/// The lags to scan: multiples of `step`, in search of a period made of `unit`s.
struct Scan {
    std::int64_t element = 1, unit = 1, step = 1, count = 0;
};

/// The cost at each multiple of the step, from a sample that is small enough to try them all.
std::vector<double> costCurve(const LagSample& sample, Scan scan) {
    constexpr std::int64_t mappedAtOnce = 1 << 16, faultBudget = 1500;
    const std::int64_t places =
        faultBudget / (1 + scan.count * std::min(scan.step, mappedAtOnce) / mappedAtOnce);
    const LagSample coarse = sample.thinned(std::min<std::int64_t>(scanBudget / (scan.count + 1), 1024),
                                            std::max<std::int64_t>(places, 2));
    std::vector<double> curve(scan.count + 1);
    parallelFor(scan.count, 512, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin + 1; i <= end; ++i)
            curve[i] = coarse.cost(i * scan.step, scan.element);
    });
    return curve;
}

/// Whether the curve is lower at `i` than for `before` steps before it and `after` steps after.
bool isBottom(const std::vector<double>& curve, std::int64_t i, std::int64_t before, std::int64_t after) {
    const auto lower = [&](double cost) { return cost < curve[i]; };
    const auto here = curve.begin() + i;
    return curve[i - 1] > curve[i] &&
           std::none_of(here, here + std::min(after + 1, std::ssize(curve) - i), lower) &&
           std::none_of(std::reverse_iterator(here), std::reverse_iterator(here - before), lower);
}

/// The bottoms of the curve's deepest valleys, and of a few more that divide the data's size. A period echoes
/// at its multiples, ever more faintly, so only a valley that is deeper than those just before it counts.
std::vector<std::int64_t> valleysOf(const std::vector<double>& curve, Scan scan, std::int64_t size) {
    const std::int64_t perUnit = scan.unit / scan.step;
    std::vector<std::pair<double, std::int64_t>> valleys, divisors;
    double sum = 0, deepest = 0;
    for (std::int64_t i = 1; i <= scan.count; ++i) {
        const std::int64_t units = i / perUnit;
        sum += i % perUnit == 0 ? curve[i] : 0;
        if (units < fewestUnits || !isBottom(curve, i, perUnit, perUnit))
            continue;
        const double depth = sum / static_cast<double>(units) - curve[i];
        const auto echoes = [&](std::int64_t times) {
            return i % times == 0 && units >= times * fewestUnits && curve[i / times] <= curve[i] &&
                   isBottom(curve, i / times, perUnit, perUnit);
        };
        if (echoes(2) || echoes(3))
            continue;
        const auto overshadows = [&](const auto& valley) {
            return 3 * valley.second > 2 * i * scan.step && curve[valley.second / scan.step] < curve[i];
        };
        if (isBottom(curve, i, i / 8, i / 16) && std::ranges::none_of(valleys, overshadows)) {
            valleys.emplace_back(depth > deepest ? 2 * depth : depth, i * scan.step);
            deepest = std::max(deepest, depth);
        } else if (size % (i * scan.step) == 0 && isBottom(curve, i, i / 6, i / 6)) {
            divisors.emplace_back(depth, i * scan.step);
        }
    }
    std::vector<std::int64_t> lags;
    const auto takeDeepest = [&](auto& ranked, std::size_t most) {
        std::ranges::sort(ranked, std::greater());
        for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i)
            lags.push_back(ranked[i].second);
    };
    takeDeepest(valleys, 5);
    takeDeepest(divisors, 1);
    return lags;
}

/// How much more the bytes change where a period starts than just before and after. The end of the data is
/// taken to be such a place.
double seamAt(const LagSample& sample, std::int64_t lag, std::int64_t unit) {
    const Data data = sample.data();
    const std::int64_t size = std::ssize(data), length = std::min<std::int64_t>(unit, 2048);
    const std::int64_t most = std::clamp<std::int64_t>(16384 / length, 16, 1024);
    const std::int64_t stride = std::max<std::int64_t>(sample.windows() / most, 1);
    double before = 0, across = 0, after = 0, count = 0;
    std::int64_t previous = -1;
    for (std::int64_t i = 0; i < sample.windows(); i += stride) {
        // Not always the seam next to the window. If all windows lay late in their periods, a half or a third
        // of the period would be judged by the true seams alone.
        const std::int64_t periodsBack = (size - sample.starts()[i]) / lag + i / stride % 6;
        const std::int64_t seam = size - periodsBack % (size / lag + 1) * lag;
        if (seam == previous || seam < 2 * unit || seam + 2 * unit > size)
            continue;
        const std::uint8_t* at = &data[previous = seam];
        before += meanCost(at - 2 * unit, at - unit, length);
        across += meanCost(at - unit, at, length);
        after += meanCost(at, at + unit, length);
        ++count;
    }
    return std::max(across - std::max(before, after), 0.0) / (count + 1);
}

/// Weighs the lags of one valley against the same level, which is the cost part of the way there.
class Valley {
public:
    Valley(const LagSample& sample, std::int64_t element, std::int64_t unit, std::int64_t lag)
        : sample_(sample), element_(element), unit_(unit) {
        const std::int64_t units = lag / unit;
        for (const double share : {0.31, 0.5, 0.69})
            level_ +=
                costAt(std::max<std::int64_t>(std::llround(share * static_cast<double>(units)), 1) * unit) /
                3;
    }

    Period weigh(std::int64_t lag) {
        return {lag, costAt(lag), seamAt(sample_, lag, unit_), level_ - costAt(lag)};
    }

    /// Whether a period stands out, given how far likeness has faded on the way to it.
    bool standsOut(const Period& period) {
        return period.prominence + 0.25 * period.seam >
               0.12 * std::max(level_ - costAt(unit_), 0.0) + chanceProminence(sample_);
    }

    /// The bottom as the larger sample has it, its neighbours, and the lags nearby that divide the data.
    std::vector<Period> around(std::int64_t lag) {
        const std::int64_t size = std::ssize(sample_.data());
        const auto allowed = [&](std::int64_t other) {
            return other >= fewestUnits * unit_ && other <= size / 2;
        };
        for (const std::int64_t way : {-unit_, unit_})
            for (int steps = 0; steps < 8 && allowed(lag + way) && costAt(lag + way) < costAt(lag); ++steps)
                lag += way;
        std::vector<Period> periods;
        const std::int64_t reach = std::max<std::int64_t>(3, lag / unit_ / 16);
        for (std::int64_t away = -reach; away <= reach; ++away)
            if (const std::int64_t other = lag + away * unit_;
                allowed(other) && (std::abs(away) <= 2 || size % other == 0))
                periods.push_back(weigh(other));
        if (std::ranges::none_of(periods, [&](const Period& period) { return standsOut(period); }))
            periods.clear();
        return periods;
    }

private:
    double costAt(std::int64_t lag) {
        const auto [entry, added] = costs_.try_emplace(lag);
        if (added)
            entry->second = sample_.cost(lag, element_);
        return entry->second;
    }

    const LagSample& sample_;
    std::int64_t element_, unit_;
    double level_ = 0;
    std::map<std::int64_t, double> costs_;
};

/// Data may repeat after many slices, as a crystal does. A shorter period that has all the seams is the true
/// one.
bool isMereMultiple(const Period& period, const std::vector<Period>& others) {
    return std::ranges::any_of(others, [&](const Period& other) {
        return other.lag < period.lag && period.lag % other.lag == 0 && other.prominence > 0 &&
               other.seam > std::max(0.7 * period.seam, 0.2 * other.prominence);
    });
}

/// The scan of large data looks at few places, and can miss a valley. This tries, at more places, just the
/// lags that divide the size.
std::optional<std::int64_t> cheapestDivisor(const LagSample& fine, Scan scan) {
    const std::int64_t width = scan.unit / scan.element;
    std::optional<std::pair<double, std::int64_t>> best;
    for (std::int64_t i = std::max(fewestUnits, width / 4); i <= std::min(scan.count, 2 * width); ++i)
        if (const std::int64_t lag = i * scan.unit; std::ssize(fine.data()) % lag == 0)
            best = std::min(best.value_or(std::pair(INFINITY, 0)), {fine.cost(lag, scan.element), lag});
    return best ? std::optional(best->second) : std::nullopt;
}

std::vector<Period> periodsOf(const LagSample& sample, Scan scan) {
    std::vector<std::int64_t> lags = valleysOf(costCurve(sample, scan), scan, std::ssize(sample.data()));
    const LagSample fine = fineSample(sample);
    if (const auto divisor = sample.isSparing() ? cheapestDivisor(fine, scan) : std::nullopt)
        lags.push_back(*divisor);
    std::vector<std::vector<Period>> found(lags.size());
    parallelFor(std::ssize(lags), 1, [&](std::int64_t i, std::int64_t) {
        found[i] = Valley(fine, scan.element, scan.unit, lags[i]).around(lags[i]);
    });
    std::vector<Period> bottoms, periods;
    for (const std::vector<Period>& valley : found)
        if (!valley.empty())
            bottoms.push_back(std::ranges::min(valley, {}, &Period::burden));
    for (const std::vector<Period>& valley : found)
        if (!valley.empty() && !isMereMultiple(std::ranges::min(valley, {}, &Period::burden), bottoms))
            for (const Period& period : valley)
                if (!std::ranges::count(periods, period.lag, &Period::lag))
                    periods.push_back(period);
    rank(periods, std::less(), &Period::burden);
    return periods;
}

} // namespace

std::vector<Period> rowPeriods(const LagSample& sample, std::int64_t element) {
    // A pitch need not be a multiple of the element: float3 rows lie 5120 bytes apart.
    const std::int64_t step = std::min<std::int64_t>(alignmentOf(element), 8);
    const std::int64_t count = std::min<std::int64_t>(std::ssize(sample.data()) / 4 / step, 16500);
    return periodsOf(sample, {element, element, step, count});
}

std::vector<Period> slicePeriods(const LagSample& sample, std::int64_t element, std::int64_t pitch) {
    const std::int64_t tallest = std::clamp<std::int64_t>(3 * pitch / element, 2100, 8200);
    return periodsOf(sample,
                     {element, pitch, pitch, std::min(std::ssize(sample.data()) / 2 / pitch, tallest)});
}

Period periodAt(const LagSample& sample, std::int64_t element, std::int64_t unit, std::int64_t lag) {
    return Valley(fineSample(sample), element, unit, lag).weigh(lag);
}

double unrelatedCost(const LagSample& sample, std::int64_t element) {
    constexpr int count = 8;
    const LagSample fine = fineSample(sample);
    const std::int64_t range = std::min<std::int64_t>(std::ssize(sample.data()) / 2, 1 << 17) / element;
    double sum = 0;
    for (int i = 0; i < count; ++i)
        sum += fine.cost((1 + spreadOver(range, count + 1, i + 1)) * element, element);
    return sum / count;
}

double chanceProminence(const LagSample& sample) {
    return 60 / std::sqrt(static_cast<double>(std::clamp<std::int64_t>(sample.windows(), 1, 1024) *
                                              LagSample::window));
}

} // namespace pitchlens::guess
