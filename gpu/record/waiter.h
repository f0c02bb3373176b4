#pragma once

#include "gpu/record/driver.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

namespace pitchlens::record {

/// Waits for the program's GPU work, but never so as to hang it: a kernel may be waiting in turn for
/// something that the program has yet to do.
class Waiter {
public:
    using Duration = std::chrono::milliseconds;

    explicit Waiter(Driver& driver) : driver_(driver) {}

    /// Whether the context's work finished soon enough. Each time it does not, patience halves.
    bool idle(Context context);
    bool idleWithin(Context context, Duration limit);
    /// Waits however long it takes, for a call that would do so anyway. Lets other threads in meanwhile.
    bool idleAtLast(Context context, std::unique_lock<std::mutex>& lock);

    /// Waiting for a context would ruin a graph capture, so nothing is idle during one.
    void beginCapture() { ++captures_; }
    void endCapture() { captures_ = std::max(captures_ - 1, 0); }
    bool capturing() const { return captures_ > 0; }

    /// A kernel that another thread is about to launch could land after the mark, fill the GPU, and hold up a
    /// scan until that thread goes on, which it cannot while the recorder is locked. So a mark waits for such
    /// launches to be made. endLaunch() needs no lock.
    void beginLaunch() { ++launching_; }
    void endLaunch() { --launching_; }

    bool hasFaulted(Context context) const { return faulted_.contains(context); }
    bool hasNewFault() const { return !newFault_.empty(); }
    /// The error that has ended a context since the last call, or nothing.
    std::string takeFault() { return std::exchange(newFault_, {}); }
    void forget(Context context) { faulted_.erase(context); }

private:
    bool mark(Context context);
    void losePatience();
    Waited::State wait(Context context, Duration limit);

    Driver& driver_;
    Duration patience_{1000};
    int captures_ = 0;
    std::atomic<int> launching_ = 0;
    std::set<Context> faulted_;
    std::string newFault_;
};

} // namespace pitchlens::record
