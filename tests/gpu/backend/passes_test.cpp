#include "gpu/inspect/find_mark.h"
#include "gpu/inspect/value_range.h"
#include "gpu/kernels/scene.h"
#include "gpu/kernels/tally.h"
#include "gpu/layout/text.h"
#include "tests/support/backend_fixture.h"
#include "tests/support/files.h"
#include "tests/support/volumes.h"

#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace pitchlens {
namespace {

using enum ScalarType;
using namespace test;

class Passes : public BackendFixture {};
PITCHLENS_ON_BOTH_BACKENDS(Passes);

/// Prime sizes, with a header and padding that leave scalars unaligned.
Layout awkward(ElementType type, Endian endian = Endian::Little) {
    const Extent extent{67, 13, 5};
    const Bytes pitch = type.size() * extent.width + Bytes(7);
    return Layout({extent, type, endian, Bytes(3), pitch, pitch * extent.height + Bytes(11)});
}

VoxelValues rippleExcept(const std::vector<Voxel>& voxels, double value, int inChannel = 0) {
    return [=](Voxel voxel, int channel) {
        return channel == inChannel && std::ranges::count(voxels, voxel) ? value : ripple(voxel, channel);
    };
}

TEST_P(Passes, StatisticsOfEveryTypeIgnoreThePadding) {
    for (const ScalarType scalar : allScalarTypes)
        for (const auto& [channels, endian] : {std::pair{1, Endian::Little}, {3, Endian::Big}}) {
            const Layout layout = awkward({scalar, channels}, endian);
            const double shift = isFloat(scalar) || isSignedInteger(scalar) ? -40 : 0;
            double sum = 0;
            const auto values = [&](Voxel voxel, int channel) {
                sum += ripple(voxel, channel) + shift;
                return ripple(voxel, channel) + shift;
            };
            const Statistics found = *inspect({makeVolume(layout, values, std::byte{0xFF})}).statistics;
            SCOPED_TRACE(name(layout.type()));
            EXPECT_EQ(found.min->value(), shift);
            EXPECT_EQ(found.max->value(), 100 + shift);
            EXPECT_EQ(found.sum, sum);
            EXPECT_EQ(found.finite, 67 * 13 * 5 * channels);
        }
}

TEST_P(Passes, CountsWhatIsNotFiniteAndLeavesItOutOfTheRange) {
    for (const ScalarType scalar : {F16, BF16, F32, F64}) {
        const auto values = [](Voxel v, int) {
            return v == Voxel{66, 12, 4} ? std::nan("") : v.z == 1 && v.x == 0 ? -HUGE_VAL : 2.0;
        };
        const Statistics found = *inspect({makeVolume(awkward({scalar, 1}), values)}).statistics;
        EXPECT_EQ(found.nans, 1);
        EXPECT_EQ(found.infinities, 13);
        EXPECT_EQ(found.min->value(), 2);
        EXPECT_EQ(found.max->value(), 2);
        EXPECT_THAT(found.nonFinitePerSlice, testing::ElementsAre(0, 13, 0, 0, 1));
    }
    EXPECT_FALSE(
        inspect({makeVolume(awkward({F32, 1}), [](Voxel, int) { return std::nan(""); })}).statistics->min);
}

TEST_P(Passes, HistogramCountsOneChannelOrAll) {
    const Layout layout = Layout::dense({9001, 3, 2}, {I16, 3});
    const Inspection seen =
        inspect({makeVolume(layout, [](Voxel v, int channel) { return channel * 10 + (v.x == 9000); })});
    Binning binning{0, 32, 32, 2};
    const std::vector<std::int64_t> counts = seen.backend->histogram(*seen.actual, binning, progress).counts;
    EXPECT_EQ(counts[20], 9000 * 6);
    EXPECT_EQ(counts[21], 6);
    EXPECT_EQ(std::reduce(counts.begin(), counts.end()), 9001 * 6);
    binning.channel = -1;
    EXPECT_EQ(seen.backend->histogram(*seen.actual, binning, progress).counts[11], 6);
}

TEST_P(Passes, ComparesAcrossTypesPitchesAndByteOrders) {
    for (const int channels : {1, 3})
        for (const ScalarType scalar : allScalarTypes)
            for (const ScalarType reference : {scalar, F64}) {
                const Layout layout =
                    awkward({scalar, channels}, channels == 3 ? Endian::Big : Endian::Little);
                const Comparison found =
                    *inspect({makeVolume(layout, rippleExcept({{66, 2, 1}, {5, 12, 3}}, 120, channels - 1),
                                         std::byte{9}),
                              makeVolume(Layout::dense(layout.extent(), {reference, channels}),
                                         rippleExcept({{66, 2, 1}, {5, 12, 3}}, 117, channels - 1))})
                         .comparison;
                SCOPED_TRACE(name(layout.type()) + " against " + std::string(name(reference)));
                EXPECT_EQ(found.mismatches, 2);
                EXPECT_EQ(found.first, (Voxel{66, 2, 1}));
                EXPECT_EQ(found.bounds, (Box{{5, 2, 1}, {62, 11, 3}}));
                EXPECT_EQ(found.maxAbsError, 3);
                EXPECT_DOUBLE_EQ(found.rmsError, std::sqrt(18.0 / (67 * 13 * 5 * channels)));
                EXPECT_THAT(found.perSlice, testing::ElementsAre(0, 1, 0, 1, 0));
            }
}

TEST_P(Passes, ComparesRandomShapesAsAPlainLoopDoes) {
    std::minstd_rand random(1);
    const auto below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
    for (int round = 0; round < 120; ++round) {
        const std::int64_t width = std::array{1, 3, 70, 9001}[below(4)];
        const Extent extent{width, 1 + below(20000 / width), 1 + below(2)};
        const ElementType type{allScalarTypes[below(std::ssize(allScalarTypes))],
                               1 + static_cast<int>(below(5))};
        const Layout dense = Layout::dense(extent, type);
        const std::int64_t tolerance = below(3);
        std::map<std::pair<std::int64_t, int>, std::int64_t> errors; // By voxel and channel.
        for (std::int64_t left = 1 + below(12); left > 0; --left)
            errors[{below(extent.voxels()), static_cast<int>(below(type.channels))}] = 1 + below(9);
        const auto spoiled = [&](Voxel voxel, int channel) {
            const auto found = errors.find({extent.indexOf(voxel), channel});
            return ripple(voxel, channel) + static_cast<double>(found == errors.end() ? 0 : found->second);
        };
        const Comparison found = *inspect({makeVolume(below(2) ? dense : dense.pitched(Bytes(64)), spoiled),
                                           makeVolume(dense, ripple),
                                           nullptr,
                                           {static_cast<double>(tolerance) + 0.5}})
                                      .comparison;

        std::set<std::int64_t> wrong, xs, ys;
        std::int64_t largest = 0;
        for (const auto& [place, error] : errors) {
            largest = std::max(largest, error);
            if (error > tolerance) {
                wrong.insert(place.first);
                xs.insert(place.first % width);
                ys.insert(place.first / width % extent.height);
            }
        }
        SCOPED_TRACE(describe(dense));
        EXPECT_EQ(found.maxAbsError, largest);
        ASSERT_EQ(found.mismatches, std::ssize(wrong));
        if (wrong.empty())
            continue;
        EXPECT_EQ(found.first, extent.voxelAt(*wrong.begin()));
        const auto [pos, size] = found.bounds;
        EXPECT_EQ(std::tuple(pos.x, pos.x + size.width - 1, pos.y, pos.y + size.height - 1),
                  std::tuple(*xs.begin(), *xs.rbegin(), *ys.begin(), *ys.rbegin()));
    }
}

TEST_P(Passes, AppliesEachTolerance) {
    const auto differ = [&](Scalar expected, Scalar actual, Tolerance tolerance = {}) {
        const auto volume = [](Scalar value) {
            std::vector<std::byte> bytes(sizeOf(value.type).count());
            store(value, bytes.data());
            return HostVolume{ownBytes(bytes), Layout::dense({1, 1, 1}, {value.type, 1})};
        };
        return inspect({volume(actual), volume(expected), nullptr, tolerance}).comparison->mismatches == 1;
    };
    EXPECT_FALSE(differ({F32, 0x7FC00000}, {F32, 0xFFC00001})) << "NaN equals NaN";
    EXPECT_FALSE(differ({F32, 0}, {F32, 0x80000000})) << "0 equals -0";
    EXPECT_TRUE(differ({F32, 0x7F800000}, {F32, 0x7F7FFFFF}, {1e300, 1, 99})) << "infinity is near nothing";
    EXPECT_TRUE(differ({F32, 1}, {F32, 0x80000001}, {.ulps = 1}));
    EXPECT_FALSE(differ({F32, 1}, {F32, 0x80000001}, {.ulps = 2}));
    EXPECT_TRUE(differ({U8, 100}, {U8, 111}, {5, 0.05}));
    EXPECT_FALSE(differ({U8, 100}, {U8, 110}, {5, 0.05}));
    EXPECT_TRUE(differ({U64, INT64_MAX}, {U64, INT64_MAX - 1})) << "a double cannot tell these apart";
    EXPECT_TRUE(differ({U64, INT64_MAX}, {I64, INT64_MAX - 1}));
    EXPECT_TRUE(differ(nearestScalar(0.1, F64), nearestScalar(0.1, F32)));
    EXPECT_FALSE(differ(nearestScalar(0.1, F64), nearestScalar(0.1, F32), {.ulps = 1}));
}

TEST_P(Passes, VoxelsPastTheEndOfAFileAreMissing) {
    const Layout layout = awkward({F32, 1});
    std::vector<std::byte> bytes = volumeBytes(layout, ripple);
    bytes.resize(layout.address({10, 3, 4}).count() + 2);
    const Inspection seen = inspect({{ownBytes(bytes), layout}, makeVolume(layout, ripple)});
    EXPECT_EQ(seen.comparison->mismatches, 57 + 9 * 67);
    EXPECT_EQ(seen.comparison->first, (Voxel{10, 3, 4}));
    EXPECT_EQ(seen.statistics->finite, layout.extent().indexOf({10, 3, 4}));
    EXPECT_EQ(inspect({{ownBytes({}), layout}}).statistics->finite, 0);
}

TEST_P(Passes, FindsMarksInBothDirectionsAndGoesRound) {
    const Voxel a{66, 0, 1}, b{0, 1, 1}, c{3, 7, 4};
    const Inspection seen = inspect({makeVolume(awkward({F32, 1}), rippleExcept({a, b, c}, std::nan("")))});
    const auto seek = [&](Voxel from, Seek way) { return findMark(seen, marks::nan, from, way, progress); };
    EXPECT_EQ(seek(c, Seek::First), a);
    EXPECT_EQ(seek(a, Seek::Next), b);
    EXPECT_EQ(seek(c, Seek::Next), a);
    EXPECT_EQ(seek(b, Seek::Previous), a);
    EXPECT_EQ(seek(a, Seek::Previous), c);
    EXPECT_EQ(findMark(seen, marks::infinity, a, Seek::Next, progress), std::nullopt);
}

TEST_P(Passes, WildValuesDoNotFlattenTheWindow) {
    const Inspection seen = inspect({makeVolume(awkward({F32, 1}), rippleExcept({{1, 1, 1}}, 1e30))});
    EXPECT_EQ(fittingWindow(seen, 0), (ValueWindow{0, 100}));
    EXPECT_LT(histogramOf(seen, 0, progress).high, 101);
}

TEST_P(Passes, TheHistogramCoversValuesFarFromTheExpectedOnes) {
    const Layout layout = awkward({U16, 1});
    const Inspection seen = inspect(
        {makeVolume(layout, [](Voxel v, int c) { return 5000 + ripple(v, c); }), makeVolume(layout, ripple)});
    const Histogram found = histogramOf(seen, 0, progress);
    EXPECT_EQ(found.low, 4999.5);
    EXPECT_EQ(found.counts.size(), 101U);
}

TEST_P(Passes, AVolumeOver4GiBIsRightAtItsLastVoxel) {
    const TempDir dir;
    const Layout layout = Layout::dense({1031, 1021, 1021}, {F32, 1});
    const Voxel last{1030, 1020, 1020};
    ASSERT_GT(layout.address(last), Bytes(std::int64_t{1} << 32));
    {
        const float value = 7.5F;
        std::ofstream sparse(dir / "big.raw", std::ios::binary);
        sparse.seekp(layout.address(last).count()).write(reinterpret_cast<const char*>(&value), sizeof value);
    }
    const Inspection seen = inspect({{mapFile(dir / "big.raw"), layout}});
    EXPECT_EQ(seen.statistics->sum, 7.5);
    EXPECT_EQ(seen.statistics->finite, layout.extent().voxels());
    for (const TextureHandle texture : {TextureHandle::None, seen.actual->texture}) {
        std::array<Argb, 2> pixels{};
        seen.backend->draw({SliceScene{.subject = seen.subject(),
                                       .viewport = {{1029, 1}, {1020, 1}},
                                       .slice = 1020,
                                       .texture = texture}},
                           {pixels.data(), 2, 1}, progress);
        EXPECT_THAT(pixels, testing::ElementsAre(colours::black, colours::white));
    }
}

TEST_P(Passes, AFileTruncatedWhileOpenGivesAnError) {
    const TempDir dir;
    const Layout layout = Layout::dense({128, 64, 16}, {U16, 1});
    const HostVolume volume{mapFile(dir.write("a.raw", volumeBytes(layout, ripple))), layout};
    std::filesystem::resize_file(dir / "a.raw", 100);
    EXPECT_THAT([&] { inspect({volume}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("truncated")));
    EXPECT_EQ(volume.view().scalar({5, 5, 15}, 0).value(), 0);
}

TEST_P(Passes, StopsWhenCancelled) {
    progress.cancel();
    const auto work = [&] {
        Inspection seen = prepare({makeVolume(awkward({U8, 1}), ripple)}, GetParam(), Workload::Repeated,
                                  Use::Texture, progress);
        measure(seen, progress);
    };
    EXPECT_THROW(work(), Cancelled);
}

} // namespace
} // namespace pitchlens
