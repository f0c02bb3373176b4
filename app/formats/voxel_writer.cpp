#include "app/formats/voxel_writer.h"

#include "gpu/layout/error.h"
#include "gpu/layout/text.h"

#include <algorithm>
#include <utility>

namespace pitchlens {
namespace {

/// Small enough to stay in the cache between being gathered and being written.
constexpr Bytes chunkSize{1 << 19};

/// Copies `count` scalars, which lie a given distance apart on each side.
template <class Codec, Endian endian>
void copyScalars(const std::byte* from, std::int64_t fromStep, std::byte* to, std::int64_t toStep,
                 std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
        const auto bits = Codec::loadBits(from + i * fromStep, endian);
        std::memcpy(to + i * toStep, &bits, sizeof bits);
    }
}

} // namespace

VoxelWriter::VoxelWriter(AtomicFile& output, const Layout& written, Progress& progress)
    : output_(output), written_(written), progress_(progress), chunk_(chunkSize.count()) {}

void VoxelWriter::add(const HostVolume& volume, Voxel corner) {
    const Layout& source = volume.layout;
    const auto [width, height, depth] = written_.extent();
    const Bytes end =
        source.address({corner.x, corner.y + height - 1, corner.z + depth - 1}) + written_.rowBytes();
    if (end > volume.bytes->size())
        throw Error(fmt::format("the voxels to write end at byte {}, but there are only {}",
                                grouped(end.count()), grouped(volume.bytes->size().count())));
    const Bytes stride = height == 1 ? source.slicePitch() : source.pitch();
    const std::int64_t slicesAtOnce = stride * height == source.slicePitch() ? depth : 1;
    for (std::int64_t z = 0; z < depth; z += slicesAtOnce) {
        const Bytes first = source.address({corner.x, corner.y, corner.z + z});
        addRows({&volume.bytes->span()[first.count()], source.endian(), height * slicesAtOnce,
                 written_.rowBytes(), stride});
    }
}

void VoxelWriter::flush() {
    output_.write(std::span(chunk_).first(used_.count()));
    progress_.advance(std::exchange(used_, Bytes(0)).count());
}

void VoxelWriter::addRows(Rows rows) {
    const Bytes pitch = written_.pitch();
    if (rows.stride == rows.size && pitch == rows.size)
        return addLongRow({rows.first, rows.endian, 1, rows.size * rows.count});
    for (std::int64_t left = rows.count; left > 0; left -= rows.count) {
        if (pitch > chunkSize) {
            rows.count = 1;
            addLongRow(rows);
        } else {
            rows.count = roomFor(left, pitch);
            if (pitch > rows.size)
                std::fill_n(&chunk_[used_.count()], (pitch * rows.count).count(), std::byte{});
            copy(rows, pitch);
        }
        rows.first += (rows.stride * rows.count).count();
    }
}

void VoxelWriter::addLongRow(Rows row) {
    const Bytes scalar = sizeOf(written_.type().scalar);
    for (Bytes left = row.size; left > Bytes(0); left -= row.size) {
        row.size = scalar * roomFor(left / scalar, scalar);
        copy(row, row.size);
        row.first += row.size.count();
    }
    for (std::int64_t left = (written_.pitch() - written_.rowBytes()).count(); left > 0;) {
        const std::int64_t zeros = roomFor(left, Bytes(1));
        std::fill_n(&chunk_[used_.count()], zeros, std::byte{});
        used_ += Bytes(zeros);
        left -= zeros;
    }
}

void VoxelWriter::copy(const Rows& rows, Bytes pitch) {
    std::byte* to = &chunk_[used_.count()];
    const std::int64_t fromStep = rows.stride.count(), toStep = pitch.count();
    withCodec(written_.type().scalar, [=]<class Codec>(Codec) {
        constexpr std::int64_t size = sizeof(typename Codec::Bits), narrow = 4;
        const std::int64_t scalars = rows.size.count() / size;
        const bool swap = rows.endian == Endian::Big;
        // Narrow rows go column by column, since starting on a row costs more than copying it.
        if (scalars <= narrow) {
            for (std::int64_t at = 0; at < scalars * size; at += size)
                (swap ? copyScalars<Codec, Endian::Big>
                      : copyScalars<Codec, Endian::Little>)(rows.first + at, fromStep, to + at, toStep,
                                                            rows.count);
        } else if (swap) {
            for (std::int64_t y = 0; y < rows.count; ++y)
                copyScalars<Codec, Endian::Big>(rows.first + y * fromStep, size, to + y * toStep, size,
                                                scalars);
        } else {
            for (std::int64_t y = 0; y < rows.count; ++y)
                std::memcpy(to + y * toStep, rows.first + y * fromStep, scalars * size);
        }
    });
    used_ += pitch * rows.count;
}

std::int64_t VoxelWriter::roomFor(std::int64_t count, Bytes piece) {
    if (chunkSize - used_ < piece)
        flush();
    return std::min(count, (chunkSize - used_) / piece);
}

} // namespace pitchlens
