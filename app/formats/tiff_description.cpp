#include "app/formats/tiff_description.h"

#include "app/formats/header_text.h"
#include "gpu/layout/parse.h"

#include <fmt/core.h>

#include <array>

namespace pitchlens {
namespace {

/// The text from after `opening` up to `closing`, or none.
std::string_view between(std::string_view text, std::string_view opening, char closing) {
    const std::size_t at = text.find(opening);
    if (at == std::string_view::npos)
        return {};
    text.remove_prefix(at + opening.size());
    return text.substr(0, text.find(closing));
}

ImageCounts readImageJ(const TiffFile& tiff, std::string_view description, const Layout& page,
                       std::int64_t pages, Header& header) {
    Fields fields;
    for (HeaderLines lines(description); const auto line = lines.next();)
        fields.setFromLine(*line, '=');
    header.setSpacing(std::array{asWritten(1 / tiff.tag<float>(TIFFTAG_XRESOLUTION)),
                                 asWritten(1 / tiff.tag<float>(TIFFTAG_YRESOLUTION)),
                                 fields.number("spacing", 1)});
    if (fields.number("cf", -1) == 0) // A straight line.
        header.setScale(fields.number("c1", 1), fields.number("c0", 0));
    return {.images = fields.integer("images", pages),
            .channels = page.type().channels > 1 ? 1 : fields.integer("channels", 1),
            .frames = fields.integer("frames", 1)};
}

/// tifffile records the array's shape, slowest axis first: {"shape": [2, 5, 19, 37]}.
ImageCounts readShape(std::string_view description, const Layout& page, std::int64_t pages) {
    const auto words = split(between(description, "\"shape\": [", ']'), ", ");
    const std::int64_t perPage = page.extent().voxels() * page.type().channels;
    std::int64_t scalars = 1, depth = 1;
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
        const std::int64_t size = integerIn(*word).value_or(0);
        if (size < 1 || size > Layout::maxSize.count() / scalars)
            return {pages};
        if (scalars == perPage)
            depth = size;
        scalars *= size;
    }
    const std::int64_t images = scalars / perPage;
    // Otherwise the shape is that of the first of several arrays.
    const bool whole = images == pages || description.find("\"truncated\": true") != std::string_view::npos;
    return whole && scalars % perPage == 0 ? ImageCounts{.images = images, .frames = images / depth}
                                           : ImageCounts{pages};
}

/// OME may put any plane on any page of any file, so the pages stay in the order that they have.
void readOme(std::string_view description, std::int64_t pages, Header& header) {
    const auto attribute = [&](std::string_view name) {
        return between(description, fmt::format(" {}=\"", name), '"');
    };
    const auto length = [&](std::string_view name) { return numberIn(attribute(name)).value_or(1); };
    header.setSpacing(std::array{length("PhysicalSizeX"), length("PhysicalSizeY"), length("PhysicalSizeZ")});
    if (const auto depth = integerIn(attribute("SizeZ")); depth && *depth < pages)
        header.caveat =
            fmt::format("is an OME-TIFF of depth {}. All of its {} pages are read as slices, those "
                        "of other channels and times too.",
                        *depth, pages);
}

} // namespace

ImageCounts readDescription(const TiffFile& tiff, const Layout& page, std::int64_t pages, Header& header) {
    const char* tagged = tiff.tag<char*>(TIFFTAG_IMAGEDESCRIPTION);
    const std::string_view description = tagged ? tagged : "";
    if (description.starts_with("ImageJ="))
        return readImageJ(tiff, description, page, pages, header);
    if (description.starts_with('{'))
        return readShape(description, page, pages);
    if (description.find("<OME") != std::string_view::npos)
        readOme(description, pages, header);
    return {pages};
}

} // namespace pitchlens
