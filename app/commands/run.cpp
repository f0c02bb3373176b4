#include "app/commands/commands.h"
#include "app/commands/shared_options.h"
#include "app/record/recording.h"
#include "gpu/host/atomic_file.h"
#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"
#include "gpu/trace/report.h"

#include <algorithm>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

/// "500MB", "2 GB", "1.5GiB" or a number of bytes.
Bytes parseBudget(const std::string& text) {
    const std::string lower = lowerCase(text);
    const std::size_t unitAt = std::min(lower.find_first_of("kmgtb"), lower.size());
    const std::string_view unit = trimmed(std::string_view(lower).substr(unitAt));
    const std::string_view suffix = unit.empty() || unit == "b" ? "" : unit.substr(1);
    double size = numberIn(trimmed(lower.substr(0, unitAt))).value_or(-1);
    for (auto power = std::string_view("bkmgt").find(unit.empty() ? 'b' : unit[0]); power > 0; --power)
        size *= suffix == "ib" ? 1024 : 1000;
    if (!(size >= 0 && size < 1e18) || !(suffix.empty() || suffix == "b" || suffix == "ib"))
        throw Error(fmt::format("\"{}\" is not a size, such as 500MB, 2GB or 0", text));
    return Bytes(static_cast<std::int64_t>(size));
}

bool hasSnapshotFor(const record::SnapshotRequest& request, const Step& step) {
    return (request.names(step.callName()) || (step.launch && request.names(step.launch->kernel))) &&
           std::ranges::any_of(step.recorded.snapshots, &Snapshot::requested);
}

class RunCommand final : public Command {
public:
    void declare(Options& options) override {
        using enum Options::Count;
        options.add(
            "PROGRAM", "", "The program and its arguments, after --",
            [this](const std::string& word) { command_.push_back(word); }, AtLeastOne);
        options.add("-o,--output", "TRACE",
                    "Where to write the trace (default: PROGRAM.jsonl, in this folder)", into(trace_));
        options.add("--report", "OUT.json", "Also write the findings as JSON", into(report_));
        options.add(
            "--snapshot", "NAME[@N,...]",
            "Save the buffers after each launch of that kernel or each call of that name, or only after the "
            "Nth",
            [this](const std::string& text) {
                settings_.requests.push_back(record::SnapshotRequest::parse(text));
            },
            Any);
        options.add("--snapshot-budget", "SIZE",
                    fmt::format("The most disk space for snapshots; 0 saves none (default: {})",
                                humanSize(settings_.snapshotBudget)),
                    into(settings_.snapshotBudget, parseBudget));
        options.flag("--no-guards", "Record the calls, but put no canaries in the program's memory",
                     noGuards_);
    }

    int run() override {
        if (trace_.empty())
            trace_ = fs::path(command_.front()).filename() += ".jsonl";
        settings_.trace = fs::absolute(trace_);
        settings_.guards = !noGuards_;
        // Opened first, so that a bad path shows before an hour's run and not after it.
        std::optional<AtomicFile> reportFile;
        if (!report_.empty()) {
            if (fs::weakly_canonical(fs::absolute(report_)) == fs::weakly_canonical(settings_.trace))
                throw Error("--report and -o name the same file");
            for (const std::string& word : command_)
                refuseToOverwrite(word, report_);
            reportFile.emplace(report_);
        }

        const RecordedRun recorded = recordProgram(command_, settings_);
        const Report report{trace_.string(), recorded.trace, recorded.result, recorded.text};
        fmt::print(stderr, "{}{}", reportText(report, TextStyle::forStream(stderr)), closingWords(recorded));
        int status = exitStatusOf(recorded.result);
        try {
            if (reportFile) {
                reportFile->write(reportJson(report));
                reportFile->commit();
            }
        } catch (const Error& error) {
            fmt::print(stderr, "pitchlens: {}\n", error.what());
            status = Unusable;
        }
        return recorded.ending.exitStatus != 0 ? recorded.ending.exitStatus : status;
    }

private:
    std::string closingWords(const RecordedRun& recorded) const {
        const std::vector<Step>& steps = recorded.trace.steps;
        std::string words;
        if (!steps.empty() &&
            std::ranges::none_of(steps, [](const Step& step) { return step.place.line != 0; }))
            words += "The program has no line information: build it with -g to get source lines.\n";
        for (const record::SnapshotRequest& request : settings_.requests)
            if (std::ranges::none_of(steps, [&](const Step& step) { return hasSnapshotFor(request, step); }))
                words += fmt::format(
                    "--snapshot {} saved nothing: no such call or launch had a pitched allocation "
                    "or an array, or it did not fit the budget.\n",
                    request.text());
        if (!recorded.problem.empty())
            words += fmt::format("The trace is left without source lines: {}\n", recorded.problem);
        std::int64_t snapshots = 0;
        for (const Step& step : steps)
            snapshots += std::ssize(step.recorded.snapshots);
        if (!steps.empty())
            words += fmt::format("Recorded {} and {}. To look inside: pitchlens {}\n",
                                 counted(std::ssize(steps), "step"), counted(snapshots, "snapshot"),
                                 trace_.string());
        return words;
    }

    std::vector<std::string> command_;
    fs::path trace_, report_;
    record::Settings settings_;
    bool noGuards_ = false;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace pitchlens
