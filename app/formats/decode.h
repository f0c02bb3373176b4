#pragma once

#include "app/formats/buffer.h"
#include "app/formats/header.h"

namespace pitchlens {

/// A file from some byte to its end.
struct Encoded {
    SharedBytes file;
    Bytes start;

    std::span<const std::byte> span() const { return file->span().subspan(start.count()); }
};

/// The part of a buffer to decode into.
struct Room {
    std::shared_ptr<DecodeBuffer> buffer;
    Bytes start, size;

    static Room fresh(Bytes size) { return {std::make_shared<DecodeBuffer>(size), Bytes(0), size}; }
    std::span<std::byte> span() const { return buffer->writable().subspan(start.count(), size.count()); }
};

struct Decoded {
    Bytes size;            ///< How much was written.
    bool overflow = false; ///< The input holds more than there was room for, and the output is of no use.
};

/// Decodes until the input or the room runs out, and advances `progress` by what it writes. Deflate stands
/// for gzip and zlib streams alike. Text becomes little-endian `type`. Throws an Error for damaged input.
Decoded decode(Encoding encoding, ScalarType type, const Encoded& encoded, const Room& room,
               Progress& progress);

/// The most that `size` bytes of input can decode to, which shows up a false claim before any work is done.
Bytes mostDecodedFrom(Encoding encoding, ScalarType type, Bytes size);

bool isGzip(std::span<const std::byte> bytes);
/// Enough of a gzip stream to hold a binary header.
std::string gunzipStart(std::span<const std::byte> input);

} // namespace pitchlens
