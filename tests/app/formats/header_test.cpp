#include "tests/app/formats/opening.h"

namespace pitchlens::test {
namespace {

using namespace std::string_literals;

const Layout shorts = Layout::dense({5, 4, 3}, {ScalarType::I16});
constexpr const char* nrrdFields = "NRRD0004\ntype: short\ndimension: 3\nsizes: 5 4 3\nendian: little\n";
constexpr const char* metaFields = "NDims = 3\nDimSize = 5 4 3\nElementType = MET_SHORT\n";

std::string npy(const std::string& dictionary, const std::string& payload) {
    return "\x93NUMPY\x01\x00"s + static_cast<char>(dictionary.size()) + '\0' + dictionary + payload;
}

template <class T>
void put(std::string& bytes, std::size_t at, std::initializer_list<T> values) {
    std::memcpy(&bytes[at], values.begin(), values.size() * sizeof(T));
}

std::string niftiHeader(const char* magic, float offset) {
    std::string header(352, '\0');
    put<std::int32_t>(header, 0, {348});
    put<std::int16_t>(header, 40, {3, 5, 4, 3});
    put<std::int16_t>(header, 70, {4, 16});
    put<float>(header, 76, {1, 0.8F, 0.8F, 2.5F, 0, 0, 0, 0, offset, 0.5F, -1024});
    return header.replace(344, 3, magic);
}

class Headers : public testing::Test {
protected:
    testing::AssertionResult readsRipple(std::string_view name, const std::string& contents) const {
        const VolumeFile file = opened(dir.write(name, contents));
        if (file.layout.extent() != shorts.extent() || file.layout.type() != shorts.type())
            return testing::AssertionFailure() << describe(file.layout);
        return holds(file.frame(0));
    }

    testing::AssertionResult refuses(std::string_view name, const std::string& contents,
                                     std::string_view words) const {
        return isRefused(dir.write(name, contents), words);
    }

    TempDir dir;
    std::string voxels = rippleBytes(shorts);
};

TEST_F(Headers, ReadTheSameHoweverTheyAreTyped) {
    dir.write("my données 1.raw", voxels);
    EXPECT_TRUE(readsRipple(
        "a.nhdr", "\xEF\xBB\xBFnrrd0004\r\n# note\r\nTYPE:\tSigned  Short\r\n\r\nSizes : 5\t4 3 # xyz\r\n"
                  "Endian: LITTLE\r\nencoding:RAW \r\nDataFile: my données 1.raw"));
    EXPECT_TRUE(readsRipple(
        "a.mhd", "# note\r\nndims\t=\t3\r\n\r\ndimsize=5 4 3\r\nELEMENTDATAFILE = my données 1.raw\r\n"
                 "elementtype = met_short\r\n"));
    EXPECT_TRUE(readsRipple(
        "a.dat", "# note\r\nobjectfilename:\tmy données 1.raw\r\nRESOLUTION: 5 4 3\r\nformat: short"));
    EXPECT_TRUE(
        readsRipple("a.nrrd", "NRRD0004\r\ntype: int16\r\nsizes: 5 4 3\r\nencoding: raw\r\n\r\n" + voxels));
}

TEST_F(Headers, NameListsAndPatternsOfFiles) {
    for (std::size_t z = 0; z < 3; ++z)
        dir.write(fmt::format("slice {:02}.bin", 5 - 2 * z), "junk" + voxels.substr(z * 40, 40));
    const std::string nrrd = nrrdFields + "encoding: raw\nbyte skip: 4\ndata file: "s;
    EXPECT_TRUE(readsRipple("a.nhdr", nrrd + "slice %02d.bin 5 1 -2\n"));
    EXPECT_TRUE(readsRipple("a.nhdr", nrrd + "LIST\nslice 05.bin\r\nslice 03.bin\n\nslice 01.bin"));
    EXPECT_TRUE(
        readsRipple("a.mhd", metaFields + "HeaderSize = -1\nElementDataFile = slice %02d.bin 5 1 -2"s));
    EXPECT_TRUE(refuses("a.nhdr", nrrd + "slice %02d.bin 5 3 -1\n", "slice 04.bin: No such file"));
    EXPECT_TRUE(refuses("a.nhdr", nrrd + "s%d 1 999999999 1\n", "names 999,999,999 files"));
    EXPECT_TRUE(refuses("a.nhdr", nrrd + "%s%n 1 3 1\n", "No such file"));
}

TEST_F(Headers, AWrongNumberOfFilesDoesNotPassInSilence) {
    for (int z = 1; z <= 6; ++z)
        dir.write(fmt::format("s{}.bin", z), voxels);
    EXPECT_TRUE(refuses("a.mhd", metaFields + "ElementDataFile = s%d.bin 1 6 1"s,
                        "3 slices cannot be shared among 6 data files"));
    const VolumeFile file = opened(dir.write("a.mhd", metaFields + "ElementDataFile = s%d.bin 1 3 1"s));
    EXPECT_NE(file.caveat.find("s1.bin has 80 bytes more"), std::string::npos);
}

TEST_F(Headers, AHeaderBesideADataFileWinsOverItsName) {
    const auto data = dir.write("v_5x4x3_i16.raw", voxels);
    dir.write("v_5x4x3_i16.mhd",
              metaFields + "ElementByteOrderMSB = True\nElementDataFile = v_5x4x3_i16.raw"s);
    EXPECT_EQ(opened(data).layout.endian(), Endian::Big);
    EXPECT_EQ(opened(data, shorts.spec()).layout, shorts);
    dir.write("v_5x4x3_i16.mhd", "NDims = oops");
    EXPECT_EQ(opened(data).layout, shorts);
}

TEST_F(Headers, AreFoundBesideGzippedData) {
    dir.write("a.nhdr", nrrdFields + "encoding: gzip\ndata file: a.raw.gz\n"s);
    EXPECT_TRUE(readsRipple("a.raw.gz", gzipped(voxels)));
    dir.write("b.hdr.gz", gzipped(niftiHeader("ni1", 0)));
    EXPECT_TRUE(readsRipple("b.img.gz", gzipped(voxels)));
}

TEST_F(Headers, ASpacingThatIsNoNumberIsNamed) {
    EXPECT_TRUE(refuses("a.mha",
                        metaFields + "ElementSpacing = 0,5 0,5 2\nElementDataFile = LOCAL\n"s + voxels,
                        "\"ElementSpacing\" is \"0,5 0,5 2\""));
    EXPECT_TRUE(refuses("a.mhd", "ObjectType = Image\rNDims = 3\r", "lone CR"));
}

TEST_F(Headers, MetaImageMayBeText) {
    std::string numbers;
    for (std::int64_t index = 0; index < shorts.extent().voxels(); ++index)
        numbers +=
            fmt::format("{}{}", ripple(shorts.extent().voxelAt(index), 0), index % 10 == 9 ? "\r\n" : " ");
    EXPECT_TRUE(readsRipple("a.mha", metaFields + "BinaryData = False\nBinaryDataByteOrderMSB = True\n"s +
                                         "ElementDataFile = LOCAL\n" + numbers));
}

TEST_F(Headers, AnalyzeHasNoMagicAndNoScale) {
    dir.write("a.img", "skip" + voxels);
    EXPECT_TRUE(readsRipple("a.hdr", niftiHeader("   ", 4)));
    const VolumeFile file = opened(dir / "a.hdr");
    EXPECT_EQ(file.format, "analyze");
    EXPECT_EQ(file.spacing, (Spacing{0.8, 0.8, 2.5}));
    EXPECT_FALSE(file.scale);
}

TEST_F(Headers, MrcBytesAreSignedUnlessTheirRangeSaysOtherwise) {
    const auto typeFor = [&](float minimum, float maximum) {
        std::string file(1024 + 60, '\0');
        put<std::int32_t>(file, 0, {5, 4, 3, 0});
        put<float>(file, 76, {minimum, maximum});
        return opened(dir.write("a.mrc", file)).layout.type().scalar;
    };
    EXPECT_EQ(typeFor(0, 250), ScalarType::U8);
    EXPECT_EQ(typeFor(-5, 120), ScalarType::I8);
    EXPECT_EQ(typeFor(0, -1), ScalarType::I8);
}

TEST_F(Headers, AnUncompressedPayloadIsMappedWhereItLies) {
    const std::string header = nrrdFields + "encoding: raw\n\n"s;
    EXPECT_EQ(opened(dir.write("a.nrrd", header + voxels)).layout.offset(), Bytes(std::ssize(header)));
}

TEST_F(Headers, GzipIsUnpackedWhereverItIs) {
    EXPECT_TRUE(
        readsRipple("a.nrrd", nrrdFields + "encoding: gz\nbyte skip: 2\n\n"s + gzipped("ab" + voxels)));
    EXPECT_TRUE(readsRipple("a_5x4x3_i16.raw.gz", gzipped(voxels.substr(0, 7)) + gzipped(voxels.substr(7))));
    EXPECT_TRUE(readsRipple("a.nii.gz", gzipped(niftiHeader("n+1", 352) + voxels)));
    EXPECT_EQ(opened(dir.write("two_5x4x3_i16.raw.gz", gzipped(voxels) + gzipped(voxels))).frames, 2);
}

TEST_F(Headers, TextKeepsAllSixtyFourBits) {
    const std::string header = "NRRD0001\ntype: uint64\nsizes: 2\nencoding: text\n\n";
    const VolumeFile file = opened(dir.write("a.nrrd", header + "1e3\r\n18446744073709551615\n"));
    EXPECT_EQ(file.frame(0).view().scalar({0, 0, 0}, 0).bits, 1000U);
    EXPECT_EQ(file.frame(0).view().scalar({1, 0, 0}, 0).bits, UINT64_MAX);
    EXPECT_TRUE(refuses("a.nrrd", header + "1 -2", "\"-2\" is not a value of type u64"));
}

TEST_F(Headers, ADumpKeepsItsPadding) {
    const Layout dump({Extent{5, 4, 3}, ElementType{ScalarType::F32, 3}, {}, {}, Bytes(64), Bytes(320)});
    const VolumeFile file = opened(dir.write(
        "a.nrrd",
        "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 64 5 3\nendian: little\nencoding: "
        "raw\npitchlens_dump:=1\n"
        "pitchlens_dims:=5 4 3\npitchlens_type:=f32x3\npitchlens_pitch:=64\npitchlens_slice_pitch:=320\n\n" +
            rippleBytes(dump)));
    EXPECT_EQ(file.layout.slicePitch(), Bytes(320));
    EXPECT_EQ(file.layout.type(), dump.type());
    EXPECT_TRUE(holds(file.frame(0)));
}

TEST_F(Headers, ADumpThatAnotherToolConvertedIsNotReadByItsOldKeys) {
    const std::string rest = "\nsizes: 5 4 3\nencoding: raw\npitchlens_dims:=5 4 3\npitchlens_type:=u16\n\n";
    EXPECT_TRUE(refuses("a.nrrd", "NRRD0004\ntype: float" + rest + voxels + voxels, "remove those keys"));
    EXPECT_TRUE(refuses("a.nrrd", "NRRD0004\ntype: short" + rest + voxels, "remove those keys"));
}

TEST_F(Headers, NiftiKeepsItsSpacingAndScaleAndLeavesTheValues) {
    dir.write("pair.img", voxels);
    EXPECT_TRUE(readsRipple("pair.hdr", niftiHeader("ni1", 0)));
    const VolumeFile file = opened(dir / "pair.img");
    EXPECT_EQ(file.spacing, (Spacing{0.8, 0.8, 2.5}));
    ASSERT_TRUE(file.scale);
    EXPECT_EQ(file.scale->slope, 0.5);
    EXPECT_EQ(file.scale->intercept, -1024);
    EXPECT_TRUE(holds(file.frame(0)));
}

TEST_F(Headers, NpyAxesBecomeChannelsAndFrames) {
    const auto shapeOf = [&](const std::string& descr, const char* order, const char* shape) {
        const std::string dictionary =
            fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}}}", descr, order, shape);
        const VolumeFile file = opened(dir.write("a.npy", npy(dictionary, std::string(9000, '\0'))));
        return fmt::format("{} of {} {}", file.frames, file.layout.extent(), file.layout.type());
    };
    EXPECT_EQ(shapeOf("'<f4'", "False", "(2, 5, 7, 3)"), "1 of 7 x 5 x 2 f32x3");
    EXPECT_EQ(shapeOf("'<f4'", "False", "(3, 2, 5, 7)"), "3 of 7 x 5 x 2 f32");
    EXPECT_EQ(shapeOf("'>c8'", "True", "(7, 5, 2, 3)"), "3 of 7 x 5 x 2 f32x2");
    EXPECT_EQ(shapeOf("[('x', '<f4'), ('y', '<f4')]", "False", "(5, 7)"), "1 of 7 x 5 x 1 f32x2");
    EXPECT_TRUE(failsSaying("\"|O\" is not a number type", [&] { shapeOf("'|O'", "False", "(5,)"); }));
}

TEST_F(Headers, StatedFieldsWin) {
    const auto path = dir.write("a.nrrd", nrrdFields + "encoding: raw\n\n"s + voxels);
    EXPECT_EQ(opened(path, {.extent = Extent{4, 5, 3}}).layout.extent(), (Extent{4, 5, 3}));
    EXPECT_TRUE(failsSaying("120 too few", [&] { opened(path, {.type = ElementType{ScalarType::F32}}); }));
}

TEST_F(Headers, VoxelsThatSpellAMagicAreStillVoxels) {
    EXPECT_EQ(opened(dir.write("a_5x4x3_i16.raw", voxels.replace(0, 4, "II*\0"s))).format, "raw");
}

TEST_F(Headers, FalseClaimsAreRefusedWithTheNumbers) {
    const std::string huge = "NRRD0004\ntype: uchar\nsizes: 9000 9000 9000\nencoding: ";
    EXPECT_TRUE(refuses("a.nrrd", huge + "raw\n\nabc", "takes 729,000,000,000 bytes, but the file holds 3"));
    EXPECT_TRUE(refuses("a.nrrd", huge + "gzip\n\n" + gzipped("abc"), "can hold at most"));
    EXPECT_TRUE(refuses(
        "a.mha", "DimSize = 4294967296 4294967296 2\nElementType = MET_FLOAT\nElementDataFile = LOCAL\n",
        "4294967296 x 4294967296 x 2 voxels are past the limit"));
    EXPECT_TRUE(refuses("a.mhd", metaFields + "ElementDataFile = gone.raw"s, "gone.raw: No such file"));
    EXPECT_TRUE(refuses("a.nii", niftiHeader("n+1", 352) + "abc",
                        "takes 120 bytes, but the file holds 3 after byte 352"));
    EXPECT_TRUE(refuses("a.npy", "hello", "as NumPy: it starts with \"hello\""));
    EXPECT_TRUE(refuses("a.nrrd", nrrdFields + "byte skp: 4\n"s, "\"byte skp: 4\" is no NRRD field"));
}

TEST_F(Headers, DamagedAndOversizedStreamsAreRefused) {
    const std::string header = nrrdFields + "encoding: gzip\n\n"s, stream = gzipped(voxels);
    EXPECT_TRUE(refuses("a.nrrd", header + gzipped(std::string(1 << 22, 'a')), "decodes to more than 120"));
    EXPECT_TRUE(refuses("a.nrrd", header + gzipped(voxels.substr(2)), "but the file holds 118"));
    EXPECT_TRUE(refuses("a.nrrd", header + stream.substr(0, stream.size() - 20), "cut short"));
    EXPECT_TRUE(refuses("a.nrrd", nrrdFields + "encoding: gz\nbyte skip: 8000000000\n\n"s + stream,
                        "past the limit"));
    std::string badChecksum = stream;
    badChecksum[stream.size() - 6] ^= 1;
    EXPECT_TRUE(refuses("a.nrrd", header + badChecksum, "damaged"));
}

} // namespace
} // namespace pitchlens::test
