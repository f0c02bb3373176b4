#pragma once

#include <QImage>
#include <QWidget>

#include <vector>

namespace pitchlens {

/// Something drawn over a picture. Its ends are shares of the picture's width and height.
struct Annotation {
    enum class Shape { Arrow, Box };

    Shape shape = Shape::Arrow;
    QPointF from, to;
};

/// Any thread may call it.
QImage annotated(QImage picture, const std::vector<Annotation>& annotations);

/// Shows a picture, on which a drag draws an arrow and a drag with Shift a box.
class SketchPad : public QWidget {
public:
    SketchPad();

    /// The annotations stay.
    void setPicture(const QImage& picture);
    const std::vector<Annotation>& annotations() const { return annotations_; }
    void undo();
    void clear();

    QSize sizeHint() const override { return {640, 450}; }

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

    QRectF frame() const;
    QPointF shareAt(QPointF point) const;

    QImage picture_;
    std::vector<Annotation> annotations_;
    bool drawing_ = false; ///< Whether the last annotation follows the pointer.
};

} // namespace pitchlens
