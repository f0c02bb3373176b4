#pragma once

#include "gpu/trace/finding.h"

namespace pitchlens {

/// The step's place in the source, or else its line in the trace.
SourcePlace placeOf(const Step& step);

/// Places and sorts the findings, counts as one those that a loop repeats, and drops those with a count of 0.
void foldFindings(const Trace& trace, std::vector<Finding>& findings);
/// Sorts them, and keeps one of each.
void foldSkipped(std::vector<Skipped>& skipped);

} // namespace pitchlens
