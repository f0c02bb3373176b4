#include "app/window/parts.h"

namespace pitchlens {

// The order is that of the menus and the tool bar.
void addAllParts(Workbench& bench) {
    addStatusLine(bench);
    addFileActions(bench);
    addLayoutActions(bench);
    addExport(bench);
    addRecordAction(bench);
    addFileNotices(bench);
    addVolumeReloading(bench);
    addSlicesWorkspace(bench);
    addViewActions(bench);
    addMemoryWorkspace(bench);
    addCodeWorkspace(bench);
    addSourcePane(bench);
    addSetupPanel(bench);
    addRenderingPanel(bench);
    addSamplerPanel(bench);
    addInspector(bench);
    addMarksBar(bench);
    addFindings(bench);
    addFrameBar(bench);
    addTimelineBar(bench);
    addTransfersPanel(bench);
    addScreenshots(bench);
    addWelcome(bench);
    addThemeMenu(bench);
    addWorkspaceSwitch(bench);
    addWindowActions(bench);
}

} // namespace pitchlens
