#pragma once

#include "gpu/layout/geometry.h"
#include "gpu/trace/buffer.h"
#include "tests/gpu/trace/dice.h"

namespace pitchlens::test {

/// One end of the right call. Its sizes count elements.
struct End {
    std::string name;
    Memory memory = Memory::Pageable;
    Extent extent;
    Voxel pos;
    std::int64_t pitch = 0;
};

/// Allocates the buffers of a random call, in any of the ways that CUDA has.
class RandomBuffers {
public:
    explicit RandomBuffers(Dice& dice) : dice_(dice) {}

    /// Appends the steps that make a buffer with room for `box`, and perhaps a margin on its first `rank`
    /// axes.
    End allocate(const std::string& name, Memory memory, Extent box, int rank);
    Step array(const std::string& name, Extent extent, bool spelledOut = false);
    void describeFormat(Step& step, bool spelledOut) const;

    Memory hostMemory() { return dice_.chance(60) ? Memory::Pageable : Memory::Pinned; }
    Memory deviceMemory() { return dice_.chance(90) ? Memory::Device : Memory::Managed; }
    Memory anyMemory() { return dice_.chance(50) ? hostMemory() : deviceMemory(); }

    ElementType type; ///< Of the buffers to come.
    Trace trace;

private:
    Call allocatorFor(Memory memory);

    Dice& dice_;
};

/// Sets those that the call has and that are not 0.
void setIfTaken(Step& step, std::initializer_list<std::pair<Field, std::int64_t>> values);

} // namespace pitchlens::test
