#include "app/formats/decode.h"
#include "tests/app/formats/opening.h"

#include <thread>
#include <utility>

namespace pitchlens::test {
namespace {

class LargeGzip : public testing::Test {
protected:
    Decoded decodeInto(const Room& room) { return decode(Encoding::Deflate, {}, {file}, room, progress); }

    static constexpr Bytes size{24 << 20};
    TempDir dir;
    SharedBytes file = mapFile(dir.write("a.gz", gzipped(std::string(size.count(), 'a'))));
    Progress progress;
};

TEST_F(LargeGzip, ProgressAddsUp) {
    const Room room = Room::fresh(size);
    progress.begin("Unpacking", size.count());
    EXPECT_EQ(decodeInto(room).size, size);
    EXPECT_EQ(room.span().back(), std::byte{'a'});
    EXPECT_EQ(progress.fraction(), 1);
}

TEST_F(LargeGzip, ACancelDoesNotWaitAndLeaksNothing) {
    progress.begin("Unpacking", size.count());
    progress.cancel();
    EXPECT_THROW(decodeInto(Room::fresh(size)), Cancelled);
    EXPECT_LT(progress.fraction(), 1);
    const std::weak_ptr<const HostBytes> abandoned = std::exchange(file, nullptr);
    while (!abandoned.expired())
        std::this_thread::yield();
}

TEST(DecodeBuffer, KnowsHowFarItWasWritten) {
    DecodeBuffer buffer(Bytes(16 << 20));
    buffer.writable()[5000] = std::byte{1};
    EXPECT_TRUE(buffer.reached(Bytes(5000)));
    EXPECT_FALSE(buffer.reached(Bytes(8 << 20)));
}

} // namespace
} // namespace pitchlens::test
