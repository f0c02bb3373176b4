#pragma once

#include "gpu/kernels/subject.h"
#include "gpu/layout/line_position.h"

namespace pitchlens {

/// Code that indexes an allocation with its own idea of the pitch and the slice height. Unlike a Layout, it
/// may be impossible: rows that overlap are one of the mistakes to show.
struct ReadAs {
    Bytes pitch;
    std::int64_t sliceHeight = 1; ///< Rows.

    friend constexpr bool operator==(ReadAs, ReadAs) = default;

    /// The address that the code reads for a voxel, in memory that is really laid out as `space`.
    constexpr Bytes address(const Layout& space, Voxel voxel) const {
        return space.offset() + pitch * (voxel.z * sliceHeight + voxel.y) + space.type().size() * voxel.x;
    }

    /// Whether the code reads an address while it means a voxel that does not lie there.
    constexpr bool misreads(const Layout& space, Bytes at) const {
        const Extent extent = space.extent();
        const Bytes from = at - space.offset();
        const std::int64_t z = lesser(from / (pitch * sliceHeight), extent.depth - 1);
        const std::int64_t y = lesser(from / pitch - z * sliceHeight, extent.height - 1);
        const Bytes rowStart = address(space, {0, y, z});
        return at - rowStart < space.rowBytes() && rowStart != space.address({0, y, z});
    }
};

/// The byte at an address of `space`, which is the subject's layout in the file or on the device, or -1
/// if the address is outside it.
constexpr int byteAt(const Subject& subject, const Layout& space, Bytes address) {
    if (address < space.offset() || address >= space.paddedEnd())
        return -1;
    const LinePosition at = linePosition(space, address);
    return subject.byteAt(at.column.count(), at.y, at.z);
}

/// One channel of the element that starts at any address of `space`, aligned or not. Bytes outside read as 0.
constexpr Scalar scalarAt(const Subject& subject, const Layout& space, Bytes element, int channel) {
    const ScalarType type = space.type().scalar;
    const std::int64_t size = sizeOf(type).count();
    const Bytes first = element + sizeOf(type) * channel;
    if (const Place place = space.place(first); place.region == Region::Voxel &&
                                                place.within.count() % size == 0 &&
                                                subject.actual.holds(place.voxel))
        return subject.actual.scalar(place.voxel, static_cast<int>(place.within.count() / size));
    Scalar scalar{type, 0};
    for (std::int64_t i = 0; i < size; ++i)
        scalar.bits |= static_cast<std::uint64_t>(greater(byteAt(subject, space, first + Bytes(i)), 0))
                       << 8 * (space.endian() == Endian::Big ? size - 1 - i : i);
    return scalar;
}

} // namespace pitchlens
