#include "gpu/trace/report.h"

#include "gpu/layout/text.h"

namespace pitchlens {
namespace {

std::string describeEnd(const CheckResult& result, const Endpoint& end) {
    const std::string& name = result[end.buffer].name;
    return end.start == Bytes(0) ? name : fmt::format("{} + {}", name, end.start);
}

std::string describeMovement(const CheckResult& result, const Movement& movement) {
    std::string box = fmt::format("{} B", movement.width);
    if (movement.height != 1 || movement.depth != 1) {
        box += " x " + counted(movement.height, "row");
        if (movement.depth != 1)
            box += " x " + counted(movement.depth, "slice");
        box += fmt::format(" ({})", humanSize(movement.bytes()));
    }
    const std::string to = describeEnd(result, movement.destination);
    return movement.source ? fmt::format("{} from {} to {}", box, describeEnd(result, *movement.source), to)
                           : fmt::format("{} of {}", box, to);
}

std::string describeBuffer(const Allocation& buffer) {
    const std::string size = buffer.size ? humanSize(*buffer.size) : "size not known";
    const auto layout = buffer.layout();
    return layout ? fmt::format("{}: {} ({})", buffer.name, describe(*layout), size)
                  : fmt::format("{}: {}", buffer.name, size);
}

} // namespace

std::string reportText(const Report& report, TextStyle style) {
    std::string text;
    writeReportText(report, style, [&](std::string_view piece) { text += piece; });
    return text;
}

std::string reportJson(const Report& report) {
    std::string text;
    writeReportJson(report, [&](std::string_view piece) { text += piece; });
    return text;
}

int exitStatusOf(const CheckResult& result) {
    if (result.count(Severity::Error) + result.count(Severity::Warning) > 0)
        return 1;
    return result.checkedAnything && result.complete ? 0 : 2;
}

std::string_view statusOf(const Trace& trace, const CheckResult& result, StepIndex step) {
    const Step& made = trace.steps[step];
    return made.recorded.status.empty() ? name(result.steps[step].status, made.call) : made.recorded.status;
}

std::string describeStep(const Trace& trace, const CheckResult& result, StepIndex step) {
    const Step& made = trace.steps[step];
    const StepResult& outcome = result.steps[step];
    const Action action = infoOf(made.call).action;
    if (outcome.movement) {
        const bool happens = outcome.status <= Status::Success;
        const std::string_view verb =
            action == Action::Set ? (happens ? "sets" : "would set") : (happens ? "copies" : "would copy");
        return fmt::format("{} {}", verb, describeMovement(result, *outcome.movement));
    }
    if (action == Action::Allocate)
        return outcome.buffer ? "allocates " + describeBuffer(result[*outcome.buffer])
                              : "would allocate " + made.name;
    if (outcome.buffer)
        return (action == Action::Free  ? "frees "
                : action == Action::Pin ? "pins "
                                        : "unpins ") +
               result[*outcome.buffer].name;
    if (action == Action::Texture)
        return "samples " + toText(made[made[Field::ResourceType].isZero() ? Field::SrcArray : Field::Src],
                                   Holds::Pointer);
    if (made.otherCall == lastCheckCall)
        return "takes the last look at the guards";
    return made.launch ? "launches " + made.launch->kernel : made.name;
}

std::string summaryOf(const CheckResult& result) {
    std::string text;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
        if (const std::int64_t count = result.count(severity))
            text += fmt::format("{}{}", text.empty() ? "" : ", ", counted(count, name(severity)));
    if (text.empty())
        text = !result.checkedAnything ? "nothing could be checked"
               : result.complete       ? "no problems found"
                                       : "the recording is incomplete, with no problems";
    text += " in " + counted(std::ssize(result.steps), "step");
    if (!result.skipped.empty())
        text += fmt::format("; {} not checked", counted(std::ssize(result.skipped), "place"));
    return fmt::format("{}. Limits: {}.", text, describeDevice(result));
}

std::string describeDevice(const CheckResult& result) {
    constexpr std::string_view sources[] = {"built-in profile", "from the trace", "this machine's GPU"};
    return fmt::format("{} ({})", result.device.name, sources[static_cast<int>(result.deviceSource)]);
}

} // namespace pitchlens
