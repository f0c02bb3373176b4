#pragma once

#include "app/source/eval/evaluator.h"
#include "app/source/source_text.h"

#include <set>

namespace pitchlens::source {

/// Where one field of a step came from.
struct FieldSource {
    Field field{};
    Datum value;
    const Expr* argument = nullptr; ///< The call's argument that is, or holds, the field.
    std::string_view member; ///< Its path in that argument, such as "extent.width". Empty if it is all of it.
};

/// A way to write a number at some call.
struct Spelled {
    std::string text;
    std::int64_t value = 0;
    std::string buffer; ///< The allocation that it describes.
    Field field{};
    Span declared;
};

struct StepSource {
    const Expr* call = nullptr; ///< Null for host memory.
    const Stmt* statement = nullptr;
    const Function* function = nullptr;
    std::vector<FieldSource> fields;
    bool mayBeRuledOut = false; ///< See Evaluator::mayBeRuledOut().

    const FieldSource* find(Field field) const;
};

/// An allocation that CUDA made or was given.
struct KnownBuffer {
    std::string name;
    StepIndex step = 0;
    bool onDevice = false, pageable = false;
    std::optional<std::int64_t> size;
    std::int64_t rowBytes = 0, pitch = 0, height = 0, depth = 0; ///< 0 unless it is pitched.
    const Type* element = nullptr;
    const Expr* pitchHolder = nullptr; ///< The variable that took the pitch, or the cudaPitchedPtr.
};

/// What evaluating a text has found so far.
struct Reading {
    const SourceText& text;
    const Program& program;
    Evaluator& evaluator;
    DeviceProfile device;

    Trace trace;
    std::vector<StepSource> sources; ///< One for each step.
    std::vector<KnownBuffer> buffers;
    /// The names of its allocations' sizes that are in scope at each call.
    std::unordered_map<const Expr*, std::vector<Spelled>> spellings;
    /// Those that need the source: the model of the driver gives the rest.
    std::vector<Finding> findings;
    std::unordered_set<const Expr*> reachedCalls, blamed;
    std::set<Span> explained; ///< Calls whose unknown values a finding or an omission accounts for.
    std::vector<std::string> wanted;
    bool judgedAnAddress = false;

    StepIndex add(Step step, StepSource source);
    /// Null unless CUDA has seen the block.
    const KnownBuffer* bufferOf(BlockId block) const;
    /// "NCOLS is not known: give -D NCOLS=VALUE". It notes the names as wanted. Empty without names.
    std::string askFor(Missing names);
    /// How the buffer's pitch is written in the present scope. Empty if it is out of reach.
    std::string pitchInScope(const KnownBuffer& buffer) const;
};

/// Nothing for a type that is not sized. One that is no scalar or CUDA vector is so many bytes.
std::optional<ElementType> elementTypeOf(const Type* type);

} // namespace pitchlens::source
