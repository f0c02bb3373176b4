#pragma once

#include "app/source/eval/datum.h"

#include <functional>
#include <memory>
#include <set>
#include <utility>

namespace pitchlens::source {

struct Cell {
    std::int64_t offset = 0, size = 0;
    Datum value;

    std::int64_t end() const { return offset + size; }
    bool isRange() const { return value.is == Is::Zeros || value.is == Is::Unset; }
};

/// Whether it holds nothing, or what people write until the real value comes: 0, -1 or null.
bool isPlaceholder(const Cell& cell);
bool holdsNoAddress(const Cell& cell);

/// Sorted, and without overlaps. Bytes in no cell are unknown, so a buffer of any size starts at no cost.
using Cells = std::vector<Cell>;

/// A block that the program allocated, as opposed to a variable.
struct Heap {
    std::string name;
    Datum size;
    const Type* element = nullptr;
    bool typedByPointer = false; ///< Otherwise `element` is from a sizeof, which a pointer overrules.
    bool mayBeManaged = false;   ///< An allocator or an operator new that is not read may have made it.
    Span site;
};

/// A variable, a temporary or a buffer.
struct Block {
    BlockId id;
    Cells cells;
    const Type* type = nullptr;         ///< Of a variable.
    const Variable* variable = nullptr; ///< Its declaration, if it has one.
    std::unique_ptr<Heap> heap;
    bool retyped = false; ///< Its type was unknown until a struct was put in it.

    bool shared = false;         ///< Other threads write it, so it keeps nothing.
    bool pinningUnknown = false; ///< Code that is not followed may have registered or unregistered it.
    int buffer = -1;             ///< The bindings' number for it, once CUDA has seen it.
    /// The members that were used of a variable whose type is unknown. Writing the variable drops them.
    std::vector<std::pair<std::string_view, BlockId>> guessedMembers;
    std::uint32_t savedInTrial = 0;
};

/// The contents that a trial left in the blocks that it changed.
using Changes = std::vector<std::pair<BlockId, Cells>>;

struct Stretch {
    BlockId block;
    std::int64_t offset = 0, size = 0;

    friend auto operator<=>(const Stretch&, const Stretch&) = default;
};

/// The memory of the program under evaluation.
class Store {
public:
    Block& create();
    void release(BlockId id);
    /// Null once it has been released.
    Block* find(BlockId id) { return id && slots_[id.slot]->id == id ? slots_[id.slot].get() : nullptr; }
    /// Blocks made from now on have this serial or a later one.
    std::uint32_t nextSerial() const { return serial_ + 1; }

    /// The cell that holds exactly these bytes, or the range that they lie in. Null if there is none.
    static const Cell* cellAt(const Block& block, std::int64_t offset, std::int64_t size);
    /// An Unknown value without a type only erases.
    void write(Block& block, std::int64_t offset, std::int64_t size, const Datum& value);
    void copy(Block& to, std::int64_t offset, const Block& from, std::int64_t fromOffset, std::int64_t size);
    void forget(Block& block, bool (*which)(const Cell&) = nullptr);

    /// Runs `work`, undoes what it did to the blocks that were there before, and returns that.
    Changes trial(const std::function<void()>& work);
    void apply(Changes changes);
    /// Leaves what holds after either of two trials. Returns whether anything changed.
    bool merge(const Changes& a, const Changes& b);

    /// Cells moved or copied since the last call, which count as evaluation steps.
    std::int64_t takeWork() { return std::exchange(work_, 0); }

    /// If set, gets where anything but a placeholder is written.
    std::set<Stretch>* written = nullptr;

private:
    struct Saved {
        BlockId id;
        Cells cells;
        std::uint32_t savedInTrial = 0;
    };
    struct Trial {
        std::uint32_t number = 0, firstSerial = 0;
        std::vector<Saved> saved;
    };

    /// Call before changing a block's cells.
    void touch(Block& block);

    std::vector<std::unique_ptr<Block>> slots_;
    std::vector<std::uint32_t> freeSlots_;
    std::vector<Trial> trials_;
    std::uint32_t serial_ = 0, trialCount_ = 0;
    std::int64_t work_ = 0;
};

} // namespace pitchlens::source
