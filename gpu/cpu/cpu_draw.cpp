#include "gpu/cpu/cpu_passes.h"
#include "gpu/kernels/scene.h"

namespace pitchlens::cpu {
namespace {

/// Neighbouring pixels of a row that show the same cells.
struct PixelRun {
    Span cells;
    int begin = 0, end = 0;
};

std::vector<PixelRun> runsAlong(const Ruling& ruling, int pixels) {
    std::vector<PixelRun> runs;
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const Span cells = ruling.under(pixel);
        if (runs.empty() || runs.back().cells != cells)
            runs.push_back({cells, pixel});
        runs.back().end = pixel + 1;
    }
    return runs;
}

/// One row of pixels before hatching, in two arrays so that it can be copied with vectors.
struct RowPaint {
    std::vector<Argb> plain, stripe;
};

template <class CellScene>
[[gnu::flatten]] void paintRow(const CellScene& scene, std::span<const PixelRun> columns, Span down,
                               RowPaint& row) {
    const MemoryReader reader{scene.subject.actual};
    for (const PixelRun& run : columns) {
        const Paint paint = scene.paint(reader, run.cells, down);
        for (int x = run.begin; x < run.end; ++x) {
            row.plain[x] = paint.plain;
            row.stripe[x] = paint.stripe;
        }
    }
}

PITCHLENS_VECTORISED void hatchRow(const Argb* plain, const Argb* stripe, int width, int y,
                                   Argb* __restrict pixels) {
    for (int x = 0; x < width; ++x)
        pixels[x] = Paint{plain[x], stripe[x]}.at(x, y);
}

/// Each cell is worked out once, however many pixels it covers.
template <class CellScene>
void drawScene(const CellScene& scene, ImageView image, Progress& progress) {
    const std::vector<PixelRun> columns = runsAlong(scene.viewport.across, image.width);
    const std::vector<PixelRun> rows = runsAlong(scene.viewport.down, image.height);
    const std::int64_t grain = greater<std::int64_t>(32, 16384 / (std::ssize(columns) + 1));
    parallelFor(std::ssize(rows), grain, [&](std::int64_t begin, std::int64_t end) {
        progress.advance(end - begin);
        RowPaint row{std::vector<Argb>(image.width), std::vector<Argb>(image.width)};
        for (const PixelRun& run : std::span(rows).subspan(begin, end - begin)) {
            paintRow(scene, columns, run.cells, row);
            for (int y = run.begin; y < run.end; ++y)
                hatchRow(row.plain.data(), row.stripe.data(), image.width, y,
                         image.pixels + std::int64_t{y} * image.width);
        }
    });
}

/// For scenes in which each pixel has a value of its own.
template <class PixelScene>
    requires requires(PixelScene scene) { scene.pixel(0, 0); }
void drawScene(const PixelScene& scene, ImageView image, Progress& progress) {
    parallelFor(image.height, 4, [&](std::int64_t begin, std::int64_t end) {
        progress.advance(end - begin);
        for (std::int64_t y = begin; y < end; ++y)
            for (int x = 0; x < image.width; ++x)
                image.pixels[y * image.width + x] = scene.pixel(x, static_cast<int>(y));
    });
}

} // namespace

void draw(const Scene& scene, ImageView image, Progress& progress) {
    std::visit([&](const auto& what) { drawScene(what, image, progress); }, scene.what);
}

} // namespace pitchlens::cpu
