#include "app/source/cuda/overflow.h"

#include <fmt/core.h>

namespace pitchlens::source {
namespace {

/// Whether `part` is `whole`, or a term or a factor of it.
bool goesInto(const Expr& part, const Expr& whole) {
    const Expr* at = &whole;
    while (at != &part && (at->kind == ExprKind::Binary || at->kind == ExprKind::Group))
        at = at->operands[0]->span.contains(part.span) ? at->operands[0] : at->operands.back();
    return at == &part;
}

const Variable* variableGiven(const Reading& reading, const Expr& value) {
    reading.evaluator.spend(std::ssize(reading.program.stmts) / 16);
    for (const Stmt& stmt : reading.program.stmts) {
        for (const Variable& variable : stmt.variables) {
            if (variable.value && variable.value->span.contains(value.span) &&
                goesInto(value, *variable.value))
                return &variable;
        }
    }
    return nullptr;
}

bool canBeWidened(const Variable* variable) {
    return variable && variable->alone && !variable->type.span.empty() && variable->type.pointers == 0;
}

} // namespace

Finding overflowFinding(const Reading& reading, const Datum& value) {
    const SourceText& text = reading.text;
    const Expr& expr = *value.overflow;
    Finding finding{FindingId::IndexOverflow, Severity::Error};
    finding.place = text.place(expr.span);
    const Variable* variable = variableGiven(reading, expr);
    if (!value.narrowed && expr.kind == ExprKind::Binary) {
        finding.message = fmt::format("{} overflows 32 bits", text.quote(expr.span));
        finding.fix.text = "work it out in 64 bits: cast the first operand to size_t";
        // Widening the first operand widens every step that follows from it.
        const Expr* first = &expr[0];
        while (first->kind == ExprKind::Binary && text.editable(&(*first)[0]))
            first = &(*first)[0];
        if (text.editable(first)) {
            finding.fix.textEdits = {text.replace(first->span, "(size_t)" + text.asOperand(*first))};
            finding.fix.text = "work it out in 64 bits, starting from " + finding.fix.textEdits[0].text;
            if (canBeWidened(variable) && variable->type.name.ends_with("int")) {
                finding.fix.textEdits.push_back(text.replace(variable->type.span, "size_t"));
                finding.fix.text += fmt::format(", and declare {} as size_t", variable->name);
            }
        }
        return finding;
    }
    if (!variable) {
        finding.message = fmt::format("{} does not fit the type that it is kept in", text.quote(expr.span));
        finding.fix.text = "keep it in a size_t";
        return finding;
    }
    finding.message =
        fmt::format("{} does not fit in {} {}", text.quote(expr.span), variable->type.name, variable->name);
    finding.fix.text = fmt::format("declare {} as size_t", variable->name);
    if (canBeWidened(variable))
        finding.fix.textEdits = {text.replace(variable->type.span, "size_t")};
    return finding;
}

} // namespace pitchlens::source
