#pragma once

#include "gpu/host/atomic_file.h"
#include "gpu/host/host_bytes.h"
#include "gpu/host/progress.h"

namespace pitchlens {

/// Gathers boxes of voxels into chunks of little-endian bytes, and writes each chunk when it is full.
class VoxelWriter {
public:
    /// `written` gives the size of each box, and the pitch that zeros pad its rows to.
    VoxelWriter(AtomicFile& output, const Layout& written, Progress& progress);

    /// Throws an Error if the volume's bytes end before the box does.
    void add(const HostVolume& volume, Voxel corner);
    void flush();

private:
    /// Runs of voxels that lie evenly in the source.
    struct Rows {
        const std::byte* first;
        Endian endian;
        std::int64_t count;
        Bytes size, stride;
    };

    void addRows(Rows rows);
    void addLongRow(Rows row);
    void copy(const Rows& rows, Bytes pitch);
    /// How many of `count` pieces fit in the chunk, which is flushed if none would.
    std::int64_t roomFor(std::int64_t count, Bytes piece);

    AtomicFile& output_;
    Layout written_;
    Progress& progress_;
    std::vector<std::byte> chunk_;
    Bytes used_;
};

} // namespace pitchlens
