#include "app/window/code/buffer_inputs.h"
#include "app/window/code/code_parts.h"
#include "app/window/code/code_workspace.h"
#include "gpu/trace/placement.h"
#include "widgets/controls/box_view.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/legend_bar.h"
#include "widgets/qt_text.h"
#include "widgets/view_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QStackedLayout>
#include <QToolButton>

namespace pitchlens {
namespace {

/// Larger buffers are replayed only when the user opens them.
constexpr Bytes largestPreview{128 << 20};

/// "Slices" and "Memory", for whichever buffer `chosen` gives then.
QWidget* openButtons(CodeWorkspace& workspace, const QString& prefix,
                     const std::function<BufferId()>& chosen) {
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (const Workspace where : {Workspace::Slices, Workspace::Memory}) {
        auto* button = new QToolButton;
        button->setText(where == Workspace::Slices ? "Slices" : "Memory");
        button->setObjectName(prefix + button->text());
        button->setToolTip("Open this buffer in " + button->text() + ", as it is after the chosen step");
        QObject::connect(button, &QToolButton::clicked, &workspace,
                         [=, &workspace] { workspace.openBuffer(chosen(), where); });
        row->addWidget(button);
    }
    return buttons;
}

/// The buffer that a step without a box is about.
std::optional<BufferId> subjectOf(const CheckedCode& code, StepIndex step) {
    if (const auto own = code.result.steps[step].buffer)
        return own;
    const Step& made = code.trace.steps[step];
    if (made.call != Call::CudaCreateTextureObject && !made.launch)
        return std::nullopt;
    std::vector<std::string> names{made[Field::Src].buffer, made[Field::SrcArray].buffer};
    if (made.launch)
        for (const KernelArgument& argument : made.launch->arguments)
            names.insert(names.begin(), argument.value.buffer);
    for (const std::string& name : names)
        if (const Allocation* buffer = code.result.find(name, step))
            return buffer->id;
    return std::nullopt;
}

std::optional<BufferId> bufferAt(const CheckedCode& code, StepIndex step, CopyEnd end) {
    const auto& moved = code.result.steps[step].movement;
    if (end == CopyEnd::Destination)
        return moved ? moved->destination.buffer : subjectOf(code, step);
    return moved && moved->source ? std::optional(moved->source->buffer) : std::nullopt;
}

class EndPanel : public QWidget {
public:
    EndPanel(CodeWorkspace& workspace, CopyEnd end)
        : document_(workspace.document()), end_(end),
          prefix_(end == CopyEnd::Source ? "source" : "destination"), title_(plainLabel(prefix_ + "Title")),
          buttons_(openButtons(workspace, prefix_, [this] { return *buffer_; })),
          pane_(state_, viewNamed("xy"), Presentation::Widget), legend_(state_, false) {
        box_.setObjectName(prefix_ + "Box");
        pane_.setObjectName(prefix_ + "Preview");
        auto* top = new QHBoxLayout;
        top->setContentsMargins(6, 0, 2, 0);
        top->addWidget(title_, 1);
        top->addWidget(buttons_);
        pictures_->addWidget(&instead_);
        pictures_->addWidget(&pane_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(2);
        column->addLayout(top);
        column->addWidget(&box_, 1);
        column->addLayout(pictures_, 1);
        column->addWidget(&legend_);
        instead_.setToolTip({});
        connect(&document_, &CodeDocument::stepChanged, this, &EndPanel::follow);
        connect(&replay_, &BackgroundJob::failed, this,
                [this](const QString& why) { showInstead("No preview: " + why + "."); });
        // The last step's picture stays for a moment, which spares a flash, but must not pass for this one's.
        overdue_.setSingleShot(true);
        overdue_.setInterval(150);
        connect(&overdue_, &QTimer::timeout, this, [this] { showInstead("Drawing the buffer..."); });
        follow();
    }

private:
    void follow() {
        const SharedCode code = document_.checked();
        const auto step = document_.step();
        const bool isSource = end_ == CopyEnd::Source;
        const bool moves = step && code->result.steps[*step].movement;
        buffer_ = step ? bufferAt(*code, *step, end_) : std::nullopt;
        replay_.cancel();
        setVisible(buffer_ || !isSource);
        buttons_->setEnabled(buffer_.has_value());
        box_.setVisible(moves);
        if (!buffer_) {
            title_->clear();
            return showInstead(step ? "This step has no buffer to show." : "The chosen copy is drawn here.");
        }
        const Allocation& buffer = code->result[*buffer_];
        title_->setText(
            qformat("{}{} ({}){}",
                    !moves     ? ""
                    : isSource ? "From "
                               : "To ",
                    buffer.name, name(buffer.memory),
                    code->isSource && code->trace.steps[*step].launch ? "; kernels are not run here" : ""));
        const BoxPlacements both = placementsOf(code->trace, code->result, *step);
        const auto& placed = isSource ? both.source : both.destination;
        box_.setDrawing(placed ? std::optional(BoxDrawing{placed->room, placed->rowData, placed->box})
                               : std::nullopt,
                        "The size of this buffer is not known.");
        preview(code, *step, *buffer_);
    }

    void preview(const SharedCode& code, StepIndex step, BufferId buffer) {
        if (code->result[buffer].size > largestPreview)
            return showInstead("Too large to preview. Open it in Slices or Memory.");
        overdue_.start();
        replay_.start([=, this](Progress& progress, const BackgroundJob::Deliver& deliver) {
            const Inputs inputs = bufferAfter(*code, step, buffer, progress, largestPreview * 4);
            auto inspection = std::make_shared<Inspection>(glance(specimenOf(inputs, 0, {})));
            measure(*inspection, progress);
            Look look = firstLook(*inspection);
            const auto box = boxIn(*code, step, buffer, inspection->layout());
            look.crosshairs = false;
            look.cursor.voxel = box ? inspection->layout().extent().clamp(
                                          {box->pos.x, box->pos.y, box->pos.z + box->extent.depth / 2})
                                    : Voxel{};
            deliver([=, this] {
                overdue_.stop();
                state_.show(inspection, {}, look);
                state_.setBox(box);
                pane_.setToolTip(plainToolTip(qt(inputs.title)));
                pictures_->setCurrentWidget(&pane_);
            });
        });
    }

    void showInstead(const QString& words) {
        overdue_.stop();
        instead_.setDrawing(std::nullopt, words);
        pictures_->setCurrentWidget(&instead_);
        state_.show(nullptr, {}, {});
    }

    CodeDocument& document_;
    CopyEnd end_;
    QString prefix_;
    std::optional<BufferId> buffer_;
    QLabel* title_;
    QWidget* buttons_;
    QStackedLayout* pictures_ = new QStackedLayout;
    BoxView box_, instead_;
    ViewState state_;
    ViewPane pane_;
    LegendBar legend_;
    QTimer overdue_;
    BackgroundJob replay_;
};

} // namespace

QWidget* makeEndPanel(CodeWorkspace& workspace, CopyEnd end) {
    return new EndPanel(workspace, end);
}

QWidget* makeBufferChooser(CodeWorkspace& workspace) {
    auto* chooser = new QWidget;
    QComboBox* names = choiceBox("buffers", "The buffers that exist after the chosen step");
    names->setMinimumContentsLength(14);
    names->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* row = new QHBoxLayout(chooser);
    row->setContentsMargins({});
    row->addWidget(new QLabel("Open"));
    row->addWidget(names);
    row->addWidget(new QLabel("in"));
    const auto chosenBuffer = [names] { return static_cast<BufferId>(names->currentData().toUInt()); };
    row->addWidget(openButtons(workspace, "buffer", chosenBuffer));
    chooser->setEnabled(false);
    const auto addEntry = [&](const ActionSpec& spec, Workspace where) {
        chooser->addAction(workspace.bench().addAction(
            Menu::Go, spec, [=, &workspace] { workspace.openBuffer(chosenBuffer(), where); }));
        chooser->actions().back()->setEnabled(false);
    };
    addEntry({"openBufferSlices", "Buffer in &Slices",
              "Open the buffer that is chosen in Code, as it is after the chosen step", Qt::CTRL | Qt::Key_B,
              Needs::Nothing},
             Workspace::Slices);
    addEntry({"openBufferMemory", "&Buffer in Memory", "Open that buffer as it lies, padding included",
              Qt::CTRL | Qt::SHIFT | Qt::Key_B, Needs::Nothing},
             Workspace::Memory);
    workspace.bench().menu(Menu::Go).addSeparator();

    CodeDocument& document = workspace.document();
    QObject::connect(&document, &CodeDocument::stepChanged, chooser, [=, &document] {
        constexpr int mostListed = 1000;
        const auto step = document.step();
        const auto subject = step ? bufferAt(*document.checked(), *step, CopyEnd::Destination) : std::nullopt;
        const auto& buffers = document.checked()->result.buffers;
        names->clear();
        for (auto buffer = buffers.rbegin(); buffer != buffers.rend() && names->count() < mostListed;
             ++buffer)
            if (buffer->allocatedAt <= document.step() &&
                buffer->freedAt.value_or(SIZE_MAX) >= document.step())
                names->addItem(qt(buffer->name), static_cast<unsigned>(buffer->id));
        names->setCurrentIndex(std::max(subject ? names->findData(static_cast<unsigned>(*subject)) : 0, 0));
        chooser->setEnabled(names->count() > 0);
        for (QAction* action : chooser->actions())
            action->setEnabled(names->count() > 0);
    });
    return chooser;
}

} // namespace pitchlens
