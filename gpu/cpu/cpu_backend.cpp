#include "gpu/cpu/cpu_backend.h"

#include "gpu/backend/from_tallies.h"
#include "gpu/backend/transfer_calls.h"
#include "gpu/cpu/cpu_passes.h"
#include "gpu/host/stopwatch.h"
#include "gpu/kernels/task.h"
#include "gpu/layout/error.h"
#include "gpu/layout/text.h"

namespace pitchlens {
namespace {

thread_local double drawTime = 0;

template <class Work>
[[gnu::flatten]] void runEach(const Work& work, std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index)
        work(index);
}

class CpuBackend final : public Backend {
public:
    std::string_view id() const override { return "cpu"; }
    std::string deviceName() const override { return "CPU, " + counted(coreCount(), "thread"); }

    SharedVolume load(const HostVolume& source, Use use, Progress&) override {
        auto volume = std::make_shared<Volume>();
        volume->source = source;
        volume->view = source.view();
        volume->pitched = source.layout.pitched();
        volume->whyNoTexture = "The CPU backend reads the file itself.";
        if (use == Use::Texture)
            volume->transfers = calls::planned(source.layout, volume->pitched);
        return volume;
    }

    Statistics statistics(const Volume& volume, Progress& progress) override {
        Statistics result = cpu::statistics(volume.view, progress);
        volume.source.bytes->verify();
        return result;
    }

    Histogram histogram(const Volume& volume, const Binning& binning, Progress& progress) override {
        return cpu::histogram(volume.view, binning, progress);
    }

    Comparison compare(const Volume& expected, const Volume& actual, const Tolerance& tolerance,
                       Progress& progress) override {
        Comparison result = cpu::compare(pairUp(expected, actual, tolerance), progress);
        expected.source.bytes->verify();
        actual.source.bytes->verify();
        return result;
    }

    Buffer allocate(Bytes size) override {
        return {new std::byte[size.count()], std::default_delete<std::byte[]>()};
    }

    Buffer copyOf(std::span<const std::byte> bytes) override {
        Buffer buffer = allocate(Bytes(std::ssize(bytes)));
        std::copy(bytes.begin(), bytes.end(), buffer.get());
        return buffer;
    }

    void read(const Buffer& buffer, std::span<std::byte> into) override {
        std::copy_n(buffer.get(), into.size(), into.begin());
    }

    void run(const Task& task, Progress& progress) override {
        parallelFor(task.count, 512, [&](std::int64_t begin, std::int64_t end) {
            std::visit([&](const auto& work) { runEach(work, begin, end); }, task.work);
            progress.advance(end - begin);
        });
    }

    void draw(const Scene& scene, ImageView image, Progress& progress) override {
        const Stopwatch stopwatch;
        cpu::draw(scene, image, progress);
        drawTime = stopwatch.milliseconds();
    }

    std::unique_ptr<SharedTexture> share(unsigned, int, int) override {
        throw Error("the CPU backend draws in host memory");
    }

    double lastDrawTime() const override { return drawTime; }
};

} // namespace

Backend& cpuBackend() {
    static CpuBackend backend;
    return backend;
}

} // namespace pitchlens
