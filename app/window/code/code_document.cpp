#include "app/window/code/code_document.h"

#include <algorithm>

namespace pitchlens {
namespace {

/// The worst finding's step, or else the first copy.
StepIndex mostTelling(const CheckResult& result) {
    if (!result.findings.empty())
        return std::ranges::max_element(result.findings, {}, &Finding::severity)->step;
    const auto copy =
        std::ranges::find_if(result.steps, [](const StepResult& step) { return step.movement.has_value(); });
    return copy == result.steps.end() ? 0 : copy - result.steps.begin();
}

} // namespace

std::span<const Finding> CheckedCode::findingsAt(StepIndex step) const {
    const auto found = std::ranges::equal_range(result.findings, step, {}, &Finding::step);
    return {found.begin(), found.end()};
}

CodeDocument::CodeDocument() {
    connect(&job_, &BackgroundJob::failed, this, &CodeDocument::failed);
}

void CodeDocument::show(Source source, Keep keep) {
    job_.start(
        [this, source = std::move(source), keep](Progress& progress, const BackgroundJob::Deliver& deliver) {
            deliver([this, checked = std::make_shared<const CheckedCode>(source(progress)), keep] {
                adopt(checked, keep);
            });
        });
}

void CodeDocument::adopt(SharedCode checked, Keep keep) {
    SharedCode last = std::exchange(checked_, std::move(checked));
    const std::size_t count = checked_->trace.steps.size();
    if (count == 0)
        step_.reset();
    else if (keep == Keep::Nothing || !step_ || *step_ >= count)
        step_ = mostTelling(checked_->result);
    emit changed();
    emit stepChanged();
    // Freeing a million steps takes too long for the UI thread.
    disposer_.start([last = std::move(last)](Progress&, const BackgroundJob::Deliver&) {});
}

void CodeDocument::select(StepIndex step) {
    if (checked_ && step < checked_->trace.steps.size() && std::exchange(step_, step) != step)
        emit stepChanged();
}

void CodeDocument::tryFix(const Finding& finding) {
    show(
        [before = checked_, finding](Progress&) {
            CheckedCode fixed{
                .name = before->name, .path = before->path, .trace = before->trace, .beforeFix = before};
            applyFix(finding, fixed.trace);
            const bool onGpu = before->result.deviceSource == ProfileSource::PresentGpu;
            fixed.result = check(fixed.trace, onGpu ? std::optional(before->result.device) : std::nullopt);
            return fixed;
        },
        Keep::Step);
}

void CodeDocument::undoFix() {
    job_.cancel();
    if (checked_ && checked_->beforeFix)
        adopt(checked_->beforeFix, Keep::Step);
}

} // namespace pitchlens
