#include "tests/app/formats/opening.h"

#include <tiffio.h>

namespace pitchlens::test {
namespace {

constexpr int width = 37, height = 21, tileSide = 16;

struct TiffPlan {
    int pages = 3, samples = 1, depth = 1;
    int compression = COMPRESSION_NONE;
    bool tiled = false, planar = false, bigEndian = false;
    const char* description = "";
};

void describePage(TIFF* tiff, const TiffPlan& plan) {
    const std::pair<int, int> tags[] = {
        {TIFFTAG_IMAGEWIDTH, width},
        {TIFFTAG_IMAGELENGTH, height},
        {TIFFTAG_BITSPERSAMPLE, 16},
        {TIFFTAG_SAMPLESPERPIXEL, plan.samples},
        {TIFFTAG_COMPRESSION, plan.compression},
        {TIFFTAG_PHOTOMETRIC, plan.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, plan.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {plan.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tileSide}};
    for (const auto& [tag, value] : tags)
        TIFFSetField(tiff, tag, value);
    if (plan.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, tileSide);
    if (plan.depth > 1)
        TIFFSetField(tiff, TIFFTAG_IMAGEDEPTH, plan.depth);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, plan.description);
}

/// Page z holds ripple's slice z.
std::filesystem::path writeTiff(const TempDir& dir, const TiffPlan& plan) {
    TIFF* tiff = TIFFOpen((dir / "a.tif").c_str(), plan.bigEndian ? "wb" : "wl");
    const int blockWidth = plan.tiled ? tileSide : width, together = plan.planar ? 1 : plan.samples;
    for (int z = 0; z < plan.pages; ++z) {
        describePage(tiff, plan);
        std::uint32_t index = 0;
        for (int plane = 0; plane < plan.samples / together; ++plane) {
            for (int top = 0; top < height; top += tileSide) {
                for (int left = 0; left < width; left += blockWidth) {
                    const int rows = plan.tiled ? tileSide : std::min(tileSide, height - top);
                    auto block = volumeBytes(
                        Layout::dense({blockWidth, rows, 1}, {ScalarType::U16, together}),
                        [&](Voxel v, int c) { return ripple({left + v.x, top + v.y, z}, plane + c); });
                    (plan.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, block.data(),
                                                                                std::ssize(block));
                }
            }
        }
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return dir / "a.tif";
}

TEST(Tiff, EveryArrangementGivesTheSameVoxels) {
    const TempDir dir;
    for (int choice = 0; choice < 32; ++choice) {
        const TiffPlan plan{.samples = choice & 1 ? 3 : 1,
                            .compression = choice & 2 ? COMPRESSION_LZW : COMPRESSION_NONE,
                            .tiled = (choice & 4) != 0,
                            .planar = (choice & 8) != 0,
                            .bigEndian = (choice & 16) != 0};
        const VolumeFile file = opened(writeTiff(dir, plan));
        EXPECT_EQ(file.layout.extent(), (Extent{width, height, 3})) << choice;
        EXPECT_EQ(file.layout.type(), (ElementType{ScalarType::U16, plan.samples})) << choice;
        EXPECT_TRUE(holds(file.frame(0))) << choice;
    }
}

TEST(Tiff, PlainPagesAreMappedWhereTheyLie) {
    const TempDir dir;
    EXPECT_GT(opened(writeTiff(dir, {})).layout.offset(), Bytes(0));
}

TEST(Tiff, AHyperstackHasChannelsFramesAndSpacing) {
    const TempDir dir;
    const VolumeFile file = opened(writeTiff(
        dir, {.pages = 12,
              .description = "ImageJ=1.53\nimages=12\nchannels=2\nslices=3\nframes=2\nspacing=2.5\n"}));
    EXPECT_EQ(describe(file.layout), "37 x 21 x 3 u16x2");
    EXPECT_EQ(file.frames, 2);
    EXPECT_EQ(file.spacing.z, 2.5);
    EXPECT_TRUE(holds(file.frame(1), [](Voxel v, int c) { return ripple({v.x, v.y, 6 + 2 * v.z + c}, 0); }));
}

TEST(Tiff, TifffilesShapeGivesFramesAndUnlistedPages) {
    const TempDir dir;
    const VolumeFile file =
        opened(writeTiff(dir, {.pages = 6, .description = R"({"shape": [2, 3, 21, 37]})"}));
    EXPECT_EQ(file.frames, 2);
    EXPECT_TRUE(holds(file.frame(1), [](Voxel v, int) { return ripple({v.x, v.y, v.z + 3}, 0); }));
    EXPECT_EQ(opened(writeTiff(dir, {.description = R"({"shape": [21, 37]})"})).layout.extent().depth, 3);

    const std::string first =
        readFile(writeTiff(dir, {.pages = 1, .description = R"({"shape": [4, 21, 37], "truncated": true})"}));
    EXPECT_EQ(opened(dir.write("all.tif", first + std::string(5000, 'a'))).layout.extent().depth, 4);
}

TEST(Tiff, OmeGivesItsSpacingAndSaysWhatItsSlicesAre) {
    const TempDir dir;
    const VolumeFile file = opened(writeTiff(
        dir, {.pages = 6,
              .description = R"(<OME><Pixels SizeC="2" SizeZ="3" PhysicalSizeX="0.5" PhysicalSizeZ="2">)"}));
    EXPECT_EQ(file.spacing, (Spacing{0.5, 1, 2}));
    EXPECT_NE(file.caveat.find("All of its 6 pages are read as slices"), std::string::npos);
}

TEST(Tiff, SlicesAreNotDroppedInSilence) {
    const TempDir dir;
    EXPECT_TRUE(isRefused(writeTiff(dir, {.pages = 1, .depth = 5}), "5 slices deep"));
    const std::string page = readFile(writeTiff(dir, {.pages = 1}));
    EXPECT_NE(opened(dir.write("b.tif", page + std::string(1 << 16, 'a'))).caveat.find("after its only page"),
              std::string::npos);
}

TEST(Tiff, JpegPagesComeBackAsRgb) {
    const TempDir dir;
    const Layout page = Layout::dense({width, height, 1}, {ScalarType::U8, 3});
    const auto colour = [](Voxel v, int channel) {
        return 40.0 + 60 * channel + static_cast<double>(v.x + v.y);
    };
    TIFF* tiff = TIFFOpen((dir / "a.tif").c_str(), "w");
    for (int z = 0; z < 2; ++z) {
        describePage(tiff, {.samples = 3, .compression = COMPRESSION_JPEG});
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, 100);
        auto pixels = volumeBytes(page, colour);
        for (int y = 0; y < height; ++y)
            TIFFWriteScanline(tiff, &pixels[page.address({0, y, 0}).count()], y, 0);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    const VolumeFile file = opened(dir / "a.tif");
    ASSERT_EQ(describe(file.layout), "37 x 21 x 2 u8x3");
    for (const Voxel voxel : {Voxel{0, 0, 0}, Voxel{36, 20, 1}})
        for (int channel = 0; channel < 3; ++channel)
            EXPECT_NEAR(file.frame(0).view().scalar(voxel, channel).value(), colour(voxel, channel), 3);
}

TEST(Tiff, AStackThatIsCutShortIsRefused) {
    const TempDir dir;
    EXPECT_TRUE(isRefused(writeTiff(dir, {.pages = 1, .description = "ImageJ=1.53\nimages=1000\n"}),
                          "its 1,000 pages"));
    const std::string whole = readFile(writeTiff(dir, {}));
    EXPECT_TRUE(isRefused(dir.write("cut.tif", whole.substr(0, whole.size() / 2)), "as TIFF"));
}

} // namespace
} // namespace pitchlens::test
