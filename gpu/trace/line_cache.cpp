#include "gpu/trace/line_cache.h"

#include "gpu/host/as_text.h"
#include "gpu/layout/error.h"

namespace pitchlens {
namespace {

/// Null if it cannot be read: the trace may have come from another machine.
SharedBytes mapSource(const std::string& path) {
    constexpr std::uintmax_t largestSource = 16 << 20;
    if (std::error_code ignored; std::filesystem::file_size(path, ignored) > largestSource)
        return nullptr;
    try {
        return mapFile(path);
    } catch (const Error&) {
        return nullptr;
    }
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

} // namespace

std::string_view LineCache::line(const SourcePlace& place) {
    const std::lock_guard lock(mutex_);
    const auto [entry, fresh] = files_.try_emplace(place.file);
    auto& [bytes, lines] = entry->second;
    if (fresh && place.file.empty()) {
        lines = linesOf(input_);
    } else if (fresh) {
        bytes = mapSource(place.file);
        lines = linesOf(bytes ? asText(bytes->span()) : "");
    }
    return place.line >= 1 && place.line <= std::ssize(lines) ? lines[place.line - 1] : "";
}

} // namespace pitchlens
