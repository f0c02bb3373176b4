#include "widgets/theme.h"

#include <QApplication>
#include <QToolTip>
#include <QWidget>

#include <utility>

namespace pitchlens {
namespace {

struct RoleColour {
    QPalette::ColorRole role;
    Ink colour;
};

QPalette paletteOf(bool dark) {
    constexpr Ink text{0x16181C, 0xE4E6EA}, ground{0xEFEFEF, 0x33363C}, disabled{0x9A9DA3, 0x7C818A};
    constexpr RoleColour colours[] = {{QPalette::Window, ground},
                                      {QPalette::WindowText, text},
                                      {QPalette::Base, {0xFFFFFF, 0x222429}},
                                      {QPalette::AlternateBase, {0xF7F7F7, 0x2B2E33}},
                                      {QPalette::Text, text},
                                      {QPalette::PlaceholderText, {0x6B7078, 0x9AA0AA}},
                                      {QPalette::Button, {0xEFEFEF, 0x41454C}},
                                      {QPalette::ButtonText, text},
                                      {QPalette::BrightText, {0xFFFFFF, 0xFFFFFF}},
                                      {QPalette::Light, {0xFFFFFF, 0x50555D}},
                                      {QPalette::Midlight, {0xCACACA, 0x464A52}},
                                      {QPalette::Mid, {0xB8B8B8, 0x5C616A}},
                                      {QPalette::Dark, {0x9F9F9F, 0x1C1E22}},
                                      {QPalette::Shadow, {0x767676, 0x101113}},
                                      {QPalette::Highlight, {0x2878B5, 0x3580C4}},
                                      {QPalette::HighlightedText, {0xFFFFFF, 0xFFFFFF}},
                                      {QPalette::Link, inks::note},
                                      {QPalette::ToolTipBase, {0xFFFFDC, 0x222429}},
                                      {QPalette::ToolTipText, text}};
    const auto pick = [dark](Ink ink) { return QColor(dark ? ink.onDark : ink.onLight); };
    QPalette palette;
    for (const auto& [role, colour] : colours)
        palette.setColor(role, pick(colour));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, pick(disabled));
    palette.setColor(QPalette::Disabled, QPalette::Base, pick(ground));
    return palette;
}

class ThemeFollower : public QObject {
public:
    ThemeFollower(QWidget& widget, std::function<void()> recolour)
        : QObject(&widget), recolour_(std::move(recolour)) {
        widget.installEventFilter(this);
    }

private:
    bool eventFilter(QObject* /*widget*/, QEvent* event) override {
        if (event->type() == QEvent::PaletteChange && std::exchange(dark_, themeIsDark()) != themeIsDark())
            recolour_();
        return false;
    }

    std::function<void()> recolour_;
    bool dark_ = themeIsDark();
};

} // namespace

void applyTheme(Theme theme) {
    // A palette with no colour set gives the choice back to the platform.
    QApplication::setPalette(theme == Theme::System ? QPalette() : paletteOf(theme == Theme::Dark));
    QToolTip::setPalette(QApplication::palette());
}

bool themeIsDark() {
    return QApplication::palette().color(QPalette::Base).lightness() < 128;
}

void onThemeChange(QWidget& widget, std::function<void()> recolour) {
    new ThemeFollower(widget, std::move(recolour));
}

} // namespace pitchlens
