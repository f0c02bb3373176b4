// Code whose effects are not followed. Whatever it may change becomes unknown, and has escaped: it becomes
// unknown again whenever more such code runs, since a thread, a callback or a stored pointer may act later.
#include "app/source/eval/evaluator.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

bool isConstant(const Block& block) {
    return block.variable && block.variable->type.constant;
}

} // namespace

/// `run` calls the function, which in truth may run any number of times or never.
void Evaluator::mayRun(const Function& function, const std::optional<Place>& self,
                       const std::function<void()>& run) {
    if (std::ranges::count(unfollowed_, &function) > 0)
        return;
    const Flow flow = std::exchange(flow_, Flow::Next);
    const Doubt doubt = doubt_;
    const Span site = userSite_;
    std::set<BlockId> touched;
    unfollowed_.push_back(&function);
    skipRounds(
        [&] {
            const Scope scope(*this);
            run();
        },
        &touched);
    unfollowed_.pop_back();
    std::tie(flow_, doubt_, userSite_) = std::tie(flow, doubt, site);
    for (const BlockId id : touched) {
        const Block* block = store.find(id);
        if (!block || watcher_ || (self && self->address.block == id))
            continue;
        escaped_.insert(id);
        if (block->variable && !muted())
            omit(function.span, fmt::format("when this runs is not followed, so {} is not known after it",
                                            block->variable->name));
    }
}

void Evaluator::mayCall(std::string_view name, const Operands& arguments,
                        const std::optional<Place>& object) {
    const auto namesakes = program_.functionsByName.find(name);
    if (namesakes == program_.functionsByName.end())
        return;
    spend(std::ssize(namesakes->second));
    for (const Function* function : namesakes->second) {
        if (!function->body)
            continue;
        std::optional<Place> self;
        if (object && object->type->record && object->type->record->name == function->owner) {
            self = object;
        } else if (const Type* owner = function->owner.empty() ? nullptr : typeNamed(function->owner)) {
            const Record* actual = object ? object->type->record : nullptr;
            if (actual && actual->bases.empty() && (!owner->record || owner->record->bases.empty()))
                continue;
            self = {Datum::unknown(types.unknown), owner};
            if (object && object->address.isAddress())
                self->address = {
                    .type = types.pointerTo(owner), .is = Is::Somewhere, .block = object->address.block};
        }
        mayRun(*function, self, [&] { invoke(*function, arguments, {}, self); });
    }
}

void Evaluator::mayCallLambda(const Datum& lambda) {
    mayRun(*lambda.site->function, {}, [&] { invokeLambda(lambda, {}); });
}

void Evaluator::mayCallOperator(std::string_view name, const Operands& operands) {
    const auto isObject = [](const Operand& operand) { return operand.value.is == Is::Object; };
    if (watcher_ || std::ranges::none_of(operands, isObject))
        return;
    Operands placed = operands;
    for (Operand& operand : placed)
        operand.place = isObject(operand) ? placeOf(operand) : operand.place;
    const Record* record = isObject(placed[0]) ? placed[0].value.type->record : nullptr;
    if (record && !record->bases.empty()) {
        mayCall(name, {placed.begin() + 1, placed.end()}, placed[0].place);
        return;
    }
    for (const Function* method : record ? overloads(name, record->name) : std::vector<const Function*>()) {
        if (method->body)
            mayRun(*method, placed[0].place,
                   [&] { invoke(*method, {placed.begin() + 1, placed.end()}, {}, placed[0].place); });
    }
    for (const Function* function : overloads(name, "")) {
        spend(1);
        const auto changes = [](const Variable& v) { return v.type.reference && !v.type.constant; };
        if (function->body && std::ranges::any_of(function->parameters, changes))
            mayRun(*function, {}, [&] { invoke(*function, placed); });
    }
}

bool Evaluator::mayBeOverridden(const Function& method, const Place& object) {
    const auto namesakes = program_.functionsByName.find(method.name);
    if (namesakes == program_.functionsByName.end() ||
        std::ranges::none_of(namesakes->second, &Function::isVirtual))
        return false;
    const Block* block = object.address.is == Is::Pointer ? store.find(object.address.block) : nullptr;
    return !block || !(block->heap || (block->variable && !block->variable->type.reference));
}

void Evaluator::mayDestroy(const Place& object) {
    const Type* type = object.type;
    if (type->member("data_") && type->members[0].type->element &&
        type->members[0].type->element->hasDestructor)
        forgetEscaped(); // A container's elements let go of their targets when they were made.
    if (!type->hasDestructor)
        return;
    const Deeper deeper(*this);
    if (type->record)
        mayCall("~", {}, object);
    if (type->record && !type->record->bases.empty())
        forgetEscaped();
    const std::int64_t parts =
        type->record ? std::ssize(type->members) : std::min<std::int64_t>(type->count, limits::cellsInBlock);
    for (std::int64_t index = 0; index < parts; ++index)
        mayDestroy(partOf(object, index));
}

void Evaluator::destroyFrom(std::size_t firstOwned) {
    for (std::size_t i = owned_.size(); i-- > firstOwned && flow_ != Flow::Exit;) {
        const Block* block = store.find(owned_[i]);
        if (block && block->type && block->type->isAggregate())
            mayDestroy({Datum::pointer(types.pointerTo(block->type), block->id), block->type});
    }
}

/// Hands a value to code that is not followed. What it points to keeps only its addresses.
void Evaluator::letGo(const Datum& value) {
    if (value.is == Is::Lambda) {
        mayCallLambda(value);
    } else if (value.is == Is::Object || value.is == Is::List) {
        letGoOfTargets(value.block);
    } else if (Block* block = value.isAddress() && !watcher_ ? store.find(value.block) : nullptr) {
        block->pinningUnknown = true;
        if (isConstant(*block))
            return;
        if (escaped_.insert(block->id).second)
            letGoOfTargets(block->id);
        store.forget(*block, holdsNoAddress);
    }
}

void Evaluator::letGoOfTargets(BlockId holder) {
    const Deeper deeper(*this);
    const Block* block = store.find(holder);
    const Cells cells = block ? block->cells : Cells();
    spend(std::ssize(cells));
    for (const Cell& cell : cells) {
        if (cell.value.block != holder)
            letGo(cell.value);
    }
}

void Evaluator::forgetEscaped() {
    if (watcher_)
        return;
    spend(std::ssize(escaped_) / 4);
    std::erase_if(escaped_, [this](BlockId id) {
        Block* block = store.find(id);
        if (block)
            store.forget(*block, holdsNoAddress);
        return !block;
    });
}

void Evaluator::forgetDeviceVariables() {
    spend(std::ssize(changeableGlobals_) / 4);
    for (const BlockId id : changeableGlobals_) {
        if (Block* block = store.find(id); block && block->variable && block->variable->onDevice)
            store.forget(*block);
    }
}

/// For a place that another path leads to as well.
void Evaluator::forgetVariables() {
    std::vector<BlockId> variables = watcher_ ? std::vector<BlockId>() : changeableGlobals_;
    for (const Binding& local : std::span(locals_).subspan(frames_.back().firstLocal))
        variables.push_back(local.place.address.block);
    spend(std::ssize(variables));
    for (const BlockId id : variables)
        letGoOfTargets(id);
    for (const BlockId id : variables) {
        Block* block = store.find(id);
        if (block && block->variable && !isConstant(*block) && (!watcher_ || madeByThread(*block)))
            store.forget(*block);
    }
}

void Evaluator::forgetNames(const Stmt& unread) {
    spend(std::ssize(unread.names));
    forgetEscaped();
    const std::optional<Place> self = frames_.back().self;
    for (const std::string_view name : unread.names) {
        if (function()) // Outside functions, it is as a rule a declaration.
            mayCall(name, {}, self);
        const Binding* binding = lookUp(name);
        const Member* member = self && !lookUpLocal(name) ? self->type->member(name) : nullptr;
        const bool isVariable = binding && !binding->isType && (binding->variable || name == "this");
        if (!member && !isVariable)
            continue;
        const Place place = member ? followed(*self, *member) : binding->place;
        const Variable* variable = member ? member->syntax : binding->variable;
        letGo(read(place));
        if (!variable || variable->type.constant)
            continue;
        fill(place, Is::Unknown);
        if (!watcher_ && !member)
            escaped_.insert(place.address.block);
    }
}

} // namespace pitchlens::source
