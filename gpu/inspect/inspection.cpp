#include "gpu/inspect/inspection.h"

#include "gpu/backend/from_tallies.h"
#include "gpu/cpu/cpu_backend.h"
#include "gpu/kernels/task.h"
#include "gpu/layout/error.h"

#include <algorithm>
#include <utility>

namespace pitchlens {
namespace {

Subject subjectOf(const Inspection& inspection, bool onHost) {
    const auto viewOf = [onHost](const SharedVolume& volume) {
        return !volume ? VolumeView{} : onHost ? volume->source.view() : volume->view;
    };
    Subject subject{viewOf(inspection.actual),
                    viewOf(inspection.expected),
                    viewOf(inspection.unwritten),
                    inspection.expected != nullptr,
                    inspection.unwritten != nullptr,
                    inspection.specimen.tolerance,
                    inspection.layout(),
                    inspection.fill};
    if (!onHost)
        subject.summary = inspection.summary;
    return subject;
}

std::vector<Marks> marksPerSlice(const Inspection& inspection) {
    const Marks everywhere = (inspection.unwritten ? marks::unwritten : 0) |
                             (inspection.oddPadding->lines > 0 ? marks::oddPadding : 0);
    std::vector<Marks> perSlice(inspection.layout().extent().depth, everywhere);
    for (std::size_t z = 0; z < perSlice.size(); ++z)
        perSlice[z] |=
            (inspection.statistics->nonFinitePerSlice[z] > 0 ? marks::nonFinite : 0) |
            (inspection.comparison && inspection.comparison->perSlice[z] > 0 ? marks::mismatch : 0);
    return perSlice;
}

/// Tiles of about 16 bytes by 16 lines, and larger where that would make too many.
MarkSummary tilingFor(std::int64_t pitch, std::int64_t lines) {
    constexpr std::int64_t mostTiles = 32 << 20;
    MarkSummary shape{.byteShift = 4, .lineShift = 4};
    const auto along = [](std::int64_t size, int shift) { return divideUp(size, std::int64_t{1} << shift); };
    while (along(pitch, shape.byteShift) * along(lines, shape.lineShift) > mostTiles)
        ++(along(pitch, shape.byteShift) > along(lines, shape.lineShift) ? shape.byteShift : shape.lineShift);
    shape.columns = along(pitch, shape.byteShift);
    return shape;
}

} // namespace

Subject Inspection::subject() const {
    return subjectOf(*this, false);
}

Subject Inspection::hostSubject() const {
    return subjectOf(*this, true);
}

Inspection prepare(const Specimen& specimen, BackendChoice choice, Workload workload, Use use,
                   Progress& progress) {
    std::vector<HostVolume> volumes{specimen.actual};
    if (specimen.expected)
        volumes.push_back(*specimen.expected);
    if (specimen.unwritten)
        volumes.push_back({specimen.unwritten, specimen.actual.layout});
    Placement placement = place(volumes, choice, workload, use, progress);

    Inspection inspection{specimen, placement.backend, std::move(placement.whyNotCuda),
                          placement.volumes.front()};
    if (specimen.expected) {
        inspection.expected = placement.volumes[1];
        pairUp(*inspection.expected, *inspection.actual, specimen.tolerance);
    }
    if (specimen.unwritten)
        inspection.unwritten = placement.volumes.back();
    inspection.fill = commonPaddingFill(specimen.actual);
    return inspection;
}

Inspection glance(const Specimen& specimen) {
    Progress progress;
    return prepare(specimen, BackendChoice::Cpu, Workload::OnePass, Use::Compute, progress);
}

void measure(Inspection& inspection, Progress& progress) {
    Backend& backend = *inspection.backend;
    inspection.statistics = backend.statistics(*inspection.actual, progress);
    if (inspection.expected)
        inspection.comparison = backend.compare(*inspection.expected, *inspection.actual,
                                                inspection.specimen.tolerance, progress);
    inspection.oddPadding = findOddPadding(inspection.specimen.actual, inspection.fill, progress);
}

void summarise(Inspection& inspection, Progress& progress) {
    Backend& backend = *inspection.backend;
    const Layout& layout = inspection.layout();
    const std::int64_t lines = layout.rowsPerSlice() * layout.extent().depth;
    const auto keep = [&](const Buffer& table) {
        inspection.tables.push_back(table);
        return reinterpret_cast<Marks*>(table.get());
    };
    inspection.sliceMarks = marksPerSlice(inspection);
    MarkSummary& summary = inspection.summary;
    summary = tilingFor(layout.pitch().count(), lines);
    summary.perSlice = keep(backend.copyOf(std::as_bytes(std::span(inspection.sliceMarks))));
    if (std::ranges::count(inspection.sliceMarks, 0) == layout.extent().depth)
        return;

    std::int64_t rows = divideUp(lines, std::int64_t{1} << summary.lineShift);
    Marks* tiles = keep(backend.allocate(Bytes(rows * summary.columns)));
    progress.begin("Marking", rows * summary.columns);
    backend.run({MarkTiles{inspection.subject(), tiles}, rows * summary.columns}, progress);
    summary.tiles[0] = tiles;
    for (int level = 1; level < MarkSummary::levels; ++level) {
        const std::int64_t fineRows = std::exchange(rows, divideUp(rows, MarkSummary::fanOut));
        tiles = keep(backend.allocate(Bytes(rows * summary.columns)));
        backend.run({CoarsenTiles{summary.tiles[level - 1], tiles, summary.columns, fineRows},
                     rows * summary.columns},
                    progress);
        summary.tiles[level] = tiles;
    }
}

void mapBricks(Inspection& inspection, Progress& progress) {
    constexpr std::int64_t mostBricks = 8 << 20;
    Backend& backend = *inspection.backend;
    const Extent extent = inspection.layout().extent();
    BrickMap& map = inspection.bricks;
    map.fine = BrickGrid::covering(extent, 3);
    while (map.fine.extent().voxels() > mostBricks)
        map.fine = BrickGrid::covering(extent, map.fine.shift + 1);
    map.coarse = BrickGrid::covering(extent, map.fine.shift + 2);
    inspection.hostBricks = map;
    progress.begin("Preparing 3D", map.fine.extent().voxels() + map.coarse.extent().voxels());

    const auto fill = [&](BrickGrid& grid, BrickGrid& onHost, auto work) {
        const Bytes size = Bytes(sizeof(Brick)) * grid.extent().voxels();
        const Buffer table = inspection.tables.emplace_back(backend.allocate(size));
        grid.bricks = onHost.bricks = work.bricks = reinterpret_cast<Brick*>(table.get());
        backend.run({work, grid.extent().voxels()}, progress);
        if (&backend != &cpuBackend()) {
            const Buffer copy = inspection.tables.emplace_back(cpuBackend().allocate(size));
            backend.read(table, {copy.get(), static_cast<std::size_t>(size.count())});
            onHost.bricks = reinterpret_cast<Brick*>(copy.get());
        }
    };
    fill(map.fine, inspection.hostBricks.fine, MeasureBricks{inspection.subject(), map.fine});
    fill(map.coarse, inspection.hostBricks.coarse, MergeBricks{map.fine, map.coarse});
}

Inspection inspectFully(const Specimen& specimen, BackendChoice choice, Progress& progress) {
    const auto complete = [&progress](Inspection& inspection) {
        measure(inspection, progress);
        summarise(inspection, progress);
        mapBricks(inspection, progress);
    };
    Inspection inspection = prepare(specimen, choice, Workload::Repeated, Use::Texture, progress);
    try {
        complete(inspection);
    } catch (const Error& error) {
        if (inspection.backend == &cpuBackend())
            throw;
        inspection = prepare(specimen, BackendChoice::Cpu, Workload::Repeated, Use::Texture, progress);
        inspection.whyNotCuda = error.what();
        complete(inspection);
    }
    return inspection;
}

} // namespace pitchlens
