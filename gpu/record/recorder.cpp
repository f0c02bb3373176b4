#include "gpu/record/recorder.h"

#include "gpu/trace/trace_writer.h"

namespace pitchlens::record {
namespace {

using namespace std::chrono_literals;

/// How long a program's exit may be held up for the last look.
constexpr Waiter::Duration patienceAtExit = 10s;

Step otherStep(const std::string& callName) {
    Step step{.otherCall = callName};
    step.recorded.status = "cudaSuccess";
    return step;
}

} // namespace

Recorder::Recorder(Settings settings, Driver& driver, FindHostBlock findHostBlock)
    : settings_(std::move(settings)), driver_(driver), file_(settings_.trace),
      allocations_(driver, sites_, findHostBlock, "buffer" + std::to_string(getpid()) + '.') {
    if (findHostBlock == nullptr)
        log_.skip("the extents of host buffers are not known: the allocator hook was not preloaded");
}

Adjustment Recorder::enter(ThreadState& thread, const RawCall& call) {
    Lock lock(mutex_);
    // Even once the recording has stopped: guarded buffers must still be wiped and forgotten when freed.
    if (thread.call.depth++ == 0)
        begin(thread, call, lock);
    if (thread.call.entry.site == nullptr || !isDriverCall(call.step.call))
        return {};
    return beforeDriverCall(thread.call, call);
}

Entry Recorder::newEntry(ThreadState& thread, Step step, std::span<const std::uintptr_t> stack) {
    if (thread.number < 0)
        thread.number = threads_++;
    step.recorded.process = getpid();
    step.recorded.thread = thread.number;
    return {std::move(step), &sites_.of(stack)};
}

void Recorder::begin(ThreadState& thread, const RawCall& raw, Lock& lock) {
    ThreadCall& call = thread.call;
    call.entry = newEntry(thread, raw.step, raw.stack);
    call.context = raw.context;
    Step& step = call.entry.step;
    step.recorded.stream = streams_.try_emplace(raw.stream, std::ssize(streams_)).first->second;
    step.recorded.captured = waiter_.capturing() && raw.stream != Stream{} && driver_.isCapturing(raw.stream);
    namePointers(call.entry);
    if (step.call == Call::Launch) {
        beginLaunch(call, raw);
        call.launching = true;
        waiter_.beginLaunch();
    } else if (movesBytes(step.call)) {
        call.look = Guards::due(guards_.count(call.entry));
        call.announcement = log_.announce(call.entry);
    } else if (infoOf(step.call).action == Action::Free && !call.entry.uses.empty()) {
        beginFree(call, lock);
    }
}

void Recorder::namePointers(Entry& entry) {
    for (Argument& argument : entry.step.arguments) {
        const Holds holds = findParameter(entry.step.call, argument.field)->holds;
        const auto address = static_cast<Address>(argument.value.number);
        if ((holds != Holds::Pointer && holds != Holds::Array) || address == 0)
            continue;
        // An array that is passed as a pointer, or the reverse, is a mistake that the rules can name.
        SharedAllocation found = allocations_.array(address);
        if (!found)
            found = holds == Holds::Array ? allocations_.madeByCuda(address) : allocations_.holding(address);
        argument.value = Value::unknown();
        if (found) {
            argument.value =
                Value::pointer(found->name(), Bytes(static_cast<std::int64_t>(address - found->start)));
            entry.use(found);
        }
    }
}

void Recorder::beginFree(ThreadCall& call, Lock& lock) {
    const SharedAllocation freed = call.entry.uses.front();
    const Step& step = call.entry.step;
    const bool frees =
        (step.call == Call::CudaFree || step.call == Call::CuMemFree) && step[Field::Pointer].number == 0;
    if (!frees || !guards_.watches(*freed))
        return;
    const bool idle = step.async ? waiter_.idle(freed->context) : waiter_.idleAtLast(freed->context, lock);
    guards_.lastLook(call.entry, *freed, idle);
    snapshotEvidence(call.entry);
    // A copy or a kernel of another context may still be reading what would be wiped.
    const auto atRest = [&](Context other) { return other == freed->context || waiter_.idle(other); };
    guards_.retire(*freed, idle && std::ranges::all_of(contexts_, atRest));
}

Adjustment Recorder::beforeDriverCall(ThreadCall& call, const RawCall& raw) {
    const Step& step = raw.step;
    if (step.call == Call::CuMemAllocPitch && settings_.guards && !file_.stopped()) {
        call.guardRows =
            guards_.plan(raw.context, Bytes(step[Field::Width].number), step[Field::Height].number);
        return {.moreRows = call.guardRows.value_or(0)};
    }
    if (!movesBytes(step.call))
        return {};
    Adjustment adjustment;
    const auto [source, destination] = boxesOf(step);
    if (source)
        adjustment.sourceShift = noteBox(call, *source, false);
    if (destination)
        adjustment.destinationShift = noteBox(call, *destination, true);
    if (call.look && source && destination) {
        const SharedAllocation from = allocations_.madeByCuda(source->start);
        const SharedAllocation to = allocations_.holding(destination->start);
        if (from && to && from->isOnItsContextsDevice() && to->onHost())
            call.toHost = {from, *source};
    }
    return adjustment;
}

Bytes Recorder::noteBox(ThreadCall& call, const PointerBox& box, bool written) {
    for (const SharedAllocation& used : std::vector(call.entry.uses)) {
        const Bytes guard = used->pitch * used->guardRows;
        if (!used->size || used->kind == LiveAllocation::Kind::Array || box.start < used->start ||
            box.start >= used->at(*used->size + guard))
            continue;
        const unsigned oddities = odditiesOf(box, *used);
        call.entry.oddities |= oddities;
        if (written)
            guards_.beforeWrite(call.entry, *used, (oddities & TouchesPadding) != 0, call.look);
        if ((oddities & Overruns) == 0 || guard == Bytes(0))
            return {};
        // Its start must stay inside, or it could land in another allocation.
        return std::min(guard,
                        Bytes(static_cast<std::int64_t>(used->at(*used->size + guard) - box.start - 1)));
    }
    return {};
}

void Recorder::leave(ThreadState& thread, const CallResult& result) {
    if (thread.call.depth == 0)
        return;
    if (--thread.call.depth > 0)
        return;
    if (thread.call.launching)
        waiter_.endLaunch();
    const Lock lock(mutex_);
    ThreadCall call = std::exchange(thread.call, {});
    if (call.entry.site == nullptr)
        return;
    if (result.context != Context{} && contexts_.insert(result.context).second &&
        !std::exchange(profiled_, true))
        file_.append(headerLine(driver_.profile(result.context), std::nullopt));
    Step& step = call.entry.step;
    step.recorded.status = result.status;
    const Action action = infoOf(step.call).action;
    SharedAllocation made;
    if (action == Action::Allocate && result.succeeded && result.made != 0)
        made = endAllocation(call, result);
    else if (action == Action::Allocate)
        step.name = unallocatedName;
    else if (action == Action::Launch)
        endLaunch(call, result.succeeded);
    else if (call.toHost && result.succeeded)
        guards_.afterCopyToHost(call.entry, call.toHost->first, call.toHost->second);
    if (action != Action::Free)
        snapshotAfter(call, result, made);
    commit(call.entry);
    if (call.announcement)
        file_.overwrite(*call.announcement, "");
    if (action == Action::Free && result.succeeded && !call.entry.uses.empty())
        allocations_.remove(*call.entry.uses.front());
}

SharedAllocation Recorder::endAllocation(ThreadCall& call, const CallResult& result) {
    Step& step = call.entry.step;
    if (findParameter(step.call, Field::Pitch) != nullptr)
        step.set(Field::Pitch, result.pitch.count());
    LiveAllocation allocation = allocationOf(step, result.made);
    allocation.context = result.context;
    allocation.site = call.entry.site;
    allocation.guardRows = call.guardRows.value_or(0);
    SharedAllocation made = allocations_.add(std::move(allocation));
    step.name = made->name();
    if (call.guardRows && !waiter_.capturing())
        guards_.watch(made);
    return made;
}

void Recorder::commit(Entry& entry) {
    if (std::string fault = waiter_.takeFault(); !fault.empty())
        entry.step.recorded.guards.push_back({.what = std::string(seen::fault),
                                              .kernel = lastKernel_,
                                              .earlier = entry.step.call != Call::Launch,
                                              .others = severalKernels_,
                                              .status = std::move(fault)});
    log_.add(entry);
}

void Recorder::beginCapture() {
    const Lock lock(mutex_);
    waiter_.beginCapture();
}

void Recorder::endCapture() {
    const Lock lock(mutex_);
    waiter_.endCapture();
}

void Recorder::lookAtEverything(std::span<const std::uintptr_t> stack) {
    const Lock lock(mutex_);
    if (file_.stopped())
        return log_.setLastLookOwed(false);
    Entry entry{otherStep(std::string(lastCheckCall)), &sites_.of(stack)};
    entry.step.recorded.process = getpid();
    bool faulted = false;
    for (const Context context : contexts_) {
        // Without guards there is only a fault to learn of, which is not worth a wait.
        const bool idle = waiter_.idleWithin(context, guards_.watchesAny(context) ? patienceAtExit : 0ms);
        faulted = faulted || waiter_.hasNewFault();
        for (const SharedAllocation& allocation : allocations_.of(context))
            guards_.lastLook(entry, *allocation, idle);
    }
    log_.setLastLookOwed(false);
    snapshotEvidence(entry);
    if (faulted || !entry.step.recorded.guards.empty())
        commit(entry);
}

void Recorder::contextEnds(Context context) {
    const Lock lock(mutex_);
    for (const SharedAllocation& allocation : allocations_.of(context)) {
        guards_.forget(*allocation);
        log_.undeclare(allocation->name());
        allocations_.remove(*allocation);
    }
    contexts_.erase(context);
    waiter_.forget(context);
    driver_.forget(context);
}

void Recorder::dumped(ThreadState& thread, const std::string& name, const std::filesystem::path& file,
                      Address buffer, std::span<const std::uintptr_t> stack) {
    const Lock lock(mutex_);
    if (file_.stopped())
        return;
    Entry entry = newEntry(thread, otherStep("pitchlensDump"), stack);
    entry.step.name = name;
    SharedAllocation dumped = allocations_.array(buffer);
    if (!dumped)
        dumped = allocations_.madeByCuda(buffer);
    // A dump of part of a buffer goes by its own name, since it is not comparable with the others.
    const bool whole = dumped && dumped->start == buffer;
    if (whole)
        entry.use(dumped);
    snapshots_.adopt(entry, whole ? dumped->name() : name, file);
    log_.add(entry);
}

Bytes Recorder::guardBytesOf(Address start) {
    const Lock lock(mutex_);
    const SharedAllocation found = allocations_.madeByCuda(start);
    return found ? found->pitch * found->guardRows : Bytes(0);
}

void Recorder::stop(const std::string& reason) {
    const Lock lock(mutex_);
    file_.stop(reason);
}

} // namespace pitchlens::record
