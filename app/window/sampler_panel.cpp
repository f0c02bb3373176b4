#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "gpu/backend/address_modes.h"
#include "gpu/inspect/sampler_text.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/sections.h"
#include "widgets/qt_text.h"
#include "widgets/views/overlay.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QToolButton>

namespace pitchlens {
namespace {

/// A cudaTextureDesc's fields, and what the driver says of them.
class SamplerSettings : public QWidget {
public:
    SamplerSettings(ViewState& state, QAction* toggle) : state_(state) {
        normalized_->setObjectName("normalizedCoords");
        normalized_->setToolTip("Coordinates run from 0 to 1 across the volume");
        auto* form = new Form(this);
        form->addRow(headingBox(toggle, "Draw through the sampler"));
        form->addRow("Filter", filter_);
        for (int axis = 0; axis < 3; ++axis) {
            const QString letter("xyz"[axis]);
            address_[axis] =
                choiceBox("address" + letter.toUpper(), "What lies outside the volume along " + letter);
            for (const std::string_view mode : addressModeNames)
                address_[axis]->addItem(qt(mode));
            form->addRow("Address " + letter, address_[axis]);
        }
        form->addRow("Border", border_);
        form->addRow("Read mode", read_);
        form->addRow(normalized_);
        form->addRow(problem_);
        form->addRow(verdict_);
        problem_->hide();

        for (const QComboBox* box : {filter_, address_[0], address_[1], address_[2], read_})
            connect(box, &QComboBox::activated, this, &SamplerSettings::apply);
        connect(normalized_, &QCheckBox::clicked, this, &SamplerSettings::apply);
        connect(border_, &QLineEdit::textEdited, this, &SamplerSettings::apply);
        connect(&state_, &ViewState::changed, this, &SamplerSettings::follow);
    }

private:
    void apply() {
        trying(*problem_, [this] {
            Sampler sampler{.linear = filter_->currentIndex() == 1,
                            .normalizedCoords = normalized_->isChecked(),
                            .normalizedRead = read_->currentIndex() == 1};
            for (int axis = 0; axis < 3; ++axis)
                sampler.address[axis] = static_cast<AddressMode>(address_[axis]->currentIndex());
            parseBorder(border_->text().toStdString(), sampler);
            state_.change([&](Look& look) {
                look.reading.sampler = sampler;
                look.reading.throughSampler = true;
            });
        });
    }

    void follow() {
        if (!state_.hasVolume())
            return;
        const Sampler& sampler = state_.look().reading.sampler;
        filter_->setCurrentIndex(sampler.linear);
        read_->setCurrentIndex(sampler.normalizedRead);
        normalized_->setChecked(sampler.normalizedCoords);
        for (int axis = 0; axis < 3; ++axis)
            address_[axis]->setCurrentIndex(static_cast<int>(sampler.address[axis]));
        if (sampler.border[0] == 0 && sampler.border[1] == 0 && sampler.border[2] == 0 &&
            sampler.border[3] == 0)
            showUnlessTyping(*border_, {});
        border_->setEnabled(std::ranges::count(sampler.address, AddressMode::Border) > 0);
        trying(*verdict_, [&] {
            if (const std::string text = verdictText(state_.sight().layout().type(), sampler); !text.empty())
                throw Error(text);
        });
    }

    ViewState& state_;
    QComboBox* filter_ =
        choiceBox("filterMode", "filterMode: the nearest texel, or a blend of eight", {"Point", "Linear"});
    std::array<QComboBox*, 3> address_{};
    QLineEdit* border_ = textField("borderColour", "borderColor: one value, or one for each channel", "0");
    QComboBox* read_ = choiceBox("readMode", "readMode: integers as they are, or scaled to floats",
                                 {"Element type", "Normalised float"});
    QCheckBox* normalized_ = new QCheckBox("Normalised coordinates");
    QLabel *problem_ = plainLabel("samplerProblem"), *verdict_ = plainLabel("samplerVerdict");
};

/// One fetch taken apart, and all fetches held against the voxels.
class SamplerResults : public QWidget {
public:
    SamplerResults(ViewState& state, QAction* copy) : state_(state) {
        probe_->setFont(overlay::monospace(11));
        probe_->setWordWrap(false);
        auto* form = new Form(this);
        form->addRow("Probe", at_);
        form->addRow(problem_);
        form->addRow(probe_);
        form->addRow("Compare", compare_);
        form->addRow(comparison_);
        form->addRow(buttonFor(copy, "Copy as C++"));
        problem_->hide();

        connect(at_, &QLineEdit::textEdited, this, &SamplerResults::showProbe);
        connect(compare_, &QComboBox::activated, this, [this](int index) {
            state_.change([index](Look& look) {
                look.reading.compareFetches =
                    index == 0 ? std::nullopt : std::optional(static_cast<FetchPoint>(index - 1));
                look.reading.throughSampler = true;
            });
        });
        connect(&comparer_, &BackgroundJob::failed, comparison_, &QLabel::setText);
        connect(&state_, &ViewState::cursorMoved, at_, &QLineEdit::clear);
        connect(&state_, &ViewState::inspectionChanged, this, [this] { compared_.reset(); });
        connect(&state_, &ViewState::changed, this, [this] {
            showProbe();
            compare();
        });
    }

private:
    bool usable() const {
        return state_.hasVolume() &&
               driverAccepts(state_.sight().layout().type(), state_.look().reading.sampler);
    }

    void showEvent(QShowEvent*) override { showProbe(); }

    void showProbe() {
        // Behind another tab it is visible, but has no area.
        if (visibleRegion().isEmpty() && !state_.look().reading.throughSampler)
            return;
        probe_->clear();
        if (!usable())
            return;
        const Sight& sight = state_.sight();
        const Sampler& sampler = sight.look.reading.sampler;
        const Float3 cursor =
            sampler.coordinateOf(Float3::cornerOf(sight.look.cursor.voxel) + 0.5F, sight.layout().extent());
        at_->setPlaceholderText(qformat("{:.6g}, {:.6g}, {:.6g}", cursor.x, cursor.y, cursor.z));
        trying(*problem_, [&] {
            const Float3 at =
                at_->text().trimmed().isEmpty() ? cursor : parseCoordinate(at_->text().toStdString());
            probe_->setText(
                qt(probeText(probe(*sight.inspection->backend, *sight.inspection->actual, sampler, at)))
                    .trimmed());
        });
    }

    void compare() {
        const Reading& reading = state_.look().reading;
        compare_->setCurrentIndex(reading.compareFetches ? static_cast<int>(*reading.compareFetches) + 1 : 0);
        if (std::exchange(compared_, reading) == reading)
            return;
        comparer_.cancel();
        const bool wanted = reading.throughSampler && reading.compareFetches && usable() &&
                            state_.sight().inspection->statistics;
        comparison_->setText(wanted ? "Fetching every voxel..." : "");
        if (wanted)
            comparer_.start([this, seen = state_.sight().inspection,
                             reading](Progress& progress, const BackgroundJob::Deliver& deliver) {
                const FetchComparison found = compareFetches(*seen->backend, *seen->actual, reading.sampler,
                                                             *reading.compareFetches, progress);
                deliver([this, text = qt(comparisonText(found))] { comparison_->setText(text); });
            });
    }

    ViewState& state_;
    QLineEdit* at_ =
        textField("probeAt", "The coordinate that tex3D is given. Leave it empty to follow the cursor.");
    QLabel *problem_ = plainLabel("probeProblem"), *probe_ = plainLabel("probe"),
           *comparison_ = plainLabel("fetchComparison");
    QComboBox* compare_ = choiceBox(
        "compareFetches", "Compare texture with memory: tint each voxel whose fetch differs from it",
        {"Off", "Fetch at x + 0.5", "Fetch at x"});
    std::optional<Reading> compared_;
    BackgroundJob comparer_;
};

} // namespace

void addSamplerPanel(Workbench& bench) {
    ViewState& state = bench.state();
    QAction* toggle = bench.addToggle(
        bench.menu(Menu::View),
        {"throughSampler", "Draw Throu&gh the Sampler",
         "Show in the slices what tex3D returns, inside the volume and around it", Qt::Key_T},
        [](const Look& look) { return look.reading.throughSampler; },
        [](Look& look, bool on) { look.reading.throughSampler = on; });
    QAction* copy = bench.addAction(
        Menu::Edit, {"copySampler", "Copy &Sampler as C++", "Copy the code that makes this texture object"},
        [&state] {
            QApplication::clipboard()->setText(
                qt(samplerCpp(state.sight().layout(), state.look().reading.sampler)));
        });
    auto* sections = new Sections;
    sections->add({}, new SamplerSettings(state, toggle));
    sections->add({}, new SamplerResults(state, copy));
    QDockWidget* panel = bench.addPanel("Sampler", sections, Qt::LeftDockWidgetArea);

    QAction* compare = bench.addToggle(
        bench.menu(Menu::Compare),
        {"compareTexture", "Compare Te&xture with Memory",
         "Tint each voxel that a fetch at (x, y, z) does not return, and name the cause"},
        [](const Look& look) { return look.reading.throughSampler && look.reading.compareFetches; },
        [](Look& look, bool on) {
            look.reading.throughSampler = on;
            look.reading.compareFetches = on ? std::optional(FetchPoint::Corner) : std::nullopt;
        });
    for (const QAction* action : {toggle, compare})
        QObject::connect(action, &QAction::triggered, panel, [panel] {
            panel->show();
            panel->raise();
        });
}

} // namespace pitchlens
