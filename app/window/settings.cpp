#include "app/window/settings.h"

#include <future>

namespace pitchlens {
namespace {

/// Only the UI thread touches it.
std::future<void> lastChange;

} // namespace

void changeSettings(std::function<void(QSettings&)> change) {
    lastChange = std::async(std::launch::async,
                            [change = std::move(change), earlier = std::move(lastChange)]() mutable {
                                earlier = {}; // Dropping it waits for it.
                                QSettings settings;
                                change(settings);
                            });
}

void keepSetting(const QString& key, const QVariant& value) {
    changeSettings([=](QSettings& settings) { settings.setValue(key, value); });
}

void finishSettings() {
    lastChange = {};
}

QVariant keptSetting(const QString& key) {
    finishSettings();
    return QSettings().value(key);
}

} // namespace pitchlens
