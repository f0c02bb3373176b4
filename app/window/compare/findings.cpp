#include "app/window/compare/findings.h"

#include "app/window/workbench.h"
#include "gpu/explain/reread.h"
#include "gpu/explain/wording.h"
#include "widgets/qt_text.h"

#include <QTimer>

namespace pitchlens {

QString sentence(const std::string& text) {
    const QString words = qt(text);
    return words.left(1).toUpper() + words.mid(1) + ".";
}

bool Findings::Result::moved() const {
    return explanation.fault &&
           explanation.fault->addresses != explaining::Fault::none(specimen.actual.layout).addresses;
}

Findings& Findings::of(Workbench& bench) {
    auto* found = bench.findChild<Findings*>();
    return found ? *found : *new Findings(bench);
}

Findings::Findings(Workbench& bench) : QObject(&bench), document_(bench.document()), state_(bench.state()) {
    connect(&document_, &Document::changed, this, &Findings::follow);
    connect(&document_, &Document::measured, this, &Findings::search);
    connect(&job_, &BackgroundJob::busyChanged, this, &Findings::changed);
    connect(&job_, &BackgroundJob::failed, &bench, &Workbench::report);
}

const explaining::Fault* Findings::movingFault() const {
    if (!result_ || applied_ || !result_->explanation.fault || !state_.hasVolume() ||
        !state_.sight().comparing())
        return nullptr;
    const explaining::Fault& fault = *result_->explanation.fault;
    return result_->moved() || fault.arrival ? &fault : nullptr;
}

QString Findings::summary() const {
    using explaining::CauseId;
    if (!applied_ && !(state_.hasVolume() && state_.sight().comparing()))
        return {};
    if (!result_)
        return busy() ? "Looking for the cause..." : "";
    const explaining::Cause& first = result_->explanation.causes.front();
    if (applied_ && first.lost == 0)
        return "Reread as it was written. The fault lost nothing.";
    if (applied_)
        return qformat("Reread as it was written. The fault lost {}: {}.", counted(first.lost, "voxel"),
                       state_.hasVolume() && isFloat(state_.sight().layout().type().scalar)
                           ? "NaN stands in for them here"
                           : "the marks show them");
    QStringList sentences;
    for (const explaining::Cause& cause : result_->explanation.causes)
        if (cause.id != CauseId::Unexplained || &cause == &first)
            sentences << sentence(cause.message);
    if (first.id != CauseId::Unexplained)
        sentences << sentence("this " + describeProof(first));
    return sentences.join(' ');
}

bool Findings::canApply() const {
    return result_ && !applied_ && !busy() && result_->explanation.fault &&
           canReread(*result_->explanation.fault, result_->specimen.actual.layout);
}

void Findings::apply() {
    if (!canApply())
        return;
    job_.start([this, result = *result_, before = *document_.inputs(),
                frame = document_.frame()](Progress& progress, const BackgroundJob::Deliver& deliver) {
        const HostVolume& expected = *result.specimen.expected;
        Inputs after{inMemory(reread(expected, result.specimen.actual, *result.explanation.fault, progress),
                              before.actual.spacing),
                     before.expected->frames == 1 ? *before.expected : inMemory(expected), nullptr,
                     before.name() + " (reread)"};
        deliver([=, this] {
            applied_ = {before, frame, after.actual.bytes};
            document_.show([after](Progress&) { return after; }, Document::Keep::View);
            emit changed();
        });
    });
}

void Findings::undo() {
    if (applied_)
        document_.show([before = applied_->before](Progress&) { return before; }, Document::Keep::View);
}

void Findings::follow() {
    job_.cancel();
    const Inputs* inputs = document_.inputs();
    if (applied_ && (!inputs || inputs->actual.bytes != applied_->reread)) {
        if (inputs && inputs->actual.bytes == applied_->before.actual.bytes)
            QTimer::singleShot(0, this, [this, frame = applied_->frame] { catchUp(frame); });
        applied_.reset();
    }
    if (!applied_ || !result_ || !inputs->expected ||
        inputs->expected->bytes != result_->specimen.expected->bytes)
        result_.reset();
    emit changed();
}

/// While the reread volume was showing, the frame was lost and nobody watched the file.
void Findings::catchUp(std::int64_t frame) {
    const Inputs* inputs = document_.inputs();
    if (!inputs)
        return;
    try {
        inputs->actual.bytes->verify();
        if (inputs->expected)
            inputs->expected->bytes->verify();
    } catch (const Error&) {
        return document_.reload();
    }
    if (frame != document_.frame())
        document_.setFrame(frame);
}

void Findings::search() {
    const Inspection& inspection = *state_.sight().inspection;
    if (result_ || !inspection.specimen.expected || !inspection.comparison ||
        inspection.comparison->mismatches == 0)
        return;
    job_.start([this, specimen = inspection.specimen, comparison = *inspection.comparison](
                   Progress& progress, const BackgroundJob::Deliver& deliver) {
        Result result{specimen, explaining::explain(*specimen.expected, specimen.actual, specimen.tolerance,
                                                    comparison, progress)};
        deliver([this, result = std::move(result)] {
            result_ = result;
            emit changed();
        });
    });
}

} // namespace pitchlens
