#include "app/formats/export.h"
#include "tests/app/formats/opening.h"
#include "tests/support/program.h"

namespace pitchlens::test {
namespace {

class Export : public testing::Test {
protected:
    /// Big-endian, behind a header, with padded rows and slices.
    VolumeFile awkward(ElementType type) const {
        const Layout layout({Extent{7, 5, 3}, type, Endian::Big, Bytes(11), Bytes(384), Bytes(2304)});
        return opened(dir.write("in.bin", rippleBytes(layout)), layout.spec());
    }

    TempDir dir;
    Progress progress;
};

TEST_F(Export, EveryTypeSurvivesEveryFormat) {
    for (const ScalarType scalar : allScalarTypes) {
        for (const int channels : {1, 3, 6}) {
            VolumeFile file = awkward({scalar, channels});
            file.spacing = {0.5, 0.25, 3};
            const Layout dense = Layout::dense(file.layout.extent(), file.layout.type());
            exportVolume(file, dir / "out.raw", {}, progress);
            EXPECT_EQ(readFile(dir / "out.raw"), rippleBytes(dense));
            for (const std::string name : {"out.npy", "out.nrrd", "pair.nhdr"}) {
                exportVolume(file, dir / name, {}, progress);
                const VolumeFile back = opened(dir / name);
                EXPECT_EQ(Layout::dense(back.layout.extent(), back.layout.type()), dense) << name;
                EXPECT_EQ(back.spacing, name == "out.npy" ? Spacing{} : file.spacing);
                EXPECT_TRUE(holds(back.frame(0))) << name;
            }
        }
    }
}

TEST_F(Export, WritesABoxWithAPitch) {
    const VolumeFile file = awkward({ScalarType::F32, 3});
    const auto shifted = [](Voxel v, int c) { return ripple({v.x + 2, v.y + 1, v.z + 1}, c); };
    const ExportOptions options{.box = Box{{2, 1, 1}, {4, 3, 2}}, .pitch = Bytes(64)};
    const Layout written = exportVolume(file, dir / "out.raw", options, progress);
    EXPECT_EQ(describe(written), "4 x 3 x 2 f32x3, pitch 64");
    EXPECT_EQ(readFile(dir / "out.raw"), asText(volumeBytes(written, shifted)));

    exportVolume(file, dir / "out.nrrd", options, progress);
    EXPECT_EQ(opened(dir / "out.nrrd").layout.pitch(), Bytes(64));
    EXPECT_TRUE(holds(opened(dir / "out.nrrd").frame(0), shifted));
    EXPECT_TRUE(failsSaying("has no pitch", [&] { exportVolume(file, dir / "out.npy", options, progress); }));
}

TEST_F(Export, RowsOfAnyLengthCrossChunks) {
    const ElementType type{ScalarType::U32};
    for (const Extent extent : {Extent{1, 140'001, 1}, {3, 1, 50'001}, {67, 41, 53}, {140'001, 2, 1}}) {
        for (const Endian endian : {Endian::Little, Endian::Big}) {
            const Bytes row = type.size() * extent.width;
            const Layout source({extent, type, endian, {}, row + Bytes(endian == Endian::Big ? 5 : 0)});
            const VolumeFile file = opened(dir.write("in.bin", rippleBytes(source)), source.spec());
            const std::string dense = rippleBytes(Layout::dense(extent, type));
            for (const std::size_t padding : {0, 3}) {
                std::string expected;
                for (std::size_t at = 0; at < dense.size(); at += row.count())
                    expected.append(dense, at, row.count()).append(padding, '\0');
                exportVolume(file, dir / "out.raw",
                             {.pitch = row + Bytes(static_cast<std::int64_t>(padding))}, progress);
                EXPECT_TRUE(readFile(dir / "out.raw") == expected) << describe(source) << ", " << padding;
            }
        }
    }
}

TEST_F(Export, KeepsAllFramesOrOne) {
    const auto input = dir.write("v_3x2x2_u8.raw", "aaaaaaaaaaaabbbbbbbbbbbbcccccccccccc");
    for (const char* name : {"out.npy", "out.nrrd"}) {
        ASSERT_EQ(runPitchlens({"convert", input, dir / name}).status, 0);
        EXPECT_EQ(opened(dir / name).frames, 3);
        ASSERT_EQ(
            runPitchlens({"convert", dir / name, dir / "one.raw", "--frame", "1", "--box", "1,0,0:2x2x1"})
                .status,
            0);
        EXPECT_EQ(readFile(dir / "one.raw"), "bbbb");
    }
}

TEST_F(Export, LosesNothingWhenItFails) {
    const VolumeFile file = awkward({ScalarType::U8});
    const auto output = dir.write("out.raw", "earlier");
    EXPECT_TRUE(failsSaying("does not lie inside", [&] {
        exportVolume(file, output, {.box = Box{{5, 0, 0}, {3, 1, 1}}}, progress);
    }));
    EXPECT_TRUE(failsSaying("no frame 4", [&] { exportVolume(file, output, {.frame = 4}, progress); }));
    EXPECT_TRUE(failsSaying("would replace", [&] { exportVolume(file, dir / "out.nhdr", {}, progress); }));
    dir.write("out.nhdr", "NRRD0004\ntype: uchar\nsizes: 1\nencoding: gzip\ndata file: out.raw.gz\n");
    EXPECT_TRUE(failsSaying("would replace", [&] { exportVolume(file, dir / "out.nhdr", {}, progress); }));
    EXPECT_EQ(readFile(output), "earlier");

    exportVolume(file, dir / "pair.nhdr", {}, progress);
    EXPECT_TRUE(failsSaying("one of the inputs", [&] {
        exportVolume(opened(dir / "pair.nhdr"), dir / "pair.raw", {}, progress);
    }));
    for (const char* name : {"out.nii", "out.raw.gz", "out.NPZ", "out.h5"})
        EXPECT_TRUE(failsSaying("writes .raw", [&] { exportVolume(file, dir / name, {}, progress); }))
            << name;
}

TEST_F(Export, ADetachedHeaderOpensTheFileAsItLies) {
    const VolumeFile file = awkward({ScalarType::I16});
    saveDetachedHeader(file, dir / "in.nhdr");
    EXPECT_EQ(opened(dir / "in.nhdr").layout, file.layout);
    EXPECT_EQ(opened(dir / "in.bin").layout, file.layout);

    const Layout cut({Extent{2, 2, 1}, ElementType{}, {}, {}, Bytes(4)});
    EXPECT_NE(obstacleToDetachedHeader(opened(dir.write("cut.bin", "ab..cd"), cut.spec())), "");
}

} // namespace
} // namespace pitchlens::test
