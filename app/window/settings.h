#pragma once

#include <QSettings>

#include <functional>

namespace pitchlens {

/// Changes the settings off the UI thread, in order. QSettings waits for the disk, which a simulation may be
/// keeping busy.
void changeSettings(std::function<void(QSettings&)> change);
void keepSetting(const QString& key, const QVariant& value);
void finishSettings();
/// Waits for any change that is under way.
QVariant keptSetting(const QString& key);

} // namespace pitchlens
