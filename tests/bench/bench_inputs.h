#pragma once

#include "gpu/backend/backend_choice.h"
#include "gpu/layout/error.h"

#include <benchmark/benchmark.h>

#include <array>
#include <filesystem>

namespace pitchlens::test {

/// What tests/bench/run gives a compiled benchmark, after Google Benchmark's own flags.
struct BenchInputs {
    BackendChoice backend;
    std::array<std::filesystem::path, 2> files;

    BenchInputs(int& argc, char** argv) {
        benchmark::Initialize(&argc, argv);
        if (argc != 4)
            throw Error("the arguments are cpu|cuda FILE FILE; tests/bench/run supplies them");
        backend = std::string_view(argv[1]) == "cuda" ? BackendChoice::Cuda : BackendChoice::Cpu;
        files = {argv[2], argv[3]};
    }
};

/// Registers a job that returns its own time in milliseconds. It runs once for each repetition.
template <class Job>
void addJob(const std::string& name, int repetitions, const Job& job) {
    benchmark::RegisterBenchmark(name.c_str(),
                                 [job](benchmark::State& state) {
                                     while (state.KeepRunning())
                                         state.SetIterationTime(job(state) / 1000);
                                 })
        ->Unit(benchmark::kMillisecond)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions);
}

} // namespace pitchlens::test
