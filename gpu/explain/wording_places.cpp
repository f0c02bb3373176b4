#include "gpu/explain/arrival.h"
#include "gpu/explain/wording.h"
#include "gpu/layout/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace pitchlens::explaining {
namespace {

std::string_view sizeName(Axis axis) {
    return axis == Axis::X ? "width" : axis == Axis::Y ? "height" : "depth";
}

Bytes magnitude(Bytes distance) {
    return Bytes(std::abs(distance.count()));
}

/// The type of a pointer to elements. C has no such name for an array of channels.
std::string pointee(ElementType type) {
    const std::string spelled = cudaName(type);
    return spelled.ends_with(']') ? "Voxel" : spelled;
}

std::vector<Detail> pitchDetails(Bytes written, Bytes read) {
    return {{"written_pitch", written.count()}, {"read_pitch", read.count()}};
}

/// The width of the thin border that a box leaves on every side, or 0. An axis of one voxel has no sides.
std::int64_t borderAround(const Box& box, Extent whole) {
    const std::int64_t border = box.pos.x;
    const auto leavesBorder = [&](Axis axis) {
        return whole[axis] == 1 || (box.pos[axis] == border && box.extent[axis] == whole[axis] - 2 * border);
    };
    return border <= 8 && std::ranges::all_of(allAxes, leavesBorder) ? border : 0;
}

std::string restHolds(const Arrival& arrival) {
    return arrival.fill ? fmt::format("the rest holds {}", toText(*arrival.fill))
                        : "the rest holds other data";
}

} // namespace

char letter(Axis axis) {
    return "xyz"[static_cast<int>(axis)];
}

std::string describe(const Box& box) {
    std::vector<std::string> ranges;
    for (const Axis axis : allAxes) {
        ranges.push_back(fmt::format("{} {}", letter(axis), box.pos[axis]));
        if (box.extent[axis] > 1)
            ranges.back() += fmt::format(" to {}", box.pos[axis] + box.extent[axis] - 1);
    }
    return fmt::format("{}", fmt::join(ranges, ", "));
}

std::string inScalars(Bytes distance, ScalarType type) {
    const bool whole = sizeOf(type) > Bytes(1) && distance % sizeOf(type) == Bytes(0);
    return whole ? counted(distance / sizeOf(type), cudaName({type})) : counted(distance.count(), "byte");
}

std::string Wording::indexingCode(Pitches pitches) const {
    return fmt::format("size_t pitch = {1}, slicePitch = {2};  // bytes\n"
                       "{0}* row = ({0}*)((char*)base + z * slicePitch + y * pitch);  // the voxel is row[x]",
                       pointee(fault_.values.stored), pitches.row, pitches.slice);
}

Cause Wording::planar() const {
    const Bytes plane = *fault_.addresses.plane;
    const Pitches written = fault_.addresses.written;
    return {
        CauseId::Planar,
        fmt::format("the channels are stored as planes, {} apart, and read as interleaved: {} holds all of "
                    "channel 0, then all of channel 1",
                    counted(plane.count(), "byte"),
                    plane < written.row     ? "each row"
                    : plane < written.slice ? "each slice"
                                            : "the volume"),
        "Interleave the channels on both sides, or on neither. In PyTorch, permute and then call "
        "contiguous().",
        fmt::format(
            "{0}* row = ({0}*)((char*)base + c * {1}ull + z * {2}ull + y * {3}ull);  // channel c is row[x]",
            cudaName({fault_.values.stored.scalar}), plane, written.slice, written.row),
        {{"plane_pitch", plane.count()}}};
}

Cause Wording::axisOrder() const {
    const auto [fast, middle, slow] = fault_.addresses.orientation.order;
    const std::string order{letter(fast), letter(middle), letter(slow)};
    return {CauseId::AxisOrder,
            fmt::format(
                "the axes are stored in the order {}: {} varies fastest and {} slowest, as a volume of {}",
                order, letter(fast), letter(slow), fault_.addresses.orientation.stored(layout_.extent())),
            order == "zyx"
                ? "Make x the fastest axis. A C or NumPy array needs the shape [depth][height][width]."
                : "Make x the fastest axis, then y, then z.",
            fmt::format("size_t i = (z * height + y) * width + x;  // not ({} * {} + {}) * {} + {}",
                        letter(slow), sizeName(middle), letter(middle), sizeName(fast), letter(fast)),
            {{"order", order}}};
}

Cause Wording::rowPitch() const {
    const Pitches written = fault_.addresses.written;
    const Bytes row = layout_.rowBytes(), element = layout_.type().size();
    Cause cause{
        CauseId::RowPitch,
        fmt::format("rows were written {} bytes apart and read {} apart: each row starts {} {}", written.row,
                    read_.row, inScalars(magnitude(read_.row - written.row), layout_.type().scalar),
                    read_.row > written.row ? "further on" : "earlier"),
        "Give the writer and the reader the same pitch, in bytes.",
        indexingCode(written.row > read_.row ? written : read_), pitchDetails(written.row, read_.row)};
    // cudaMalloc3D's pitch may be sizeof(T) times a short row by chance, as it is for 32 floats.
    const auto [smaller, larger] = std::minmax(written.row, read_.row);
    const bool allocated =
        smaller == row && larger == Layout::dense(layout_.extent(), layout_.type()).pitched().pitch();
    const bool mixesUnits = !allocated && smaller * element.count() == larger;
    if (mixesUnits && written.row == larger) {
        cause.fix =
            fmt::format("The writer's pitch is sizeof({}) times too large: a pitch in bytes was added to a "
                        "typed pointer. Add it to a char pointer.",
                        pointee(layout_.type()));
        cause.code = indexingCode(read_);
    } else if (mixesUnits) {
        cause.fix = "One pitch counts elements and the other bytes. A pitch always counts bytes.";
    } else if (written.row == row) {
        cause.fix =
            fmt::format("The writer took the rows for dense ({} x {} bytes). If the buffer is pitched, write "
                        "by its pitch; if it is dense, read with a pitch of {}.",
                        layout_.extent().width, element, row);
    } else if (read_.row == row && written.row > row) {
        cause.fix = fmt::format(
            "Each row has {} of padding, which the reader took for data, as a flat cudaMemcpy does. "
            "Read by the pitch, or copy with cudaMemcpy3D.",
            counted((written.row - row).count(), "byte"));
    }
    return cause;
}

Cause Wording::slicePitch() const {
    const Pitches written = fault_.addresses.written;
    Cause cause{
        CauseId::SlicePitch,
        fmt::format("slices were written {} bytes apart and read {} apart", written.slice, read_.slice),
        "Use one slice pitch on both sides: the row pitch times the height of the allocation (ysize in its "
        "cudaPitchedPtr), not the height of the box that is copied.",
        indexingCode(written.slice > read_.slice ? written : read_),
        pitchDetails(written.slice, read_.slice)};
    if (written.slice % written.row == Bytes(0) && read_.slice % read_.row == Bytes(0))
        cause.message += fmt::format(": the writer counted {} to a slice, and the reader {}",
                                     counted(written.slice / written.row, "row"), read_.slice / read_.row);
    return cause;
}

Cause Wording::flip(Axis axis) const {
    return {CauseId::Flip,
            fmt::format("the volume is mirrored along {0}: what belongs at {0} lies at {1} - {0}",
                        letter(axis), layout_.extent()[axis] - 1),
            axis == Axis::Y
                ? "One side counts rows from the top and the other from the bottom, as OpenGL does."
                : "One side runs through this axis backwards.",
            fmt::format("size_t stored = {} - 1 - {};", sizeName(axis), letter(axis)),
            {{"axis", std::string{letter(axis)}}}};
}

Cause Wording::offset() const {
    const Bytes offset = fault_.addresses.offset, size = magnitude(offset);
    const Bytes element = fault_.values.stored.size(), inSlice = size % read_.slice,
                inRow = inSlice % read_.row;
    const bool later = offset > Bytes(0);
    std::string message = fmt::format("the data lies {} {} than it is read", counted(size.count(), "byte"),
                                      later ? "later" : "earlier");
    std::vector<std::string> parts;
    for (const auto& [count, noun] :
         {std::pair(size / read_.slice, "slice"), std::pair(inSlice / read_.row, "row"),
          std::pair(inRow / element, "element")})
        if (count > 0)
            parts.push_back(counted(count, noun));
    if (inRow % element == Bytes(0))
        message += fmt::format(": {}", fmt::join(parts, " + "));
    return {CauseId::Offset,
            message,
            later ? "Skip the header before the data, or check the position at which it was written."
                  : "The reader skips too much, or the copy started from too late a position.",
            fmt::format("{0}* first = ({0}*)((char*)base {1} {2});", pointee(fault_.values.stored),
                        later ? '+' : '-', size),
            {{"bytes", offset.count()}}};
}

Cause Wording::partialCopy() const {
    const Arrival& arrival = *fault_.arrival;
    const bool stretch = arrival.end < layout_.extent().voxels();
    Cause cause = stretch ? partialStretch() : partialBox();
    const Box box = stretch ? leadingBox(layout_.extent(), arrival.end) : arrival.box;
    cause.details.insert(cause.details.begin(), {{"pos", box.pos}, {"extent", box.extent}});
    return cause;
}

Cause Wording::partialBox() const {
    const Arrival& arrival = *fault_.arrival;
    const Extent whole = layout_.extent();
    const ElementType type = fault_.values.stored;
    Cause cause{
        CauseId::PartialCopy,
        fmt::format("only a box of {} at {} arrived, of {}: {}", arrival.box.extent, arrival.box.pos, whole,
                    restHolds(arrival)),
        "Check the copy's extent and position, or that the launch covers the volume: round the grid up.",
        fmt::format("cudaExtent extent = make_cudaExtent({} * sizeof({}), {}, {});  // between pointers",
                    whole.width, pointee(type), whole.height, whole.depth)};
    if (type.size() > Bytes(1) && arrival.box.pos.x == 0 &&
        arrival.box.extent.width == whole.width / type.size().count()) {
        cause.message +=
            fmt::format(". That is 1/{} of each row, so the width was given in elements", type.size());
        cause.fix = "Between pointers, and in cudaMemset3D, a width counts bytes. It counts elements only "
                    "when an array takes part.";
    } else if (const std::int64_t border = borderAround(arrival.box, whole); border > 0) {
        cause.message += fmt::format(". That is all but a border of {}", counted(border, "voxel"));
        cause.fix = "A stencil that skips the boundary does this. Treat the boundary alike on both sides.";
        cause.code.clear();
    } else if (arrival.atLeast) {
        cause.message += fmt::format(". The expected data has that value near the box's faces too, so it "
                                     "could be as small as {} at {}",
                                     arrival.atLeast->extent, arrival.atLeast->pos);
    }
    if (arrival.atLeast)
        cause.details = {{"least_pos", arrival.atLeast->pos}, {"least_extent", arrival.atLeast->extent}};
    return cause;
}

Cause Wording::partialStretch() const {
    const Arrival& arrival = *fault_.arrival;
    const Extent whole = layout_.extent();
    const Bytes element = fault_.values.stored.size();
    const bool cutShort = !pair_.actual.holds(whole.voxelAt(arrival.end));
    Cause cause{CauseId::PartialCopy,
                fmt::format("only the first {} of {} arrived: from {} on, {}", grouped(arrival.end),
                            counted(whole.voxels(), "voxel"), whole.voxelAt(arrival.end),
                            cutShort ? "the file has ended" : restHolds(arrival)),
                cutShort ? "Check the size that was written, and that the file was closed."
                         : "Check the size of the copy.",
                fmt::format("size_t bytes = (size_t){} * {} * {} * sizeof({});", whole.width, whole.height,
                            whole.depth, pointee(fault_.values.stored)),
                {{"first_voxels", arrival.end}}};
    if (element > Bytes(1) && arrival.end == whole.voxels() / element.count()) {
        cause.message += fmt::format(". That is 1/{} of them, so the size was given in elements", element);
        cause.fix = "The size of a flat copy or write counts bytes.";
    }
    return cause;
}

Cause Wording::indexOverflow() const {
    const Overflow& overflow = *fault_.arrival->overflow;
    const Voxel first = layout_.extent().voxelAt(fault_.arrival->end);
    const std::string unit = overflow.unit == Bytes(1)                ? "byte"
                             : overflow.unit == layout_.type().size() ? "element"
                                                                      : "scalar";
    return {CauseId::IndexOverflow,
            fmt::format("the data is wrong from {} 2^{} on, which is voxel {} with a pitch of {}: a 32-bit "
                        "index overflowed there",
                        unit, overflow.bits, first, overflow.addressing.pitch()),
            "Compute offsets in size_t, and widen before the first multiplication.",
            "size_t i = ((size_t)z * height + y) * width + x;",
            {{"from", first}, {"unit", unit}, {"bits", std::int64_t{overflow.bits}}}};
}

} // namespace pitchlens::explaining
