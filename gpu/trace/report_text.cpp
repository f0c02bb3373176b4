#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"
#include "gpu/trace/in_pieces.h"
#include "gpu/trace/line_cache.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

namespace pitchlens {
namespace {

constexpr std::string_view bold = "\033[1m", green = "\033[1;32m", plain = "\033[0m";
constexpr std::string_view severityColours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
constexpr std::size_t widestQuote = 140;
constexpr std::size_t mostStepsListed = 40, mostSkippedListed = 20;

/// Where a parameter such as "srcPtr.pitch" stands in a line of a trace.
void pointAtKey(std::string_view line, std::string_view parameter, SourcePlace& place) {
    std::size_t from = 0;
    for (const std::string_view key : split(parameter, ".[")) {
        const std::size_t at = line.find(std::string("\"").append(key).append("\""), from);
        if (at == std::string_view::npos || (from > 0 && line.find_first_of("]}", from) < at))
            return;
        from = at + 1;
        const std::size_t value =
            std::min(line.find_first_not_of(": ", from + key.size() + 1), line.size() - 1);
        const bool nested = line[value] == '[' || line[value] == '{';
        const std::size_t end = std::min(line.find_first_of(nested ? "]}" : ",}", value), line.size() - 1);
        place.column = static_cast<int>(at + 1);
        place.length = static_cast<int>(end - at) + (nested ? 1 : 0);
    }
}

class TextReport {
public:
    TextReport(const Report& report, TextStyle style, LineCache& lines)
        : report_(report), style_(style), lines_(lines) {}

    // Each report renders one of these parts.
    std::string opening() && {
        listSteps();
        return std::move(out_);
    }

    std::string findings(std::size_t begin, std::size_t end) && {
        constexpr std::size_t usualLength = 700;
        out_.reserve((end - begin) * usualLength);
        for (std::size_t i = begin; i < end; ++i)
            putFinding(report_.result.findings[i]);
        return std::move(out_);
    }

    std::string closing() && {
        const CheckResult& result = report_.result;
        for (const Skipped& skipped :
             std::span(result.skipped).first(std::min(result.skipped.size(), mostSkippedListed))) {
            putPlace(skipped.place);
            put(fmt::format("not checked: {}", skipped.reason));
            out_ += '\n';
        }
        put(fmt::format("{}: {}", report_.file, summaryOf(result)), bold);
        out_ += '\n';
        return std::move(out_);
    }

private:
    /// The user's text must not be able to steer the terminal.
    void put(std::string_view text, std::string_view colour = "") {
        const bool coloured = style_.colour && !colour.empty();
        out_ += coloured ? colour : "";
        const std::size_t start = out_.size();
        out_ += text;
        for (char& c : std::span(out_).subspan(start))
            c = static_cast<unsigned char>(c) < ' ' || c == 0x7F ? ' ' : c;
        out_ += coloured ? plain : "";
    }

    void putPlace(const SourcePlace& place) {
        std::string text = place.file.empty() ? report_.file : place.file;
        if (place.line > 0)
            text += place.column > 0 ? fmt::format(":{}:{}", place.line, place.column)
                                     : fmt::format(":{}", place.line);
        put(text + ": ", bold);
    }

    void putQuote(std::string_view line, const SourcePlace& place) {
        std::size_t start = place.column > 0 ? std::min<std::size_t>(place.column - 1, line.size())
                                             : std::min(line.find_first_not_of(" \t"), line.size());
        std::size_t length = place.column > 0 ? std::max(place.length, 1) : line.size();
        std::string shown(line);
        if (line.size() > widestQuote) {
            const std::size_t from =
                std::min(start - std::min(start, widestQuote / 2), line.size() - widestQuote);
            const std::string_view dots = from > 0 ? "..." : "";
            shown = fmt::format("{}{}{}", dots, line.substr(from, widestQuote),
                                from + widestQuote < line.size() ? "..." : "");
            start = start - from + dots.size();
        }
        const auto columns = [&](std::size_t from, std::size_t count) {
            const auto startsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
            return static_cast<std::size_t>(
                std::ranges::count_if(std::string_view(shown).substr(from, count), startsCharacter));
        };
        put(fmt::format("{:>5} | {}", place.line, shown));
        out_.append("\n      | ").append(columns(0, start), ' ');
        put("^" + std::string(std::max<std::size_t>(columns(start, length), 1) - 1, '~'), green);
        out_ += '\n';
    }

    void putLabelled(std::string_view label, std::string_view text, std::string_view colour = "") {
        put(fmt::format("{:>7} ", label), colour);
        put(text);
        out_ += '\n';
    }

    void putFinding(const Finding& finding) {
        const Step& step = report_.trace.steps[finding.step];
        SourcePlace place = finding.place;
        const bool inTrace = step.traceLine != 0 && place.file.empty();
        const bool quotable = !inTrace || place.line == step.traceLine;
        const std::string_view line = quotable ? lines_.line(place) : "";
        if (const CallParameter* at = finding.field ? findParameter(step.call, *finding.field) : nullptr;
            at != nullptr && inTrace)
            pointAtKey(line, at->name, place);

        putPlace(place);
        put(fmt::format("{}: ", name(finding.severity)), severityColours[static_cast<int>(finding.severity)]);
        put(finding.message, bold);
        put(fmt::format(" [{}]", name(finding.id)));
        out_ += '\n';
        if (!line.empty())
            putQuote(line, place);
        putLabelled("call:", outcomeOf(finding));
        putDriver(finding.step);
        if (!finding.fix.text.empty())
            putLabelled("fix:", finding.fix.text, green);
        putEdits(finding.fix.textEdits);
        out_ += '\n';
    }

    /// Shows each line as it reads after the edits.
    void putEdits(std::vector<TextEdit> edits) {
        std::ranges::sort(edits, std::greater(), [](const TextEdit& edit) { return edit.place.column; });
        std::map<int, std::string> edited;
        for (const auto& [place, text] : edits) {
            std::string& line = edited.try_emplace(place.line, lines_.line(place)).first->second;
            line.replace(std::min<std::size_t>(std::max(place.column, 1) - 1, line.size()), place.length,
                         text);
        }
        for (const auto& [number, text] : edited) {
            for (const std::string_view line : split(text, "\n")) {
                put(fmt::format("{:>5} + {}", number, line), green);
                out_ += '\n';
            }
        }
    }

    std::string outcomeOf(const Finding& finding) const {
        const Step& step = report_.trace.steps[finding.step];
        std::string text =
            step.launch && !step.launch->kernel.empty() ? step.launch->kernel : step.callName();
        if (!step.place.symbol.empty())
            text += " in " + step.place.symbol;
        if (step.line() != finding.place.line && step.line() != 0)
            text += fmt::format(" at line {}", step.line());
        const std::string_view status = statusOf(report_.trace, report_.result, finding.step);
        if (status == "crash")
            text += " crashes";
        else if (status != "unknown" && !step.launch)
            text += fmt::format(" {} {}", step.recorded.status.empty() ? "returns" : "returned", status);
        return finding.count > 1 ? fmt::format("{} ({} times)", text, grouped(finding.count)) : text;
    }

    void putDriver(StepIndex index) {
        if (index >= report_.driver.size())
            return;
        const DriverAnswer& answer = report_.driver[index];
        if (!answer.status.empty() || !answer.log.empty())
            putLabelled("driver:", answer.status.empty() || answer.log.empty()
                                       ? answer.status + answer.log
                                       : answer.status + ": " + answer.log);
    }

    /// Says of each call without an error or a warning that it is valid, and what it moves.
    void listSteps() {
        const auto& [file, trace, result, text, driver] = report_;
        std::vector<bool> faulty(trace.steps.size());
        for (const Finding& finding : result.findings)
            faulty[finding.step] = true;
        std::vector<StepIndex> valid;
        std::set<std::pair<std::string_view, int>> seen;
        for (StepIndex i = 0; i < trace.steps.size() && (style_.listSteps || valid.size() <= mostStepsListed);
             ++i) {
            const Step& step = trace.steps[i];
            const bool moves = result.steps[i].movement || step.call == Call::CudaCreateTextureObject;
            const bool disputed = i < driver.size() && !driver[i].status.empty() &&
                                  driver[i].status != statusOf(trace, result, i);
            // A loop's later turns share the first one's line, and its folded findings.
            const bool first = step.place.line == 0 || seen.emplace(step.place.file, step.place.line).second;
            if (style_.listSteps || disputed ||
                (moves && first && !faulty[i] && result.steps[i].status == Status::Success))
                valid.push_back(i);
        }
        if (!style_.listSteps && (valid.size() > mostStepsListed || trace.recording))
            return;
        for (const StepIndex i : valid)
            putStep(i, faulty[i]);
        out_ += valid.empty() ? "" : "\n";
    }

    void putStep(StepIndex index, bool faulty) {
        const Step& step = report_.trace.steps[index];
        const std::string_view status = statusOf(report_.trace, report_.result, index);
        const bool valid = !faulty && status == name(Status::Success, step.call);
        putPlace({.file = step.place.line != 0 ? step.place.file : "", .line = step.line()});
        put(valid ? "valid" : status, valid ? green : bold);
        put(fmt::format(": {} {}", step.callName(), describeStep(report_.trace, report_.result, index)));
        out_ += '\n';
        putDriver(index);
    }

    const Report& report_;
    TextStyle style_;
    LineCache& lines_;
    std::string out_;
};

} // namespace

TextStyle TextStyle::forStream(std::FILE* stream) {
    return {.colour = isatty(fileno(stream)) != 0 && std::getenv("NO_COLOR") == nullptr};
}

void writeReportText(const Report& report, TextStyle style, const TextSink& sink) {
    LineCache lines(report.text);
    sink(TextReport(report, style, lines).opening());
    writeInPieces(report.result.findings.size(), sink, [&](std::size_t begin, std::size_t end) {
        return TextReport(report, style, lines).findings(begin, end);
    });
    sink(TextReport(report, style, lines).closing());
}

} // namespace pitchlens
