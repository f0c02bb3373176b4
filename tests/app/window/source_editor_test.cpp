#include "app/examples/examples.h"
#include "app/window/code/code_workspace.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QHelpEvent>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>
#include <QToolTip>

namespace pitchlens {
namespace {

using testing::HasSubstr;

// The accent makes bytes and characters count differently.
const std::string narrowCopy =
    "float *host = new float[50 * 8], *device;\n"
    "size_t pitch;\n"
    "cudaMallocPitch(&device, &pitch, 50 * sizeof(float), 8);\n"
    "/* é */ cudaMemcpy2D(device, pitch, host, 200, 50, 8, cudaMemcpyHostToDevice);\n";

class SourceEditor : public test::WindowFixture {
protected:
    QPlainTextEdit& editor() { return find<QPlainTextEdit>("sourceEditor"); }
    CodeDocument& code() { return codeWorkspace(bench()).document(); }
    std::string typed() { return editor().toPlainText().toStdString(); }

    /// Waits until the editor's text has been checked.
    const CheckResult& verdict() {
        EXPECT_TRUE(
            waitFor([&] { return code().checked() && !code().busy() && code().checked()->text == typed(); }));
        return code().checked()->result;
    }

    void paste(const std::string& text) {
        trigger("pasteCode");
        editor().insertPlainText(QString::fromStdString(text));
    }

    std::string hover(const QString& word) {
        QTextCursor at = editor().textCursor();
        at.setPosition(editor().toPlainText().lastIndexOf(word));
        const QPoint point = editor().cursorRect(at).center() + QPoint(4, 0);
        QHelpEvent event(QEvent::ToolTip, point, editor().viewport()->mapToGlobal(point));
        QApplication::sendEvent(editor().viewport(), &event);
        return QToolTip::text().toStdString();
    }
};

TEST_F(SourceEditor, UnderlinesExplainsFixesAndUndoes) {
    paste(narrowCopy);
    ASSERT_EQ(verdict().count(Severity::Warning), 1);
    EXPECT_EQ(editor().extraSelections().back().cursor.selectedText(), "50");
    EXPECT_THAT(hover("pitch"), HasSubstr("pitch = 512 bytes, the pitch of device"));
    EXPECT_THAT(hover("50"), HasSubstr("it counts bytes"));

    press("Apply");
    EXPECT_THAT(typed(), HasSubstr("200, 50 * sizeof(float), 8"));
    EXPECT_TRUE(verdict().findings.empty());

    QTest::keyClick(&editor(), Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(typed(), narrowCopy);
    EXPECT_EQ(verdict().findings.size(), 1U);
}

TEST_F(SourceEditor, AFixForAnOlderTextIsNotMade) {
    paste(narrowCopy);
    const Finding finding = verdict().findings.at(0);
    editor().moveCursor(QTextCursor::Start);
    QTest::keyClicks(&editor(), "int n;");
    codeWorkspace(bench()).apply(finding);
    EXPECT_EQ(typed(), "int n;" + narrowCopy);
}

TEST_F(SourceEditor, AsksForAMissingValue) {
    paste("float* p; size_t pitch;\ncudaMallocPitch(&p, &pitch, NCOLS * sizeof(float), 8);\ncudaMemset2D(p, "
          "pitch, 0, NCOLS, 8);");
    EXPECT_FALSE(verdict().checkedAnything);
    type("value of NCOLS", "64");
    EXPECT_TRUE(waitFor([&] { return code().checked()->result.findings.size() == 1; }));
}

TEST_F(SourceEditor, SavesOnlyWhenAskedAndKeepsLineEndings) {
    const std::string crlf = QString::fromStdString(narrowCopy).replace("\n", "\r\n").toStdString();
    const auto file = dir.write("Copy.CU", crlf);
    bench().open({file});
    verdict();
    press("Apply");
    EXPECT_EQ(test::readFile(file), crlf);
    trigger("saveSource");
    EXPECT_EQ(test::readFile(file),
              QString::fromStdString(crlf).replace("200, 50", "200, 50 * sizeof(float)").toStdString());

    dir.write("Copy.CU", "// edited elsewhere");
    trigger("saveSource");
    EXPECT_EQ(test::readFile(file), "// edited elsewhere");
    EXPECT_THAT(notice("failure"), HasSubstr("has changed since it was opened"));
}

TEST_F(SourceEditor, UnsavedTextCanBeBroughtBack) {
    paste(narrowCopy);
    bench().openExample(exampleNamed("code-flat-copy"));
    press("Bring It Back");
    EXPECT_EQ(typed(), narrowCopy);
}

TEST_F(SourceEditor, UnsavedTextOutlastsSeveralOpenings) {
    paste(narrowCopy);
    paste("int second;");
    trigger("pasteCode");
    trigger("pasteCode");
    press("Bring It Back");
    EXPECT_EQ(typed(), "int second;");
    editor().clear();
    press("Bring It Back");
    EXPECT_EQ(typed(), narrowCopy);
}

TEST_F(SourceEditor, ClosingAsksAboutPastedCodeAndAboutAFileThatWasSetAside) {
    const auto file = dir.write("copy.cu", "int a;");
    bench().open({file});
    editor().insertPlainText("int b;");
    paste(narrowCopy);
    std::vector answers{QMessageBox::Save, QMessageBox::Discard, QMessageBox::Cancel};
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, [&] {
        if (auto* question = window().findChild<QMessageBox*>(); question && question->isVisible()) {
            question->button(answers.back())->click();
            answers.pop_back();
        }
    });
    user.start(5);
    EXPECT_FALSE(window().close());
    EXPECT_EQ(typed(), narrowCopy);
    EXPECT_TRUE(window().close());
    EXPECT_EQ(test::readFile(file), "int b;int a;");
}

TEST_F(SourceEditor, FollowsItsFileUnlessThatWouldLoseEdits) {
    bench().open({dir.write("copy.cu", "int a;")});
    dir.write("copy.cu", narrowCopy);
    ASSERT_TRUE(waitFor([&] { return typed() == narrowCopy; }));
    EXPECT_EQ(verdict().findings.size(), 1U);

    trigger("fixCode");
    dir.write("copy.cu", "int c;");
    ASSERT_TRUE(waitFor([&] { return !notice("sourceChanged").empty(); }));
    EXPECT_THAT(typed(), HasSubstr("200, 50 * sizeof(float), 8"));
    press("Load It");
    EXPECT_EQ(typed(), "int c;");
}

TEST_F(SourceEditor, APasteAnywhereIsChecked) {
    QApplication::clipboard()->setText(QString::fromStdString(narrowCopy).replace("\n", "\r\n"));
    press("Paste Code");
    EXPECT_EQ(typed(), narrowCopy);
    EXPECT_EQ(window().focusWidget(), &editor());
    EXPECT_EQ(verdict().findings.size(), 1U);
}

TEST_F(SourceEditor, EachExampleHasOneFindingAndItsFixMakesItClean) {
    for (const Example& example : sourceExamples()) {
        SCOPED_TRACE(example.name);
        bench().openExample(example);
        ASSERT_EQ(verdict().findings.size(), 1U);
        if (example.name == "code-separate-rows")
            continue;
        codeWorkspace(bench()).apply(verdict().findings[0]);
        EXPECT_TRUE(verdict().findings.empty()) << typed();
    }
}

TEST_F(SourceEditor, TheFormWritesACopyThatChecksClean) {
    trigger("writeCopy");
    choose("copyToStorage", "CUDA array");
    type("copyToStart", "1, 0, 0");
    EXPECT_THAT(text("copyProblem"), HasSubstr("does not fit in the destination: in x"));
    EXPECT_FALSE(find<QPushButton>("openCopyCode").isEnabled());

    type("copyToStart", "0, 7, 9");
    press("Open in Editor");
    EXPECT_THAT(typed(), HasSubstr("dstX = 0, dstY = 7, dstZ = 9"));
    EXPECT_THAT(typed(), HasSubstr("copy.dstArray = dst;"));
    EXPECT_TRUE(verdict().checkedAnything && verdict().findings.empty());
}

} // namespace
} // namespace pitchlens
