#pragma once

#include "app/source/eval/datum.h"

/// What the evaluator hands to the code that knows CUDA, and asks of it.
namespace pitchlens::source {

/// An object in memory. Its address may be unknown.
struct Place {
    Datum address;
    const Type* type = nullptr;
};

/// An evaluated argument.
struct Operand {
    Datum value;
    std::optional<Place> place; ///< If a reference could bind to it.
    const Expr* expr = nullptr;
};
using Operands = std::vector<Operand>;

/// What the language leaves to CUDA.
class Platform {
public:
    virtual ~Platform() = default;

    /// The value of a name that the text does not declare, such as an enumerator.
    virtual std::optional<std::int64_t> constant(std::string_view name) = 0;
    /// Nothing if the function is not the platform's.
    virtual std::optional<Datum> call(const Expr& call, const Operands& arguments) = 0;
    virtual void launch(const Expr& launch) = 0;
};

/// Watches one thread of a kernel.
class ThreadWatcher {
public:
    virtual ~ThreadWatcher() = default;

    virtual void accessed(const Place& place, const Expr& expr, bool write) = 0;
    /// `site` moves `pointer` by `index`. Returns whether that steps over rows.
    virtual bool indexed(const Expr& site, const Datum& pointer, const Datum& index) = 0;
    virtual void compared(const Expr& site, const Datum& a, const Datum& b) = 0;
};

} // namespace pitchlens::source
