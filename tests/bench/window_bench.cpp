// Times the real window on one pair of files: every gesture and every menu entry. It needs an X display.

#include "gpu/host/stopwatch.h"
#include "tests/bench/bench_inputs.h"
#include "tests/bench/timed_window.h"
#include "tests/support/files.h"
#include "widgets/qt_text.h"
#include "widgets/view_pane.h"

#include <QApplication>
#include <QLineEdit>
#include <QProcess>
#include <QScreen>
#include <QTest>

#include <thread>

namespace pitchlens {
namespace {

using test::addJob;

/// A window on the first file, compared with the second.
class Session : public test::TimedWindow {
public:
    explicit Session(const test::BenchInputs& inputs) : TimedWindow(inputs.backend), inputs_(inputs) {}

    void open() { bench().open({inputs_.files[0]}, FileRequest{inputs_.files[1]}); }

    /// Undoes whatever the last job did.
    void reset(Workspace workspace) {
        const Document& document = bench().document();
        if (!first_.inspection || !document.file(Role::Expected) ||
            document.backendChoice() != inputs_.backend ||
            document.file(Role::Actual)->layout != first_.layout()) {
            bench().document().setBackend(inputs_.backend);
            longestHold([this] { open(); });
            first_ = bench().state().sight();
        }
        if (bench().workspace() == workspace && bench().state().look() == first_.look)
            return;
        longestHold([&] {
            bench().state().change([this](Look& look) { look = first_.look; });
            bench().showWorkspace(workspace);
        });
    }

private:
    test::BenchInputs inputs_;
    Sight first_;
};

/// Whether a row through the top panes has a long run of mid greys, which only a slice has.
bool sliceIsOnScreen() {
    const QImage row = QGuiApplication::primaryScreen()->grabWindow(0, 300, 300, 900, 1).toImage();
    int greys = 0;
    for (int x = 0; x < row.width(); ++x) {
        const QRgb pixel = row.pixel(x, 0);
        greys += qRed(pixel) == qBlue(pixel) && qRed(pixel) > 50 && qRed(pixel) < 190;
    }
    return greys > 40;
}

void addStart(const test::BenchInputs& inputs) {
    addJob("start to first slice", 3, [&](benchmark::State&) {
        QProcess program;
        const Stopwatch stopwatch;
        program.start(qt((test::binaryDir() / "pitchlens").string()),
                      {qt(inputs.files[1].string()), "--backend",
                       inputs.backend == BackendChoice::Cuda ? "cuda" : "cpu"});
        while (!sliceIsOnScreen() && stopwatch.milliseconds() < 10000)
            std::this_thread::sleep_for(std::chrono::milliseconds(4));
        const double took = stopwatch.milliseconds();
        program.kill();
        program.waitForFinished();
        while (sliceIsOnScreen())
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return took;
    });
}

void addOpening(Session& session) {
    addJob("open and load", 1, [&](benchmark::State& state) {
        session.longestHold([&] { session.window().show(); });
        const Stopwatch stopwatch;
        const QObject scope;
        QObject::connect(&session.bench().document(), &Document::measured, &scope,
                         [&] { state.counters["done"] = stopwatch.milliseconds(); });
        return session.longestHold([&] { session.open(); });
    });
    addJob("type a pitch", 1, [&](benchmark::State&) {
        session.reset(Workspace::Slices);
        auto* field = session.window().findChild<QLineEdit*>("pitch");
        const Bytes wider = session.bench().state().sight().layout().pitch() + Bytes(16);
        field->selectAll();
        return session.longestHold([&] { QTest::keyClicks(field, QString::number(wider.count())); });
    });
    // The least that any frame can cost: nothing is drawn again.
    addJob("repaint", 9,
           [&](benchmark::State&) { return Session::turn([&] { session.window().update(); }); });
}

/// The mean time from a gesture to its picture, with the longest hold of the UI thread as a counter.
void addGestures(Session& session, const std::string& paneName) {
    using Gesture = void (*)(ViewPane&, int frame);
    const std::pair<const char*, Gesture> gestures[] = {
        {"step", [](ViewPane& pane,
                    int frame) { QTest::keyClick(&pane, frame < 10 ? Qt::Key_PageUp : Qt::Key_PageDown); }},
        {"drag",
         [](ViewPane& pane, int frame) {
             const QPoint from = pane.rect().center() + QPoint(frame, frame) * 4;
             QTest::mousePress(&pane, Qt::LeftButton, {}, from);
             QTest::mouseMove(&pane, from + QPoint(4, 4));
             QTest::mouseRelease(&pane, Qt::LeftButton, {}, from + QPoint(4, 4));
         }},
        {"zoom", [](ViewPane& pane, int) {
             QWheelEvent wheel(pane.rect().center(), {}, {}, {0, 120}, {}, Qt::ControlModifier,
                               Qt::NoScrollPhase, false);
             QApplication::sendEvent(&pane, &wheel);
         }}};
    for (const auto& [name, gesture] : gestures)
        addJob(fmt::format("{} in {}", name, paneName), 1,
               [&session, paneName, use = gesture](benchmark::State& state) {
                   constexpr int frames = 20;
                   session.reset(paneName == "memory" ? Workspace::Memory : Workspace::Slices);
                   auto* pane = session.window().findChild<ViewPane*>(qt(paneName));
                   double sum = 0, longest = 0;
                   for (int frame = 0; frame < frames; ++frame) {
                       const Stopwatch stopwatch;
                       longest = std::max(longest, Session::turn([&] { use(*pane, frame); }));
                       while (pane->easel().behind()) {
                           std::this_thread::sleep_for(std::chrono::microseconds(200));
                           longest = std::max(longest, Session::turn([] {}));
                       }
                       QCoreApplication::processEvents();
                       sum += stopwatch.milliseconds();
                   }
                   state.counters["longest"] = longest;
                   return sum / frames;
               });
}

void addMenuEntries(Session& session) {
    session.addMenuJobs([&session](const QAction& entry) {
        session.reset(Workspace::Slices);
        if (!entry.isEnabled())
            session.reset(Workspace::Memory);
    });
}

} // namespace
} // namespace pitchlens

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): tests/bench/run shows the message
    using namespace pitchlens;
    const test::BenchInputs inputs(argc, argv);
    const QApplication application(argc, argv);
    addStart(inputs);
    Session session(inputs);
    addOpening(session);
    for (const char* pane : {"xy", "xz", "yz", "3d", "memory"})
        addGestures(session, pane);
    addMenuEntries(session);
    benchmark::RunSpecifiedBenchmarks();
}
