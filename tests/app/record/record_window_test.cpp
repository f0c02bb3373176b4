#include "app/record/recording.h"
#include "app/window/code/code_workspace.h"
#include "tests/support/program.h"
#include "tests/support/window_fixture.h"
#include "widgets/qt_text.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>

#include <csignal>

namespace pitchlens::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class RecordingInTheWindow : public WindowFixture {
protected:
    void SetUp() override {
        if (const std::string reason = whyCannotRecord(); !reason.empty())
            GTEST_SKIP() << reason;
    }

    /// Records elsewhere, and opens the trace after moving it.
    void openMoved(const std::string& scenario, const std::string& request) {
        fs::create_directory(dir / "cluster");
        runPitchlens(
            {"run", "-o", dir / "cluster/app.jsonl", "--snapshot", request, "--", standIn, scenario});
        fs::rename(dir / "cluster", dir / "laptop");
        bench().open({dir / "laptop/app.jsonl"});
        ASSERT_TRUE(waitFor([this] { return code().checked() != nullptr; }));
    }

    void act(const QString& action) {
        trigger(action);
        settle();
    }

    void pick(const QString& box, const QString& entry) {
        auto& list = find<QComboBox>(box);
        list.setCurrentIndex(list.findText(entry, Qt::MatchStartsWith));
        emit list.activated(list.currentIndex());
        settle();
    }

    CodeDocument& code() { return codeWorkspace(bench()).document(); }
    std::string title() { return bench().document().inputs()->name(); }
    /// The stand-in keeps the number of its step there.
    int firstByte(Role role) {
        const VolumeFile& file = *bench().document().file(role);
        return std::to_integer<int>(file.bytes->span()[file.layout.offset().count()]);
    }
    std::string output() { return find<QPlainTextEdit>("recordOutput").toPlainText().toStdString(); }

    std::string standIn = binaryDir() / "record_stand_in";
};

TEST_F(RecordingInTheWindow, ShowsAFindingsSnapshotWithItsUnwrittenVoxels) {
    openMoved("dense", "none");
    find<QAbstractButton>("destinationMemory").click();
    settle();
    EXPECT_EQ(bench().workspace(), Workspace::Memory);
    EXPECT_THAT(title(), HasSubstr("after paint at stand_in.cpp:"));
    EXPECT_EQ(sight().layout().pitch(), Bytes(512));
    EXPECT_EQ(sight().layout().extent(), (Extent{70, 50, 4}));
    const auto unwritten = bench().document().inputs()->unwritten->span();
    EXPECT_EQ(unwritten[sight().layout().address({0, 0, 1}).count()], std::byte{0});
    EXPECT_EQ(unwritten[sight().layout().address({0, 0, 3}).count()], std::byte{1});
    EXPECT_TRUE(find<QWidget>("timeline").isVisible());
    act("earlierSnapshot");
    EXPECT_THAT(title(), HasSubstr("before paint"));
}

TEST_F(RecordingInTheWindow, StepsThroughSnapshotsAndComparesThem) {
    openMoved("right", "paint@1,10,50");
    code().select(0);
    act("snapshots");
    EXPECT_EQ(firstByte(Role::Actual), 1);
    pick("timelineReference", "the snapshot before");
    act("laterSnapshot");
    act("laterSnapshot");
    EXPECT_THAT(title(), HasSubstr("call 50"));
    EXPECT_EQ(firstByte(Role::Expected), 10);
    EXPECT_EQ(sight().inspection->comparison->mismatches, 1);
    pick("timelineReference", "1.");
    EXPECT_EQ(firstByte(Role::Expected), 1);
    pick("timelineReference", "nothing");
    EXPECT_FALSE(sight().comparing());
}

TEST_F(RecordingInTheWindow, KeepsAReferenceFileFromStepToStep) {
    openMoved("right", "paint@1,10");
    code().select(0);
    act("snapshots");
    std::string reference(70 * 50 * 4 * sizeof(float), '\x11');
    reference[0] = 10;
    pick("timelineReference", "a reference file");
    chooseFile(dir.write("reference.raw", reference));
    settle();
    EXPECT_EQ(sight().inspection->comparison->mismatches, 1);
    act("laterSnapshot");
    EXPECT_EQ(sight().inspection->comparison->mismatches, 0);
    EXPECT_EQ(find<QComboBox>("timelineReference").currentText(), "reference.raw");
}

TEST_F(RecordingInTheWindow, SaysWhenTheSnapshotsWereLeftBehind) {
    openMoved("dense", "none");
    fs::remove_all(dir / "laptop/app.snapshots");
    act("snapshots");
    EXPECT_THAT(notice("failure"), HasSubstr("together with its folder"));
}

TEST_F(RecordingInTheWindow, RecordsAProgramAndOpensItsTrace) {
    trigger("record");
    type("recordFolder", qt(dir.path().string()));
    type("recordProgram", "./absent");
    find<QAbstractButton>("recordStart").click();
    ASSERT_TRUE(waitFor([this] { return !text("recordProblem").empty(); }));
    EXPECT_THAT(output(), HasSubstr("no such file"));

    type("recordProgram", qt(standIn));
    type("recordArguments", "dense");
    find<QAbstractButton>("recordStart").click();
    ASSERT_TRUE(waitFor([this] { return code().checked() != nullptr; }));
    EXPECT_EQ(bench().workspace(), Workspace::Code);
    EXPECT_EQ(code().checked()->result.findings.at(0).id, FindingId::KernelAddress);
    EXPECT_THAT(output(), HasSubstr("played"));
    EXPECT_FALSE(find<QDialog>("recordDialog").isVisible());
    EXPECT_EQ(notice("recording"), "The program exited with status 0.");
}

TEST_F(RecordingInTheWindow, ShowsTheEndOfAFloodAndWhyNothingWasChecked) {
    trigger("record");
    type("recordFolder", qt(dir.path().string()));
    type("recordProgram", "seq");
    type("recordArguments", "1000000");
    find<QAbstractButton>("recordStart").click();
    ASSERT_TRUE(waitFor([this] { return code().checked() != nullptr; }));
    EXPECT_THAT(output(), testing::AllOf(HasSubstr("left out]"), HasSubstr("\n1000000\n")));
    EXPECT_THAT(text("nothingChecked"), HasSubstr("no CUDA calls were recorded"));
}

TEST_F(RecordingInTheWindow, StopsAProgramAndShowsWhatItHadDone) {
    trigger("record");
    type("recordFolder", qt(dir.path().string()));
    type("recordProgram", "sh");
    type("recordArguments",
         qt(dir.write("job.sh", "'" + standIn + "' right; exec sleep 100").filename().string()));
    find<QAbstractButton>("recordStart").click();
    ASSERT_TRUE(waitFor([this] { return output().find("played") != std::string::npos; }));
    find<QAbstractButton>("recordStart").click();
    ASSERT_TRUE(waitFor([this] { return code().checked() != nullptr; }));
    EXPECT_EQ(code().checked()->trace.recording->signal, SIGTERM);
}

} // namespace
} // namespace pitchlens::test
