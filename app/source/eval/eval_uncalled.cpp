// Functions that nothing in the text calls. They run in the text's order, which need not be the real one.
#include "app/source/eval/evaluator.h"

namespace pitchlens::source {

void Evaluator::runUncalledFunctions() {
    std::unordered_set<std::string_view> callees;
    for (const Expr* call : program_.calls)
        callees.insert((*call)[0].name);
    std::vector<const Function*> uncalled;
    for (const Function& function : program_.functions) {
        const bool isConstructor = function.name == function.owner;
        if (function.body && !function.kernel && !function.name.empty() && !called_.contains(&function) &&
            (isConstructor || !callees.contains(function.name)))
            uncalled.push_back(&function);
    }
    withoutCaller_ = true;
    const std::vector<Stretch> contested = contestedBy(uncalled);
    for (const Function* function : uncalled) {
        if (called_.contains(function))
            continue;
        spend(std::ssize(contested));
        for (const Stretch& stretch : contested) {
            if (Block* block = store.find(stretch.block))
                store.write(*block, stretch.offset, stretch.size, {});
        }
        runWithoutCaller(*function);
    }
}

/// The methods share one object, so that what the constructor allocates is there for the others.
std::optional<Place> Evaluator::sharedObjectOf(const Function& function) {
    const Type* owner = function.owner.empty() ? nullptr : typeNamed(function.owner);
    if (!owner)
        return std::nullopt;
    const auto [object, isNew] = sharedObjects_.try_emplace(owner);
    if (isNew)
        object->second = newVariable(owner, nullptr);
    return object->second;
}

/// What is given a value in more than one place, so that the order decides which it holds.
std::vector<Stretch> Evaluator::contestedBy(const std::vector<const Function*>& functions) {
    if (functions.size() < 2)
        return {};
    struct Setters {
        bool atStart = false;
        int later = 0;
    };
    std::map<Stretch, Setters> setters;
    const auto statics = statics_;
    const auto called = called_;
    const auto escaped = escaped_;
    for (const Function* function : functions) {
        sharedObjectOf(*function);
        std::set<Stretch> written;
        store.written = &written;
        ++muted_;
        store.trial([&] { runWithoutCaller(*function); });
        --muted_;
        store.written = nullptr;
        for (const Stretch& stretch : written) {
            const Block* block = store.find(stretch.block);
            if (!block)
                continue;
            const Cell* cell = Store::cellAt(*block, stretch.offset, stretch.size);
            const bool constructs = function->name == function->owner;
            setters[stretch].atStart |= constructs || (cell && !isPlaceholder(*cell));
            setters[stretch].later += constructs ? 0 : 1;
        }
    }
    statics_ = statics;
    called_ = called;
    escaped_ = escaped;
    std::vector<Stretch> contested;
    for (const auto& [stretch, count] : setters) {
        if (count.later > (count.atStart ? 0 : 1))
            contested.push_back(stretch);
    }
    return contested;
}

void Evaluator::runWithoutCaller(const Function& function) {
    forgetPlaceholders(false);
    const std::optional<Place> self = sharedObjectOf(function);
    // Its nulls and zeros may be set by a method that comes later, or is not here.
    if (Block* block = self ? store.find(self->address.block) : nullptr)
        store.forget(*block, isPlaceholder);
    const Scope scope(*this);
    invoke(function, {}, {}, self);
    flow_ = Flow::Next;
}

} // namespace pitchlens::source
