#pragma once

#include "gpu/kernels/float3.h"
#include "gpu/kernels/marks.h"

#include <limits>

namespace pitchlens {

/// What a ray needs to know of a cube of voxels to pass over it.
struct Brick {
    float max = -HUGE_VALF; ///< No sample inside is greater, in any channel of either volume.
    Marks marks = 0;
    std::uint64_t cells = 0; ///< Which of its 4 x 4 x 4 cells have marks.
};

/// Bricks of one size that cover a volume.
struct BrickGrid {
    const Brick* bricks = nullptr;
    int shift = 0; ///< A brick's side is 2^shift voxels.
    int across = 0, down = 0, deep = 0;

    static constexpr BrickGrid covering(Extent extent, int shift) {
        const auto along = [shift](std::int64_t size) {
            return static_cast<int>(lesser<std::int64_t>(divideUp(size, std::int64_t{1} << shift), 1 << 30));
        };
        return {nullptr, shift, along(extent.width), along(extent.height), along(extent.depth)};
    }

    constexpr Extent extent() const { return {across, down, deep}; }
    /// The brick of a point, or the nearest.
    constexpr Voxel around(Float3 at) const {
        const auto along = [this](float place, int count) {
            return clamped(static_cast<int>(place) >> shift, 0, count - 1);
        };
        return {along(at.x, across), along(at.y, down), along(at.z, deep)};
    }
    constexpr const Brick& operator[](Voxel brick) const {
        return bricks[(static_cast<int>(brick.z) * down + static_cast<int>(brick.y)) * across +
                      static_cast<int>(brick.x)];
    }
    /// A voxel's bit in its brick's `cells`.
    constexpr std::uint64_t cellOf(Voxel voxel) const {
        const int by = shift - 2;
        return std::uint64_t{1} << ((voxel.z >> by & 3) * 16 + (voxel.y >> by & 3) * 4 + (voxel.x >> by & 3));
    }
    constexpr std::uint64_t cellsOfRow(std::int64_t y, std::int64_t z) const {
        return cellOf({0, y, z}) * 15;
    }
};

/// Calls `visit(xs, y, z)` for the rows of a cube, grown by `apron`, as far as they lie within `extent`.
template <class Visit>
PITCHLENS_HD void forEachInCube(Voxel cube, int shift, int apron, Extent extent, Visit visit) {
    const auto along = [&](Axis axis) {
        return Span{(cube[axis] << shift) - apron, ((cube[axis] + 1) << shift) + apron}.within(0,
                                                                                               extent[axis]);
    };
    const Span xs = along(Axis::X), ys = along(Axis::Y), zs = along(Axis::Z);
    for (std::int64_t z = zs.begin; z < zs.end; ++z)
        for (std::int64_t y = ys.begin; y < ys.end; ++y)
            visit(xs, y, z);
}

/// Fills the fine grid, one brick to an index.
struct MeasureBricks {
    Subject subject;
    BrickGrid grid;
    Brick* bricks = nullptr;

    /// The host takes scalars a vector at a time. The device's vectors are its warps.
#ifdef __CUDA_ARCH__
    static constexpr int lanes = 1;
#else
    static constexpr int lanes = 8;
#endif

    /// Raises each of `found` to the greatest of its share of a run.
    template <class Codec>
    PITCHLENS_HD static void raise(typename Codec::Value* found, const std::byte* run, std::int64_t scalars,
                                   Endian endian) {
        constexpr std::size_t size = sizeof(typename Codec::Bits);
        if (scalars < lanes) {
            for (std::int64_t i = 0; i < scalars; ++i)
                found[0] = greater(found[0], Codec::load(run + i * size, endian));
            return;
        }
        // The last vector overlaps the one before, which does no harm to a maximum.
        for (std::int64_t i = 0; i < scalars; i += lanes) {
            const std::byte* from = run + lesser(i, scalars - lanes) * size;
            PITCHLENS_SIMD()
            for (int lane = 0; lane < lanes; ++lane)
                found[lane] = greater(found[lane], Codec::load(from + lane * size, endian));
        }
    }

    /// Filtering reaches one voxel past the brick.
    PITCHLENS_HD float maxOf(const VolumeView& volume, Voxel brick) const {
        const Layout layout = volume.layout;
        const bool whole = volume.size >= layout.end();
        const double greatest = withCodec(layout.type().scalar, [&]<class Codec>(Codec) {
            typename Codec::Value found[lanes];
            for (auto& value : found)
                value = std::numeric_limits<typename Codec::Value>::lowest();
            forEachInCube(
                brick, grid.shift, 1, layout.extent(), [&](Span xs, std::int64_t y, std::int64_t z) {
                    const std::byte* run = volume.at(layout.address({xs.begin, y, z}));
                    const std::int64_t scalars =
                        (whole ? xs : xs.within(0, volume.heldInRow(y, z))).size() * layout.type().channels;
                    layout.endian() == Endian::Big ? raise<Codec>(found, run, scalars, Endian::Big)
                                                   : raise<Codec>(found, run, scalars, Endian::Little);
                });
            for (const auto value : found)
                found[0] = greater(found[0], value);
            return static_cast<double>(found[0]);
        });
        const auto rounded = static_cast<float>(greatest);
        return rounded < greatest ? std::nextafter(rounded, HUGE_VALF) : rounded;
    }

    PITCHLENS_HD void addMarks(Brick& brick, Span xs, std::int64_t y, std::int64_t z) const {
        const Marks possible =
            likelyInRow(subject, xs, y, z, marksAround(subject, xs, {y, y + 1}, z) & marks::ofVoxels);
        for (std::int64_t x = xs.begin; possible && x < xs.end; ++x) {
            const std::uint64_t cell = grid.cellOf({x, y, z});
            const Marks wanted = brick.cells & cell ? possible & ~brick.marks : possible;
            if (const Marks found = wanted ? marksAt(subject, {x, y, z}, wanted) : 0) {
                brick.marks |= found;
                brick.cells |= cell;
            }
        }
    }

    PITCHLENS_HD void operator()(std::int64_t index) const {
        const Voxel at = grid.extent().voxelAt(index);
        Brick brick{subject.compared ? greater(maxOf(subject.actual, at), maxOf(subject.expected, at))
                                     : maxOf(subject.actual, at)};
        forEachInCube(at, grid.shift, 0, subject.file.extent(), [&](Span xs, std::int64_t y, std::int64_t z) {
            if (const Marks possible = possibleMarks(subject, z) & marks::ofVoxels;
                possible & ~brick.marks || (possible && ~brick.cells & grid.cellsOfRow(y, z)))
                addMarks(brick, xs, y, z);
        });
        bricks[index] = brick;
    }
};

/// Fills the coarse grid from the fine one.
struct MergeBricks {
    BrickGrid fine, coarse;
    Brick* bricks = nullptr;

    PITCHLENS_HD void operator()(std::int64_t index) const {
        Brick all;
        forEachInCube(coarse.extent().voxelAt(index), coarse.shift - fine.shift, 0, fine.extent(),
                      [&](Span xs, std::int64_t y, std::int64_t z) {
                          for (std::int64_t x = xs.begin; x < xs.end; ++x)
                              all = {greater(all.max, fine[{x, y, z}].max),
                                     static_cast<Marks>(all.marks | fine[{x, y, z}].marks)};
                      });
        bricks[index] = all;
    }
};

} // namespace pitchlens
