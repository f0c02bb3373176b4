#pragma once

#include "gpu/trace/check.h"

namespace pitchlens {

/// Judges what a recording's canaries showed, once its calls have been judged, and appends to the findings.
void findGuardViolations(const Trace& trace, CheckResult& result);

} // namespace pitchlens
