#include "tests/gpu/trace/checked.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include "gpu/trace/replay/replay.h"

#include <gtest/gtest.h>

namespace pitchlens::test {
namespace {

/// Three rows of four bytes go up to a pitch of 8, through an array, and back.
const std::string roundTrip = R"({'call':'malloc','name':'in','size':12}
{'call':'cudaMallocPitch','name':'rows','width':4,'height':3,'pitch':8}
{'call':'cudaMallocArray','name':'array','type':'uchar2','width':2,'height':3}
{'call':'malloc','name':'out','size':12}
{'call':'cudaMemcpy2D','dst':'rows','dpitch':8,'src':'in','spitch':4,'width':4,'height':3,'kind':1}
{'call':'cudaMemset2D','devPtr':'rows + 1','pitch':8,'value':46,'width':1,'height':3}
{'call':'cudaMemcpy2DToArray','dst':'array','src':'rows','spitch':8,'width':4,'height':3,'kind':3}
{'call':'cudaFree','devPtr':'rows'}
{'call':'cudaMemcpy2DFromArray','dst':'out','dpitch':4,'src':'array','hOffset':1,'width':4,'height':2,'kind':2}
)";

/// Runs `check` on each backend.
class Replay : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (GetParam() == std::string_view("cuda") && !presentGpu())
            GTEST_SKIP() << "there is no GPU";
    }

    Outcome run(const std::string& trace, std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"check", dir_.write("t.jsonl", json(trace)), "--backend", GetParam()});
        return runPitchlens(flags);
    }
    std::string fill(const std::string& name, std::string_view bytes) const {
        return "--fill=" + name + "=" + dir_.write(name + ".in", bytes).string();
    }
    std::string dump(const std::string& name) const {
        return "--dump=" + name + "=" + (dir_ / name).string();
    }
    /// With a question mark for each byte that was never written.
    std::string dumped(const std::string& name) const {
        std::string bytes = readFile(dir_ / name);
        std::ranges::replace(bytes, static_cast<char>(unwrittenByte), '?');
        return bytes;
    }

    TempDir dir_;
};

TEST_P(Replay, DumpsEveryKindOfBuffer) {
    const Outcome outcome =
        run(roundTrip, {fill("in", "abcdefghijkl"), dump("rows"), dump("array"), dump("out")});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_EQ(dumped("rows"), "a.cd????e.gh????i.kl????");
    EXPECT_EQ(dumped("array"), "a.cde.ghi.kl");
    EXPECT_EQ(dumped("out"), "e.ghi.kl????");
    EXPECT_EQ(contains(outcome.out, "driver: cudaSuccess"), GetParam() == std::string_view("cuda"));
}

TEST_P(Replay, StaysInsideItsBuffers) {
    const Outcome outcome = run(R"({'call':'malloc','name':'a','size':4}
{'call':'malloc','name':'b','size':4}
{'call':'cudaMallocAsync','name':'pool','size':4}
{'call':'cudaMallocArray','name':'array','type':'u8','width':4}
{'call':'cudaMemcpy2D','dst':'b + 4096','dpitch':1000000,'src':'a','spitch':1000000,'width':1000000,'height':4000000000000}
{'call':'cudaMemcpy','dst':'b - 4096','src':'a - 99999999','count':4096}
{'call':'cudaMemcpy3D','srcPtr':['a',4,4,1],'dstPtr':['pool',4,4,1],'dstPos':[0,0,4000000000],'extent':[4,1,1],'kind':1}
{'call':'cudaMemcpy2DToArray','dst':'array','src':'pool','spitch':0,'width':4,'height':1,'kind':3}
{'call':'cudaMemcpy2DToArray','dst':'pool','src':'array','spitch':4,'width':4,'height':1,'kind':4}
{'call':'cudaMemset','devPtr':'pool','count':-1}
{'call':'cudaMemcpy','dst':'b + 2','src':'a','count':4}
)",
                                {fill("a", "abcd"), fill("b", "1234"), dump("b"), dump("pool")});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_EQ(dumped("b"), "12ab");
    EXPECT_EQ(dumped("pool"), "????");
}

TEST_P(Replay, RefusesBadFillsAndDumps) {
    EXPECT_TRUE(contains(run(roundTrip, {fill("rows", "abc")}).err,
                         "it has 24 bytes, or 12 without its padding, and the file has 3"));
    EXPECT_TRUE(contains(run(roundTrip, {dump("typo")}).err, "cannot dump typo"));
    EXPECT_EQ(run(roundTrip, {"--dump", "out=" + (dir_ / "t.jsonl").string()}).status, 2);
    EXPECT_EQ(readFile(dir_ / "t.jsonl"), json(roundTrip));
    EXPECT_TRUE(contains(run(roundTrip, {dump("out"), "--dump", "rows=" + (dir_ / "." / "out").string()}).err,
                         "two dumps"));
}

TEST_P(Replay, MovesEveryRowOfALargeCopy) {
    std::string in, padded;
    for (int row = 0; row < 6000; ++row) {
        in += std::string(1000, static_cast<char>('a' + row % 23));
        padded += in.substr(in.size() - 1000) + std::string(24, '?');
    }
    run(R"({'call':'malloc','name':'in','size':6000000}
{'call':'cudaMalloc3D','name':'grid','extent':[1000,2000,3]}
{'call':'cudaMemcpy3D','srcPtr':['in',1000,0,2000],'dstPtr':['grid',1024,0,2000],'extent':[1000,2000,3],'kind':1}
)",
        {fill("in", in), dump("grid")});
    EXPECT_TRUE(dumped("grid") == padded);
}

INSTANTIATE_TEST_SUITE_P(Backends, Replay, testing::Values("cpu", "cuda"),
                         [](const auto& row) { return row.param; });

TEST(CheckCommand, AllocatesNothingUnlessItMustDump) {
    const std::string huge = json("{'call':'cudaMalloc','name':'p','size':100000000000000}\n{'call':'"
                                  "cudaMemset','devPtr':'p','count':100000000000000}\n");
    EXPECT_EQ(runPitchlens({"check", "-"}, huge).status, 0);
    const Outcome dumped = runPitchlens({"check", "-", "--backend=cpu", "--dump", "p=/dev/null"}, huge);
    EXPECT_EQ(dumped.status, 2);
    EXPECT_TRUE(contains(dumped.err, "of memory, and this machine has")) << dumped.err;
}

TEST(CheckCommand, GoesOnAfterAFileThatCannotBeRead) {
    const TempDir dir;
    const Outcome outcome =
        runPitchlens({"check", "--json", dir / "absent.jsonl", dir.write("t.jsonl", json(roundTrip))});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "absent.jsonl: No such file"));
    EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 1);
}

TEST(CheckCommand, TakesNoJsonListForSource) {
    const TempDir dir;
    const Outcome outcome = runPitchlens({"check", dir.write("t.json", json("[{'call':'cudaFree'}]\n"))});
    EXPECT_TRUE(contains(outcome.err, "each line must be one object")) << outcome.err;
}

TEST(CheckCommand, SaysThatALongReportCouldNotBeWritten) {
    std::string lines;
    for (int i = 0; i < 2000; ++i)
        lines += json("{'call':'cudaMalloc','name':'p','size':4}\n");
    const Outcome outcome =
        runProgram({"sh", "-c", "\"$0\" check --json - > /dev/full", binaryDir() / "pitchlens"}, lines);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "No space left")) << outcome.err;
}

TEST(CpuReplay, StopsAtAStepAndKnowsWhatWasNeverWritten) {
    const Checked checked(roundTrip);
    const BufferId in = checked.result.find("in", 4)->id, rows = checked.result.find("rows", 4)->id;
    Progress progress;
    const auto after = [&](StepIndex step) {
        return replayOnCpu({checked.trace, checked.result, {}, {in, rows}, step, true}, progress).contents;
    };
    EXPECT_EQ(std::ranges::count(after(3)[1].unwritten, std::byte{0}), 0);
    const std::vector<Contents> copied = after(4);
    EXPECT_EQ(std::ranges::count(copied[1].unwritten, std::byte{0}), 12);
    EXPECT_NE(copied[0].bytes[4], copied[0].bytes[5]) << "an unfilled source holds a pattern";
    EXPECT_EQ(copied[1].bytes[9], copied[0].bytes[5]);
    EXPECT_TRUE(shapeOf(checked.trace, checked.result, in) == Layout::dense({4, 3, 1}, {}));
}

} // namespace
} // namespace pitchlens::test
