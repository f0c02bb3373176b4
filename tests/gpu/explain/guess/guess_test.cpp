#include "gpu/explain/guess/guess.h"
#include "gpu/explain/guess/seams.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/scan.h"
#include "tests/support/volumes.h"

#include <gtest/gtest.h>

#include <random>

namespace pitchlens::test {
namespace {

constexpr Extent primes{53, 41, 13};

Layout laidOut(const char* type, const LayoutSpec& rest = {}) {
    return Layout(rest.over({primes, parseElementType(type)}));
}

std::string firstGuess(std::span<const std::byte> bytes, const LayoutSpec& known = {}) {
    return describe(guessLayout(bytes, known).at(0).layout);
}

std::vector<std::byte> randomBytes(std::size_t count) {
    std::mt19937 random(1);
    std::vector<std::byte> bytes(count);
    for (std::byte& byte : bytes)
        byte = std::byte(random() % 256);
    return bytes;
}

/// With random bytes wherever no voxel is.
std::vector<std::byte> amidGarbage(const Layout& layout) {
    std::vector<std::byte> bytes = volumeBytes(layout, scan);
    const std::vector<std::byte> garbage = randomBytes(bytes.size());
    for (std::int64_t at = 0; at < std::ssize(bytes); ++at)
        if (layout.place(Bytes(at)).region != Region::Voxel)
            bytes[at] = garbage[at];
    return bytes;
}

TEST(Guess, FindsEveryKindOfTypeInEitherByteOrder) {
    const auto signedScan = [](Voxel voxel, int channel) { return scan(voxel, channel) - 60; };
    for (const char* type :
         {"i8", "i16", "i32", "i64", "f16", "f32", "f64", "i8x3", "i16x2", "f32x3", "f32x4"}) {
        for (const Endian endian : {Endian::Little, Endian::Big}) {
            const bool hasOrder = sizeOf(parseElementType(type).scalar) > Bytes(1);
            const Layout layout = laidOut(type, {.endian = hasOrder ? endian : Endian::Little});
            EXPECT_EQ(firstGuess(volumeBytes(layout, signedScan)), describe(layout));
        }
    }
}

TEST(Guess, KnowsFloatsThatAreTinyOrScaled) {
    for (const double factor : {1e-25, 1.0 / 255}) {
        const Layout layout = laidOut("f32");
        EXPECT_EQ(firstGuess(volumeBytes(layout, [&](Voxel v, int c) { return scan(v, c) * factor; })),
                  describe(layout));
    }
}

TEST(Guess, FindsPaddingOfAnyFillBehindAnyHeader) {
    for (const Bytes header : {Bytes(0), Bytes(77), Bytes(50'001)}) {
        const Layout layout = laidOut("f32x3", {.offset = header, .pitch = Bytes(1024)});
        EXPECT_EQ(firstGuess(amidGarbage(layout)), describe(layout));
        EXPECT_EQ(firstGuess(volumeBytes(layout, scan, std::byte{0})), describe(layout));
        EXPECT_EQ(firstGuess(volumeBytes(layout, scan, std::byte{0xCD})), describe(layout));
    }
}

TEST(Guess, AllowsTheLastRowToLackItsPadding) {
    const Layout layout = laidOut("u8", {.pitch = Bytes(128)});
    EXPECT_EQ(firstGuess(std::span<const std::byte>(volumeBytes(layout, scan)).first(layout.end().count())),
              describe(layout));
}

TEST(Guess, NeedsFewSlicesAndLittleForeground) {
    for (const std::int64_t depth : {1, 2, 3}) {
        const Layout layout = Layout::dense({53, 41, depth}, {ScalarType::U8});
        EXPECT_EQ(firstGuess(volumeBytes(layout, scan)), describe(layout));
    }
    const auto ball = [](Voxel v, int c) {
        return std::hypot(v.x - 25, v.y - 20, v.z - 6) < 9 ? scan(v, c) : 0;
    };
    EXPECT_EQ(firstGuess(volumeBytes(laidOut("f32"), ball)), describe(laidOut("f32")));
}

double speckle(Voxel v) {
    std::uint64_t bits = ((v.z * 1009 + v.y) * 1013 + v.x + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
    return static_cast<double>(bits >> 40) * 0x1p-24;
}

TEST(Guess, FindsRowsByTheirSeamsWhenTheyAreUnlike) {
    const Layout layout = Layout::dense({17, 19, 20}, {ScalarType::F32});
    const auto strands = [](Voxel v, int) {
        const double phase = 2.4 * static_cast<double>(v.y) + 0.2 * static_cast<double>(v.x);
        return std::sin(phase) + 0.1 * speckle(v) + 0.2 * speckle({1, v.y, v.z});
    };
    const std::vector<std::byte> bytes = volumeBytes(layout, strands);
    const guess::Data data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    for (const Extent mistaken : {Extent{323, 20, 1}, Extent{34, 19, 10}})
        EXPECT_EQ(guess::pitchBySeams(data, Layout::dense(mistaken, layout.type())), layout.pitch());
    EXPECT_EQ(guess::pitchBySeams(data, layout), std::nullopt);
}

TEST(Guess, TakesNoWallForTheEndOfARow) {
    const Layout layout = Layout::dense({64, 41, 13}, {ScalarType::F32});
    const auto shock = [](Voxel v, int c) { return scan(v, c) + (v.x < 32 ? 1000 : 0); };
    EXPECT_EQ(firstGuess(volumeBytes(layout, shock)), describe(layout));
}

TEST(Guess, FindsTheWholeSliceWhenItsFirstHalfIsEmpty) {
    const Layout layout = Layout::dense({53, 82, 40}, {ScalarType::U8});
    EXPECT_EQ(firstGuess(volumeBytes(layout, [](Voxel v, int c) { return v.y < 48 ? 0 : scan(v, c); })),
              describe(layout));
}

TEST(Guess, KnowsIntegersThatWereStretchedToAWiderRange) {
    const auto stretched = [](Voxel v, int c) { return (scan(v, c) - 64) * 257 + 129; };
    EXPECT_EQ(firstGuess(volumeBytes(laidOut("i16"), stretched)), describe(laidOut("i16")));
}

TEST(Guess, FindsTheElementOfScatteredValues) {
    const Layout layout = Layout::dense({53, 41, 40}, {ScalarType::F32});
    const auto threads = [](Voxel v, int c) {
        return speckle({v.x, v.y / 6, v.z / 6}) < 0.1 ? scan(v, c) * speckle(v) * 1e-12 : 0;
    };
    EXPECT_EQ(firstGuess(volumeBytes(layout, threads)), describe(layout));
}

TEST(Guess, CentresAnObjectThatFadesIntoPaddingOfZeros) {
    const Layout layout = laidOut("f32", {.pitch = Bytes(512)});
    const auto cylinder = [](Voxel v, int c) {
        return std::hypot(v.x - 26, v.y - 20) < 20.2 ? scan(v, c) : 0;
    };
    EXPECT_EQ(firstGuess(volumeBytes(layout, cylinder, std::byte{0})), describe(layout));
}

TEST(Guess, TakesNoHeaderForVoxelsWhenTheLastRowLacksItsPadding) {
    const Layout layout = laidOut("u8", {.offset = Bytes(150), .pitch = Bytes(512)});
    std::vector<std::byte> bytes = volumeBytes(layout, scan, std::byte{0});
    std::fill_n(bytes.begin(), 150, std::byte{'a'});
    bytes.resize(layout.end().count());
    EXPECT_EQ(firstGuess(bytes), describe(layout));
}

TEST(Guess, FollowsATestPattern) {
    const Layout layout = laidOut("f32", {.pitch = Bytes(256)});
    const auto coded = [](Voxel v, int) { return static_cast<double>(v.x + 100 * v.y + 10'000 * v.z); };
    EXPECT_EQ(firstGuess(volumeBytes(layout, coded)), describe(layout));
    const auto coordinates = [](Voxel v, int c) { return static_cast<double>(v[allAxes[c]]); };
    EXPECT_EQ(firstGuess(volumeBytes(laidOut("f32x3"), coordinates)), describe(laidOut("f32x3")));
}

TEST(Guess, ReportsATieWhereNoValueIsNegative) {
    const auto candidates = guessLayout(volumeBytes(laidOut("i16"), scan));
    EXPECT_EQ(candidates.at(0).layout, laidOut("u16"));
    EXPECT_EQ(candidates.at(1).layout, laidOut("i16"));
    EXPECT_NE(candidates[1].tie, "");
    EXPECT_EQ(candidates[0].confidence, candidates[1].confidence);
    EXPECT_GT(candidates[0].confidence, 0.8);
}

TEST(Guess, HasLowConfidenceInDataThatShowsNoShape) {
    const auto indices = [](Voxel v, int) { return static_cast<double>(primes.indexOf(v)); };
    for (const auto& bytes :
         {randomBytes(60'000), std::vector<std::byte>(4096), volumeBytes(laidOut("f32"), indices)})
        EXPECT_LT(guessLayout(bytes).at(0).confidence, lowConfidence);
}

TEST(Guess, KeepsToWhatIsKnown) {
    const Layout layout = laidOut("i16", {.offset = Bytes(10), .pitch = Bytes(128)});
    const auto bytes = amidGarbage(layout);
    for (LayoutSpec known :
         std::vector<LayoutSpec>{{}, {.extent = primes}, {.offset = Bytes(10)}, {.pitch = Bytes(128)}}) {
        known.type = layout.type();
        EXPECT_EQ(firstGuess(bytes, known), describe(layout)) << flagsFor(known);
    }
    EXPECT_TRUE(guessLayout(bytes, {.extent = Extent{999, 999, 999}}).empty());
}

TEST(Guess, EveryCandidateFitsEvenTheSmallestData) {
    const std::vector<std::byte> bytes = volumeBytes(laidOut("u16"), scan);
    for (std::int64_t size = 1; size < 1500; size += 1 + size / 8) {
        const auto candidates = guessLayout(std::span(bytes).first(size));
        EXPECT_FALSE(candidates.empty()) << size;
        for (const Candidate& candidate : candidates)
            EXPECT_TRUE(candidate.layout.end() <= Bytes(size) && Bytes(size) <= candidate.layout.paddedEnd())
                << size;
    }
}

TEST(GuessCommand, IgnoresTheNameAndSaysWhenItSeesNoise) {
    const TempDir dir;
    const Outcome real =
        runPitchlens({"guess", dir.write("v_41x53x13_i32.raw", volumeBytes(laidOut("f32"), scan)), "--json"});
    EXPECT_NE(
        real.out.find(R"("candidates":[{"dims":[53,41,13],"type":"f32","channels":1,"endian":"little")"),
        std::string::npos)
        << real.out;
    EXPECT_TRUE(
        runPitchlens({"guess", dir.write("noise", randomBytes(60'000))}).out.starts_with("Low confidence"));
}

TEST(GuessCommand, OtherCommandsStopAndPrintItsFlags) {
    const TempDir dir;
    const Outcome outcome =
        runPitchlens({"convert", dir.write("dump", volumeBytes(laidOut("f32"), scan)), dir / "out.raw"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_NE(outcome.err.find("--dims 53x41x13 --type f32"), std::string::npos);
}

} // namespace
} // namespace pitchlens::test
