#include "app/formats/tiff_stack.h"

#include "app/formats/buffer.h"
#include "app/formats/tiff_description.h"
#include "gpu/host/parallel.h"
#include "gpu/layout/text.h"

#include <algorithm>
#include <array>

namespace pitchlens {
namespace {

struct Page {
    std::uint64_t directory = 0;
    std::optional<Bytes> start; ///< Where its pixels are, if they lie uncompressed in one run.
};

struct Stack {
    Layout page; ///< Of any one, dense and in the file's byte order.
    std::vector<Page> pages;
    int pagesPerSlice = 1; ///< ImageJ gives each channel a page.
    bool unlisted = false; ///< Only the first image has a page, and the others follow its pixels.
    Header header;
};

Layout layoutOfPage(const TiffFile& tiff) {
    const int bits = tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int format = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const bool complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
    const char kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
    const auto type = elementTypeNamed(fmt::format("{}{}", kind, bits));
    if (!type || complex)
        throw Error(
            fmt::format("its samples are {}of {} bits, but pitchlens reads real ones of 8, 16, 32 and 64",
                        complex ? "complex and " : "", bits));
    if (tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
        tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
        throw Error("its colours are YCbCr, which pitchlens reads only in JPEG pages");
    if (const auto depth = tiff.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH); depth > 1)
        throw Error(fmt::format("a page is {} slices deep, but pitchlens reads one slice to a page", depth));
    return Layout(
        {Extent{tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH), 1},
         ElementType{type->scalar, tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)},
         TIFFIsBigEndian(tiff.get()) ? Endian::Big : Endian::Little});
}

bool isPlanar(const TiffFile& tiff) {
    return tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
           tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) > 1;
}

std::optional<Bytes> plainStart(const TiffFile& tiff, Bytes fileSize) {
    if (tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff.get()) ||
        isPlanar(tiff) || !TIFFIsMSB2LSB(tiff.get()))
        return std::nullopt;
    const std::uint64_t first = TIFFGetStrileOffset(tiff.get(), 0), size = TIFFStripSize64(tiff.get());
    for (std::uint32_t strip = 1; strip < TIFFNumberOfStrips(tiff.get()); ++strip)
        if (TIFFGetStrileOffset(tiff.get(), strip) != first + strip * size)
            return std::nullopt;
    if (first == 0 || first > static_cast<std::uint64_t>(fileSize.count()))
        return std::nullopt;
    return Bytes(static_cast<std::int64_t>(first));
}

void listPages(TiffFile& tiff, Bytes fileSize, Stack& stack) {
    do {
        if (!stack.pages.empty() && (tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE))
            continue;
        if (const Layout page = layoutOfPage(tiff); page != stack.page)
            throw Error(fmt::format("page {} is {}, but the first is {}", stack.pages.size() + 1,
                                    describe(page), describe(stack.page)));
        stack.pages.push_back({TIFFCurrentDirOffset(tiff.get()), plainStart(tiff, fileSize)});
    } while (tiff.nextPage());
}

Stack describeStack(const HostBytes& bytes) {
    TiffFile tiff(bytes.span());
    Stack stack{.page = layoutOfPage(tiff)};
    Header& header = stack.header;
    header = {.format = "tiff", .spec = stack.page.spec()};

    listPages(tiff, bytes.size(), stack);
    tiff.seekPage(stack.pages[0].directory);
    const std::int64_t listed = std::ssize(stack.pages);
    const auto [images, channels, frames] = readDescription(tiff, stack.page, listed, header);
    // Past 4 GB, ImageJ writes one directory and lets the other pages follow the first. So can tifffile.
    stack.unlisted = images != listed;
    if (stack.unlisted && (listed > 1 || !stack.pages[0].start || images < 1))
        throw Error(fmt::format("it claims {} images, but has {}", images, listed));
    header.setChannels(channels);
    const std::int64_t slices = images / channels;
    if (images % channels != 0 || frames < 1 || slices % frames != 0)
        throw Error(
            fmt::format("its {} images do not make {} channels and {} frames", images, channels, frames));
    stack.pagesPerSlice = static_cast<int>(channels);
    header.setAxes(
        std::array{stack.page.extent().width, stack.page.extent().height, slices / frames, frames});
    return stack;
}

/// The distance between pages, if all lie uncompressed and evenly.
std::optional<Bytes> evenStride(const Stack& stack) {
    const std::vector<Page>& pages = stack.pages;
    if (!std::ranges::all_of(pages, [](const Page& page) { return page.start.has_value(); }))
        return std::nullopt;
    const Bytes stride = pages.size() > 1 ? *pages[1].start - *pages[0].start : stack.page.end();
    for (std::size_t i = 1; i < pages.size(); ++i)
        if (*pages[i].start - *pages[i - 1].start != stride)
            return std::nullopt;
    return stride >= stack.page.end() ? std::optional(stride) : std::nullopt;
}

/// Copies `count` pieces that lie together to places `stride` apart.
void spread(const std::byte* from, std::byte* to, std::int64_t count, Bytes piece, Bytes stride) {
    if (piece == stride)
        std::copy_n(from, (piece * count).count(), to);
    else
        for (std::int64_t i = 0; i < count; ++i)
            std::copy_n(from + (piece * i).count(), piece.count(), to + (stride * i).count());
}

/// Decodes the current page's strips or tiles. `to` is the page's first channel in a dense slice.
void decodePage(const TiffFile& tiff, const Layout& slice, const Layout& page, std::byte* to) {
    TIFF* handle = tiff.get();
    const auto [width, height, depth] = page.extent();
    const bool tiled = TIFFIsTiled(handle);
    const std::int64_t blockWidth = tiled ? tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::int64_t blockHeight =
        tiled ? tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::int64_t>(tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const int planes = isPlanar(tiff) ? page.type().channels : 1;
    const Layout block =
        Layout::dense({blockWidth, blockHeight, 1}, {page.type().scalar, page.type().channels / planes});
    const bool inPlace = !tiled && block.type() == slice.type();
    std::optional<DecodeBuffer> scratch;
    if (!inPlace)
        scratch.emplace(block.end());

    const std::int64_t across = divideUp(width, blockWidth),
                       perPlane = across * divideUp(height, blockHeight);
    for (std::int64_t index = 0; index < perPlane * planes; ++index) {
        const std::int64_t x = index % across * blockWidth, y = index % perPlane / across * blockHeight;
        const std::int64_t rows = std::min(blockHeight, height - y);
        const tmsize_t size = (block.pitch() * rows).count();
        std::byte* corner =
            to + (slice.address({x, y, 0}) + block.type().size() * (index / perPlane)).count();
        std::byte* decoded = inPlace ? corner : scratch->writable().data();
        if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle, index, decoded, size) != size)
            tiff.fail();
        for (std::int64_t row = 0; row < rows && !inPlace; ++row)
            spread(decoded + (block.pitch() * row).count(), corner + (slice.pitch() * row).count(),
                   std::min(blockWidth, width - x), block.type().size(), slice.type().size());
    }
}

/// Decodes the images of some slices, counted through all frames, into the dense volume at `voxels`.
void decodeSlices(const Stack& stack, const HostBytes& bytes, std::int64_t begin, std::int64_t end,
                  std::byte* voxels, Progress& progress) {
    const Layout volume(stack.header.spec);
    const Bytes piece = stack.page.type().size();
    TiffFile tiff(bytes.span());
    for (std::int64_t slice = begin; slice < end; ++slice) {
        for (int channel = 0; channel < stack.pagesPerSlice; ++channel) {
            const std::int64_t image = slice * stack.pagesPerSlice + channel;
            std::byte* to = voxels + (volume.slicePitch() * slice + piece * channel).count();
            if (stack.unlisted) {
                const Bytes from = *stack.pages[0].start + stack.page.end() * image;
                spread(&bytes.span()[from.count()], to, stack.page.extent().voxels(), piece,
                       volume.type().size());
            } else {
                tiff.seekPage(stack.pages[image].directory);
                decodePage(tiff, volume, stack.page, to);
            }
        }
        progress.advance(1);
    }
}

SharedBytes decodeStack(const Stack& stack, const HostBytes& bytes, Progress& progress) {
    const auto buffer = std::make_shared<DecodeBuffer>(stack.header.payloadSize());
    const std::int64_t slices = stack.header.spec.extent->depth * stack.header.frames;
    progress.begin("Decoding", slices);
    parallelFor(slices, divideUp(slices, std::int64_t{8} * coreCount()),
                [&](std::int64_t begin, std::int64_t end) {
                    decodeSlices(stack, bytes, begin, end, buffer->writable().data(), progress);
                });
    bytes.verify();
    return buffer;
}

} // namespace

VolumeFile readTiffStack(const std::filesystem::path& path, const SharedBytes& bytes, Progress& progress) {
    Stack stack = describeStack(*bytes);
    Header& header = stack.header;
    const Bytes size = header.payloadSize();
    const std::int64_t images = size / stack.page.end();
    const std::optional<Bytes> stride = evenStride(stack);
    const Bytes end = stride ? *stack.pages[0].start + *stride * (images - 1) + stack.page.end() : Bytes(0);
    if (end > bytes->size())
        throw Error(fmt::format("its {} of {} end at byte {}, but the file has {}", counted(images, "page"),
                                describe(stack.page), grouped(end.count()), grouped(bytes->size().count())));

    if (stride && stack.pagesPerSlice == 1) {
        // Microscopes that list only the first page say how many follow in tags of their own.
        if (const Bytes rest = bytes->size() - end; images == 1 && rest >= std::max(*stride, Bytes(1 << 16)))
            header.caveat =
                fmt::format("has {} after its only page, which are not read.", counted(rest.count(), "byte"));
        header.spec.slicePitch = stride;
        VolumeFile file = describedBy(header, path, *stack.pages[0].start);
        file.bytes = firstBytes(bytes, end);
        return file;
    }
    // libtiff decodes to the machine's byte order.
    if (!stack.unlisted)
        header.spec.endian = Endian::Little;
    VolumeFile file = describedBy(header, path, Bytes(0));
    file.bytes = decodeStack(stack, *bytes, progress);
    return file;
}

} // namespace pitchlens
