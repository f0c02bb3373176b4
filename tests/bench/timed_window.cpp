#include "tests/bench/timed_window.h"

#include "gpu/host/stopwatch.h"
#include "tests/bench/bench_inputs.h"

#include <QAction>
#include <QCoreApplication>
#include <QDialog>

#include <thread>

namespace pitchlens::test {

TimedWindow::TimedWindow(BackendChoice backend) {
    qputenv("XDG_CONFIG_HOME", settings_.path().c_str());
    window_ = std::make_unique<MainWindow>(backend, backend == BackendChoice::Cuda ? Presentation::Interop
                                                                                   : Presentation::Widget);
    window_->resize(1920, 1080);
    // A timer reaches the dialogs that run an event loop of their own too.
    QObject::connect(&closer_, &QTimer::timeout, [this] {
        for (QDialog* dialog : window_->findChildren<QDialog*>())
            dialog->reject();
    });
    closer_.start(5);
}

void TimedWindow::addMenuJobs(const std::function<void(const QAction&)>& prepare) {
    for (QAction* entry : window_->findChildren<QAction*>()) {
        const QString name = entry->objectName();
        if (name.isEmpty() || name.startsWith("_q") || name == "quit" || name.startsWith("example:"))
            continue;
        addJob("menu: " + name.toStdString(), 1, [=, this](benchmark::State& state) {
            prepare(*entry);
            state.counters["disabled"] = !entry->isEnabled();
            return entry->isEnabled() ? longestHold(*entry) : 0;
        });
    }
}

double TimedWindow::turn(const std::function<void()>& act) {
    const Stopwatch stopwatch;
    act();
    QCoreApplication::processEvents();
    return stopwatch.milliseconds();
}

double TimedWindow::longestHold(const std::function<void()>& act) {
    // Longer than the pauses after which typing is checked and a picture is refined.
    constexpr double restTime = 140;
    double longest = turn(act);
    for (bool busy = true; busy;) {
        const std::clock_t before = std::clock();
        for (const Stopwatch spell; spell.milliseconds() < restTime;) {
            longest = std::max(longest, turn([] {}));
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        busy = bench().document().progress() || std::clock() - before > CLOCKS_PER_SEC / 25;
    }
    return longest;
}

double TimedWindow::longestHold(QAction& entry) {
    const bool wasChecked = entry.isChecked();
    const double hold = longestHold([&] { entry.trigger(); });
    return entry.isChecked() == wasChecked ? hold : std::max(hold, longestHold([&] { entry.trigger(); }));
}

} // namespace pitchlens::test
