#pragma once

#include "gpu/explain/probes.h"
#include "gpu/explain/tally.h"

namespace pitchlens::explaining {

/// A fault that has been checked against every voxel.
struct Proof {
    Fault fault;
    Tally tally;
    double score = 0; ///< On the probes.
};

/// Keeps the best of the faults that it is shown. It screens them all, and checks only the winners in full.
class Search {
public:
    Search(const VolumePair& pair, const Comparison& comparison, std::vector<Probe> probes,
           Progress& progress);

    void consider(std::span<const Fault> faults, Patience patience);
    /// Takes the first of `arrivals` with which nothing contradicts `fault`.
    void considerArrivals(Fault fault, std::span<const Arrival> arrivals);

    /// Whether no other fault could do better.
    bool exact() const;
    /// Whether only a fault that needs no noise could do better.
    bool settled() const;
    const std::optional<Proof>& best() const { return best_; }
    /// Faults that hold for a part of the volume, that with the largest part first.
    std::vector<Fault> partialFits() const;
    /// These grow by the voxels that refuted a fault.
    std::span<const Probe> probes() const { return probes_; }

private:
    struct Candidate {
        Fault fault;
        Screening screening;
        double score = 0;
    };

    std::vector<Candidate> screenAll(std::span<const Fault> faults, Patience patience) const;
    bool promising(const Candidate& candidate) const;
    bool mayImprove(const Candidate& candidate) const;
    /// Whether a fault calls much of what is right lost. In data that repeats, that would hide any damage.
    bool discardsMatches(const Screening& screening) const;
    /// Makes a candidate the best, if the full check bears it out.
    bool adopt(const Candidate& candidate);
    std::optional<Tally> prove(const Fault& fault, std::int64_t limit) const;
    /// Whether a fault fits too well to fit by chance.
    bool credible(const Fault& fault, const Tally& tally) const;
    std::int64_t causeCount(const Fault& fault) const;

    const VolumePair& pair_;
    const Comparison& comparison_;
    Progress& progress_;
    std::vector<Probe> probes_;
    int mismatchingEdges_ = 0, matchingEdges_ = 0;
    bool fewValues_ = false; ///< The expected volume is a mask, or nearly so.
    std::vector<Fault> tried_;
    std::vector<Candidate> partial_;
    std::optional<Proof> best_;
};

} // namespace pitchlens::explaining
