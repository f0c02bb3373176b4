// Declaring variables, and giving objects their first values.
#include "app/source/eval/evaluator.h"

namespace pitchlens::source {
namespace {

std::int64_t partsOf(const Type* type) {
    if (type->is(TypeKind::Array))
        return std::min<std::int64_t>(type->count, limits::cellsInBlock);
    return std::min<std::int64_t>(std::ssize(type->members),
                                  type->record->isUnion ? 1 : limits::cellsInBlock);
}

} // namespace

const Function* Evaluator::listAssignment(const Type* type) const {
    const auto record =
        type->record ? library_.recordsByName.find(type->record->name) : library_.recordsByName.end();
    if (record == library_.recordsByName.end() || record->second != type->record)
        return nullptr;
    for (const Function* method : library_.functionsByName.at("__assign")) {
        if (method->owner == type->record->name)
            return method;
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
    } else if (const Function* assign = items.empty() ? nullptr : listAssignment(type)) {
        // A vector's braces hold its elements.
        const Place elements = temporary(types.arrayOf(type->members[0].type->element, std::ssize(items)));
        putList(elements, list);
        const Operands arguments{{read(elements)}, {Datum::integer(types.sizeType, std::ssize(items))}};
        invoke(*assign, arguments, {}, place);
    } else if (type->hasConstructor) {
        construct(place, items);
    } else if (type->isAggregate()) {
        std::size_t next = 0;
        fill(place, Is::Zeros);
        constructParts(place);
        putItems(place, items, next);
    } else {
        fill(place, items.empty() && !type->is(TypeKind::Unknown) ? Is::Zeros : Is::Unknown);
    }
}

void Evaluator::putItems(const Place& place, const Operands& items, std::size_t& next) {
    const Deeper deeper(*this);
    for (std::int64_t index = 0; next < items.size(); ++index) {
        const Operand& item = items[next];
        if (item.expr->kind == ExprKind::Designated) {
            put(memberOf(place, item.expr->name), items[next++].value);
            continue;
        }
        if (index >= partsOf(place.type))
            return;
        const Place part = partOf(place, index);
        const bool bracesLeftOut = part.type->isAggregate() && !part.type->hasConstructor &&
                                   item.value.is != Is::List && item.value.type != part.type &&
                                   !item.value.type->is(TypeKind::Unknown);
        if (bracesLeftOut)
            putItems(part, items, next);
        else
            put(part, items[next++].value);
    }
}

/// Gives members their default values, and runs their constructors.
void Evaluator::constructParts(const Place& place) {
    const Deeper deeper(*this);
    if (!place.type->needsConstruction)
        return;
    for (std::int64_t index = 0; index < partsOf(place.type); ++index) {
        const Place part = partOf(place, index);
        const Expr* value = place.type->record ? place.type->members[index].syntax->value : nullptr;
        if (value) {
            const Scope scope(*this);
            frames_.push_back({nullptr, locals_.size(), place});
            bindTemplate(place.type->record->templateParameters, place.type->templateArguments);
            put(part, evaluate(*value));
            frames_.pop_back();
        } else if (part.type->needsConstruction) {
            construct(part, {});
        }
    }
}

void Evaluator::construct(const Place& place, const Operands& arguments) {
    const Type* type = place.type;
    if (arguments.size() == 1 && (!type->hasConstructor || arguments[0].value.type == type) &&
        !type->is(TypeKind::Unknown)) {
        put(place, arguments[0].value);
        return;
    }
    const Function* constructor =
        type->hasConstructor ? chooseFunction(type->record->name, arguments, type) : nullptr;
    if (!constructor && (!arguments.empty() || type->hasConstructor)) {
        callUnknown(arguments);
        fill(place, Is::Unknown);
        return;
    }
    constructParts(place);
    if (constructor)
        invoke(*constructor, arguments, {}, place);
}

const Type* Evaluator::declaredType(const Variable& variable, const Datum* value) {
    const TypeSyntax& syntax = variable.type;
    if (syntax.name == "auto")
        return value && value->is != Is::List ? value->type : types.unknown;
    const Type* type = resolve(syntax);
    if (type->is(TypeKind::Array) && !syntax.bounds.empty() && !syntax.bounds[0] && value &&
        value->is == Is::List) {
        const Exprs& items = value->site->operands;
        if (!type->element->isAggregate() || (!items.empty() && items[0]->kind == ExprKind::Braces))
            return types.arrayOf(type->element, std::ssize(items));
    }
    return type;
}

void Evaluator::bindValue(const Variable& variable, const Type* type, const Operand& operand) {
    if (variable.type.reference && operand.place &&
        (operand.place->type == type || !variable.type.constant || type->is(TypeKind::Unknown))) {
        bind({variable.name, *operand.place, &variable});
        return;
    }
    const Place place = newVariable(type, &variable);
    if (scopes_ > 0)
        owned_.push_back(place.address.block);
    put(place, operand.value);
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
        // Binding a reference reads nothing, so it may lie outside until a guard has been passed.
        const bool binds = variable.type.reference && ungrouped(*variable.value).kind == ExprKind::Index;
        const std::optional<Place> element = binds ? std::optional(locate(*variable.value)) : std::nullopt;
        const Operand operand = element                   ? Operand{read(*element), element}
                                : variable.type.reference ? evaluateOperand(*variable.value)
                                                          : Operand{evaluate(*variable.value)};
        bindValue(variable, declaredType(variable, &operand.value), operand);
    } else {
        const Place place = newVariable(declaredType(variable, nullptr), &variable);
        Block& block = *store.find(place.address.block);
        block.shared = variable.onDevice && scopes_ > 0;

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
