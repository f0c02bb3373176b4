#include "app/window/code/code_editor.h"

#include "app/source/syntax/parse.h"
#include "widgets/qt_text.h"
#include "widgets/theme.h"

#include <QFontDatabase>
#include <QMenu>
#include <QPainter>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QToolTip>

namespace pitchlens {
namespace {

/// Colours one line at a time, with the reader's own lexer.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    enum Style { Keyword, Cuda, Literal, Comment, Directive, Plain };
    static constexpr int inComment = 1;

    static Style styleOf(const source::Token& token, bool afterHash) {
        using source::TokenKind;
        if (token.kind == TokenKind::Comment)
            return Comment;
        if (afterHash || (token.is("#") && token.startsLine))
            return Directive;
        if (token.kind != TokenKind::Name)
            return token.kind == TokenKind::Symbol ? Plain : Literal;
        if (source::isKeyword(token.text) || token.is("size_t"))
            return Keyword;
        constexpr std::string_view stems[] = {"cuda", "make_cuda", "cuMem",    "cuArray",  "CU",
                                              "dim3", "threadIdx", "blockIdx", "blockDim", "gridDim"};
        return std::any_of(std::begin(stems), std::end(stems),
                           [&](auto stem) { return token.text.starts_with(stem); })
                   ? Cuda
                   : Plain;
    }

    void highlightBlock(const QString& line) override {
        constexpr Ink styles[] = {{0x1F4FBF, 0x82AAFF},
                                  {0x00695C, 0x5FD7C0},
                                  {0x8E24AA, 0xD7A8F0},
                                  {0x6A737D, 0x8B949E},
                                  {0x795548, 0xD2B48C}};
        // One byte for each character keeps the lexer's offsets those of the line.
        const QByteArray opener = previousBlockState() == inComment ? "/* " : "";
        const QByteArray text = opener + line.toLatin1();
        setCurrentBlockState(0);
        bool afterHash = false;
        for (const source::Token& token :
             source::tokenize({text.data(), std::size_t(text.size())}, source::Comments::Keep)) {
            const Style style = styleOf(token, afterHash);
            afterHash = token.is("#") && token.startsLine;
            const int begin = std::max<int>(token.span.begin - opener.size(), 0);
            if (style != Plain)
                setFormat(begin, token.span.end - opener.size() - begin, styles[style].now());
            if (token.text.starts_with("/*") && !token.text.substr(2).ends_with("*/"))
                setCurrentBlockState(inComment);
        }
    }
};

} // namespace

class CodeEditor::Margin : public QWidget {
public:
    explicit Margin(CodeEditor& editor) : QWidget(&editor), editor_(editor) {}

private:
    void paintEvent(QPaintEvent* /*event*/) override { editor_.paintMargin(); }

    CodeEditor& editor_;
};

CodeEditor::CodeEditor() : margin_(new Margin(*this)) {
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    // The argument at fault is often a long call's last.
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    onThemeChange(*this, [highlighter = new Highlighter(document())] { highlighter->rehighlight(); });
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeMargin);
    connect(this, &QPlainTextEdit::updateRequest, margin_, [this] { margin_->update(); });
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CodeEditor::showSelections);
    placeMargin();
}

std::string CodeEditor::utf8() const {
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

void CodeEditor::setMarks(std::vector<Mark> marks) {
    marks_ = std::move(marks);
    showSelections();
    margin_->update();
}

void CodeEditor::showSelections() {
    const auto faint = [](QColor colour, int alpha) {
        colour.setAlpha(alpha);
        return colour;
    };
    QTextEdit::ExtraSelection line{textCursor()};
    line.cursor.clearSelection();
    line.format.setBackground(
        faint(palette().color(QPalette::Highlight), isReadOnly() || document()->isEmpty() ? 0 : 24));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    QList<QTextEdit::ExtraSelection> selections{line};
    for (const Mark& mark : marks_) {
        QTextEdit::ExtraSelection underline{mark.range};
        underline.format.setUnderlineStyle(mark.serious ? QTextCharFormat::WaveUnderline
                                                        : QTextCharFormat::DotLine);
        underline.format.setUnderlineColor(mark.colour);
        if (mark.serious)
            underline.format.setBackground(faint(mark.colour, 36));
        selections << underline;
    }
    setExtraSelections(selections);
}

void CodeEditor::placeMargin() {
    const int digits = std::max<int>(QString::number(blockCount()).size(), 2);
    const int width = fontMetrics().horizontalAdvance('0') * (digits + 3);
    setViewportMargins(width, 0, 0, 0);
    margin_->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void CodeEditor::paintMargin() {
    QPainter painter(margin_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(margin_->rect(), palette().window());
    const int height = fontMetrics().height(), digit = fontMetrics().horizontalAdvance('0');
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > margin_->height())
            break;
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(QRectF(0, top, margin_->width() - digit / 2.0, height), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
        painter.setPen(Qt::NoPen);
        for (const Mark& mark : marks_) {
            if (mark.serious && block.contains(mark.range.selectionStart())) {
                painter.setBrush(mark.colour);
                painter.drawEllipse(QPointF(digit, top + height / 2.0), digit / 2.0, digit / 2.0);
            }
        }
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeMargin();
}

bool CodeEditor::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !explain)
        return QPlainTextEdit::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    // Qt gives the nearest gap between characters, which may be the one after the character pointed at.
    const QPoint shifted = help->pos() - QPoint(fontMetrics().horizontalAdvance('0') / 2, 0);
    QToolTip::showText(help->globalPos(), plainToolTip(explain(cursorForPosition(shifted).position())),
                       viewport());
    return true;
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const bool byKey = event->reason() == QContextMenuEvent::Keyboard;
    if (extendMenu)
        extendMenu(*menu, (byKey ? textCursor() : cursorForPosition(event->pos())).position());
    menu->popup(event->globalPos());
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (isReadOnly() || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter))
        return QPlainTextEdit::keyPressEvent(event);
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    const auto indent =
        std::find_if(line.begin(), line.end(), [](QChar c) { return !c.isSpace(); }) - line.begin();
    insertPlainText('\n' + line.left(indent));
    ensureCursorVisible();
}

} // namespace pitchlens
