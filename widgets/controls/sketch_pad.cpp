#include "widgets/controls/sketch_pad.h"

#include "widgets/views/overlay.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace pitchlens {
namespace {

/// No mark and no colour map uses it.
constexpr Argb ink = 0xFF20E8FF;

/// Lines grow with the picture, so that the file looks as its preview did.
void paint(QPainter& painter, const QRectF& frame, const std::vector<Annotation>& annotations) {
    const double scale = std::max(frame.width(), frame.height()) / 560;
    painter.translate(frame.topLeft());
    painter.scale(scale, scale);
    const auto place = [&](QPointF share) {
        return QPointF(share.x() * frame.width(), share.y() * frame.height()) / scale;
    };
    for (const auto& [shape, from, to] : annotations) {
        if (shape == Annotation::Shape::Arrow)
            overlay::arrow(painter, place(from), place(to), ink);
        else
            overlay::outline(painter, QRectF(place(from), place(to)).normalized(), ink);
    }
}

} // namespace

QImage annotated(QImage picture, const std::vector<Annotation>& annotations) {
    QPainter painter(&picture);
    paint(painter, picture.rect(), annotations);
    painter.end();
    return picture;
}

SketchPad::SketchPad() {
    setCursor(Qt::CrossCursor);
    setMinimumSize(320, 200);
}

void SketchPad::setPicture(const QImage& picture) {
    picture_ = picture;
    update();
}

void SketchPad::undo() {
    drawing_ = false;
    if (!annotations_.empty())
        annotations_.pop_back();
    update();
}

void SketchPad::clear() {
    drawing_ = false;
    annotations_.clear();
    update();
}

QRectF SketchPad::frame() const {
    QRectF fitted({}, QSizeF(picture_.size()).scaled(size(), Qt::KeepAspectRatio));
    fitted.moveCenter(QRectF(rect()).center());
    return fitted;
}

QPointF SketchPad::shareAt(QPointF point) const {
    const QRectF area = frame();
    return {std::clamp((point.x() - area.left()) / area.width(), 0.0, 1.0),
            std::clamp((point.y() - area.top()) / area.height(), 0.0, 1.0)};
}

void SketchPad::paintEvent(QPaintEvent*) {
    if (picture_.isNull())
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(frame(), picture_);
    paint(painter, frame(), annotations_);
}

void SketchPad::mousePressEvent(QMouseEvent* event) {
    if (picture_.isNull() || event->button() != Qt::LeftButton)
        return;
    drawing_ = true;
    const QPointF at = shareAt(event->position());
    annotations_.push_back(
        {event->modifiers() & Qt::ShiftModifier ? Annotation::Shape::Box : Annotation::Shape::Arrow, at, at});
}

void SketchPad::mouseMoveEvent(QMouseEvent* event) {
    if (drawing_)
        annotations_.back().to = shareAt(event->position());
    update();
}

void SketchPad::mouseReleaseEvent(QMouseEvent* event) {
    constexpr double shortest = 0.01;
    mouseMoveEvent(event);
    if (drawing_ && (annotations_.back().to - annotations_.back().from).manhattanLength() < shortest)
        undo();
    drawing_ = false;
}

} // namespace pitchlens
