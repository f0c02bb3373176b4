#include "app/window/code/source_pane.h"

#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMainWindow>
#include <QMessageBox>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>

namespace pitchlens {
namespace {

using Keep = CodeDocument::Keep;

/// Long enough for the next key of a word to come first.
constexpr std::chrono::milliseconds typingPause{120};

CheckedCode checked(const SourceFile& file, const source::SourceOptions& options) {
    CheckedCode code{.name = file.name, .path = file.path, .text = file.text, .isSource = true};
    try {
        source::SourceCheck check = source::checkSource(code.text, options);
        code.trace = std::move(check.trace);
        code.result = std::move(check.result);
        code.wanted = std::move(check.wanted);
        code.notes = std::move(check.notes);
    } catch (const Error& error) {
        code.result.skipped.push_back({{}, error.what()});
    }
    return code;
}

} // namespace

SourcePane::SourcePane(Workbench& bench, CodeWorkspace& workspace)
    : bench_(bench), workspace_(workspace), name_(plainLabel("sourceName")), buttons_(new QHBoxLayout),
      values_([this] { pause_.start(); }), watcher_([this](const auto&) { followFile(); }) {
    editor_.setObjectName("sourceEditor");
    editor_.setPlaceholderText(
        "Paste CUDA code here: a whole file, or just the lines that allocate, copy and launch. "
        "It is checked as you type.");
    buttons_->setContentsMargins(6, 2, 2, 0);
    buttons_->setSpacing(2);
    buttons_->addWidget(name_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(buttons_);
    column->addWidget(&editor_, 1);
    column->addWidget(&values_);

    pause_.setSingleShot(true);
    pause_.setInterval(typingPause);
    connect(&pause_, &QTimer::timeout, this, &SourcePane::recheckEdits);
    connect(&editor_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(&editor_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePane::followCaret);
    connect(&editor_, &QPlainTextEdit::modificationChanged, this, &SourcePane::showName);
    connect(&workspace.document(), &CodeDocument::changed, this, &SourcePane::followCheck);
    connect(&workspace, &CodeWorkspace::placeChosen, this, &SourcePane::moveCaret);
    workspace.setTextFixer([this](const Finding& finding) { marks_.apply(finding); });
    bench.window().installEventFilter(this);
    showName();
}

SourcePane::~SourcePane() {
    editor_.disconnect(this);
}

void SourcePane::addButton(QAction* action, const QString& text) {
    buttons_->addWidget(buttonFor(action, text));
}

SourceFile SourcePane::current() const {
    SourceFile file = file_;
    file.text = editor_.utf8();
    return file;
}

bool SourcePane::unsaved() const {
    return editor_.document()->isModified() && !editor_.document()->isEmpty();
}

void SourcePane::open(const SourceFile& file) {
    if (unsaved())
        setAside_.push_back(current());
    values_.clear();
    reveal_ = true;
    load(file, Keep::Nothing);
    bench_.showWorkspace(Workspace::Code);
    editor_.setFocus();
    offerSetAside();
}

void SourcePane::load(const SourceFile& file, Keep keep) {
    file_ = file;
    editor_.setMarks({});
    editor_.setPlainText(qt(file.text));
    watcher_.watch(file.path.empty() ? QStringList() : QStringList(qt(file.path.string())));
    bench_.notices().clear("sourceChanged");
    recheck(keep);
    showName();
}

void SourcePane::bringBack() {
    const SourceFile earlier = setAside_.back();
    setAside_.pop_back();
    open(earlier);
    editor_.document()->setModified(true);
}

void SourcePane::offerSetAside() {
    if (setAside_.empty())
        return bench_.notices().clear("replacedSource");
    bench_.notices().post("replacedSource",
                          {qt("Your unsaved text (" + setAside_.back().name + ") was replaced."),
                           {{"Bring It Back", [this] { bringBack(); }}},
                           false});
}

bool SourcePane::save() {
    // Saving over a file that does not survive the editor, as Latin-1 does not, would lose characters.
    if (file_.path.empty() || !QByteArray::fromStdString(file_.onDisk).isValidUtf8())
        return saveAs();
    return write([this] { file_.save(); });
}

bool SourcePane::saveAs() {
    const QString to = QFileDialog::getSaveFileName(this, "Save Source",
                                                    file_.path.empty() ? "copy.cu" : qt(file_.path.string()),
                                                    "CUDA source (*.cu *.cuh *.cpp *.h);;All files (*)");
    return !to.isEmpty() && write([&] { file_.saveAs(toPath(to)); });
}

bool SourcePane::write(const std::function<void()>& toDisk) {
    try {
        file_ = current();
        toDisk();
    } catch (const Error& error) {
        bench_.report(error.what());
        return false;
    }
    editor_.document()->setModified(false);
    watcher_.watch({qt(file_.path.string())});
    bench_.notices().clear("sourceChanged");
    pause_.start(); // The results carry the file's name.
    showName();
    return true;
}

void SourcePane::followFile() {
    try {
        const SourceFile now = SourceFile::read(file_.path);
        const SharedCode& shown = workspace_.document().checked();
        if (now.onDisk == file_.onDisk)
            return bench_.notices().clear("sourceChanged");
        if (unsaved() || (shown && !shown->isSource))
            return bench_.notices().post("sourceChanged", {qt(file_.name + " has changed on disk."),
                                                           {{"Load It", [this, now] { open(now); }}}});
        const int scrolled = editor_.verticalScrollBar()->value();
        load(now, Keep::Step);
        editor_.verticalScrollBar()->setValue(scrolled);
    } catch (const Error& error) {
        bench_.notices().post("sourceChanged", {error.what()});
    }
}

void SourcePane::showName() {
    name_->setText(qt(file_.name) + (unsaved() ? " (not saved)" : ""));
}

void SourcePane::recheck(Keep keep) {
    pause_.stop();
    workspace_.document().show([file = current(), defines = values_.defines(), gpu = workspace_.gpuFinder()](
                                   Progress&) { return checked(file, {defines, gpu(), true}); },
                               keep);
}

/// After a paste, the step that was chosen means nothing.
void SourcePane::recheckEdits() {
    constexpr std::ptrdiff_t aFewLines = 200;
    const SharedCode& last = workspace_.document().checked();
    if (last && !last->isSource)
        return;
    const bool similar = last && std::abs(std::ssize(last->text) - std::ssize(editor_.utf8())) < aFewLines;
    recheck(similar && last->result.checkedAnything ? Keep::Step : Keep::Nothing);
}

void SourcePane::followCheck() {
    const SharedCode& code = workspace_.document().checked();
    Notice hidden;
    if (!code->isSource && unsaved())
        hidden = {
            "The editor still holds unsaved text.", {{"Show It", [this] { recheck(Keep::Nothing); }}}, false};
    bench_.notices().post("hiddenSource", hidden);
    if (!code->isSource)
        return;
    if (code->text != editor_.utf8()) // What was typed while a trace was still open has not been checked.
        pause_.start();
    marks_.show(code);
    values_.ask(code->wanted, code->text);
    const auto step = workspace_.document().step();
    if (std::exchange(reveal_, false) && step && !code->findingsAt(*step).empty())
        moveCaret(code->findingsAt(*step)[0].place);
}

void SourcePane::moveCaret(const SourcePlace& place) {
    const QScopedValueRollback moving(movingCaret_, true);
    marks_.goTo(place);
}

void SourcePane::followCaret() {
    if (const auto step = movingCaret_ ? std::nullopt : marks_.stepOnLine(editor_.textCursor().position()))
        workspace_.document().select(*step);
}

void SourcePane::fix() {
    const CodeDocument& document = workspace_.document();
    std::vector<Finding> findings = marks_.findingsOnLine(editor_.textCursor().position());
    if (findings.empty() && document.step())
        std::ranges::copy(document.checked()->findingsAt(*document.step()), std::back_inserter(findings));
    for (const Finding& finding : findings)
        if (workspace_.canApply(finding))
            return workspace_.apply(finding);
}

bool SourcePane::mayDropText() {
    if (!unsaved())
        return true;
    QMessageBox question(QMessageBox::Question, "Unsaved Changes",
                         qt("Save your changes to " + file_.name + "?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

/// Asks about the text in the editor, and then about each edited file that was set aside.
bool SourcePane::mayClose() {
    while (mayDropText()) {
        const auto edited =
            std::ranges::find_if(setAside_, [](const SourceFile& file) { return !file.path.empty(); });
        if (edited == setAside_.end())
            return true;
        std::rotate(edited, edited + 1, setAside_.end());
        editor_.document()->setModified(false);
        bringBack();
    }
    return false;
}

bool SourcePane::eventFilter(QObject* /*window*/, QEvent* event) {
    if (event->type() != QEvent::Close)
        return false;
    event->setAccepted(mayClose());
    return !event->isAccepted();
}

void SourcePane::showEvent(QShowEvent* /*event*/) {
    editor_.setFocus();
}

} // namespace pitchlens
