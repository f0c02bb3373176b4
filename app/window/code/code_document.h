#pragma once

#include "app/source/source_check.h"
#include "widgets/background_job.h"

#include <filesystem>

namespace pitchlens {

/// A trace or some source, and what `check` says of it. Once shared, it does not change.
struct CheckedCode {
    std::string name;
    std::filesystem::path path; ///< Empty if it has no file.
    std::string text;           ///< The source. A trace's is not kept.
    Trace trace;
    CheckResult result;
    bool isSource = false;
    std::vector<std::string> wanted; ///< The names whose values the source leaves out.
    std::vector<source::ValueNote> notes;
    std::shared_ptr<const CheckedCode> beforeFix; ///< Set while a fix to a trace is being tried.

    /// A step's findings.
    std::span<const Finding> findingsAt(StepIndex step) const;
};

using SharedCode = std::shared_ptr<const CheckedCode>;

/// What the Code workspace shows, and which step is chosen.
class CodeDocument : public QObject {
    Q_OBJECT
public:
    enum class Keep { Nothing, Step };
    /// Reads and checks, off the UI thread.
    using Source = std::function<CheckedCode(Progress&)>;

    CodeDocument();

    /// Null when nothing is open.
    const SharedCode& checked() const { return checked_; }
    std::optional<StepIndex> step() const { return step_; }
    bool busy() const { return job_.busy(); }

    /// If it fails, what was open stays open. Unless the step is kept, the first that is wrong is chosen.
    void show(Source source, Keep keep = Keep::Nothing);
    void select(StepIndex step);
    /// Checks the trace again with the fix made. Its file stays as it is.
    void tryFix(const Finding& finding);
    void undoFix();

signals:
    void changed();
    /// It follows changed() too.
    void stepChanged();
    void failed(const QString& message);

private:
    void adopt(SharedCode checked, Keep keep);

    SharedCode checked_;
    std::optional<StepIndex> step_;
    BackgroundJob job_, disposer_;
};

} // namespace pitchlens
