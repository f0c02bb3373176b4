#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"
#include "widgets/view_pane.h"

#include <QMainWindow>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

namespace pitchlens {
namespace {

/// Which backend draws and how, the work under way, and the volume's size.
class StatusLine : public QStatusBar {
public:
    explicit StatusLine(Workbench& bench) : bench_(bench), document_(bench.document()) {
        for (QLabel* label : {backend_, size_})
            label->setWordWrap(false);
        backend_->setIndent(4);
        progress_->setObjectName("progress");
        progress_->setFixedSize(220, fontMetrics().height() + 2);
        cancel_->setObjectName("cancelLoading");
        cancel_->setText("Cancel");
        cancel_->setToolTip("Stop loading. The volume is still drawn from its file.");
        cancel_->setAutoRaise(true);
        addWidget(backend_, 1);
        for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_, size_})
            addPermanentWidget(widget);
        setMinimumHeight(cancel_->sizeHint().height() + 6);

        tick_.setInterval(60);
        connect(&tick_, &QTimer::timeout, this, &StatusLine::showProgress);
        connect(cancel_, &QToolButton::clicked, this, &StatusLine::cancel);
        connect(&document_, &Document::busyChanged, this,
                [this] { document_.progress() ? tick_.start() : showProgress(); });
        connect(&document_, &Document::changed, this, [this] { bench_.notices().clear("cancelled"); });
        connect(&bench.state(), &ViewState::inspectionChanged, this, &StatusLine::describe);
        connect(&bench, &Workbench::paneAdded, this, [this](const ViewPane* pane) {
            connect(pane, &ViewPane::interopFailed, this, [this](const QString& reason) {
                whyNoInterop_ = reason;
                describe();
            });
        });
        showProgress();
    }

private:
    void showProgress() {
        const Progress* work = document_.progress();
        progress_->setVisible(work != nullptr);
        cancel_->setVisible(work != nullptr);
        if (!work)
            return tick_.stop();
        progress_->setFormat(work->stage());
        progress_->setValue(static_cast<int>(100 * lesser(work->fraction(), 1.0)));
    }

    void cancel() {
        document_.cancel();
        if (!document_.inputs())
            return bench_.showWorkspace(Workspace::Welcome);
        if (!bench_.state().sight().inspection->statistics)
            bench_.notices().post(
                "cancelled",
                {"Loading was cancelled. Slices are drawn from the file, and nothing is counted.",
                 {{"Load", [this] { document_.refresh(); }}},
                 false});
    }

    void describe() {
        const Inspection* seen = bench_.state().sight().inspection.get();
        backend_->setText(seen ? backendText(*seen) : QString());
        size_->clear();
        if (!seen)
            return;
        const Layout& layout = seen->backend->id() == "cuda" ? seen->actual->pitched : seen->layout();
        size_->setText(qt(humanSize(layout.voxelBytes())) +
                       (layout.paddingBytes() > Bytes(0)
                            ? qformat(" + {} padding", humanSize(layout.paddingBytes()))
                            : ""));
    }

    QString backendText(const Inspection& seen) const {
        const auto because = [](const QString& reason) {
            return reason.isEmpty() ? reason : QString(" (" + reason + ")");
        };
        const QString device = qt(seen.backend->deviceName());
        if (seen.backend->id() != "cuda")
            return device + because(qt(seen.whyNotCuda));
        if (bench_.presentation() == Presentation::Interop && whyNoInterop_.isEmpty())
            return device + ", CUDA-GL interop";
        return device + ", read-back" + because(whyNoInterop_);
    }

    Workbench& bench_;
    Document& document_;
    QLabel *backend_ = plainLabel("backend"), *size_ = plainLabel("volumeSize");
    QProgressBar* progress_ = new QProgressBar;
    QToolButton* cancel_ = new QToolButton;
    QTimer tick_;
    QString whyNoInterop_;
};

} // namespace

void addStatusLine(Workbench& bench) {
    bench.window().setStatusBar(new StatusLine(bench));
}

} // namespace pitchlens
