#include "widgets/controls/hex_view.h"

#include "gpu/kernels/memory_scene.h"
#include "widgets/qt_text.h"
#include "widgets/views/memory_view.h"
#include "widgets/views/overlay.h"

#include <QMouseEvent>
#include <QPainter>

namespace pitchlens {
namespace {

constexpr std::int64_t bytesPerRow = 8;
constexpr double cellWidth = 22, cellHeight = 18, gutter = 52;

} // namespace

HexView::HexView(ViewState& state) : state_(state) {
    setObjectName("hex");
    setMinimumSize(static_cast<int>(gutter + cellWidth * bytesPerRow), static_cast<int>(cellHeight * 3));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    setToolTip(
        "The bytes of the cursor's row, padding included.\nThe numbers count from the start of the row.");
    connect(&state, &ViewState::changed, this, qOverload<>(&QWidget::update));
}

Span HexView::shown() const {
    const Layout space = state_.sight().addressing().space;
    const MemoryCell cursor = cursorMemoryCell(state_.sight());
    const std::int64_t length =
        lesser(space.pitch(), space.slicePitch() - space.pitch() * (cursor.line % space.rowsPerSlice()))
            .count();
    const auto rows = static_cast<std::int64_t>(height() / cellHeight);
    const std::int64_t first =
        lesser(cursor.column / bytesPerRow - (rows - 1) / 2, divideUp(length, bytesPerRow) - rows);
    const std::int64_t begin = greater<std::int64_t>(first, 0) * bytesPerRow;
    return Span{begin, begin + rows * bytesPerRow}.within(0, length);
}

QRectF HexView::rectOf(std::int64_t column) const {
    const std::int64_t row = (column - shown().begin) / bytesPerRow;
    return {gutter + cellWidth * static_cast<double>(column % bytesPerRow),
            cellHeight * static_cast<double>(row), cellWidth, cellHeight};
}

void HexView::paintEvent(QPaintEvent*) {
    if (!state_.hasVolume())
        return;
    const Sight& sight = state_.sight();
    const MemoryScene onHost{sight.inspection->hostSubject(), sight.shading(), sight.addressing()};
    const Layout& file = sight.layout();
    const MemoryCell cursor = cursorMemoryCell(sight);
    const std::int64_t y = cursor.line % file.rowsPerSlice(), z = cursor.line / file.rowsPerSlice();
    const Span chosen{cursor.column,
                      cursor.column + (sight.look.cursor.byte ? 1 : file.type().size().count())};

    QPainter painter(this);
    painter.setFont(overlay::monospace(11));
    const Span bytes = shown();
    for (std::int64_t column = bytes.begin; column < bytes.end; ++column) {
        const QRectF cell = rectOf(column);
        if (column % bytesPerRow == 0) {
            painter.setPen(palette().color(QPalette::PlaceholderText));
            painter.drawText(QRectF(0, cell.top(), gutter - 6, cellHeight), Qt::AlignRight | Qt::AlignVCenter,
                             QString::number(column));
        }
        const Span across{column, column + 1}, down{cursor.line, cursor.line + 1};
        const bool padding = y >= file.extent().height || column >= file.rowBytes().count();
        const bool shaded = column / file.type().size().count() % 2 != 0;
        Paint paint{mix(palette().color(QPalette::Base).rgb(), palette().color(QPalette::Text).rgb(),
                        shaded ? 26 : 0)};
        if (padding || (!onHost.addressing.misread && onHost.marksUnder(across, down)))
            paint = onHost.paint(MemoryReader{onHost.subject.actual}, across, down);
        if (!chosen.within(column, column + 1).empty())
            paint = {overlay::cursor};
        overlay::swatch(painter, cell, paint);
        const int byte = onHost.subject.byteAt(column, y, z);
        painter.setPen(overlay::inkOn(paint.plain));
        painter.drawText(cell, Qt::AlignCenter, byte < 0 ? "--" : qformat("{:02X}", byte));
    }
}

void HexView::mousePressEvent(QMouseEvent* event) {
    if (!state_.hasVolume())
        return;
    const Span bytes = shown();
    for (std::int64_t column = bytes.begin; column < bytes.end; ++column)
        if (rectOf(column).contains(event->position()))
            return state_.change([&](Look& look) {
                look.cursor = cursorOn(state_.sight(), {column, cursorMemoryCell(state_.sight()).line});
            });
}

void HexView::wheelEvent(QWheelEvent* event) {
    if (!state_.hasVolume() || event->angleDelta().y() == 0)
        return;
    MemoryCell cell = cursorMemoryCell(state_.sight());
    cell.column += event->angleDelta().y() > 0 ? -bytesPerRow : bytesPerRow;
    state_.change([&](Look& look) { look.cursor = cursorOn(state_.sight(), cell); });
}

} // namespace pitchlens
