#include "gpu/explain/reread.h"
#include "tests/gpu/explain/answers.h"
#include "tests/support/volumes.h"

#include <gtest/gtest.h>

namespace pitchlens::test {
namespace {

using enum ScalarType;
constexpr Extent extent{37, 29, 13};

double colour(Voxel v, int channel) {
    return 250 * texture(v, channel);
}

/// Checks the answer, and that rereading by it gives back the expected volume.
void expectUndone(const HostVolume& expected, const HostVolume& stored, std::string_view truth) {
    const HostVolume actual{stored.bytes, expected.layout};
    const Explanation explanation = explainPair(expected, actual);
    ASSERT_EQ(signature(explanation), truth);
    EXPECT_EQ(explanation.trueLayout, std::nullopt);
    ASSERT_TRUE(canReread(*explanation.fault, actual.layout));
    Progress progress;
    EXPECT_EQ(signature(explainPair(expected, reread(expected, actual, *explanation.fault, progress))), "");
}

TEST(ExplainChannels, InAnotherOrder) {
    const HostVolume rgba = makeVolume(Layout::dense(extent, {F32, 4}), colour);
    expectUndone(rgba, makeVolume(rgba.layout, [](Voxel v, int c) { return colour(v, (c + 3) % 4); }),
                 "channel-order 3012");
}

TEST(ExplainChannels, InABitmap) {
    const HostVolume rgb = makeVolume(Layout::dense({37, 29, 1}, {U8, 3}), colour);
    const Layout bitmap({rgb.layout.extent(), rgb.layout.type(), {}, {}, Bytes(112)});
    expectUndone(rgb, makeVolume(bitmap, [](Voxel v, int c) { return colour({v.x, 28 - v.y, 0}, 2 - c); }),
                 "row-pitch 112 111, flip y, channel-order 210");
}

TEST(ExplainChannels, AsPlanesOfTheVolumeOfSlicesOrOfRows) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {U16, 3}), colour);
    for (const std::int64_t plane : {extent.voxels(), extent.width * extent.height, extent.width}) {
        const auto planes = [=](Voxel at, int) {
            return colour(extent.voxelAt(at.z * plane + at.x), static_cast<int>(at.y));
        };
        expectUndone(expected, makeVolume(Layout::dense({plane, 3, extent.voxels() / plane}, {U16}), planes),
                     "planar " + std::to_string(2 * plane));
    }
}

} // namespace
} // namespace pitchlens::test
