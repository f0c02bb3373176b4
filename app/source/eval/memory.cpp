#include "app/source/eval/memory.h"

#include "app/source/limits.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

bool inReach(std::int64_t offset, std::int64_t size) {
    return offset >= 0 && offset <= Types::largest && size > 0 && size <= Types::largest;
}

/// The first cell that ends after `offset`.
template <class CellList>
auto firstAfter(CellList& cells, std::int64_t offset) {
    return std::partition_point(cells.begin(), cells.end(), [=](const Cell& c) { return c.end() <= offset; });
}

Cells common(const Cells& a, const Cells& b) {
    Cells result;
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
        const std::int64_t begin = std::max(x->offset, y->offset), end = std::min(x->end(), y->end());
        const auto fits = [&](const Cell& cell) { return cell.isRange() || cell.size == end - begin; };
        if (begin < end && fits(*x) && fits(*y)) {
            if (const Datum value = either(x->value, y->value); value.is != Is::Unknown)
                result.push_back({begin, end - begin, value});
        }
        ++(x->end() <= y->end() ? x : y);
    }
    return result;
}

bool sameKnowledge(Cells a, const Cells& b) {
    std::erase_if(a, [](const Cell& cell) { return cell.value.is == Is::Unknown; });
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Cell& x, const Cell& y) {
        return x.offset == y.offset && x.size == y.size && x.value.same(y.value);
    });
}

} // namespace

bool isPlaceholder(const Cell& cell) {
    const Datum& value = cell.value;
    return cell.isRange() || (value.isNumber() && value.number == 0) ||
           (value.isInteger() && value.number == -1);
}

bool holdsNoAddress(const Cell& cell) {
    return !cell.value.isAddress();
}

Block& Store::create() {
    if (freeSlots_.empty()) {
        freeSlots_.push_back(static_cast<std::uint32_t>(slots_.size()));
        slots_.push_back(std::make_unique<Block>());
        constexpr int costOfNewBlock = 8;
        work_ += costOfNewBlock;
    }
    Block& block = *slots_[freeSlots_.back()];
    block.id = {freeSlots_.back(), ++serial_};
    freeSlots_.pop_back();
    return block;
}

void Store::release(BlockId id) {
    if (Block* block = find(id)) {
        Cells room = std::move(block->cells);
        room.clear();
        *block = {.cells = std::move(room)};
        freeSlots_.push_back(id.slot);
    }
}

const Cell* Store::cellAt(const Block& block, std::int64_t offset, std::int64_t size) {
    const auto cell = firstAfter(block.cells, offset);
    if (cell == block.cells.end() || cell->offset > offset)
        return nullptr;
    const bool fits =
        cell->isRange() ? offset + size <= cell->end() : cell->offset == offset && cell->size == size;
    return fits ? &*cell : nullptr;
}

void Store::touch(Block& block) {
    block.guessedMembers.clear();
    if (trials_.empty() || block.id.serial >= trials_.back().firstSerial ||
        block.savedInTrial == trials_.back().number)
        return;
    work_ += std::ssize(block.cells);
    trials_.back().saved.push_back({block.id, block.cells, block.savedInTrial});
    block.savedInTrial = trials_.back().number;
}

void Store::write(Block& block, std::int64_t offset, std::int64_t size, const Datum& value) {
    if (block.shared || !inReach(offset, size))
        return;
    if (written && !isPlaceholder({offset, size, value}))
        written->insert({block.id, offset, size});
    touch(block);
    Cells& cells = block.cells;
    const std::int64_t end = offset + size;
    const bool erases = value.is == Is::Unknown && !value.type;
    const auto first = firstAfter(cells, offset);
    if (first != cells.end() && first->offset == offset && first->size == size && !erases) {
        first->value = value;
        return;
    }
    if (first == cells.end() && !erases && cells.size() < limits::cellsInBlock) {
        cells.push_back({offset, size, value});
        ++work_;
        return;
    }
    const auto last = std::partition_point(first, cells.end(), [=](const Cell& c) { return c.offset < end; });
    Cells fresh;
    if (first != last && first->isRange() && first->offset < offset)
        fresh.push_back({first->offset, offset - first->offset, first->value});
    if (!erases && cells.size() < limits::cellsInBlock)
        fresh.push_back({offset, size, value});
    if (first != last && last[-1].isRange() && last[-1].end() > end && cells.size() < limits::cellsInBlock)
        fresh.push_back({end, last[-1].end() - end, last[-1].value});
    work_ += 1 + (cells.end() - first) / 16;
    cells.insert(cells.erase(first, last), fresh.begin(), fresh.end());
}

void Store::copy(Block& to, std::int64_t offset, const Block& from, std::int64_t fromOffset,
                 std::int64_t size) {
    Cells copied;
    if (inReach(offset, size) && inReach(fromOffset, size)) {
        for (auto cell = firstAfter(from.cells, fromOffset); cell != from.cells.end(); ++cell) {
            const std::int64_t begin = std::max(cell->offset, fromOffset);
            const std::int64_t end = std::min(cell->end(), fromOffset + size);
            if (begin >= end)
                break;
            // A fragment's structs are often declared and never set, and that says nothing of their copies.
            if (cell->value.is != Is::Unset && (cell->isRange() || cell->size == end - begin))
                copied.push_back({begin - fromOffset + offset, end - begin, cell->value});
        }
    }
    write(to, offset, size, {});
    for (const Cell& cell : copied)
        write(to, cell.offset, cell.size, cell.value);
}

void Store::forget(Block& block, bool (*which)(const Cell&)) {
    const auto goes = [which](const Cell& cell) { return !which || which(cell); };
    work_ += std::ssize(block.cells) / 16;
    if (std::any_of(block.cells.begin(), block.cells.end(), goes) || !block.guessedMembers.empty()) {
        touch(block);
        std::erase_if(block.cells, goes);
    }
}

Changes Store::trial(const std::function<void()>& work) {
    trials_.push_back({++trialCount_, nextSerial()});
    work();
    Changes changes;
    for (Saved& saved : trials_.back().saved) {
        if (Block* block = find(saved.id)) {
            changes.emplace_back(saved.id, std::exchange(block->cells, std::move(saved.cells)));
            block->savedInTrial = saved.savedInTrial;
        }
    }
    trials_.pop_back();
    return changes;
}

void Store::apply(Changes changes) {
    for (auto& [id, cells] : changes) {
        if (Block* block = find(id)) {
            touch(*block);
            block->cells = std::move(cells);
        }
    }
}

bool Store::merge(const Changes& a, const Changes& b) {
    std::map<BlockId, std::pair<const Cells*, const Cells*>> sides;
    for (const auto& [id, cells] : a)
        sides[id].first = &cells;
    for (const auto& [id, cells] : b)
        sides[id].second = &cells;
    bool changed = false;
    for (const auto& [id, side] : sides) {
        if (Block* block = find(id)) {
            Cells merged =
                common(side.first ? *side.first : block->cells, side.second ? *side.second : block->cells);
            changed = changed || !sameKnowledge(block->cells, merged);
            work_ += std::ssize(block->cells);
            touch(*block);
            block->cells = std::move(merged);
        }
    }
    return changed;
}

} // namespace pitchlens::source
