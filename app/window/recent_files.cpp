#include "app/window/recent_files.h"

#include "app/window/settings.h"

#include <QFileInfo>

namespace pitchlens {

QStringList recentFiles() {
    return keptSetting("recent/files").toStringList();
}

void addRecentFile(const QString& path) {
    constexpr int kept = 10;
    const QFileInfo file(path);
    if (!file.isFile())
        return;
    changeSettings([newest = file.absoluteFilePath()](QSettings& settings) {
        QStringList paths = settings.value("recent/files").toStringList();
        paths.removeAll(newest);
        paths.prepend(newest);
        settings.setValue("recent/files", QStringList(paths.mid(0, kept)));
    });
}

} // namespace pitchlens
