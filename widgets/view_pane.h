#pragma once

#include "widgets/easel.h"
#include "widgets/surface.h"
#include "widgets/view_state.h"

namespace pitchlens {

/// Shows one view and turns the mouse and the keyboard into its gestures.
class ViewPane : public QWidget, private SurfaceClient {
    Q_OBJECT
public:
    ViewPane(ViewState& state, const View& view, Presentation presentation, QWidget* parent = nullptr);
    ~ViewPane() override;

    const View& view() const { return *view_; }
    void setView(const View& view);
    /// Needs an open volume.
    Stage stage() const;
    /// Changes the look with a function of this pane's stage.
    void apply(const std::function<void(const Stage&, Look&)>& gesture);
    /// Whether the last picture was drawn straight into a GL texture.
    bool drewShared() const { return drewShared_; }
    const Easel& easel() const { return easel_; }

signals:
    void interopFailed(const QString& reason);
    void painted();
    void doubleClicked();
    void focused();

private:
    void paintSurface(QPainter& painter, const DrawShared& drawShared) override;
    void interopRefused(const QString& reason) override { emit interopFailed(reason); }
    void paintPicture(QPainter& painter, const DrawShared& drawShared);
    void forgetPicture();

    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    ViewState& state_;
    const View* view_;
    QWidget* surface_;

    Sight asked_; ///< What the texture or the easel was last asked to show.
    QSize askedPixels_;
    bool drewShared_ = false;
    Easel easel_;

    QPointF pressedAt_, lastAt_;
    bool dragged_ = false;
    int wheelRemainder_ = 0;
};

} // namespace pitchlens
