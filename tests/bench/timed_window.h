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
    /// All but Quit and the examples.
    QList<QAction*> menuEntries() const;

    /// An act and the painting that follows it.
    static double turn(const std::function<void()>& act);
    /// The longest that the UI thread is held, from an act until the whole process is at rest.
    double longestHold(const std::function<void()>& act);
    /// The same for a menu entry. One that is ticked by it is unticked again.
    double longestHold(QAction& entry);

private:
    TempDir settings_;
    std::unique_ptr<MainWindow> window_;
    QTimer closer_;
};

} // namespace pitchlens::test
