#pragma once

#include "app/window/code/code_workspace.h"
#include "app/window/code/missing_values.h"
#include "app/window/code/source_file.h"
#include "app/window/code/source_marks.h"

namespace pitchlens {

/// The editor of the Code workspace, with the fields for missing values. It never drops unsaved text unasked.
class SourcePane : public QWidget {
public:
    SourcePane(Workbench& bench, CodeWorkspace& workspace);
    ~SourcePane() override;

    /// Unsaved text is set aside, and can be brought back.
    void open(const SourceFile& file);
    /// Both say whether the text was saved.
    bool save();
    bool saveAs();
    /// Makes the fix of the caret's line, or else of the chosen step.
    void fix();
    /// Puts a button for an action above the editor.
    void addButton(QAction* action, const QString& text);

private:
    SourceFile current() const;
    bool unsaved() const;
    void load(const SourceFile& file, CodeDocument::Keep keep);
    void bringBack();
    void offerSetAside();
    bool write(const std::function<void()>& toDisk);
    void followFile();
    void showName();

    void recheck(CodeDocument::Keep keep);
    void recheckEdits();
    void followCheck();
    void moveCaret(const SourcePlace& place);
    void followCaret();

    bool mayDropText();
    bool mayClose();
    bool eventFilter(QObject* window, QEvent* event) override;
    void showEvent(QShowEvent* event) override;

    Workbench& bench_;
    CodeWorkspace& workspace_;
    SourceFile file_;
    std::vector<SourceFile> setAside_; ///< The newest is last.
    QLabel* name_;
    QBoxLayout* buttons_;
    CodeEditor editor_;
    SourceMarks marks_{editor_};
    MissingValues values_;
    QTimer pause_;
    FileWatcher watcher_;
    bool reveal_ = false, movingCaret_ = false;
};

} // namespace pitchlens
