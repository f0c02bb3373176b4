#include "app/window/main_window.h"

#include "app/window/parts.h"
#include "app/window/settings.h"
#include "widgets/legible_style.h"
#include "widgets/qt_text.h"

#include <QDialog>
#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>

namespace pitchlens {

MainWindow::MainWindow(BackendChoice backend, Presentation presentation)
    : bench_(*this, backend, presentation) {
    useLegibleStyle();
    setAcceptDrops(true);
    addAllParts(bench_);
    bench_.showWorkspace(Workspace::Welcome);

    resize(QSize(1500, 950).boundedTo(screen()->availableSize() - QSize(0, 30)));
    restoreGeometry(keptSetting("window/geometry").toByteArray());
    bench_.restoreArrangement(keptSetting("window/panels").toByteArray());
}

MainWindow::~MainWindow() {
    // The parts refer to the workbench, which would otherwise go before them.
    hide();
    bench_.disconnect();
    bench_.state().disconnect();
    bench_.document().disconnect();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
    finishSettings();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (!urls.isEmpty() && urls.size() <= 2 && std::ranges::all_of(urls, &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.isEmpty())
        return;
    const FileRequest last{toPath(urls.last().toLocalFile())};
    // Two files come in the order of `diff`: expected, then actual.
    bench_.open(last, urls.size() == 2 ? std::optional(FileRequest{toPath(urls.first().toLocalFile())})
                                       : std::nullopt);
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    keepSetting("window/geometry", saveGeometry());
    keepSetting("window/panels", bench_.saveArrangement());
    QMainWindow::closeEvent(event);
}

} // namespace pitchlens
