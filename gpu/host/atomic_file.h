#pragma once

#include "gpu/host/descriptor.h"
#include "gpu/layout/units.h"

#include <filesystem>
#include <span>
#include <string_view>

namespace pitchlens {

/// An output that appears whole at commit(), or not at all. Each step throws an Error when it fails.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();

    /// Claims the disk space for the next bytes. A full disk then shows at once, and writing is faster.
    void reserve(Bytes size);
    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void commit();

private:
    int openDraft();
    [[noreturn]] void fail() const;

    /// A draft has no name before commit() where the file system allows, so a killed process leaves nothing.
    enum class Draft { None, Unnamed, Named };

    std::filesystem::path path_, draftPath_;
    Draft draft_ = Draft::None; ///< None once committed, and for a stream, which is written in place.
    Descriptor file_;
};

/// Throws an Error if writing `output` would replace `input`.
void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output);

} // namespace pitchlens
