#include "app/window/comparison_controls.h"
#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "gpu/inspect/find_mark.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/slice_strip.h"
#include "widgets/qt_text.h"
#include "widgets/sight_text.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace pitchlens {
namespace {

bool hasMismatches(const Inspection& seen) {
    return seen.comparison && seen.comparison->mismatches > 0;
}

bool hasNonFinite(const Inspection& seen) {
    return seen.statistics->nans + seen.statistics->infinities > 0;
}

bool hasOddPadding(const Inspection& seen) {
    return seen.oddPadding->lines > 0;
}

/// The strip of slices, what is marked, and the ways to go there.
class MarksBar : public QWidget {
public:
    explicit MarksBar(Workbench& bench) : bench_(bench), state_(bench.state()) {
        textRow_->addWidget(text_, 1);
        comparisonRow_->addWidget(comparisonControls(bench));
        comparisonRow_->addStretch();
        addSeekActions();

        auto* below = new QVBoxLayout;
        below->setContentsMargins(6, 3, 6, 3);
        below->setSpacing(3);
        below->addLayout(textRow_);
        below->addLayout(comparisonRow_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(new SliceStrip(state_));
        column->addLayout(below);
        connect(&state_, &ViewState::changed, this, &MarksBar::follow);
        connect(&state_, &ViewState::inspectionChanged, &seeker_, &BackgroundJob::cancel);
    }

private:
    /// It gets a button if it has a `caption`, and works while the volume has something for it.
    void addSeek(ActionSpec spec, const QString& caption, bool (*available)(const Inspection&),
                 const std::function<void()>& go) {
        spec.needs = Needs::Nothing;
        QAction* action = bench_.addAction(Menu::Go, spec, go);
        action->setEnabled(false);
        QToolButton* button = caption.isEmpty() ? nullptr : buttonFor(action, caption);
        if (button)
            (available == hasMismatches ? comparisonRow_ : textRow_)->addWidget(button);
        connect(&state_, &ViewState::changed, this, [=, this] {
            const Inspection* seen = state_.sight().inspection.get();
            action->setEnabled(seen && seen->summary.ready() && !state_.look().reading.readAs &&
                               available(*seen));
            if (button)
                button->setVisible(action->isEnabled());
        });
    }

    void addSeekActions() {
        const auto seek = [this](Marks wanted, Seek way) { return [=, this] { goToMark(wanted, way); }; };
        addSeek(
            {"firstMismatch", "&First Mismatch", "Go to the first voxel that differs", Qt::ALT | Qt::Key_M},
            "First", hasMismatches, seek(marks::mismatch, Seek::First));
        addSeek({"previousMismatch", "Pre&vious Mismatch",
                 "Go to the last voxel before the cursor that differs", Qt::SHIFT | Qt::Key_M},
                "Previous", hasMismatches, seek(marks::mismatch, Seek::Previous));
        addSeek({"nextMismatch", "Next &Mismatch", "Go to the next voxel that differs", Qt::Key_M}, "Next",
                hasMismatches, seek(marks::mismatch, Seek::Next));
        bench_.menu(Menu::Go).addSeparator();
        addSeek({"firstNonFinite", "F&irst NaN or Infinity", "Go to the first value that is not finite",
                 Qt::ALT | Qt::Key_N},
                "First NaN/inf", hasNonFinite, seek(marks::nonFinite, Seek::First));
        addSeek({"previousNonFinite", "P&revious NaN or Infinity",
                 "Go to the last value before the cursor that is not finite", Qt::SHIFT | Qt::Key_N},
                {}, hasNonFinite, seek(marks::nonFinite, Seek::Previous));
        addSeek(
            {"nextNonFinite", "Next N&aN or Infinity", "Go to the next value that is not finite", Qt::Key_N},
            "Next NaN/inf", hasNonFinite, seek(marks::nonFinite, Seek::Next));
        addSeek({"firstOddPadding", "First &Odd Padding", "Go to the first padding that is unlike the rest",
                 Qt::Key_P},
                "Odd padding", hasOddPadding, [this] { goToOddPadding(); });
    }

    void goToMark(Marks wanted, Seek way) {
        seeker_.start(
            [this, wanted, way, seen = state_.sight().inspection,
             from = state_.look().cursor.voxel](Progress& progress, const BackgroundJob::Deliver& deliver) {
                if (const auto found = findMark(*seen, wanted, from, way, progress))
                    deliver([this, found] { state_.moveCursor(*found); });
            });
    }

    void goToOddPadding() {
        const Sight& sight = state_.sight();
        const Location first = sight.locator().locate(sight.inspection->oddPadding->first->count(),
                                                      IndexUnit::Byte, Space::File);
        state_.change([&](Look& look) { look.cursor = cursorAt(first); });
        bench_.showWorkspace(Workspace::Memory);
    }

    void follow() {
        if (!state_.hasVolume())
            return;
        const Sight& sight = state_.sight();
        const auto& statistics = sight.inspection->statistics;
        QString text = marksText(sight);
        if (text.isEmpty() && statistics && statistics->min)
            text =
                qformat("Values from {} to {}, mean {:.6g}.", toText(*statistics->min),
                        toText(*statistics->max), statistics->sum / static_cast<double>(statistics->finite));
        text_->setText(text.isEmpty() ? "Nothing is counted yet." : text);
    }

    Workbench& bench_;
    ViewState& state_;
    QHBoxLayout *textRow_ = new QHBoxLayout, *comparisonRow_ = new QHBoxLayout;
    QLabel* text_ = plainLabel("marksText");
    BackgroundJob seeker_;
};

} // namespace

void addMarksBar(Workbench& bench) {
    bench.addBar(new MarksBar(bench));
}

} // namespace pitchlens
