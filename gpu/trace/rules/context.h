#pragma once

#include "gpu/layout/text.h"
#include "gpu/trace/check.h"

namespace pitchlens::rules {

/// A step, and the buffers as they are when it runs.
struct Context {
    const Trace& trace;
    const CheckResult& known;
    StepIndex index;
    const Step& step; ///< The trace's own, or one with a fix applied.
    /// Stands in for the buffer with its id, while a fix to that allocation is tried.
    const Allocation* substitute = nullptr;

    const DeviceProfile& device() const { return known.device; }
    /// What a pointer or array argument points into. Null for a null pointer.
    const Allocation* buffer(Field field) const;
    const Step& allocationOf(const Allocation& buffer) const { return trace.steps[buffer.allocatedAt]; }

    std::int64_t number(Field field) const { return step[field].number; }
    std::int64_t size(Field field) const { return asSize(number(field)); }
    /// The parameter's name in this call.
    std::string_view nameOf(Field field) const;
    /// "extent.width is 256".
    std::string stated(Field field) const;

    Finding finding(FindingId id, Severity severity, std::optional<Field> field, std::string message,
                    Fix fix) const {
        return {id, severity, std::move(message), std::move(fix), index, field};
    }
    Edit edit(Field field, std::int64_t value) const { return {index, field, Value::of(value)}; }
    Edit multiplied(Field field, ElementType type) const;
    Edit divided(Field field, ElementType type) const;
    Edit pitchOf(Field field, const Allocation& buffer) const;
    /// "use 64", with the edit.
    Fix use(Edit edit) const;
};

/// What the rules say of one step.
struct Verdict {
    Status status = Status::Success;
    std::optional<Finding> finding;
    std::optional<Allocation> buffer; ///< What an allocation gives, or would have given.
    std::optional<Movement> movement;
    std::int64_t slicesMoved = 0;
};

Verdict judgeAllocation(const Context& context);
Verdict judgeRelease(const Context& context);
Verdict judgePinning(const Context& context);
Verdict judgeMovement(const Context& context);
Verdict judgeTexture(const Context& context);

/// The step, and perhaps one allocation, with a fix applied.
class Trial {
public:
    Trial(const Context& original, const Fix& fix);
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    const Context& context() const { return context_; }

private:
    Step step_;
    std::optional<Allocation> buffer_;
    Context context_;
};

bool cameFromSizeof(const Value& value);
bool cameFromPitch(const Value& value);
/// Whether the source is known, and shows that neither a sizeof nor a pitch went into the number.
bool isPlainCount(const Value& value);

/// Planar YUV keeps its half-width chroma rows after the luma's, at half the pitch.
bool areChromaRows(const Allocation& buffer, Bytes start, Bytes pitch, Bytes width);

/// "float", or "12-byte element" for a struct.
std::string elementName(ElementType type);
/// "64 floats".
std::string elementCount(std::int64_t count, ElementType type);

} // namespace pitchlens::rules
