#include "gpu/explain/coverage.h"

#include "gpu/explain/segments.h"
#include "gpu/host/parallel.h"

#include <mutex>

namespace pitchlens::explaining {
namespace {

void addSegment(Coverage& coverage, Checker& checker, Segment segment) {
    const std::span<const Fate> fates = checker.check(segment);
    const std::string_view values = checker.predicted(segment);
    const std::size_t size = checker.elementSize().count();
    for (std::size_t i = 0; i < fates.size(); ++i) {
        coverage.fitting += fates[i] < Fate::Wrong;
        coverage.wrong += fates[i] == Fate::Wrong;
        if (i == 0 || values.substr(i * size, size) == values.substr((i - 1) * size, size))
            continue;
        const Fate worse = std::max(fates[i - 1], fates[i]);
        coverage.edges += worse != Fate::Lost;
        coverage.fittingEdges += worse < Fate::Wrong;
    }
}

/// The layers just outside one face of a box.
Box beyond(Box box, Axis axis, bool high, std::int64_t layers) {
    box.pos[axis] += high ? box.extent[axis] : -layers;
    box.extent[axis] = layers;
    return box;
}

/// How many bytes two texts of one size share at their start, or at their end.
std::size_t sharedBytes(std::string_view a, std::string_view b, bool atEnd) {
    std::size_t shared = 0;
    for (std::size_t step = 1024; step > 0; step /= 4) {
        const auto piece = [&](std::string_view text) {
            return text.substr(atEnd ? text.size() - shared - step : shared, step);
        };
        while (shared + step <= a.size() && piece(a) == piece(b))
            shared += step;
    }
    return shared;
}

void merge(Written& total, const Written& part) {
    include(total.bounds, part.bounds);
    total.end = std::max(total.end, part.end);
}

} // namespace

Coverage sampleCoverage(const VolumePair& pair, const Fault& fault, std::span<const Box> boxes) {
    std::int64_t voxels = 0;
    for (const Box& box : boxes)
        voxels += box.extent.voxels();
    const std::int64_t every = (voxels >> 18) | 1;
    Coverage coverage{.weight = every};
    Checker checker(pair, fault, Noise::Allowed);
    for (const Box& box : boxes) {
        if (box.extent.voxels() == 0)
            continue;
        const Segments segments(box, fault.values.stored);
        for (std::int64_t i = std::min(every, segments.count()) / 2; i < segments.count(); i += every)
            addSegment(coverage, checker, segments[i]);
    }
    return coverage;
}

bool holdsThroughout(const VolumePair& pair, const Fault& fault, const Box& box, Progress& progress) {
    // Integers a step or two off are too often chance, and would blur the box's faces.
    const Noise noise = isFloat(fault.values.stored.scalar) ? Noise::Allowed : Noise::Refused;
    const Segments segments(box, fault.values.stored, fault.addresses.orientation);
    std::atomic<bool> holds = true;
    parallelFor(segments.count(), std::min<std::int64_t>(segments.grain(), 2048),
                [&](std::int64_t begin, std::int64_t end) {
                    Checker checker(pair, fault, noise);
                    for (std::int64_t i = begin; i < end && holds; ++i)
                        if (countFate(checker.check(segments[i]), Fate::Wrong) > 0)
                            holds = false;
                    progress.advance(0);
                });
    return holds;
}

Box widened(const VolumePair& pair, const Fault& fault, Box box, Progress& progress) {
    // The faces take turns, or one could run on through background and block the others.
    std::array<std::int64_t, 6> steps{1, 1, 1, 1, 1, 1};
    std::array<bool, 6> blocked{};
    while (std::ranges::max(steps) > 0) {
        for (int face = 0; face < 6; ++face) {
            const Axis axis = allAxes[face % 3];
            const bool high = face >= 3;
            std::int64_t& step = steps[face];
            step =
                std::min(step, high ? pair.extent()[axis] - box.pos[axis] - box.extent[axis] : box.pos[axis]);
            if (step == 0)
                continue;
            const Box layers = beyond(box, axis, high, step);
            if (holdsThroughout(pair, fault, layers, progress)) {
                include(box, layers);
                step *= blocked[face] ? 1 : 2;
            } else {
                blocked[face] = true;
                step /= 2;
            }
        }
    }
    return box;
}

Written findWritten(const VolumePair& pair, const Fault& fault, std::string_view fill, Progress& progress) {
    const Segments segments(pair.whole(), fault.values.stored, fault.addresses.orientation);
    std::string blank;
    for (std::int64_t i = 0; i < segments[0].count; ++i)
        blank += fill;
    Written total;
    std::mutex mutex;
    progress.begin("Finding what arrived", segments.count());
    parallelFor(segments.count(), segments.grain(), [&](std::int64_t begin, std::int64_t end) {
        Checker checker(pair, fault, Noise::Refused);
        Written part;
        for (std::int64_t i = begin; i < end; ++i) {
            for (Segment left = segments[i]; left.count > 0;) {
                const Run run = fault.firstRun(left, pair.actual);
                const std::string_view seen = run.address ? checker.seen(run) : "";
                const std::string_view unwritten = std::string_view(blank).substr(0, seen.size());
                if (const std::size_t lead = sharedBytes(seen, unwritten, false); lead < seen.size()) {
                    const auto first = static_cast<std::int64_t>(lead / fill.size());
                    const auto stop = run.count - static_cast<std::int64_t>(
                                                      sharedBytes(seen, unwritten, true) / fill.size());
                    merge(part,
                          {{left.at(first), {stop - first, 1, 1}}, pair.extent().indexOf(left.at(stop))});
                }
                left = left.after(run.count);
            }
        }
        progress.advance(end - begin);
        const std::lock_guard lock(mutex);
        merge(total, part);
    });
    return total;
}

} // namespace pitchlens::explaining
