// A loop that makes CUDA calls runs in full. Any other runs its first rounds and its last. In between,
// whatever a round can change becomes unknown, so the time taken does not depend on the number of rounds.
#include "app/source/eval/evaluator.h"

#include <fmt/core.h>

namespace pitchlens::source {
namespace {

/// Enough to show a stride.
constexpr std::int64_t firstRounds = 2;
/// A loop that is this short and this cheap may be working out a size, and so runs in full.
constexpr std::int64_t fewRounds = 16, fewSteps = 1500, fewStepsInKernel = 150;
/// One long loop leaves steps for the rest of the program.
constexpr std::int64_t mostSteps = limits::evaluationSteps / 10;

} // namespace

/// The variable of a loop such as `for (...; i < n; i += step)`.
struct Evaluator::Counter {
    Place place;
    Datum value, bound;
    std::int64_t step = 0;
    std::int64_t roundsLeft = 0;
};

std::optional<Evaluator::Counter> Evaluator::counterOf(const Stmt& loop) {
    if (!loop.expr || !loop.step)
        return std::nullopt;
    const Expr& condition = ungrouped(*loop.expr);
    const Expr& step = loop.step->op == Op::Comma ? (*loop.step)[0] : *loop.step;
    const bool adds = step.kind == ExprKind::Assign;
    if (condition.kind != ExprKind::Binary || !isComparison(condition.op) || condition.op == Op::Equal ||
        (!adds && step.kind != ExprKind::PreStep && step.kind != ExprKind::PostStep) ||
        (step.op != Op::Add && step.op != Op::Subtract) || step[0].kind != ExprKind::Name ||
        uncast(condition[0]).kind != ExprKind::Name || uncast(condition[0]).name != step[0].name)
        return std::nullopt;
    Counter counter{placeOfName(step[0])};
    counter.value = read(counter.place);
    counter.bound = preview(condition[1]);
    const Datum amount = adds ? preview(step[1]) : Datum::integer(types.intType, 1);
    const auto modest = [](const Datum& number) {
        return number.isInteger() && number.number > -Types::largest && number.number < Types::largest;
    };
    if (!modest(counter.value) || !modest(counter.bound) || !modest(amount) || amount.number == 0)
        return std::nullopt;
    counter.step = step.op == Op::Add ? amount.number : -amount.number;
    const bool inclusive = condition.op == Op::LessEqual || condition.op == Op::GreaterEqual;
    const std::int64_t distance = (counter.bound.number - counter.value.number) * (counter.step > 0 ? 1 : -1);
    if (distance < 0)
        return std::nullopt;
    counter.roundsLeft = (distance - (inclusive ? 0 : 1)) / std::abs(counter.step) + 1;
    return counter;
}

void Evaluator::executeLoop(const Stmt& loop) {
    const Doubt outer = doubt_;
    const bool lastRound = lastRound_;
    doubt_.branches += doubt_.broke || doubt_.continued ? 1 : 0;
    doubt_.broke = doubt_.continued = false;
    if (loop.kind == StmtKind::RangeLoop)
        runRange(loop);
    else
        runRounds(loop);
    flow_ = flow_ >= Flow::Return ? flow_ : Flow::Next;
    doubt_ = {outer.branches,
              doubt_.returned,
              outer.broke,
              outer.continued,
              doubt_.returned ? doubt_.missing : outer.missing,
              outer.selective};
    lastRound_ = lastRound;
}

/// Returns whether the loop goes on.
bool Evaluator::runRound(const Stmt& loop) {
    const Scope scope(*this);
    execute(*loop.children[0]);
    flow_ = flow_ == Flow::Continue ? Flow::Next : flow_;
    doubt_.continued = false;
    if (flow_ == Flow::Next && loop.step)
        evaluate(*loop.step);
    return flow_ == Flow::Next;
}

void Evaluator::runRounds(const Stmt& loop) {
    const std::int64_t events = events_, steps = stepsLeft_;
    const bool outerLast = lastRound_;
    std::optional<Counter> counter = counterOf(loop);
    if (counter) {
        counter->value.varies = true;
        put(counter->place, counter->value);
    }
    for (std::int64_t round = 0;; ++round) {
        const bool unconditional = !loop.expr || (round == 0 && loop.kind == StmtKind::DoLoop);
        const Datum condition = unconditional ? Datum::integer(types.boolType, 1) : evaluate(*loop.expr);
        if (condition.truth() == false || flow_ != Flow::Next)
            return;
        if (!condition.truth() || doubt_.broke) {
            if (round == 0 && !muted())
                eitherWay(condition, [&] { runRound(loop); }, [] {});
            skipToLastRound(loop, std::nullopt);
            return;
        }
        const std::int64_t spent = steps - stepsLeft_;
        const bool isShort = (!counter || counter->roundsLeft <= fewRounds) &&
                             spent < (watcher_ ? fewStepsInKernel : fewSteps);
        const bool matters = events_ != events && round < limits::loopRounds && spent < mostSteps;
        const bool mustRun = round < (muted() ? loop.kind == StmtKind::DoLoop : firstRounds);
        if (!isShort && !matters && !mustRun) {
            if (events_ != events)
                omit(loop.span, fmt::format("only the first {} rounds of this loop{} were followed", round,
                                            counter ? " and its last" : ""));
            // A body that moves the counter itself makes the last round hard to foresee.
            const std::optional<Counter> now = counter ? counterOf(loop) : std::nullopt;
            skipToLastRound(loop, now && now->roundsLeft == counter->roundsLeft - round ? now : std::nullopt);
            return;
        }
        lastRound_ = counter ? round + 1 == counter->roundsLeft : outerLast;
        if (!runRound(loop))
            return;
    }
}

/// Makes unknown all that any number of rounds can change. Returns whether no round can leave the loop early.
bool Evaluator::skipRounds(const std::function<void()>& round, std::set<BlockId>* touched) {
    const Doubt doubt = doubt_;
    bool staysIn = true, mayReturn = false;
    ++muted_;
    ++skippingRounds_;
    for (bool changed = true; changed;) {
        doubt_.returned = doubt_.broke = false;
        const Changes changes = store.trial(round);
        for (const auto& change : touched ? std::span(changes) : std::span<const Changes::value_type>())
            touched->insert(change.first);
        changed = store.merge(changes, {});
        mayReturn |= doubt_.returned || flow_ >= Flow::Return;
        staysIn = staysIn && !mayReturn && !doubt_.broke && flow_ == Flow::Next;
        flow_ = Flow::Next;
    }
    --skippingRounds_;
    --muted_;
    doubt_ = doubt;
    doubt_.returned |= mayReturn;
    return staysIn;
}

void Evaluator::skipToLastRound(const Stmt& loop, const std::optional<Counter>& counter) {
    if (counter) // It would take skipRounds() two more passes to find that out.
        fill(counter->place, Is::Unknown);
    const bool staysIn = skipRounds([&] {
        if (runRound(loop) && loop.expr)
            evaluate(*loop.expr);
    });
    if (!counter || !staysIn || muted() || !preview(ungrouped(*loop.expr)[1]).same(counter->bound))
        return;
    Datum last =
        Datum::integer(types.longType, counter->value.number + (counter->roundsLeft - 1) * counter->step);
    last.varies = true;
    last.from = loop.step;
    put(counter->place, last);
    lastRound_ = true;
    if (evaluate(*loop.expr).truth() != true || !runRound(loop) || preview(*loop.expr).truth() != false)
        fill(counter->place, Is::Unknown);
}

void Evaluator::runRange(const Stmt& loop) {
    const Scope scope(*this);
    const Operand whole = evaluateOperand(*loop.expr, Use::Bind);
    const Place range = placeOf(whole);
    const auto roundOn = [&](const Place& item) {
        const Scope inner(*this);
        const Operand operand{read(item).usable(), item};
        bindValue(loop.variables[0], declaredType(loop.variables[0], &operand.value), operand);
        return runRound(loop);
    };
    const bool isArray = range.type->is(TypeKind::Array);
    const Datum first = read(isArray ? range : memberOf(range, "data_"));
    const Datum count =
        isArray ? Datum::integer(types.longType, range.type->count) : read(memberOf(range, "size_"));
    if (const TypeSyntax& syntax = loop.variables[0].type; !first.isAddress())
        letGo(whole.value.is == Is::Object && syntax.reference && !syntax.constant ? range.address
                                                                                   : whole.value);
    const auto item = [&](const Datum& index) { return pointee(arithmetic.advance(first, index)); };
    if (count.isInteger() && count.number >= 0 && count.number <= fewRounds) {
        for (std::int64_t i = 0; i < count.number && roundOn(item(Datum::integer(types.longType, i))); ++i) {
        }
        return;
    }
    const auto anyRound = [&] { roundOn(item(Datum::unknown(types.longType))); };
    if (!muted())
        eitherWay(Datum::unknown(types.boolType), anyRound, [] {});
    skipRounds(anyRound);
}

} // namespace pitchlens::source
