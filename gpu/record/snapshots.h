#pragma once

#include "gpu/record/settings.h"
#include "gpu/record/step_log.h"

namespace pitchlens::record {

/// Saves buffers beside the trace, in the format of pitchlens_dump.h, within the budget that all processes
/// share. Reading a buffer needs its context to be idle.
class Snapshots {
public:
    Snapshots(const Settings& settings, Driver& driver, StepLog& log)
        : settings_(settings), driver_(driver), log_(log), timesSeen_(settings.requests.size()) {}

    /// Counts a call or a launch. If the user asked for snapshots after it, says which of its name it is;
    /// else 0.
    std::int64_t requested(const Step& step);
    /// True only the first time that it is asked about a site and a reason.
    bool firstTime(const Site& site, std::string_view reason);
    bool enabled() const { return settings_.snapshotBudget > Bytes(0) && !log_.stopped(); }

    bool hasRoomFor(const LiveAllocation& allocation);

    /// A buffer's bytes, to be saved later if they turn out to matter. Empty if they could not be read.
    std::vector<std::byte> hold(const LiveAllocation& allocation);
    void saveHeld(Entry& entry, const SharedAllocation& allocation, const std::vector<std::byte>& bytes);
    void save(Entry& entry, const SharedAllocation& allocation, std::int64_t requestedOccurrence = 0);
    /// Takes in a file that the program wrote with the dump header. It may write the same path again.
    void adopt(Entry& entry, const std::string& buffer, const std::filesystem::path& dump);

private:
    bool hasRoomFor(Bytes size);
    std::optional<std::filesystem::path> newFile(Bytes size);
    bool writeFile(const std::filesystem::path& path, const LiveAllocation& allocation,
                   const std::byte* held);
    void attach(Entry& entry, Snapshot snapshot, const std::filesystem::path& path, bool written);

    const Settings& settings_;
    Driver& driver_;
    StepLog& log_;
    std::vector<std::int64_t> timesSeen_; ///< For each request.
    std::unordered_set<std::string> asked_;
    std::int64_t files_ = 0;
    Bytes spent_; ///< By all processes, when the folder was last measured, and by this one since.
    std::chrono::steady_clock::time_point measured_;
};

} // namespace pitchlens::record
