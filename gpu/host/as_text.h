#pragma once

#include <span>
#include <string_view>

namespace pitchlens {

inline std::string_view asText(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace pitchlens
