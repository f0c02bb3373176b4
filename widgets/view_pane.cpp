#include "widgets/view_pane.h"

#include "gpu/layout/error.h"
#include "widgets/views/overlay.h"

#include <QKeyEvent>
#include <QPainter>

namespace pitchlens {
namespace {

constexpr double zoomStep = 1.4142135623730951;
constexpr int wheelNotch = 120;

} // namespace

ViewPane::ViewPane(ViewState& state, const View& view, Presentation presentation, QWidget* parent)
    : QWidget(parent), state_(state), view_(&view), surface_(makeSurface(presentation, *this, this)) {
    setObjectName(QString::fromStdString(view.id()));
    setFocusPolicy(Qt::WheelFocus);
    setMinimumSize(120, 90);
    surface_->setAttribute(Qt::WA_TransparentForMouseEvents);
    connect(&easel_, &Easel::changed, surface_, qOverload<>(&QWidget::update));
    connect(&state, &ViewState::changed, surface_, qOverload<>(&QWidget::update));
    // A hidden pane must not keep a closed volume's memory.
    connect(&state, &ViewState::inspectionChanged, this, &ViewPane::forgetPicture);
    connect(&state, &ViewState::cursorMoved, this, [this] {
        if (isVisible())
            apply([this](const Stage& stage, Look& look) { view_->reveal(stage, look); });
    });
}

ViewPane::~ViewPane() {
    delete surface_; // It calls back into this object, so it cannot wait for ~QWidget.
}

void ViewPane::setView(const View& view) {
    view_ = &view;
    forgetPicture();
    surface_->update();
}

void ViewPane::forgetPicture() {
    asked_ = {};
    easel_.forget();
}

Stage ViewPane::stage() const {
    return {state_.sight(), size(), devicePixelRatioF(), true};
}

void ViewPane::apply(const std::function<void(const Stage&, Look&)>& gesture) {
    if (state_.hasVolume())
        state_.change([&](Look& look) { gesture(stage(), look); });
}

void ViewPane::paintSurface(QPainter& painter, const DrawShared& drawShared) {
    if (!state_.hasVolume())
        return painter.fillRect(rect(), QColor(colours::background));
    try {
        paintPicture(painter, drawShared);
    } catch (const Error& error) {
        painter.fillRect(rect(), QColor(colours::background));
        painter.setPen(QColor(overlay::text));
        painter.drawText(rect().adjusted(16, 16, -16, -16), Qt::AlignCenter | Qt::TextWordWrap,
                         QString::fromUtf8(error.what()));
    }
    emit painted();
}

void ViewPane::paintPicture(QPainter& painter, const DrawShared& drawShared) {
    const Stage now = stage();
    const bool changed =
        !asked_.inspection || askedPixels_ != now.pixels() || !view_->sameScene(asked_, now.sight);
    const bool wasShared = drewShared_;
    drewShared_ =
        drawShared && now.sight.inspection->backend->id() == "cuda" && drawShared(*view_, now, changed);
    asked_ = now.sight;
    askedPixels_ = now.pixels();
    if (drewShared_)
        return view_->paintOverlay(painter, now);

    if (changed || wasShared)
        easel_.order({view_, now.sight, now.size, now.ratio});
    const Easel::Picture& picture = easel_.picture();
    if (!picture.failure.isEmpty())
        throw Error(picture.failure.toStdString());
    if (picture.image.isNull())
        painter.fillRect(rect(), QColor(colours::background));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, picture.image.size() != now.pixels());
    painter.drawImage(rect(), picture.image);
    // An earlier picture keeps its own overlay, so that no label names a slice that is not yet shown.
    const bool earlier = easel_.behind() && picture.order.view && picture.order.size == now.size;
    view_->paintOverlay(painter, earlier ? picture.order.stage() : now);
    if (easel_.late())
        overlay::label(painter, rect(), Qt::AlignCenter, "Drawing...");
}

void ViewPane::resizeEvent(QResizeEvent*) {
    surface_->setGeometry(rect());
}

void ViewPane::showEvent(QShowEvent*) {
    apply([this](const Stage& stage, Look& look) { view_->reveal(stage, look); });
}

void ViewPane::focusInEvent(QFocusEvent*) {
    emit focused();
}

void ViewPane::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = lastAt_ = event->position();
    dragged_ = false;
    if (event->button() == Qt::LeftButton && !(event->modifiers() & Qt::ShiftModifier))
        apply([&](const Stage& stage, Look& look) { view_->drag(stage, lastAt_, lastAt_, look); });
}

void ViewPane::mouseMoveEvent(QMouseEvent* event) {
    const QPointF from = std::exchange(lastAt_, event->position());
    dragged_ = dragged_ || (lastAt_ - pressedAt_).manhattanLength() > 3;
    if (event->buttons() == Qt::LeftButton && !(event->modifiers() & Qt::ShiftModifier))
        apply([&](const Stage& stage, Look& look) { view_->drag(stage, from, lastAt_, look); });
    else if (event->buttons() != Qt::NoButton)
        apply([&](const Stage& stage, Look& look) { view_->pan(stage, lastAt_ - from, look); });
}

void ViewPane::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !dragged_)
        apply([&](const Stage& stage, Look& look) { view_->click(stage, event->position(), look); });
}

void ViewPane::mouseDoubleClickEvent(QMouseEvent* event) {
    dragged_ = true; // The pane is about to move, so the release is no click.
    if (event->button() == Qt::LeftButton)
        emit doubleClicked();
}

void ViewPane::wheelEvent(QWheelEvent* event) {
    const int turned = event->angleDelta().y();
    if (event->modifiers() & Qt::ControlModifier)
        return apply([&](const Stage& stage, Look& look) {
            view_->zoom(stage, std::pow(zoomStep, static_cast<double>(turned) / wheelNotch),
                        event->position(), look);
        });
    wheelRemainder_ += turned; // A touchpad sends parts of a notch.
    const int steps = wheelRemainder_ / wheelNotch * (event->modifiers() & Qt::ShiftModifier ? 10 : 1);
    wheelRemainder_ %= wheelNotch;
    apply([&](const Stage& stage, Look& look) { view_->scroll(stage, steps, look); });
}

void ViewPane::keyPressEvent(QKeyEvent* event) {
    const int by = event->modifiers() & Qt::ShiftModifier ? 10 : 1;
    const auto nudge = [this](int across, int down, int through) {
        apply([&](const Stage& stage, Look& look) { view_->nudge(stage, across, down, through, look); });
    };
    constexpr auto allSlices = static_cast<int>(Layout::maxDepth);
    switch (event->key()) {
    case Qt::Key_Left: return nudge(-by, 0, 0);
    case Qt::Key_Right: return nudge(by, 0, 0);
    case Qt::Key_Up: return nudge(0, -by, 0);
    case Qt::Key_Down: return nudge(0, by, 0);
    case Qt::Key_PageUp: return nudge(0, 0, by);
    case Qt::Key_PageDown: return nudge(0, 0, -by);
    case Qt::Key_Home: return nudge(0, 0, -allSlices);
    case Qt::Key_End: return nudge(0, 0, allSlices);
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace pitchlens
