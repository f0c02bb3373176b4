// From the syntax of a type to the type.
#include "app/source/eval/evaluator.h"

#include "gpu/layout/units.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

const Record* recordIn(const Program& program, std::string_view name) {
    const auto found = program.recordsByName.find(name);
    return found == program.recordsByName.end() ? nullptr : found->second;
}

} // namespace

const Type* Evaluator::typeNamed(std::string_view name) {
    const Type* type = resolveName(name, {});
    return type->is(TypeKind::Unknown) ? nullptr : type;
}

const Type* Evaluator::resolve(const TypeSyntax& syntax) {
    return decorate(resolveName(syntax.name, syntax.arguments), syntax);
}

const Type* Evaluator::resolveName(std::string_view name, const Exprs& arguments) {
    const Deeper deeper(*this);
    if (const Type* type = types.builtIn(name))
        return type;
    if (name == "decltype" && !arguments.empty())
        return typeOf(*arguments[0]);
    if (const Binding* binding = lookUp(name); binding && binding->isType)
        return binding->place.type;
    const Record* record = recordIn(program_, name);
    record = record ? record : recordIn(library_, name);
    if (record && (record->templateParameters.empty() || !arguments.empty()))
        return instantiate(*record, templateArgumentsOf(arguments));
    return types.unknownNamed(name, missing.named(name));
}

const Type* Evaluator::decorate(const Type* base, const TypeSyntax& syntax) {
    spend(syntax.pointers + syntax.pointersToArray + std::ssize(syntax.bounds));
    const Type* type = base;
    for (int i = 0; i < syntax.pointers; ++i)
        type = types.pointerTo(type);
    for (auto bound = syntax.bounds.rbegin(); bound != syntax.bounds.rend(); ++bound) {
        const Datum count = *bound ? evaluate(**bound) : Datum::unknown(types.unknown);
        type = types.arrayOf(type, count.isInteger() ? count.number : -1, count.missing);
    }
    for (int i = 0; i < syntax.pointersToArray; ++i)
        type = types.pointerTo(type);
    return type;
}

TemplateArguments Evaluator::templateArgumentsOf(const Exprs& arguments) {
    TemplateArguments result;
    for (const Expr* argument : arguments) {
        const Type* type = argument->kind == ExprKind::Type   ? resolve(*argument->type)
                           : argument->kind == ExprKind::Name ? typeNamed(argument->name)
                                                              : nullptr;
        if (type && type->is(TypeKind::Array) && type->count < 0) // As in unique_ptr<float[]>.
            type = type->element;
        const Datum value = type ? Datum() : evaluate(*argument);
        if (!type && !value.isInteger() && argument->kind == ExprKind::Name)
            type = resolveName(argument->name, {});
        result.push_back({type, value.number, type || value.isInteger()});
    }
    return result;
}

void Evaluator::bindTemplate(const TemplateParameters& parameters, const TemplateArguments& arguments) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Variable& parameter = parameters[i];
        TemplateArgument argument = i < arguments.size() ? arguments[i] : TemplateArgument{.known = false};
        if (!argument.known && parameter.value)
            argument = templateArgumentsOf({parameter.value})[0];
        if (parameter.type.name == "typename") {
            const Type* unnamed = types.unknownNamed(parameter.name, missing.named(parameter.name));
            bind({parameter.name, {{}, argument.type ? argument.type : unnamed}, nullptr, true});
            continue;
        }
        const Place place = temporary(resolve(parameter.type));
        if (argument.known && !argument.type)
            put(place, Datum::integer(types.longType, argument.number));
        bind({parameter.name, place});
    }
}

const Type* Evaluator::instantiate(const Record& record, const TemplateArguments& arguments) {
    const auto [type, isNew] = types.instanceOf(record, arguments);
    if (!isNew)
        return type;
    const Scope scope(*this);
    bindTemplate(record.templateParameters, arguments);
    type->depth = limits::nesting; // Until it is complete, so that it cannot hold itself.
    std::vector<const Type*> fieldTypes;
    for (const Variable& field : record.fields) {
        const Type* fieldType = resolve(field.type);
        fieldType = field.type.reference ? types.pointerTo(fieldType) : fieldType;
        fieldTypes.push_back(fieldType->depth >= limits::nesting ? types.unknown : fieldType);
    }
    type->depth = 0;
    spend(std::ssize(fieldTypes) * std::ssize(fieldTypes) / 256);
    for (std::size_t i = 0; i < fieldTypes.size(); ++i)
        Types::addMember(*type, record.fields[i], fieldTypes[i]);
    if (record.alignment) {
        constexpr std::int64_t largestAlignment = 4096;
        const Datum alignment = evaluate(*record.alignment);
        type->sized = type->sized && alignment.isInteger();
        type->alignment = std::clamp(alignment.number, type->alignment, largestAlignment);
    }
    type->size = divideUp(std::max<std::int64_t>(type->size, 1), type->alignment) * type->alignment;
    type->hasConstructor = !overloads(record.name, record.name).empty();
    type->needsConstruction |= type->hasConstructor || !record.bases.empty();
    type->hasDestructor |= !record.bases.empty() || !overloads("~", record.name).empty();
    for (const Function* constructor : overloads(record.name, record.name)) {
        const std::vector<Variable>& parameters = constructor->parameters;
        type->hasOwnCopy |= !constructor->span.empty() && parameters.size() == 1 &&
                            parameters[0].type.name == record.name && parameters[0].type.constant;
    }
    return type;
}

const Type* Evaluator::typeOf(const Expr& expr) {
    const Expr& inner = ungrouped(expr);
    if (inner.kind == ExprKind::Type)
        return resolve(*inner.type);
    if (inner.kind == ExprKind::Name) {
        const Binding* binding = lookUp(inner.name);
        const bool isMember = frames_.back().self && frames_.back().self->type->member(inner.name);
        if (!binding && !isMember)
            return resolveName(inner.name, inner.operands);
    }
    return locateQuietly(inner).type;
}

Datum Evaluator::sizeOf(const Type* type) {
    Datum size = type->sized ? Datum::integer(types.sizeType, type->size)
                             : Datum::unknown(types.sizeType, type->missing);
    size.unit = type->sized ? type->innermost() : nullptr;
    return size;
}

} // namespace pitchlens::source
