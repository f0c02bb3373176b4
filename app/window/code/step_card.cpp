#include "app/window/code/code_parts.h"
#include "app/window/code/code_workspace.h"
#include "gpu/trace/report.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"
#include "widgets/theme.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>

namespace pitchlens {
namespace {

QLabel* styled(QLabel* label, bool bold, const QColor& colour = {}) {
    QFont font = label->font();
    font.setBold(bold);
    label->setFont(font);
    QPalette palette = label->palette();
    palette.setColor(label->foregroundRole(), colour);
    palette.setColor(QPalette::Text, colour);
    if (colour.isValid())
        label->setPalette(palette);
    return label;
}

/// A line breaks between arguments, never inside one.
QString argumentsOf(const Step& step) {
    QStringList arguments;
    const auto add = [&](std::string_view name, const std::string& value) {
        arguments << qformat("{} = {}", name, value).replace(' ', QChar::Nbsp);
    };
    if (step.type)
        add("type", cudaName(*step.type));
    for (const CallParameter& parameter : infoOf(step.call).parameters)
        if (step.has(parameter.field) && (!step[parameter.field].isZero() || parameter.holds > Holds::Array ||
                                          parameter.field < Field::Src))
            add(parameter.name, toText(step[parameter.field], parameter.holds));
    if (step.launch) {
        for (const auto& [label, size] :
             {std::pair{"grid", step.launch->grid}, std::pair{"block", step.launch->block}})
            add(label, fmt::format("{}", Extent{size[0], size[1], size[2]}));
        for (const KernelArgument& argument : step.launch->arguments)
            add(argument.name.empty() ? "argument" : argument.name, toText(argument.value));
    }
    return arguments.join(",  ");
}

void addFinding(QBoxLayout& column, CodeWorkspace& workspace, const Finding& finding) {
    column.addWidget(
        styled(plainLabel("findingMessage", qformat("{}: {}", name(finding.severity), finding.message)),
               false, colourOf(finding.severity)));
    if (finding.fix.text.empty())
        return;
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel("findingFix", qt("Fix: " + finding.fix.text)), 1);
    if (workspace.canApply(finding)) {
        const bool inText = workspace.document().checked()->isSource;
        auto* apply = new QPushButton(inText ? "Apply" : "Try It");
        apply->setObjectName("applyFix");
        apply->setToolTip(inText ? "Edit the source (Alt+Return). Ctrl+Z undoes it."
                                 : "Check again with this fix. The file is not changed.");
        QObject::connect(apply, &QPushButton::clicked, &workspace,
                         [&workspace, finding] { workspace.apply(finding); });
        row->addWidget(apply, 0, Qt::AlignTop);
    }
    column.addLayout(row);
}

QWidget* cardFor(CodeWorkspace& workspace) {
    auto* card = new QWidget;
    const SharedCode& code = workspace.document().checked();
    const auto index = workspace.document().step();
    auto* column = new QVBoxLayout(card);
    if (!index) {
        if (code && !code->result.skipped.empty())
            column->addWidget(
                plainLabel("nothingChecked", qt("Not checked: " + code->result.skipped[0].reason)));
        return card;
    }
    const Step& step = code->trace.steps[*index];
    const std::string_view status = statusOf(code->trace, code->result, *index);
    column->addWidget(styled(
        plainLabel("stepTitle", qformat("{} at line {}: {}", step.callName(), step.line(), status)), true));
    const auto findings = code->findingsAt(*index);
    for (const Finding& finding : findings)
        addFinding(*column, workspace, finding);
    const bool valid = findings.empty() && status == name(Status::Success, step.call);
    if (const std::string what = describeStep(code->trace, code->result, *index);
        !what.empty() && step.call != Call::Other)
        column->addWidget(
            plainLabel("stepDescription", qformat("{}It {}.", valid && !step.launch ? "Valid. " : "", what)));
    column->addWidget(styled(plainLabel("stepArguments", argumentsOf(step)), false,
                             card->palette().color(QPalette::PlaceholderText)));
    column->addStretch();
    return card;
}

} // namespace

QWidget* makeStepCard(CodeWorkspace& workspace) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto follow = [area, &workspace] {
        // The old card's own button may be what caused this.
        if (QWidget* old = area->takeWidget())
            old->deleteLater();
        area->setWidget(cardFor(workspace));
    };
    QObject::connect(&workspace.document(), &CodeDocument::stepChanged, area, follow);
    onThemeChange(*area, follow);
    return area;
}

} // namespace pitchlens
