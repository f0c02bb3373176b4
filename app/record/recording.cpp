#include "app/record/recording.h"

#include "app/record/finish_trace.h"
#include "gpu/host/as_text.h"
#include "gpu/host/atomic_file.h"
#include "gpu/host/host_bytes.h"
#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"
#include "gpu/record/trace_file.h"
#include "gpu/trace/line_cache.h"
#include "gpu/trace/trace_reader.h"
#include "gpu/trace/trace_writer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace pitchlens {
namespace {

namespace fs = std::filesystem;

constexpr const char* injectionVariable = "CUDA_INJECTION64_PATH";

/// Beside the executable or in the install tree. Empty if it is in neither.
fs::path findLibrary(const char* name) {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    for (const fs::path& path : {folder / name, folder.parent_path() / "lib/pitchlens" / name})
        if (fs::exists(path))
            return path;
    return {};
}

fs::path recorderLibrary() {
    return findLibrary("libpitchlens_record.so");
}

/// "NAME=first:what it was".
std::string prepended(const char* name, const std::string& first) {
    const char* old = std::getenv(name);
    return fmt::format("{}={}{}{}", name, first, old != nullptr ? ":" : "", old != nullptr ? old : "");
}

void save(const fs::path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

void removeEarlierSnapshots(const fs::path& folder) {
    std::error_code absent;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, absent))
        if (file.path().filename().string().starts_with("snapshot-") && file.path().extension() == ".nrrd")
            fs::remove(file);
}

/// Finds the program as execvp would, so that a mistyped name costs no earlier recording.
void requireRunnable(const std::string& program) {
    const auto runnable = [](const fs::path& path) {
        std::error_code unreadable;
        return fs::is_regular_file(path, unreadable) && access(path.c_str(), X_OK) == 0;
    };
    if (program.find('/') != std::string::npos) {
        if (!runnable(program))
            throw Error(fmt::format("cannot start {}: {}", program,
                                    fs::exists(program) ? "it is not executable" : "there is no such file"));
        return;
    }
    const char* path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "/bin:/usr/bin", ":"))
        if (runnable(fs::path(folder) / program))
            return;
    throw Error(fmt::format("cannot start {}: it is not on the PATH{}", program,
                            runnable(program) ? fmt::format("; write ./{}", program) : ""));
}

bool isRecording(const fs::path& file) {
    const SharedBytes bytes = mapFile(file);
    const std::string_view text = asText(bytes->span());
    try {
        return readTrace(text.substr(0, text.find('\n')), "").recording.has_value();
    } catch (const Error&) {
        return false;
    }
}

/// The default name may well be that of the program's own data: train.jsonl for ./train.
void refuseToReplaceOtherFile(const fs::path& trace) {
    if (fs::exists(trace) && (!fs::is_regular_file(trace) || (!fs::is_empty(trace) && !isRecording(trace))))
        throw Error(
            fmt::format("{} exists and is not a recording: choose another name with -o", trace.string()));
}

/// Keeps other runs away from the file that is now at a path. Those under mpirun would all choose the same.
class Claim {
public:
    explicit Claim(const fs::path& trace) : file_(open(trace.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
        if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            throw Error(
                fmt::format("another pitchlens run is recording to {}: give each its own -o, or record "
                            "the launcher, as in pitchlens run -- mpirun ...",
                            trace.string()));
    }

private:
    Descriptor file_;
};

Ending runInjected(const std::vector<std::string>& command, const record::Settings& settings) {
    std::vector<std::string> variables = settings.toEnvironment();
    variables.push_back(fmt::format("{}={}", injectionVariable, recorderLibrary().string()));
    const fs::path hook = findLibrary("libpitchlens_heap.so");
    // LD_PRELOAD splits at spaces and colons, so such a path is reached through a descriptor instead.
    const Descriptor opened(open(hook.c_str(), O_RDONLY | O_CLOEXEC));
    const fs::path alias = fmt::format("/proc/{}/fd/{}", getpid(), opened.get());
    if (!hook.empty())
        variables.push_back(
            prepended("LD_PRELOAD", hook.string().find_first_of(" :") == std::string::npos ? hook : alias));
    // AddressSanitizer otherwise refuses to start behind a preloaded library.
    variables.push_back(prepended("ASAN_OPTIONS", "verify_asan_link_order=0"));
    return runToItsEnd(command, std::move(variables));
}

void describeEnding(Trace& trace, const std::string& program, Ending ending) {
    Recording& recording = trace.recording ? *trace.recording : trace.recording.emplace();
    // The arguments stay out, like the environment: they may hold secrets, and traces get shared.
    recording.program = program;
    recording.exitStatus = ending.exitStatus;
    if (ending.signal != 0)
        recording.signal = ending.signal;
    if (recording.incomplete != record::TraceFile::unfinished)
        return;
    recording.incomplete.clear();
    if (trace.steps.empty())
        recording.incomplete =
            "no CUDA calls were recorded: the program made none, found no GPU, or ran under "
            "another profiler or with a cleared environment";
    else if (ending.signal != 0)
        recording.incomplete = fmt::format("the program was ended early, by signal {} ({})", ending.signal,
                                           strsignal(ending.signal));
}

} // namespace

std::string whyCannotRecord() {
    if (recorderLibrary().empty())
        return "libpitchlens_record.so is not beside pitchlens or in lib/pitchlens. It is built only where "
               "the CUDA "
               "Toolkit and its CUPTI are installed";
    if (const char* other = std::getenv(injectionVariable); other != nullptr && *other != '\0')
        return fmt::format("another profiler is attached ({} is {}), and CUDA takes only one",
                           injectionVariable, other);
    return {};
}

RecordedRun recordProgram(const std::vector<std::string>& command, const record::Settings& settings) {
    if (const std::string reason = whyCannotRecord(); !reason.empty())
        throw Error("cannot record: " + reason);
    requireRunnable(command.front());
    refuseToReplaceOtherFile(settings.trace);
    const Claim earlier(settings.trace);
    save(settings.trace, record::TraceFile::firstLine());
    const Claim own(settings.trace);
    removeEarlierSnapshots(settings.snapshotFolder());

    RecordedRun run{runInjected(command, settings)};
    run.trace = readTrace(asText(mapFile(settings.trace)->span()), settings.trace.string());
    constexpr int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    finishTrace(run.trace, std::ranges::count(faults, run.ending.signal) > 0);
    describeEnding(run.trace, command.front(), run.ending);

    std::error_code ignored;
    for (const fs::path& file : dropNeedlessSnapshots(run.trace, check(run.trace)))
        fs::remove(settings.snapshotFolder() / file.filename(), ignored);
    rmdir(settings.snapshotFolder().c_str());

    // Read back, so that the report is the one that `check` will give, line numbers included.
    run.text = traceText(run.trace);
    run.trace = readTrace(run.text, settings.trace.string());
    run.result = check(run.trace);
    try {
        save(settings.trace, run.text);
    } catch (const Error& error) {
        run.problem = error.what();
    }
    return run;
}

} // namespace pitchlens
