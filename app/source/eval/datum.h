#pragma once

#include "app/source/eval/types.h"

#include <bit>
#include <optional>

namespace pitchlens::source {

/// Names a variable or a buffer. One that has ended is told from its slot's next tenant by `serial`.
struct BlockId {
    std::uint32_t slot = 0, serial = 0;

    explicit operator bool() const { return serial != 0; }
    friend constexpr auto operator<=>(BlockId, BlockId) = default;
};

enum class Is : std::uint8_t {
    Unknown,
    Integer,   ///< `number`. A null pointer is the Integer 0.
    Real,      ///< real()
    Pointer,   ///< `number` bytes into `block`. Its type may be an integer, as CUdeviceptr is.
    Somewhere, ///< In `block`, at an unknown offset.
    Object,    ///< The struct that lies `number` bytes into `block`.
    List,      ///< What the braces `site` hold. Item i lies at offset i of `block`.
    Lambda,    ///< `site`, with the evaluator's closure `number`.
    Zeros,     ///< Only in memory: a range of zero bytes.
    Unset,     ///< Only in memory: a range that nothing has written.
};

/// The value of an expression, and what is known of where it came from.
struct Datum {
    const Type* type = nullptr;
    Is is = Is::Unknown;
    bool varies = false;       ///< It depends on the thread or on a loop's counter.
    bool pitchInBytes = false; ///< A pitch went into it and was not divided.
    bool narrowed = false;     ///< `overflow` was right until it was converted to a smaller type.
    bool roughOffset = false;  ///< It points at a member of a struct whose real layout is not known.
    Missing missing{};
    std::int64_t number = 0;
    /// What `number` would be if no step on the way had overflowed.
    std::int64_t exact = 0;
    BlockId block;
    BlockId pitchOf; ///< The allocation whose pitch went into it.
    /// For a number, the type whose sizeof is a factor. For a pointer, the type of what "&" was applied to.
    const Type* unit = nullptr;
    const Expr* from = nullptr;     ///< The user's last expression that gave it.
    const Expr* overflow = nullptr; ///< The first expression whose result did not fit.
    const Expr* site = nullptr;     ///< For a pointer in a kernel, the expression that stepped it over rows.

    static Datum unknown(const Type* type, Missing missing = {}) {
        return {.type = type, .missing = missing};
    }
    static Datum integer(const Type* type, std::int64_t number) {
        return {.type = type, .is = Is::Integer, .number = number, .exact = number};
    }
    static Datum ofReal(const Type* type, double real);
    static Datum pointer(const Type* type, BlockId block, std::int64_t offset = 0) {
        return {.type = type, .is = Is::Pointer, .number = offset, .exact = offset, .block = block};
    }

    double real() const;
    bool isInteger() const { return is == Is::Integer; }
    bool isNumber() const { return is == Is::Integer || is == Is::Real; }
    bool isAddress() const { return is == Is::Pointer || is == Is::Somewhere; }
    bool overflowed() const { return overflow && exact != number; }
    /// What an expression gets from it: Unknown in place of Unset.
    Datum usable() const {
        Datum value = *this;
        value.is = is == Is::Unset ? Is::Unknown : is;
        return value;
    }
    std::optional<bool> truth() const;
    /// Origins do not count.
    bool same(const Datum& other) const {
        return is == other.is && number == other.number && block == other.block;
    }
};

/// What is known of a value that is one of the two.
Datum either(const Datum& a, const Datum& b);

/// C++'s conversions and operators on numbers and pointers. What is undefined, such as x / 0, is unknown.
class Arithmetic {
public:
    Arithmetic(Types& types, MissingNames& missing) : types_(types), missing_(missing) {}

    Datum convert(Datum value, const Type* to) const;
    /// `site` is blamed if the result overflows.
    Datum apply(Op op, const Datum& a, const Datum& b, const Expr* site) const;
    /// `pointer + index`, or minus for Op::Subtract.
    Datum advance(const Datum& pointer, const Datum& index, Op op = Op::Add) const;

private:
    Datum onPointers(Op op, const Datum& a, const Datum& b) const;

    Types& types_;
    MissingNames& missing_;
};

} // namespace pitchlens::source
