#include "app/source/cuda/row_step.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

struct Factor {
    const Expr* expr = nullptr;
    Datum value;
};

struct Term {
    bool negative = false;
    std::vector<Factor> factors;
};

/// Takes an index apart into a sum of products, and picks the factor that serves as the pitch.
class Splitter {
public:
    Splitter(const Reading& reading, const KnownBuffer& buffer, std::int64_t elementSize, bool stepsAlone)
        : reading_(reading), buffer_(buffer), elementSize_(elementSize), stepsAlone_(stepsAlone) {}

    void addTerms(const Expr& whole, bool negative) {
        const Expr& expr = ungrouped(whole);
        if (--budget_ > 0 && expr.kind == ExprKind::Binary &&
            (expr.op == Op::Add || expr.op == Op::Subtract)) {
            addTerms(expr[0], negative);
            addTerms(expr[1], negative != (expr.op == Op::Subtract));
        } else if (budget_ > 0 && expr.kind == ExprKind::Unary && expr.op == Op::Subtract) {
            addTerms(expr[0], !negative);
        } else if (budget_ <= 0 || !addDefinition(expr, negative)) {
            Term term{negative};
            addFactors(whole, term);
            terms_.push_back(std::move(term));
        }
    }

    /// The smallest likely stride: the larger ones step over slices.
    const Factor* stride(std::size_t firstTerm = 0) const {
        const Factor* best = nullptr;
        const auto rank = [this](const Factor& f) {
            return std::pair(!f.value.pitchOf && f.value.number * elementSize_ != buffer_.rowBytes,
                             f.value.number);
        };
        for (const Term& term : std::span(terms_).subspan(firstTerm)) {
            const bool moves = stepsAlone_ || std::any_of(term.factors.begin(), term.factors.end(),
                                                          [](const Factor& f) { return f.value.varies; });
            for (const Factor& factor : term.factors) {
                if ((moves || factor.value.pitchInBytes) && couldBeStride(factor) &&
                    (!best || rank(factor) < rank(*best)))
                    best = &factor;
            }
        }
        return best;
    }

    /// Fills in `rows` and `column`. Returns false if some part cannot be quoted.
    bool spell(const Factor& stride, RowStep& step) const {
        for (const Term& term : terms_) {
            const auto isStride = [&](const Factor& f) {
                return !f.value.varies && f.value.same(stride.value);
            };
            auto removed = std::find_if(term.factors.begin(), term.factors.end(), [&](const Factor& f) {
                return isStride(f) && reading_.text[f.expr->span] == step.stride;
            });
            std::string product;
            bool stepsRows = removed != term.factors.end();
            for (auto factor = term.factors.begin(); factor != term.factors.end(); ++factor) {
                if (!reading_.text.editable(factor->expr))
                    return false;
                std::string text = reading_.text.asOperand(*factor->expr);
                if (!stepsRows && couldBeStride(*factor) && factor->value.number % stride.value.number == 0) {
                    text = fmt::format("({} / {})", text, reading_.text.asOperand(*stride.expr));
                    stepsRows = true;
                }
                if (factor != removed)
                    product += (product.empty() ? "" : " * ") + text;
            }
            step.rowTerms += stepsRows ? 1 : 0;
            std::string& sum = stepsRows ? step.rows : step.column;
            sum += sum.empty() ? (term.negative ? "-" : "") : (term.negative ? " - " : " + ");
            sum += product.empty() ? "1" : product;
        }
        return true;
    }

    /// Whether a sizeof widens the stride, as in `y * pitchInFloats * sizeof(float)`.
    bool isScaled(const Factor& stride) const {
        return std::any_of(terms_.begin(), terms_.end(), [&](const Term& term) {
            const auto has = [&](auto test) {
                return std::any_of(term.factors.begin(), term.factors.end(), test);
            };
            return has([&](const Factor& f) { return &f == &stride; }) &&
                   has([](const Factor& f) { return f.expr->kind == ExprKind::SizeOf; });
        });
    }

private:
    bool couldBeStride(const Factor& factor) const {
        const Datum& value = factor.value;
        constexpr std::int64_t largest = std::int64_t{1} << 40;
        if (!value.isInteger() || value.varies || value.number < 2 || value.number > largest)
            return false;
        const bool isBlockSize =
            factor.expr->kind == ExprKind::Member && (*factor.expr)[0].name.ends_with("Dim");
        return value.pitchOf || (!isBlockSize && value.number * elementSize_ * 2 > buffer_.rowBytes);
    }

    /// Looks through `int at = y * w + x;`, where that is where the stride is.
    bool addDefinition(const Expr& name, bool negative) {
        Evaluator& evaluator = reading_.evaluator;
        const Evaluator::Binding* binding =
            name.kind == ExprKind::Name ? evaluator.lookUp(name.name) : nullptr;
        const Variable* variable = binding && !binding->isType ? binding->variable : nullptr;
        if (!variable || !variable->value || ungrouped(*variable->value).kind != ExprKind::Binary)
            return false;
        const Datum value = evaluator.preview(name);
        if (!value.varies || !evaluator.preview(*variable->value).same(value))
            return false;
        const std::size_t before = terms_.size();
        addTerms(*variable->value, negative);
        const Factor* found = stride(before);
        if (found && (found->value.pitchOf || found->value.number * elementSize_ == buffer_.rowBytes))
            return true;
        terms_.resize(before);
        return false;
    }

    void addFactors(const Expr& whole, Term& term) {
        const Expr& expr = ungrouped(whole);
        if (--budget_ > 0 && expr.kind == ExprKind::Binary && expr.op == Op::Multiply) {
            addFactors(expr[0], term);
            addFactors(expr[1], term);
        } else {
            term.factors.push_back(
                {reading_.text.editable(&expr) ? &expr : &whole, reading_.evaluator.preview(expr)});
        }
    }

    const Reading& reading_;
    const KnownBuffer& buffer_;
    std::int64_t elementSize_;
    bool stepsAlone_;
    int budget_ = 64;
    std::vector<Term> terms_;
};

/// A parameter of the running function that holds the buffer's pitch.
std::string pitchParameter(const Reading& reading, const KnownBuffer& buffer, const Type* element) {
    Evaluator& evaluator = reading.evaluator;
    std::string best;
    for (const Variable& parameter : evaluator.function()->parameters) {
        const Evaluator::Binding* binding = evaluator.lookUp(parameter.name);
        if (!binding || binding->isType || parameter.name.empty())
            continue;
        const bool isStruct = binding->place.type->member("pitch");
        const Datum value =
            evaluator.read(isStruct ? evaluator.memberOf(binding->place, "pitch") : binding->place);
        if (!value.isInteger() || !value.pitchOf || value.number < 0 || value.number > buffer.pitch)
            continue;
        std::string name = std::string(parameter.name) + (isStruct ? ".pitch" : "");
        if (value.number != buffer.pitch)
            name = value.number * element->size == buffer.pitch
                       ? fmt::format("{} * sizeof({})", name, element->name)
                       : "";
        if (!name.empty() && (best.empty() || reading.bufferOf(value.pitchOf) == &buffer))
            best = name;
    }
    return best;
}

/// The element type as the user wrote it, which in a template is not the type's own name.
std::string typeSpelling(const Reading& reading, const Expr& base, const Type* element) {
    const Evaluator::Binding* binding =
        base.kind == ExprKind::Name ? reading.evaluator.lookUp(base.name) : nullptr;
    const TypeSyntax* syntax = binding && binding->variable ? &binding->variable->type : ungrouped(base).type;
    if (!syntax || syntax->pointers != 1 || syntax->span.empty() || syntax->name == "auto")
        return element->name;
    return (syntax->pointsToConstant ? "const " : "") + std::string(reading.text[syntax->span]);
}

} // namespace

std::string RowStep::rewritten(const Expr& site, const std::string& pitchName) const {
    const bool oneRow = rows == "1" || rows == "-1", back = (site.op == Op::Subtract) != (rows == "-1");
    const std::string offset =
        oneRow ? pitchName : (rowTerms > 1 ? "(" + rows + ")" : rows) + " * " + pitchName;
    const std::string row =
        fmt::format("({}*)(({}char*){} {} {})", type, type.starts_with("const ") ? "const " : "", base,
                    back ? '-' : '+', offset);
    if (site.kind == ExprKind::Index)
        return fmt::format("({})[{}]", row, column.empty() ? "0" : column);
    const std::string moved =
        column.empty() ? row : fmt::format("{} {} ({})", row, site.op == Op::Subtract ? '-' : '+', column);
    return site.kind == ExprKind::Assign ? fmt::format("{} = {}", base, moved) : moved;
}

std::optional<RowStep> wrongRowStep(const Reading& reading, const KnownBuffer& buffer, const Expr& site,
                                    const Datum& pointer, bool stepsAlone) {
    const Type* element = reading.evaluator.pointee(pointer).type;
    if (!reading.evaluator.function() || site.operands.size() != 2 || !element->sized || element->size < 1 ||
        element->size > maxChannels)
        return std::nullopt;
    Splitter splitter(reading, buffer, element->size, stepsAlone);
    splitter.addTerms(site[1], false);
    const Factor* stride = splitter.stride();
    // In a row that the pitch led to, the 16 of `blockIdx.x * 16` is no stride, even if the row has 16
    // elements.
    if (!stride || (pointer.pitchOf && !stepsAlone && stride->expr->kind == ExprKind::Integer))
        return std::nullopt;
    RowStep step{.distance = stride->value.number * element->size,
                 .elementSize = element->size,
                 .stride = reading.text.editable(stride->expr) ? std::string(reading.text[stride->expr->span])
                                                               : std::to_string(stride->value.number),
                 .pitchAsElements = stride->value.pitchInBytes && element->size > 1,
                 .fromPitch = static_cast<bool>(stride->value.pitchOf)};
    if (splitter.isScaled(*stride))
        return std::nullopt;
    if (!step.pitchAsElements && step.distance % buffer.pitch == 0) {
        step.overSlices = buffer.depth > 1 && step.distance / buffer.pitch > buffer.height;
        return step.overSlices ? std::optional(step) : std::nullopt;
    }
    step.pitch = step.pitchAsElements ? reading.text.asOperand(*stride->expr)
                                      : pitchParameter(reading, buffer, element);
    if (reading.text.editable(&site) && reading.text.editable(&site[0]) && splitter.spell(*stride, step)) {
        step.base = reading.text.asOperand(site[0]);
        step.type = typeSpelling(reading, site[0], element);
    }
    return step;
}

} // namespace pitchlens::source
