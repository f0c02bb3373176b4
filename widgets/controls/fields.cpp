#include "widgets/controls/fields.h"

#include "gpu/layout/error.h"
#include "widgets/theme.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QToolButton>

namespace pitchlens {

QLabel* plainLabel(const QString& objectName, const QString& text) {
    auto* label = new QLabel(text);
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40); // Or one long word would widen the panel.
    return label;
}

QLineEdit* textField(const QString& objectName, const QString& toolTip, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setObjectName(objectName);
    field->setToolTip(toolTip);
    field->setPlaceholderText(placeholder);
    field->setMinimumWidth(50);
    QObject::connect(field, &QLineEdit::editingFinished, field, [field] { field->setModified(false); });
    return field;
}

QComboBox* choiceBox(const QString& objectName, const QString& toolTip, const QStringList& choices) {
    auto* box = new QComboBox;
    box->setObjectName(objectName);
    box->setToolTip(toolTip);
    box->addItems(choices);
    box->setMinimumWidth(60);
    return box;
}

QToolButton* buttonFor(QAction* action, const QString& text) {
    auto* button = new QToolButton;
    if (!text.isEmpty())
        action->setIconText(text);
    button->setDefaultAction(action);
    return button;
}

QWidget* headingBox(QAction* action, const QString& text) {
    auto* box = new QCheckBox(text);
    QFont bold = box->font();
    bold.setBold(true);
    box->setFont(bold);
    box->setToolTip(action->toolTip());
    QObject::connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
    return box;
}

void showUnlessTyping(QLineEdit& field, const QString& text) {
    if (!(field.hasFocus() && field.isModified()) && field.text() != text) {
        field.setText(text);
        field.setCursorPosition(0);
    }
}

void trying(QLabel& problem, const std::function<void()>& use) {
    try {
        use();
        problem.hide();
    } catch (const Error& error) {
        const auto recolour = [&problem] {
            QPalette palette;
            palette.setColor(QPalette::WindowText, inks::error.now());
            problem.setPalette(palette);
        };
        if (!problem.testAttribute(Qt::WA_SetPalette)) {
            recolour();
            onThemeChange(problem, recolour);
        }
        problem.setText(QString::fromUtf8(error.what()));
        problem.show();
    }
}

} // namespace pitchlens
