#include "app/source/eval/datum.h"

#include <cmath>

namespace pitchlens::source {
namespace {

using Bits = std::uint64_t;

std::int64_t wrapped(Bits bits, const Type* type) {
    const int spare = 64 - static_cast<int>(type->size) * 8;
    return type->isSigned ? static_cast<std::int64_t>(bits << spare) >> spare
                          : static_cast<std::int64_t>(bits << spare >> spare);
}

template <class T>
bool compare(Op op, T a, T b) {
    switch (op) {
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Greater: return a > b;
    case Op::GreaterEqual: return a >= b;
    case Op::Equal: return a == b;
    default: return a != b;
    }
}

/// The operations that can overflow, modulo 2^64.
std::optional<Bits> growing(Op op, Bits a, Bits b) {
    switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::ShiftLeft: return a << (b & 63);
    default: return std::nullopt;
    }
}

template <class T>
std::optional<Bits> shrinking(Op op, T a, T b) {
    const bool undefined = b == 0 || (std::is_signed_v<T> && b == T(-1) && Bits(a) == Bits{1} << 63);
    switch (op) {
    case Op::Divide: return undefined ? std::nullopt : std::optional<Bits>(a / b);
    case Op::Remainder: return undefined ? std::nullopt : std::optional<Bits>(a % b);
    case Op::ShiftRight: return a >> b;
    case Op::BitAnd: return a & b;
    case Op::BitXor: return a ^ b;
    case Op::BitOr: return a | b;
    default: return std::nullopt;
    }
}

Datum onIntegers(Op op, const Datum& a, const Datum& b, const Type* type, const Expr* site) {
    const bool shifts = op == Op::ShiftLeft || op == Op::ShiftRight;
    if (shifts && (b.number < 0 || b.number >= type->size * 8))
        return Datum::unknown(type);
    const std::int64_t x = wrapped(a.number, type), y = wrapped(b.number, type);
    if (const auto bits = growing(op, x, y)) {
        Datum result = Datum::integer(type, wrapped(*bits, type));
        result.exact = static_cast<std::int64_t>(*growing(op, a.exact, b.exact));
        if (result.exact != result.number) {
            const Datum& earlier = a.overflow ? a : b;
            result.overflow = earlier.overflow ? earlier.overflow : site;
            result.narrowed = earlier.narrowed;
        }
        return result;
    }
    const auto bits = type->isSigned ? shrinking(op, x, y) : shrinking<Bits>(op, x, y);
    return bits ? Datum::integer(type, wrapped(*bits, type)) : Datum::unknown(type);
}

Datum onReals(Op op, double a, double b, const Type* type) {
    switch (op) {
    case Op::Add: return Datum::ofReal(type, a + b);
    case Op::Subtract: return Datum::ofReal(type, a - b);
    case Op::Multiply: return Datum::ofReal(type, a * b);
    case Op::Divide: return b == 0 ? Datum::unknown(type) : Datum::ofReal(type, a / b);
    default: return Datum::unknown(type);
    }
}

/// Carries over what says whether a number counts bytes.
void inheritUnits(Op op, const Datum& a, const Datum& b, Datum& result) {
    if (op == Op::Divide || op == Op::ShiftRight) {
        const std::int64_t divisor = op == Op::Divide ? b.number : std::int64_t{1} << (b.number & 31);
        const bool cancels = b.unit || b.pitchOf || (a.unit && divisor == a.unit->size);
        result.unit = cancels ? nullptr : a.unit;
        result.pitchOf = b.pitchOf ? BlockId() : a.pitchOf;
    } else if (op != Op::Remainder) {
        result.unit = a.unit ? a.unit : b.unit;
        result.pitchOf = a.pitchOf ? a.pitchOf : b.pitchOf;
        result.pitchInBytes = a.pitchInBytes || b.pitchInBytes;
    }
}

/// Where a base lies in a struct is not worked out.
bool crossesInheritance(const Type* from, const Type* to) {
    const Record* a = from->element ? from->element->record : nullptr;
    const Record* b = to->element ? to->element->record : nullptr;
    return a && b && a != b && (!a->bases.empty() || !b->bases.empty());
}

bool actsAsPointer(const Datum& value) {
    return value.isAddress() || value.type->is(TypeKind::Pointer);
}

} // namespace

Datum Datum::ofReal(const Type* type, double real) {
    constexpr double largestFloat = 3e38;
    if (type->size < 4 || !(std::abs(real) < largestFloat))
        return unknown(type);
    const double rounded = type->size == 4 ? static_cast<float>(real) : real;
    return {.type = type, .is = Is::Real, .number = std::bit_cast<std::int64_t>(rounded)};
}

double Datum::real() const {
    if (is == Is::Real)
        return std::bit_cast<double>(number);
    return type->isSigned ? static_cast<double>(number) : static_cast<double>(static_cast<Bits>(number));
}

std::optional<bool> Datum::truth() const {
    if (isNumber())
        return is == Is::Real ? real() != 0 : number != 0;
    return isAddress() || is == Is::Lambda ? std::optional(true) : std::nullopt;
}

Datum either(const Datum& a, const Datum& b) {
    // Code that allocates on one path only does not use the pointer or the pitch on the other.
    const auto yields = [](const Datum& empty, const Datum& other) {
        const bool zero = empty.is == Is::Zeros || (empty.isInteger() && empty.number == 0);
        return empty.is == Is::Unset ||
               (zero && (other.is == Is::Pointer || (other.pitchInBytes && !other.from))) ||
               (empty.is == Is::Zeros && other.isInteger() && other.number == 0);
    };
    if (a.same(b) || yields(b, a))
        return a;
    if (yields(a, b))
        return b;
    Datum result = Datum::unknown(a.type ? a.type : b.type);
    if (a.isAddress() && b.isAddress() && a.block == b.block) {
        result.is = Is::Somewhere;
        result.block = a.block;
    }
    return result;
}

Datum Arithmetic::convert(Datum value, const Type* to) const {
    if (value.type == to || value.is == Is::Lambda)
        return value;
    if (to->is(TypeKind::Unknown)) // It may be 64 bits wide, so no overflow is put down to it.
        return value.isInteger() ? convert(value, types_.longType) : value;
    if (to->is(TypeKind::Bool) && value.truth())
        return Datum::integer(to, *value.truth());
    Datum result = Datum::unknown(to, value.missing);
    if (to->is(TypeKind::Real)) {
        result = value.isNumber() ? Datum::ofReal(to, value.real()) : result;
    } else if (value.is == Is::Real) {
        constexpr double largestInteger = 9e18;
        if (to->isInteger() && std::abs(value.real()) < largestInteger)
            result = convert(Datum::integer(types_.longType, static_cast<std::int64_t>(value.real())), to);
    } else if (value.isInteger() && to->isInteger()) {
        result = value;
        result.number = wrapped(value.number, to);
        if (to->size == 1) { // A byte is meant to wrap, as a table's index or a phase does.
            result.exact = result.number;
            result.overflow = nullptr;
        } else if (result.number != value.number && !value.overflow) {
            result.overflow = value.from;
            result.narrowed = true;
        }
    } else if (value.is == Is::Unknown || (to->size == 8 && !to->isAggregate() &&
                                           (value.isAddress() || (value.isInteger() && value.number == 0)))) {
        result = value;
        if (value.is == Is::Pointer && value.type && crossesInheritance(value.type, to))
            result = {.is = Is::Somewhere, .block = value.block};
    }
    result.type = to;
    result.from = value.from;
    result.varies = value.varies;
    return result;
}

Datum Arithmetic::advance(const Datum& pointer, const Datum& index, Op op) const {
    Datum result = pointer;
    const Type* element = pointer.type->is(TypeKind::Pointer) ? pointer.type->element : types_.charType;
    result.missing = missing_.both(pointer.missing, index.missing);
    result.varies = pointer.varies || index.varies;
    if (index.isInteger() && index.number == 0 && !index.overflow && !index.pitchOf)
        return result;
    if (pointer.is != Is::Pointer || !index.isInteger() || !element->sized) {
        result.is = pointer.isAddress() ? Is::Somewhere : Is::Unknown;
        result.number = result.exact = 0;
        result.missing = missing_.both(result.missing, element->missing);
        return result;
    }
    const Bits stride = op == Op::Add ? element->size : -element->size;
    result.number = static_cast<std::int64_t>(pointer.number + index.number * stride);
    result.exact = static_cast<std::int64_t>(pointer.exact + index.exact * stride);
    if (!pointer.overflow) {
        result.overflow = index.overflow;
        result.narrowed = index.narrowed;
    }
    result.pitchOf = pointer.pitchOf ? pointer.pitchOf : index.pitchOf;
    return result;
}

Datum Arithmetic::onPointers(Op op, const Datum& a, const Datum& b) const {
    const bool oneBlock = a.is == Is::Pointer && b.is == Is::Pointer && a.block == b.block;
    if (isComparison(op)) {
        if (oneBlock || (a.isInteger() && b.isInteger()))
            return Datum::integer(types_.boolType, compare(op, a.number, b.number));
        const bool differ = (a.isAddress() && b.truth() == false) || (b.isAddress() && a.truth() == false);
        return differ && (op == Op::Equal || op == Op::NotEqual)
                   ? Datum::integer(types_.boolType, op == Op::NotEqual)
                   : Datum::unknown(types_.boolType);
    }
    if (actsAsPointer(a) != actsAsPointer(b) && (op == Op::Add || (op == Op::Subtract && actsAsPointer(a))))
        return actsAsPointer(a) ? advance(a, b, op) : advance(b, a);
    const Type* element = a.type->is(TypeKind::Pointer) ? a.type->element : types_.charType;
    if (op != Op::Subtract || !oneBlock || !element->sized || element->size == 0)
        return Datum::unknown(types_.longType);
    return Datum::integer(types_.longType,
                          static_cast<std::int64_t>(Bits(a.number) - b.number) / element->size);
}

Datum Arithmetic::apply(Op op, const Datum& a, const Datum& b, const Expr* site) const {
    if (actsAsPointer(a) || actsAsPointer(b))
        return onPointers(op, a, b);
    const bool shifts = op == Op::ShiftLeft || op == Op::ShiftRight;
    const Type* type = types_.common(a.type, shifts ? types_.intType : b.type);
    Datum result;
    if (!a.isNumber() || !b.isNumber() || !type->isNumber()) {
        result =
            Datum::unknown(isComparison(op) ? types_.boolType : type, missing_.both(a.missing, b.missing));
    } else if (a.is == Is::Real || b.is == Is::Real) {
        result = isComparison(op) ? Datum::integer(types_.boolType, compare(op, a.real(), b.real()))
                                  : onReals(op, a.real(), b.real(), types_.common(a.type, b.type));
    } else if (isComparison(op)) {
        const std::int64_t x = wrapped(a.number, type), y = wrapped(b.number, type);
        result =
            Datum::integer(types_.boolType, type->isSigned ? compare(op, x, y) : compare<Bits>(op, x, y));
    } else {
        result = onIntegers(op, a, b, type, site);
    }
    if (!isComparison(op))
        inheritUnits(op, a, b, result);
    result.varies = a.varies || b.varies;
    return result;
}

} // namespace pitchlens::source
