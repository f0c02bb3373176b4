#include "app/window/file_watcher.h"

#include <QFileInfo>

namespace pitchlens {

FileWatcher::Stamp::Stamp(const QString& path) {
    if (const QFileInfo file(path); file.exists()) {
        size = file.size();
        written = file.lastModified();
        replaced = file.metadataChangeTime();
    }
}

FileWatcher::FileWatcher(Listener listener) : listener_(std::move(listener)) {
    quiet_.setSingleShot(true);
    quiet_.setInterval(200);
    connect(&quiet_, &QTimer::timeout, this, &FileWatcher::settle);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { quiet_.start(); });
    // A file that is replaced, or deleted and made again, shows only in its folder. A busy folder must not
    // keep putting the reload off.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!quiet_.isActive())
            quiet_.start();
    });
}

bool FileWatcher::watch(const QStringList& paths) {
    if (std::exchange(paths_, paths) == paths)
        return false;
    restart();
    return true;
}

void FileWatcher::restart() {
    stamps_ = std::vector<Stamp>(paths_.begin(), paths_.end());
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
        watcher_.removePaths(watched);
    for (const QString& path : paths_)
        watcher_.addPaths({path, QFileInfo(path).absolutePath()});
}

void FileWatcher::settle() {
    if (stamps_ == std::vector<Stamp>(paths_.begin(), paths_.end()))
        return;
    const std::vector<Stamp> before = stamps_;
    restart();
    std::vector<Change> changes;
    for (qsizetype i = 0; i < paths_.size(); ++i)
        if (stamps_[i] != before[i] || stamps_[i].size < 0)
            changes.push_back({QFileInfo(paths_[i]).fileName(), before[i].size, stamps_[i].size});
    if (!changes.empty())
        listener_(changes);
}

} // namespace pitchlens
