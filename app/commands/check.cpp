#include "app/commands/commands.h"
#include "app/commands/shared_options.h"
#include "app/source/source_check.h"
#include "gpu/host/as_text.h"
#include "gpu/host/atomic_file.h"
#include "gpu/layout/error.h"
#include "gpu/trace/line_cache.h"
#include "gpu/trace/replay/replay.h"
#include "gpu/trace/trace_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>

namespace pitchlens {
namespace {

struct NamedFile {
    std::string buffer;
    std::filesystem::path path;
};

Options::Reader namedFiles(std::vector<NamedFile>& files) {
    return [&files](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
            throw Error(fmt::format("\"{}\" is not NAME=FILE, such as host=volume.raw", text));
        files.push_back({text.substr(0, equals), text.substr(equals + 1)});
    };
}

/// Reads pipes too, so that `check <(...)` works.
SharedBytes readInput(const std::string& file) {
    constexpr std::size_t piece = 1 << 16, largest = std::size_t{1} << 30;
    const auto requireSmall = [&](std::size_t size) {
        if (size > largest)
            throw Error(fmt::format("cannot check {}: it is larger than 1 GiB", file));
    };
    if (std::error_code unreadable; file != "-" && std::filesystem::is_regular_file(file, unreadable)) {
        requireSmall(std::filesystem::file_size(file));
        return mapFile(file);
    }
    std::ifstream opened;
    if (file != "-")
        opened.open(file, std::ios::binary);
    if (file != "-" && (!opened || std::filesystem::is_directory(file)))
        throw Error(fmt::format("cannot read {}: {}", file, std::strerror(opened ? EISDIR : errno)));
    std::istream& input = file == "-" ? std::cin : opened;
    std::vector<std::byte> bytes;
    while (input) {
        const std::size_t held = bytes.size();
        requireSmall(held);
        bytes.resize(held + piece);
        input.read(reinterpret_cast<char*>(&bytes[held]), piece);
        bytes.resize(held + input.gcount());
    }
    return ownBytes(std::move(bytes));
}

/// A long write that fails leaves nothing in the buffer for the last flush to fail on.
void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        throw Error(fmt::format("cannot write the results: {}", std::strerror(errno)));
}

class CheckCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add(
            "FILE", "FILE", "CUDA source or a trace, or - for standard input",
            [this](const std::string& file) { files_.push_back(file); }, Options::Count::AtLeastOne);
        options.add(
            "-D,--define", "NAME=VALUE", "Give a value or a type that the source leaves out",
            [this](const std::string& text) {
                auto [name, value] = source::parseDefine(text);
                defines_[name] = std::move(value);
            },
            Options::Count::Any);
        options.flag("--steps", "List every step with its status", listSteps_);
        declareJson(options, json_);
        options.heading("Replay");
        options.flag("--replay", "Make the calls; on a GPU, show the driver's answers too", replay_);
        options.add("--fill", "NAME=FILE", "Give a buffer these bytes when it is allocated",
                    namedFiles(fills_), Options::Count::Any);
        options.add("--dump", "NAME=FILE", "Write a buffer's last bytes, padding included",
                    namedFiles(dumps_), Options::Count::Any);
        declareBackend(options, backend_);
    }

    int run() override {
        if (files_.size() > 1 && !dumps_.empty())
            throw Error("--dump takes one trace at a time");
        int worst = Clean;
        for (const std::string& file : files_) {
            try {
                worst = std::max(worst, checkFile(file));
            } catch (const Error& error) {
                std::fflush(stdout);
                fmt::print(stderr, "pitchlens: {}\n", error.what());
                worst = Unusable;
            }
        }
        return worst;
    }

private:
    int checkFile(const std::string& file) {
        const std::string name = file == "-" ? "<stdin>" : file;
        const SharedBytes input = readInput(file);
        const std::string_view text = asText(input->span());
        const auto [trace, result] = judge(text, name);
        input->verify();
        const std::vector<DriverAnswer> driver = replay(file, trace, result);
        const Report report{name, trace, result, text, driver};
        TextStyle style = TextStyle::forStream(stdout);
        style.listSteps = listSteps_;
        json_ ? writeReportJson(report, print) : writeReportText(report, style, print);
        return exitStatusOf(result);
    }

    std::pair<Trace, CheckResult> judge(std::string_view text, const std::string& name) const {
        if (looksLikeTrace(text) || name.ends_with(".jsonl") || name.ends_with(".json")) {
            Trace trace = readTrace(text, name);
            CheckResult result = check(trace, trace.device ? std::nullopt : gpu());
            return {std::move(trace), std::move(result)};
        }
        try {
            source::SourceCheck checked = source::checkSource(text, {defines_, gpu()});
            return {std::move(checked.trace), std::move(checked.result)};
        } catch (const Error& error) {
            throw Error(fmt::format("cannot check {}: {}", name, error.what()));
        }
    }

    std::optional<DeviceProfile> gpu() const {
        return backend_ == BackendChoice::Cpu ? std::nullopt : presentGpu();
    }

    BufferId dumped(const NamedFile& dump, const std::string& input, const CheckResult& result) const {
        refuseToOverwrite(input, dump.path);
        for (const NamedFile& fill : fills_)
            refuseToOverwrite(fill.path, dump.path);
        const auto resolved = [](const NamedFile& file) {
            return std::filesystem::weakly_canonical(std::filesystem::absolute(file.path));
        };
        if (std::ranges::count(dumps_, resolved(dump), resolved) > 1 && !std::filesystem::is_other(dump.path))
            throw Error(fmt::format("two dumps would go to {}", dump.path.string()));
        const auto named = result.buffersByName.find(dump.buffer);
        if (named == result.buffersByName.end() || named->second.empty())
            throw Error(fmt::format("cannot dump {}: no allocation of that name succeeds", dump.buffer));
        return named->second.back();
    }

    std::vector<DriverAnswer> replay(const std::string& input, const Trace& trace,
                                     const CheckResult& result) const {
        if (!replay_ && fills_.empty() && dumps_.empty() && backend_ != BackendChoice::Cuda)
            return {};
        ReplayJob job{trace, result};
        for (const NamedFile& fill : fills_)
            job.fills[fill.buffer] = mapFile(fill.path);
        for (const NamedFile& dump : dumps_)
            job.wanted.push_back(dumped(dump, input, result));
        Progress progress;
        Replayed replayed = backend_ == BackendChoice::Cuda || gpu() ? replayOnGpu(job, progress)
                                                                     : replayOnCpu(job, progress);
        for (std::size_t i = 0; i < dumps_.size(); ++i) {
            AtomicFile file(dumps_[i].path);
            file.reserve(Bytes(std::ssize(replayed.contents[i].bytes)));
            file.write(replayed.contents[i].bytes);
            file.commit();
        }
        if (!dumps_.empty() && std::ranges::count(trace.steps, Call::Launch, &Step::call) > 0)
            fmt::print(stderr, "pitchlens: kernels are not replayed, so the dumps lack what they wrote\n");
        return std::move(replayed.driver);
    }

    std::vector<std::string> files_;
    source::Defines defines_;
    std::vector<NamedFile> fills_, dumps_;
    BackendChoice backend_ = BackendChoice::Auto;
    bool json_ = false, listSteps_ = false, replay_ = false;
};

} // namespace

std::unique_ptr<Command> checkCommand() {
    return std::make_unique<CheckCommand>();
}

} // namespace pitchlens
