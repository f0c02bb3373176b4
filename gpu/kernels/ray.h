#pragma once

#include "gpu/kernels/bricks.h"

#include <utility>

namespace pitchlens {

/// A GPU waits as long for one fetch as for several, so it takes samples in batches.
#ifdef __CUDA_ARCH__
inline constexpr int fetchesInFlight = 8;
#else
inline constexpr int fetchesInFlight = 1;
#endif

/// The samples of one pixel, in voxels. Sample k always lies at the same point, whatever was skipped before
/// it.
struct Ray {
    Float3 origin, step, perStep;
    int begin = 0, end = 0; ///< The samples inside the box.

    PITCHLENS_HD Ray(Float3 from, Float3 by, const Box& box) : origin(from), step(by) {
        const auto inverse = [](float value) { return 1 / (std::fabs(value) < 1e-12F ? 1e-12F : value); };
        perStep = {inverse(by.x), inverse(by.y), inverse(by.z)};
        const Float3 low = Float3::cornerOf(box.pos);
        const Float3 a = (low - from) * perStep, b = (low + Float3::of(box.extent) - from) * perStep;
        begin = sampleFrom(greater(lesser(a.x, b.x), greater(lesser(a.y, b.y), lesser(a.z, b.z))));
        end = sampleFrom(lesser(greater(a.x, b.x), lesser(greater(a.y, b.y), greater(a.z, b.z))));
    }

    PITCHLENS_HD static int sampleFrom(float steps) {
        return static_cast<int>(std::ceil(clamped(steps, -1e9F, 1e9F)));
    }

    constexpr Float3 at(int sample) const { return origin + step * static_cast<float>(sample); }

    /// The first sample past a brick, and at least the one after `sample`.
    PITCHLENS_HD int leaving(const BrickGrid& grid, Voxel brick, int sample) const {
        const auto face = [&](std::int64_t index, float towards) {
            return static_cast<float>((static_cast<int>(index) + (towards > 0)) << grid.shift);
        };
        const Float3 far =
            (Float3{face(brick.x, perStep.x), face(brick.y, perStep.y), face(brick.z, perStep.z)} - origin) *
            perStep;
        return clamped(sampleFrom(lesser(far.x, lesser(far.y, far.z))), sample + 1, end);
    }
};

/// A volume's bricks at two sizes.
struct BrickMap {
    BrickGrid fine, coarse;

    constexpr bool ready() const { return fine.bricks != nullptr; }

    /// Calls `visit(from, to, brick)` for each run of a ray's samples in a fine brick that `matters`, until
    /// it returns false. A run goes on past its brick to `leastRun` samples. With no bricks, the whole ray is
    /// one run.
    template <class Matters, class Visit>
    PITCHLENS_HD void walk(const Ray& ray, Matters matters, Visit visit, int leastRun = 1) const {
        if (!ready()) {
            visit(ray.begin, ray.end, Brick{});
            return;
        }
        for (int sample = ray.begin, passed = sample; sample < ray.end;) {
            // One loop for both sizes keeps a GPU's neighbouring rays in step. Up to `passed`, the coarse
            // brick is known to matter.
            const bool large = sample >= passed;
            const BrickGrid& grid = large ? coarse : fine;
            const Voxel place = grid.around(ray.at(sample));
            const Brick& brick = grid[place];
            const int next = ray.leaving(grid, place, sample);
            if (!matters(brick))
                sample = next;
            else if (large)
                passed = next;
            else if (const int to = lesser(greater(next, sample + leastRun), ray.end);
                     !visit(std::exchange(sample, to), to, brick))
                return;
        }
    }

    /// The samples of a ray in the coarse brick that has the greatest value, unless they are most of the ray.
    PITCHLENS_HD Span likeliestPeak(const Ray& ray) const {
        Span peak;
        float greatest = -HUGE_VALF;
        for (int sample = ray.begin; ready() && sample < ray.end;) {
            const Voxel place = coarse.around(ray.at(sample));
            const int from = std::exchange(sample, ray.leaving(coarse, place, sample));
            if (const float max = coarse[place].max; max > greatest) {
                greatest = max;
                peak = {from, sample};
            }
        }
        return peak.size() * 3 < ray.end - ray.begin ? peak : Span{};
    }
};

} // namespace pitchlens
