#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/legend_bar.h"
#include "widgets/qt_text.h"
#include "widgets/view_pane.h"
#include "widgets/views/memory_view.h"
#include "widgets/views/overlay.h"

#include <QBoxLayout>
#include <QMenu>
#include <QScrollBar>
#include <QToolButton>

namespace pitchlens {
namespace {

const MemoryView& memoryView() {
    return static_cast<const MemoryView&>(viewNamed("memory"));
}

QScrollBar* scrollBarFor(ViewState& state, ViewPane* pane) {
    constexpr int resolution = 1 << 24;
    auto* bar = new QScrollBar(Qt::Vertical);
    const auto follow = [&state, bar, pane] {
        if (!state.hasVolume() || bar->isSliderDown())
            return;
        const Grid grid = memoryView().grid(pane->stage());
        const double perLine = resolution / grid.cells.height();
        const int page = clamped(static_cast<int>(grid.visibleDown().size() * perLine), 1, resolution);
        const QSignalBlocker quiet(bar);
        bar->setRange(0, resolution - page);
        bar->setPageStep(page);
        bar->setSingleStep(greater(page / 20, 1));
        bar->setValue(static_cast<int>(grid.visibleDown().begin * perLine));
    };
    QObject::connect(pane, &ViewPane::painted, bar, follow, Qt::QueuedConnection);
    QObject::connect(bar, &QScrollBar::valueChanged, bar, [&state, bar](int value) {
        state.change([&](Look& look) { look.memory.down = (value + bar->pageStep() / 2.0) / resolution; });
    });
    return bar;
}

/// How some bytes begin, in hex and as text.
QString glimpse(std::span<const std::byte> bytes) {
    constexpr std::size_t most = 16;
    QByteArray start(reinterpret_cast<const char*>(bytes.data()),
                     static_cast<qsizetype>(lesser(bytes.size(), most)));
    const QString hex = start.toHex(' ').toUpper() + (bytes.size() > most ? " ..." : "");
    std::replace_if(start.begin(), start.end(), [](char c) { return c < ' ' || c > '~'; }, '.');
    return hex + "  " + start;
}

/// A line for the bytes of the file that lie before the first voxel, or after the last frame.
QLabel* outsideLine(Workbench& bench, Region region) {
    const bool header = region == Region::Header;
    QLabel* label = plainLabel(header ? "headerBytes" : "trailingBytes");
    label->setFont(overlay::monospace(11));
    label->setWordWrap(false);
    label->setContentsMargins(9, 3, 6, 3);
    const auto follow = [&bench, label, header] {
        const VolumeFile* file = bench.document().file(Role::Actual);
        if (!file || bench.state().look().reading.space != Space::File)
            return label->hide();
        const Bytes size = file->bytes->size();
        const Bytes begin =
            header ? Bytes(0) : lesser(file->frame(file->frames - 1).layout.paddedEnd(), size);
        const Bytes length = (header ? lesser(file->layout.offset(), size) : size) - begin;
        label->setVisible(length > Bytes(0));
        label->setText(qformat("{}, {}:  ", header ? "Header" : "Trailer", counted(length.count(), "byte")) +
                       glimpse(file->bytes->span().subspan(begin.count(), length.count())));
    };
    QObject::connect(&bench.state(), &ViewState::changed, label, follow);
    return label;
}

QLayout* buttonRow(Workbench& bench, ViewPane* pane) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 3, 6, 3);
    row->setSpacing(3);
    QMenu* menu = bench.menu(Menu::View).addMenu("&Memory View");
    menu->setToolTipsVisible(true);
    const auto addSpace = [&](const ActionSpec& spec, Space space) {
        row->addWidget(buttonFor(bench.addToggle(
            *menu, spec, [space](const Look& look) { return look.reading.space == space; },
            [space](Look& look, bool) { look.reading.space = space; })));
    };
    addSpace({"fileLayout", "In the &file", "Show the rows as they lie in the file"}, Space::File);
    addSpace({"deviceLayout", "On the &device",
              "Show the rows as cudaMalloc3D lays them out, with a canary in the padding that it adds"},
             Space::Pitched);
    menu->addSeparator();
    row->addStretch();
    row->addWidget(new QLabel("Zoom to"));
    const auto addZoom = [&](const ActionSpec& spec, const QString& text,
                             const std::function<void(const Stage&, Look&)>& zoom) {
        const auto triggered = [&bench, pane, zoom] {
            bench.showWorkspace(Workspace::Memory);
            pane->apply(zoom);
        };
        row->addWidget(buttonFor(bench.addAction(*menu, spec, triggered), text));
    };
    addZoom({"memoryWhole", "Zoom to &Everything", "Show the whole allocation"}, "Everything",
            [](const Stage&, Look& look) { memoryView().fit(look); });
    addZoom({"memorySlice", "Zoom to the &Slice", "Show the cursor's slice", Qt::Key_S}, "Slice",
            [](const Stage& stage, Look& look) { memoryView().focusSlice(stage, look); });
    addZoom({"memoryBytes", "Zoom to the &Bytes", "Show the hex digits around the cursor", Qt::Key_B},
            "Bytes", [](const Stage& stage, Look& look) { memoryView().focusBytes(stage, look); });
    return row;
}

} // namespace

void addMemoryWorkspace(Workbench& bench) {
    ViewPane* pane = bench.makePane(memoryView());
    auto* middle = new QHBoxLayout;
    middle->addWidget(pane, 1);
    middle->addWidget(scrollBarFor(bench.state(), pane));

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(buttonRow(bench, pane));
    column->addWidget(outsideLine(bench, Region::Header));
    column->addLayout(middle, 1);
    column->addWidget(outsideLine(bench, Region::Trailer));
    column->addWidget(new LegendBar(bench.state(), true));
    bench.addWorkspace(Workspace::Memory, page);
}

} // namespace pitchlens
