#pragma once

#include "gpu/explain/probes.h"

/// Faults that are worth trying before, or without, any search. Simpler ones come first.
namespace pitchlens::explaining {

/// Every orientation, the usual alignments, what the file's size suggests, and each change to the values.
std::vector<Fault> usualFaults(const VolumePair& pair, std::span<const Probe> probes);

/// The usual moves, with the factors that fit the probes.
std::vector<Fault> scaledMoves(const VolumePair& pair, std::span<const Probe> probes);

/// Each single small change to the offset or a pitch. This serves data that has no distinctive run.
std::vector<Fault> nearbyFaults(const VolumePair& pair);

} // namespace pitchlens::explaining
