#include "app/record/timeline.h"
#include "app/window/code/code_workspace.h"
#include "app/window/parts.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QMainWindow>
#include <QToolButton>

#include <algorithm>

namespace pitchlens {
namespace {

/// The entries of the comparison's list that are no snapshot. Those hold their positions, from 0.
enum Reference { Nothing = -1, Previous = -2, OtherFile = -3, OpenFile = -4 };

/// Steps through a recording's snapshots. It shows under Slices and Memory while they hold one.
class TimelineBar : public QWidget {
public:
    explicit TimelineBar(Workbench& bench) : bench_(bench), code_(codeWorkspace(bench).document()) {
        setObjectName("timeline");
        addActions();
        layOut();
        connect(buffers_, &QComboBox::activated, this,
                [this] { showNear(buffers_->currentData().toString().toStdString()); });
        connect(times_, &QComboBox::activated, this, [this] { go(times_->currentData().toInt()); });
        connect(references_, &QComboBox::activated, this,
                [this] { compare(references_->currentData().toInt()); });
        connect(&code_, &CodeDocument::changed, this, &TimelineBar::followTrace);
        connect(&bench.document(), &Document::changed, this, &TimelineBar::followVolume);
        followTrace();
    }

private:
    void addActions() {
        open_ = bench_.addAction(Menu::Go,
                                 {"snapshots",
                                  "Snaps&hots",
                                  "Open the recording's snapshot that is nearest to the chosen step",
                                  {},
                                  Needs::Nothing},
                                 [this] { showNear({}); });
        earlier_ =
            bench_.addAction(Menu::Go,
                             {"earlierSnapshot", "&Earlier Snapshot", "Show this buffer one snapshot earlier",
                              Qt::ALT | Qt::Key_Left, Needs::Nothing},
                             [this] { go(neighbour(shown(), -1)); });
        later_ = bench_.addAction(Menu::Go,
                                  {"laterSnapshot", "&Later Snapshot", "Show this buffer one snapshot later",
                                   Qt::ALT | Qt::Key_Right, Needs::Nothing},
                                  [this] { go(neighbour(shown(), 1)); });
        openButton_ = buttonFor(open_, "Snapshots");
        codeWorkspace(bench_).addTool(openButton_);
    }

    void layOut() {
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(6, 2, 6, 2);
        row->setSpacing(4);
        for (QComboBox* box : {buffers_, times_, references_}) {
            box->setMinimumContentsLength(8);
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        }
        const auto arrow = [](QAction* action, Qt::ArrowType direction) {
            QToolButton* button = buttonFor(action);
            button->setArrowType(direction);
            button->setToolButtonStyle(Qt::ToolButtonIconOnly);
            return button;
        };
        row->addWidget(buffers_, 3);
        row->addWidget(arrow(earlier_, Qt::LeftArrow));
        row->addWidget(times_, 5);
        row->addWidget(arrow(later_, Qt::RightArrow));
        row->addWidget(new QLabel("against"));
        row->addWidget(references_, 3);
    }

    /// The position of the snapshot that a file is, or Nothing.
    int positionOf(const VolumeFile* file) const {
        const auto found =
            file != nullptr ? std::ranges::find(moments_, file->path, &Moment::file) : moments_.end();
        return found != moments_.end() ? static_cast<int>(found - moments_.begin()) : Nothing;
    }
    int shown() const { return positionOf(bench_.document().file(Role::Actual)); }

    /// The next snapshot of the same buffer in that direction, or Nothing.
    int neighbour(int from, int direction) const {
        for (int i = from + direction; from >= 0 && i >= 0 && i < std::ssize(moments_); i += direction)
            if (moments_[i].buffer == moments_[from].buffer)
                return i;
        return Nothing;
    }

    /// The last snapshot up to the chosen step, or else the first after it. An empty name takes any buffer.
    void showNear(const std::string& buffer) {
        int best = Nothing;
        for (int i = 0; i < std::ssize(moments_); ++i)
            if ((buffer.empty() || moments_[i].buffer == buffer) &&
                (best == Nothing || moments_[i].step <= code_.step()))
                best = i;
        go(best);
    }

    void compare(int reference) {
        if (reference == OtherFile) {
            followVolume(); // The list stays true if no file is chosen.
            bench_.window().findChild<QAction*>("compare")->trigger();
        } else if (reference != OpenFile) {
            againstPrevious_ = reference == Previous;
            show(shown(), againstPrevious_ ? neighbour(shown(), -1) : reference, std::nullopt);
        }
    }

    /// Goes to a snapshot, and keeps comparing as before while the buffer is the same.
    void go(int position) {
        if (position < 0)
            return;
        const VolumeFile* expected = bench_.document().file(Role::Expected);
        const bool keeps = expected != nullptr && !againstPrevious_ && isOfShownBuffer(position);
        show(position, againstPrevious_ ? neighbour(position, -1) : Nothing,
             keeps ? std::optional(*expected) : std::nullopt);
        code_.select(moments_[position].step);
    }

    bool isOfShownBuffer(int position) const {
        return shown() >= 0 && moments_[shown()].buffer == moments_[position].buffer;
    }

    void show(int position, int reference, const std::optional<VolumeFile>& expected) {
        Document& document = bench_.document();
        const bool same = isOfShownBuffer(position);
        document.show(
            [moment = moments_[position],
             other = reference >= 0 ? std::optional(moments_[reference]) : std::nullopt,
             like = same ? std::optional(document.file(Role::Actual)->layout) : std::nullopt,
             expected](Progress& progress) {
                Inputs inputs = openMoment(moment, like, progress);
                inputs.expected =
                    other ? openMoment(*other, inputs.actual.layout, progress).actual : expected;
                return inputs;
            },
            same ? Document::Keep::View : Document::Keep::Nothing);
        bench_.state().setBox(std::nullopt);
        bench_.showVolume();
    }

    void followTrace() {
        const SharedCode& code = code_.checked();
        moments_ = code ? momentsOf(code->trace, code->path) : std::vector<Moment>();
        open_->setEnabled(!moments_.empty());
        openButton_->setVisible(!moments_.empty());
        followVolume();
    }

    void followVolume() {
        const int now = shown();
        setVisible(now >= 0);
        earlier_->setEnabled(neighbour(now, -1) >= 0);
        later_->setEnabled(neighbour(now, 1) >= 0);
        if (now < 0)
            return;
        buffers_->clear();
        times_->clear();
        QSet<QString> listed;
        for (int i = 0; i < std::ssize(moments_); ++i) {
            if (const QString name = qt(moments_[i].buffer); !listed.contains(name))
                buffers_->addItem(*listed.insert(name), name);
            if (moments_[i].buffer == moments_[now].buffer)
                times_->addItem(qformat("{}. {}", times_->count() + 1, moments_[i].when), i);
        }
        buffers_->setCurrentIndex(buffers_->findData(qt(moments_[now].buffer)));
        times_->setCurrentIndex(times_->findData(now));
        listReferences(now);
    }

    void listReferences(int now) {
        const VolumeFile* expected = bench_.document().file(Role::Expected);
        const int reference = positionOf(expected);
        const bool isFile = expected != nullptr && (reference < 0 || !isOfShownBuffer(reference));
        againstPrevious_ = againstPrevious_ && !isFile && reference == neighbour(now, -1);
        references_->clear();
        references_->addItem("nothing", Nothing);
        references_->addItem("the snapshot before", Previous);
        for (int i = 0; i < times_->count(); ++i)
            references_->addItem(times_->itemText(i), times_->itemData(i));
        if (isFile)
            references_->addItem(qt(expected->path.filename().string()), OpenFile);
        references_->addItem("a reference file...", OtherFile);
        references_->setCurrentIndex(references_->findData(againstPrevious_ ? Previous
                                                           : isFile         ? OpenFile
                                                                            : reference));
    }

    Workbench& bench_;
    CodeDocument& code_;
    std::vector<Moment> moments_;
    bool againstPrevious_ = false;
    QComboBox* buffers_ = choiceBox("timelineBuffer", "The recorded buffer to show");
    QComboBox* times_ = choiceBox("timelineMoment", "When the snapshot was taken");
    QComboBox* references_ = choiceBox("timelineReference", "What to compare the snapshot with");
    QAction *open_ = nullptr, *earlier_ = nullptr, *later_ = nullptr;
    QToolButton* openButton_ = nullptr;
};

} // namespace

void addTimelineBar(Workbench& bench) {
    bench.addBar(new TimelineBar(bench));
}

} // namespace pitchlens
