// Times the Code workspace on a source file and a trace. It needs an X display.

#include "tests/bench/bench_inputs.h"
#include "tests/bench/timed_window.h"
#include "widgets/qt_text.h"

#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>

namespace pitchlens {
namespace {

using test::addJob;
using test::TimedWindow;

void addAct(TimedWindow& timed, const std::string& name, const std::function<void()>& act) {
    addJob(name, 1, [&timed, act](benchmark::State&) { return timed.longestHold(act); });
}

void addBrowsing(TimedWindow& timed, const std::string& kind, const std::filesystem::path& path) {
    addAct(timed, "open " + kind, [&timed, path] { timed.bench().open({path}); });
    addAct(timed, "next step of " + kind,
           [&timed] { QTest::keyClick(timed.window().findChild<QTableView*>("steps"), Qt::Key_Down); });
}

void addJobs(TimedWindow& timed, const std::filesystem::path& source, const std::filesystem::path& trace) {
    addJob("repaint", 9,
           [&](benchmark::State&) { return TimedWindow::turn([&] { timed.window().update(); }); });
    addBrowsing(timed, "a trace", trace);
    addBrowsing(timed, "source", source);
    auto* editor = timed.window().findChild<QPlainTextEdit*>("sourceEditor");
    addAct(timed, "type a key", [editor] { QTest::keyClick(editor, Qt::Key_Space); });
    addAct(timed, "scroll the source", [editor] { QTest::keyClick(editor, Qt::Key_PageDown); });
    QApplication::clipboard()->setText(qt(test::readFile(source)));
    timed.addMenuJobs([&timed, editor, source](const QAction&) {
        if (timed.bench().workspace() != Workspace::Code || editor->blockCount() < 2)
            timed.longestHold([&] { timed.bench().open({source}); });
    });
}

} // namespace
} // namespace pitchlens

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): tests/bench/run shows the message
    using namespace pitchlens;
    const test::BenchInputs inputs(argc, argv);
    const QApplication application(argc, argv);
    test::TimedWindow timed(inputs.backend);
    timed.longestHold([&] { timed.window().show(); });
    addJobs(timed, inputs.files[0], inputs.files[1]);
    benchmark::RunSpecifiedBenchmarks();
}
