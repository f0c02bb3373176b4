#include "app/source/source_check.h"

#include "app/source/cuda/bindings.h"
#include "app/source/cuda/library.h"
#include "app/source/limits.h"
#include "app/source/syntax/parse.h"
#include "app/source/text_fixes.h"
#include "app/source/value_notes.h"
#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

void refuseUnreadable(std::string_view text) {
    if (text.size() > limits::textBytes)
        throw Error(fmt::format("the source is larger than {}", humanSize(Bytes(limits::textBytes))));
    if (text.find('\0') != std::string_view::npos)
        throw Error("this is not source text: it has zero bytes, as a binary or a UTF-16 file does; save it "
                    "as UTF-8");
}

void parseText(std::string_view text, const Defines& defines, Program& program) {
    program.typeNames = library().typeNames;
    Program conditions;
    Evaluator evaluator({}, conditions, conditions);
    const auto holds = [&](Tokens tokens) {
        const Expr* condition = parseExpression(conditions, std::move(tokens));
        try {
            return condition && evaluator.evaluate(*condition).truth() == true;
        } catch (const OutOfSteps&) {
            throw Error("an #if is too long to evaluate");
        }
    };
    parseInto(program, preprocess(tokenize(text), defines, {program.strings, holds}));
    if (text.find("pragma pack") != std::string_view::npos) {
        for (Record& record : program.records)
            record.plain = false;
    }
}

void supplyDefines(const Defines& defines, Program& program, Evaluator& evaluator) {
    for (const auto& [name, value] : defines) {
        const Expr* expr = isWord(value) ? nullptr : parseExpression(program, tokenize(value));
        if (!isWord(value) && (!expr || !evaluator.supply(name, *expr)))
            throw Error(fmt::format("{}={} is neither a number nor a type's name", name, value));
    }
}

bool allocatesOrMoves(std::string_view name) {
    if (!name.starts_with("cu"))
        return false;
    const std::optional<NamedCall> named = callNamed(name);
    return named && infoOf(named->call).action != Action::Free && infoOf(named->call).action != Action::Unpin;
}

/// Lists the copies and kernels that the evaluation never came to.
void omitUnreached(Reading& reading) {
    std::unordered_set<std::string_view> launched;
    for (const Expr* call : reading.program.calls) {
        const std::string_view name = (*call)[0].name;
        if (call->kind == ExprKind::Launch)
            launched.insert(name);
        if ((call->kind == ExprKind::Launch || allocatesOrMoves(name)) &&
            !reading.reachedCalls.contains(call))
            reading.evaluator.omit(call->span, fmt::format("{}: no path that was followed comes here", name));
    }
    for (const Function& function : reading.program.functions) {
        if (function.kernel && function.body && !launched.contains(function.name))
            reading.evaluator.omit(
                {function.span.begin, function.parameterList.begin},
                fmt::format("{}: no launch of it is here, so its addresses are not checked", function.name));
    }
}

/// Adds what only the source shows to the model's verdicts.
void complete(Reading& reading, CheckResult& result) {
    addTextEdits(reading, result.findings);
    result.findings.insert(result.findings.end(), reading.findings.begin(), reading.findings.end());
    std::stable_sort(result.findings.begin(), result.findings.end(),
                     [](auto& a, auto& b) { return a.step < b.step; });
    for (Finding& finding : result.findings) {
        if (finding.severity != Severity::Note && reading.sources[finding.step].mayBeRuledOut) {
            finding.severity = Severity::Note;
            finding.message += " (unless a condition that is not known rules this call out)";
        }
    }
    result.checkedAnything |= reading.judgedAnAddress || !reading.findings.empty();

    // The source can say which name is missing, where the model knows only the parameter.
    std::erase_if(result.skipped,
                  [&](const Skipped& s) { return reading.explained.contains(reading.text.span(s.place)); });
    for (const Omission& omission : reading.program.omissions)
        reading.evaluator.omit(omission.span, omission.reason);
    for (const auto& [span, reason] : reading.evaluator.omissions)
        result.skipped.push_back({reading.text.place(span), reason});
    std::stable_sort(result.skipped.begin(), result.skipped.end(),
                     [](auto& a, auto& b) { return a.place.line < b.place.line; });
}

} // namespace

SourceCheck checkSource(std::string_view text, const SourceOptions& options) {
    refuseUnreadable(text);
    Program program;
    parseText(text, options.defines, program);

    const SourceText sourceText(text);
    Evaluator evaluator(text, library(), program);
    Reading reading{sourceText, program, evaluator, options.presentGpu.value_or(DeviceProfile())};
    Bindings bindings(reading);
    std::map<Span, Datum> values;
    evaluator.values = options.describeValues ? &values : nullptr;
    supplyDefines(options.defines, program, evaluator);
    evaluator.setPlatform(bindings);
    const bool finished = evaluator.run();
    if (finished)
        omitUnreached(reading);

    CheckResult result = check(reading.trace, options.presentGpu);
    complete(reading, result);
    result.complete = finished;
    const bool beyondSubset =
        !finished || (!result.checkedAnything && (reading.wanted.empty() || !program.omissions.empty()));
    if (beyondSubset && !result.skipped.empty())
        result.skipped.back().reason += "; `pitchlens run` can check the running program instead";
    std::vector<ValueNote> notes = describeValues(reading, values);
    return {std::move(reading.trace), std::move(result), std::move(reading.wanted), std::move(notes)};
}

std::pair<std::string, std::string> parseDefine(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string_view name = trimmed(text.substr(0, equals));
    const std::string_view value = equals == std::string_view::npos ? "1" : trimmed(text.substr(equals + 1));
    const Tokens tokens = tokenize(name);
    if (tokens.empty() || !tokens[0].isName() || value.empty())
        throw Error(fmt::format("\"{}\" is not NAME=VALUE, such as NCOLS=64", text));
    return {std::string(name), std::string(value)};
}

std::string applyEdits(std::string_view text, std::vector<TextEdit> edits) {
    const SourceText source(text);
    std::stable_sort(edits.begin(), edits.end(),
                     [&](auto& a, auto& b) { return source.span(a.place) < source.span(b.place); });
    std::string edited;
    std::uint32_t done = 0;
    for (const TextEdit& edit : edits) {
        const Span span = source.span(edit.place);
        edited.append(source[{done, span.begin}]).append(edit.text);
        done = std::max(done, span.end);
    }
    return edited.append(text.substr(done));
}

} // namespace pitchlens::source
