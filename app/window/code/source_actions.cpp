#include "app/examples/examples.h"
#include "app/window/code/copy_form.h"
#include "app/window/code/source_pane.h"
#include "app/window/parts.h"

#include <QApplication>
#include <QClipboard>
#include <QMainWindow>
#include <QMenu>

namespace pitchlens {
namespace {

void addWaysIn(Workbench& bench, SourcePane& pane) {
    const auto open = [&](const SourceFile& file) {
        bench.notices().clear("example");
        pane.open(file);
    };
    bench.addAction(Menu::File,
                    {"pasteCode", "&New Code", "Open an empty editor, to paste or type CUDA code into",
                     QKeySequence::New, Needs::Nothing},
                    [open] { open({}); });
    // A text field that has the focus keeps this key for itself.
    bench.addAction(Menu::Edit,
                    {"checkClipboard", "Paste and Chec&k Code",
                     "Check the CUDA code that is on the clipboard", Qt::CTRL | Qt::Key_V, Needs::Nothing},
                    [open] { open({.text = QApplication::clipboard()->text().remove('\r').toStdString()}); });
    const auto write = [&bench, open] {
        showCopyForm(bench.window(),
                     [open](const std::string& code) { open({.name = "Generated code", .text = code}); });
    };
    const ActionSpec spec{"writeCopy",
                          "&Write a Copy for Me...",
                          "Describe a copy, and get the code for it",
                          {},
                          Needs::Nothing};
    pane.addButton(bench.addAction(Menu::File, spec, write), "Write It for Me...");

    bench.addFileOpener([&](const std::filesystem::path& path) {
        if (!SourceFile::hasSourceName(path))
            return false;
        try {
            pane.open(SourceFile::read(path));
        } catch (const Error& error) {
            bench.report(error.what());
        }
        return true;
    });
    bench.addExampleOpener([&pane](const Example& example) {
        if (!example.source.empty())
            pane.open({.name = "Example " + example.name, .text = example.source});
        return !example.source.empty();
    });
}

void addEditing(Workbench& bench, SourcePane& pane) {
    QAction* save = bench.addAction(
        Menu::File,
        {"saveSource", "Sa&ve Code", "Write the code to its file", QKeySequence::Save, Needs::Nothing},
        [&pane] { pane.save(); });
    QAction* saveAs = bench.addAction(
        Menu::File,
        {"saveSourceAs", "Save Code &As...", "Write the code to another file", {}, Needs::Nothing},
        [&pane] { pane.saveAs(); });
    QAction* fix =
        bench.addAction(Menu::Edit,
                        {"fixCode", "Apply the &Fix", "Make the fix for this line or the chosen step",
                         Qt::ALT | Qt::Key_Return, Needs::Nothing},
                        [&pane] { pane.fix(); });
    pane.addButton(save, "Save");
    pane.addButton(saveAs, "Save As...");

    CodeDocument& document = codeWorkspace(bench).document();
    const auto enable = [=, &bench, &document] {
        const bool inCode = bench.workspace() == Workspace::Code;
        const SharedCode& code = document.checked();
        for (QAction* action : {save, saveAs})
            action->setEnabled(inCode && (!code || code->isSource));
        fix->setEnabled(inCode && code && !code->result.findings.empty());
    };
    QObject::connect(&bench, &Workbench::workspaceChanged, &pane, enable);
    QObject::connect(&document, &CodeDocument::changed, &pane, enable);
}

} // namespace

void addSourcePane(Workbench& bench) {
    CodeWorkspace& workspace = codeWorkspace(bench);
    auto* pane = new SourcePane(bench, workspace);
    workspace.setEditor(pane);
    bench.menu(Menu::File).addSeparator();
    addWaysIn(bench, *pane);
    addEditing(bench, *pane);
    bench.menu(Menu::File).addSeparator();
    bench.menu(Menu::Edit).addSeparator();
}

} // namespace pitchlens
