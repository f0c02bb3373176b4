#include "app/window/code/code_workspace.h"
#include "tests/support/window_fixture.h"
#include "widgets/controls/box_view.h"
#include "widgets/view_pane.h"

#include <QTableView>
#include <QTest>
#include <QToolButton>

namespace pitchlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* trace = R"({"call":"malloc","name":"<b>host","size":19200,"type":"float"}
{"call":"cudaMalloc3D","name":"grid","extent":[240,10,8],"type":"float"}
{"call":"cudaMemcpy3D","srcPtr":["<b>host",240,60,10],"dstPtr":["grid",512,60,10],"dstPos":[8,2,1],"extent":[40,4,3],"kind":1}
{"call":"cudaMemcpy3D","srcPtr":["grid",512,60,10],"dstPtr":["<b>host",240,60,10],"dstPos":[0,0,2],"extent":[240,10,8],"kind":2}
{"call":"cudaMemset2D","devPtr":"grid","pitch":240,"width":240,"height":80}
{"call":"cudaMemset2D","devPtr":"grid + 1024","pitch":5120,"width":240,"height":8}
{"call":"cudaMemset","devPtr":"elsewhere","count":4}
)";

class CodeWorkspaceTest : public WindowFixture {
protected:
    CodeWorkspaceTest() {
        bench().open({dir.write("trace.jsonl", trace)});
        finish();
    }

    CodeDocument& code() { return codeWorkspace(bench()).document(); }
    void finish() {
        ASSERT_TRUE(waitFor([this] { return !code().busy(); }));
    }

    void clickRow(const QString& name, int row) {
        auto& table = find<QTableView>(name);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(row, 1)).center());
    }

    std::vector<std::string> ranges(const QString& box) {
        std::vector<std::string> lines;
        for (const QString& line : static_cast<BoxView&>(find<QWidget>(box)).ranges())
            lines.push_back(line.toStdString());
        return lines;
    }
};

TEST_F(CodeWorkspaceTest, FollowsItsFile) {
    std::filesystem::remove(dir / "trace.jsonl");
    ASSERT_TRUE(waitFor([this] { return !notice("traceDeleted").empty(); }));
    EXPECT_EQ(code().checked()->trace.steps.size(), 7U);
    dir.write("trace.jsonl", R"({"call":"malloc","name":"host","size":16})");
    ASSERT_TRUE(waitFor([this] { return code().checked()->trace.steps.size() == 1; }));
    EXPECT_EQ(notice("traceDeleted"), "");
}

TEST_F(CodeWorkspaceTest, ABufferThatWasOvertakenLeavesTheNextVolumeAlone) {
    code().select(2);
    codeWorkspace(bench()).openBuffer(code().checked()->result.steps[1].buffer.value(), Workspace::Memory);
    open(dir.write("other_4x4x4_u8.raw", std::string(64, 'v')));
    EXPECT_EQ(bench().workspace(), Workspace::Slices);
    EXPECT_FALSE(sight().box);

    trigger("code");
    bench().document().reload();
    settle();
    EXPECT_EQ(window().windowTitle(), "trace.jsonl - pitchlens");
    trigger("openBufferMemory");
    settle();
    EXPECT_THAT(window().windowTitle().toStdString(), HasSubstr("grid after line 3"));
}

TEST_F(CodeWorkspaceTest, OpensOnTheWorstFindingAndMarksWhatSticksOut) {
    EXPECT_EQ(bench().workspace(), Workspace::Code);
    EXPECT_EQ(find<QTableView>("steps").currentIndex().row(), 3);
    EXPECT_THAT(text("findingMessage"), HasSubstr("writes up to byte 24000 of <b>host"));
    EXPECT_THAT(text("codeSummary"), HasSubstr("1 error, 1 warning in 7 steps; 1 place not checked"));
    EXPECT_THAT(ranges("sourceBox"), ElementsAre("bytes 0 to 240 of 512, padding from 240",
                                                 "rows 0 to 10 of 10", "slices 0 to 8 of 8"));
    EXPECT_EQ(ranges("destinationBox").back(), "slices 2 to 10 of 8: 2 outside");
}

TEST_F(CodeWorkspaceTest, APitchOfOneSliceIsDrawnAsAPlane) {
    clickRow("steps", 5);
    EXPECT_THAT(text("stepDescription"), HasSubstr("Valid. It sets 240 B x 8 rows"));
    EXPECT_THAT(ranges("destinationBox"),
                ElementsAre(HasSubstr("bytes 0 to 240"), "rows 2 to 3 of 10", "slices 0 to 8 of 8"));
}

TEST_F(CodeWorkspaceTest, AFixCanBeTriedAndUndone) {
    clickRow("codeFindings", 1);
    EXPECT_THAT(text("findingFix"), HasSubstr("use 512"));
    press("Try It");
    finish();
    EXPECT_THAT(text("stepDescription"), HasSubstr("Valid."));
    EXPECT_EQ(readFile(dir / "trace.jsonl"), trace);
    press("Undo");
    EXPECT_TRUE(waitFor([this] { return code().checked()->result.findings.size() == 2; }));
}

TEST_F(CodeWorkspaceTest, ABufferOpensAsItIsAfterTheStep) {
    clickRow("steps", 2);
    EXPECT_TRUE(waitFor([this] { return find<ViewPane>("destinationPreview").isVisible(); }));
    QTest::mouseClick(&find<QToolButton>("destinationMemory"), Qt::LeftButton);
    settle();
    EXPECT_EQ(bench().workspace(), Workspace::Memory);
    EXPECT_EQ(sight().layout().pitch().count(), 512);
    EXPECT_TRUE(sight().box == (Box{{2, 2, 1}, {10, 4, 3}}));
    EXPECT_EQ(std::ranges::count(bench().document().inputs()->unwritten->span(), std::byte{0}), 40 * 4 * 3);

    trigger("code");
    choose("buffers", "<b>host");
    QTest::mouseClick(&find<QToolButton>("bufferSlices"), Qt::LeftButton);
    settle();
    EXPECT_EQ(bench().workspace(), Workspace::Slices);
    EXPECT_TRUE(sight().layout() == Layout::dense({60, 10, 8}, {ScalarType::F32}));
}

TEST_F(CodeWorkspaceTest, ABadTraceIsReportedAndTheOpenOneStays) {
    bench().open({dir.write("bad.jsonl", "\n{\"call\":3}\n")});
    finish();
    EXPECT_THAT(notice("failure"), HasSubstr("bad.jsonl:2:"));
    EXPECT_EQ(code().checked()->name, "trace.jsonl");
}

} // namespace
} // namespace pitchlens::test
