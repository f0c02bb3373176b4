#include "widgets/legible_style.h"

#include "widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace pitchlens {
namespace {

/// Its grey shows on any ground.
QIcon cross() {
    QPixmap picture(32, 32);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0x8A9099), 5, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(QList<QLine>{{6, 6, 26, 26}, {6, 26, 26, 6}});
    painter.end();
    return picture;
}

class LegibleStyle : public QProxyStyle {
public:
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool down = element == PE_PanelButtonTool && option->state.testFlag(State_On);
        if (!down && !(element == PE_IndicatorCheckBox && themeIsDark()))
            return;
        const QColor edge = option->palette.color(down ? QPalette::Highlight : QPalette::PlaceholderText);
        QColor fill = edge;
        fill.setAlpha(down ? 80 : 0);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(edge);
        painter->setBrush(fill);
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
        painter->restore();
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, more);
    }

    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option,
                       const QWidget* widget) const override {
        return icon == SP_TitleBarCloseButton ? cross() : QProxyStyle::standardIcon(icon, option, widget);
    }
};

} // namespace

void useLegibleStyle() {
    if (dynamic_cast<LegibleStyle*>(QApplication::style()) == nullptr)
        QApplication::setStyle(new LegibleStyle);
}

} // namespace pitchlens
