#include "app/formats/payload.h"

#include "app/formats/decode.h"
#include "gpu/host/parallel.h"
#include "gpu/layout/text.h"

#include <utility>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

/// How much may come before the voxels of a compressed stream, since all of it has to be unpacked.
constexpr Bytes mostSkipped{64 << 20};
/// A line end after the voxels is not worth a word.
constexpr Bytes harmlessExcess{2};

bool isCompressed(Encoding encoding) {
    return encoding == Encoding::Deflate || encoding == Encoding::Bzip2;
}

/// One file's share of the payload.
class Piece {
public:
    Piece(const Header& header, SharedBytes file, std::string name, Bytes size)
        : header_(header), payload_(header.payload), file_(std::move(file)), name_(std::move(name)),
          size_(size), start_(findStart()) {}

    /// Throws an Error if the file is too short by any reckoning.
    void checkLength() const {
        const Bytes most = mostDecodedFrom(payload_.encoding, scalar(), file_->size() - start_);
        if (most < size_)
            fallShort(most, payload_.encoding == Encoding::Raw ? "holds" : "can hold at most");
    }

    Bytes start() const { return start_; }

    /// What to tell the user about bytes after the voxels, if there are any.
    std::string remarkOnExcess(const std::string& name) const {
        const Bytes excess = file_->size() - start_ - size_;
        if (payload_.encoding != Encoding::Raw || excess <= harmlessExcess)
            return {};
        return fmt::format("{} has {} more than its header describes, which are not read.", name,
                           counted(excess.count(), "byte"));
    }

    void decodeInto(const Room& room, Progress& progress) const {
        checkLength();
        if (isCompressed(payload_.encoding) && (payload_.atEnd || payload_.skip > Bytes(0))) {
            const Bytes before = payload_.atEnd ? mostSkipped : payload_.skip;
            if (before > mostSkipped)
                throw Error(
                    fmt::format("the header skips {} of compressed data, which is past the limit of {}",
                                counted(before.count(), "byte"), grouped(mostSkipped.count())));
            const Room whole = Room::fresh(before + size_);
            const Bytes got = decodeAll(whole, progress);
            const Bytes from = payload_.atEnd ? std::max(got - size_, Bytes(0)) : before;
            if (got - from < size_)
                fallShort(std::max(got - from, Bytes(0)), "holds");
            whole.buffer->read(from, room.span());
        } else if (const Bytes got = decodeAll(room, progress); got < size_) {
            fallShort(got, "holds");
        }
        file_->verify();
    }

private:
    ScalarType scalar() const { return header_.spec.type->scalar; }

    Bytes findStart() const {
        const std::string_view text = asText(file_->span());
        Bytes start = std::min(payload_.start, file_->size());
        for (std::int64_t line = 0; line < payload_.lines; ++line) {
            const std::size_t end = text.find('\n', start.count());
            if (end == std::string_view::npos)
                throw Error(fmt::format("the header skips {}, but {} has {}", counted(payload_.lines, "line"),
                                        name_, line));
            start = Bytes(static_cast<std::int64_t>(end) + 1);
        }
        if (isCompressed(payload_.encoding))
            return start;
        if (payload_.atEnd && payload_.encoding == Encoding::Raw)
            return std::max(start, file_->size() - size_);
        return std::min(start + payload_.skip, file_->size());
    }

    Bytes decodeAll(const Room& room, Progress& progress) const {
        const Decoded decoded = decode(payload_.encoding, scalar(), {file_, start_}, room, progress);
        // More than the header describes means that it is wrong, or that the voxels lie elsewhere.
        if (decoded.overflow && payload_.encoding != Encoding::Raw)
            throw Error(fmt::format("{}, but {} decodes to more than {}", claim(), name_,
                                    grouped(decoded.size.count())));
        return decoded.size;
    }

    std::string claim() const {
        return fmt::format("the header describes {}{}, which takes {}{}",
                           header_.frames > 1 ? fmt::format("{} frames of ", header_.frames) : "",
                           describe(Layout(header_.spec)), counted(size_.count(), "byte"),
                           payload_.files.size() > 1 ? " in each file" : "");
    }

    [[noreturn]] void fallShort(Bytes held, std::string_view verb) const {
        throw Error(fmt::format("{}, but {} {} {}{}", claim(), name_, verb, grouped(held.count()),
                                start_ > Bytes(0) ? fmt::format(" after byte {}", start_) : ""));
    }

    const Header& header_;
    const Payload& payload_;
    SharedBytes file_;
    std::string name_;
    Bytes size_, start_;
};

SharedBytes mapDataFile(fs::path& path, const Header& header, Progress& progress) {
    const fs::path named = std::exchange(path, findDataFile(path, header));
    if (path == named)
        return mapFile(path);
    return gunzip(mapFile(path), std::min(header.payload.start, Layout::maxSize) + header.payloadSize(),
                  progress);
}

/// Each file holds whole slices, or one row, or some rows of a single picture.
void checkFileCount(const VolumeFile& file, std::int64_t count) {
    const Extent extent = file.layout.extent();
    const std::int64_t slices = extent.depth * file.frames, rows = extent.height * slices;
    if (slices == 1 ? rows % count != 0 : slices % count != 0 && count != rows)
        throw Error(fmt::format("its {} cannot be shared among {} data files",
                                slices == 1 ? counted(rows, "row") : counted(slices, "slice"), count));
}

} // namespace

fs::path findDataFile(const fs::path& named, const Header& header) {
    const fs::path zipped = named.string() + ".gz";
    std::error_code error;
    return header.payload.encoding == Encoding::Raw && !fs::exists(named, error) && fs::exists(zipped, error)
               ? zipped
               : named;
}

VolumeFile loadPayload(const Header& header, const fs::path& path, const SharedBytes& own,
                       Progress& progress) {
    const Bytes size = header.payloadSize();
    VolumeFile file = describedBy(header, path, Bytes(0));
    const std::int64_t count = std::max<std::int64_t>(std::ssize(file.dataFiles), 1);
    const Bytes share(size.count() / count);
    checkFileCount(file, count);

    const bool attached = file.dataFiles.empty();
    const SharedBytes firstFile = attached ? own : mapDataFile(file.dataFiles[0], header, progress);
    const std::string firstName = (attached ? path : file.dataFiles[0]).string();
    const Piece first(header, firstFile, attached ? "the file" : firstName, share);
    first.checkLength();
    if (const std::string remark = first.remarkOnExcess(firstName); !remark.empty())
        file.caveat += (file.caveat.empty() ? "" : " ") + remark;
    if (count == 1 && header.payload.encoding == Encoding::Raw) {
        file.layout = Layout(LayoutSpec{.offset = first.start()}.over(header.spec));
        file.bytes = firstBytes(firstFile, first.start() + size);
        return file;
    }

    const auto buffer = std::make_shared<DecodeBuffer>(size);
    progress.begin("Decoding", size.count());
    parallelFor(count, 1, [&](std::int64_t index, std::int64_t) {
        const Room room{buffer, share * index, share};
        if (index == 0)
            return first.decodeInto(room, progress);
        const fs::path& next = file.dataFiles[index];
        Piece(header, mapFile(next), next.string(), share).decodeInto(room, progress);
    });
    file.bytes = buffer;
    return file;
}

SharedBytes gunzip(const SharedBytes& file, Bytes expected, Progress& progress) {
    const Bytes size = file->size(), most = mostDecodedFrom(Encoding::Deflate, {}, size);
    if (expected > most)
        throw Error(fmt::format("it should unpack to {}, but {} of gzip can hold at most {}",
                                counted(expected.count(), "byte"), counted(size.count(), "byte"),
                                grouped(most.count())));
    // The trailer has the size of the last stream in the file, modulo 2^32.
    const std::uint32_t trailer =
        size > Bytes(4) ? Scalar::load(file->span().last(4).data(), ScalarType::U32, Endian::Little).bits : 0;
    const auto unpackInto = [&](Bytes limit) -> SharedBytes {
        const Room room = Room::fresh(limit);
        progress.begin("Unpacking", std::max<std::int64_t>(expected.count(), trailer));
        const Decoded decoded = decode(Encoding::Deflate, {}, {file}, room, progress);
        file->verify();
        return decoded.overflow ? nullptr : firstBytes(room.buffer, decoded.size);
    };
    // Spare room is only address space, but a process may have a limit on that too.
    if (expected > Bytes(0) && trailer == static_cast<std::uint32_t>(expected.count()))
        if (SharedBytes bytes = unpackInto(expected))
            return bytes;
    const Bytes spare = std::max(Bytes(256 << 20), size * 16);
    const Bytes limit = std::min({most, expected + spare, std::max(expected, DecodeBuffer::maxSize())});
    if (SharedBytes bytes = unpackInto(limit))
        return bytes;
    throw Error(fmt::format(
        "its {} unpack to more than {}, {}", counted(size.count(), "byte"), grouped(limit.count()),
        expected > Bytes(0) ? fmt::format("where {} are expected", grouped(expected.count()))
                            : "the limit for a file of unknown layout: add --dims and --type"));
}

} // namespace pitchlens
