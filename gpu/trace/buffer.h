#pragma once

#include "gpu/layout/layout.h"
#include "gpu/trace/trace.h"

namespace pitchlens {

/// A position in CheckResult::buffers.
enum class BufferId : std::uint32_t {};

enum class Memory : std::uint8_t { Pageable, Pinned, Device, Managed, Array };

/// "pinned host memory".
std::string_view name(Memory memory);
/// What an allocating call gives.
Memory memoryFrom(Call call);

struct ByteRange {
    Bytes begin, end;
};

/// One allocation that succeeded.
struct Allocation {
    BufferId id{};
    std::string name;
    Memory memory = Memory::Pageable;
    std::optional<Bytes> size; ///< Padding included. An array's is its dense size.
    std::optional<ElementType> type;
    bool pooled = false; ///< From cudaMallocAsync or cuMemMap, which the driver checks less.
    /// Recorded from cuMemMap or a pool of the program's own. It may lie on the host, and the next mapping
    /// may go on where it ends.
    bool opaque = false;
    StepIndex allocatedAt = 0;
    std::optional<StepIndex> freedAt;
    std::optional<StepIndex> renamedAt; ///< Where a later allocation took its name.
    std::vector<ByteRange>
        registered; ///< The parts that cudaHostRegister has pinned, at the last step checked.

    /// The shape of a pitched allocation or an array. An array is dense, and a height or depth of 0 is 1
    /// here. All are 0 for a linear buffer.
    Bytes rowBytes, pitch;
    std::int64_t height = 0, depth = 0;

    bool freedBefore(StepIndex step) const { return freedAt && *freedAt < step; }
    bool isArray() const { return memory == Memory::Array; }
    bool isPitched() const { return !isArray() && pitch > Bytes(0); }
    bool onHost() const { return memory == Memory::Pageable || memory == Memory::Pinned; }
    bool hasPadding() const { return isPitched() && pitch > rowBytes; }
    Bytes elementSize() const { return type ? type->size() : Bytes(1); }
    /// Of a pitched allocation or an array, in bytes where the type is not known.
    std::optional<Layout> layout() const;
};

/// Sizes are capped here, far above any memory, so that sums of a few cannot overflow.
inline constexpr std::int64_t hugeSize = std::int64_t{1} << 59;

/// A size_t argument. A negative one has wrapped round, and is huge.
constexpr std::int64_t asSize(std::int64_t number) {
    return number < 0 || number > hugeSize ? hugeSize : number;
}

constexpr Bytes cappedProduct(Bytes size, std::int64_t count) {
    std::int64_t product = 0;
    return Bytes(__builtin_mul_overflow(size.count(), count, &product) ? hugeSize : asSize(product));
}

/// One end of a copy. Row y of slice z starts at start + z * slicePitch + y * pitch in the buffer.
struct Endpoint {
    BufferId buffer{};
    Bytes start, pitch, slicePitch;
};

/// The normal form of every copy and memset: a box between two endpoints. It may lie outside them.
struct Movement {
    std::optional<Endpoint> source; ///< None for a memset.
    Endpoint destination;
    Bytes width;
    std::int64_t height = 0, depth = 0;
    std::uint32_t fill = 0; ///< What a memset repeats, as four bytes.

    bool empty() const { return width == Bytes(0) || height == 0 || depth == 0; }
    Bytes bytes() const { return cappedProduct(cappedProduct(width, height), depth); }
    /// One past the last byte that the box touches at that end.
    Bytes reach(const Endpoint& end) const {
        return end.start + cappedProduct(end.slicePitch, depth - 1) + cappedProduct(end.pitch, height - 1) +
               width;
    }
};

} // namespace pitchlens
