#pragma once

#include "gpu/trace/trace.h"
#include "tests/gpu/trace/dice.h"

namespace pitchlens::test {

/// May change one argument of a right call, as a person might get it wrong.
void makeMistake(Step& step, std::int64_t elementSize, Dice& dice);

} // namespace pitchlens::test
