#pragma once

#include <QColor>

#include <functional>

class QWidget;

namespace pitchlens {

enum class Theme { System, Light, Dark };

/// Sets the whole application's palette. The views keep their dark ground in any theme.
void applyTheme(Theme theme);
bool themeIsDark();
/// Calls `recolour` each time that the widget goes from light to dark or back.
void onThemeChange(QWidget& widget, std::function<void()> recolour);

/// A colour of text that the palette has no role for.
struct Ink {
    QRgb onLight, onDark;

    QColor now() const { return themeIsDark() ? onDark : onLight; }
};

namespace inks {
inline constexpr Ink note{0x1565C0, 0x8AB4F8}, warning{0x9A5B00, 0xFFC46B}, error{0xB3261E, 0xFF8A80};
} // namespace inks

} // namespace pitchlens
