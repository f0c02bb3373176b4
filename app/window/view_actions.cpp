#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "widgets/view_pane.h"

#include <QMenu>

namespace pitchlens {
namespace {

QAction* addGesture(Workbench& bench, Menu menu, const ActionSpec& spec,
                    const std::function<void(const View&, const Stage&, Look&)>& gesture) {
    return bench.addAction(menu, spec, [&bench, gesture] {
        if (ViewPane* pane = bench.activePane())
            pane->apply([&](const Stage& stage, Look& look) { gesture(pane->view(), stage, look); });
    });
}

auto zoomBy(double factor) {
    return [factor](const View& view, const Stage& stage, Look& look) {
        view.zoom(stage, factor, view.zoomCentre(stage), look);
    };
}

auto stepBy(int slices) {
    return
        [slices](const View& view, const Stage& stage, Look& look) { view.nudge(stage, 0, 0, slices, look); };
}

void addBackendMenu(Workbench& bench) {
    QMenu* menu = bench.menu(Menu::View).addMenu("&Backend");
    menu->setToolTipsVisible(true);
    const auto add = [&](const ActionSpec& spec, BackendChoice choice) {
        QAction* action =
            bench.addAction(*menu, spec, [&bench, choice] { bench.document().setBackend(choice); });
        action->setCheckable(true);
        QObject::connect(menu, &QMenu::aboutToShow, action, [&bench, action, choice] {
            action->setChecked(bench.document().backendChoice() == choice);
        });
    };
    add({"backendAuto", "&Automatic", "Use CUDA where it works", {}, Needs::Nothing}, BackendChoice::Auto);
    add({"backendCuda", "C&UDA", "Use CUDA, or say why not", {}, Needs::Nothing}, BackendChoice::Cuda);
    add({"backendCpu", "&CPU", "Leave the GPU's memory alone", {}, Needs::Nothing}, BackendChoice::Cpu);
}

} // namespace

void addViewActions(Workbench& bench) {
    addGesture(bench, Menu::View,
               {"zoomIn", "Zoom &In", "Zoom in on the cursor; Ctrl and the wheel zoom about the pointer",
                Qt::Key_Plus},
               zoomBy(2))
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addGesture(bench, Menu::View, {"zoomOut", "&Zoom Out", "Zoom out", Qt::Key_Minus}, zoomBy(0.5));
    addGesture(bench, Menu::View, {"fit", "&Fit", "Show all of the active pane", Qt::Key_F},
               [](const View& view, const Stage&, Look& look) { view.fit(look); });
    bench.addToggle(
        bench.menu(Menu::View), {"crosshairs", "&Crosshairs", "Show the cursor in the views", Qt::Key_X},
        [](const Look& look) { return look.crosshairs; }, [](Look& look, bool on) { look.crosshairs = on; });
    bench.menu(Menu::View).addSeparator();
    addBackendMenu(bench);

    addGesture(bench, Menu::Go,
               {"nextSlice", "&Next Slice", "Step through the active pane, as the wheel and Page Up do",
                Qt::Key_Period},
               stepBy(1));
    addGesture(bench, Menu::Go,
               {"previousSlice", "&Previous Slice", "Step back through the active pane", Qt::Key_Comma},
               stepBy(-1));
    bench.menu(Menu::Go).addSeparator();
}

} // namespace pitchlens
