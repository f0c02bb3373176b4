#include "gpu/explain/arrival.h"

#include "gpu/explain/coverage.h"
#include "gpu/explain/segments.h"

#include <map>

namespace pitchlens::explaining {
namespace {

/// Fewer voxels than this fit, or fail, by chance.
constexpr std::int64_t fewestVoxels = 4;

Arrival boxed(const VolumePair& pair, const Box& box) {
    return {box, pair.extent().voxels()};
}

Arrival leading(const VolumePair& pair, std::int64_t count) {
    return {pair.whole(), count};
}

/// The index of the first voxel that does not lie wholly below `address`.
std::int64_t firstIndexPast(const Layout& layout, Bytes address) {
    const Place place = layout.place(address);
    return layout.extent().indexOf(place.voxel) + (place.inPadding() || place.region == Region::Trailer);
}

std::vector<Box> boxesAround(const Box& inner, Extent extent) {
    std::vector<Box> boxes;
    Box rest{{}, extent};
    for (const Axis axis : {Axis::Z, Axis::Y, Axis::X}) {
        Box before = rest, after = rest;
        before.extent[axis] = inner.pos[axis];
        after.pos[axis] = inner.pos[axis] + inner.extent[axis];
        after.extent[axis] = extent[axis] - after.pos[axis];
        boxes.insert(boxes.end(), {before, after});
        rest.pos[axis] = inner.pos[axis];
        rest.extent[axis] = inner.extent[axis];
    }
    return boxes;
}

std::vector<Box> boxesFrom(std::int64_t index, Extent extent) {
    const Voxel at = extent.voxelAt(index);
    return {{at, {extent.width - at.x, 1, 1}},
            {{0, at.y + 1, at.z}, {extent.width, extent.height - at.y - 1, 1}},
            {{0, 0, at.z + 1}, {extent.width, extent.height, extent.depth - at.z - 1}}};
}

/// Other data shares background with the expected data, but hardly an edge.
bool holdsOtherData(const Coverage& coverage) {
    return coverage.wrong >= fewestVoxels &&
           (coverage.wrong >= 9 * coverage.fitting ||
            (coverage.edges >= 32 && coverage.fittingEdges * 32 <= coverage.edges));
}

bool containsAny(const Box& box, std::span<const Voxel> voxels) {
    return std::ranges::any_of(voxels, [&](Voxel voxel) { return box.contains(voxel); });
}

bool encloses(Box outer, const Box& inner) {
    const Box before = outer;
    include(outer, inner);
    return outer == before;
}

/// Whether the data stops fitting at `index`, or after nothing but background.
bool breaksAt(const VolumePair& pair, std::int64_t index) {
    const Extent extent = pair.extent();
    const std::int64_t end = std::min(extent.voxels(), index + (1 << 16));
    int changes = 0;
    for (std::int64_t i = index; i < end && !pair.mismatch(extent.voxelAt(i)); ++i)
        changes += pair.expectedBytes(extent.voxelAt(i)) != pair.expectedBytes(extent.voxelAt(index));
    return changes <= 2;
}

/// The value that most of the probes which contradict a fault hold.
std::optional<std::string> commonestWrongValue(const VolumePair& pair, const Fault& fault,
                                               std::span<const Probe> probes) {
    Checker checker(pair, fault, Noise::Allowed);
    std::map<std::string, int> counts;
    int wrong = 0;
    for (const Probe& probe : probes) {
        if (checker.check(probe.voxel) == Fate::Wrong) {
            ++wrong;
            ++counts[std::string(checker.seen(fault.firstRun({probe.voxel}, pair.actual)))];
        }
    }
    const auto best = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (best == counts.end() || best->second * 4 < wrong)
        return std::nullopt;
    return best->first;
}

/// What the probes say of the written voxels, and the probes that were left unwritten.
std::pair<Written, std::vector<Voxel>> writtenProbes(const VolumePair& pair, const Fault& fault,
                                                     std::span<const Probe> probes, std::string_view fill) {
    Checker checker(pair, fault, Noise::Allowed);
    Written written;
    std::vector<Voxel> unwritten;
    for (const Probe& probe : probes) {
        const Fate fate = checker.check(probe.voxel);
        if (fate == Fate::Lost)
            continue;
        if (checker.seen(fault.firstRun({probe.voxel}, pair.actual)) != fill) {
            include(written.bounds, probe.voxel);
            written.end = std::max(written.end, pair.extent().indexOf(probe.voxel) + 1);
        } else if (fate == Fate::Wrong) {
            unwritten.push_back(probe.voxel);
        }
    }
    return {written, unwritten};
}

std::vector<Arrival> boxesHolding(const VolumePair& pair, const Fault& fault, Box least, Progress& progress) {
    // A width in bytes may end inside a voxel.
    const Box lastColumn{{least.pos.x + least.extent.width - 1, least.pos.y, least.pos.z},
                         {1, least.extent.height, least.extent.depth}};
    least.extent.width -= !holdsThroughout(pair, fault, lastColumn, progress);
    if (least.extent.voxels() < fewestVoxels)
        return {};
    std::vector<Arrival> arrivals;
    Box narrow = pair.whole();
    narrow.extent.width /= fault.values.stored.size().count();
    if (narrow != pair.whole() && encloses(narrow, least))
        arrivals.push_back(boxed(pair, narrow));
    arrivals.push_back(boxed(pair, widened(pair, fault, least, progress)));
    for (Arrival& arrival : arrivals)
        if (arrival.box != least)
            arrival.atLeast = least;
    return arrivals;
}

/// Moves each face of a box out to the nearest of some voxels.
Box widenedUpTo(Box box, std::span<const Voxel> obstacles, Extent extent) {
    for (const Axis axis : allAxes) {
        std::int64_t begin = 0, end = extent[axis];
        for (const Voxel obstacle : obstacles) {
            Voxel shadow = obstacle;
            shadow[axis] = box.pos[axis];
            if (box.contains(shadow) && obstacle[axis] < box.pos[axis])
                begin = std::max(begin, obstacle[axis] + 1);
            else if (box.contains(shadow))
                end = std::min(end, obstacle[axis]);
        }
        box.pos[axis] = begin;
        box.extent[axis] = end - begin;
    }
    return box;
}

/// A box around the edges that fit, in which the fault holds. Nothing if much that lies around it fits too.
std::optional<Box> seedBox(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes,
                           Progress& progress) {
    Checker checker(pair, fault, Noise::Allowed);
    std::vector<Voxel> fitting, wrong;
    for (const Probe& probe : probes) {
        if (checker.check(probe.voxel) == Fate::Wrong)
            wrong.push_back(probe.voxel);
        else if (probe.across && fateOf(probe, checker) < Fate::Wrong)
            fitting.push_back(probe.voxel);
    }
    // A few of them fit by chance, so the box starts from several, and the one that gathers most wins.
    Box best{{}, {1, 1, 1}}, first = best;
    std::size_t most = 0;
    for (const Voxel start : std::span(fitting).first(std::min<std::size_t>(fitting.size(), 4))) {
        Box box{start, {1, 1, 1}};
        std::size_t gathered = 0;
        for (const Voxel voxel : fitting) {
            Box larger = box;
            include(larger, voxel);
            if (larger == box || !containsAny(larger, wrong)) {
                box = larger;
                ++gathered;
            }
        }
        if (gathered > most)
            std::tie(most, best, first) = std::tuple(gathered, box, Box{start, {1, 1, 1}});
    }
    const Coverage around =
        sampleCoverage(pair, fault, boxesAround(widenedUpTo(best, wrong, pair.extent()), pair.extent()));
    if (around.fitting > around.wrong && around.fittingEdges * 2 >= around.edges)
        return std::nullopt;
    return holdsThroughout(pair, fault, best, progress) ? best : first;
}

} // namespace

Box leadingBox(Extent extent, std::int64_t count) {
    const Voxel end = extent.voxelAt(count);
    if (end.z > 0)
        return {{}, {extent.width, extent.height, end.z}};
    return {{}, end.y > 0 ? Extent{extent.width, end.y, 1} : Extent{end.x, 1, 1}};
}

std::vector<Arrival> arrivalsInShortFile(const VolumePair& pair) {
    if (pair.actual.size >= pair.actual.layout.end())
        return {};
    return {leading(pair, firstIndexPast(pair.actual.layout, pair.actual.size))};
}

std::vector<Arrival> arrivalsBeforeOverflow(const VolumePair& pair, std::span<const Probe> probes) {
    const Layout& own = pair.actual.layout;
    const Layout dense = Layout::dense(own.extent(), own.type());
    const Fault none = Fault::none(own);
    std::vector<Arrival> arrivals;
    for (const Layout& addressing :
         {Layout(LayoutSpec{.offset = Bytes(0)}.over(own.spec())), dense, dense.pitched()}) {
        for (const Bytes unit : {Bytes(1), own.type().size(), sizeOf(own.type().scalar)}) {
            for (const int bits : {31, 32}) {
                const Overflow overflow{addressing, unit, bits};
                if (overflow.reach() >= addressing.end())
                    continue;
                Fault fault = none;
                fault.arrival = leading(pair, firstIndexPast(addressing, overflow.reach()));
                fault.arrival->overflow = overflow;
                const std::int64_t end = fault.arrival->end;
                if (screen(pair, fault, probes, Patience::None) && breaksAt(pair, end) &&
                    holdsOtherData(sampleCoverage(pair, none, boxesFrom(end, pair.extent()))))
                    arrivals.push_back(*fault.arrival);
            }
        }
    }
    return arrivals;
}

std::vector<Arrival> arrivalsInFill(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes,
                                    Progress& progress) {
    const std::optional<std::string> fill = commonestWrongValue(pair, fault, probes);
    if (!fill)
        return {};
    const auto [sampled, unwritten] = writtenProbes(pair, fault, probes, *fill);
    const auto allLater = [&, &unwritten = unwritten](std::int64_t end) {
        return std::ranges::all_of(unwritten,
                                   [&](Voxel voxel) { return pair.extent().indexOf(voxel) >= end; });
    };
    const auto mayBeBox = [&, &unwritten = unwritten](Box bounds) {
        bounds.extent.width -= 1;
        return !containsAny(bounds, unwritten);
    };
    if (std::ssize(unwritten) < fewestVoxels || (!mayBeBox(sampled.bounds) && !allLater(sampled.end)))
        return {};

    const Written written = findWritten(pair, fault, *fill, progress);
    if (written.bounds.extent.voxels() < fewestVoxels)
        return {};
    std::vector<Arrival> arrivals;
    if (mayBeBox(written.bounds))
        arrivals = boxesHolding(pair, fault, written.bounds, progress);
    if (allLater(written.end)) {
        const std::int64_t countedElements = pair.extent().voxels() / fault.values.stored.size().count();
        if (countedElements >= written.end - 1 && allLater(countedElements))
            arrivals.push_back(leading(pair, countedElements));
        arrivals.insert(arrivals.end(), {leading(pair, written.end), leading(pair, written.end - 1)});
    }
    for (Arrival& arrival : arrivals)
        arrival.fill = firstScalar(*fill, fault.values.stored.scalar);
    return arrivals;
}

std::vector<Arrival> arrivalsInGarbage(const VolumePair& pair, const Comparison& comparison,
                                       const Fault& fault, std::span<const Probe> probes,
                                       Progress& progress) {
    if (followsExpected(pair, fault, probes))
        return {};
    const bool flat =
        std::ranges::none_of(probes, [](const Probe& probe) { return probe.across.has_value(); });
    const auto convincing = [&](const Box& inside, std::span<const Box> outside) {
        // Most faults leave the first row where it was, and any row may stay by chance.
        if (inside.extent.height * inside.extent.depth < 3 &&
            inside.extent.voxels() * 8 < pair.extent().voxels())
            return false;
        const Coverage arrived = sampleCoverage(pair, fault, {&inside, 1});
        const Coverage rest = sampleCoverage(pair, fault, outside);
        // Noise cannot pass for background, so beside it less is needed.
        const bool noise = rest.wrong >= 32 * rest.fitting;
        // Any region that is right has a box in it.
        const bool merePatch = rest.fittingEdges * rest.weight > arrived.fittingEdges * arrived.weight;
        return arrived.wrong == 0 && holdsOtherData(rest) && !merePatch &&
               (flat ? arrived.fitting >= 16 : arrived.fittingEdges >= (noise ? 8 : 64));
    };
    std::vector<Arrival> arrivals;
    if (fault == Fault::none(pair.actual.layout)) {
        const std::int64_t first = pair.extent().indexOf(*comparison.first);
        if (first > 0 && convincing(leadingBox(pair.extent(), first), boxesFrom(first, pair.extent())))
            arrivals.push_back(leading(pair, first));
    }
    const std::optional<Box> seed = seedBox(pair, fault, probes, progress);
    if (!seed)
        return arrivals;
    const Box box = widened(pair, fault, *seed, progress);
    // A few voxels after a box may fit by chance, but a whole stretch means that the copy was flat.
    const bool stretch = !arrivals.empty() && arrivals[0].end > box.extent.voxels() + fewestVoxels;
    if (convincing(box, boxesAround(box, pair.extent())))
        arrivals.insert(stretch ? arrivals.end() : arrivals.begin(), boxed(pair, box));
    return arrivals;
}

} // namespace pitchlens::explaining
