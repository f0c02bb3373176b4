#include "tests/gpu/record/recording_test.h"

#include <cstring>
#include <random>
#include <thread>

namespace pitchlens::test {
namespace {

class Guards : public RecordingTest {
protected:
    /// Launches a kernel that writes rows `step` bytes apart.
    void paint(const FakeGrid& g, std::int64_t step, std::int64_t width, std::int64_t rows,
               std::int64_t from = 0) {
        cuda->launch("_Z5paintPfm", {address(g.base + from), static_cast<std::uint64_t>(step)},
                     [&] { g.write(step, width, rows, from); });
    }

    FakeGrid paintedGrid() {
        const FakeGrid g = cuda->malloc3D(280, 50, 4);
        paint(g, g.pitch, g.rowBytes, g.rows());
        return g;
    }

    void readDensely(const FakeGrid& from, std::byte* to, std::int64_t toPitch) {
        cuda->launch("gather", {address(to), address(from.base)}, [&] {
            for (std::int64_t row = 0; row < from.rows(); ++row)
                std::memcpy(to + row * toPitch, from.base + row * from.rowBytes, from.rowBytes);
        });
    }
};

TEST_F(Guards, NamesTheKernelThatIgnoresThePitch) {
    const FakeGrid g = start().malloc3D(4992, 40, 3);
    paint(g, g.rowBytes, g.rowBytes, g.rows());
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: paint wrote its rows 4992 bytes apart", "is 5120",
                                 "byte 4992 of row 0 of slice 0"}));
}

TEST_F(Guards, FindsOtherPitchesInFreshAndInClearedMemory) {
    for (const bool cleared : {false, true}) {
        for (const std::int64_t step : {281, 288, 384}) {
            const FakeGrid g = start().malloc3D(281, 50, 4);
            if (cleared)
                cuda->memset(g.base, g.pitch * g.rows());
            paint(g, step, g.rowBytes, g.rows());
            const std::string expected =
                "warning kernel-address: paint wrote its rows " + std::to_string(step);
            // Gaps of seven bytes show only where the voxels were fresh.
            EXPECT_TRUE(says(verdict(), {cleared && step == 288 ? "paint wrote" : expected.c_str()}))
                << cleared;
        }
    }
}

TEST_F(Guards, FindsDenseRowsWithinSlicesThatStartRight) {
    const FakeGrid g = start().malloc3D(280, 50, 4);
    cuda->launch("slices", {address(g.base)}, [&] {
        for (int z = 0; z < g.depth; ++z)
            g.write(g.rowBytes, g.rowBytes, g.height, z * g.pitch * g.height);
    });
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: slices wrote its rows 280 bytes apart"}));
}

TEST_F(Guards, BlamesAKernelThatFoundThePointerElsewhere) {
    start();
    const FakeGrid g = paintedGrid();
    cuda->launch("indirect", {address(cuda->malloc(8))}, [&] { g.write(g.rowBytes, g.rowBytes, g.rows()); });
    paint(g, g.pitch, g.rowBytes, g.rows());
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: indirect wrote its rows 280"}));
}

TEST_F(Guards, CatchesAMultipliedPitchInTheGuardZone) {
    for (const std::int64_t factor : {2, 4}) {
        const FakeGrid g = start().malloc3D(200, 80, 1);
        paint(g, g.pitch * factor, g.rowBytes, g.rows());
        const std::string expected = "rows " + std::to_string(512 * factor) + " bytes apart";
        EXPECT_TRUE(says(verdict(), {"error kernel-address", expected.c_str(), "byte 0 of row 80"}));
    }
}

TEST_F(Guards, TellsExtraRowsFromAnotherPitch) {
    const FakeGrid g = start().malloc3D(200, 80, 1);
    paint(g, g.pitch, g.rowBytes, g.rows() + 16);
    EXPECT_TRUE(says(verdict(), {"error out-of-bounds: paint wrote 3.2 kB after"}));
}

TEST_F(Guards, BlamesNoLegalWriteToPadding) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp): the same shapes every time.
    const auto upTo = [&](std::int64_t most) { return 1 + static_cast<std::int64_t>(random() % most); };
    for (int round = 0; round < 1400; ++round) {
        const FakeGrid g = start().malloc3D(4 * upTo(300), upTo(40), upTo(4));
        if (round % 2 == 0)
            cuda->memset(g.base, g.pitch * g.rows());
        const std::int64_t vectors = roundUp(Bytes(g.rowBytes), Bytes(16)).count();
        const std::int64_t ghosts = std::min(4 * upTo(4), g.pitch - g.rowBytes);
        switch (round % 7) {
        case 5: paint(g, g.pitch, g.rowBytes + ghosts, upTo(g.rows())); break;
        case 6: paint(g, g.pitch, g.rowBytes + ghosts, g.rows() - 1, g.pitch - ghosts); break;
        case 0: paint(g, g.pitch, g.pitch, g.rows()); break;
        case 1: paint(g, g.pitch, vectors, g.rows()); break;
        case 2: paint(g, g.pitch, g.pitch, g.rows() - 2, g.pitch); break;
        case 3: paint(g, g.pitch, g.pitch, upTo(g.rows())); break;
        default:
            for (int z = 0; z < g.depth; ++z)
                paint(g, g.pitch, g.pitch, g.height, z * g.pitch * g.height);
        }
        EXPECT_TRUE(blamesNothing(verdict()))
            << round << ": " << g.rowBytes << " x " << g.height << " x " << g.depth;
    }
}

TEST_F(Guards, NeverRefillsPaddingThatTheProgramWrote) {
    const FakeGrid g = start().malloc3D(280, 10, 1);
    paint(g, g.pitch, g.pitch, g.rows());
    paint(g, g.pitch, g.rowBytes, g.rows());
    EXPECT_TRUE(says(verdict(), {"note kernel-address: paint wrote 2.3 kB into the padding"}));
    EXPECT_EQ(std::count(g.base, g.base + 5120, std::byte{0x11}), 5120);
}

TEST_F(Guards, ThinsOutButAlwaysChecksTheLastState) {
    for (const bool freed : {false, true}) {
        const FakeGrid g = start().malloc3D(200, 20, 1);
        for (int step = 0; step < 1000; ++step)
            paint(g, g.pitch * (step == 700 ? 2 : 1), g.rowBytes, g.rows());
        EXPECT_LT(cuda->driver.scans, 30);
        if (freed)
            cuda->free(g.base);
        EXPECT_TRUE(says(verdict(), {"error kernel-address: paint wrote its rows 1024 bytes apart"}));
    }
}

TEST_F(Guards, FindsPaddingThatArrivesInVoxels) {
    start();
    const FakeGrid from = paintedGrid(), to = cuda->malloc3D(280, 50, 4);
    readDensely(from, to.base, to.pitch);
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: gather read padding as data", "in the voxels of"}));
}

TEST_F(Guards, OnlyNotesPaddingThatIsOverwrittenLater) {
    start();
    const FakeGrid from = paintedGrid(), to = cuda->malloc3D(280, 50, 4);
    readDensely(from, to.base, to.pitch);
    paint(to, to.pitch, to.rowBytes, to.rows());
    EXPECT_TRUE(blamesNothing(verdict()));
}

TEST_F(Guards, OnlyNotesPaddingInAGhostColumnThatStaysOnTheDevice) {
    for (const bool downloaded : {false, true}) {
        start();
        const FakeGrid from = paintedGrid(), to = cuda->malloc3D(280, 50, 4);
        cuda->launch("stream", {address(to.base), address(from.base)},
                     [&] { std::memcpy(to.base, from.base + 4, to.pitch * to.rows() - 4); });
        std::vector<std::byte> host(to.rowBytes * to.rows());
        cuda->download(host.data(), to.rowBytes, to.base, to.pitch, to.rowBytes - (downloaded ? 0 : 4),
                       to.rows());
        EXPECT_EQ(static_cast<bool>(blamesNothing(verdict())), !downloaded);
    }
}

TEST_F(Guards, BlamesNoPaddedRowsThatStopAtTheLastVoxel) {
    const FakeGrid g = start().malloc3D(256, 30, 1);
    paint(g, g.pitch, g.rowBytes, g.rows());
    std::vector<std::byte> host(g.pitch * (g.rows() - 1) + g.rowBytes);
    const auto size = std::ssize(host);
    std::byte* linear = cuda->malloc(size);
    cuda->launch("stage", {address(linear), address(g.base)}, [&] { std::memcpy(linear, g.base, size); });
    cuda->download(host.data(), size, linear, size, size, 1);
    EXPECT_EQ(verdict(), "");
}

TEST_F(Guards, OnlyNotesPaddingThatACopyLeftInAScratchBuffer) {
    start();
    const FakeGrid g = paintedGrid();
    const std::int64_t padded = g.pitch * g.rows(), dense = g.rowBytes * g.rows();
    std::byte* scratch = cuda->malloc(padded);
    cuda->download(scratch, padded, g.base, padded, padded, 1);
    cuda->launch("few", {address(scratch)}, [&] { std::memset(scratch, 1, 1000); });
    std::vector<std::byte> host(dense);
    cuda->download(host.data(), dense, scratch, dense, dense, 1);
    EXPECT_TRUE(says(verdict(), {"note kernel-address: few read padding"}));
}

TEST(Waiter, MarksOnlyOnceAnotherThreadsLaunchIsMade) {
    FakeDriver driver;
    record::Waiter waiter(driver);
    std::atomic<bool> made = false;
    waiter.beginLaunch();
    const std::jthread other([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        made = true;
        waiter.endLaunch();
    });
    EXPECT_TRUE(!waiter.idle(record::Context{1}) || made);
}

TEST_F(Guards, AreStillWipedAndForgottenOnceTheRecordingHasStopped) {
    const FakeGrid g = start().malloc3D(280, 10, 1);
    cuda->recorder.stop("the disk is full");
    cuda->free(g.base);
    EXPECT_EQ(std::count(g.base, g.base + 5120, std::byte{0}), 5120);
    EXPECT_EQ(cuda->recorder.guardBytesOf(address(g.base)), Bytes(0));
    EXPECT_EQ(cuda->recorder.guardBytesOf(address(cuda->malloc3D(280, 10, 1).base)), Bytes(0));
}

TEST_F(Guards, WipesNothingThatAnotherContextMayBeReading) {
    const FakeGrid g = start().malloc3D(280, 10, 1);
    paint(g, g.pitch, g.rowBytes, g.rows());
    const record::Context other{2};
    cuda->allocateAs(Step{.call = Call::CudaMalloc}.set(Field::Size, 64), 4096, other);
    cuda->driver.busy = other;
    cuda->free(g.base);
    EXPECT_EQ(g.base[0], std::byte{0x11});
}

TEST_F(Guards, ScansNoPoolSinceItMayBeAnotherGpus) {
    start().malloc3D(280, 10, 1);
    std::vector<std::byte> pool(64), host(64);
    cuda->allocateAs(Step{.call = Call::CudaMalloc, .async = true}.set(Field::Size, 64),
                     address(pool.data()));
    cuda->download(host.data(), 64, pool.data(), 64, 64, 1);
    EXPECT_EQ(cuda->driver.scans, 0);
}

TEST_F(Guards, FindsPaddingThatReachesTheHost) {
    start();
    const FakeGrid from = paintedGrid();
    std::vector<std::byte> host(from.rowBytes * from.rows());
    const auto size = std::ssize(host);
    std::byte* linear = cuda->malloc(size);
    readDensely(from, linear, from.rowBytes);
    cuda->download(host.data(), size, linear, size, size, 1);
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: gather read padding as data", "reached the host"}));
}

TEST_F(Guards, NotesVoxelsThatWereNeverWritten) {
    const FakeGrid g = start().malloc3D(280, 50, 4);
    paint(g, g.pitch, g.rowBytes, 150);
    std::vector<std::byte> host(g.rowBytes * g.rows());
    cuda->download(host.data(), g.rowBytes, g.base, g.pitch, g.rowBytes, g.rows());
    EXPECT_TRUE(says(verdict(), {"note never-written: 14 kB", "byte 0 of row 0 of slice 3"}));
}

TEST_F(Guards, WipesCanariesBeforeAFree) {
    const FakeGrid g = start().malloc3D(280, 10, 1);
    cuda->free(g.base);
    EXPECT_EQ(std::count(g.base, g.base + 10240, std::byte{0}), 10240);
}

TEST_F(Guards, KeepsAnOverrunRefused) {
    const FakeGrid g = start().malloc3D(280, 10, 1);
    EXPECT_EQ(cuda->memset(g.base, 5120), Bytes(0));
    EXPECT_EQ(cuda->memset(g.base, 5121), Bytes(5120));
    EXPECT_EQ(cuda->memset(g.base + 6000, 8), Bytes(10240 - 6000 - 1));
    EXPECT_EQ(cuda->recorder.guardBytesOf(address(g.base)), Bytes(5120));
}

TEST_F(Guards, TakesNoMemoryThatTheProgramMayNeed) {
    start().driver.free = Bytes(1 << 20);
    EXPECT_EQ(cuda->recorder.guardBytesOf(address(cuda->malloc3D(280, 10, 1).base)), Bytes(0));
    EXPECT_TRUE(says(trace().skipped.at(0).reason, {"no guard zone"}));
}

TEST_F(Guards, LeavesABusyGpuAloneAndLooksLater) {
    const FakeGrid g = start().malloc3D(280, 50, 4);
    cuda->driver.state.state = record::Waited::Busy;
    paint(g, g.rowBytes, g.rowBytes, g.rows());
    EXPECT_EQ(cuda->driver.scans, 0);
    cuda->driver.state = {};
    EXPECT_TRUE(says(verdict(), {"warning kernel-address: paint"}));
}

TEST_F(Guards, NeverWaitsDuringAGraphCapture) {
    const FakeGrid g = start().malloc3D(280, 50, 4);
    const int waits = cuda->driver.waits;
    cuda->recorder.beginCapture();
    paint(g, g.pitch, g.rowBytes, g.rows());
    cuda->stream = record::Stream{5};
    paint(g, g.pitch, g.rowBytes, g.rows());
    cuda->free(cuda->malloc3D(280, 50, 4).base);
    EXPECT_EQ(cuda->driver.waits, waits);
    EXPECT_FALSE(trace().steps.at(1).recorded.captured);
    EXPECT_TRUE(trace().steps.at(2).recorded.captured);
}

TEST_F(Guards, BlamesAFaultOnItsKernel) {
    const FakeGrid g = start().malloc3D(280, 50, 4);
    cuda->launch("wild", {address(g.base)},
                 [&] { cuda->driver.state = {record::Waited::Failed, "cudaErrorIllegalAddress"}; });
    EXPECT_TRUE(says(verdict(), {"error kernel-address: wild was stopped with cudaErrorIllegalAddress"}));
}

TEST_F(Guards, CanBeTurnedOff) {
    settings.guards = false;
    const FakeGrid g = start().malloc3D(280, 10, 1);
    EXPECT_EQ(std::count(g.base, g.base + 5120, std::byte{0}), 5120);
    EXPECT_EQ(cuda->driver.waits, 0);
}

} // namespace
} // namespace pitchlens::test
