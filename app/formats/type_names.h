#pragma once

#include "gpu/layout/element_type.h"

#include <string_view>

/// The words that a format's reader and writer share. Types are listed in the order of ScalarType.
namespace pitchlens {

/// In a .npy file, a last axis of up to this many entries is channels. A longer one is if the header ends in
/// the comment, which NumPy skips.
constexpr int npyUsualChannels = 4;
constexpr std::string_view npyChannelsComment = "# pitchlens: the last axis is channels";

/// NumPy has no bfloat16. Its extensions save one as two opaque bytes.
constexpr std::string_view npyCode(ScalarType type) {
    constexpr std::string_view codes[] = {"u1", "i1", "u2", "i2", "u4", "i4",
                                          "u8", "i8", "f2", "V2", "f4", "f8"};
    return codes[static_cast<int>(type)];
}

/// NRRD has no 16-bit floats, so other tools see their bits.
constexpr std::string_view nrrdName(ScalarType type) {
    constexpr std::string_view names[] = {"uint8",  "int8",  "uint16", "int16",  "uint32", "int32",
                                          "uint64", "int64", "uint16", "uint16", "float",  "double"};
    return names[static_cast<int>(type)];
}

} // namespace pitchlens
