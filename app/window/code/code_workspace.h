#pragma once

#include "app/window/code/code_document.h"
#include "app/window/file_watcher.h"
#include "app/window/workbench.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QSplitter;

namespace pitchlens {

/// The steps of a trace or of source, their findings, and pictures of the chosen one.
class CodeWorkspace : public QWidget {
    Q_OBJECT
public:
    using TextFixer = std::function<void(const Finding&)>;

    explicit CodeWorkspace(Workbench& bench);
    ~CodeWorkspace() override;

    Workbench& bench() { return bench_; }
    CodeDocument& document() { return document_; }

    void openTrace(const std::filesystem::path& path);
    /// Shows a buffer, as it is after the chosen step, in Slices or Memory.
    void openBuffer(BufferId buffer, Workspace where);
    /// The profile to check against, unless a trace has its own. Any thread may call what this returns.
    std::function<std::optional<DeviceProfile>()> gpuFinder() const;

    /// It is shown above the steps, unless a trace is open.
    void setEditor(QWidget* editor);
    /// Puts a widget in the row under the pictures.
    void addTool(QWidget* tool);
    /// Makes a finding's text edits.
    void setTextFixer(TextFixer fixer) { textFixer_ = std::move(fixer); }
    bool canApply(const Finding& finding) const;
    void apply(const Finding& finding);

signals:
    /// The user chose a step, a finding or something that was skipped.
    void placeChosen(const pitchlens::SourcePlace& place);

private:
    void followDocument();
    void nameWindow();
    void readTraceFile(const std::filesystem::path& path, CodeDocument::Keep keep);
    void watchOpenTrace();
    void reloadTrace(const FileWatcher::Change& change);

    Workbench& bench_;
    CodeDocument document_;
    std::filesystem::path watched_;
    FileWatcher watcher_{[this](const auto& changes) { reloadTrace(changes.front()); }};
    TextFixer textFixer_;
    QSplitter* left_;
    QWidget* editor_ = nullptr;
    QBoxLayout* tools_;
    QLabel* summary_;
};

/// The window's one, once addCodeWorkspace has run.
CodeWorkspace& codeWorkspace(Workbench& bench);

} // namespace pitchlens
