#pragma once

#include "gpu/backend/padding.h"
#include "gpu/inspect/backends.h"
#include "gpu/inspect/specimen.h"
#include "gpu/kernels/ray.h"
#include "gpu/kernels/shading.h"

namespace pitchlens {

/// A specimen on a backend, with what is known of it so far. Once shared, it does not change.
struct Inspection {
    Specimen specimen;
    Backend* backend = nullptr;
    std::string whyNotCuda;
    SharedVolume actual, expected, unwritten;
    PaddingFill fill;

    std::optional<Statistics> statistics;
    std::optional<Comparison> comparison;
    std::optional<OddPadding> oddPadding;
    std::vector<Marks> sliceMarks; ///< Empty until the summary is made.
    MarkSummary summary;
    BrickMap bricks;
    BrickMap hostBricks;        ///< The same, where the host can read them.
    std::vector<Buffer> tables; ///< What `summary` and the bricks point into.

    const Layout& layout() const { return specimen.actual.layout; }
    /// For the backend's kernels.
    Subject subject() const;
    /// The same, for code that runs on the host.
    Subject hostSubject() const;
};

using SharedInspection = std::shared_ptr<const Inspection>;

/// Puts a specimen on a backend. On the CPU this takes no time, and the result can be drawn at once.
Inspection prepare(const Specimen& specimen, BackendChoice choice, Workload workload, Use use,
                   Progress& progress);
/// The same on the CPU.
Inspection glance(const Specimen& specimen);

/// Reads everything: adds the statistics, the comparison and the odd padding.
void measure(Inspection& inspection, Progress& progress);
/// Adds the summary that zoomed-out views take their marks from. Call measure() first.
void summarise(Inspection& inspection, Progress& progress);
/// Adds the bricks that let rays pass over empty space. Call summarise() first.
void mapBricks(Inspection& inspection, Progress& progress);

/// All of the above, for the window. A card with room for the volumes but not for the rest gives way to the
/// CPU.
Inspection inspectFully(const Specimen& specimen, BackendChoice choice, Progress& progress);

} // namespace pitchlens
