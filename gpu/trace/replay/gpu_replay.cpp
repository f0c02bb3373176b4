#include "gpu/cuda/cuda_backend.h"
#include "gpu/cuda/runtime.h"
#include "gpu/layout/error.h"
#include "gpu/layout/text.h"
#include "gpu/trace/replay/initial_contents.h"
#include "gpu/trace/replay/real_calls.h"

#include <algorithm>
#include <set>

namespace pitchlens {
namespace {

/// Copies all of a buffer to or from the host.
void exchange(const Allocation& buffer, void* memory, std::vector<std::byte>& host,
              cudaMemcpyKind direction) {
    const bool up = direction == cudaMemcpyHostToDevice;
    if (host.empty())
        return;
    if (buffer.onHost()) {
        std::memcpy(up ? memory : host.data(), up ? host.data() : memory, host.size());
    } else if (buffer.isArray()) {
        cudaMemcpy3DParms copy{};
        (up ? copy.dstArray : copy.srcArray) = static_cast<cudaArray_t>(memory);
        copy.extent =
            cuda::toCuda(Extent{buffer.rowBytes / buffer.elementSize(), buffer.height, buffer.depth});
        (up ? copy.srcPtr : copy.dstPtr) = {host.data(), std::size_t(buffer.pitch.count()), copy.extent.width,
                                            copy.extent.height};
        copy.kind = direction;
        cuda::check(cudaMemcpy3D(&copy), "copy " + buffer.name);
    } else {
        cuda::check(
            cudaMemcpy(up ? memory : host.data(), up ? host.data() : memory, host.size(), cudaMemcpyDefault),
            "copy " + buffer.name);
    }
}

class GpuReplay {
public:
    GpuReplay(const ReplayJob& job, Caution caution)
        : job_(job), caution_(caution), initial_(job), memory_(job.result.buffers.size()),
          addresses_(memory_.size()) {
        replayed_.contents.resize(job.wanted.size());
    }
    GpuReplay(const GpuReplay&) = delete;
    GpuReplay& operator=(const GpuReplay&) = delete;
    ~GpuReplay() {
        for (void* start : registered_)
            cudaHostUnregister(start);
        memory_.clear();
        cudaGetLastError();
    }

    Replayed run(Progress& progress) {
        const StepIndex count =
            std::min(job_.lastStep ? *job_.lastStep + 1 : SIZE_MAX, job_.trace.steps.size());
        progress.begin("Replaying", static_cast<std::int64_t>(count));
        for (StepIndex i = 0; i < count; ++i) {
            progress.advance(1);
            const std::string_view hazard = hazardOf(i);
            replayed_.driver.push_back(
                hazard.empty() ? make(i) : DriverAnswer{"", fmt::format("not made: {}", hazard)});
        }
        for (const BufferId id : job_.wanted)
            if (addresses_[index(id)] == nullptr && job_.result[id].size != Bytes(0))
                throw Error(fmt::format("cannot dump {}: it could not be allocated on this GPU",
                                        job_.result[id].name));
            else if (memory_[index(id)])
                keep(id);
        return std::move(replayed_);
    }

private:
    static std::size_t index(BufferId id) { return static_cast<std::size_t>(id); }

    /// The driver checks a box only against the allocation in which it starts, and never against malloc's.
    bool mayStray(const Step& step, const Movement& box, const Endpoint& end) const {
        const Allocation& buffer = job_.result[end.buffer];
        if (box.empty() || buffer.isArray())
            return false;
        if (buffer.memory == Memory::Pageable)
            return end.start < Bytes(0) || box.reach(end) > *buffer.size + real::slack;
        // In pooled memory it ignores the position too.
        if (buffer.pooled &&
            box.reach(end) > *buffer.size + (caution_ == Caution::Full ? Bytes(0) : Bytes(1 << 20)))
            return true;
        const bool sliceBySlice = step.call == Call::CudaMemset3D && box.depth > 1;
        return caution_ == Caution::Full && (end.start < Bytes(0) || end.start >= *buffer.size ||
                                             (sliceBySlice && box.reach(end) > *buffer.size));
    }

    std::string_view hazardOf(StepIndex at) const {
        const Step& step = job_.trace.steps[at];
        const StepResult& predicted = job_.result.steps[at];
        const bool cautious = caution_ == Caution::Full;
        if (step.call == Call::Launch || step.call == Call::Other)
            return "a trace holds no code to run";
        if (cautious && predicted.status == Status::Crash)
            return "it would crash";
        if ((cautious && predicted.status == Status::Unknown) ||
            std::ranges::any_of(step.arguments, [](const Argument& a) {
                return !a.value.known && a.field != Field::SrcXSize && a.field != Field::DstXSize;
            }))
            return "its outcome is not known";
        for (const auto& [field, value] : step.arguments) {
            const Allocation* buffer = job_.result.find(value.buffer, at);
            if (buffer != nullptr && infoOf(step.call).action == Action::Pin && cautious &&
                Bytes(asSize(value.number) + asSize(step[Field::Size].number)) > buffer->size)
                return "it could reach memory outside its buffers";
            if (buffer == nullptr || buffer->size == Bytes(0))
                continue;
            if (addresses_[index(buffer->id)] == nullptr || (cautious && !memory_[index(buffer->id)]))
                return "one of its buffers does not exist";
            if (cautious && (value.number < 0 || Bytes(value.number) >= *buffer->size ||
                             buffer->isArray() != (findParameter(step.call, field)->holds == Holds::Array)))
                return "one of its pointers lies outside its buffer";
        }
        const auto& box = predicted.movement;
        if (box &&
            (mayStray(step, *box, box->destination) || (box->source && mayStray(step, *box, *box->source))))
            return "it could reach memory outside its buffers";
        return "";
    }

    void* resolve(StepIndex at, Field field) const {
        const Value& value = job_.trace.steps[at][field];
        const Allocation* buffer = job_.result.find(value.buffer, at);
        const auto start =
            buffer != nullptr ? reinterpret_cast<std::uintptr_t>(addresses_[index(buffer->id)]) : 0;
        return start == 0 ? nullptr : reinterpret_cast<void*>(start + value.number);
    }

    DriverAnswer make(StepIndex at) {
        const Step& step = job_.trace.steps[at];
        const Action action = infoOf(step.call).action;
        const std::optional<BufferId> id = job_.result.steps[at].buffer;
        if (action == Action::Free && id && memory_[index(*id)])
            keep(*id);
        if (action == Action::Allocate && id && memoryFrom(step.call) != Memory::Array)
            requireRoom(job_.result[*id]);
        real::takeLog();
        real::Allocated allocated = action == Action::Allocate ? real::allocate(step) : real::Allocated{};
        const int status = action == Action::Allocate
                               ? allocated.status
                               : real::call(step, [&](Field f) { return resolve(at, f); });
        DriverAnswer answer{real::statusName(status, step.call), real::takeLog()};
        cudaGetLastError();
        cuda::check(cudaDeviceSynchronize(),
                    fmt::format("go on after {} at line {}", step.callName(), step.line()));
        if (status != 0)
            return answer;
        if (action == Action::Allocate && id)
            adopt(job_.result[*id], std::move(allocated));
        else if (action == Action::Pin)
            registered_.insert(resolve(at, Field::Pointer));
        else if (action == Action::Unpin)
            registered_.erase(resolve(at, Field::Pointer));
        else if (action == Action::Free)
            forget(job_.result.find(step[Field::Pointer].buffer, at), step.call);
        return answer;
    }

    /// Every buffer is filled from the host, and managed memory beyond the card's would thrash.
    void requireRoom(const Allocation& buffer) const {
        std::size_t free = 0, total = 0;
        if (buffer.memory == Memory::Managed && cudaMemGetInfo(&free, &total) == cudaSuccess &&
            buffer.size > Bytes(std::int64_t(free)))
            throw Error(fmt::format("cannot replay: {} needs {}, more than the GPU has free", buffer.name,
                                    humanSize(*buffer.size)));
        if (buffer.onHost())
            requireHostMemory(hostBytes_ + buffer.size.value_or(Bytes(0)));
    }

    void adopt(const Allocation& buffer, real::Allocated allocated) {
        if (buffer.isPitched() && allocated.pitch != buffer.pitch) {
            // The trace's pitch is another GPU's, and its later calls rely on it.
            allocated.handle.reset();
            allocated = real::allocate(Step{.call = Call::CudaMalloc}.set(Field::Size, buffer.size->count()));
        }
        if (!allocated.handle || !buffer.size)
            return;
        addresses_[index(buffer.id)] = allocated.handle.get();
        memory_[index(buffer.id)] = std::move(allocated.handle);
        hostBytes_ += buffer.onHost() ? *buffer.size : Bytes(0);
        if (!job_.wanted.empty()) {
            requireHostMemory(hostBytes_ + *buffer.size);
            Contents contents = initial_.of(buffer);
            exchange(buffer, addresses_[index(buffer.id)], contents.bytes, cudaMemcpyHostToDevice);
        }
    }

    void forget(const Allocation* buffer, Call call) {
        if (buffer == nullptr || !memory_[index(buffer->id)])
            return;
        if (call != Call::Free && call != Call::CuMemUnmap)
            real::disown(memory_[index(buffer->id)]);
        memory_[index(buffer->id)].reset();
        hostBytes_ -= buffer->onHost() ? *buffer->size : Bytes(0);
    }

    void keep(BufferId id) {
        for (std::size_t i = 0; i < job_.wanted.size(); ++i) {
            if (job_.wanted[i] != id)
                continue;
            replayed_.contents[i].bytes.resize(job_.result[id].size->count());
            exchange(job_.result[id], addresses_[index(id)], replayed_.contents[i].bytes,
                     cudaMemcpyDeviceToHost);
        }
    }

    const ReplayJob& job_;
    Caution caution_;
    InitialContents initial_;
    std::vector<real::Handle> memory_;
    std::vector<void*> addresses_; ///< They outlive the memory, for a step that uses it after it was freed.
    std::set<void*> registered_;
    Bytes hostBytes_;
    Replayed replayed_;
};

} // namespace

Replayed replayOnGpu(const ReplayJob& job, Progress& progress, Caution caution) {
    cudaBackend(); // It says best why there is no GPU.
    cuda::check(cudaFree(nullptr), "start CUDA on this thread");
    return GpuReplay(job, caution).run(progress);
}

std::optional<DeviceProfile> presentGpu() {
    cudaDeviceProp gpu{};
    if (!cudaMayWork() || cudaGetDeviceProperties(&gpu, 0) != cudaSuccess)
        return std::nullopt;
    // texture1DLinear keeps its default: the driver reports 2^28 texels, and accepts 2^30.
    const auto three = [](const int(&limit)[3]) {
        return DeviceProfile::Limit{limit[0], limit[1], limit[2]};
    };
    const auto bytes = [](std::size_t count) { return Bytes(static_cast<std::int64_t>(count)); };
    return DeviceProfile{.name = gpu.name,
                         .pitchAlignment = bytes(gpu.textureAlignment),
                         .maxPitch = bytes(gpu.memPitch),
                         .textureAlignment = bytes(gpu.textureAlignment),
                         .texturePitchAlignment = bytes(gpu.texturePitchAlignment),
                         .array1D = {gpu.maxTexture1D, 0, 0},
                         .array2D = {gpu.maxTexture2D[0], gpu.maxTexture2D[1], 0},
                         .array3D = three(gpu.maxTexture3D),
                         .array3DAlternate = three(gpu.maxTexture3DAlt),
                         .layered1D = {gpu.maxTexture1DLayered[0], 0, gpu.maxTexture1DLayered[1]},
                         .layered2D = three(gpu.maxTexture2DLayered),
                         .surface1D = {gpu.maxSurface1D, 0, 0},
                         .texture2DLinear = three(gpu.maxTexture2DLinear),
                         .pageableAccess = gpu.pageableMemoryAccess != 0};
}

} // namespace pitchlens
