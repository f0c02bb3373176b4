#pragma once

#include "gpu/kernels/subject.h"

namespace pitchlens {

constexpr Marks marksOfValue(double value) {
    return isFinite(value) ? 0 : value != value ? marks::nan : marks::infinity;
}

/// The marks that any voxel or padding byte of a subject could have.
constexpr Marks possibleMarks(const Subject& subject) {
    return (subject.compared ? marks::mismatch : 0) | (subject.masked ? marks::unwritten : 0) |
           (isFloat(subject.file.type().scalar) ? marks::nonFinite : 0) |
           (subject.fill.known ? marks::oddPadding : 0);
}

constexpr Marks possibleMarks(const Subject& subject, std::int64_t z) {
    return subject.summary.ready() ? subject.summary.perSlice[z] : possibleMarks(subject);
}

/// Those of `wanted` that a voxel has, in any channel.
PITCHLENS_HD Marks marksAt(const Subject& subject, Voxel voxel, Marks wanted) {
    Marks found = 0;
    if (wanted & marks::mismatch && mismatchAt(subject.expected, subject.actual, voxel, subject.tolerance))
        found |= marks::mismatch;
    if (!subject.actual.holds(voxel))
        return found;
    const ElementType type = subject.file.type();
    if (wanted & marks::nonFinite)
        for (int channel = 0; channel < type.channels; ++channel)
            found |= marksOfValue(subject.actual.scalar(voxel, channel).value());
    if (wanted & marks::unwritten && subject.unwritten.holds(voxel))
        for (int channel = 0; channel < type.channels; ++channel)
            found |= subject.unwritten.scalar(voxel, channel).bits ? marks::unwritten : 0;
    return found & wanted;
}

/// Whether both volumes have the same bytes for some voxels of a row, so that none of those can mismatch.
inline bool sameBytesInRow(const Subject& subject, Span xs, std::int64_t y, std::int64_t z) {
    const VolumeView &expected = subject.expected, &actual = subject.actual;
    const Bytes size = actual.layout.type().size() * xs.size();
    const Bytes from = expected.layout.address({xs.begin, y, z}),
                to = actual.layout.address({xs.begin, y, z});
    if (!sameEncoding(expected.layout, actual.layout) || from + size > expected.size ||
        to + size > actual.size)
        return false;
    return __builtin_memcmp(expected.at(from), actual.at(to), size.count()) == 0;
}

/// Drops those of `wanted` that a quick look shows some voxels of a row not to have.
PITCHLENS_HD Marks likelyInRow(const Subject& subject, Span xs, std::int64_t y, std::int64_t z,
                               Marks wanted) {
#ifndef __CUDA_ARCH__ // On the device, bytes are slower to compare than voxels.
    if (wanted & marks::mismatch && !xs.empty() && sameBytesInRow(subject, xs, y, z))
        return wanted & ~marks::mismatch;
#endif
    return wanted;
}

/// Those of `wanted` that some voxels of a row have.
PITCHLENS_HD Marks marksInRow(const Subject& subject, Span xs, std::int64_t y, std::int64_t z, Marks wanted) {
    Marks found = 0;
    wanted = likelyInRow(subject, xs, y, z, wanted);
    for (std::int64_t x = xs.begin; x < xs.end && found != wanted; ++x)
        found |= marksAt(subject, {x, y, z}, wanted & ~found);
    return found;
}

/// The first padding among some bytes of a line that differs from the rest of the padding, or -1.
constexpr std::int64_t firstOddPadding(const Subject& subject, Span bytes, std::int64_t y, std::int64_t z) {
    const Layout& file = subject.file;
    bytes = bytes.within(y < file.extent().height ? file.rowBytes().count() : 0, subject.fileBytesInLine(y));
    for (std::int64_t column = bytes.begin; column < bytes.end; ++column)
        if (const int byte = subject.byteAt(column, y, z); byte >= 0 && byte != subject.fill.at(column))
            return column;
    return -1;
}

/// Those of `wanted` that lie in an area of the allocation, found by reading it.
PITCHLENS_HD Marks marksInArea(const Subject& subject, Span bytes, Span lines, Marks wanted) {
    const Layout& file = subject.file;
    const std::int64_t size = file.type().size().count(), rows = file.rowsPerSlice();
    const Span xs = Span{bytes.begin / size, divideUp(bytes.end, size)}.within(0, file.extent().width);
    Marks found = 0;
    std::int64_t z = lines.begin / rows, y = lines.begin - z * rows;
    for (std::int64_t line = lines.begin; line < lines.end && found != wanted; ++line) {
        const Marks open = wanted & ~found & possibleMarks(subject, z);
        if (open & marks::ofVoxels && y < file.extent().height)
            found |= marksInRow(subject, xs, y, z, open & marks::ofVoxels);
        if (open & marks::oddPadding && firstOddPadding(subject, bytes, y, z) >= 0)
            found |= marks::oddPadding;
        if (++y == rows) {
            y = 0;
            ++z;
        }
    }
    return found;
}

/// The marks that part of a slice may have, going by the summary.
constexpr Marks marksAround(const Subject& subject, Span xs, Span ys, std::int64_t z) {
    const Marks possible = possibleMarks(subject, z);
    if (!possible || !subject.summary.ready())
        return possible;
    const std::int64_t size = subject.file.type().size().count(), line = z * subject.file.rowsPerSlice();
    return possible &
           subject.summary.around({xs.begin * size, xs.end * size}, {line + ys.begin, line + ys.end});
}

/// The marks of a box of voxels, exactly. The summary only says where there is no need to look.
PITCHLENS_HD Marks marksInBox(const Subject& subject, const Box& box, Marks wanted) {
    const Span xs{box.pos.x, box.pos.x + box.extent.width}, ys{box.pos.y, box.pos.y + box.extent.height};
    Marks found = 0;
    for (std::int64_t z = box.pos.z; z < box.pos.z + box.extent.depth; ++z) {
        const Marks open =
            wanted & (box.extent.voxels() > 4 ? marksAround(subject, xs, ys, z) : possibleMarks(subject, z));
        for (std::int64_t y = ys.begin; y < ys.end && open & ~found; ++y)
            found |= marksInRow(subject, xs, y, z, open & ~found);
    }
    return found;
}

/// Fills level 0 of a summary, one tile to an index.
struct MarkTiles {
    Subject subject;
    Marks* tiles = nullptr;

    PITCHLENS_HD void operator()(std::int64_t index) const {
        const MarkSummary& shape = subject.summary;
        const Layout& file = subject.file;
        const std::int64_t row = index / shape.columns, column = index - row * shape.columns;
        const Span bytes{column << shape.byteShift, (column + 1) << shape.byteShift};
        const Span lines{row << shape.lineShift, (row + 1) << shape.lineShift};
        tiles[index] = marksInArea(subject, bytes, lines.within(0, file.rowsPerSlice() * file.extent().depth),
                                   possibleMarks(subject));
    }
};

/// Fills one level of a summary from the level below.
struct CoarsenTiles {
    const Marks* fine = nullptr;
    Marks* coarse = nullptr;
    std::int64_t columns = 0, fineRows = 0;

    constexpr void operator()(std::int64_t index) const {
        const std::int64_t first = index / columns * MarkSummary::fanOut, column = index % columns;
        Marks found = 0;
        for (std::int64_t row = first; row < lesser(first + MarkSummary::fanOut, fineRows); ++row)
            found |= fine[row * columns + column];
        coarse[index] = found;
    }
};

} // namespace pitchlens
