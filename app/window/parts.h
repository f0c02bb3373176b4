#pragma once

/// The parts of the window. Each is in a file of its own, adds itself through the Workbench, and is owned by
/// the widgets that it adds.
namespace pitchlens {

class Workbench;

void addAllParts(Workbench& bench);

void addCodeWorkspace(Workbench& bench);
void addExport(Workbench& bench);
void addFileActions(Workbench& bench);
void addFileNotices(Workbench& bench);
void addFindings(Workbench& bench);
void addFrameBar(Workbench& bench);
void addInspector(Workbench& bench);
void addLayoutActions(Workbench& bench);
void addMarksBar(Workbench& bench);
void addMemoryWorkspace(Workbench& bench);
void addRecordAction(Workbench& bench);
void addRenderingPanel(Workbench& bench);
void addSamplerPanel(Workbench& bench);
void addScreenshots(Workbench& bench);
void addSetupPanel(Workbench& bench);
void addSlicesWorkspace(Workbench& bench);
void addSourcePane(Workbench& bench);
void addStatusLine(Workbench& bench);
void addThemeMenu(Workbench& bench);
void addTimelineBar(Workbench& bench);
void addTransfersPanel(Workbench& bench);
void addViewActions(Workbench& bench);
void addVolumeReloading(Workbench& bench);
void addWelcome(Workbench& bench);
void addWindowActions(Workbench& bench);
void addWorkspaceSwitch(Workbench& bench);

} // namespace pitchlens
