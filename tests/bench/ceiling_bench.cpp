// Times the plainest code that moves a file's bytes. Nothing that must move as many can be faster.

#include "gpu/host/descriptor.h"
#include "gpu/host/host_bytes.h"
#include "gpu/host/parallel.h"
#include "gpu/host/stopwatch.h"
#include "gpu/kernels/host_device.h"
#include "tests/bench/bench_inputs.h"

#if PITCHLENS_HAS_CUDA
#include "gpu/cuda/runtime.h"
#endif

#include <fcntl.h>

namespace pitchlens {
namespace {

template <class Job>
void addCeiling(const char* name, const Job& job) {
    test::addJob(name, 5, [job](benchmark::State&) {
        const Stopwatch stopwatch;
        job();
        return stopwatch.milliseconds();
    });
}

/// Four streams at once keep more reads in flight than one.
PITCHLENS_VECTORISED std::byte combined(std::span<const std::byte> bytes) {
    const std::size_t part = bytes.size() / 4;
    std::byte all{};
    for (std::size_t i = 0; i < part; ++i)
        all |= bytes[i] | bytes[part + i] | bytes[2 * part + i] | bytes[3 * part + i];
    return all;
}

void readAll(std::span<const std::byte> bytes) {
    parallelFor(std::ssize(bytes), 4 << 20, [bytes](std::int64_t begin, std::int64_t end) {
        benchmark::DoNotOptimize(combined(bytes.subspan(begin, end - begin)));
    });
}

void writeAll(std::span<const std::byte> bytes, const std::filesystem::path& folder) {
    const Descriptor file(open(folder.c_str(), O_WRONLY | O_TMPFILE, 0600));
    fallocate(file.get(), 0, 0, std::ssize(bytes));
    if (write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
        throw Error("cannot write to " + folder.string());
}

#if PITCHLENS_HAS_CUDA
void addDeviceCeilings(Bytes size) {
    const auto pinned = std::make_shared<cuda::PinnedMemory>();
    cuda::check(cudaMallocHost(pinned->out(), size.count()), "pin memory");
    const auto device = std::make_shared<cuda::DeviceMemory>(cuda::allocate(size, "a buffer"));
    addCeiling("upload", [=] { cuda::copyBytes(device->get(), pinned->get(), size.count()); });
    // Reading one half and writing the other moves as many bytes as reading it all.
    addCeiling("device", [=, half = size.count() / 512 * 256] {
        cuda::copyBytes(static_cast<std::byte*>(device->get()) + half, device->get(), half);
    });
}
#endif

} // namespace
} // namespace pitchlens

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): tests/bench/run shows the message
    using namespace pitchlens;
    const test::BenchInputs inputs(argc, argv);
    const std::filesystem::path& path = inputs.files.front();
    const SharedBytes file = mapFile(path);
    addCeiling("map", [&] { readAll(mapFile(path)->span()); });
    addCeiling("read", [&] { readAll(file->span()); });
    addCeiling("write", [&] { writeAll(file->span(), path.parent_path()); });
#if PITCHLENS_HAS_CUDA
    if (inputs.backend == BackendChoice::Cuda)
        addDeviceCeilings(file->size());
#endif
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
}
