#include "tests/gpu/trace/random_mistakes.h"

namespace pitchlens::test {
namespace {

using enum Call;
using F = Field;

void changeNumber(Step& step, Field field, std::int64_t elementSize, Dice& dice) {
    const std::int64_t old = step[field].number;
    const auto parameters = infoOf(step.call).parameters;
    const CallParameter& other = parameters[dice.upTo(std::ssize(parameters) - 1)];
    const bool allocates = infoOf(step.call).action == Action::Allocate;
    const bool isPitch = field == F::SrcPitch || field == F::DstPitch;
    if (other.holds == Holds::Number && other.field != F::Value && other.field != F::Pitch &&
        other.field != F::Flags && dice.chance(20))
        step.set(field, step[other.field].number).set(other.field, old);
    else if (!allocates && dice.chance(isPitch ? 6 : 1))
        step.set(field, dice.oneOf<std::int64_t>({2147483647, 1LL << 31, 1LL << 32, 1 << 21}));
    else
        step.set(field, dice.oneOf<std::int64_t>({0, 1, old + 1, std::max<std::int64_t>(old - 1, 0),
                                                  old * elementSize, old / elementSize, old * 2, old / 2,
                                                  old + elementSize, old + dice.upTo(9), 512}));
}

} // namespace

void makeMistake(Step& step, std::int64_t elementSize, Dice& dice) {
    const auto parameters = infoOf(step.call).parameters;
    const auto& [name, field, holds] = parameters[dice.upTo(std::ssize(parameters) - 1)];
    if (field == F::Pitch || step.call == Malloc || step.call == CuMemMap ||
        (step.type && field >= F::BitsX && field <= F::FormatKind))
        return;
    if (holds == Holds::Number && field != F::Flags) {
        changeNumber(step, field, elementSize, dice);
    } else if (holds == Holds::Pointer && !step[field].isZero() && dice.chance(75)) {
        step.set(field, Value::pointer(step[field].buffer,
                                       Bytes(step[field].number +
                                             dice.oneOf<std::int64_t>({1, 2, elementSize, 32, 512}))));
    } else if (holds == Holds::Pointer || holds == Holds::Array) {
        step.set(field, Value());
    } else if (holds == Holds::ArrayFlags || holds == Holds::DriverArrayFlags) {
        step.set(field, dice.oneOf<std::int64_t>({0, Layered, SurfaceLoadStore, Layered | SurfaceLoadStore}));
    } else if (const auto choices = enumeratorsOf(holds); holds != Holds::ResourceType && !choices.empty()) {
        const bool mayBeNone =
            holds == Holds::CopyKind || holds == Holds::MemoryType || holds == Holds::ArrayFormat;
        step.set(field, mayBeNone && dice.chance(12) ? 7 : choices[dice.upTo(std::ssize(choices) - 1)].value);
    }
}

} // namespace pitchlens::test
