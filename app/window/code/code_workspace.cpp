#include "app/window/code/code_workspace.h"

#include "app/window/code/buffer_inputs.h"
#include "app/window/code/code_parts.h"
#include "app/window/parts.h"
#include "app/window/settings.h"
#include "gpu/host/as_text.h"
#include "gpu/trace/replay/replay.h"
#include "gpu/trace/trace_reader.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"
#include "widgets/theme.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QSplitter>

#include <fstream>

namespace pitchlens {
namespace {

bool isTrace(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path, unreadable))
        return false;
    std::string start(4096, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    const auto has = [&](const char* key) { return start.find(key) != std::string::npos; };
    return path.extension() == ".jsonl" ||
           (looksLikeTrace(start) && (has("\"call\"") || has("\"pitchlens_trace\"")));
}

/// Gives it the shares that the user last dragged it to, and keeps those that come.
QSplitter* remembered(const QString& name, QSplitter* splitter) {
    const QString setting = "window/splitters/" + name;
    splitter->setObjectName(name + "Splitter");
    splitter->restoreState(keptSetting(setting).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [=] { keepSetting(setting, splitter->saveState()); });
    return splitter;
}

QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> shares) {
    auto* made = new QSplitter(orientation);
    made->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, share] : shares) {
        made->addWidget(widget);
        sizes << share * 1000;
    }
    made->setSizes(sizes);
    return made;
}

QWidget* column(QWidget* main, QLayout* below) {
    auto* made = new QWidget;
    auto* layout = new QVBoxLayout(made);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(main, 1);
    below->setContentsMargins(6, 2, 6, 2);
    layout->addLayout(below);
    return made;
}

} // namespace

QColor colourOf(Severity severity) {
    constexpr Ink bySeverity[] = {inks::note, inks::warning, inks::error};
    return bySeverity[static_cast<int>(severity)].now();
}

CodeWorkspace::CodeWorkspace(Workbench& bench)
    : bench_(bench), left_(splitter(Qt::Vertical, {{makeStepsTable(*this), 1}})), tools_(new QHBoxLayout),
      summary_(plainLabel("codeSummary")) {
    tools_->addWidget(makeBufferChooser(*this));
    tools_->addStretch();
    QSplitter* ends = splitter(Qt::Horizontal, {{makeEndPanel(*this, CopyEnd::Source), 1},
                                                {makeEndPanel(*this, CopyEnd::Destination), 1}});
    QWidget* right =
        column(remembered("card", splitter(Qt::Vertical, {{makeStepCard(*this), 1}, {ends, 3}})), tools_);
    auto* footer = new QHBoxLayout;
    footer->addWidget(summary_);
    QWidget* left = column(
        remembered("findings", splitter(Qt::Vertical, {{left_, 4}, {makeFindingsTable(*this), 1}})), footer);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(remembered("columns", splitter(Qt::Horizontal, {{left, 1}, {right, 1}})));

    connect(&bench.document(), &Document::opened, this, [this] { bench_.state().setBox(std::nullopt); });
    connect(&bench, &Workbench::workspaceChanged, this, &CodeWorkspace::nameWindow);
    connect(&bench.document(), &Document::changed, this, &CodeWorkspace::nameWindow);
    connect(&document_, &CodeDocument::failed, &bench, &Workbench::report);
    connect(&document_, &CodeDocument::failed, this, &CodeWorkspace::watchOpenTrace);
    connect(&document_, &CodeDocument::changed, this, &CodeWorkspace::followDocument);
    followDocument();
}

CodeWorkspace::~CodeWorkspace() {
    // The pieces refer to the document, which would otherwise go before them.
    document_.disconnect();
    delete layout()->itemAt(0)->widget();
}

void CodeWorkspace::followDocument() {
    const SharedCode& code = document_.checked();
    if (editor_ != nullptr)
        editor_->setVisible(!code || code->isSource);
    summary_->setText(code ? qt(code->name + ": " + summaryOf(code->result))
                           : "Open CUDA source or a trace to check its copies.");
    Notice tried;
    if (code && code->beforeFix)
        tried = {qt("This is " + code->name + " with a fix made. Its file has not changed."),
                 {{"Undo", [this] { document_.undoFix(); }}},
                 false};
    bench_.notices().post("triedFix", tried);
    bench_.notices().clear("traceDeleted");
    watchOpenTrace();
    nameWindow();
}

void CodeWorkspace::nameWindow() {
    const Inputs* volume = bench_.document().inputs();
    const SharedCode& code = document_.checked();
    const std::string shown = bench_.workspace() == Workspace::Code && code ? code->name
                              : volume != nullptr                           ? volume->name()
                                                                            : "";
    bench_.window().setWindowTitle(shown.empty() ? "pitchlens"
                                                 : qt(shown).replace("[*]", "[*][*]") + " - pitchlens");
}

std::function<std::optional<DeviceProfile>()> CodeWorkspace::gpuFinder() const {
    return [backend = bench_.document().backendChoice()] {
        return backend == BackendChoice::Cpu ? std::nullopt : presentGpu();
    };
}

void CodeWorkspace::openTrace(const std::filesystem::path& path) {
    readTraceFile(path, CodeDocument::Keep::Nothing);
    bench_.showWorkspace(Workspace::Code);
}

void CodeWorkspace::watchOpenTrace() {
    const SharedCode& code = document_.checked();
    watched_ = code && !code->isSource ? code->path : std::filesystem::path();
    watcher_.watch(watched_.empty() ? QStringList() : QStringList(qt(watched_.string())));
}

void CodeWorkspace::reloadTrace(const FileWatcher::Change& change) {
    if (change.deleted())
        return bench_.notices().post(
            "traceDeleted",
            {change.name + " was deleted. This is what it held; it reloads if it comes back."});
    bench_.notices().clear("failure");
    const SharedCode& code = document_.checked();
    // Where nothing was wrong, the step that was chosen matters less than what is wrong now.
    const bool keep = code && code->path == watched_ && !code->result.findings.empty();
    readTraceFile(watched_, keep ? CodeDocument::Keep::Step : CodeDocument::Keep::Nothing);
}

void CodeWorkspace::readTraceFile(const std::filesystem::path& path, CodeDocument::Keep keep) {
    // Watched from before it is read, so that no change is missed.
    watched_ = path;
    watcher_.watch({qt(path.string())});
    const auto read = [path, gpu = gpuFinder()](Progress&) {
        const SharedBytes bytes = mapFile(path);
        CheckedCode code{.name = path.filename(), .path = path};
        code.trace = readTrace(asText(bytes->span()), code.name);
        code.result = check(code.trace, code.trace.device ? std::nullopt : gpu());
        return code;
    };
    document_.show(read, keep);
}

void CodeWorkspace::openBuffer(BufferId buffer, Workspace where) {
    const SharedCode code = document_.checked();
    const StepIndex step = *document_.step();
    const auto showBox = [=, this] {
        ViewState& state = bench_.state();
        const auto box = boxIn(*code, step, buffer, state.sight().layout());
        state.setBox(box);
        if (box)
            state.moveCursor(box->pos);
        bench_.showWorkspace(where);
    };
    // The look is adjusted only if no other volume has been asked for since.
    Document& volumes = bench_.document();
    volumes.show([=](Progress& progress) { return bufferAfter(*code, step, buffer, progress); },
                 Document::Keep::Nothing,
                 [=, this, &volumes](Look&) {
                     connect(&volumes, &Document::opened, this, showBox, Qt::SingleShotConnection);
                 });
}

void CodeWorkspace::setEditor(QWidget* editor) {
    editor_ = editor;
    left_->insertWidget(0, editor);
    left_->setSizes({3000, 1000});
    remembered("editor", left_);
    followDocument();
}

void CodeWorkspace::addTool(QWidget* tool) {
    tools_->addWidget(tool);
}

bool CodeWorkspace::canApply(const Finding& finding) const {
    const CheckedCode& code = *document_.checked();
    // A recording's statuses and snapshots would no longer be those of its steps.
    return code.isSource ? textFixer_ && !finding.fix.textEdits.empty()
                         : finding.fix.changesSteps() && !code.trace.recording;
}

void CodeWorkspace::apply(const Finding& finding) {
    document_.checked()->isSource ? textFixer_(finding) : document_.tryFix(finding);
}

CodeWorkspace& codeWorkspace(Workbench& bench) {
    return *bench.window().findChild<CodeWorkspace*>();
}

void addCodeWorkspace(Workbench& bench) {
    auto* workspace = new CodeWorkspace(bench);
    bench.addWorkspace(Workspace::Code, workspace);
    bench.addFileOpener([workspace](const std::filesystem::path& path) {
        const bool trace = isTrace(path);
        if (trace)
            workspace->openTrace(path);
        return trace;
    });
}

} // namespace pitchlens
