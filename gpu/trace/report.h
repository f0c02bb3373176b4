#pragma once

#include "gpu/trace/check.h"

#include <cstdio>
#include <functional>

/// Renders a check for the terminal and as JSON.
namespace pitchlens {

/// What the real driver did with a step that was replayed.
struct DriverAnswer {
    std::string status; ///< Empty if the call was not made.
    std::string log;
};

struct Report {
    std::string file; ///< The input's name.
    const Trace& trace;
    const CheckResult& result;
    std::string_view text;                ///< The input's own text, for quoting its lines.
    std::span<const DriverAnswer> driver; ///< One for each step, after a replay on a GPU.
};

struct TextStyle {
    bool colour = false;
    bool listSteps = false; ///< Lists every step. Without it, only a short input lists its valid copies.

    /// Colour if the stream is a terminal and NO_COLOR is not set.
    static TextStyle forStream(std::FILE* stream);
};

/// As a compiler would: file:line:column, the line, a caret, the cause and the fix; then a summary. Lines of
/// files other than the input are read from disk.
std::string reportText(const Report& report, TextStyle style);
/// One object on one line, with a newline. A recording's has `exit_status` and `signal`.
std::string reportJson(const Report& report);

/// The same texts, passed on piece by piece.
using TextSink = std::function<void(std::string_view)>;
void writeReportText(const Report& report, TextStyle style, const TextSink& sink);
void writeReportJson(const Report& report, const TextSink& sink);

/// 0 when clean, 1 with an error or a warning, 2 when nothing could be checked.
int exitStatusOf(const CheckResult& result);

/// The recorded status if there is one, else the predicted.
std::string_view statusOf(const Trace& trace, const CheckResult& result, StepIndex step);
/// "copies 240 B x 5 rows x 4 slices (4.8 kB) from host to grid". Empty if there is nothing to say.
std::string describeStep(const Trace& trace, const CheckResult& result, StepIndex step);
/// "1 error, 2 notes in 12 steps. Limits: NVIDIA H100 (built-in profile)."
std::string summaryOf(const CheckResult& result);
/// "NVIDIA H100 (built-in profile)".
std::string describeDevice(const CheckResult& result);

} // namespace pitchlens
