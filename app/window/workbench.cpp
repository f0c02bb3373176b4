#include "app/window/workbench.h"

#include "app/examples/examples.h"
#include "widgets/qt_text.h"
#include "widgets/view_pane.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QStackedLayout>
#include <QToolBar>

namespace pitchlens {
namespace {

QVBoxLayout* tightColumn(QWidget* parent) {
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

bool showsVolume(Workspace workspace) {
    return workspace == Workspace::Slices || workspace == Workspace::Memory;
}

} // namespace

Workbench::Workbench(QMainWindow& window, BackendChoice backend, Presentation presentation)
    : window_(window), presentation_(presentation), document_(state_, backend), notices_(new NoticeBar),
      toolBar_(window.addToolBar("Tools")), pages_(new QWidget), bars_(new QWidget) {
    for (const char* title : {"&File", "&Edit", "&View", "&Go", "&Compare", "&Help"}) {
        menus_.push_back(window.menuBar()->addMenu(title));
        menus_.back()->setToolTipsVisible(true);
    }
    panelsMenu_ = menu(Menu::View).addMenu("&Panels");
    panelsMenu_->setToolTipsVisible(true);
    toolBar_->setObjectName("tools");
    toolBar_->setMovable(false);
    toolBar_->toggleViewAction()->setVisible(false);

    new QStackedLayout(pages_);
    tightColumn(bars_);
    window.setCentralWidget(new QWidget);
    QVBoxLayout* column = tightColumn(window.centralWidget());
    column->addWidget(notices_);
    column->addWidget(pages_, 1);
    column->addWidget(bars_);
    window.setTabPosition(Qt::LeftDockWidgetArea, QTabWidget::North);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);

    connect(&document_, &Document::failed, this, &Workbench::report);
    connect(&document_, &Document::changed, this, [this] {
        notices_->clear("failure");
        if (!document_.inputs() && showsVolume(workspace_))
            showWorkspace(Workspace::Welcome);
        else if (document_.inputs() && workspace_ == Workspace::Welcome)
            showVolume();
    });
}

QAction* Workbench::addAction(QMenu& menu, const ActionSpec& spec, const std::function<void()>& triggered) {
    QAction* action = menu.addAction(spec.text);
    action->setObjectName(spec.name);
    action->setShortcut(spec.shortcut);
    action->setToolTip(spec.shortcut.isEmpty()
                           ? spec.toolTip
                           : spec.toolTip + " (" + spec.shortcut.toString(QKeySequence::NativeText) + ")");
    connect(action, &QAction::triggered, this, [this, triggered] {
        try {
            triggered();
        } catch (const Error& error) {
            report(error.what());
        }
    });
    if (spec.needs != Needs::Nothing) {
        const auto enable = [this, action, needs = spec.needs] {
            action->setEnabled(state_.hasVolume() && (needs == Needs::Volume || state_.sight().comparing()));
        };
        connect(&state_, &ViewState::changed, action, enable);
        enable();
    }
    return action;
}

QAction* Workbench::addToggle(QMenu& menu, const ActionSpec& spec,
                              const std::function<bool(const Look&)>& isOn,
                              const std::function<void(Look&, bool)>& turn) {
    QAction* action = addAction(
        menu, spec, [this, isOn, turn] { state_.change([&](Look& look) { turn(look, !isOn(look)); }); });
    action->setCheckable(true);
    const auto follow = [this, action, isOn] { action->setChecked(isOn(state_.look())); };
    connect(&state_, &ViewState::changed, action, follow);
    connect(action, &QAction::triggered, action, follow);
    follow();
    return action;
}

QDockWidget* Workbench::addPanel(const QString& title, QWidget* content, Qt::DockWidgetArea area) {
    auto* panel = new QDockWidget(title, &window_);
    panel->setObjectName(title);
    panel->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    panel->setWidget(content);
    window_.addDockWidget(area, panel);
    const auto neighbour =
        std::ranges::find(panels_, area, [this](auto* other) { return window_.dockWidgetArea(other); });
    if (neighbour != panels_.end()) {
        window_.tabifyDockWidget(*neighbour, panel);
        (*neighbour)->raise();
    }
    if (area == Qt::LeftDockWidgetArea) // Its tab is title enough.
        panel->setTitleBarWidget(new QWidget);
    if (area == Qt::BottomDockWidgetArea)
        panel->hide();
    panel->toggleViewAction()->setToolTip("Show or hide the " + title + " panel");
    connect(panel->toggleViewAction(), &QAction::triggered, panel, &QWidget::raise);
    panelsMenu_->addAction(panel->toggleViewAction());
    panels_.push_back(panel);
    return panel;
}

void Workbench::addBar(QWidget* bar) {
    bars_->layout()->addWidget(bar);
}

void Workbench::addWorkspace(Workspace workspace, QWidget* page) {
    workspaces_[static_cast<int>(workspace)] = page;
    pages_->layout()->addWidget(page);
}

void Workbench::showWorkspace(Workspace workspace) {
    QWidget* page = workspaces_[static_cast<int>(workspace)];
    if (!page)
        return;
    workspace_ = workspace;
    static_cast<QStackedLayout*>(pages_->layout())->setCurrentWidget(page);
    bars_->setVisible(showsVolume(workspace));
    showPanels(showsVolume(workspace));
    if (ViewPane* pane = activePane())
        pane->setFocus();
    emit workspaceChanged();
}

void Workbench::showVolume() {
    showWorkspace(workspace_ == Workspace::Memory ? Workspace::Memory : Workspace::Slices);
}

void Workbench::showPanels(bool shown) {
    panelsMenu_->setEnabled(shown);
    if (std::exchange(panelsShown_, shown) == shown)
        return;
    if (!shown)
        std::ranges::copy_if(panels_, std::back_inserter(putAway_),
                             [](auto* panel) { return !panel->isHidden(); });
    for (QDockWidget* panel : putAway_)
        panel->setVisible(shown);
    if (shown)
        putAway_.clear();
}

QByteArray Workbench::saveArrangement() {
    showPanels(true);
    QByteArray saved = window_.saveState();
    showPanels(showsVolume(workspace_));
    return saved;
}

void Workbench::restoreArrangement(const QByteArray& saved) {
    showPanels(true);
    window_.restoreState(saved);
    showPanels(showsVolume(workspace_));
}

ViewPane* Workbench::makePane(const View& view) {
    auto* pane = new ViewPane(state_, view, presentation_);
    panes_.push_back(pane);
    connect(pane, &ViewPane::focused, this, [this, pane] {
        const auto place = std::ranges::find(panes_, pane);
        std::rotate(panes_.begin(), place, place + 1);
    });
    emit paneAdded(pane);
    return pane;
}

ViewPane* Workbench::activePane() const {
    const QWidget* page = workspaces_[static_cast<int>(workspace_)];
    const auto found = std::ranges::find_if(
        panes_, [page](auto* pane) { return page && page->isAncestorOf(pane) && pane->isVisibleTo(page); });
    return found == panes_.end() ? nullptr : *found;
}

void Workbench::open(const FileRequest& file, const std::optional<FileRequest>& expected) {
    notices_->clear("failure");
    notices_->clear("example");
    emit fileRequested(qt(file.path.string()));
    if (!expected &&
        std::ranges::any_of(fileOpeners_, [&](const FileOpener& opener) { return opener(file.path); }))
        return;
    document_.open(file, expected);
    showVolume();
}

void Workbench::openExample(const Example& example) {
    notices_->post("example", {qt(example.title + ". " + example.summary), {}, false});
    if (std::ranges::any_of(exampleOpeners_, [&](const ExampleOpener& opener) { return opener(example); }))
        return;
    document_.show([&example](Progress&) { return example.inputs(); }, Document::Keep::Nothing,
                   [&example](Look& look) { look.reading.readAs = example.readAs; });
    showVolume();
}

void Workbench::report(const QString& message) {
    notices_->post("failure", {message});
    if (!document_.inputs() && showsVolume(workspace_))
        showWorkspace(Workspace::Welcome);
}

} // namespace pitchlens
