#include "app/window/parts.h"
#include "app/window/settings.h"
#include "app/window/workbench.h"
#include "widgets/theme.h"

#include <QActionGroup>
#include <QMenu>

namespace pitchlens {

void addThemeMenu(Workbench& bench) {
    constexpr const char* setting = "window/theme";
    bench.menu(Menu::View).addSeparator();
    QMenu* menu = bench.menu(Menu::View).addMenu("&Theme");
    menu->setToolTipsVisible(true);
    auto* group = new QActionGroup(menu);
    const QVariant value = keptSetting(setting);
    const QString kept = value.isValid() ? value.toString() : "system";
    const auto add = [&](const QString& word, const QString& text, const QString& toolTip, Theme theme) {
        QAction* action = bench.addAction(*menu, {word + "Theme", text, toolTip, {}, Needs::Nothing}, [=] {
            keepSetting(setting, word);
            applyTheme(theme);
        });
        group->addAction(action)->setCheckable(true);
        action->setChecked(word == kept);
        if (word == kept && theme != Theme::System)
            applyTheme(theme);
    };
    add("system", "&System", "Take the colours that the desktop gives to Qt", Theme::System);
    add("light", "&Light", "Dark text on a light ground", Theme::Light);
    add("dark", "&Dark", "Light text on a dark ground", Theme::Dark);
}

} // namespace pitchlens
