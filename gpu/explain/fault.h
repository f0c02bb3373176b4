#pragma once

#include "gpu/kernels/volume_view.h"

#include <array>
#include <optional>
#include <vector>

namespace pitchlens::explaining {

/// How the expected axes were laid down.
struct Orientation {
    std::array<Axis, 3> order{Axis::X, Axis::Y, Axis::Z}; ///< The expected axes, fastest first.
    std::array<bool, 3> mirrored{};                       ///< For each entry of `order`.

    static std::vector<Orientation> all();

    bool permuted() const { return order != Orientation{}.order; }
    Extent stored(Extent extent) const { return {extent[order[0]], extent[order[1]], extent[order[2]]}; }
    /// The column, row and slice at which a voxel of a volume of `extent` was written.
    Voxel stored(Voxel voxel, Extent extent) const;
    Voxel original(Voxel stored, Extent extent) const;

    friend auto operator<=>(const Orientation&, const Orientation&) = default;
};

struct Pitches {
    Bytes row, slice;

    static Pitches of(const Layout& layout) { return {layout.pitch(), layout.slicePitch()}; }
    static Pitches stacked(Bytes row, std::int64_t rows) { return {row, row * rows}; }

    friend auto operator<=>(const Pitches&, const Pitches&) = default;
};

/// A writer put the expected voxels into a buffer, and a reader took the actual voxels out of it.
struct AddressMap {
    Orientation orientation;
    Bytes offset; ///< From the reader's first voxel to the writer's.
    Pitches written;
    /// Unset when the actual bytes are that buffer. Otherwise they keep only the rows that the reader saw.
    std::optional<Pitches> read;
    /// Set when each channel was written as a plane of its own: the distance from one to the next.
    std::optional<Bytes> plane;

    friend auto operator<=>(const AddressMap&, const AddressMap&) = default;
};

enum class Conversion {
    Nearest, ///< Rounds and saturates.
    Cast     ///< Truncates and wraps, as C does with integers.
};

enum class EdgeMode { Clamp, Border, Wrap };

/// Linear filtering between each voxel and a neighbour.
struct Blur {
    Voxel towards; ///< -1, 0 or 1 on each axis.
    EdgeMode edge = EdgeMode::Clamp;

    bool any() const { return towards != Voxel{}; }
    friend bool operator==(const Blur&, const Blur&) = default;
};

/// For each stored channel, the expected one that it holds. Channels past the fourth stay in place.
using StoredChannels = std::array<int, 4>;
inline constexpr StoredChannels channelsInPlace{0, 1, 2, 3}, blueFirst{2, 1, 0, 3};

/// What happened to each value: biased, blurred, multiplied, squeezed `through` a type, and stored.
struct ValueMap {
    ElementType stored; ///< It may have more channels than are compared, as float4 has for float3.
    Endian endian = Endian::Little;
    Conversion conversion = Conversion::Nearest;
    std::optional<ScalarType> through;
    double factor = 1;
    double bias = 0;
    Blur blur;
    StoredChannels channelOrder = channelsInPlace;

    static ValueMap of(const Layout& layout) { return {layout.type(), layout.endian()}; }
    bool computes() const { return through || factor != 1 || bias != 0 || blur.any(); }
    bool reordersChannels() const { return channelOrder != channelsInPlace; }
    int expectedChannel(int storedChannel) const {
        return storedChannel < std::ssize(channelOrder) ? channelOrder[storedChannel] : storedChannel;
    }
    friend bool operator==(const ValueMap&, const ValueMap&) = default;
};

/// An index that ran out of bits.
struct Overflow {
    Layout addressing; ///< What the index ran over.
    Bytes unit;        ///< What it counted.
    int bits = 31;

    Bytes reach() const { return unit * (std::int64_t{1} << bits); }
    friend bool operator==(const Overflow&, const Overflow&) = default;
};

/// The expected voxels that were written at all: those in `box` whose index is below `end`.
struct Arrival {
    Box box;
    std::int64_t end = 0;
    /// The box could be as small as this: between the two, the data equals what was there before.
    std::optional<Box> atLeast;
    std::optional<Scalar> fill; ///< What all the other voxels hold, if they agree.
    std::optional<Overflow> overflow;

    friend bool operator==(const Arrival&, const Arrival&) = default;
};

/// Neighbours along x.
struct Segment {
    Voxel start;
    std::int64_t count = 1;

    Voxel at(std::int64_t i) const { return {start.x + i, start.y, start.z}; }
    Segment after(std::int64_t i) const { return {at(i), count - i}; }
};

/// Where the first `count` voxels of a segment lie in the actual bytes.
struct Run {
    std::int64_t count = 0;
    std::optional<Bytes> address; ///< Unset when they were lost.
    Bytes step;
};

/// One account of how the expected volume became the actual one. It may combine several causes.
struct Fault {
    AddressMap addresses;
    ValueMap values;
    std::optional<Arrival> arrival;

    /// The account in which nothing went wrong.
    static Fault none(const Layout& actual) {
        return {{.written = Pitches::of(actual)}, ValueMap::of(actual)};
    }

    /// From one voxel of a written row to the next.
    Bytes voxelStep() const { return addresses.plane ? sizeOf(values.stored.scalar) : values.stored.size(); }
    /// From one stored channel of a voxel to the next.
    Bytes channelStep() const { return addresses.plane.value_or(sizeOf(values.stored.scalar)); }
    /// Whether a voxel's channels lie elsewhere than side by side and in order.
    bool scattersChannels() const { return addresses.plane || values.reordersChannels(); }

    Run firstRun(Segment segment, const VolumeView& actual) const;
    /// The byte of `actual` at which the expected value of `voxel` was put, unless it was dropped.
    std::optional<Bytes> locate(Voxel voxel, const VolumeView& actual) const {
        return firstRun({voxel}, actual).address;
    }
    /// Whether rows or slices were written over each other.
    bool overlaps(Extent extent) const;
    /// The other voxels that were written to the same address.
    void rivalsOf(Voxel voxel, Extent extent, std::vector<Voxel>& rivals) const;
    /// Whether a program could have done this, and no address can overflow.
    bool plausible(const Layout& actual) const;

    friend bool operator==(const Fault&, const Fault&) = default;
};

} // namespace pitchlens::explaining
