#include "gpu/record/waiter.h"

#include <thread>

namespace pitchlens::record {

using namespace std::chrono_literals;

bool Waiter::mark(Context context) {
    if (capturing() || hasFaulted(context))
        return false;
    const auto deadline = std::chrono::steady_clock::now() + patience_;
    while (launching_ > 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            losePatience();
            return false;
        }
        std::this_thread::yield();
    }
    driver_.mark(context);
    return true;
}

void Waiter::losePatience() {
    patience_ = std::max(patience_ / 2, Duration(10));
}

Waited::State Waiter::wait(Context context, Duration limit) {
    Waited waited = driver_.waitForMark(context, limit);
    if (!waited.fault.empty() && faulted_.insert(context).second)
        newFault_ = std::move(waited.fault);
    return waited.state;
}

bool Waiter::idle(Context context) {
    if (!mark(context))
        return false;
    const Waited::State state = wait(context, patience_);
    if (state == Waited::Busy)
        losePatience();
    return state == Waited::Idle;
}

bool Waiter::idleWithin(Context context, Duration limit) {
    return mark(context) && wait(context, limit) == Waited::Idle;
}

bool Waiter::idleAtLast(Context context, std::unique_lock<std::mutex>& lock) {
    if (!mark(context))
        return false;
    Waited::State state{};
    while ((state = wait(context, 2ms)) == Waited::Busy) {
        lock.unlock();
        std::this_thread::sleep_for(200us);
        lock.lock();
        if (capturing())
            return false;
    }
    // Other threads may have queued more meanwhile.
    return state == Waited::Idle && idle(context);
}

} // namespace pitchlens::record
