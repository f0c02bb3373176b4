#include "gpu/layout/error.h"
#include "gpu/record/block_table.h"
#include "tests/gpu/record/recording_test.h"

#include <sys/resource.h>

namespace pitchlens::test {
namespace {

using Recorder = RecordingTest;
using record::SnapshotRequest;

std::string callsOf(const Trace& trace) {
    std::string calls;
    for (const Step& step : trace.steps)
        calls += step.callName() + '*' + std::to_string(step.recorded.repeat) + ' ';
    return calls;
}

TEST_F(Recorder, MakesOneStepOfARuntimeCallAndItsDriverCall) {
    start().malloc3D(280, 5, 4);
    const Trace recorded = trace();
    ASSERT_EQ(callsOf(recorded), "cudaMalloc3D*1 ");
    EXPECT_EQ(recorded.steps[0][Field::Pitch].number, 512);
    EXPECT_EQ(recorded.steps[0][Field::Height].number, 5);
    EXPECT_EQ(recorded.steps[0].recorded.status, "cudaSuccess");
    EXPECT_EQ(recorded.device->name, "Fake");
}

TEST_F(Recorder, FoldsALoopThatAllocatesAndFrees) {
    start();
    for (std::uint64_t round = 0; round < 500; ++round) {
        std::byte* buffer = cuda->malloc(64);
        cuda->launch("step", {address(buffer), round}, [] {});
        cuda->free(buffer);
    }
    EXPECT_EQ(callsOf(trace()), "cudaMalloc*500 cudaLaunchKernel*500 cudaFree*500 ");
}

TEST_F(Recorder, TellsLikeCallsApartByWhereTheyAreMade) {
    std::byte* buffer = start().malloc(64);
    for (int round = 0; round < 9; ++round) {
        cuda->memset(buffer, 64);
        if (round % 3 == 0)
            cuda->memset(buffer, 64);
    }
    EXPECT_EQ(callsOf(trace()), "cudaMalloc*1 cudaMemset*9 cudaMemset*3 ");
}

TEST_F(Recorder, DeclaresAFoldedBufferAgainForANewStep) {
    start();
    for (int round = 0; round < 10; ++round) {
        std::byte* buffer = cuda->malloc(64);
        if (round == 6)
            cuda->memset(buffer, 64);
        cuda->free(buffer);
    }
    EXPECT_EQ(callsOf(trace()), "cudaMalloc*9 cudaFree*9 cudaMalloc*1 cudaMemset*1 cudaFree*1 ");
    EXPECT_EQ(verdict(), "");
}

TEST_F(Recorder, BoundsALoopWhoseNumbersChangeButKeepsItsOverrun) {
    const FakeGrid g = start().malloc3D(512, 2000, 1);
    for (int row = 0; row <= 2000; ++row)
        cuda->memset(g.base + row * g.pitch, 512);
    std::int64_t calls = 0;
    const Trace recorded = trace();
    for (const Step& step : recorded.steps)
        calls += step.call == Call::CudaMemset ? step.recorded.repeat : 0;
    EXPECT_LT(recorded.steps.size(), 270U);
    EXPECT_EQ(calls, 2001);
    EXPECT_TRUE(says(verdict(), {"error out-of-bounds"}));
}

TEST_F(Recorder, SaysUntilExitThatTheLastLookIsMissing) {
    const FakeGrid g = start().malloc3D(280, 5, 4);
    cuda->launch("step", {address(g.base)}, [] {});
    EXPECT_EQ(trace().skipped.size(), 1U);
    cuda->exit();
    EXPECT_EQ(trace().skipped.size(), 0U);
}

TEST_F(Recorder, RecordsAnAllocationThatFailed) {
    start();
    record::ThreadState thread;
    cuda->recorder.enter(thread, {Step{.call = Call::CudaMalloc}.set(Field::Size, 64)});
    cuda->recorder.leave(thread, {"cudaErrorMemoryAllocation"});
    EXPECT_EQ(trace().steps.at(0).recorded.status, "cudaErrorMemoryAllocation");
}

TEST_F(Recorder, ForgetsMappingsThatANewBufferCovers) {
    std::vector<std::byte> memory(256);
    start().allocateAs(Step{.call = Call::CuMemMap}.set(Field::Size, 64), address(&memory[64]));
    cuda->allocateAs(Step{.call = Call::CudaMalloc}.set(Field::Size, 256), address(memory.data()));
    cuda->memset(&memory[100], 4);
    EXPECT_TRUE(trace().steps.at(2)[Field::Dst] == Value::pointer(trace().steps.at(1).name, Bytes(100)));
}

TEST_F(Recorder, StopsWhenTheTraceCannotGrowAndSaysSo) {
    std::byte* buffer = start().malloc(4096);
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tight{std::filesystem::file_size(settings.trace) + 10, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    cuda->memset(buffer, 1);
    setrlimit(RLIMIT_FSIZE, &before);
    cuda->memset(buffer, 2);
    EXPECT_EQ(callsOf(trace()), "cudaMalloc*1 ");
    EXPECT_TRUE(says(trace().recording->incomplete, {"stopped early", "File too large"}));
}

TEST_F(Recorder, SavesSnapshotsAroundAFindingWithTheirPadding) {
    settings.snapshotBudget = Bytes(1 << 20);
    const FakeGrid g = start().malloc3D(288, 5, 4);
    cuda->launch("_Z5paintP6float3", {address(g.base)}, [&] { g.write(g.rowBytes, g.rowBytes, g.rows()); });
    const std::vector<Snapshot> snapshots = trace().steps.at(1).recorded.snapshots;
    ASSERT_EQ(snapshots.size(), 2U);
    const std::string before = readFile(folder / snapshots[0].file),
                      after = readFile(folder / snapshots[1].file);
    EXPECT_TRUE(snapshots[0].before);
    EXPECT_TRUE(
        says(after, {"pitchlens_dims:=24 5 4\n", "pitchlens_type:=f32x3\n", "pitchlens_pitch:=512\n"}));
    EXPECT_EQ(after.substr(512), std::string_view(reinterpret_cast<const char*>(g.base), 10240));
    EXPECT_EQ(before.substr(512 + 284, 8), "\xE4\x96\x71\x8B\x5B\x9E\xC3\x8D");
}

TEST_F(Recorder, SavesRequestedSnapshotsWithinTheBudget) {
    settings.snapshotBudget = Bytes(25'000);
    settings.requests = {SnapshotRequest::parse("smooth@3, 50,90")};
    const FakeGrid g = start().malloc3D(280, 5, 4);
    for (int step = 1; step <= 100; ++step)
        cuda->launch("_ZN7filters6smoothIfEEvPT_", {address(g.base)}, [&] { g.base[0] = std::byte(step); });
    std::vector<int> saved;
    for (const Step& step : trace().steps)
        for (const Snapshot& snapshot : step.recorded.snapshots)
            saved.push_back(readFile(folder / snapshot.file).at(512));
    EXPECT_EQ(saved, (std::vector{3, 50}));
    EXPECT_TRUE(says(trace().skipped.back().reason, {"budget"}));
}

TEST(SnapshotRequests, RefuseWhatCouldNeverMatch) {
    for (const char* text : {"", "@3", "smooth@", "smooth@0", "smooth@last"})
        EXPECT_THROW(SnapshotRequest::parse(text), Error) << text;
}

TEST(KernelSignatures, GiveTheNameAndWhatPointersPointTo) {
    const record::KernelSignature signature = record::signatureOf("_ZN12_GLOBAL__N_14blurEPKtPcm");
    EXPECT_EQ(signature.name, "(anonymous namespace)::blur");
    EXPECT_EQ(signature.pointees,
              (std::vector<std::optional<ElementType>>{ElementType{ScalarType::U16}, {}, {}}));
    EXPECT_EQ(record::signatureOf("f").name, "f");
}

TEST(BlockTables, FindABlockFromAnyOfItsBytesAndNoOthers) {
    const auto table = std::make_unique<record::BlockTable<4, 20, 64, 1>>();
    const auto startOf = [&](std::uintptr_t address) {
        record::HostBlock block;
        table->find(address, block);
        return block.start;
    };
    table->add(0x11f0, 505, 511, {});
    table->add(0x1400, 328, 328, {});
    for (std::uintptr_t address = 0x1100; address < 0x1600; ++address)
        ASSERT_EQ(startOf(address), address - 0x11f0 <= 505  ? 0x11f0U
                                    : address - 0x1400 < 328 ? 0x1400U
                                                             : 0U);
    table->remove(0x11f0, 511);
    EXPECT_EQ(startOf(0x1200), 0U);
    // Another block in the same slot has this one forgotten, and freeing this one leaves the other.
    table->add(0x5400, 300, 328, {});
    table->remove(0x1400, 328);
    EXPECT_EQ(startOf(0x1400), 0U);
    EXPECT_EQ(startOf(0x5401), 0x5400U);
}

} // namespace
} // namespace pitchlens::test
