#include "gpu/trace/check.h"

#include "gpu/host/large_pages.h"
#include "gpu/host/parallel.h"
#include "gpu/trace/folding.h"
#include "gpu/trace/guards/guard_findings.h"
#include "gpu/trace/rules/context.h"

#include <algorithm>

namespace pitchlens {
namespace {

using rules::Context;
using rules::Verdict;

/// Why the step cannot be judged, or nothing if it can.
std::string unknownIn(const Context& context) {
    for (const auto& [field, value] : context.step.arguments) {
        const CallParameter* parameter = findParameter(context.step.call, field);
        if (parameter == nullptr || field == Field::SrcXSize || field == Field::DstXSize ||
            field == Field::Value)
            continue;
        const bool pointer = parameter->holds == Holds::Pointer || parameter->holds == Holds::Array;
        if (!value.known || (pointer != !value.buffer.empty() && !value.isZero()))
            return fmt::format("{} is not known", parameter->name);
        if (value.buffer.empty())
            continue;
        const Allocation* buffer = context.buffer(field);
        if (buffer == nullptr)
            return fmt::format("{} is {}, whose allocation failed or was not seen", parameter->name,
                               value.buffer);
        if (value.number != 0 && buffer->isArray() && parameter->holds == Holds::Array)
            return fmt::format("{} is {}, and an array takes no offset", parameter->name, toText(value));
    }
    return "";
}

Verdict judge(const Context& context) {
    switch (infoOf(context.step.call).action) {
    case Action::Allocate: return rules::judgeAllocation(context);
    case Action::Free: return rules::judgeRelease(context);
    case Action::Pin:
    case Action::Unpin: return rules::judgePinning(context);
    case Action::Copy:
    case Action::Set: return rules::judgeMovement(context);
    case Action::Texture: return rules::judgeTexture(context);
    default: return {Status::Unknown};
    }
}

/// Keeps a fix's edits only if they make its own finding go, and break no call that worked.
void confirmFix(const Context& context, Verdict& verdict) {
    Finding& finding = *verdict.finding;
    if (!finding.fix.changesSteps())
        return;
    const rules::Trial trial(context, finding.fix);
    const Verdict after = judge(trial.context());
    if (after.finding && after.finding->id == finding.id && after.finding->field == finding.field)
        finding.fix = {fmt::format("{}; that alone is not enough, since then {}", finding.fix.text,
                                   after.finding->message)};
}

/// Why a step with no finding is not known to be right. Empty if it is.
std::string gapIn(const Context& context, Status status, const std::string& unknown) {
    const Step& step = context.step;
    const std::string& recorded = step.recorded.status;
    const Action action = infoOf(step.call).action;
    if (!recorded.empty() && !isSuccess(recorded))
        return fmt::format("it returned {}, for a reason that the trace does not show", recorded);
    if (status != Status::Unknown || action == Action::Free || action == Action::Launch)
        return "";
    if (step.call != Call::Other)
        return unknown.empty() ? "a size, a flag or a format is not known" : unknown;
    return !context.trace.recording && recorded.empty() ? "pitchlens does not know this call" : "";
}

/// What there is to say about one step.
struct Remarks {
    std::optional<Finding> finding;
    std::string gap;
};

class Checker {
public:
    Checker(const Trace& trace, CheckResult& result) : trace_(trace), result_(result) {}

    /// Copies and memsets change nothing that the rules look at, so they are judged on all cores, once the
    /// other steps of their batch have been.
    void run() {
        constexpr std::int64_t grain = 256;
        std::vector<Remarks> remarks;
        for (StepIndex first = 0; first < trace_.steps.size(); first += remarks.size()) {
            remarks.resize(batchFrom(first));
            const auto checkThose = [&](bool moving, std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i)
                    if (movesBytes(trace_.steps[first + i].call) == moving)
                        remarks[i] = checkStep(first + i);
            };
            checkThose(false, 0, remarks.size());
            parallelFor(std::ssize(remarks), grain, std::bind_front(checkThose, true));
            for (std::size_t i = 0; i < remarks.size(); ++i)
                take(first + i, remarks[i]);
        }
    }

private:
    /// How many steps. A buffer keeps no history of what was pinned, so a step that changes that comes first.
    std::size_t batchFrom(StepIndex first) const {
        constexpr std::size_t most = 4096;
        const auto pins = [](const Step& step) {
            return infoOf(step.call).action == Action::Pin || infoOf(step.call).action == Action::Unpin;
        };
        const auto steps =
            std::span(trace_.steps).subspan(first, std::min(most, trace_.steps.size() - first));
        return std::find_if(steps.begin() + 1, steps.end(), pins) - steps.begin();
    }

    Remarks checkStep(StepIndex index) {
        const Step& step = trace_.steps[index];
        const Context context{trace_, result_, index, step};
        const std::string unknown = infoOf(step.call).action == Action::Allocate ? "" : unknownIn(context);
        Verdict verdict = unknown.empty() ? judge(context) : Verdict{Status::Unknown};
        result_.steps[index] = {verdict.status, std::nullopt, verdict.movement, verdict.slicesMoved};

        // What really happened outranks the model.
        const std::string& recorded = step.recorded.status;
        if (isSuccess(recorded) && verdict.status > Status::Success)
            verdict.finding.reset();
        if (!recorded.empty() && !isSuccess(recorded) && verdict.status == Status::Success)
            result_.steps[index].slicesMoved = 0;
        std::string gap = verdict.finding ? "" : gapIn(context, verdict.status, unknown);
        if (verdict.finding)
            confirmFix(context, verdict);
        if (unknown.empty() && !movesBytes(step.call))
            update(context, verdict, recorded.empty() ? !isRefusal(verdict.status) : isSuccess(recorded));
        return {std::move(verdict.finding), std::move(gap)};
    }

    void take(StepIndex index, Remarks& remarks) {
        const Step& step = trace_.steps[index];
        if (remarks.finding)
            add(std::move(*remarks.finding));
        if (!remarks.gap.empty())
            result_.skipped.push_back({placeOf(step), fmt::format("{}: {}", step.callName(), remarks.gap)});
        const bool judged = result_.steps[index].status != Status::Unknown || !step.recorded.status.empty();
        result_.checkedAnything |=
            judged && step.call != Call::Malloc && step.call != Call::Free && step.call != Call::Other;
    }

    void add(Finding finding) {
        // A fix that also mends an allocation says all that the allocation's own finding did.
        for (const Edit& edit : finding.fix.edits)
            if (const auto own = findingAt_.find(edit.step);
                own != findingAt_.end() && result_.findings[own->second].id == finding.id)
                result_.findings[own->second].count = 0;
        if (infoOf(trace_.steps[finding.step].call).action == Action::Allocate &&
            finding.severity != Severity::Error)
            findingAt_[finding.step] = result_.findings.size();
        result_.findings.push_back(std::move(finding));
    }

    Allocation& buffer(BufferId id) { return result_.buffers[static_cast<std::size_t>(id)]; }

    void update(const Context& context, Verdict& verdict, bool tookEffect) {
        const Action action = infoOf(context.step.call).action;
        if (action == Action::Allocate) {
            std::vector<BufferId>& namesakes = result_.buffersByName[context.step.name];
            if (!namesakes.empty() && !buffer(namesakes.back()).renamedAt)
                buffer(namesakes.back()).renamedAt = context.index;
            if (tookEffect) {
                verdict.buffer->id = static_cast<BufferId>(result_.buffers.size());
                result_.steps[context.index].buffer = namesakes.emplace_back(verdict.buffer->id);
                result_.buffers.push_back(std::move(*verdict.buffer));
            }
        } else if (const Allocation* target = context.buffer(Field::Pointer);
                   target != nullptr && tookEffect) {
            const Bytes begin(context.size(Field::Pointer));
            Allocation& changed = buffer(target->id);
            result_.steps[context.index].buffer = changed.id;
            if (action == Action::Pin)
                changed.registered.push_back({begin, begin + Bytes(context.size(Field::Size))});
            else if (action == Action::Unpin)
                std::erase_if(changed.registered, [&](ByteRange range) { return range.begin == begin; });
            else if (!changed.freedAt && verdict.status == Status::Success)
                changed.freedAt = context.index;
        }
    }

    const Trace& trace_;
    CheckResult& result_;
    std::unordered_map<StepIndex, std::size_t> findingAt_;
};

} // namespace

const Allocation* CheckResult::find(const std::string& name, StepIndex at) const {
    const auto named = buffersByName.find(name);
    if (named == buffersByName.end())
        return nullptr;
    const auto later = std::ranges::upper_bound(named->second, at, {},
                                                [this](BufferId id) { return (*this)[id].allocatedAt; });
    if (later == named->second.begin())
        return nullptr;
    const Allocation& buffer = (*this)[*std::prev(later)];
    return buffer.renamedAt && *buffer.renamedAt <= at ? nullptr : &buffer;
}

std::int64_t CheckResult::count(Severity severity) const {
    return std::ranges::count(findings, severity, &Finding::severity);
}

CheckResult check(const Trace& trace, const std::optional<DeviceProfile>& presentGpu) {
    CheckResult result;
    if (trace.device || presentGpu) {
        result.device = trace.device ? *trace.device : *presentGpu;
        result.deviceSource = trace.device ? ProfileSource::TraceHeader : ProfileSource::PresentGpu;
    }
    result.skipped = trace.skipped;
    // Room that is never used costs nothing, and growing would copy.
    reserveLarge(result.steps, trace.steps.size());
    result.steps.resize(trace.steps.size());
    result.buffers.reserve(trace.steps.size());
    reserveLarge(result.findings, trace.steps.size());
    Checker(trace, result).run();
    findGuardViolations(trace, result);
    if (trace.recording && !trace.recording->incomplete.empty())
        result.skipped.push_back({{}, trace.recording->incomplete});
    foldFindings(trace, result.findings);
    foldSkipped(result.skipped);
    result.complete = !trace.recording || trace.recording->incomplete.empty();
    result.checkedAnything |= !result.findings.empty();
    return result;
}

} // namespace pitchlens
