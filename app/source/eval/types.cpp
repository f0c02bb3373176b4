#include "app/source/eval/types.h"

#include "app/source/limits.h"
#include "gpu/layout/units.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

/// Names are only shown, and a cap keeps a tower of types from taking quadratic room.
std::string derivedName(const Type* base, const std::string& suffix) {
    constexpr std::size_t longest = 80;
    return base->name.substr(0, longest) + suffix;
}

} // namespace

const Member* Type::member(std::string_view memberName) const {
    for (const Member& candidate : members) {
        if (candidate.syntax->name == memberName)
            return &candidate;
    }
    return nullptr;
}

const Type* Type::innermost() const {
    const Type* type = this;
    while (type->is(TypeKind::Array))
        type = type->element;
    return type;
}

Types::Types() {
    using enum TypeKind;
    unknown = &all_.emplace_back();
    voidType = define(Void, "void", 1, false);
    boolType = define(Bool, "bool", 1, false);
    charType = define(Integer, "char", 1, true);
    intType = define(Integer, "int", 4, true);
    longType = define(Integer, "long", 8, true);
    sizeType = define(Integer, "unsigned long", 8, false);
    doubleType = define(Real, "double", 8, true);
    define(Integer, "unsigned char", 1, false);
    define(Integer, "short", 2, true);
    define(Integer, "unsigned short", 2, false);
    define(Integer, "unsigned int", 4, false);
    define(Real, "float", 4, true);
    define(Real, "long double", 16, true);
    define(Real, "__half", 2, true);
    define(Real, "__nv_bfloat16", 2, true);
}

const Type* Types::define(TypeKind kind, std::string_view name, std::int64_t size, bool isSigned) {
    return builtIn_[name] = &all_.emplace_back(Type{kind, std::string(name), size, size, true, isSigned});
}

const Type* Types::builtIn(std::string_view name) const {
    const auto found = builtIn_.find(name);
    return found == builtIn_.end() ? nullptr : found->second;
}

const Type* Types::unknownNamed(std::string_view name, Missing missing) {
    const Type*& type = unknownByName_[name];
    if (!type)
        type = &all_.emplace_back(Type{.name = std::string(name), .missing = missing});
    return type;
}

const Type* Types::pointerTo(const Type* type) {
    if (!type->pointer) {
        type->pointer = &all_.emplace_back(
            Type{.kind = TypeKind::Pointer, .name = derivedName(type, "*"), .sized = true, .element = type});
    }
    return type->pointer;
}

const Type* Types::arrayOf(const Type* element, std::int64_t count, Missing missing) {
    if (element->depth >= limits::nesting)
        return unknown;
    const bool counted = count >= 0 && count <= largest / std::max<std::int64_t>(element->size, 1);
    const Type*& type = arrays_[{element, counted ? count : -1, missing}];
    if (!type) {
        type = &all_.emplace_back(
            Type{.kind = TypeKind::Array,
                 .name = derivedName(element, counted ? "[" + std::to_string(count) + "]" : "[]"),
                 .size = counted ? element->size * count : element->size,
                 .alignment = element->alignment,
                 .sized = counted && element->sized,
                 .missing = missing == Missing::Nothing ? element->missing : missing,
                 .element = element,
                 .count = counted ? count : -1,
                 .depth = element->depth + 1,
                 .hasDestructor = element->hasDestructor,
                 .hasOwnCopy = element->hasOwnCopy,
                 .needsConstruction = element->needsConstruction});
    }
    return type;
}

std::pair<Type*, bool> Types::instanceOf(const Record& record, const TemplateArguments& arguments) {
    const auto [entry, isNew] = instances_.try_emplace({&record, arguments});
    if (isNew) {
        entry->second = &all_.emplace_back(Type{.kind = TypeKind::Record,
                                                .name = std::string(record.name),
                                                .size = 0,
                                                .alignment = 1,
                                                .sized = record.plain,
                                                .record = &record,
                                                .templateArguments = arguments});
    }
    return {entry->second, isNew};
}

void Types::addMember(Type& record, const Variable& syntax, const Type* type) {
    const std::int64_t offset =
        record.record->isUnion ? 0 : divideUp(record.size, type->alignment) * type->alignment;
    if (offset + type->size > largest) {
        record.sized = false;
        return;
    }
    record.members.push_back({&syntax, type, offset});
    record.size = std::max(record.size, offset + type->size);
    record.alignment = std::max(record.alignment, type->alignment);
    record.sized = record.sized && type->sized;
    record.depth = std::max(record.depth, type->depth + 1);
    record.missing = std::max(record.missing, type->missing);
    record.hasDestructor |= type->hasDestructor;
    record.hasOwnCopy |= type->hasOwnCopy;
    record.needsConstruction |= type->needsConstruction || syntax.value;
}

const Type* Types::common(const Type* a, const Type* b) const {
    if (!a->isNumber() || !b->isNumber())
        return unknown;
    if (a->is(TypeKind::Real) != b->is(TypeKind::Real))
        return a->is(TypeKind::Real) ? a : b;
    if (a->isInteger() && std::max(a->size, b->size) < intType->size)
        return intType;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->isSigned ? b : a;
}

} // namespace pitchlens::source
