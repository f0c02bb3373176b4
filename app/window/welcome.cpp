#include "app/examples/examples.h"
#include "app/window/parts.h"
#include "app/window/recent_files.h"
#include "app/window/workbench.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QAction>
#include <QFileInfo>
#include <QGridLayout>
#include <QListWidget>
#include <QMainWindow>
#include <QPushButton>

namespace pitchlens {
namespace {

QLabel* heading(const QString& text, double scale) {
    auto* label = new QLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(true);
    label->setFont(font);
    return label;
}

/// Entries that hold their path or name open with a click or Enter.
QListWidget* choiceList(const QString& name, const std::function<void(const QString&)>& chosen) {
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setSpacing(2);
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        QObject::connect(list, signal, list, [chosen](const QListWidgetItem* item) {
            if (const QString key = item->data(Qt::UserRole).toString(); !key.isEmpty())
                chosen(key);
        });
    return list;
}

void addChoice(QListWidget& list, const QString& text, const QString& toolTip, const QString& key) {
    auto* item = new QListWidgetItem(text, &list);
    item->setToolTip(plainToolTip(toolTip));
    item->setData(Qt::UserRole, key);
    if (key.isEmpty())
        item->setFlags(Qt::NoItemFlags);
}

void addHeading(QListWidget& list, const QString& text) {
    auto* item = new QListWidgetItem(text, &list);
    QFont bold = list.font();
    bold.setBold(true);
    item->setFont(bold);
    item->setFlags(Qt::ItemIsEnabled);
}

QListWidget* recentList(Workbench& bench) {
    QListWidget* list =
        choiceList("welcomeRecent", [&bench](const QString& path) { bench.open({toPath(path)}); });
    QObject::connect(&bench, &Workbench::workspaceChanged, list, [&bench, list] {
        if (bench.workspace() != Workspace::Welcome)
            return;
        list->clear();
        for (const QString& path : recentFiles())
            addChoice(*list, QFileInfo(path).fileName(), path, path);
        if (list->count() == 0)
            addChoice(*list, "None yet", {}, {});
    });
    return list;
}

QListWidget* exampleList(Workbench& bench) {
    QListWidget* list = choiceList("welcomeExamples", [&bench](const QString& name) {
        bench.openExample(exampleNamed(name.toStdString()));
    });
    std::string_view group;
    for (const Example& example : allExamples()) {
        if (std::exchange(group, example.group) != example.group)
            addHeading(*list, qt(group));
        addChoice(*list, "    " + qt(example.title), qt(example.summary), qt(example.name));
    }
    return list;
}

} // namespace

void addWelcome(Workbench& bench) {
    auto* buttons = new QHBoxLayout;
    for (const auto& [name, text] : {std::pair{"open", "Open..."},
                                     {"checkClipboard", "Paste Code"},
                                     {"record", "Record a Program..."}}) {
        const auto* action = bench.window().findChild<QAction*>(name);
        auto* button = new QPushButton(text);
        button->setToolTip(action->toolTip());
        QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
    }
    buttons->addStretch();

    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setSpacing(10);
    grid->addWidget(heading("pitchlens", 2.2), 1, 1, 1, 2);
    grid->addWidget(
        plainLabel({},
                   "See where the bytes of a 3D volume really are, and why they are not where you expected.\n"
                   "Open or drop a volume, CUDA source or a trace. Drop two volumes to compare them."),
        2, 1, 1, 2);
    grid->addLayout(buttons, 3, 1, 1, 2);
    grid->addWidget(heading("Recent files", 1), 4, 1);
    grid->addWidget(heading("Examples", 1), 4, 2);
    grid->addWidget(recentList(bench), 5, 1);
    grid->addWidget(exampleList(bench), 5, 2);
    for (const auto& [row, stretch] : {std::pair{0, 1}, {5, 6}, {6, 1}})
        grid->setRowStretch(row, stretch);
    for (const auto& [column, stretch] : {std::pair{0, 1}, {1, 2}, {2, 2}, {3, 1}})
        grid->setColumnStretch(column, stretch);
    bench.addWorkspace(Workspace::Welcome, page);
}

} // namespace pitchlens
