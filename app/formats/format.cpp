#include "app/formats/format.h"

#include "app/formats/header_text.h"
#include "gpu/layout/parse.h"

#include <algorithm>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool hasAt(std::string_view file, std::size_t at, std::initializer_list<std::string_view> magics) {
    return at < file.size() && startsWithAny(file.substr(at), magics);
}

/// Whether one of the text's first lines sets one of the fields.
bool setsField(std::string_view start, char separator, std::initializer_list<std::string_view> names) {
    HeaderLines lines(start.substr(0, std::min<std::size_t>(start.find('\0'), 1 << 16)));
    Fields fields;
    while (const auto line = lines.next())
        fields.setFromLine(*line, separator);
    return std::ranges::any_of(names, [&](std::string_view name) { return fields.has(name); });
}

} // namespace

fs::path withoutGz(const fs::path& path) {
    return lowerCase(path.extension().string()) == ".gz" ? fs::path(path).replace_extension() : path;
}

std::string extensionOf(const fs::path& path) {
    return lowerCase(withoutGz(path).extension().string());
}

Format formatNamed(const fs::path& path) {
    using enum Format;
    constexpr std::pair<std::string_view, Format> extensions[] = {
        {".nrrd", Nrrd}, {".nhdr", Nrrd}, {".mhd", MetaImage}, {".mha", MetaImage},
        {".npy", Npy},   {".nii", Nifti}, {".mrc", Mrc},       {".mrcs", Mrc},
        {".ccp4", Mrc},  {".tif", Tiff},  {".tiff", Tiff}};
    const std::string extension = extensionOf(path);
    for (const auto& [known, format] : extensions)
        if (extension == known)
            return format;
    return Raw;
}

Format formatOf(std::string_view start, const fs::path& path) {
    start = start.substr(0, 1 << 16);
    if (lowerCase(withoutByteOrderMark(start).substr(0, 6)) == "nrrd00")
        return Format::Nrrd;
    if (start.starts_with("\x93NUMPY"))
        return Format::Npy;
    if (startsWithAny(start, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}))
        return Format::Tiff;
    // The first word is the header's size: 348 or 540, in either byte order.
    if (startsWithAny(start, {"\x5C\x01\0\0"sv, "\0\0\x01\x5C"sv}) &&
        (hasAt(start, 344, {"n+1", "ni1"}) || extensionOf(path) == ".hdr" ||
         formatNamed(path) == Format::Nifti))
        return Format::Nifti;
    if (startsWithAny(start, {"\x1C\x02\0\0"sv, "\0\0\x02\x1C"sv}) && hasAt(start, 4, {"n+2", "ni2"}))
        return Format::Nifti;
    if (hasAt(start, 208, {"MAP ", "MAP\0"sv}) || formatNamed(path) == Format::Mrc)
        return Format::Mrc;
    if (setsField(start, '=', {"ObjectType", "ElementDataFile", "NDims", "DimSize"}))
        return Format::MetaImage;
    return setsField(start, ':', {"ObjectFileName", "RawFile"}) ? Format::Dat : Format::Raw;
}

std::string_view name(Format format) {
    constexpr std::string_view names[] = {"raw",   "NRRD",  "MetaImage", ".dat",
                                          "NumPy", "NIfTI", "MRC",       "TIFF"};
    return names[static_cast<int>(format)];
}

Header parseHeader(Format format, std::string_view file, const fs::path& path) {
    const std::string_view start = file.substr(0, 256);
    const bool isText = format == Format::Nrrd || format == Format::MetaImage || format == Format::Dat;
    if (isText && trimmed(start.substr(0, start.find('\n'))).find('\r') != std::string_view::npos)
        throw Error("its lines end in a lone CR: save it with LF or CRLF");
    switch (format) {
    case Format::Nrrd: return parseNrrd(file);
    case Format::MetaImage: return parseMetaImage(file);
    case Format::Dat: return parseDat(file);
    case Format::Npy: return parseNpy(file);
    case Format::Mrc: return parseMrc(file);
    default: {
        fs::path image = withoutGz(path).filename();
        return parseNifti(file,
                          image.replace_extension(image.extension() == ".HDR" ? ".IMG" : ".img").string());
    }
    }
}

} // namespace pitchlens
