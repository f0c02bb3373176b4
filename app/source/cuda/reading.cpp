#include "app/source/cuda/reading.h"

#include "app/source/cuda/library.h"
#include "app/source/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {

const FieldSource* StepSource::find(Field field) const {
    const auto found = std::find_if(fields.begin(), fields.end(), [=](auto& f) { return f.field == field; });
    return found == fields.end() ? nullptr : &*found;
}

StepIndex Reading::add(Step step, StepSource source) {
    // So the limit on evaluation also bounds the trace.
    evaluator.spend(limits::evaluationSteps / limits::traceSteps);
    trace.steps.push_back(std::move(step));
    source.mayBeRuledOut = evaluator.mayBeRuledOut();
    sources.push_back(std::move(source));
    return trace.steps.size() - 1;
}

const KnownBuffer* Reading::bufferOf(BlockId id) const {
    const Block* block = evaluator.store.find(id);
    return block && block->buffer >= 0 ? &buffers[block->buffer] : nullptr;
}

std::string Reading::askFor(Missing set) {
    const std::vector<std::string> names = evaluator.missing.names(set);
    std::string list, flags;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool plain = names[i].find_first_of("[(> ") == std::string::npos;
        list += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
        flags += fmt::format(" -D {0}{1}=VALUE{0}", plain ? "" : "'", names[i]);
        constexpr std::size_t mostWanted = 64;
        if (wanted.size() < mostWanted && std::find(wanted.begin(), wanted.end(), names[i]) == wanted.end())
            wanted.push_back(names[i]);
    }
    if (names.empty())
        return "";
    return fmt::format("{} {} not known: give{}", list, names.size() == 1 ? "is" : "are", flags);
}

std::string Reading::pitchInScope(const KnownBuffer& buffer) const {
    if (!text.editable(buffer.pitchHolder))
        return "";
    Datum value = evaluator.preview(*buffer.pitchHolder);
    const bool isStruct = value.is == Is::Object;
    if (isStruct)
        value = evaluator.read(evaluator.memberOf(evaluator.placeOf({value}), "pitch"));
    if (!value.isInteger() || value.number != buffer.pitch || !value.pitchInBytes)
        return "";
    return text.asOperand(*buffer.pitchHolder) + (isStruct ? ".pitch" : "");
}

std::optional<ElementType> elementTypeOf(const Type* type) {
    if (!type || !type->sized || type->is(TypeKind::Void) || type->size < 1 || type->size > maxChannels)
        return std::nullopt;
    const bool isVector = type->record && !type->members.empty() && type->members[0].syntax->name == "x" &&
                          library().recordsByName.contains(type->name);
    const Type* scalar = isVector ? type->members[0].type : type;
    for (const ScalarType candidate : allScalarTypes) {
        const bool real = scalar->is(TypeKind::Real);
        if (scalar->isNumber() && sizeOf(candidate).count() == scalar->size && isFloat(candidate) == real &&
            (real ? (candidate == ScalarType::BF16) == (scalar->name == "__nv_bfloat16")
                  : isSignedInteger(candidate) == scalar->isSigned))
            return ElementType{candidate, static_cast<int>(type->size / scalar->size)};
    }
    return ElementType{ScalarType::U8, static_cast<int>(type->size)};
}

} // namespace pitchlens::source
