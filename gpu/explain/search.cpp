#include "gpu/explain/search.h"

#include "gpu/explain/diagnosis.h"
#include "gpu/host/parallel.h"

#include <algorithm>
#include <set>

namespace pitchlens::explaining {
namespace {

constexpr int checksPerRound = 4;
/// A fault is dropped when more voxels contradict it than this share of the mismatches.
constexpr double mostWrong = 0.25;

constexpr double wrongProbeCost = 4;

/// What each cause must gain on the probes to be worth naming. A nearly symmetric volume fits many maps.
double causeCost(const Screening& screening) {
    return 2 + 0.03 * (screening.found + screening.rounded + screening.lost);
}

double scoreOf(const Fault& fault, const Screening& screening, const Layout& actual) {
    const bool twoPitches = fault.addresses.read && fault.addresses.written.row != actual.rowBytes();
    const double causes = static_cast<double>(causesOf(fault, actual).size()) + (twoPitches ? 0.5 : 0) +
                          (screening.rounded > 0 ? 1 : 0) + (screening.wrong > 0 ? 2 : 0);
    return screening.found + 0.9 * screening.rounded + 0.5 * screening.lost -
           wrongProbeCost * screening.wrong - causes * causeCost(screening);
}

/// Damage lands within a few steps now and then, above all in integers.
bool isRounding(const Tally& tally, ScalarType type) {
    return tally.rounded >= (isFloat(type) ? 4 * tally.wrong : std::max<std::int64_t>(8, 50 * tally.wrong));
}

} // namespace

Search::Search(const VolumePair& pair, const Comparison& comparison, std::vector<Probe> probes,
               Progress& progress)
    : pair_(pair), comparison_(comparison), progress_(progress), probes_(std::move(probes)) {
    std::set<std::string_view> values;
    for (const Probe& probe : probes_) {
        values.insert(pair.expectedBytes(probe.voxel));
        if (probe.across)
            ++(probe.mismatch ? mismatchingEdges_ : matchingEdges_);
    }
    fewValues_ = values.size() < 8;
}

void Search::consider(std::span<const Fault> faults, Patience patience) {
    std::vector<Candidate> candidates = screenAll(faults, patience);
    for (const Candidate& candidate : candidates)
        if (candidate.screening.mendedEdges >= 16 && !discardsMatches(candidate.screening))
            partial_.push_back(candidate);

    for (int round = 0; round < checksPerRound && !exact(); ++round) {
        std::erase_if(candidates, [&](const Candidate& candidate) {
            return !promising(candidate) || !mayImprove(candidate) ||
                   std::ranges::find(tried_, candidate.fault) != tried_.end();
        });
        const auto top = std::ranges::max_element(candidates, {}, &Candidate::score);
        if (top == candidates.end())
            return;
        tried_.push_back(top->fault);
        if (!adopt(*top) || best_->tally.wrong == 0)
            continue;
        // The probes could not tell this fault from a better one, if there is one. These voxels can.
        for (const Voxel voxel : best_->tally.counterexamples)
            probes_.push_back({voxel, std::nullopt, pair_.mismatch(voxel)});
        Screening again = top->screening;
        again.wrong += static_cast<int>(best_->tally.counterexamples.size());
        best_->score = scoreOf(top->fault, again, pair_.actual.layout);
        std::vector<Fault> rest;
        rest.reserve(candidates.size());
        for (const Candidate& candidate : candidates)
            rest.push_back(candidate.fault);
        candidates = screenAll(rest, Patience::Some);
    }
}

bool Search::mayImprove(const Candidate& candidate) const {
    const bool noiseless = candidate.screening.rounded + candidate.screening.wrong == 0;
    if (settled())
        return noiseless;
    if (!best_ || candidate.score > best_->score)
        return true;
    // Scores favour the map that happens to lose fewer probes, but a shorter story with no noise is better.
    return best_->tally.rounded > 0 && noiseless && causeCount(candidate.fault) < causeCount(best_->fault);
}

bool Search::adopt(const Candidate& candidate) {
    auto limit = static_cast<std::int64_t>(static_cast<double>(comparison_.mismatches) * mostWrong);
    if (best_)
        limit = best_->tally.wrong / (causeCount(candidate.fault) > causeCount(best_->fault) ? 2 : 1);
    std::optional<Tally> tally = prove(candidate.fault, limit);
    if (tally)
        best_ = {candidate.fault, std::move(*tally), candidate.score};
    return tally.has_value();
}

void Search::considerArrivals(Fault fault, std::span<const Arrival> arrivals) {
    const bool moved = fault != Fault::none(pair_.actual.layout);
    for (const Arrival& arrival : arrivals) {
        fault.arrival = arrival;
        const std::optional<Screening> result = screen(pair_, fault, probes_, Patience::None);
        // With a free map and a free box, some small patch of any two volumes can be made to agree.
        if (!result ||
            (moved && (discardsMatches(*result) || (!arrival.fill && result->lost > 7 * result->edges))))
            continue;
        if (std::optional<Tally> tally = prove(fault, 0)) {
            best_ = {fault, std::move(*tally)};
            return;
        }
    }
}

bool Search::exact() const {
    return best_ && best_->tally.wrong == 0 && (best_->tally.rounded == 0 || best_->fault.arrival);
}

bool Search::settled() const {
    // On smooth integers, a map that is one voxel out can pass for the right one with noise.
    return exact() ||
           (best_ && best_->tally.wrong == 0 &&
            (isFloat(best_->fault.values.stored.scalar) || best_->fault == Fault::none(pair_.actual.layout)));
}

std::vector<Fault> Search::partialFits() const {
    std::vector<Candidate> ranked = partial_;
    const Fault none = Fault::none(pair_.actual.layout);
    ranked.push_back({none, screen(pair_, none, probes_, Patience::Some).value_or(Screening{})});
    std::ranges::stable_sort(ranked, std::greater(), [&](const Candidate& candidate) {
        return candidate.screening.edges - 4 * causeCount(candidate.fault);
    });
    std::vector<Fault> faults;
    for (const Candidate& candidate : ranked)
        if ((faults.size() < 3 || candidate.fault == none) &&
            std::ranges::find(faults, candidate.fault) == faults.end())
            faults.push_back(candidate.fault);
    return faults;
}

std::vector<Search::Candidate> Search::screenAll(std::span<const Fault> faults, Patience patience) const {
    std::vector<std::optional<Screening>> screenings(faults.size());
    parallelFor(std::ssize(faults), 32, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            screenings[i] = screen(pair_, faults[i], probes_, patience);
        progress_.advance(0);
    });
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < faults.size(); ++i)
        if (screenings[i])
            candidates.push_back(
                {faults[i], *screenings[i], scoreOf(faults[i], *screenings[i], pair_.actual.layout)});
    return candidates;
}

bool Search::promising(const Candidate& candidate) const {
    const Screening& result = candidate.screening;
    Fault inPlace = Fault::none(pair_.actual.layout);
    if (candidate.fault == inPlace)
        return result.mended > result.wrong;
    inPlace.values.endian = candidate.fault.values.endian;
    if (mismatchingEdges_ == 0)
        return candidate.fault == inPlace && result.wrong == 0;
    return result.mendedEdges >= std::clamp(mismatchingEdges_ / 4, 2, 12) &&
           result.wrongEdges * 3 <= result.edges && !discardsMatches(result);
}

bool Search::discardsMatches(const Screening& screening) const {
    return matchingEdges_ >= 64 && screening.discardedEdges * 3 > matchingEdges_;
}

std::optional<Tally> Search::prove(const Fault& fault, std::int64_t limit) const {
    std::optional<Tally> tally = tallyUp(pair_, comparison_, fault, Noise::Allowed, limit, progress_);
    if (tally && tally->rounded > 0 && !isRounding(*tally, fault.values.stored.scalar))
        tally = tallyUp(pair_, comparison_, fault, Noise::Refused, limit, progress_);
    return tally && credible(fault, *tally) ? tally : std::nullopt;
}

bool Search::credible(const Fault& fault, const Tally& tally) const {
    const std::int64_t voxels = pair_.extent().voxels();
    const double checked = 1 - static_cast<double>(tally.lost) / static_cast<double>(voxels);
    const Bytes slice =
        fault.voxelStep() * (voxels / fault.addresses.orientation.stored(pair_.extent()).depth);
    const bool piledUp = fault.addresses.written.slice * 2 < slice;
    // A small part of a volume resembles many things, and so does an address that may hold any of many
    // voxels. Such a fault has to fit exactly. In a mask, even that is chance once several numbers are free.
    if (checked < 0.25 || piledUp) {
        const bool loose = tally.rounded > 0 && !isFloat(fault.values.stored.scalar) && checked < 0.05;
        const bool contrived = (piledUp || fewValues_) && !fault.arrival && causeCount(fault) > 1;
        return tally.wrong == 0 && !loose && !contrived;
    }
    // A shifted ramp is a biased one, but for its ends.
    if (fault.values.bias != 0)
        return tally.wrong == 0;
    // Lost voxels cannot contradict anything, so they must not pad the allowance.
    return static_cast<double>(tally.wrong) <=
           static_cast<double>(comparison_.mismatches) * checked * mostWrong;
}

std::int64_t Search::causeCount(const Fault& fault) const {
    return std::ssize(causesOf(fault, pair_.actual.layout));
}

} // namespace pitchlens::explaining
