#include "gpu/explain/reread.h"
#include "tests/gpu/explain/answers.h"
#include "tests/gpu/explain/injection.h"
#include "tests/support/files.h"
#include "tests/support/volumes.h"

#include <gtest/gtest.h>

#include <fstream>

namespace pitchlens::test {
namespace {

using namespace explaining;

using enum ScalarType;
constexpr Extent extent{52, 44, 18};

/// Like a scan: a textured lump, off centre, in empty background.
double lump(Voxel v, int channel) {
    return std::hypot((v.x - 24) / 22.0, (v.y - 23) / 19.0, (v.z - 8) / 9.0) < 1
               ? 20 + 230 * texture(v, channel)
               : 0;
}

std::vector<std::byte> bytesOf(const HostVolume& volume) {
    return {volume.bytes->span().begin(), volume.bytes->span().end()};
}

class InjectedFault : public testing::TestWithParam<Injector> {
protected:
    static void expectNamed(const HostVolume& expected, std::uint64_t seed) {
        Random random(seed);
        if (const std::optional<Injected> injected = GetParam().inject(expected, random)) {
            const Explanation explanation = explainPair(expected, injected->actual);
            EXPECT_TRUE(withinStatedRange(explanation, injected->truth))
                << signature(explanation) << " for " << injected->truth;
        }
    }
};

TEST_P(InjectedFault, IsNamedWithItsNumbers) {
    for (const ScalarType type : {U8, I16, F32})
        expectNamed(makeVolume(Layout::dense(extent, {type}), lump), static_cast<int>(type));
}

TEST_P(InjectedFault, IsNamedOnRealScans) {
    const auto volumes = sampleVolumes();
    if (volumes.empty())
        GTEST_SKIP() << "the sample volumes are absent";
    for (const auto& [name, volume] : volumes)
        if (name.starts_with("head_"))
            expectNamed(volume, name.size());
}

INSTANTIATE_TEST_SUITE_P(Explain, InjectedFault, testing::ValuesIn(injectors()),
                         [](const auto& each) { return each.param.name; });

/// float3 rows of 624 bytes, written densely into a pitch of 1024 and downloaded by that pitch.
class IgnoredPitch : public testing::Test {
protected:
    IgnoredPitch() {
        std::vector<std::byte> device = bytesOf(expected), host;
        device.resize(1024 * extent.height * extent.depth);
        for (auto row = device.begin(); row < device.end(); row += 1024)
            host.insert(host.end(), row, row + 624);
        actual = {ownBytes(host), expected.layout};
    }

    static bool survives(std::int64_t index) { return index * 12 % 1024 + 12 <= 624; }

    HostVolume expected = makeVolume(Layout::dense(extent, {F32, 3}), texture), actual;
};

TEST_F(IgnoredPitch, CountsTheVoxelsLeftInThePadding) {
    const Explanation explanation = explainPair(expected, actual);
    ASSERT_EQ(signature(explanation), "row-pitch 624 1024");
    std::int64_t lost = 0;
    for (std::int64_t i = 0; i < extent.voxels(); ++i)
        lost += !survives(i);
    EXPECT_EQ(explanation.causes[0].lost, lost);
    EXPECT_EQ(explanation.causes[0].explains, 1);
    EXPECT_EQ(explanation.causes[0].message,
              "rows were written 624 bytes apart and read 1024 apart: each row starts 100 floats further on");
    EXPECT_TRUE(mentions(explanation.causes[0], "(float3*)((char*)base + z * slicePitch + y * pitch)"));
}

TEST_F(IgnoredPitch, RereadingLeavesOnlyTheLostVoxels) {
    const Fault fault = *explainPair(expected, actual).fault;
    Progress progress;
    const HostVolume mended = reread(expected, actual, fault, progress);
    for (std::int64_t i = 0; i < extent.voxels(); ++i)
        ASSERT_EQ(mismatchAt(expected.view(), mended.view(), extent.voxelAt(i), {}), !survives(i)) << i;
    EXPECT_EQ(fault.locate({0, 2, 0}, actual.view()), Bytes(624 + 2 * 624 - 1024));
    EXPECT_EQ(fault.locate({0, 1, 0}, actual.view()), std::nullopt);
}

TEST(Explain, TheShareIsCounted) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const HostVolume actual = makeVolume(expected.layout, [](Voxel v, int) {
        return v.x < 10 && v.y == 7 && v.z == 3 ? -1 : texture({v.x, extent.height - 1 - v.y, v.z}, 0);
    });
    const Explanation explanation = explainPair(expected, actual);
    ASSERT_EQ(signature(explanation), "flip y, unexplained");
    EXPECT_DOUBLE_EQ(explanation.causes[0].explains, 1 - 10.0 / static_cast<double>(extent.voxels()));
    EXPECT_TRUE(mentions(explanation.causes[1], "10 voxels"));
}

TEST(Explain, UnrelatedVolumesGetNoCause) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {U8}), lump);
    EXPECT_EQ(signature(explainPair(expected,
                                    makeVolume(expected.layout, [](Voxel v, int) { return lump(v, 1); }))),
              "unexplained");
    const Explanation empty =
        explainPair(expected, makeVolume(expected.layout, [](Voxel, int) { return 0; }));
    ASSERT_EQ(signature(empty), "unexplained");
    EXPECT_TRUE(mentions(empty.causes[0], "holds 0"));
}

TEST(Explain, AStepOfOneMattersInAMask) {
    const auto mask = [](Voxel v, int) { return lump(v, 0) > 0; };
    const HostVolume expected = makeVolume(Layout::dense(extent, {U8}), mask);
    const auto speckled = [](Voxel v, int) { return texture(v, 0) > 0.5; };
    EXPECT_EQ(signature(explainPair(expected, makeVolume(expected.layout, speckled))), "unexplained");
    const HostVolume padded = makeVolume(Layout({extent, ElementType{U8}, {}, {}, Bytes(59)}), mask);
    EXPECT_EQ(signature(explainPair(expected, {padded.bytes, expected.layout})), "row-pitch 59 52");
}

TEST(Explain, OneRightRowIsNoPartialCopy) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const auto other = [](Voxel v, int) { return texture(v, v.y > 0 || v.z > 0); };
    EXPECT_EQ(signature(explainPair(expected, makeVolume(expected.layout, other))), "unexplained");
}

TEST(Explain, DamageToRepeatingDataIsNoOffset) {
    const auto repeating = [](Voxel v, int) { return texture({v.x, v.y, v.z % 9}, 0); };
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), repeating);
    const Box block{{5, 5, 11}, {20, 20, 4}};
    const HostVolume actual =
        makeVolume(expected.layout, [&](Voxel v, int) { return block.contains(v) ? 7 : repeating(v, 0); });
    EXPECT_EQ(signature(explainPair(expected, actual)), "unexplained");
}

TEST(Explain, AMemsetWidthInElementsGetsItsHint) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), [](Voxel, int) { return 0; });
    const Explanation explanation =
        explainPair(expected, makeVolume(expected.layout, [](Voxel v, int) { return v.x < 13 ? 0 : -5; }));
    ASSERT_EQ(signature(explanation), "partial-copy 0, 0, 0 13 x 44 x 18");
    EXPECT_TRUE(mentions(explanation.causes[0], "the width was given in elements"));
}

TEST(Explain, AFlatSizeInElementsGetsItsHint) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), lump);
    std::vector<std::byte> bytes = bytesOf(expected);
    std::fill(bytes.begin() + extent.voxels(), bytes.end(), std::byte{});
    const Explanation explanation = explainPair(expected, {ownBytes(bytes), expected.layout});
    ASSERT_EQ(signature(explanation), "partial-copy 0, 0, 0 52 x 44 x 4 10296");
    EXPECT_TRUE(mentions(explanation.causes[0], "the size was given in elements"));
}

TEST(Explain, APitchAddedToATypedPointerGetsItsHint) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {I16}), lump);
    const HostVolume spread = makeVolume(Layout({extent, ElementType{I16}, {}, {}, Bytes(1024)}), lump);
    const Explanation explanation =
        explainPair(expected, {spread.bytes, Layout({extent, ElementType{I16}, {}, {}, Bytes(512)})});
    ASSERT_EQ(signature(explanation), "row-pitch 1024 512");
    EXPECT_TRUE(mentions(explanation.causes[0], "typed pointer"));
}

TEST(Explain, AnAllocatorsPitchIsNoMixUpOfUnits) {
    const HostVolume expected = makeVolume(Layout::dense({32, 20, 5}, {F32}), texture);
    const Explanation explanation =
        explainPair(expected, {makeVolume(expected.layout.pitched(), texture).bytes, expected.layout});
    ASSERT_EQ(signature(explanation), "row-pitch 512 128");
    EXPECT_TRUE(mentions(explanation.causes[0], "384 bytes of padding"));
}

TEST(Explain, ASkippedBorderGetsItsHint) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const Box inner{{1, 1, 1}, {50, 42, 16}};
    const Explanation explanation = explainPair(expected, makeVolume(expected.layout, [&](Voxel v, int) {
                                                    return inner.contains(v) ? texture(v, 0) : 0;
                                                }));
    ASSERT_EQ(signature(explanation), "partial-copy 1, 1, 1 50 x 42 x 16");
    EXPECT_TRUE(mentions(explanation.causes[0], "stencil"));
}

TEST(Explain, AConstantWasAdded) {
    const auto biased = [](ScalarType type, double bias) {
        const HostVolume expected = makeVolume(Layout::dense(extent, {type}), lump);
        const auto added = [&](Voxel v, int) { return expected.view().scalar(v, 0).value() + bias; };
        return signature(explainPair(expected, makeVolume(expected.layout, added)));
    };
    EXPECT_EQ(biased(I16, -1024), "bias -1024");
    EXPECT_EQ(biased(U8, 1), "bias 1");
    EXPECT_EQ(biased(F32, -20.1), "bias -20.1");
}

TEST(Explain, AScaleTogetherWithAMove) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), lump);
    const HostVolume padded =
        makeVolume(expected.layout.pitched(), [](Voxel v, int) { return 2 * lump(v, 0); });
    EXPECT_EQ(signature(explainPair(expected, {padded.bytes, expected.layout})),
              "row-pitch 512 208, scale 2");
}

TEST(Explain, LostFractionsAreBlamedOnInt) {
    const HostVolume expected =
        makeVolume(Layout::dense(extent, {F32}), [](Voxel v, int) { return 100 * texture(v, 0); });
    const auto whole = [&](Voxel v, int) { return std::trunc(expected.view().scalar(v, 0).value()); };
    EXPECT_EQ(signature(explainPair(expected, makeVolume(expected.layout, whole))), "element-type i32");
}

TEST(Explain, Float4ReadAsFloat3) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32, 3}), lump);
    const HostVolume wide = makeVolume(Layout::dense(extent, {F32, 4}), lump);
    EXPECT_EQ(signature(explainPair(expected, {wide.bytes, expected.layout})), "element-type f32x4");
}

TEST(Explain, ValuesThatPassedThroughHalfPrecision) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const auto squeezed = [](Voxel v, int) { return nearestScalar(texture(v, 0), F16).value(); };
    EXPECT_EQ(signature(explainPair(expected, makeVolume(expected.layout, squeezed))), "element-type f16");
    EXPECT_EQ(signature(explainPair(expected, makeVolume(Layout::dense(extent, {F16}), texture))),
              "rounding 1");
}

TEST(Explain, TheToleranceAppliesUnderTheMap) {
    const HostVolume expected = makeVolume(Layout({extent, ElementType{F64}, Endian::Big}), texture);
    const HostVolume actual = makeVolume(Layout::dense(extent, {F32}), [](Voxel v, int) {
        return texture({extent.width - 1 - v.x, v.y, v.z}, 0) + 1e-3 * texture(v, 1);
    });
    EXPECT_EQ(signature(explainPair(expected, actual, {.absolute = 2e-3})), "flip x");
    EXPECT_EQ(signature(explainPair(expected, actual)), "unexplained");
}

TEST(Explain, ABoxCopiedToTheWrongPlace) {
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const Box landed{{4, 2, 1}, {30, 30, 12}};
    const HostVolume actual = makeVolume(expected.layout, [&](Voxel v, int) {
        return landed.contains(v) ? texture({v.x - 4, v.y - 2, v.z - 1}, 0) : 0;
    });
    EXPECT_EQ(signature(explainPair(expected, actual)), "offset 9584, partial-copy 0, 0, 0 30 x 30 x 12");
}

TEST(Explain, TinyVolumes) {
    const HostVolume expected = makeVolume(Layout::dense({4, 3, 2}, {F32}),
                                           [](Voxel v, int) { return 1 + v.x + 4 * v.y + 12 * v.z; });
    const HostVolume actual =
        makeVolume(expected.layout, [](Voxel v, int) { return 1 + v.x + 4 * v.y + 12 * (1 - v.z); });
    EXPECT_EQ(signature(explainPair(expected, actual)), "flip z");
    const HostVolume one = makeVolume(Layout(), [](Voxel, int) { return 1; });
    EXPECT_EQ(signature(explainPair(one, makeVolume(Layout(), [](Voxel, int) { return 2; }))), "unexplained");
}

/// Slices 2^28 bytes apart in a sparse file, so that slice 8 starts at byte 2^31 and slice 16 at 2^32.
HostVolume farApart(const TempDir& folder, std::string_view name, const VoxelValues& values) {
    const Layout layout({extent, ElementType{F32}, {}, {}, {}, Bytes(1 << 28)});
    const std::vector<std::byte> dense = volumeBytes(Layout::dense(extent, {F32}), values);
    const std::int64_t slice = std::ssize(dense) / extent.depth;
    std::ofstream file(folder / name, std::ios::binary);
    for (std::int64_t z = 0; z < extent.depth; ++z)
        file.seekp(layout.address({0, 0, z}).count())
            .write(reinterpret_cast<const char*>(&dense[z * slice]), slice);
    file.close();
    return {mapFile(folder / name), layout};
}

TEST(Explain, IndexOverflowInItsThreeForms) {
    const TempDir folder;
    const HostVolume expected = makeVolume(Layout::dense(extent, {F32}), texture);
    const auto unwritten = [](Voxel v, int) { return v.z < 8 ? texture(v, 0) : 0; };
    const auto wrappedReads = [](Voxel v, int) { return texture({v.x, v.y, v.z % 16}, 0); };
    const auto wrappedWrites = [](Voxel v, int) {
        return v.z < 16 ? texture({v.x, v.y, v.z < 2 ? v.z + 16 : v.z}, 0) : 0;
    };
    EXPECT_EQ(signature(explainPair(expected, farApart(folder, "a", unwritten))),
              "index-overflow 0, 0, 8 byte 31");
    EXPECT_EQ(signature(explainPair(expected, farApart(folder, "b", wrappedReads))),
              "index-overflow 0, 0, 16 byte 32");
    EXPECT_EQ(signature(explainPair(expected, farApart(folder, "c", wrappedWrites))),
              "index-overflow 0, 0, 16 byte 32");
}

} // namespace
} // namespace pitchlens::test
