#include "widgets/background_job.h"

#include <condition_variable>
#include <queue>
#include <sys/resource.h>
#include <thread>
#include <utility>

namespace pitchlens {

struct BackgroundJob::Worker {
    std::mutex mutex;
    std::condition_variable wake;
    Work waiting;
    std::shared_ptr<Progress> progress;
    /// Handed over under our own lock, which ThreadSanitizer sees. It does not see Qt's.
    std::queue<std::function<void()>> deliveries;
    bool closing = false;
    std::thread thread;
};

BackgroundJob::BackgroundJob(QObject* parent) : QObject(parent), worker_(std::make_unique<Worker>()) {
    connect(this, &BackgroundJob::delivered, this, &BackgroundJob::takeDelivery, Qt::QueuedConnection);
}

BackgroundJob::~BackgroundJob() {
    if (current_)
        current_->cancel();
    {
        const std::lock_guard lock(worker_->mutex);
        worker_->closing = true;
    }
    worker_->wake.notify_one();
    if (worker_->thread.joinable())
        worker_->thread.join();
}

void BackgroundJob::start(Work work) {
    if (current_)
        current_->cancel();
    current_ = std::make_shared<Progress>();
    {
        const std::lock_guard lock(worker_->mutex);
        worker_->waiting = std::move(work);
        worker_->progress = current_;
    }
    worker_->wake.notify_one();
    if (!worker_->thread.joinable())
        worker_->thread = std::thread([this] { serve(); });
    emit busyChanged();
}

void BackgroundJob::cancel() {
    if (const auto running = std::exchange(current_, nullptr)) {
        running->cancel();
        emit busyChanged();
    }
}

void BackgroundJob::serve() {
    // On Linux this is the thread's own priority. With few cores, the UI thread would otherwise wait its
    // turn.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
    for (;;) {
        std::unique_lock lock(worker_->mutex);
        worker_->wake.wait(lock, [this] { return worker_->closing || worker_->waiting; });
        if (worker_->closing)
            return;
        const Work work = std::exchange(worker_->waiting, nullptr);
        const std::shared_ptr<Progress> progress = worker_->progress;
        lock.unlock();
        runOne(work, progress);
    }
}

void BackgroundJob::takeDelivery() {
    std::unique_lock lock(worker_->mutex);
    const std::function<void()> delivery = std::move(worker_->deliveries.front());
    worker_->deliveries.pop();
    lock.unlock();
    delivery();
}

void BackgroundJob::runOne(const Work& work, const std::shared_ptr<Progress>& progress) {
    const Deliver deliver = [this, progress](std::function<void()> onUiThread) {
        const std::lock_guard lock(worker_->mutex);
        worker_->deliveries.emplace([progress, onUiThread = std::move(onUiThread)] {
            if (!progress->cancelled())
                onUiThread();
        });
        emit delivered(QPrivateSignal());
    };
    const auto report = [&](const QString& message) { deliver([this, message] { emit failed(message); }); };
    try {
        progress->advance(0);
        work(*progress, deliver);
    } catch (const std::bad_alloc&) {
        report("out of memory");
    } catch (const std::exception& error) {
        report(QString::fromUtf8(error.what())); // A cancelled request's report is dropped like the rest.
    }
    deliver([this] {
        current_.reset();
        emit busyChanged();
    });
}

} // namespace pitchlens
