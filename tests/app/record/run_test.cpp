#include "app/record/recording.h"
#include "gpu/trace/trace_reader.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace pitchlens::test {
namespace {

namespace fs = std::filesystem;

#define EXPECT_SAYS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

class RunCommand : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string reason = whyCannotRecord(); !reason.empty())
            GTEST_SKIP() << reason;
    }

    Outcome run(const std::vector<std::string>& words, const std::string& input = "") const {
        std::vector<std::string> arguments = {"run", "-o", tracePath, "--report", folder / "report.json"};
        arguments.insert(arguments.end(), words.begin(), words.end());
        return runPitchlens(arguments, input);
    }
    Outcome play(const std::string& scenario) const { return run({"--", standIn, scenario}); }
    Trace trace() const { return readTrace(readFile(tracePath), "trace"); }
    std::string report() const { return readFile(folder / "report.json"); }

    /// "stand_in.cpp:25" for the line that ends in that comment.
    static std::string lineMarked(const std::string& comment) {
        const std::string source = readFile(sourceDir() / "tests/app/record/stand_in.cpp");
        const auto before = std::string_view(source).substr(0, source.find("// " + comment + '\n'));
        return "stand_in.cpp:" + std::to_string(std::ranges::count(before, '\n') + 1);
    }

    TempDir folder;
    fs::path tracePath = folder / "my träce.jsonl";
    std::string standIn = binaryDir() / "record_stand_in";
};

TEST_F(RunCommand, BlamesTheLaunchAndNamesTheBufferByItsLine) {
    const Outcome outcome = play("dense");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "played\n");
    EXPECT_SAYS(outcome.err, lineMarked("launch"));
    EXPECT_SAYS(outcome.err, "the pitch of " + lineMarked("grid") + " is 512");
    EXPECT_SAYS(report(), R"("count":100)");
    EXPECT_SAYS(report(), R"("exit_status":0)");
}

TEST_F(RunCommand, KnowsTheEndOfAHostBufferFromBeforeCudaStarted) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer has an allocator of its own";
#endif
    const Outcome outcome = play("overrun");
    EXPECT_SAYS(outcome.err, lineMarked("overrun"));
    EXPECT_SAYS(outcome.err, lineMarked("allocated early"));
    EXPECT_SAYS(report(), R"("id":"out-of-bounds")");
}

TEST_F(RunCommand, KeepsOnlyTheSnapshotsOfFindings) {
    play("dense");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "my träce.snapshots"), {}), 2);
    EXPECT_EQ(play("sub-box").status, 0);
    EXPECT_FALSE(fs::exists(folder / "my träce.snapshots"));
}

TEST_F(RunCommand, SaysWhenARequestMatchedNothing) {
    const Outcome outcome = run({"--snapshot", "paint@7", "--snapshot", "pain", "--", standIn, "right"});
    EXPECT_SAYS(outcome.err, "--snapshot pain saved nothing");
    EXPECT_SAYS(outcome.err, "and 1 snapshot.");
}

TEST_F(RunCommand, KeepsTheCallThatCrashed) {
    EXPECT_EQ(play("crash").status, 139);
    EXPECT_EQ(trace().steps.back().callName(), "cudaMemcpy2D");
    EXPECT_EQ(trace().steps.back().recorded.status, "crash");
}

TEST_F(RunCommand, KeepsEveryStepBeforeAKill) {
    EXPECT_EQ(play("kill").status, 137);
    EXPECT_SAYS(report(), R"("signal":9)");
    EXPECT_EQ(trace().steps.back().recorded.repeat, 100);
    EXPECT_EQ(runPitchlens({"check", tracePath}).status, 2);
}

TEST_F(RunCommand, LeavesATraceThatOpensIfItIsKilledItself) {
    EXPECT_EQ(run({"--", "sh", "-c", "\"$0\" dense; kill -KILL $PPID", standIn}).status, 137);
    const Outcome checked = runPitchlens({"check", tracePath});
    EXPECT_SAYS(checked.out, "never finished");
    EXPECT_SAYS(checked.out, "wrote its rows 280 bytes apart");
}

TEST_F(RunCommand, KeepsProcessesApart) {
    EXPECT_EQ(run({"--", standIn, "right", "twice"}).status, 0);
    EXPECT_EQ(trace().steps.at(2).name, lineMarked("grid") + "#2");
    EXPECT_EQ(trace().steps.at(2).recorded.process, 1);
}

TEST_F(RunCommand, GivesSymbolsAndAdviceWithoutDebugInformation) {
    ASSERT_EQ(runProgram({"strip", "--strip-debug", "-o", folder / "bare", standIn}).status, 0);
    EXPECT_SAYS(run({"--", folder / "bare", "dense"}).err, "build it with -g");
    EXPECT_NE(trace().steps.at(0).place.symbol, "");
}

TEST_F(RunCommand, NeverCallsARunWithoutCudaClean) {
    const Outcome outcome = run({"--", "sh", "-c", "cat; echo $0", "--secret"}, "input ");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "input --secret\n");
    EXPECT_SAYS(outcome.err, "no CUDA calls");
    EXPECT_EQ(readFile(tracePath).find("secret"), std::string::npos);
    EXPECT_EQ(run({"--", "sh", "-c", "exit 7"}).status, 7);
}

TEST_F(RunCommand, PassesASignalOnToTheProgram) {
    const char* script =
        "trap 'exit 9' TERM; (kill -TERM $PPID; sleep 0.5) & for i in $(seq 200); do sleep 0.05; done";
    EXPECT_EQ(run({"--", "sh", "-c", script}).status, 9);
}

TEST_F(RunCommand, RefusesBeforeAnythingIsLost) {
    folder.write(tracePath.filename().string(), "int main() {}\n");
    EXPECT_SAYS(play("right").err, "is not a recording");
    EXPECT_SAYS(run({"--", "./absent"}).err, "no such file");
    EXPECT_SAYS(run({"--snapshot-budget", "2 parsecs", "--", "true"}).err, "is not a size");
    EXPECT_SAYS(
        runProgram({"env", "CUDA_INJECTION64_PATH=x", binaryDir() / "pitchlens", "run", "--", "true"}).err,
        "another profiler");
    EXPECT_EQ(readFile(tracePath), "int main() {}\n");
}

TEST_F(RunCommand, ReplacesNoDataAndNoTraceThatWasTyped) {
    for (const char* text :
         {R"({"prompt":"a"})", R"({"call":"cudaMalloc","name":"p","size":4})", R"({"pitchlens_trace":1})"}) {
        folder.write(tracePath.filename().string(), text);
        EXPECT_SAYS(play("right").err, "is not a recording");
        EXPECT_EQ(readFile(tracePath), text);
    }
}

TEST_F(RunCommand, WritesNoReportOverAnArgument) {
    const fs::path script = folder.write("report.json", "exit 0\n");
    EXPECT_SAYS(run({"--", "sh", script}).err, "one of the inputs");
    EXPECT_EQ(report(), "exit 0\n");
}

TEST_F(RunCommand, KeepsASecondRunAwayFromItsTrace) {
    const char* script = R"("$0" dense; env -u CUDA_INJECTION64_PATH "$1" run -o "$2" -- true; exit 0)";
    const Outcome outcome = run({"--", "sh", "-c", script, standIn, binaryDir() / "pitchlens", tracePath});
    EXPECT_SAYS(outcome.err, "another pitchlens run is recording");
    EXPECT_SAYS(outcome.err, "wrote its rows 280 bytes apart");
}

TEST_F(RunCommand, LeavesAProgramsOwnAllocatorAlone) {
    const std::string preload = "LD_PRELOAD=\"$LD_PRELOAD:$0\" sh -c 'echo survived'";
    EXPECT_EQ(run({"--", "sh", "-c", preload, binaryDir() / "libplain_allocator.so"}).out, "survived\n");
}

TEST(RunCommandAlone, SaysThatTheRecorderIsMissing) {
    const TempDir folder;
    fs::copy_file(binaryDir() / "pitchlens", folder / "pitchlens");
    const Outcome outcome = runProgram({folder / "pitchlens", "run", "--", "true"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_SAYS(outcome.err, "CUPTI");
}

} // namespace
} // namespace pitchlens::test
