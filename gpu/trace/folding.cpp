#include "gpu/trace/folding.h"

#include "gpu/trace/buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace pitchlens {

SourcePlace placeOf(const Step& step) {
    if (step.place.line != 0)
        return step.place;
    return {.line = step.traceLine, .symbol = step.place.symbol};
}

void foldFindings(const Trace& trace, std::vector<Finding>& findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.count == 0; });
    if (!std::ranges::is_sorted(findings, {}, &Finding::step))
        std::ranges::stable_sort(findings, {}, &Finding::step);
    std::unordered_map<std::string, std::size_t> seen;
    std::size_t kept = 0;
    for (Finding& finding : findings) {
        const Step& step = trace.steps.at(finding.step);
        const Origin* origin = finding.field ? step[*finding.field].origin.get() : nullptr;
        if (finding.place.line == 0)
            finding.place = origin != nullptr && origin->place.line != 0 ? origin->place : placeOf(step);
        finding.count *= std::clamp<std::int64_t>(step.recorded.repeat, 1, std::int64_t{1} << 40);
        const SourcePlace& at = finding.place;
        if (step.place.line != 0) {
            // The numbers in a message may change with each turn of a loop.
            const auto [first, fresh] =
                seen.try_emplace(fmt::format("{}:{}:{}:{}:{}:{}", at.file, at.line, at.column,
                                             name(finding.id), name(finding.severity), step.place.line),
                                 kept);
            if (!fresh) {
                findings[first->second].count = asSize(findings[first->second].count + finding.count);
                continue;
            }
        }
        if (Finding& slot = findings[kept++]; &slot != &finding)
            slot = std::move(finding);
    }
    findings.resize(kept);
}

void foldSkipped(std::vector<Skipped>& skipped) {
    const auto key = [](const Skipped& s) { return std::tie(s.place.file, s.place.line, s.reason); };
    std::ranges::sort(skipped, {}, key);
    skipped.erase(std::ranges::unique(skipped, {}, key).begin(), skipped.end());
}

} // namespace pitchlens
