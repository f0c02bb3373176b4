#include "app/source/eval/evaluator.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

/// `config::width` is not the plain variable `width`.
bool answersTo(const Evaluator::Binding& binding, std::string_view qualifier) {
    return qualifier.empty() || !binding.variable || binding.variable->scoped;
}

} // namespace

Evaluator::Scope::Scope(Evaluator& evaluator)
    : evaluator_(evaluator), locals_(evaluator.locals_.size()), owned_(evaluator.owned_.size()) {
    ++evaluator.scopes_;
}

Evaluator::Scope::~Scope() {
    for (; evaluator_.owned_.size() > owned_; evaluator_.owned_.pop_back())
        evaluator_.store.release(evaluator_.owned_.back());
    evaluator_.locals_.resize(locals_);
    --evaluator_.scopes_;
}

Evaluator::Evaluator(std::string_view sourceText, const Program& library, const Program& program)
    : text(sourceText), library_(library), program_(program), stepsLeft_(limits::evaluationSteps) {}

bool Evaluator::supply(std::string_view name, const Expr& value) {
    try {
        return (supplied_[name] = evaluate(value)).isNumber();
    } catch (const OutOfSteps&) {
        return false;
    }
}

bool Evaluator::run() {
    try {
        executeAll(library_.statements);
        for (const std::string_view name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
            threadVariables_.push_back(
                {name, newVariable(instantiate(*library_.recordsByName.at("uint3"), {}), nullptr)});
        for (const Stmt* stmt : program_.statements) {
            // A fragment may begin in the middle of a function, with the end of an error path.
            executeAll({&stmt, 1});
            flow_ = Flow::Next;
            doubt_ = {};
        }
        for (const Function* main : overloads("main", "")) {
            const Scope scope(*this);
            if (main->body)
                invoke(*main, {});
            flow_ = Flow::Next;
        }
        runUncalledFunctions();
        return true;
    } catch (const OutOfSteps&) {
        store.written = nullptr;
        omissions[statement_ ? statement_->span : Span()] =
            stepsLeft_ < 0
                ? fmt::format("reading stopped here, after {} evaluation steps", limits::evaluationSteps)
                : fmt::format("reading stopped here, {} expressions deep", limits::evaluationDepth);
        return false;
    }
}

void Evaluator::runThread(const Function& kernel, const Operands& arguments,
                          const TemplateArguments& templateArguments, ThreadWatcher& watcher) {
    if (watcher_)
        return;
    const Doubt doubt = std::exchange(doubt_, {});
    watcher_ = &watcher;
    firstSerialOfThread_ = store.nextSerial();
    {
        const Scope scope(*this);
        invoke(kernel, arguments, templateArguments);
    }
    watcher_ = nullptr;
    flow_ = Flow::Next;
    doubt_ = doubt;
}

void Evaluator::setThreadVariable(ThreadVariable variable, const std::array<std::int64_t, 3>& xyz) {
    const Place& place = threadVariables_[static_cast<int>(variable)].place;
    for (std::size_t axis = 0; axis < xyz.size(); ++axis) {
        Datum value = Datum::integer(types.longType, xyz[axis]);
        value.varies = variable <= ThreadVariable::BlockIdx;
        put(memberOf(place, place.type->members[axis]), value);
    }
}

void Evaluator::spend(std::int64_t steps) {
    stepsLeft_ -= steps;
    if (stepsLeft_ < 0)
        throw OutOfSteps();
}

void Evaluator::omit(Span span, const std::string& reason) {
    if (!span.empty())
        omissions.try_emplace(span, reason);
}

const Evaluator::Binding* Evaluator::lookUp(std::string_view name) const {
    if (const Binding* local = lookUpLocal(name))
        return local;
    const auto global = globals_.find(name);
    return global == globals_.end() ? nullptr : &global->second;
}

const Evaluator::Binding* Evaluator::lookUpLocal(std::string_view name) const {
    for (std::size_t i = locals_.size(); i-- > frames_.back().firstLocal;) {
        const std::string_view candidate = locals_[i].name;
        if (candidate.size() == name.size() && !name.empty() && candidate[0] == name[0] && candidate == name)
            return &locals_[i];
    }
    return nullptr;
}

void Evaluator::bind(const Binding& binding) {
    if (scopes_ > 0) {
        // Looking a name up takes longer the more there are.
        spend(std::ssize(locals_) / 256);
        locals_.push_back(binding);
        return;
    }
    Binding& global = globals_[binding.name];
    // Qualifiers are dropped, so a::N and b::N cannot be told apart.
    const bool clashes = global.variable && binding.variable && global.isType == binding.isType &&
                         (global.variable->scoped || binding.variable->scoped);
    const bool ambiguous = clashes && (binding.isType ? global.place.type != binding.place.type
                                                      : !read(global.place).same(read(binding.place)));
    global = binding;
    if (ambiguous && binding.isType)
        global.place.type = types.unknown;
    else if (ambiguous)
        fill(binding.place, Is::Unknown);
    if (binding.variable && !binding.isType && !binding.variable->type.constant &&
        !binding.variable->span.empty())
        changeableGlobals_.push_back(binding.place.address.block);
}

Place Evaluator::newVariable(const Type* type, const Variable* variable) {
    Block& block = store.create();
    block.type = type;
    block.variable = variable;
    return {Datum::pointer(types.pointerTo(type), block.id), type};
}

Place Evaluator::temporary(const Type* type) {
    const Place place = newVariable(type, nullptr);
    owned_.push_back(place.address.block);
    return place;
}

Place Evaluator::placeOfName(const Expr& expr) {
    const Binding* binding = lookUpLocal(expr.name);
    if (binding && !answersTo(*binding, expr.qualifier))
        binding = nullptr;
    const std::optional<Place>& self = frames_.back().self;
    if (const Member* member =
            !binding && self && expr.qualifier.empty() ? self->type->member(expr.name) : nullptr)
        return followed(*self, *member);
    for (const Binding& variable : !binding && watcher_ ? threadVariables_ : std::span<const Binding>()) {
        if (variable.name == expr.name)
            return variable.place;
    }
    if (!binding) {
        binding = &global(expr.name);
        if (!binding->variable && !watcher_ && program_.functionsByName.contains(expr.name) &&
            addressTaken_.insert(expr.name).second) {
            mayCall(expr.name, {}); // Whoever gets its address may call it.
            return global(expr.name).place;
        }
        const bool changeable =
            binding->variable ? !binding->variable->type.constant : binding->place.type == types.unknown;
        const bool mayBeHidden = self && self->type->record && self->type->record->hasHiddenMembers &&
                                 !binding->isType && changeable;
        // Each instance of a template has its own static members.
        const auto owner = program_.recordsByName.find(expr.qualifier);
        const bool ofTemplate = owner != program_.recordsByName.end()
                                    ? !owner->second->templateParameters.empty()
                                    : self && !self->type->templateArguments.empty();
        const bool perInstance = ofTemplate && changeable && binding->variable &&
                                 binding->variable->isStatic && binding->variable->scoped;
        if (mayBeHidden || perInstance || (expr.qualifier != "::" && !answersTo(*binding, expr.qualifier)))
            return {Datum::unknown(types.unknown), types.unknown};
    }
    if (binding->isType)
        return {Datum::unknown(types.unknown), binding->place.type};
    Place place = binding->place;
    if (const Block* block = place.type->is(TypeKind::Unknown) ? store.find(place.address.block) : nullptr)
        place.type = block->retyped ? block->type : place.type;
    return place;
}

/// A fragment's undeclared names are variables that were declared elsewhere.
const Evaluator::Binding& Evaluator::global(std::string_view name) {
    const auto [entry, isNew] = globals_.try_emplace(name);
    if (isNew) {
        const std::optional<std::int64_t> constant = platform_ ? platform_->constant(name) : std::nullopt;
        entry->second = {name, newVariable(constant ? types.intType : types.unknown, nullptr)};
        if (constant) { // The function that first names it is not its setter.
            std::set<Stretch>* written = std::exchange(store.written, nullptr);
            put(entry->second.place, Datum::integer(types.intType, *constant));
            store.written = written;
        }
    }
    return entry->second;
}

/// Fills in a value that the user supplied, or else notes the name as one to ask for.
Datum Evaluator::completed(Datum value, std::string_view name) {
    if (value.is != Is::Unknown || !(value.type->isNumber() || value.type->is(TypeKind::Unknown)))
        return value;
    // A kernel's own unknowns come from its data, which no one value stands for.
    if (watcher_ && lookUpLocal(name.substr(0, name.find_first_of(".-["))))
        return value;
    if (const auto given = supplied_.find(name); given != supplied_.end())
        return value.type->isNumber() ? arithmetic.convert(given->second, value.type)
                                      : arithmetic.convert(given->second, types.unknown);
    if (value.missing == Missing::Nothing && !skippingRounds())
        value.missing = missing.named(name);
    return value;
}

/// A variable that holds 0 or nothing is likely to be set by code that is not here.
void Evaluator::forgetPlaceholders(bool localsToo) {
    const auto forget = [this](BlockId id) {
        Block* block = store.find(id);
        // CUDA's descriptors are meant to hold zeros.
        const Record* record = block && block->type ? block->type->innermost()->record : nullptr;
        if (record && library_.recordsByName.contains(record->name) && !block->type->member("data_"))
            store.forget(*block, [](const Cell& cell) { return cell.value.is == Is::Unset; });
        else if (block)
            store.forget(*block, isPlaceholder);
    };
    spend(std::ssize(changeableGlobals_) / 4 + (localsToo ? std::ssize(locals_) : 0));
    std::for_each(changeableGlobals_.begin(), changeableGlobals_.end(), forget);
    for (std::size_t i = frames_.back().firstLocal; localsToo && i < locals_.size(); ++i) {
        if (locals_[i].variable && !locals_[i].variable->type.constant)
            forget(locals_[i].place.address.block);
    }
}

void Evaluator::remember(Span span, const Datum& value) {
    if (values && !muted() && !span.empty() && !(watcher_ && value.varies))
        values->try_emplace(span, value);
}

} // namespace pitchlens::source
