// Smooth, symmetric and evenly rising data fits many faults that did not happen.
#include "tests/gpu/explain/answers.h"
#include "tests/support/volumes.h"

#include <gtest/gtest.h>

namespace pitchlens::test {
namespace {

using enum ScalarType;
constexpr Extent extent{37, 29, 13};

double waves(Voxel v, int) {
    return 2 + std::sin(static_cast<double>(v.x) / 9) * std::cos(static_cast<double>(v.y) / 7) +
           static_cast<double>(v.z) / 20;
}

double radius(Voxel v) {
    return std::hypot(v.x - 18, v.y - 14, v.z - 6);
}

double bell(Voxel v, int) {
    return std::exp(-radius(v) * radius(v) / 40);
}

double ramp(Voxel v, int) {
    return static_cast<double>(extent.indexOf(v));
}

std::string answer(ScalarType type, const VoxelValues& expected, const VoxelValues& actual,
                   Extent size = extent) {
    const Layout layout = Layout::dense(size, {type});
    return signature(explainPair(makeVolume(layout, expected), makeVolume(layout, actual)));
}

TEST(FalseBlame, RoundingIsNoBlurAlongAnAxisThatChangesNothing) {
    const auto extruded = [](Voxel v, int) { return waves({v.x, v.y, 0}, 0); };
    const auto nudged = [&](Voxel v, int) {
        const auto value = static_cast<float>(extruded(v, 0));
        return texture(v, 0) < 0.5 ? value : std::nextafter(value, 9.0F);
    };
    EXPECT_EQ(answer(F32, extruded, nudged), "rounding 1");
    EXPECT_EQ(answer(F32, extruded, nudged, {37, 29, 1}), "rounding 1");
}

TEST(FalseBlame, TruncationIsNoBlurAndNoBias) {
    const auto scaled = [](Voxel v, int) { return 60 * waves(v, 0); };
    EXPECT_EQ(answer(U8, scaled, [&](Voxel v, int) { return std::floor(scaled(v, 0)); }), "rounding 1");
}

TEST(FalseBlame, AShiftedRampIsNoRoundingBlurOrBias) {
    const auto later = [](Voxel v, int) { return std::max(ramp(v, 0) - 1, 0.0); };
    EXPECT_EQ(answer(I32, ramp, later), "offset 4");
    const auto large = [](Voxel v, int) { return ramp(v, 0) + 4e6; };
    EXPECT_EQ(answer(F32, large, [&](Voxel v, int) { return later(v, 0) + 4e6; }), "offset 4");
}

TEST(FalseBlame, ABiasedRampIsNoOffset) {
    EXPECT_EQ(answer(F32, ramp, [](Voxel v, int) { return ramp(v, 0) + 10; }), "bias 10");
}

TEST(FalseBlame, ADifferentLastSliceIsNoMoveAndNoPartialCopy) {
    for (const VoxelValues& values : {VoxelValues(bell), VoxelValues(ramp), VoxelValues(waves)})
        EXPECT_EQ(answer(F32, values,
                         [&](Voxel v, int) { return v.z < 12 ? values(v, 0) : values(v, 0) * 1.01 + 5; }),
                  "unexplained");
}

TEST(FalseBlame, AThresholdIsNoPartialCopy) {
    EXPECT_EQ(answer(F64, bell, [](Voxel v, int) { return bell(v, 0) > 0.5 ? bell(v, 0) : 0; }),
              "unexplained");
}

TEST(FalseBlame, AnErodedMaskIsNoMove) {
    const auto ball = [](Voxel v, int) { return std::hypot(v.x - 18, v.y - 14, 2 * (v.z - 6)) < 10; };
    const auto eroded = [&](Voxel v, int) {
        bool inside = true;
        for (const Axis axis : allAxes) {
            for (const int step : {-1, 1}) {
                Voxel neighbour = v;
                neighbour[axis] += step;
                inside = inside && ball(neighbour, 0);
            }
        }
        return inside;
    };
    EXPECT_EQ(answer(U8, ball, eroded), "unexplained");
}

} // namespace
} // namespace pitchlens::test
