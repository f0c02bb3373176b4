#pragma once

#include "gpu/record/guards.h"
#include "gpu/record/kernel.h"
#include "gpu/record/snapshots.h"

namespace pitchlens::record {

/// A call that the program is about to make.
struct RawCall {
    Step step; ///< Its pointers and arrays are still plain numbers.
    Context context{};
    Stream stream{};
    std::span<const std::uintptr_t> stack; ///< Needed only for a thread's outermost call.

    /// Of a launch. The symbol is null for a graph.
    const char* symbol = nullptr;
    Dim3 grid{}, block{};
    std::vector<std::span<const std::byte>> parameters;
};

/// What a call gave back.
struct CallResult {
    std::string status;
    bool succeeded = false;
    Context context{};
    Address made = 0; ///< By an allocation.
    Bytes pitch;
};

/// Changes to a driver call's arguments, which make a guard zone and hide it.
struct Adjustment {
    std::int64_t moreRows = 0;
    /// Moves a box that overruns its allocation past the guard zone too, so that the driver still refuses it.
    Bytes sourceShift, destinationShift;
};

/// One thread's call in progress. The driver calls that a runtime call makes are part of it.
struct ThreadCall {
    int depth = 0;
    Entry entry;
    Context context{};
    bool look = false, launching = false;
    std::optional<TraceFile::Line> announcement;
    std::optional<std::int64_t> guardRows;
    std::vector<Handed> reached;
    std::vector<std::pair<SharedAllocation, std::vector<std::byte>>> held;
    std::optional<std::pair<SharedAllocation, PointerBox>> toHost;
};

struct ThreadState {
    std::int64_t number = -1;
    ThreadCall call;
};

/// Turns the calls of one process into steps of a trace. Any thread may call it, with its own ThreadState.
class Recorder {
public:
    Recorder(Settings settings, Driver& driver, FindHostBlock findHostBlock);

    Adjustment enter(ThreadState& thread, const RawCall& call);
    void leave(ThreadState& thread, const CallResult& result);

    void beginCapture();
    void endCapture();
    /// Takes the last look at all buffers, before a call that may end a context, or at exit.
    void lookAtEverything(std::span<const std::uintptr_t> stack);
    void contextEnds(Context context);
    /// The program has written a file with the dump header.
    void dumped(ThreadState& thread, const std::string& name, const std::filesystem::path& file,
                Address buffer, std::span<const std::uintptr_t> stack);
    /// The size of the guard zone that the driver counts into the allocation at `start`.
    Bytes guardBytesOf(Address start);
    void stop(const std::string& reason);

private:
    using Lock = std::unique_lock<std::mutex>;

    Entry newEntry(ThreadState& thread, Step step, std::span<const std::uintptr_t> stack);
    void begin(ThreadState& thread, const RawCall& raw, Lock& lock);
    void namePointers(Entry& entry);
    void beginFree(ThreadCall& call, Lock& lock);
    Adjustment beforeDriverCall(ThreadCall& call, const RawCall& raw);
    Bytes noteBox(ThreadCall& call, const PointerBox& box, bool written);
    SharedAllocation endAllocation(ThreadCall& call, const CallResult& result);
    void commit(Entry& entry);

    // In recorder_launches.cpp.
    void beginLaunch(ThreadCall& call, const RawCall& raw);
    void endLaunch(ThreadCall& call, bool launched);
    // In recorder_snapshots.cpp.
    void holdBeforeLaunch(ThreadCall& call);
    void snapshotEvidence(Entry& entry);
    void snapshotAfter(ThreadCall& call, const CallResult& result, const SharedAllocation& made);

    std::mutex mutex_;
    Settings settings_;
    Driver& driver_;
    TraceFile file_;
    StepLog log_{file_};
    Sites sites_;
    Allocations allocations_;
    Waiter waiter_{driver_};
    Guards guards_{driver_, waiter_, log_};
    Snapshots snapshots_{settings_, driver_, log_};

    std::set<Context> contexts_;
    std::map<Stream, std::int64_t> streams_{{Stream{}, 0}};
    std::unordered_map<std::string, KernelSignature> signatures_;
    std::int64_t threads_ = 0;
    bool profiled_ = false;
    /// What to blame a fault on: the last kernel, and whether others ran since the GPU was last seen idle.
    std::string lastKernel_;
    bool severalKernels_ = false;
};

} // namespace pitchlens::record
