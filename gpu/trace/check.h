#pragma once

#include "gpu/trace/buffer.h"
#include "gpu/trace/finding.h"
#include "gpu/trace/status.h"

#include <unordered_map>

namespace pitchlens {

struct StepResult {
    Status status = Status::Unknown;  ///< What the model predicts.
    std::optional<BufferId> buffer;   ///< The one that the step allocates or frees.
    std::optional<Movement> movement; ///< What a copy or memset moves, or would move if it were not refused.
    std::int64_t slicesMoved = 0;     ///< All or none, except that a cudaMemset3D may fail part of the way.
};

enum class ProfileSource { BuiltIn, TraceHeader, PresentGpu };

struct CheckResult {
    DeviceProfile device;
    ProfileSource deviceSource = ProfileSource::BuiltIn;
    std::vector<StepResult> steps; ///< One for each of the trace's.
    std::vector<Allocation> buffers;
    std::unordered_map<std::string, std::vector<BufferId>>
        buffersByName;             ///< Each list in order of allocation.
    std::vector<Finding> findings; ///< In the order of their steps.
    std::vector<Skipped> skipped;  ///< The trace's, and the calls that depend on an unknown.

    const Allocation& operator[](BufferId id) const { return buffers[static_cast<std::size_t>(id)]; }
    /// The buffer that `name` stands for at a step, freed or not. Null if there is none.
    const Allocation* find(const std::string& name, StepIndex at) const;
    std::int64_t count(Severity severity) const;
    /// False if no CUDA call could be judged. Such an input is not clean.
    bool checkedAnything = false;
    bool complete = true; ///< False for a recording that lacks calls, which is not clean either.
};

/// Predicts each step's status and finds what is wrong. It allocates none of the trace's buffers. The profile
/// is the trace's own, or else `presentGpu`, or else the built-in one.
CheckResult check(const Trace& trace, const std::optional<DeviceProfile>& presentGpu = std::nullopt);

} // namespace pitchlens
