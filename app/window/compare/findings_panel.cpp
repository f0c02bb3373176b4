#include "app/window/compare/findings.h"
#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "gpu/explain/reread.h"
#include "gpu/explain/wording.h"
#include "widgets/controls/distance_plot.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QTextBrowser>
#include <QToolButton>

namespace pitchlens {
namespace {

using explaining::Cause;
using explaining::CauseId;

QString detailsOf(const explaining::Explanation& explanation) {
    QString html;
    for (const Cause& cause : explanation.causes) {
        html += qformat("<p style='margin:2px 0'><b>{}</b>", name(cause.id));
        if (cause.id != CauseId::Unexplained)
            html += " " + qt(describeProof(cause)).toHtmlEscaped();
        html += ". " + sentence(cause.message).toHtmlEscaped() + "</p>";
        if (!cause.fix.empty())
            html += "<p style='margin:2px 0'><b>Fix:</b> " + qt(cause.fix).toHtmlEscaped() + "</p>";
        if (!cause.code.empty())
            html += "<pre style='margin:2px 0 6px 12px; white-space:pre-wrap'>" +
                    qt(cause.code).toHtmlEscaped() + "</pre>";
    }
    if (explanation.trueLayout)
        html +=
            qformat("<p>{}The bytes hold {}.</p>", explanation.sizeAgrees ? "The file's size agrees. " : "",
                    describe(*explanation.trueLayout));
    return html;
}

/// Each cause with its fix, beside the plot of how far each row went.
class FindingsPanel : public QWidget {
public:
    explicit FindingsPanel(Workbench& bench) : findings_(Findings::of(bench)), state_(bench.state()) {
        text_->setObjectName("causes");
        text_->setPlaceholderText(
            "When a comparison finds mismatches, their cause and its fix are shown here.");
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(4, 0, 4, 4);
        row->addWidget(text_, 3);
        row->addWidget(plot_, 2);
        connect(&findings_, &Findings::changed, this, [this] {
            text_->setHtml(findings_.result() ? detailsOf(findings_.result()->explanation) : QString());
            replot();
        });
        connect(&state_, &ViewState::cursorMoved, this, &FindingsPanel::replot);
        plot_->hide();
    }

    QSize sizeHint() const override { return {600, 150}; }

private:
    void replot() {
        const Findings::Result* result = findings_.result();
        const bool moved = result && result->moved();
        plot_->setVisible(moved);
        if (!moved)
            return plot_->plot({});
        const Extent extent = result->specimen.actual.layout.extent();
        const Voxel cursor = extent.clamp(state_.look().cursor.voxel);
        const auto voxelIn = [=](std::int64_t row) {
            return Voxel{cursor.x, row % extent.height, row / extent.height};
        };
        plot_->plot(
            {.title = qformat("Distance in bytes at x = {}", cursor.x),
             .rows = extent.height * extent.depth,
             .current = cursor.z * extent.height + cursor.y,
             .distance = [=, fault = *result->explanation.fault, actual = result->specimen.actual](
                             std::int64_t row) { return displacement(fault, actual.view(), voxelIn(row)); },
             .chosen = [=, this](std::int64_t row) { state_.moveCursor(voxelIn(row)); }});
    }

    Findings& findings_;
    ViewState& state_;
    QTextBrowser* text_ = new QTextBrowser;
    DistancePlot* plot_ = new DistancePlot;
};

} // namespace

void addFindings(Workbench& bench) {
    Findings& findings = Findings::of(bench);
    ViewState& state = bench.state();
    QDockWidget* panel = bench.addPanel("Findings", new FindingsPanel(bench), Qt::BottomDockWidgetArea);
    QAction* apply = bench.addAction(
        Menu::Compare,
        {"applyFinding", "A&pply the Finding",
         "Reread the data as it was written, so that only what the fault lost stays marked. No file changes",
         Qt::CTRL | Qt::Key_Return, Needs::Nothing},
        [&findings] { findings.apply(); });
    QAction* undo = bench.addAction(Menu::Compare,
                                    {"undoFinding", "&Undo Apply", "Show the bytes as they lie again",
                                     QKeySequence::Undo, Needs::Nothing},
                                    [&findings] { findings.undo(); });

    auto* bar = new QWidget;
    QLabel* summary = plainLabel("finding");
    QToolButton *applyButton = buttonFor(apply, "Apply"), *undoButton = buttonFor(undo, "Undo");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(8, 3, 4, 3);
    row->addWidget(summary, 1);
    for (QToolButton* button : {applyButton, undoButton, buttonFor(panel->toggleViewAction(), "Details")}) {
        button->setAutoRaise(false);
        row->addWidget(button);
    }
    bench.addBar(bar);

    const auto follow = [=, &bench, &findings] {
        // The shortcuts belong to the editor while the code is showing.
        const bool inView = bench.workspace() != Workspace::Code;
        apply->setEnabled(inView && findings.canApply());
        undo->setEnabled(inView && findings.applied());
        applyButton->setVisible(findings.canApply());
        undoButton->setVisible(findings.applied());
        summary->setText(findings.summary());
        bar->setVisible(findings.applied() || !summary->text().isEmpty());
    };
    QObject::connect(&findings, &Findings::changed, bar, follow);
    QObject::connect(&state, &ViewState::changed, bar, follow);
    QObject::connect(&bench, &Workbench::workspaceChanged, bar, follow);
    follow();
}

} // namespace pitchlens
