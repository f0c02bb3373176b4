#include "gpu/explain/explain.h"

#include "gpu/explain/address_fit.h"
#include "gpu/explain/arrival.h"
#include "gpu/explain/candidates.h"
#include "gpu/explain/diagnosis.h"
#include "gpu/explain/value_candidates.h"

#include <algorithm>

namespace pitchlens::explaining {
namespace {

constexpr Direction allDirections[] = {{Axis::X, false}, {Axis::X, true},  {Axis::Y, false},
                                       {Axis::Y, true},  {Axis::Z, false}, {Axis::Z, true}};

/// Tries the cheap and common accounts first, and stops at the first that nothing contradicts.
class Inquiry {
public:
    Inquiry(const VolumePair& pair, const Comparison& comparison, Search& search, Progress& progress)
        : pair_(pair), comparison_(comparison), search_(search), progress_(progress),
          none_(Fault::none(pair.actual.layout)) {}

    void run() {
        search_.considerArrivals(none_, arrivalsInShortFile(pair_));
        if (!search_.exact())
            search_.considerArrivals(none_, arrivalsBeforeOverflow(pair_, search_.probes()));
        // Rounding goes first. On smooth data many faults fit with noise, and none is needed if noise alone
        // does.
        if (!search_.exact())
            search_.consider({&none_, 1}, Patience::None);
        if (!search_.exact())
            search_.consider(usualFaults(pair_, search_.probes()), Patience::None);
        if (!search_.settled())
            tryFill();
        if (!search_.settled() && !littleIsLeft())
            tryAnchors();
        // On smooth data, a shift by a few voxels passes for rounding.
        if (!search_.exact() && !littleIsLeft())
            search_.consider(nearbyFaults(pair_), Patience::None);
        // Late, because any other slope turns a ramp into a scaled one.
        if (!search_.settled() && !littleIsLeft())
            search_.consider(scaledMoves(pair_, search_.probes()), Patience::None);
        if (!search_.settled())
            tryParts();
    }

private:
    void tryFill() {
        search_.considerArrivals(none_, arrivalsInFill(pair_, none_, search_.probes(), progress_));
    }

    void tryAnchors() {
        const std::span<const Direction> forwards(allDirections, 1);
        fitAnchors(none_.values, forwards);
        fitAnchors(none_.values, std::span(allDirections).subspan(1));
        for (const ValueMap& values : otherEncodings(pair_))
            if (!search_.best() && worthSearching(values))
                fitAnchors(values, forwards);
    }

    /// Last, because a volume whose first slice is right always passes for a partial copy.
    void tryParts() {
        const std::vector<Fault> faults =
            search_.best() ? std::vector{search_.best()->fault} : search_.partialFits();
        for (const Fault& fault : faults) {
            if (!search_.settled() && fault != none_)
                search_.considerArrivals(fault, arrivalsInFill(pair_, fault, search_.probes(), progress_));
            if (!search_.settled())
                search_.considerArrivals(
                    fault, arrivalsInGarbage(pair_, comparison_, fault, search_.probes(), progress_));
        }
    }

    void fitAnchors(const ValueMap& values, std::span<const Direction> directions) {
        if (search_.settled())
            return;
        const std::vector<Anchor> anchors =
            findAnchors(pair_, values, search_.probes(), directions, progress_);
        std::vector<Fault> faults;
        for (const AddressMap& map : fitAddressMaps(anchors, pair_.actual.layout, values))
            faults.push_back({map, values});
        search_.consider(faults, Patience::Some);
    }

    /// A search is a pass over the file, so another element type gets one only if the file has about its
    /// size.
    bool worthSearching(const ValueMap& values) const {
        const Bytes needed = values.stored.size() * pair_.extent().voxels();
        const bool resized = pair_.actual.size != pair_.actual.layout.paddedEnd();
        return values.stored == none_.values.stored || values.stored == pair_.expected.layout.type() ||
               (resized && needed <= pair_.actual.size && pair_.actual.size < needed * 16);
    }

    /// Whether so little is unexplained that no other move can be behind it.
    bool littleIsLeft() const {
        if (const std::optional<Proof>& best = search_.best(); best && best->tally.wrong > 0)
            return (best->tally.wrong + best->tally.rounded) * 10000 < comparison_.mismatches;
        const auto inPlace = std::ranges::count_if(
            search_.probes(), [](const Probe& probe) { return probe.across && !probe.mismatch; });
        return inPlace >= 64 && comparison_.mismatches * 500 < pair_.extent().voxels();
    }

    const VolumePair& pair_;
    const Comparison& comparison_;
    Search& search_;
    Progress& progress_;
    Fault none_;
};

std::optional<Layout> layoutOf(const Fault& fault, const VolumeView& actual) {
    const auto& [orientation, offset, written, read, plane] = fault.addresses;
    const Extent extent = actual.layout.extent();
    const Bytes start = actual.layout.offset() + offset, row = fault.values.stored.size() * extent.width;
    if (orientation != Orientation{} || read || fault.arrival || fault.scattersChannels() ||
        start < Bytes(0) || written.row < row || written.slice < written.row * extent.height ||
        fault.values.stored.channels != actual.layout.type().channels)
        return std::nullopt;
    const Layout layout(
        {extent, fault.values.stored, fault.values.endian, start, written.row, written.slice});
    if (layout == actual.layout || layout.end() > actual.size)
        return std::nullopt;
    return layout;
}

} // namespace

Explanation explain(const HostVolume& expected, const HostVolume& actual, const Tolerance& tolerance,
                    const Comparison& comparison, Progress& progress) {
    if (comparison.mismatches == 0)
        return {};
    VolumePair pair{expected.view(), actual.view(), tolerance};
    if (pair.expected.size < expected.layout.end())
        return {diagnose(pair, comparison, std::nullopt, {})};

    progress.begin("Looking for the cause", 0);
    std::vector<Probe> probes = drawProbes(pair, comparison);
    pair.magnitudes = magnitudesAt(probes, pair.expected);
    Search search(pair, comparison, std::move(probes), progress);
    Inquiry(pair, comparison, search, progress).run();

    Explanation explanation{diagnose(pair, comparison, search.best(), search.probes())};
    if (explanation.causes.front().id != CauseId::Unexplained) {
        explanation.fault = search.best()->fault;
        explanation.magnitudes = pair.magnitudes;
        explanation.trueLayout = layoutOf(*explanation.fault, pair.actual);
        explanation.sizeAgrees = explanation.trueLayout && pair.actual.size != actual.layout.paddedEnd() &&
                                 pair.actual.size == explanation.trueLayout->paddedEnd();
    }
    expected.bytes->verify();
    actual.bytes->verify();
    return explanation;
}

} // namespace pitchlens::explaining
