#include "gpu/record/snapshots.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

namespace pitchlens::record {
namespace {

namespace fs = std::filesystem;

constexpr Bytes chunk{16 << 20}, headerSize{512};

/// No call tells a pitched allocation's type. Without a hint from a kernel, floats are the best guess.
ElementType typeOf(const LiveAllocation& allocation) {
    const ElementType guess = allocation.type.value_or(ElementType{ScalarType::F32});
    return allocation.rowBytes % guess.size() == Bytes(0) ? guess : ElementType{};
}

std::string headerOf(const LiveAllocation& a) {
    const auto numbers = [](std::int64_t x, std::int64_t y, std::int64_t z) {
        return std::to_string(x) + ' ' + std::to_string(y) + ' ' + std::to_string(z);
    };
    const ElementType type = typeOf(a);
    std::string header =
        "NRRD0004\ntype: uint8\ndimension: 3\nsizes: " + numbers(a.pitch.count(), a.height, a.depth) +
        "\nendian: little\nencoding: raw\npitchlens_dump:=1\npitchlens_dims:=" +
        numbers(a.rowBytes / type.size(), a.height, a.depth) + "\npitchlens_type:=" + name(type) +
        "\npitchlens_pitch:=" + std::to_string(a.pitch.count()) +
        "\npitchlens_slice_pitch:=" + std::to_string((a.pitch * a.height).count()) + "\n#";
    header.resize(headerSize.count() - 2, ' ');
    return header + "\n\n";
}

bool writeAll(const Descriptor& file, const void* bytes, Bytes size) {
    return writeWithinLimit(file.get(), bytes, size.count()) == size.count();
}

} // namespace

std::int64_t Snapshots::requested(const Step& step) {
    std::int64_t wanted = 0;
    for (std::size_t i = 0; i < timesSeen_.size(); ++i) {
        const SnapshotRequest& request = settings_.requests[i];
        if (!request.names(step.callName()) && !(step.launch && request.names(step.launch->kernel)))
            continue;
        const std::int64_t count = ++timesSeen_[i];
        if (request.occurrences.empty() || std::ranges::count(request.occurrences, count) > 0)
            wanted = count;
    }
    return wanted;
}

bool Snapshots::firstTime(const Site& site, std::string_view reason) {
    return enabled() && asked_.insert(std::to_string(site.id).append(reason)).second;
}

bool Snapshots::hasRoomFor(const LiveAllocation& allocation) {
    return hasRoomFor(headerSize + *allocation.size);
}

bool Snapshots::hasRoomFor(Bytes size) {
    if (!enabled())
        return false;
    const fs::path folder = settings_.snapshotFolder();
    std::error_code ignored; // A folder that cannot be made or read shows when the file is written.
    const auto now = std::chrono::steady_clock::now();
    if (now - measured_ > std::chrono::milliseconds(100)) {
        spent_ = Bytes(0);
        for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored))
            spent_ += Bytes(std::max<std::int64_t>(static_cast<std::int64_t>(file.file_size(ignored)), 0));
        measured_ = std::chrono::steady_clock::now();
    }
    const bool fits = spent_ + size <= settings_.snapshotBudget;
    if (!fits)
        log_.skip(
            "some snapshots were not saved, since they would exceed the budget: raise --snapshot-budget");
    return fits;
}

std::optional<fs::path> Snapshots::newFile(Bytes size) {
    if (!hasRoomFor(size))
        return std::nullopt;
    const fs::path folder = settings_.snapshotFolder();
    std::error_code ignored;
    spent_ += size;
    fs::create_directory(folder, ignored);
    return folder / ("snapshot-" + std::to_string(getpid()) + '-' + std::to_string(++files_) + ".nrrd");
}

bool Snapshots::writeFile(const fs::path& path, const LiveAllocation& a, const std::byte* held) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file.get() < 0 || !writeAll(file, headerOf(a).data(), headerSize))
        return false;
    if (held != nullptr)
        return writeAll(file, held, *a.size);
    const bool isArray = a.kind == LiveAllocation::Kind::Array;
    const std::int64_t most = std::clamp<std::int64_t>(chunk / a.pitch, 1, a.rows());
    std::vector<std::byte> bytes(static_cast<std::size_t>((a.pitch * most).count()));
    for (std::int64_t row = 0, count = 0; row < a.rows(); row += count) {
        count = std::min(most, isArray ? a.height - row % a.height : a.rows() - row);
        const Rows rows{isArray ? a.start : a.at(a.pitch * row), a.pitch, a.pitch, count};
        errno = EIO;
        const bool read =
            isArray ? driver_.readArray(a.context, rows, row % a.height, row / a.height, bytes.data())
                    : driver_.read(a.context, rows, bytes.data());
        if (!read || !writeAll(file, bytes.data(), a.pitch * count))
            return false;
    }
    return true;
}

void Snapshots::attach(Entry& entry, Snapshot snapshot, const fs::path& path, bool written) {
    if (written) {
        snapshot.file = path.parent_path().filename() / path.filename();
        entry.step.recorded.snapshots.push_back(std::move(snapshot));
    } else {
        const std::string cause = std::strerror(errno);
        unlink(path.c_str());
        log_.skip("a snapshot could not be saved: " + cause);
    }
}

std::vector<std::byte> Snapshots::hold(const LiveAllocation& a) {
    std::vector<std::byte> bytes(static_cast<std::size_t>(a.size->count()));
    if (!driver_.read(a.context, {a.start, a.pitch, a.pitch, a.rows()}, bytes.data()))
        bytes.clear();
    return bytes;
}

void Snapshots::saveHeld(Entry& entry, const SharedAllocation& allocation,
                         const std::vector<std::byte>& bytes) {
    if (const auto path = bytes.empty() ? std::nullopt : newFile(headerSize + *allocation->size))
        attach(entry, {.buffer = allocation->name(), .before = true}, *path,
               writeFile(*path, *allocation, bytes.data()));
}

void Snapshots::save(Entry& entry, const SharedAllocation& allocation, std::int64_t requestedOccurrence) {
    const auto isThis = [&](const Snapshot& taken) {
        return taken.buffer == allocation->name() && !taken.before;
    };
    if (allocation->pitch == Bytes(0) || std::ranges::any_of(entry.step.recorded.snapshots, isThis))
        return;
    if (const auto path = newFile(headerSize + *allocation->size)) {
        attach(entry,
               {.buffer = allocation->name(),
                .requested = requestedOccurrence > 0,
                .occurrence = requestedOccurrence},
               *path, writeFile(*path, *allocation, nullptr));
        if (allocation->name() != entry.step.name)
            entry.use(allocation);
    }
}

void Snapshots::adopt(Entry& entry, const std::string& buffer, const fs::path& dump) {
    std::error_code error;
    const auto size = static_cast<std::int64_t>(fs::file_size(dump, error));
    if (const auto path = error ? std::nullopt : newFile(Bytes(size))) {
        const bool copied = fs::copy_file(dump, *path, error);
        errno = error.value();
        attach(entry, {.buffer = buffer, .requested = true}, *path, copied);
    }
}

} // namespace pitchlens::record
