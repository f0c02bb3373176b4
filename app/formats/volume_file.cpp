#include "app/formats/volume_file.h"

#include "app/formats/decode.h"
#include "app/formats/file_name.h"
#include "app/formats/format.h"
#include "app/formats/header_text.h"
#include "app/formats/payload.h"
#include "app/formats/raw_file.h"
#include "app/formats/size_fit.h"
#include "app/formats/tiff_stack.h"
#include "gpu/layout/text.h"

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

/// Runs one stage of reading, and has its errors name the file.
template <class Stage>
auto reading(const fs::path& path, std::string_view as, Stage stage) {
    try {
        return stage();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read {} as {}: {}", path.string(), as, error.what()));
    }
}

/// The layout that the user and the name give between them, if it is whole.
std::optional<Layout> declaredLayout(const fs::path& path, Bytes size, const LayoutSpec& stated) {
    try {
        return Layout(stated.over(layoutInName(path.filename().string(), size, stated)));
    } catch (const Error&) {
        return std::nullopt;
    }
}

SharedBytes unpacked(const fs::path& path, const SharedBytes& zipped, const LayoutSpec& stated,
                     Progress& progress) {
    const std::string start = gunzipStart(zipped->span());
    const Format format = formatOf(start, path);
    Bytes expected;
    if (format == Format::Nifti || format == Format::Mrc || format == Format::Npy) {
        if (const Header header = parseHeader(format, start, path); header.payload.files.empty())
            expected = header.payload.start + header.payloadSize();
    } else if (const auto layout = declaredLayout(path, Bytes(0), stated)) {
        expected = layout->end();
    }
    return gunzip(zipped, expected, progress);
}

VolumeFile openHeaded(Format format, const fs::path& path, const SharedBytes& bytes, Progress& progress) {
    return reading(path, name(format), [&] {
        return format == Format::Tiff
                   ? readTiffStack(path, bytes, progress)
                   : loadPayload(parseHeader(format, asText(bytes->span()), path), path, bytes, progress);
    });
}

/// Opens a data file through `beside`, if that is a header which names it.
std::optional<VolumeFile> openThrough(const fs::path& beside, const fs::path& path, Progress& progress) {
    std::error_code error;
    if (beside == path || !fs::is_regular_file(beside, error))
        return std::nullopt;
    const SharedBytes bytes = beside.extension() == ".gz" ? openBytes(beside, progress) : mapFile(beside);
    const std::string_view text = asText(bytes->span());
    const Format format = formatOf(text, beside);
    if (format == Format::Raw || format == Format::Tiff)
        return std::nullopt;
    const Header header = reading(beside, name(format), [&] { return parseHeader(format, text, beside); });
    const std::vector<std::string>& names = header.payload.files;
    if (names.size() != 1 ||
        !fs::equivalent(findDataFile(beside.parent_path() / names[0], header), path, error))
        return std::nullopt;
    VolumeFile file = openHeaded(format, beside, bytes, progress);
    file.path = path;
    file.dataFiles = {beside};
    return file;
}

/// Opens a data file through a header beside it, such as scan.mhd for scan.raw or scan.raw.gz. A faulty
/// header is an error only if it is `needed`.
std::optional<VolumeFile> openByNeighbour(const fs::path& path, bool needed, Progress& progress) {
    try {
        for (const char* extension : {".nhdr", ".mhd", ".dat", ".hdr", ".hdr.gz"})
            for (const fs::path& beside :
                 {withoutGz(path).replace_extension(extension), fs::path(path).replace_extension(extension),
                  fs::path(path) += extension})
                if (auto file = openThrough(beside, path, progress))
                    return file;
    } catch (const Error&) {
        if (needed)
            throw;
    }
    return std::nullopt;
}

VolumeFile withStated(VolumeFile file, const LayoutSpec& stated) {
    if (const Layout layout(stated.over(file.layout.spec())); layout != file.layout) {
        const bool sameSize =
            layout.offset() == file.layout.offset() && layout.paddedEnd() == file.layout.paddedEnd();
        file.layout = layout;
        if (!sameSize)
            checkSize(file);
    }
    return file;
}

VolumeFile openAny(const fs::path& path, const LayoutSpec& stated, WhenUnknown unknown, Progress& progress) {
    SharedBytes bytes = mapFile(path);
    const auto declared = declaredLayout(path, bytes->size(), stated);
    // With a layout, an empty file is just a dump that has not been written yet.
    if (bytes->size() == Bytes(0) && !declared)
        throw Error(fmt::format("{} is empty", path.string()));
    const bool allStated = stated.extent && stated.type, namedRaw = formatNamed(path) == Format::Raw;
    // Voxels may spell any magic by chance, but hardly at the very size that was declared.
    const bool asDeclared = namedRaw && declared && fits(*declared, bytes->size());
    // A header wins over the name, which seldom gives the byte order and never the spacing.
    if (!allStated && namedRaw && (asDeclared || formatOf(asText(bytes->span()), path) == Format::Raw))
        if (auto file = openByNeighbour(path, !declared && !isGzip(bytes->span()), progress))
            return withStated(std::move(*file), stated);
    if (asDeclared)
        return openRaw(path, bytes, stated, unknown);

    if (isGzip(bytes->span()))
        bytes = reading(path, "gzip", [&] { return unpacked(path, bytes, stated, progress); });
    if (const Format format = formatOf(asText(bytes->span()), path); format != Format::Raw)
        return withStated(openHeaded(format, path, bytes, progress), stated);
    if (!namedRaw && !allStated)
        throw Error(fmt::format("cannot read {} as {}: it starts with {}", path.string(),
                                name(formatNamed(path)), excerpt(asText(bytes->span()).substr(0, 16))));
    return openRaw(path, bytes, stated, unknown);
}

} // namespace

HostVolume VolumeFile::frame(std::int64_t index) const {
    if (index < 0 || index >= frames)
        throw Error(
            fmt::format("there is no frame {}: {} has {}", index, path.string(), counted(frames, "frame")));
    LayoutSpec spec = layout.spec();
    spec.offset = layout.offset() + frameStride * index;
    return {bytes, Layout(spec)};
}

VolumeFile openVolume(const fs::path& path, const LayoutSpec& stated, Misfit misfit, Progress& progress,
                      WhenUnknown unknown) {
    VolumeFile file = openAny(path, stated, unknown, progress);
    file.stated = stated;
    if (misfit == Misfit::Refuse && !file.misfit.empty())
        throw Error(file.misfit);
    return file;
}

SharedBytes openBytes(const fs::path& path, Progress& progress) {
    const SharedBytes bytes = mapFile(path);
    return isGzip(bytes->span()) ? reading(path, "gzip", [&] { return gunzip(bytes, Bytes(0), progress); })
                                 : bytes;
}

} // namespace pitchlens
