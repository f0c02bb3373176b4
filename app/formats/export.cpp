#include "app/formats/export.h"

#include "app/formats/decode.h"
#include "app/formats/format.h"
#include "app/formats/header_writer.h"
#include "app/formats/voxel_writer.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"

#include <algorithm>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

void checkBox(const Box& box, Extent whole) {
    for (const Axis axis : allAxes)
        if (box.pos[axis] < 0 || box.extent[axis] < 1 || box.extent[axis] > whole[axis] - box.pos[axis])
            throw Error(fmt::format("a box of {} at {} does not lie inside the volume of {}", box.extent,
                                    box.pos, whole));
}

/// Whether the name promises nothing that exportVolume() does not write.
bool isWritable(const fs::path& output) {
    constexpr std::string_view foreign[] = {".bz2", ".dcm", ".gz", ".h5",  ".hdf5", ".hdr", ".jpg", ".mat",
                                            ".npz", ".png", ".pt", ".vti", ".vtk",  ".xz",  ".zip", ".zst"};
    const Format format = formatNamed(output);
    return (format == Format::Raw || format == Format::Nrrd || format == Format::Npy) &&
           std::ranges::count(foreign, lowerCase(output.extension().string())) == 0;
}

/// The user named only the header, so a data file that is not that header's own must not be lost.
void refuseToReplaceStranger(const fs::path& header, const fs::path& data) {
    std::error_code error;
    if (!fs::exists(data, error))
        return;
    std::vector<std::string> names;
    try {
        names = parseNrrd(asText(mapFile(header)->span())).payload.files;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a header that is missing or faulty names none.
    }
    if (names.size() != 1 || !fs::equivalent(header.parent_path() / names[0], data, error))
        throw Error(
            fmt::format("cannot write {}: its voxels would replace {}", header.string(), data.string()));
}

} // namespace

void refuseToOverwrite(const VolumeFile& input, const fs::path& output) {
    refuseToOverwrite(input.path, output);
    for (const fs::path& data : input.dataFiles)
        refuseToOverwrite(data, output);
}

Layout exportedLayout(const VolumeFile& file, const fs::path& output, const ExportOptions& options) {
    const Box box = options.box.value_or(Box{{}, file.layout.extent()});
    checkBox(box, file.layout.extent());
    const Layout written({.extent = box.extent, .type = file.layout.type(), .pitch = options.pitch});
    if (!isWritable(output))
        throw Error(
            fmt::format("cannot write {}: pitchlens writes .raw, .npy, .nrrd and .nhdr", output.string()));
    if (formatNamed(output) == Format::Npy && written.paddingBytes() > Bytes(0))
        throw Error("a .npy file has no pitch: write raw or NRRD");
    return written;
}

Layout exportVolume(const VolumeFile& file, const fs::path& output, const ExportOptions& options,
                    Progress& progress) {
    const Layout written = exportedLayout(file, output, options);
    const Voxel corner = options.box ? options.box->pos : Voxel{};
    const Format format = formatNamed(output);
    Header header{.spec = written.spec(),
                  .frames = options.frame ? 1 : file.frames,
                  .spacing = file.spacing,
                  .scale = file.scale};

    const bool detached = extensionOf(output) == ".nhdr";
    const fs::path dataPath = detached ? fs::path(output).replace_extension(".raw") : output;
    refuseToOverwrite(file, output);
    refuseToOverwrite(file, dataPath);
    if (detached)
        refuseToReplaceStranger(output, dataPath);
    AtomicFile data(dataPath);
    std::optional<AtomicFile> headerFile;
    if (detached) {
        header.payload.files = {dataPath.filename().string()};
        headerFile.emplace(output).write(nrrdText(header));
    } else if (format != Format::Raw) {
        data.write(format == Format::Npy ? npyText(header) : nrrdText(header));
    }

    data.reserve(header.payloadSize());
    progress.begin("Writing", header.payloadSize().count());
    VoxelWriter writer(data, written, progress);
    for (std::int64_t index = 0; index < header.frames; ++index)
        writer.add(file.frame(options.frame.value_or(index)), corner);
    writer.flush();
    file.bytes->verify();
    data.commit();
    if (headerFile)
        headerFile->commit();
    return written;
}

std::string obstacleToDetachedHeader(const VolumeFile& file) {
    if (file.format != "raw")
        return "the file has a header already";
    const Bytes needed =
        file.layout.offset() + (file.layout.paddedEnd() - file.layout.offset()) * file.frames;
    if (file.bytes->size() < needed)
        return fmt::format("NRRD needs {}, padding included, but the file has {}",
                           counted(needed.count(), "byte"), grouped(file.bytes->size().count()));
    return {};
}

void saveDetachedHeader(const VolumeFile& file, const fs::path& output) {
    if (const std::string obstacle = obstacleToDetachedHeader(file); !obstacle.empty())
        throw Error(fmt::format("cannot write {}: {}", output.string(), obstacle));
    refuseToOverwrite(file, output);
    Header header{.spec = file.layout.spec(), .frames = file.frames, .spacing = file.spacing};
    header.spec.offset.reset();
    const SharedBytes onDisk = mapFile(file.path);
    const bool zipped = isGzip(onDisk->span()) && onDisk->size() != file.bytes->size();
    const fs::path data =
        fs::proximate(fs::absolute(file.path).parent_path(), fs::absolute(output).parent_path());
    header.payload = {.encoding = zipped ? Encoding::Deflate : Encoding::Raw,
                      .files = {(data / file.path.filename()).lexically_normal().string()},
                      .skip = file.layout.offset()};
    AtomicFile out(output);
    out.write(nrrdText(header));
    out.commit();
}

} // namespace pitchlens
