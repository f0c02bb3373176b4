#pragma once

#include <QPainter>
#include <QWidget>

namespace pitchlens {

/// The tinted ground of a message. A style sheet would keep what is on it from following the theme.
class Banner : public QWidget {
public:
    explicit Banner(bool serious) : tint_(serious ? QColor(240, 170, 0, 70) : QColor(70, 140, 220, 50)) {}

private:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), tint_); }

    QColor tint_;
};

} // namespace pitchlens
