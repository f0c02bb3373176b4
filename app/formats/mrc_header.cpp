// MRC2014 and CCP4 maps. The header is 256 words of 4 bytes.
#include "app/formats/header.h"
#include "gpu/layout/scalar.h"

#include <fmt/core.h>

#include <array>

namespace pitchlens {
namespace {

constexpr std::int64_t headerSize = 1024;

enum Word {
    Sizes = 0,
    Mode = 3,
    Samples = 7,
    CellLengths = 10,
    CellAxes = 16,
    Minimum = 19,
    Maximum = 20,
    SpaceGroup = 22,
    ExtraBytes = 23,
    ImodStamp = 38,
    ImodFlags = 39,
    MachineStamp = 53
};

struct Words {
    std::string_view file;
    Endian endian;

    double load(int word, ScalarType type) const {
        return Scalar::load(reinterpret_cast<const std::byte*>(file.data()) + std::ptrdiff_t{4} * word, type,
                            endian)
            .value();
    }
    std::int64_t operator[](int word) const { return static_cast<std::int64_t>(load(word, ScalarType::I32)); }
};

/// Old files have no machine stamp, or a wrong one. Small numbers that are read the wrong way round are huge.
Endian endianOf(std::string_view file) {
    const Words little{file, Endian::Little};
    for (const int word : {Mode, CellAxes})
        if (little[word] != 0)
            return little[word] > 0 && little[word] < 0x10000 ? Endian::Little : Endian::Big;
    return file[std::size_t{4} * MachineStamp] == 0x11 ? Endian::Big : Endian::Little;
}

/// The standard's bytes are signed. IMOD has a flag for it, and ITK's and older files show it by their range.
bool bytesAreUnsigned(const Words& words) {
    constexpr std::int64_t imod = 1146047817;
    if (words[ImodStamp] == imod)
        return words[ImodFlags] % 2 == 0;
    const double maximum = words.load(Maximum, ScalarType::F32);
    return words.load(Minimum, ScalarType::F32) >= 0 && maximum > 127 && maximum <= 255;
}

ElementType typeOf(const Words& words) {
    using enum ScalarType;
    switch (words[Mode]) {
    case 0: return {bytesAreUnsigned(words) ? U8 : I8};
    case 1: return {I16};
    case 2: return {F32};
    case 3: return {I16, 2};
    case 4: return {F32, 2};
    case 6: return {U16};
    case 12: return {F16};
    case 16: return {U8, 3};
    default:
        throw Error(fmt::format("its mode is {}, but pitchlens reads 0 to 4, 6, 12 and 16", words[Mode]));
    }
}

} // namespace

Header parseMrc(std::string_view file) {
    if (std::ssize(file) < headerSize)
        throw Error(fmt::format("it ends after {} bytes, inside its header of {}", file.size(), headerSize));
    const Words words{file, endianOf(file)};
    Header header{.format = "mrc", .spec = {.type = typeOf(words), .endian = words.endian}};

    const std::int64_t sections = words[Sizes + 2], perVolume = words[Samples + 2];
    const bool isStack = words[SpaceGroup] > 400 && perVolume > 0 && sections % perVolume == 0;
    header.setAxes(std::array<std::int64_t, 4>{words[Sizes], words[Sizes + 1], isStack ? perVolume : sections,
                                               isStack ? sections / perVolume : 1});

    // Columns, rows and sections may each run along any axis of the cell.
    std::array<double, 3> spacings{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t stated = words[CellAxes + axis];
        const int along = stated >= 1 && stated <= 3 ? static_cast<int>(stated) - 1 : axis;
        if (const std::int64_t samples = words[Samples + along]; samples > 0)
            spacings[axis] = asWritten(static_cast<float>(words.load(CellLengths + along, ScalarType::F32)) /
                                       static_cast<float>(samples));
    }
    header.setSpacing(spacings);

    if (words[ExtraBytes] < 0)
        throw Error(fmt::format("its extended header claims {} bytes", words[ExtraBytes]));
    header.payload.start = Bytes(headerSize + words[ExtraBytes]);
    return header;
}

} // namespace pitchlens
