#include "widgets/views/flat_view.h"

namespace pitchlens {
namespace {

/// Cells that fit are centred. Otherwise their edge comes no further in than the area's.
Ruling rulingFor(double middle, double cells, double margin, double cellSize, double start, double length) {
    const double half = lesser(length / cellSize / 2 - margin * cells, cells / 2);
    return {clamped(middle * cells, half, cells - half) - (start + length / 2) / cellSize, 1 / cellSize};
}

Span visible(const Ruling& ruling, double from, double to, double cells) {
    return Span{static_cast<std::int64_t>(std::floor(ruling.cellAt(from))),
                static_cast<std::int64_t>(std::ceil(ruling.cellAt(to)))}
        .within(0, static_cast<std::int64_t>(cells));
}

} // namespace

QRectF Grid::rectOf(Span across, Span down) const {
    return {pointAt(across.begin, down.begin), pointAt(across.end, down.end)};
}

Span Grid::visibleAcross() const {
    return visible(viewport.across, area.left(), area.right(), cells.width());
}

Span Grid::visibleDown() const {
    return visible(viewport.down, area.top(), area.bottom(), cells.height());
}

Viewport Grid::scaled(double ratio) const {
    return {{viewport.across.origin, viewport.across.step / ratio},
            {viewport.down.origin, viewport.down.step / ratio}};
}

Grid FlatView::grid(const Stage& stage, const Camera& camera) const {
    const auto [cells, area, size, maxZoom, margin] = geometry(stage, camera.zoom);
    return {{rulingFor(camera.across, cells.width(), margin, size.width(), area.left(), area.width()),
             rulingFor(camera.down, cells.height(), margin, size.height(), area.top(), area.height())},
            cells,
            area};
}

void FlatView::place(const Stage& stage, QPointF cell, QPointF point, Camera& camera) const {
    const auto aim = [&camera](const Grid& on, QPointF middle) {
        camera.across = middle.x() / on.cells.width();
        camera.down = middle.y() / on.cells.height();
    };
    const Grid before = grid(stage, camera);
    aim(before, before.cellAt(before.area.center()) + cell - before.cellAt(point));
    const Grid after = grid(stage, camera);
    aim(after, after.cellAt(after.area.center()));
}

void FlatView::pan(const Stage& stage, QPointF by, Look& look) const {
    place(stage, grid(stage).cellAt({}), by, camera(look));
}

void FlatView::zoom(const Stage& stage, double factor, QPointF about, Look& look) const {
    Camera& lens = camera(look);
    const double most = greater(geometry(stage, 1).maxZoom, 1.0);
    lens.zoom = clamped(lesser(lens.zoom, most) * factor, 1.0, most);
    place(stage, grid(stage).cellAt(about), about, lens);
}

QPointF FlatView::zoomCentre(const Stage& stage) const {
    const Grid now = grid(stage);
    const QPointF cell = cursorCell(stage), at = now.pointAt(cell.x(), cell.y());
    return now.area.contains(at) ? at : now.area.center();
}

void FlatView::focus(const Stage& stage, double zoom, Look& look) const {
    const Geometry whole = geometry(stage, 1);
    camera(look).zoom = clamped(zoom, 1.0, greater(whole.maxZoom, 1.0));
    place(stage, cursorCell(stage), whole.area.center(), camera(look));
}

void FlatView::reveal(const Stage& stage, Look& look) const {
    const Grid now = grid(stage);
    const QPointF cell = cursorCell(stage), at = now.pointAt(cell.x(), cell.y());
    const QRectF area = now.area.marginsAdded(QMarginsF(now.cellSize().width(), now.cellSize().height(),
                                                        now.cellSize().width(), now.cellSize().height()) /
                                              2.01);
    if (!area.contains(at))
        place(stage, cell, now.area.center(), camera(look));
}

} // namespace pitchlens
