#pragma once

#include "gpu/host/as_text.h"
#include "gpu/host/host_bytes.h"

namespace pitchlens {

/// Zeroed memory to decode into. Only the pages that get written cost anything, so a header's claim is free
/// until the data bears it out.
class DecodeBuffer final : public HostBytes {
public:
    /// Throws an Error that gives the size if the machine cannot hold it.
    explicit DecodeBuffer(Bytes size);
    DecodeBuffer(const DecodeBuffer&) = delete;
    DecodeBuffer& operator=(const DecodeBuffer&) = delete;
    ~DecodeBuffer() override;

    std::span<const std::byte> span() const override { return bytes_; }
    std::span<std::byte> writable() { return bytes_; }
    /// Whether anything has touched the page that holds a byte. Safe while another thread writes.
    bool reached(Bytes at) const;

    /// The machine's memory.
    static Bytes maxSize();

private:
    std::span<std::byte> bytes_;
};

/// The bytes up to `end`, or all of them if there are fewer.
SharedBytes firstBytes(SharedBytes bytes, Bytes end);

} // namespace pitchlens
