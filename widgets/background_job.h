#pragma once

#include "gpu/host/progress.h"

#include <QObject>

#include <functional>
#include <memory>

namespace pitchlens {

/// Runs one kind of work off the UI thread. The newest request wins: it cancels the one that is running,
/// replaces any that waits, and nothing that those deliver arrives.
class BackgroundJob : public QObject {
    Q_OBJECT
public:
    /// Has a function called on the UI thread, unless the request is stale by then.
    using Deliver = std::function<void(std::function<void()>)>;
    /// Runs on the job's thread, so it captures values, never widgets' state.
    using Work = std::function<void(Progress& progress, const Deliver& deliver)>;

    explicit BackgroundJob(QObject* parent = nullptr);
    /// Cancels, and waits for the thread.
    ~BackgroundJob() override;

    void start(Work work);
    void cancel();
    /// Null unless the newest request is still under way.
    const Progress* progress() const { return current_.get(); }
    bool busy() const { return current_ != nullptr; }

signals:
    /// The work threw, and this is its message.
    void failed(const QString& message);
    void busyChanged();
    void delivered(QPrivateSignal);

private:
    struct Worker;
    void serve();
    void takeDelivery();
    void runOne(const Work& work, const std::shared_ptr<Progress>& progress);

    std::shared_ptr<Progress> current_;
    std::unique_ptr<Worker> worker_;
};

} // namespace pitchlens
