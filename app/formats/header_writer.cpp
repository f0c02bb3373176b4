#include "app/formats/header_writer.h"

#include "app/formats/type_names.h"
#include "gpu/layout/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace pitchlens {
namespace {

/// Voxels start at a multiple of this, so that they can be mapped and used in place.
constexpr std::size_t alignment = 64;

std::string spacesToAlign(std::size_t length) {
    return std::string((alignment - length % alignment) % alignment, ' ');
}

/// The dense array that other tools see: the buffer as it lies, with its padding as more voxels.
Layout asItLies(const Layout& layout) {
    ElementType type = layout.type();
    const bool wholeRows = layout.slicePitch() % layout.pitch() == Bytes(0);
    const Bytes row = wholeRows ? layout.pitch() : layout.slicePitch();
    if (row % type.size() != Bytes(0))
        type = {row % sizeOf(type.scalar) == Bytes(0) ? type.scalar : ScalarType::U8};
    return Layout::dense({row / type.size(), layout.slicePitch() / row, layout.extent().depth}, type);
}

std::string axisFields(const Layout& array, const Header& header) {
    std::vector<std::int64_t> sizes;
    std::vector<std::string> kinds, spacings;
    const auto add = [&](std::int64_t size, const char* kind, std::string spacing) {
        sizes.push_back(size);
        kinds.emplace_back(kind);
        spacings.push_back(std::move(spacing));
    };
    if (array.type().channels > 1)
        add(array.type().channels, "vector", "nan");
    for (const Axis axis : allAxes)
        add(array.extent()[axis], "domain", fmt::format("{}", header.spacing[axis]));
    if (header.frames > 1)
        add(header.frames, "list", "nan");
    return fmt::format("type: {}\ndimension: {}\nsizes: {}\nkinds: {}\nspacings: {}\n",
                       nrrdName(array.type().scalar), sizes.size(), fmt::join(sizes, " "),
                       fmt::join(kinds, " "), fmt::join(spacings, " "));
}

} // namespace

std::string nrrdText(const Header& header) {
    const Layout layout(header.spec);
    const Payload& payload = header.payload;
    std::string text =
        fmt::format("NRRD0004\n{}endian: {}\nencoding: {}\n", axisFields(asItLies(layout), header),
                    name(layout.endian()), payload.encoding == Encoding::Raw ? "raw" : "gzip");
    const ScalarType scalar = layout.type().scalar;
    if (layout.paddingBytes() > Bytes(0) || scalar == ScalarType::F16 || scalar == ScalarType::BF16) {
        const auto [width, height, depth] = layout.extent();
        text += fmt::format(
            "pitchlens_dump:=1\npitchlens_dims:={} {} {}\npitchlens_type:={}\npitchlens_pitch:={}\n"
            "pitchlens_slice_pitch:={}\n",
            width, height, depth, layout.type(), layout.pitch(), layout.slicePitch());
    }
    if (header.scale)
        text += fmt::format("pitchlens_slope:={}\npitchlens_intercept:={}\n", header.scale->slope,
                            header.scale->intercept);
    if (payload.skip > Bytes(0))
        text += fmt::format("byte skip: {}\n", payload.skip);
    if (payload.files.empty())
        return text + "#" + spacesToAlign(text.size() + 3) + "\n\n";

    const std::string& data = payload.files[0];
    if (data.find_first_of("\r\n") != std::string::npos || data.ends_with(' '))
        throw Error("a NRRD header cannot name a file whose name has a line break, or ends in a space");
    // "./" keeps a name such as "LIST" from being read as anything else.
    return text + fmt::format("data file: {}{}\n", data.starts_with('/') ? "" : "./", data);
}

std::string npyText(const Header& header) {
    const auto [width, height, depth] = *header.spec.extent;
    const ElementType type = *header.spec.type;
    std::vector<std::int64_t> shape{depth, height, width};
    if (header.frames > 1)
        shape.insert(shape.begin(), header.frames);
    // A short last axis of four would be read back as channels.
    if (type.channels > 1 || (header.frames > 1 && width <= npyUsualChannels))
        shape.push_back(type.channels);
    std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                         sizeOf(type.scalar) == Bytes(1) ? '|' : '<', npyCode(type.scalar),
                                         fmt::join(shape, ", "));
    if (type.channels > npyUsualChannels)
        dictionary += fmt::format(" {}", npyChannelsComment);
    const std::string magic("\x93NUMPY\x01\x00", 8);
    dictionary += spacesToAlign(magic.size() + 2 + dictionary.size() + 1) + '\n';
    return magic + static_cast<char>(dictionary.size() % 256) + static_cast<char>(dictionary.size() / 256) +
           dictionary;
}

} // namespace pitchlens
