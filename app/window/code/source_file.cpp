#include "app/window/code/source_file.h"

#include "app/source/limits.h"
#include "gpu/host/as_text.h"
#include "gpu/host/atomic_file.h"
#include "gpu/host/host_bytes.h"
#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"

#include <QByteArray>

namespace pitchlens {
namespace {

constexpr std::string_view mark = "\xEF\xBB\xBF";

std::string bytesOf(const std::filesystem::path& path) {
    const SharedBytes bytes = mapFile(path);
    if (bytes->span().size() > source::limits::textBytes)
        throw Error(fmt::format("cannot open {}: source may be up to {}", path.string(),
                                humanSize(Bytes(source::limits::textBytes))));
    return std::string(asText(bytes->span()));
}

std::string replaced(const std::string& text, const char* from, const char* to) {
    return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

} // namespace

SourceFile SourceFile::read(const std::filesystem::path& path) {
    SourceFile file{.name = path.filename(), .path = path, .onDisk = bytesOf(path)};
    if (file.onDisk.find('\0') != std::string::npos)
        throw Error(fmt::format("cannot open {}: it has zero bytes, as a UTF-16 file does; save it as UTF-8",
                                path.string()));
    file.crlf = file.onDisk.find("\r\n") != std::string::npos;
    file.byteOrderMark = file.onDisk.starts_with(mark);
    file.text = replaced(file.onDisk.substr(file.byteOrderMark ? mark.size() : 0), "\r\n", "\n");
    return file;
}

bool SourceFile::hasSourceName(const std::filesystem::path& path) {
    const std::string ending = lowerCase(path.extension().string()) + " ";
    return ending.size() > 1 &&
           std::string_view(".cu .cuh .c .cc .cpp .cxx .h .hpp .inl ").find(ending) != std::string_view::npos;
}

std::string SourceFile::encoded() const {
    return std::string(byteOrderMark ? mark : "") + (crlf ? replaced(text, "\n", "\r\n") : text);
}

void SourceFile::save() {
    std::error_code gone;
    if (std::filesystem::exists(path, gone) && bytesOf(path) != onDisk)
        throw Error(
            fmt::format("{} has changed since it was opened, so it was not replaced. Use Save As.", name));
    saveAs(std::filesystem::path(path));
}

void SourceFile::saveAs(const std::filesystem::path& to) {
    AtomicFile file(to);
    file.write(encoded());
    file.commit();
    path = to;
    name = to.filename();
    onDisk = encoded();
}

} // namespace pitchlens
