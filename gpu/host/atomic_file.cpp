#include "gpu/host/atomic_file.h"

#include "gpu/layout/error.h"

#include <fmt/core.h>

#include <cstring>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

/// A device, a pipe, or whatever the shell has opened: "/dev/stdout >> all.raw" must add to that file.
bool isStream(const fs::path& path) {
    std::error_code error;
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
           (fs::exists(path, error) && !fs::is_regular_file(path, error));
}

/// A symbolic link stays, and its target is replaced.
fs::path target(const fs::path& path) {
    std::error_code error;
    return fs::is_symlink(path, error) && fs::is_regular_file(path, error) ? fs::canonical(path, error)
                                                                           : path;
}

constexpr const char* ownDescriptors = "/proc/self/fd/";

} // namespace

AtomicFile::AtomicFile(const fs::path& path)
    : path_(isStream(path) ? path : target(path)),
      draftPath_(path_.parent_path() / fmt::format(".pitchlens-{:08x}.part", std::random_device{}())),
      file_(isStream(path) ? open(path.c_str(), O_WRONLY | O_CLOEXEC | O_APPEND) : openDraft()) {
    if (file_.get() < 0)
        fail();
    if (struct stat earlier = {}; draft_ != Draft::None && stat(path_.c_str(), &earlier) == 0)
        fchmod(file_.get(), earlier.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
    if (draft_ == Draft::Named)
        unlink(draftPath_.c_str());
}

int AtomicFile::openDraft() {
    const fs::path folder = path_.parent_path() / ".";
    const int unnamed =
        access(ownDescriptors, X_OK) == 0 ? open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666) : -1;
    draft_ = unnamed >= 0 ? Draft::Unnamed : Draft::Named;
    return unnamed >= 0 ? unnamed : open(draftPath_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
}

void AtomicFile::reserve(Bytes size) {
    // ext4 writes a draft out before it replaces a file, so that a power cut cannot lose both. It does not do
    // so for space that was reserved.
    if (draft_ == Draft::None || access(path_.c_str(), F_OK) == 0)
        return;
    // Any other failure only means that the file system cannot do it.
    if (fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, lseek(file_.get(), 0, SEEK_CUR), size.count()) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        fail();
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
        if (written >= 0)
            bytes = bytes.subspan(written);
        else if (errno != EINTR)
            fail();
    }
}

void AtomicFile::commit() {
    // Network file systems report a full disk only when a descriptor is closed.
    if (close(dup(file_.get())) != 0)
        fail();
    // A link cannot replace a file, so the draft takes a name of its own first.
    if (draft_ == Draft::Unnamed) {
        const std::string self = ownDescriptors + std::to_string(file_.get());
        if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draftPath_.c_str(), AT_SYMLINK_FOLLOW) != 0)
            fail();
        draft_ = Draft::Named;
    }
    if (draft_ == Draft::Named && rename(draftPath_.c_str(), path_.c_str()) != 0)
        fail();
    draft_ = Draft::None;
}

void AtomicFile::fail() const {
    throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void refuseToOverwrite(const fs::path& input, const fs::path& output) {
    if (std::error_code error; fs::equivalent(input, output, error))
        throw Error(fmt::format("cannot write {}: it is one of the inputs", output.string()));
}

} // namespace pitchlens
