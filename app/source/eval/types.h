#pragma once

#include "app/source/eval/unknowns.h"
#include "app/source/syntax/tree.h"

#include <map>

namespace pitchlens::source {

enum class TypeKind : std::uint8_t { Unknown, Void, Bool, Integer, Real, Pointer, Array, Record };

struct Type;

struct Member {
    const Variable* syntax = nullptr;
    const Type* type = nullptr;
    std::int64_t offset = 0;
};

/// What a template's parameter stands for: a type, or else a number.
struct TemplateArgument {
    const Type* type = nullptr;
    std::int64_t number = 0;
    bool known = true;

    friend auto operator<=>(const TemplateArgument&, const TemplateArgument&) = default;
};
using TemplateArguments = std::vector<TemplateArgument>;

/// A C++ type as 64-bit Linux lays it out. Equal types are one object.
struct Type {
    TypeKind kind = TypeKind::Unknown;
    std::string name;
    /// The room that it takes in the model of memory. It is the real size only if `sized`.
    std::int64_t size = 8, alignment = 8;
    bool sized = false;
    bool isSigned = false;
    Missing missing{};             ///< What would give it a size.
    const Type* element = nullptr; ///< Of a pointer or an array.
    std::int64_t count = 0;        ///< Of an array.
    int depth = 0;                 ///< How many arrays and structs lie one within another in it.

    const Record* record = nullptr;
    std::vector<Member> members;
    TemplateArguments templateArguments;
    bool hasConstructor = false;
    bool hasDestructor = false;     ///< It, a part of it or a base may have one.
    bool hasOwnCopy = false;        ///< The text declares a copy constructor for it or for a part of it.
    bool needsConstruction = false; ///< It, or a part of it, has a constructor or a default value.

    mutable const Type* pointer = nullptr;

    bool is(TypeKind other) const { return kind == other; }
    bool isInteger() const { return is(TypeKind::Bool) || is(TypeKind::Integer); }
    bool isNumber() const { return isInteger() || is(TypeKind::Real); }
    bool isAggregate() const { return is(TypeKind::Array) || is(TypeKind::Record); }
    const Member* member(std::string_view memberName) const;
    /// The type without its array bounds.
    const Type* innermost() const;
};

class Types {
public:
    /// No object is larger, so offsets within objects cannot overflow.
    static constexpr std::int64_t largest = std::int64_t{1} << 50;

    Types();

    /// Null unless the name is a built-in type's, as the parser spells it.
    const Type* builtIn(std::string_view name) const;
    const Type* unknownNamed(std::string_view name, Missing missing);
    const Type* pointerTo(const Type* type);
    /// A negative count is unknown.
    const Type* arrayOf(const Type* element, std::int64_t count, Missing missing = {});
    /// The instance of a struct, and whether it is new and so still needs addMember().
    std::pair<Type*, bool> instanceOf(const Record& record, const TemplateArguments& arguments);
    static void addMember(Type& record, const Variable& syntax, const Type* type);

    /// What C++'s usual arithmetic conversions make of two numbers.
    const Type* common(const Type* a, const Type* b) const;

    const Type *unknown, *voidType, *boolType, *charType, *intType, *longType, *sizeType, *doubleType;

private:
    const Type* define(TypeKind kind, std::string_view name, std::int64_t size, bool isSigned);

    std::deque<Type> all_;
    std::unordered_map<std::string_view, const Type*> builtIn_, unknownByName_;
    std::map<std::tuple<const Type*, std::int64_t, Missing>, const Type*> arrays_;
    std::map<std::pair<const Record*, TemplateArguments>, Type*> instances_;
};

} // namespace pitchlens::source
