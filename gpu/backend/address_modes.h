#pragma once

#include "gpu/kernels/sampler.h"

#include <array>
#include <string_view>

namespace pitchlens {

/// In the order of AddressMode, and as they follow "cudaAddressMode".
inline constexpr std::array<std::string_view, 4> addressModeNames{"Wrap", "Clamp", "Mirror", "Border"};

inline std::string_view name(AddressMode mode) {
    return addressModeNames[static_cast<std::size_t>(mode)];
}

} // namespace pitchlens
