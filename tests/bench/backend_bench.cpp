// Times each pass and each picture of one backend, on one pair of files.

#include "app/formats/inputs.h"
#include "gpu/host/stopwatch.h"
#include "gpu/inspect/value_range.h"
#include "gpu/kernels/scene.h"
#include "tests/bench/bench_inputs.h"
#include "widgets/views/picture.h"

namespace pitchlens {
namespace {

using test::addJob;

Progress progress;

SharedInspection inspected(const Specimen& specimen, BackendChoice backend) {
    return std::make_shared<Inspection>(inspectFully(specimen, backend, progress));
}

/// What a pass returns is freed after the clock has stopped.
template <class Pass>
void addPass(const char* name, Pass pass) {
    addJob(name, 5, [pass](benchmark::State&) {
        const Stopwatch stopwatch;
        [[maybe_unused]] const auto result = pass();
        return stopwatch.milliseconds();
    });
}

void addPasses(const Inspection& pair, const Inspection& alone) {
    Backend& backend = *pair.backend;
    if (backend.id() == "cuda")
        addPass("load", [&] { return backend.load(pair.specimen.actual, Use::Texture, progress); });
    addPass("range", [&] { return backend.statistics(*alone.actual, progress); });
    addPass("histogram", [&] { return histogramOf(alone, 0, progress); });
    addPass("compare, equal", [&] { return backend.compare(*pair.expected, *alone.actual, {}, progress); });
    addPass("compare, sheared", [&] { return backend.compare(*pair.expected, *pair.actual, {}, progress); });
    for (const auto& [name, pass] :
         {std::pair{"summarise, sheared", &summarise}, {"prepare 3D, sheared", &mapBricks}})
        addPass(name, [&, step = pass] {
            Inspection again = pair;
            step(again, progress);
            return again;
        });
}

/// The backend's time for a picture of 1920 x 1080. `next` moves on from the last one.
void addPicture(const std::string& name, const SharedInspection& seen, const View& view, double zoom,
                const std::function<void(Look&)>& next, bool skipping = true) {
    const auto sight = std::make_shared<Sight>(Sight{seen, {}, firstLook(*seen)});
    view.focus({*sight, {1920, 1080}}, zoom, sight->look);
    const bool slow = view.isCostly(*sight) && seen->backend->id() == "cpu";
    addJob(name, slow ? 1 : 15, [=, &view](benchmark::State&) {
        next(sight->look);
        Scene scene = view.scene({*sight, {1920, 1080}});
        if (!skipping) // Rays still stop once they are opaque.
            std::get<RayScene>(scene.what).bricks = {};
        std::vector<Argb> pixels(std::size_t{1920} * 1080);
        seen->backend->draw(scene, {pixels.data(), 1920, 1080}, progress);
        return seen->backend->lastDrawTime();
    });
}

void addPictures(const SharedInspection& pair, const SharedInspection& alone) {
    const auto step = [extent = pair->layout().extent()](Look& look) {
        const auto [x, y, z] = look.cursor.voxel;
        look.cursor.voxel = extent.clamp({x + 1, y + 1, z + 1});
    };
    for (const std::string view : {"xy", "xz", "yz", "sheet", "memory"})
        addPicture("draw " + view, pair, viewNamed(view), 1, step);
    addPicture("draw memory, zoomed in", pair, viewNamed("memory"), 200, step);
    for (const RayMode mode : {RayMode::Shaded, RayMode::Maximum}) {
        const std::string name = mode == RayMode::Shaded ? "draw 3d, shaded" : "draw 3d, maximum";
        const auto turn = [mode](Look& look) {
            look.orbit.mode = mode;
            look.orbit.turn += 47;
        };
        addPicture(name, alone, viewNamed("3d"), 1, turn);
        addPicture(name + " (peer)", alone, viewNamed("3d"), 1, turn, false);
    }
}

} // namespace
} // namespace pitchlens

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): tests/bench/run shows the message
    using namespace pitchlens;
    const test::BenchInputs inputs(argc, argv);
    const auto& [actual, expected] = inputs.files;
    const auto open = [](const auto& path) {
        return openVolume(path, {}, Misfit::Refuse, progress).frame(0);
    };
    const SharedInspection pair = inspected({open(actual), open(expected)}, inputs.backend);
    const SharedInspection alone = inspected({open(expected)}, inputs.backend);
    addPasses(*pair, *alone);
    addPictures(pair, alone);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks(); // They hold device memory, which must go before CUDA does.
}
