#pragma once

#include "gpu/host/host_bytes.h"
#include "gpu/trace/value.h"

#include <map>
#include <mutex>

namespace pitchlens {

/// The lines of the input, and of the files that a recording points at. Any thread may ask.
class LineCache {
public:
    explicit LineCache(std::string_view input) : input_(input) {}

    /// Without its line ending. Empty if there is no such file or line.
    std::string_view line(const SourcePlace& place);

private:
    struct File {
        SharedBytes bytes;
        std::vector<std::string_view> lines;
    };

    std::string_view input_;
    std::mutex mutex_;
    std::map<std::string, File> files_;
};

} // namespace pitchlens
