#include "app/window/code/source_marks.h"

#include "app/window/code/code_parts.h"
#include "widgets/qt_text.h"
#include "widgets/theme.h"

#include <QMenu>
#include <QTextBlock>

namespace pitchlens {

SourceMarks::SourceMarks(CodeEditor& editor) : editor_(editor) {
    editor.explain = [this](int position) { return explain(position); };
    onThemeChange(editor, [this] {
        if (code_)
            show(code_);
    });
    editor.extendMenu = [this](QMenu& menu, int position) {
        QAction* first = menu.actions().value(0);
        for (const Finding& finding : findingsOnLine(position)) {
            if (finding.fix.textEdits.empty())
                continue;
            auto* fix = new QAction(plainCaption(menu.fontMetrics().elidedText(qt("Fix: " + finding.fix.text),
                                                                               Qt::ElideRight, 600)),
                                    &menu);
            QObject::connect(fix, &QAction::triggered, &editor_, [this, finding] { apply(finding); });
            menu.insertAction(first, fix);
        }
        menu.insertSeparator(first);
    };
}

void SourceMarks::show(SharedCode code) {
    code_ = std::move(code);
    text_.emplace(code_->text);
    if (!current())
        return;
    // Qt takes long over each underline, and nobody reads this many.
    constexpr std::size_t most = 200;
    std::vector<CodeEditor::Mark> marks;
    for (const Skipped& skipped : code_->result.skipped) {
        if (marks.size() < most / 2)
            marks.push_back(
                {rangeOf(skipped.place), editor_.palette().color(QPalette::PlaceholderText), false});
    }
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
        for (const Finding& finding : code_->result.findings) {
            if (finding.severity == severity && marks.size() < most)
                marks.push_back({rangeOf(finding.place), colourOf(severity)});
        }
    }
    editor_.setMarks(std::move(marks));
}

QTextCursor SourceMarks::rangeOf(const SourcePlace& place) const {
    // Places count bytes, and the editor counts UTF-16.
    const source::Span span = text_->span(place),
                       before = text_->span({.line = place.line, .length = place.column - 1});
    const QTextBlock block = editor_.document()->findBlockByNumber(std::max(place.line - 1, 0));
    QTextCursor range(editor_.document());
    range.setPosition(block.position() + (place.column > 1 ? qt((*text_)[before]).size() : 0));
    range.setPosition(range.position() + qt((*text_)[span]).size(), QTextCursor::KeepAnchor);
    return range;
}

int SourceMarks::lineAt(int position) const {
    return editor_.document()->findBlock(position).blockNumber() + 1;
}

void SourceMarks::goTo(const SourcePlace& place) {
    if (!current() || place.line == 0)
        return;
    QTextCursor caret = rangeOf(place);
    caret.setPosition(caret.selectionStart());
    editor_.setTextCursor(caret);
}

std::vector<Finding> SourceMarks::findingsOnLine(int position) const {
    std::vector<Finding> found;
    const int line = lineAt(position);
    for (const Finding& finding : current() ? code_->result.findings : std::span<const Finding>()) {
        if (finding.place.line == line || code_->trace.steps[finding.step].place.line == line)
            found.push_back(finding);
    }
    return found;
}

std::optional<StepIndex> SourceMarks::stepOnLine(int position) const {
    if (const std::vector<Finding> findings = findingsOnLine(position); !findings.empty())
        return findings[0].step;
    const int line = lineAt(position);
    const auto steps = current() ? code_->trace.steps : std::span<const Step>();
    const auto step =
        std::find_if(steps.begin(), steps.end(), [=](const Step& s) { return s.place.line == line; });
    return step == steps.end() ? std::nullopt : std::optional<StepIndex>(step - steps.begin());
}

void SourceMarks::apply(const Finding& finding) {
    if (!current())
        return;
    // Cursors follow the text as it changes, so the order of the edits does not matter.
    std::vector<QTextCursor> ranges;
    ranges.reserve(finding.fix.textEdits.size());
    for (const TextEdit& edit : finding.fix.textEdits)
        ranges.push_back(rangeOf(edit.place));
    QTextCursor whole(editor_.document());
    whole.beginEditBlock();
    for (std::size_t i = 0; i < ranges.size(); ++i)
        ranges[i].insertText(qt(finding.fix.textEdits[i].text));
    whole.endEditBlock();
    editor_.setMarks({});
    if (!ranges.empty())
        editor_.setTextCursor(ranges.back());
    editor_.setFocus();
}

QString SourceMarks::explain(int position) const {
    if (!current())
        return {};
    const QTextBlock block = editor_.document()->findBlock(position);
    const int column = block.text().left(position - block.position()).toUtf8().size() + 1;
    const source::Span here = text_->span({.line = block.blockNumber() + 1, .column = column, .length = 1});
    const auto covers = [&](const SourcePlace& place) {
        return !here.empty() && text_->span(place).contains(here);
    };
    QStringList lines;
    for (const source::ValueNote& note : code_->notes) {
        if (covers(note.place))
            lines << qt(note.text);
    }
    for (const Finding& finding : code_->result.findings) {
        if (covers(finding.place))
            lines << qformat("{}: {}\nFix: {}", name(finding.severity), finding.message, finding.fix.text);
    }
    for (const Skipped& skipped : code_->result.skipped) {
        if (covers(skipped.place))
            lines << qt("not checked: " + skipped.reason);
    }
    constexpr int mostLines = 8;
    return lines.mid(std::max<qsizetype>(lines.size() - mostLines, 0)).join('\n');
}

} // namespace pitchlens
