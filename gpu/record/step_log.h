#pragma once

#include "gpu/record/allocations.h"
#include "gpu/record/trace_file.h"

#include <unordered_set>

namespace pitchlens::record {

/// A call on its way into the trace.
struct Entry {
    Step step;
    const Site* site = nullptr;
    std::vector<SharedAllocation> uses; ///< Every buffer that the step names, but for one that it makes.
    /// Bits for the ways in which a copy departs from its buffers' shapes. See boxes.h.
    unsigned oddities = 0;

    void use(const SharedAllocation& allocation);
};

/// Writes steps, and folds those that repeat into a count on the first.
///
/// A buffer whose allocation was folded is declared again before a new step uses it, so the trace is always a
/// program that could have run.
class StepLog {
public:
    /// A site's further steps fold even if their numbers differ, unless something else about them is new.
    static constexpr int mostStepsOfASite = 256;

    explicit StepLog(TraceFile& file) : file_(file) {}

    /// Writes a new step ahead of its call, in case the call never returns. Blank the line afterwards.
    std::optional<TraceFile::Line> announce(const Entry& entry);
    void add(const Entry& entry);
    /// The buffer is gone without a free.
    void undeclare(const std::string& name);
    /// Says what the recorder could not do, once for each reason.
    void skip(const std::string& reason);
    bool stopped() const { return file_.stopped(); }
    /// While it is owed, a line in the trace says that the last look at the guards was not taken.
    void setLastLookOwed(bool owed);

private:
    struct Fold {
        std::optional<TraceFile::Line> counter;
        std::int64_t count = 0;
    };

    std::string keyOf(const Entry& entry) const;
    void declare(const Entry& entry);
    std::optional<TraceFile::Line> write(Step step, const Site& site);
    void count(Fold& fold, std::int64_t more);

    TraceFile& file_;
    std::unordered_map<std::string, Fold> folds_;
    std::unordered_set<std::string> announced_, reasons_;
    std::unordered_map<const Site*, int> stepsOfSite_;
    std::optional<TraceFile::Line> owedLine_;
    bool lastLookOwed_ = false;
    std::unordered_set<std::string> declared_;            ///< The buffers that are live in the trace.
    std::unordered_map<std::string, Fold*> undeclaredIn_; ///< Where each folded allocation was counted.
};

/// The status of a step that was announced and never finished.
inline constexpr std::string_view unfinishedStatus = "unfinished";
/// The name of an allocation that failed.
inline constexpr std::string_view unallocatedName = "unallocated";

} // namespace pitchlens::record
