#include "app/source/eval/evaluator.h"

#include <algorithm>

namespace pitchlens::source {

void Evaluator::executeAll(std::span<const Stmt* const> stmts) {
    for (const Stmt* stmt : stmts) {
        if (flow_ != Flow::Next)
            return;
        statement_ = stmt->span.empty() ? statement_ : stmt;
        execute(*stmt);
    }
}

void Evaluator::execute(const Stmt& stmt) {
    const Deeper deeper(*this);
    spend(store.takeWork());
    switch (stmt.kind) {
    case StmtKind::Expression: {
        const std::size_t firstTemporary = owned_.size();
        evaluate(*stmt.expr);
        destroyFrom(firstTemporary);
        doubt_.returned |= watcher_ && mayHideGuard(*stmt.expr);
        break;
    }
    case StmtKind::Declare:
        for (const Variable& variable : stmt.variables)
            declare(variable);
        break;
    case StmtKind::Alias:
        for (const Variable& alias : stmt.variables)
            bind({alias.name, {{}, resolve(alias.type)}, &alias, true});
        break;
    case StmtKind::Block: {
        const Scope scope(*this);
        executeAll(stmt.children);
        scope.destroyObjects();
        break;
    }
    case StmtKind::Sequence: executeAll(stmt.children); break;
    case StmtKind::If: executeIf(stmt); break;
    case StmtKind::Loop:
    case StmtKind::DoLoop:
    case StmtKind::RangeLoop: executeLoop(stmt); break;
    case StmtKind::Switch: executeSwitch(stmt); break;
    case StmtKind::Case: break;
    case StmtKind::Return:
        if (stmt.expr)
            giveResult(*stmt.expr);
        flow_ = std::max(flow_, Flow::Return);
        break;
    case StmtKind::Break: flow_ = Flow::Break; break;
    case StmtKind::Continue: flow_ = Flow::Continue; break;
    case StmtKind::Throw:
        ++throws_;
        flow_ = Flow::Exit;
        break;
    case StmtKind::Try: executeTry(stmt); break;
    case StmtKind::Goto:
        jumpedTo_.insert(stmt.names[0]);
        flow_ = Flow::Exit;
        break;
    case StmtKind::Label:
        if (jumpedTo_.erase(stmt.names[0]) > 0 || stmt.revisited)
            forgetVariables();
        break;
    case StmtKind::Gap: forgetPlaceholders(true); break;
    case StmtKind::Unread: executeUnread(stmt); break;
    }
}

void Evaluator::executeIf(const Stmt& stmt) {
    const auto branch = [&](std::size_t index) {
        if (index < stmt.children.size() && flow_ == Flow::Next)
            execute(*stmt.children[index]);
    };
    Datum condition = evaluate(*stmt.expr);
    condition.varies |= stmt.testsType; // From one instance of a template to the next.
    if (const auto holds = condition.truth())
        branch(*holds ? 0 : 1);
    else
        eitherWay(condition, [&] { branch(0); }, [&] { branch(1); });
}

/// Runs both branches, and keeps what holds after either. Where one leaves, the other carries on alone.
void Evaluator::eitherWay(const Datum& condition, const std::function<void()>& a,
                          const std::function<void()>& b) {
    const Missing before = doubt_.missing;
    const Flow entry = flow_;
    const bool wasSelective = std::exchange(doubt_.selective, doubt_.selective || condition.varies);
    doubt_.missing = missing.both(before, condition.missing);
    ++doubt_.branches;
    Changes first = store.trial(a);
    const Flow firstFlow = std::exchange(flow_, entry);
    Changes second = store.trial(b);
    const Flow secondFlow = flow_;
    --doubt_.branches;

    flow_ = std::min(firstFlow, secondFlow);
    if (const Flow other = std::max(firstFlow, secondFlow); other != flow_) {
        doubt_.continued |= other == Flow::Continue;
        doubt_.broke |= other == Flow::Break;
        doubt_.returned |= other >= Flow::Return;
    } else {
        doubt_.selective = wasSelective;
    }
    if (!inDoubt())
        doubt_.missing = before;
    if (firstFlow == secondFlow || std::max(firstFlow, secondFlow) < Flow::Return) {
        store.merge(first, second);
        return;
    }
    if (firstFlow > secondFlow)
        std::swap(first, second);
    store.apply(std::move(first));
    if (std::max(firstFlow, secondFlow) == Flow::Return && !second.empty())
        frames_.back().earlyReturns.push_back(std::move(second));
}

void Evaluator::executeSwitch(const Stmt& stmt) {
    const Scope scope(*this);
    const Datum selector = evaluate(*stmt.expr);
    const bool broke = doubt_.broke;
    const auto runFrom = [&](std::size_t index) {
        executeAll(std::span(stmt.children).subspan(index));
        flow_ = flow_ == Flow::Break ? Flow::Next : flow_;
        doubt_.broke = broke;
    };
    std::size_t chosen = stmt.children.size();
    bool certain = true;
    spend(std::ssize(stmt.children));
    for (std::size_t i = 0; i < stmt.children.size(); ++i) {
        const Stmt& label = *stmt.children[i];
        if (label.kind != StmtKind::Case)
            continue;
        const Datum matches =
            label.expr ? arithmetic.apply(Op::Equal, selector, evaluate(*label.expr), nullptr) : Datum();
        if (!label.expr || matches.truth() == true)
            chosen = i;
        if (matches.truth() == true)
            break;
        if (label.expr && !matches.truth()) {
            certain = false;
            eitherWay(matches, [&] { runFrom(i); }, [] {});
        }
    }
    if (certain)
        runFrom(chosen);
    else
        eitherWay(selector, [&] { runFrom(chosen); }, [] {});
}

/// A kernel's statement that only calls something from a header: it may be a macro that returns, or a
/// function that clamps its argument.
bool Evaluator::mayHideGuard(const Expr& expr) const {
    if (expr.kind != ExprKind::Call || expr[0].kind != ExprKind::Name || expr.builtIn())
        return false;
    const std::string_view name = expr[0].name;
    constexpr std::string_view harmless[] = {"__",     "atomic", "assert", "static_assert", "cu",  "mem",
                                             "printf", "sincos", "surf",   "sync",          "tex", "_Pragma"};
    return !lookUp(name) && !program_.functionsByName.contains(name) &&
           !library_.functionsByName.contains(name) &&
           std::none_of(std::begin(harmless), std::end(harmless),
                        [=](auto stem) { return name.starts_with(stem); });
}

/// CUDA's calls are taken to succeed, so a handler runs only after a throw or a function that is not here.
void Evaluator::executeTry(const Stmt& stmt) {
    const std::int64_t throws = throws_, unknownCalls = unknownCalls_;
    execute(*stmt.children[0]);
    const Stmt& handlers = *stmt.children[1];
    if (flow_ == Flow::Exit || (throws_ == throws && unknownCalls_ == unknownCalls))
        return;
    forgetNames(handlers);
    if (throws_ != throws)
        forgetVariables();
    if (handlers.mayReturn && function())
        frames_.back().result = Operand{Datum::unknown(types.unknown)};
}

void Evaluator::executeUnread(const Stmt& stmt) {
    for (const Variable& variable : stmt.variables)
        bindValue(variable, types.unknown, {Datum::unknown(types.unknown)});
    forgetNames(stmt);
    const bool mayReturn = stmt.mayReturn && function();
    if (mayReturn)
        frames_.back().result = Operand{Datum::unknown(types.unknown)};
    // It may have been a guard.
    doubt_.returned |= watcher_ || mayReturn;
    doubt_.selective |= mayReturn;
}

} // namespace pitchlens::source
