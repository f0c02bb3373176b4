#include "gpu/trace/rules/context.h"

namespace pitchlens::rules {

const Allocation* Context::buffer(Field field) const {
    const std::string& name = step[field].buffer;
    const Allocation* found = name.empty() ? nullptr : known.find(name, index);
    return found != nullptr && substitute != nullptr && substitute->id == found->id ? substitute : found;
}

std::string_view Context::nameOf(Field field) const {
    const CallParameter* parameter = findParameter(step.call, field);
    return parameter != nullptr ? parameter->name : "";
}

std::string Context::stated(Field field) const {
    const CallParameter* parameter = findParameter(step.call, field);
    return fmt::format("{} is {}", nameOf(field),
                       toText(step[field], parameter != nullptr ? parameter->holds : Holds::Number));
}

Edit Context::multiplied(Field field, ElementType type) const {
    const Bytes product = cappedProduct(type.size(), size(field));
    return {index, field, Value::of(product.count()), Edit::Spelling::TimesSizeof, type};
}

Edit Context::divided(Field field, ElementType type) const {
    return {index, field, Value::of(Bytes(size(field)) / type.size()), Edit::Spelling::DividedBySizeof, type};
}

Edit Context::pitchOf(Field field, const Allocation& buffer) const {
    return {index, field, Value::of(buffer.pitch.count()), Edit::Spelling::PitchOf, {}, buffer.name};
}

Fix Context::use(Edit edit) const {
    std::string text = "use " + toText(edit.value, findParameter(step.call, edit.field)->holds);
    if (edit.spelling == Edit::Spelling::PitchOf)
        text += ", the pitch that the allocation returned";
    return {std::move(text), {std::move(edit)}};
}

Trial::Trial(const Context& original, const Fix& fix)
    : step_(fix.replacement ? *fix.replacement : original.step),
      context_{original.trace, original.known, original.index, step_} {
    std::optional<Step> allocation;
    StepIndex allocatedAt = 0;
    for (const Edit& edit : fix.edits) {
        if (edit.step != original.index && !allocation) {
            allocatedAt = edit.step;
            allocation = original.trace.steps[allocatedAt];
        }
        (edit.step == original.index ? step_ : *allocation).set(edit.field, edit.value);
    }
    if (allocation)
        buffer_ = judgeAllocation({original.trace, original.known, allocatedAt, *allocation}).buffer;
    if (buffer_) {
        buffer_->id = *original.known.steps[allocatedAt].buffer;
        context_.substitute = &*buffer_;
    }
}

bool cameFromSizeof(const Value& value) {
    return value.origin && value.origin->sizeofFactor > Bytes(0);
}

bool cameFromPitch(const Value& value) {
    return value.origin && !value.origin->pitchOf.empty();
}

bool isPlainCount(const Value& value) {
    return value.origin && !cameFromSizeof(value) && !cameFromPitch(value);
}

bool areChromaRows(const Allocation& buffer, Bytes start, Bytes pitch, Bytes width) {
    return start > Bytes(0) && buffer.elementSize() == Bytes(1) && pitch == Bytes(buffer.pitch.count() / 2) &&
           width <= Bytes((buffer.rowBytes.count() + 1) / 2);
}

std::string elementName(ElementType type) {
    return type.channels > 4 ? fmt::format("{}-byte element", type.size()) : cudaName(type);
}

std::string elementCount(std::int64_t count, ElementType type) {
    return fmt::format("{} {}{}", count, elementName(type), count == 1 ? "" : "s");
}

} // namespace pitchlens::rules
