#include "gpu/host/atomic_file.h"
#include "gpu/host/host_bytes.h"
#include "gpu/layout/error.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <fcntl.h>

namespace pitchlens {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(MappedFile, SaysWhyItCannotOpen) {
    const TempDir dir;
    EXPECT_THAT([&] { mapFile(dir / "none"); }, ThrowsMessage<Error>(HasSubstr("No such file")));
    EXPECT_THAT([&] { mapFile(dir.path()); }, ThrowsMessage<Error>(HasSubstr("folder")));
}

TEST(MappedFile, ReadsZerosWhereItWasTruncatedAndSaysSo) {
    const TempDir dir;
    const SharedBytes bytes = mapFile(dir.write("a", std::string(1 << 20, 'x')));
    bytes->verify();
    std::filesystem::resize_file(dir / "a", 10);
    EXPECT_EQ(bytes->span().back(), std::byte{0});
    EXPECT_EQ(bytes->span().front(), std::byte{'x'});
    EXPECT_THAT([&] { bytes->verify(); }, ThrowsMessage<Error>(HasSubstr("from 1048576 to 10 bytes")));
}

TEST(AtomicFile, LeavesTheOldFileUntilItCommits) {
    const TempDir dir;
    const auto path = dir.write("out", "old");
    AtomicFile(path).write("abandoned");
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);

    AtomicFile file(path);
    file.write("new");
    file.commit();
    EXPECT_EQ(readFile(path), "new");
}

TEST(AtomicFile, ShowsNothingThatAKilledProcessWouldLeave) {
    const TempDir dir;
    if (Descriptor(open(dir.path().c_str(), O_WRONLY | O_TMPFILE, 0600)).get() < 0)
        GTEST_SKIP() << "this file system has no unnamed files";
    AtomicFile file(dir / "out");
    file.write("head");
    file.reserve(Bytes(4));
    EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
    file.write("rest");
    file.commit();
    EXPECT_EQ(readFile(dir / "out"), "headrest");
}

TEST(AtomicFile, AddsToAFileThatTheShellOpened) {
    const TempDir dir;
    const Descriptor opened(open(dir.write("all", "first ").c_str(), O_WRONLY | O_APPEND));
    AtomicFile file("/dev/fd/" + std::to_string(opened.get()));
    file.write("second");
    file.commit();
    EXPECT_EQ(readFile(dir / "all"), "first second");
}

TEST(AtomicFile, ReportsAFullDisk) {
    EXPECT_THAT([] { AtomicFile("/dev/full").write("x"); }, ThrowsMessage<Error>(HasSubstr("No space")));
}

} // namespace
} // namespace pitchlens
