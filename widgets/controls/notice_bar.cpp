#include "widgets/controls/notice_bar.h"

#include "widgets/controls/banner.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QGridLayout>
#include <QPushButton>
#include <QToolButton>

namespace pitchlens {

NoticeBar::NoticeBar() {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
}

void NoticeBar::post(const QString& topic, const Notice& notice) {
    if (QWidget* last = rows_.take(topic)) {
        last->hide();
        last->deleteLater(); // Its own button may be the caller.
    }
    if (notice.text.isEmpty())
        return;

    auto* row = new Banner(notice.serious);
    row->setObjectName("notice");
    auto* grid = new QGridLayout(row);
    grid->setContentsMargins(9, 4, 3, 4);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(0, 1);
    grid->addWidget(plainLabel(topic, notice.text), 0, 0);

    auto* close = new QToolButton;
    close->setText("×");
    close->setToolTip("Dismiss");
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, [this, topic] { clear(topic); });
    grid->addWidget(close, 0, 2, Qt::AlignTop);

    if (!notice.choices.empty()) {
        auto* buttons = new QHBoxLayout;
        for (const Notice::Choice& choice : notice.choices) {
            auto* button = new QPushButton(plainCaption(choice.label));
            button->setMinimumWidth(40);
            button->setToolTip(plainToolTip(choice.label));
            connect(button, &QPushButton::clicked, this, choice.chosen);
            buttons->addWidget(button);
        }
        if (notice.choices.size() == 1) {
            grid->addLayout(buttons, 0, 1);
        } else {
            buttons->addStretch();
            grid->addLayout(buttons, 1, 0, 1, 3);
        }
    }
    layout()->addWidget(row);
    rows_.insert(topic, row);
}

QString NoticeBar::text(const QString& topic) const {
    const QWidget* row = rows_.value(topic);
    return row ? row->findChild<QLabel*>()->text() : QString();
}

} // namespace pitchlens
