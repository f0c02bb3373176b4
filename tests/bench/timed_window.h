#pragma once

#include "app/window/main_window.h"
#include "tests/support/files.h"

#include <QTimer>

namespace pitchlens::test {

/// A real window of 1920 x 1080 with fresh settings, which rejects every dialog. Times are in milliseconds.
class TimedWindow {
public:
    explicit TimedWindow(BackendChoice backend);

    MainWindow& window() { return *window_; }
    Workbench& bench() { return window_->bench(); }
    /// Registers a job for each menu entry but Quit and the examples. `prepare` comes first, and is not
    /// timed.
    void addMenuJobs(const std::function<void(const QAction&)>& prepare);

    /// An act and the painting that follows it.
    static double turn(const std::function<void()>& act);
    /// The longest that the UI thread is held, from an act until the whole process is at rest.
    double longestHold(const std::function<void()>& act);

private:
    /// An entry that this ticks is unticked again.
    double longestHold(QAction& entry);

    TempDir settings_;
    std::unique_ptr<MainWindow> window_;
    QTimer closer_;
};

} // namespace pitchlens::test
