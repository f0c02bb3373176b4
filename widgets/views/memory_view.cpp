#include "widgets/views/memory_view.h"

#include "gpu/kernels/scene.h"
#include "gpu/layout/line_position.h"
#include "widgets/qt_text.h"
#include "widgets/views/memory_overlay.h"

#include <QStringList>

namespace pitchlens {
namespace {

/// The size of a cell that shows two hex digits.
constexpr double hexWidth = 23, hexHeight = 19;

std::int64_t linesOf(const Layout& space) {
    return space.rowsPerSlice() * space.extent().depth;
}

/// How many times as tall as wide a byte is drawn, so that elements are square.
double tallness(const Layout& space) {
    return static_cast<double>(space.type().size().count());
}

} // namespace

MemoryCell memoryCellAt(const Layout& space, Bytes address) {
    const LinePosition position = linePosition(space, address);
    return {position.column.count(), position.lineIn(space)};
}

MemoryCell cursorMemoryCell(const Sight& sight) {
    const Locator locator = sight.locator();
    const Location location = sight.cursorLocation();
    const Space space = location.in(Space::File) ? Space::File : Space::Pitched;
    return memoryCellAt(locator.layout(space), *location.in(space));
}

Cursor cursorOn(const Sight& sight, MemoryCell cell) {
    const Layout space = sight.addressing().space;
    const std::int64_t line = clamped<std::int64_t>(cell.line, 0, linesOf(space) - 1);
    const std::int64_t y = line % space.rowsPerSlice(), z = line / space.rowsPerSlice();
    const Bytes length = lesser(space.pitch(), space.slicePitch() - space.pitch() * y);
    const Bytes address = space.address({0, y, z}) + clamped(Bytes(cell.column), Bytes(0), length - Bytes(1));
    return cursorAt(sight.locator().locate(address.count(), IndexUnit::Byte, sight.look.reading.space));
}

QString MemoryView::title(const Sight& sight) const {
    const Layout space = sight.addressing().space;
    const Bytes padding = space.pitch() - space.rowBytes();
    const QString rows = qformat(
        "Memory {}: rows of {} bytes{}",
        sight.look.reading.space == Space::Pitched ? "on the device" : "in the file", space.rowBytes(),
        padding > Bytes(0) ? fmt::format(" + {} of padding = pitch {}", padding, space.pitch()) : ", dense");
    QStringList parts{rows};
    if (sight.look.reading.space == Space::File) {
        const Bytes after = sight.inspection->specimen.actual.bytes->size() - space.paddedEnd();
        if (space.offset() > Bytes(0))
            parts << qformat("{} before them", counted(space.offset().count(), "byte"));
        if (after > Bytes(0))
            parts << qformat("{} after them", counted(after.count(), "byte"));
    }
    return parts.join("; ");
}

FlatView::Geometry MemoryView::geometry(const Stage& stage, double zoom) const {
    const Layout space = stage.sight.addressing().space;
    const QSizeF cells(space.pitch().count(), linesOf(space));
    const QRectF area = memoryArea(space, stage.size);
    const double fitAcross = lesser(area.width() / cells.width(), hexWidth);
    const double fitDown = lesser(area.height() / cells.height(), hexHeight);
    const double whole = lesser(fitDown, fitAcross * tallness(space));
    const QSizeF size(clamped(whole * zoom / tallness(space), fitAcross, hexWidth),
                      clamped(whole * zoom, fitDown, hexHeight));
    return {cells, area, size, hexWidth * tallness(space) / whole};
}

void MemoryView::focusSlice(const Stage& stage, Look& look) const {
    const Layout space = stage.sight.addressing().space;
    const Geometry whole = geometry(stage, 1);
    const double lineHeight = whole.area.height() / (1.25 * space.rowsPerSlice());
    // No further than keeps the whole pitch in sight.
    const double widest = whole.area.width() / whole.cells.width() * tallness(space);
    focus(stage, lesser(lineHeight, widest) * whole.maxZoom / (hexWidth * tallness(space)), look);
    const Span rows = grid({Sight{stage.sight.inspection, {}, look}, stage.size}).visibleDown();
    if (rows.size() >= space.rowsPerSlice())
        look.memory.down = (look.cursor.voxel.z + 0.5) / space.extent().depth;
}

void MemoryView::focusBytes(const Stage& stage, Look& look) const {
    focus(stage, geometry(stage, 1).maxZoom, look);
    // Cells grow no further, and this keeps the digits in a smaller pane or picture.
    look.memory.zoom *= 16;
}

QPointF MemoryView::cursorCell(const Stage& stage) const {
    const MemoryCell cell = cursorMemoryCell(stage.sight);
    return QPointF(cell.column, cell.line) + QPointF(0.5, 0.5);
}

Scene MemoryView::scene(const Stage& stage) const {
    const Sight& sight = stage.sight;
    return {MemoryScene{sight.inspection->subject(), sight.shading(), sight.addressing(),
                        grid(stage).scaled(stage.ratio)}};
}

void MemoryView::paintOverlay(QPainter& painter, const Stage& stage) const {
    paintMemoryOverlay(painter, stage, grid(stage), title(stage.sight));
}

bool MemoryView::sameScene(const Sight& a, const Sight& b) const {
    return a.coloursLike(b) && a.look.memory == b.look.memory;
}

void MemoryView::click(const Stage& stage, QPointF at, Look& look) const {
    const Grid cells = grid(stage);
    const QPointF cell = cells.cellAt(at);
    look.cursor =
        cursorOn(stage.sight, {static_cast<std::int64_t>(cell.x()), static_cast<std::int64_t>(cell.y())});
    // Until bytes can be told apart, a click means the voxel.
    if (cells.cellSize().width() < 4 && cell.x() < stage.sight.layout().rowBytes().count() &&
        static_cast<std::int64_t>(cell.y()) % stage.sight.layout().rowsPerSlice() <
            stage.sight.layout().extent().height)
        look.cursor.byte.reset();
}

void MemoryView::scroll(const Stage& stage, int steps, Look& look) const {
    pan(stage, {0, steps * 3 * hexHeight}, look);
}

void MemoryView::nudge(const Stage& stage, int across, int down, int through, Look& look) const {
    const Layout space = stage.sight.addressing().space;
    const MemoryCell from = cursorMemoryCell(stage.sight);
    const std::int64_t stride = grid(stage).cellSize().width() < 4 ? space.type().size().count() : 1;
    look.cursor = cursorOn(
        stage.sight, {from.column + across * stride, from.line + down + through * space.rowsPerSlice()});
}

} // namespace pitchlens
