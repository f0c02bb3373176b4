#include "app/window/file_watcher.h"
#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "widgets/qt_text.h"

namespace pitchlens {
namespace {

/// Reloads the open volumes when their files change.
class VolumeReloading : public QObject {
public:
    explicit VolumeReloading(Workbench& bench) : QObject(&bench.notices()), bench_(bench) {
        connect(&bench.document(), &Document::changed, this, &VolumeReloading::follow);
        connect(&bench.document(), &Document::opened, this, [this] { bench_.notices().clear("watch"); });
    }

private:
    std::vector<const VolumeFile*> filesOnDisk() const {
        std::vector<const VolumeFile*> files;
        for (const Role role : {Role::Actual, Role::Expected})
            if (const VolumeFile* file = bench_.document().file(role); file && !file->path.empty())
                files.push_back(file);
        return files;
    }

    void follow() {
        QStringList paths;
        for (const VolumeFile* file : filesOnDisk()) {
            paths << qt(file->path.string());
            for (const std::filesystem::path& data : file->dataFiles)
                paths << qt(data.string());
        }
        if (!watcher_.watch(paths))
            return;
        bench_.notices().clear("watch");
        // A file may have changed between being opened and being watched.
        try {
            for (const VolumeFile* file : filesOnDisk())
                file->bytes->verify();
        } catch (const Error&) {
            QTimer::singleShot(0, this, [this] { bench_.document().reload(); });
        }
    }

    void reload(const std::vector<FileWatcher::Change>& changes) {
        QString news;
        for (const FileWatcher::Change& file : changes) {
            if (file.deleted())
                return bench_.notices().post(
                    "watch",
                    {file.name + " was deleted. This is what it held; it reloads if it comes back."});
            if (file.size < file.sizeBefore)
                news = file.name +
                       qformat(" was truncated from {} to {} bytes while open.", file.sizeBefore, file.size);
        }
        bench_.notices().post("watch", {news});
        bench_.document().reload();
    }

    Workbench& bench_;
    FileWatcher watcher_{[this](const auto& changes) { reload(changes); }};
};

} // namespace

void addVolumeReloading(Workbench& bench) {
    new VolumeReloading(bench);
}

} // namespace pitchlens
