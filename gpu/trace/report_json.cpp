#include "gpu/trace/in_pieces.h"
#include "gpu/trace/json_writer.h"

namespace pitchlens {
namespace {

/// Writes "key":[{...},{...}], where `fill` writes the members of one object.
void putObjects(JsonWriter& out, std::string_view key, std::size_t count, const auto& fill) {
    out.key(key);
    out.text += '[';
    for (std::size_t i = 0; i < count; ++i) {
        out.separate();
        out.text += '{';
        fill(i);
        out.text += '}';
    }
    out.text += ']';
}

/// As putObjects, for a member of the report that may be long and is not its first.
void writeObjects(const TextSink& sink, const std::string& key, std::size_t count, const auto& fill) {
    sink(",\"" + key + "\":[");
    writeInPieces(count, sink, [&](std::size_t begin, std::size_t end) {
        JsonWriter out;
        for (std::size_t i = begin; i < end; ++i) {
            out.text += i == 0 ? "{" : ",{";
            fill(out, i);
            out.text += '}';
        }
        return std::move(out.text);
    });
    sink("]");
}

/// `line` is always there, and the rest where it is known.
void putPlace(JsonWriter& out, const SourcePlace& place) {
    if (place.line == 0)
        out.member("line", 0);
    out.putMembers(place);
}

void putStep(JsonWriter& out, const Report& report, StepIndex index) {
    const Step& step = report.trace.steps[index];
    out.member("call", step.callName());
    out.member("line", step.line());
    out.member("status", statusOf(report.trace, report.result, index));
    if (step.place.line != 0 && !step.place.file.empty())
        out.member("file", step.place.file);
    if (step.recorded.repeat != 1)
        out.member("repeat", step.recorded.repeat);
    if (const std::string what = describeStep(report.trace, report.result, index); !what.empty())
        out.member("description", what);
    if (index < report.driver.size() && !report.driver[index].status.empty()) {
        out.member("driver_status", report.driver[index].status);
        out.member("driver_log", report.driver[index].log);
    }
}

void putFinding(JsonWriter& out, const Trace& trace, const Finding& finding) {
    out.member("id", name(finding.id));
    out.member("severity", name(finding.severity));
    putPlace(out, finding.place);
    out.member("message", finding.message);
    out.member("fix", finding.fix.text);
    out.member("step", static_cast<std::int64_t>(finding.step));
    out.member("count", finding.count);
    if (const CallParameter* at =
            finding.field ? findParameter(trace.steps[finding.step].call, *finding.field) : nullptr)
        out.member("field", at->name);
    putObjects(out, "edits", finding.fix.edits.size(), [&](std::size_t i) {
        const Edit& edit = finding.fix.edits[i];
        const CallParameter& parameter = *findParameter(trace.steps[edit.step].call, edit.field);
        out.member("step", static_cast<std::int64_t>(edit.step));
        out.member("field", parameter.name);
        out.key("value");
        out.put(edit.value, parameter.holds);
    });
    if (!finding.fix.textEdits.empty()) {
        putObjects(out, "text_edits", finding.fix.textEdits.size(), [&](std::size_t i) {
            putPlace(out, finding.fix.textEdits[i].place);
            out.member("text", finding.fix.textEdits[i].text);
        });
    }
}

} // namespace

void writeReportJson(const Report& report, const TextSink& sink) {
    const CheckResult& result = report.result;
    constexpr std::string_view sources[] = {"built-in", "trace", "gpu"};
    JsonWriter out{"{"};
    out.member("file", report.file);
    out.member("device", result.device.name);
    out.member("device_from", sources[static_cast<int>(result.deviceSource)]);
    if (const auto& recording = report.trace.recording) {
        out.member("exit_status", recording->exitStatus);
        out.member("signal", recording->signal);
    }
    sink(out.text);
    writeObjects(sink, "steps", result.steps.size(),
                 [&](JsonWriter& to, std::size_t i) { putStep(to, report, i); });
    writeObjects(sink, "findings", result.findings.size(),
                 [&](JsonWriter& to, std::size_t i) { putFinding(to, report.trace, result.findings[i]); });
    writeObjects(sink, "skipped", result.skipped.size(), [&](JsonWriter& to, std::size_t i) {
        putPlace(to, result.skipped[i].place);
        to.member("reason", result.skipped[i].reason);
    });
    sink("}\n");
}

} // namespace pitchlens
