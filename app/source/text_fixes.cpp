#include "app/source/text_fixes.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

using Edits = std::vector<TextEdit>;
/// How a function writes the size of each type.
using Sizeofs = std::map<const Type*, const Expr*>;

/// The `sizeof` that is one of a product's factors, and the product that it is an operand of.
std::pair<const Expr*, const Expr*> sizeofFactor(const Expr& whole) {
    for (const Expr* product = &ungrouped(whole);
         product->kind == ExprKind::Binary && product->op == Op::Multiply;
         product = &ungrouped((*product)[0])) {
        for (const Expr* factor : product->operands) {
            if (ungrouped(*factor).kind == ExprKind::SizeOf)
                return {factor, product};
        }
    }
    return {};
}

/// CUDA does not read xsize, so it does not stand in a fix's way.
bool isIgnored(Field field) {
    return field == Field::SrcXSize || field == Field::DstXSize;
}

class FixWriter {
public:
    explicit FixWriter(const Reading& reading) : reading_(reading), text_(reading.text) {
        for (StepIndex step = 0; step < reading.sources.size(); ++step) {
            for (const FieldSource& field : reading.sources[step].fields) {
                if (field.value.from && !isIgnored(field.field))
                    uses_[field.value.from->span]
                        .try_emplace({reading.sources[step].call, field.field}, Use{field.value.number})
                        .first->second.note(field.value.number);
                noteSizeof(reading.sources[step].function, field.value);
            }
        }
        for (const Stmt& stmt : reading.program.stmts) {
            if (stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::DoLoop ||
                stmt.kind == StmtKind::RangeLoop)
                loops_.push_back(stmt.span);
        }
    }

    Edits write(const Finding& finding) const {
        if (finding.fix.replacement)
            return replaceCall(finding.step, *finding.fix.replacement);
        Edits edits;
        for (const Edit& edit : finding.fix.edits) {
            if (followsAllocation(edit))
                continue;
            const std::optional<TextEdit> made = editField(edit, finding.fix);
            if (!made)
                return {};
            if (std::none_of(edits.begin(), edits.end(),
                             [&](auto& e) { return e.place == made->place && e.text == made->text; }))
                edits.push_back(*made);
        }
        return edits;
    }

private:
    struct Use {
        std::int64_t first = 0;
        bool varies = false;
        void note(std::int64_t value) { varies = varies || value != first; }
    };

    void noteSizeof(const Function* function, const Datum& value) {
        const Expr* size = value.from && value.unit ? sizeofFactor(*value.from).first : nullptr;
        if (function && text_.editable(size) && size->kind == ExprKind::SizeOf &&
            (*size)[0].kind == ExprKind::Type && function->span.contains(size->span))
            sizeofs_[function].try_emplace(value.unit, size);
    }

    /// A pitch that is read from the allocation changes with it.
    bool followsAllocation(const Edit& edit) const {
        const FieldSource* field = reading_.sources[edit.step].find(edit.field);
        const KnownBuffer* buffer = field ? reading_.bufferOf(field->value.pitchOf) : nullptr;
        return edit.spelling == Edit::Spelling::PitchOf && buffer && buffer->name == edit.buffer &&
               field->value.number == buffer->pitch;
    }

    /// Whether calls that the fix does not concern take their value from the same expression.
    bool shared(const Expr& expr, const Fix& fix) const {
        const auto& uses = uses_.at(expr.span);
        const Call own = reading_.trace.steps[fix.edits[0].step].call;
        return std::any_of(uses.begin(), uses.end(), [&](const auto& use) {
            const auto& [call, field] = use.first;
            const bool inFix = std::any_of(fix.edits.begin(), fix.edits.end(), [&](const Edit& edit) {
                return reading_.sources[edit.step].call == use.first.first && edit.field == use.first.second;
            });
            // Copying there and back with one extent is the same mistake twice.
            const bool sameMistake = call && callNamed((*call)[0].name) &&
                                     callNamed((*call)[0].name)->call == own && field == fix.edits[0].field &&
                                     field != Field::Kind && !hasArrays_;
            return !inFix && !sameMistake;
        });
    }

    std::optional<TextEdit> editField(const Edit& edit, const Fix& fix) const {
        const StepSource& source = reading_.sources[edit.step];
        const FieldSource* field = source.find(edit.field);
        if (!field || !field->argument || (source.call && source.call->builtIn()))
            return std::nullopt;
        const Expr* from = field->value.from;
        const auto use = from && !isIgnored(edit.field) ? uses_.find(from->span) : uses_.end();
        const bool literal = edit.spelling == Edit::Spelling::Literal;
        if (use != uses_.end() && literal && use->second.at({source.call, edit.field}).varies)
            return std::nullopt;
        const bool local = !source.function || (from && source.function->span.contains(from->span));
        if (use != uses_.end() && text_.editable(from) &&
            (field->member.empty() || (!shared(*from, fix) && (local || !literal)))) {
            if (edit.spelling == Edit::Spelling::DividedBySizeof) {
                if (auto removal = removeSizeof(*from))
                    return removal;
            }
            const std::string value = spell(edit, text_.asFactor(*from), from->span.begin);
            return value.empty() ? std::nullopt : std::optional(text_.replace(from->span, value));
        }
        return field->member.empty() ? std::nullopt : editMember(edit, source, *field);
    }

    /// Changes the field for this call alone.
    std::optional<TextEdit> editMember(Edit edit, const StepSource& source, const FieldSource& field) const {
        const Expr& argument = ungrouped(*field.argument);
        const Expr& object = argument.kind == ExprKind::AddressOf ? argument[0] : argument;
        if (!text_.editable(&object) || (object.kind != ExprKind::Name && object.kind != ExprKind::Member))
            return std::nullopt;
        const std::string name(text_[object.span]);
        const std::string path = fmt::format("{}.{}", name, field.member);
        // `p.width = p.width * 4` in a loop would grow with each round.
        const bool repeats =
            &object != &argument && std::any_of(loops_.begin(), loops_.end(), [&](Span loop) {
                return loop.contains(argument.span) &&
                       !(field.value.from && loop.contains(field.value.from->span));
            });
        if (repeats && edit.spelling != Edit::Spelling::PitchOf)
            edit.spelling = Edit::Spelling::Literal;
        const std::string value = spell(edit, path, source.call->span.begin);
        if (value.empty())
            return std::nullopt;
        if (&object != &argument)
            return source.statement
                       ? text_.insertLineBefore(source.statement->span, fmt::format("{} = {};", path, value))
                       : std::nullopt;
        const auto part = [&](std::string_view member) {
            return member == field.member ? value : fmt::format("{}.{}", name, member);
        };
        if (edit.field == Field::Width || edit.field == Field::Height || edit.field == Field::Depth) {
            if (field.member[0] >= 'a' && field.member.find('.') == std::string_view::npos)
                return text_.replace(object.span, fmt::format("make_cudaExtent({}, {}, {})", part("width"),
                                                              part("height"), part("depth")));
        } else if (field.member == "pitch" || field.member == "ysize") {
            return text_.replace(object.span, fmt::format("make_cudaPitchedPtr({}, {}, {}, {})", part("ptr"),
                                                          part("pitch"), part("xsize"), part("ysize")));
        }
        return std::nullopt;
    }

    std::optional<TextEdit> removeSizeof(const Expr& expr) const {
        const auto [factor, product] = sizeofFactor(expr);
        const Expr* rest = product ? product->operands[factor == product->operands[0] ? 1 : 0] : nullptr;
        if (!text_.editable(product) || !text_.editable(rest) || !text_.editable(factor))
            return std::nullopt;
        return text_.replace(product->span, std::string(text_[rest->span]));
    }

    /// The new value, given the old one's text. Empty if it cannot be written at `offset`.
    std::string spell(const Edit& edit, const std::string& old, std::uint32_t offset) const {
        const Call call = reading_.trace.steps[edit.step].call;
        const Holds holds = findParameter(call, edit.field)->holds;
        switch (edit.spelling) {
        case Edit::Spelling::TimesSizeof:
            return old == "1" ? sizeofText(edit) : old + " * " + sizeofText(edit);
        case Edit::Spelling::DividedBySizeof: return old + " / " + sizeofText(edit);
        case Edit::Spelling::PitchOf:
            return named(edit.step, edit.value.number, Field::Pitch, offset, edit.buffer);
        default: break;
        }
        if (!edit.value.known || !edit.value.buffer.empty())
            return "";
        const bool rows = edit.field == Field::SrcYSize || edit.field == Field::DstYSize;
        const bool across =
            edit.field == Field::SrcPitch || edit.field == Field::DstPitch || edit.field == Field::Width;
        std::string name =
            rows || across ? named(edit.step, edit.value.number, rows ? Field::Height : Field::Width, offset)
                           : "";
        return name.empty() ? toText(edit.value, holds) : name;
    }

    /// What the user calls one of the sizes of an allocation that the step touches.
    std::string named(StepIndex step, std::int64_t value, Field field, std::uint32_t offset,
                      const std::string& buffer = "") const {
        const StepSource& source = reading_.sources[step];
        const auto found = reading_.spellings.find(source.call);
        for (const Spelled& spelled :
             found == reading_.spellings.end() ? std::span<const Spelled>() : found->second) {
            const bool later = source.function && source.function->span.contains(spelled.declared) &&
                               spelled.declared.begin > offset;
            if (spelled.field == field && spelled.value == value && !later &&
                (buffer.empty() || buffer == spelled.buffer))
                return spelled.text;
        }
        return "";
    }

    /// Uses the function's own spelling, such as sizeof(T), or the name of a struct that a buffer holds.
    std::string sizeofText(const Edit& edit) const {
        const auto own = sizeofs_.find(reading_.sources[edit.step].function);
        for (const auto& [type, size] : own == sizeofs_.end() ? Sizeofs() : own->second) {
            if (elementTypeOf(type) == edit.type)
                return std::string(text_[size->span]);
        }
        for (const KnownBuffer& buffer : reading_.buffers) {
            const Type* type = buffer.element;
            if (type && type->record && type->templateArguments.empty() && type->name[0] != '(' &&
                elementTypeOf(type) == edit.type)
                return fmt::format("sizeof({})", type->name);
        }
        const std::string name = cudaName(edit.type);
        return name.ends_with(']') ? std::to_string(edit.type.size().count())
                                   : fmt::format("sizeof({})", name);
    }

    /// Writes a flat copy or memset again as the 2D call that the model proposes.
    Edits replaceCall(StepIndex index, const Step& replacement) const {
        const StepSource& source = reading_.sources[index];
        if (!text_.editable(source.call))
            return {};
        const std::uint32_t at = source.call->span.begin;
        std::string arguments;
        for (const CallParameter& parameter : infoOf(replacement.call).parameters) {
            const Value& value = replacement[parameter.field];
            const FieldSource* old = source.find(parameter.field);
            std::string text;
            if (old && parameter.field != Field::Width)
                text = text_.editable(old->argument) ? text_[old->argument->span] : "";
            else if (value.origin && !value.origin->pitchOf.empty())
                text = named(index, value.number, Field::Pitch, at, value.origin->pitchOf);
            else if (text = named(index, value.number,
                                  parameter.field == Field::Height ? Field::Height : Field::Width, at);
                     text.empty())
                text = toText(value);
            if (text.empty())
                return {};
            arguments += (arguments.empty() ? "" : ", ") + text;
        }
        if (replacement.async && source.call->operands.size() > source.fields.size() + 1)
            arguments += fmt::format(", {}", text_[source.call->operands.back()->span]);
        return {text_.replace(source.call->span, fmt::format("{}({})", replacement.callName(), arguments))};
    }

    const Reading& reading_;
    const SourceText& text_;
    std::map<Span, std::map<std::pair<const Expr*, Field>, Use>> uses_;
    std::unordered_map<const Function*, Sizeofs> sizeofs_;
    std::vector<Span> loops_;
    /// With arrays about, one extent may be right for one copy and wrong for the next.
    bool hasArrays_ = std::any_of(reading_.trace.steps.begin(), reading_.trace.steps.end(),
                                  [](const Step& step) { return step.has(Field::BitsX); });
};

} // namespace

void addTextEdits(const Reading& reading, std::vector<Finding>& findings) {
    if (std::none_of(findings.begin(), findings.end(), [](const Finding& f) { return f.fix.changesSteps(); }))
        return;
    const FixWriter writer(reading);
    for (Finding& finding : findings) {
        if (finding.fix.changesSteps())
            finding.fix.textEdits = writer.write(finding);
    }
}

} // namespace pitchlens::source
