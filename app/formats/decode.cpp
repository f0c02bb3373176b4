#include "app/formats/decode.h"

#include "app/formats/header_text.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/scalar.h"
#include "gpu/layout/text.h"

#include <bzlib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <thread>

namespace pitchlens {
namespace {

using Input = std::span<const std::byte>;
using Output = std::span<std::byte>;

/// libdeflate is two to three times as fast as zlib, but can neither be interrupted nor say where a stream
/// is damaged. So it gets the jobs that end within seconds, and zlib gets the rest and the failures.
std::optional<Decoded> inflateAtOnce(Input input, Output output) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        return std::nullopt;
    const auto member = isGzip(input) ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
    std::size_t total = 0;
    do {
        std::size_t read = 0, written = 0;
        const libdeflate_result result =
            member(inflater.get(), input.data(), input.size(), output.data() + total, output.size() - total,
                   &read, &written);
        if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
            return Decoded{Bytes(std::ssize(output)), true};
        if (result != LIBDEFLATE_SUCCESS)
            return std::nullopt;
        total += written;
        input = input.subspan(read);
    } while (isGzip(input));
    return Decoded{Bytes(static_cast<std::int64_t>(total))};
}

/// Follows inflateAtOnce() by the pages that it fills. A cancel does not wait for it: its thread keeps both
/// buffers alive, and ends alone.
std::optional<Decoded> inflateWatched(const Encoded& encoded, const Room& room, Progress& progress) {
    constexpr Bytes longestInput{1'000'000'000}, stride{4 << 20};
    if (encoded.span().size() > longestInput.count())
        return std::nullopt;
    std::packaged_task job([encoded, room] { return inflateAtOnce(encoded.span(), room.span()); });
    auto result = job.get_future();
    if (room.size > stride)
        std::thread(std::move(job)).detach();
    else
        job();
    Bytes reported;
    do {
        const Bytes earlier = reported;
        while (reported + stride < room.size && room.buffer->reached(room.start + reported + stride))
            reported += stride;
        progress.advance((reported - earlier).count());
    } while (result.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout);
    const std::optional<Decoded> decoded = result.get();
    progress.advance((decoded.value_or(Decoded{}).size - reported).count());
    return decoded;
}

enum class Step { More, End, Damaged };

struct Inflater : z_stream {
    Inflater() : z_stream{} { inflateInit2(this, MAX_WBITS + 32); } // 32: either wrapper.
    Inflater(const Inflater&) = delete;
    ~Inflater() { inflateEnd(this); }

    static bool startsAt(Input input) { return isGzip(input); }
    Step step() {
        const int status = inflate(this, Z_NO_FLUSH);
        return status == Z_STREAM_END ? Step::End : status == Z_OK ? Step::More : Step::Damaged;
    }
};

struct Bunzipper : bz_stream {
    Bunzipper() : bz_stream{} { BZ2_bzDecompressInit(this, 0, 0); }
    Bunzipper(const Bunzipper&) = delete;
    ~Bunzipper() { BZ2_bzDecompressEnd(this); }

    static bool startsAt(Input input) { return asText(input).starts_with("BZh"); }
    Step step() {
        const int status = BZ2_bzDecompress(this);
        return status == BZ_STREAM_END ? Step::End : status == BZ_OK ? Step::More : Step::Damaged;
    }
};

/// Parallel compressors write several streams, one after another.
template <class Stream>
Decoded decompressInSteps(Input input, Output output, Progress& progress) {
    constexpr std::size_t stride = 1 << 20;
    Decoded decoded;
    std::byte spare{};
    for (std::optional<Stream> stream(std::in_place);;) {
        const Input from = input.first(std::min(input.size(), stride));
        const Output into =
            output.empty() ? Output(&spare, 1) : output.first(std::min(output.size(), stride));
        stream->next_in = reinterpret_cast<decltype(stream->next_in)>(const_cast<std::byte*>(from.data()));
        stream->next_out = reinterpret_cast<decltype(stream->next_out)>(into.data());
        stream->avail_in = from.size();
        stream->avail_out = into.size();
        const Step step = stream->step();
        const std::size_t read = from.size() - stream->avail_in, written = into.size() - stream->avail_out;
        if (output.empty() && written > 0)
            return {decoded.size, true};
        input = input.subspan(read);
        output = output.subspan(written);
        decoded.size += Bytes(static_cast<std::int64_t>(written));
        progress.advance(static_cast<std::int64_t>(written));
        if (step == Step::End && !Stream::startsAt(input))
            return decoded;
        if (step == Step::End)
            stream.emplace();
        else if (step == Step::Damaged || read + written == 0)
            throw Error(fmt::format("the compressed data is {} after giving {}",
                                    input.empty() ? "cut short" : "damaged",
                                    counted(decoded.size.count(), "byte")));
    }
}

Decoded decodeHex(Input input, Output output, Progress& progress) {
    std::int64_t digits = 0;
    for (const char& c : asText(input)) {
        unsigned value = 0;
        if (std::from_chars(&c, &c + 1, value, 16).ec != std::errc{}) {
            if (trimmed({&c, 1}).empty())
                continue;
            throw Error(fmt::format("{} is no hexadecimal digit", excerpt({&c, 1})));
        }
        if (digits / 2 == std::ssize(output))
            return {Bytes(digits / 2), true};
        std::byte& byte = output[digits++ / 2];
        byte = byte << 4 | std::byte(value);
        if (constexpr std::int64_t stride = 1 << 16; digits % (2 * stride) == 0)
            progress.advance(stride);
    }
    return {Bytes(digits / 2)};
}

template <class Integer>
std::optional<std::uint64_t> bitsWritten(std::string_view word) {
    Integer value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    return error == std::errc{} && end == word.end() ? std::optional<std::uint64_t>(value) : std::nullopt;
}

Scalar scalarWritten(std::string_view word, ScalarType type) {
    // A double would round these.
    if (type == ScalarType::U64 || type == ScalarType::I64)
        if (const auto bits =
                type == ScalarType::U64 ? bitsWritten<std::uint64_t>(word) : bitsWritten<std::int64_t>(word))
            return {type, *bits};
    const auto number = numberIn(word);
    const Scalar scalar = nearestScalar(number.value_or(0), type);
    if (!number || (!isFloat(type) && scalar.value() != *number))
        throw Error(fmt::format("{} is not a value of type {}", excerpt(word), name(type)));
    return scalar;
}

Decoded decodeText(Input input, Output output, ScalarType type, Progress& progress) {
    constexpr std::string_view gaps = " \t\r\n,";
    const std::string_view text = asText(input);
    Bytes size;
    for (std::size_t at = text.find_first_not_of(gaps); at != std::string_view::npos;) {
        if (size + sizeOf(type) > Bytes(std::ssize(output)))
            return {size, true};
        const std::size_t end = text.find_first_of(gaps, at);
        store(scalarWritten(text.substr(at, end - at), type), &output[size.count()]);
        size += sizeOf(type);
        progress.advance(sizeOf(type).count());
        at = text.find_first_not_of(gaps, end);
    }
    return {size};
}

} // namespace

Decoded decode(Encoding encoding, ScalarType type, const Encoded& encoded, const Room& room,
               Progress& progress) {
    const Input input = encoded.span();
    const Output output = room.span();
    switch (encoding) {
    case Encoding::Deflate:
        if (const auto decoded = inflateWatched(encoded, room, progress))
            return *decoded;
        return decompressInSteps<Inflater>(input, output, progress);
    case Encoding::Bzip2: return decompressInSteps<Bunzipper>(input, output, progress);
    case Encoding::Hex: return decodeHex(input, output, progress);
    case Encoding::Text: return decodeText(input, output, type, progress);
    default: {
        const std::size_t size = std::min(input.size(), output.size());
        std::copy_n(input.begin(), size, output.begin());
        progress.advance(static_cast<std::int64_t>(size));
        return {Bytes(static_cast<std::int64_t>(size)), input.size() > size};
    }
    }
}

std::string gunzipStart(Input input) {
    std::string start(4096, '\0');
    Progress unwatched;
    start.resize(
        decompressInSteps<Inflater>(input, std::as_writable_bytes(std::span(start)), unwatched).size.count());
    return start;
}

Bytes mostDecodedFrom(Encoding encoding, ScalarType type, Bytes size) {
    switch (encoding) {
    case Encoding::Deflate: return size * 1032; // 258 bytes from two bits.
    case Encoding::Bzip2:
        return std::min(size, Bytes(1 << 29)) * (1 << 21); // 46 MB from a block of 22 bytes.
    case Encoding::Hex: return Bytes(size.count() / 2);
    case Encoding::Text: return sizeOf(type) * divideUp(size.count(), 2);
    default: return size;
    }
}

bool isGzip(Input bytes) {
    return asText(bytes).starts_with("\x1F\x8B\x08");
}

} // namespace pitchlens
