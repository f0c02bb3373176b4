// Declaring variables, and giving objects their first values.
#include "app/source/eval/evaluator.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

std::int64_t partsOf(const Type* type) {
    if (type->is(TypeKind::Array))
        return std::min<std::int64_t>(type->count, limits::cellsInBlock);
    return std::min<std::int64_t>(std::ssize(type->members),
                                  type->record->isUnion ? 1 : limits::cellsInBlock);
}

} // namespace

const Function* Evaluator::listAssignment(const Type* type, const Datum& first) const {
    const auto record =
        type->record ? library_.recordsByName.find(type->record->name) : library_.recordsByName.end();
    if (record == library_.recordsByName.end() || record->second != type->record)
        return nullptr;
    for (const Function* method : library_.functionsByName.at("__assign")) {
        if (method->owner == type->record->name) // Unless the braces hold two iterators.
            return first.isAddress() && type->members[0].type->element->isNumber() ? nullptr : method;
    }
    return nullptr;
}

void Evaluator::putList(const Place& place, const Datum& list) {
    const Block* block = store.find(list.block);
    if (!block || block->cells.size() != list.site->operands.size()) {
        fill(place, Is::Unknown);
        return;
    }
    Operands items;
    for (const Cell& cell : block->cells)
        items.push_back({cell.value, {}, list.site->operands[cell.offset]});
    spend(std::ssize(items));
    const Type* type = place.type;
    if (items.size() == 1 && (!type->isAggregate() || items[0].value.type == type)) {
        put(place, items[0].value);
    } else if (const Function* assign = items.empty() ? nullptr : listAssignment(type, items[0].value)) {
        // A vector's braces hold its elements.
        const Place elements = temporary(types.arrayOf(type->members[0].type->element, std::ssize(items)));
        putList(elements, list);
        const Operands arguments{{read(elements)}, {Datum::integer(types.sizeType, std::ssize(items))}};
        invoke(*assign, arguments, {}, place);
    } else if (type->hasConstructor) {
        construct(place, items);
    } else if (type->isAggregate() && (items.empty() || !type->record || !type->record->hasHiddenMembers)) {
        std::size_t next = 0;
        fill(place, Is::Zeros);
        putItems(place, items, next);
    } else {
        letGo(list);
        fill(place, items.empty() && !type->is(TypeKind::Unknown) ? Is::Zeros : Is::Unknown);
    }
}

void Evaluator::putItems(const Place& place, const Operands& items, std::size_t& next) {
    const Deeper deeper(*this);
    const bool named = next < items.size() && items[next].expr->kind == ExprKind::Designated;
    if (named && place.type->record && place.type->record->isUnion) {
        put(memberOf(place, items[next].expr->name), items[next].value);
        ++next;
        return;
    }
    for (std::int64_t index = 0; index < partsOf(place.type); ++index) {
        spend(named ? std::ssize(items) / 16 : 0);
        const auto isNamed = [&](const Operand& item) {
            return place.type->record && item.expr->name == place.type->members[index].syntax->name;
        };
        const auto found =
            named ? std::find_if(items.begin(), items.end(), isNamed) : items.begin() + std::ptrdiff_t(next);
        if (found == items.end()) {
            if (!named && !place.type->needsConstruction)
                return;
            constructPart(place, index);
            continue;
        }
        const Operand& item = *found;
        const Place part = partOf(place, index);
        const bool bracesLeftOut = part.type->isAggregate() && !part.type->hasConstructor &&
                                   item.value.is != Is::List && item.value.type != part.type &&
                                   !item.value.type->is(TypeKind::Unknown);
        const bool binds = bindMember(place, index, item.expr);
        if (bracesLeftOut && !named) {
            putItems(part, items, next);
        } else {
            if (!binds)
                put(part, item.value);
            next += named ? 0 : 1;
        }
    }
}

/// Makes a member that is a reference refer to `value`. Returns false for any other part.
bool Evaluator::bindMember(const Place& object, std::int64_t index, const Expr* value) {
    if (!object.type->record || !object.type->members[index].syntax->type.reference)
        return false;
    put(partOf(object, index), value ? locateQuietly(*value).address : Datum::unknown(types.unknown));
    return true;
}

/// Gives a member or an element its default value, or runs its constructor.
void Evaluator::constructPart(const Place& place, std::int64_t index) {
    const Deeper deeper(*this);
    const Place part = partOf(place, index);
    if (const Expr* value = place.type->record ? place.type->members[index].syntax->value : nullptr) {
        const Scope scope(*this);
        frames_.push_back({nullptr, locals_.size(), place});
        bindTemplate(place.type->record->templateParameters, place.type->templateArguments);
        if (!bindMember(place, index, value))
            put(part, evaluate(*value));
        frames_.pop_back();
    } else if (part.type->needsConstruction) {
        construct(part, {});
    }
}

void Evaluator::constructBases(const Place& place, const Operands& arguments) {
    if (!place.type->record)
        return;
    for (const std::string_view base : place.type->record->bases) {
        if (base != place.type->record->name)
            mayCall(base, arguments, place);
    }
    for (const Operand& argument : arguments)
        letGo(argument.value);
}

/// In the order of their declarations, since a default value may use an earlier member.
void Evaluator::initialiseMembers(const Function& constructor, const Place& self) {
    const auto initialise = [this](const Place& place, const Variable& given) {
        if (given.value)
            put(place, evaluate(*given.value));
        else if (given.arguments.empty() && !place.type->needsConstruction)
            fill(place, Is::Zeros);
        else
            construct(place, evaluateOperands(given.arguments));
    };
    const std::vector<Variable>& given = constructor.memberInitialisers;
    if (!given.empty() && given[0].name == constructor.owner) { // It leaves the work to another constructor.
        initialise(self, given[0]);
        return;
    }
    Operands forBases;
    for (const Variable& initialiser : given) {
        if (self.type->member(initialiser.name))
            continue;
        for (const Expr* argument : initialiser.value ? initialiser.value->operands : initialiser.arguments)
            forBases.push_back(evaluateOperand(*argument));
    }
    constructBases(self, forBases);
    for (std::int64_t index = 0; index < std::ssize(self.type->members); ++index) {
        const std::string_view name = self.type->members[index].syntax->name;
        spend(std::ssize(given) / 16);
        const auto own = std::find_if(given.begin(), given.end(), [=](auto& g) { return g.name == name; });
        if (own == given.end())
            constructPart(self, index);
        else if (!bindMember(self, index, own->arguments.empty() ? nullptr : own->arguments[0]))
            initialise(partOf(self, index), *own);
    }
}

/// Copies a variable as its type does, which may be into a buffer of its own. Anything else is moved.
void Evaluator::copyInto(const Place& place, const Datum& value) {
    const bool copiesObject = value.is == Is::Object && value.type == place.type && !watcher_;
    const Function* constructor = copiesObject ? value.type->record->copyConstructor : nullptr;
    const bool hasOwnCopy = constructor || (copiesObject && place.type->hasOwnCopy);
    const Block* source = hasOwnCopy ? store.find(value.block) : nullptr;
    const bool inLibrary = function() && function()->span.empty(); // Its swap() and move() only move.
    if (!source || !(source->variable || source->heap) || value.block == place.address.block || inLibrary) {
        put(place, value);
    } else if (!constructor ||
               function() == constructor) { // It is not in the struct, or does `*this = other`.
        fill(place, Is::Unknown);
    } else {
        invoke(*constructor, {{value, placeOf({value})}}, {}, place);
    }
}

void Evaluator::construct(const Place& place, const Operands& arguments) {
    const Type* type = place.type;
    if (arguments.size() == 1 && (!type->hasConstructor || arguments[0].value.type == type) &&
        !type->is(TypeKind::Unknown)) {
        copyInto(place, arguments[0].value);
        return;
    }
    const Function* constructor =
        type->hasConstructor ? chooseFunction(type->record->name, arguments, type) : nullptr;
    if (!constructor && (!arguments.empty() || type->hasConstructor)) {
        if (type->record)
            mayCall(type->record->name, arguments, place);
        callUnknown(arguments);
        fill(place, Is::Unknown);
        return;
    }
    if (constructor) {
        if (type->name == "unique_ptr" && type->templateArguments.size() > 1) // It has a deleter.
            callUnknown(arguments);
        invoke(*constructor, arguments, {}, place);
        return;
    }
    constructBases(place, {});
    for (std::int64_t index = 0; type->needsConstruction && index < partsOf(type); ++index)
        constructPart(place, index);
}

const Type* Evaluator::declaredType(const Variable& variable, const Datum* value) {
    const TypeSyntax& syntax = variable.type;
    if (syntax.name == "auto")
        return value && value->is != Is::List ? value->type : types.unknown;
    const Type* type = resolve(syntax);
    if (type->is(TypeKind::Array) && !syntax.bounds.empty() && !syntax.bounds[0] && value &&
        value->is == Is::List) {
        const Exprs& items = value->site->operands;
        if (!items.empty() && items.back()->kind == ExprKind::Opaque) // "..."
            return type;
        if (!type->element->isAggregate() || (!items.empty() && items[0]->kind == ExprKind::Braces))
            return types.arrayOf(type->element, std::ssize(items));
    }
    return type;
}

void Evaluator::bindValue(const Variable& variable, const Type* type, const Operand& operand) {
    const Record* given = operand.place ? operand.place->type->record : nullptr;
    if (variable.type.reference && given && !given->bases.empty() && type->record && type->record != given) {
        Datum address = operand.place->address;
        address.type = types.pointerTo(operand.place->type);
        bind({variable.name, pointee(arithmetic.convert(address, types.pointerTo(type))), &variable});
        return;
    }
    if (variable.type.reference && operand.place &&
        (operand.place->type == type || !variable.type.constant || type->is(TypeKind::Unknown))) {
        bind({variable.name, *operand.place, &variable});
        return;
    }
    const Place place = newVariable(type, &variable);
    if (scopes_ > 0)
        owned_.push_back(place.address.block);
    copyInto(place, operand.value);
    bind({variable.name, place, &variable});
}

void Evaluator::declare(const Variable& variable) {
    const bool persists = variable.isStatic && scopes_ > 0 && !variable.type.constant && !watcher_;
    if (const auto earlier = persists ? statics_.find(&variable) : statics_.end();
        earlier != statics_.end()) {
        bind({variable.name, earlier->second, &variable});
        return;
    }
    if (variable.value && !persists) {
        const Operand operand = variable.type.reference ? evaluateOperand(*variable.value, Use::Bind)
                                                        : Operand{evaluate(*variable.value)};
        bindValue(variable, declaredType(variable, &operand.value), operand);
    } else {
        const Place place = newVariable(declaredType(variable, nullptr), &variable);
        Block& block = *store.find(place.address.block);
        // Each instance of a template has its own static, and a trial cannot take a new one back.
        const std::optional<Place>& self = frames_.back().self;
        const bool inTemplate = (function() && !function()->templateParameters.empty()) ||
                                (self && !self->type->templateArguments.empty());
        const bool untracked = persists && (muted() || inTemplate);
        block.shared = (variable.onDevice && scopes_ > 0) || untracked;

        const bool isGlobal = scopes_ == 0 && program_.functionsByName.contains("main");
        if (persists)
            statics_[&variable] = place;
        else if (scopes_ > 0)
            owned_.push_back(block.id);
        if (!persists && !isGlobal && !variable.isStatic && !variable.onDevice)
            fill(place, Is::Unset);
        userSite_ = variable.span.empty() ? userSite_ : variable.span;
        if (variable.value)
            put(place, evaluate(*variable.value));
        else if (place.type->needsConstruction || !variable.arguments.empty())
            construct(place, evaluateOperands(variable.arguments));
        bind({variable.name, place, &variable});
    }
    if (values && !variable.name.empty())
        remember(variable.span, read(lookUp(variable.name)->place));
}

} // namespace pitchlens::source
