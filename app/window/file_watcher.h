#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

#include <functional>
#include <vector>

namespace pitchlens {

/// Tells of files that have changed, once their writer has left them alone for a moment.
class FileWatcher : public QObject {
public:
    struct Change {
        QString name;
        qint64 sizeBefore = 0, size = 0; ///< Negative where there is no file.

        bool deleted() const { return size < 0; }
    };
    /// It gets each file that has changed or is gone.
    using Listener = std::function<void(const std::vector<Change>&)>;

    explicit FileWatcher(Listener listener);

    /// Watches these and no others. False if they are the ones that it was watching.
    bool watch(const QStringList& paths);

private:
    struct Stamp {
        qint64 size = -1;
        QDateTime written, replaced;

        explicit Stamp(const QString& path);
        bool operator==(const Stamp&) const = default;
    };

    void restart();
    void settle();

    Listener listener_;
    QFileSystemWatcher watcher_;
    QTimer quiet_;
    QStringList paths_;
    std::vector<Stamp> stamps_;
};

} // namespace pitchlens
