#include "gpu/trace/replay/initial_contents.h"

#include "gpu/host/parallel.h"
#include "gpu/layout/error.h"
#include "gpu/layout/text.h"

#include <algorithm>
#include <cstring>

namespace pitchlens {
namespace {

std::size_t indexOf(BufferId id) {
    return static_cast<std::size_t>(id);
}

/// A row's bytes, from `begin` to `end` of its width.
struct Part {
    std::int64_t begin, end;

    Part inside(std::span<const std::byte> buffer, std::int64_t rowStart) const {
        return {std::max(begin, -rowStart), std::min(end, std::ssize(buffer) - rowStart)};
    }
    std::int64_t size() const { return end - begin; }
};

/// What a copy reads. With no marks, all of it was written.
struct Source {
    std::span<const std::byte> bytes, unwritten;
};

void setRow(Contents& to, std::int64_t start, Part part, std::uint32_t fill) {
    if (fill == (fill & 0xFFU) * 0x1010101U)
        std::memset(&to.bytes[start + part.begin], static_cast<int>(fill & 0xFFU), part.size());
    else
        for (std::int64_t x = part.begin; x < part.end; ++x)
            to.bytes[start + x] = static_cast<std::byte>(fill >> (x % 4 * 8));
    to.mark(start + part.begin, part.size(), true);
}

/// What would come from outside the source arrives as never written.
void copyRow(Contents& to, std::int64_t start, Part part, const Source& from, std::int64_t fromStart) {
    Part held = part.inside(from.bytes, fromStart);
    if (held.size() > 0) {
        std::memmove(&to.bytes[start + held.begin], &from.bytes[fromStart + held.begin], held.size());
        if (from.unwritten.empty())
            to.mark(start + held.begin, held.size(), true);
        else
            std::memmove(&to.unwritten[start + held.begin], &from.unwritten[fromStart + held.begin],
                         held.size());
    } else {
        held = {part.end, part.end};
    }
    for (const Part lost : {Part{part.begin, held.begin}, Part{held.end, part.end}}) {
        std::fill_n(to.bytes.begin() + (start + lost.begin), lost.size(), unwrittenByte);
        to.mark(start + lost.begin, lost.size(), false);
    }
}

/// The numbers of the runs, `step` apart from `start` on, that may touch the first `size` bytes.
Part runsWithin(Bytes start, Bytes step, std::int64_t count, Bytes size) {
    return {start < Bytes(0) ? -start / step : 0,
            start < size ? std::min(count, (size - start) / step + 1) : 0};
}

/// Calls `body` with each number of `runs`. If they have many bytes, it does so from all cores.
void forEachRun(Part runs, Bytes each, bool inAnyOrder, const auto& body) {
    constexpr Bytes worthAThread{1 << 20};
    const std::int64_t grain = worthAThread / each + 1;
    const auto some = [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            body(runs.begin + i);
    };
    inAnyOrder&& runs.size() > grain ? parallelFor(runs.size(), grain, some) : some(0, runs.size());
}

void move(const Movement& box, std::int64_t slices, Contents& to, const std::optional<Source>& from,
          Progress& progress) {
    const Endpoint& end = box.destination;
    const Bytes size(std::ssize(to.bytes)), sliceBytes = cappedProduct(box.width, box.height);
    const bool apart = (!from || box.source->buffer != end.buffer) && box.width <= end.pitch &&
                       cappedProduct(end.pitch, box.height) <= end.slicePitch;
    forEachRun(runsWithin(end.start, end.slicePitch, slices, size), sliceBytes, apart, [&](std::int64_t z) {
        progress.advance(0);
        const Bytes slice = end.start + end.slicePitch * z;
        forEachRun(runsWithin(slice, end.pitch, box.height, size), box.width, apart, [&](std::int64_t y) {
            const std::int64_t start = (slice + end.pitch * y).count();
            const Part part = Part{0, box.width.count()}.inside(to.bytes, start);
            if (part.size() <= 0)
                return;
            if (!from)
                setRow(to, start, part, box.fill);
            else
                copyRow(to, start, part, *from,
                        (box.source->start + cappedProduct(box.source->slicePitch, z) +
                         cappedProduct(box.source->pitch, y))
                            .count());
        });
    });
}

/// Which steps matter to the wanted buffers, and at which step each buffer is last needed.
struct Plan {
    std::vector<bool> steps;
    std::vector<std::optional<StepIndex>> lastUse;
};

Plan planFor(const ReplayJob& job, StepIndex count) {
    Plan plan{std::vector<bool>(count), std::vector<std::optional<StepIndex>>(job.result.buffers.size())};
    for (const BufferId id : job.wanted)
        plan.lastUse[indexOf(id)] = count;
    for (StepIndex i = count; i-- > 0;) {
        const StepResult& step = job.result.steps[i];
        if (step.slicesMoved == 0 || !plan.lastUse[indexOf(step.movement->destination.buffer)])
            continue;
        plan.steps[i] = true;
        if (const auto& source = step.movement->source; source && !plan.lastUse[indexOf(source->buffer)])
            plan.lastUse[indexOf(source->buffer)] = i;
    }
    return plan;
}

class CpuReplay {
public:
    explicit CpuReplay(const ReplayJob& job) : job_(job), initial_(job), live_(job.result.buffers.size()) {}

    Replayed run(Progress& progress) {
        const StepIndex count =
            std::min(job_.lastStep ? *job_.lastStep + 1 : SIZE_MAX, job_.trace.steps.size());
        const Plan plan = planFor(job_, count);
        progress.begin("Replaying", static_cast<std::int64_t>(count));
        for (StepIndex i = 0; i < count; ++i) {
            progress.advance(1);
            if (job_.trace.steps[i].launch && job_.markUnwritten)
                launch(i, plan);
            if (!plan.steps[i])
                continue;
            const StepResult& step = job_.result.steps[i];
            const auto& source = step.movement->source;
            Contents& to = contents(step.movement->destination.buffer);
            move(*step.movement, step.slicesMoved, to,
                 source ? std::optional(read(source->buffer)) : std::nullopt, progress);
            if (source && plan.lastUse[indexOf(source->buffer)] == i)
                release(source->buffer);
        }
        for (const auto& [name, fill] : job_.fills)
            fill->verify();
        Replayed replayed;
        for (auto id = job_.wanted.begin(); id != job_.wanted.end(); ++id) {
            const bool again = std::find(id + 1, job_.wanted.end(), *id) != job_.wanted.end();
            replayed.contents.push_back(again ? Contents(contents(*id)) : std::move(contents(*id)));
        }
        return replayed;
    }

private:
    Contents& contents(BufferId id) {
        std::optional<Contents>& slot = live_[indexOf(id)];
        if (!slot) {
            held_ += footprint(id);
            if (job_.mostMemory && held_ > job_.mostMemory)
                throw Error("it takes " + humanSize(held_) + " or more to replay");
            requireHostMemory(held_);
            slot = initial_.of(job_.result[id]);
        }
        return *slot;
    }

    /// A fill that nothing has changed is read where it lies.
    Source read(BufferId id) {
        const auto fill = job_.fills.find(job_.result[id].name);
        if (!live_[indexOf(id)] && fill != job_.fills.end() && fill->second->size() == job_.result[id].size)
            return {fill->second->span()};
        return {contents(id).bytes, contents(id).unwritten};
    }

    Bytes footprint(BufferId id) const {
        return job_.result[id].size.value_or(Bytes(0)) * (job_.markUnwritten ? 2 : 1);
    }

    void release(BufferId id) {
        held_ -= live_[indexOf(id)] ? footprint(id) : Bytes(0);
        live_[indexOf(id)].reset();
    }

    /// A kernel may have written any voxel of a buffer that it was given. What it wrote is not known, and
    /// shows as 0 where there was nothing before.
    void launch(StepIndex index, const Plan& plan) {
        for (const KernelArgument& argument : job_.trace.steps[index].launch->arguments) {
            const Allocation* buffer = job_.result.find(argument.value.buffer, index);
            if (buffer == nullptr || plan.lastUse[indexOf(buffer->id)] <= index)
                continue;
            std::vector<std::byte>& unwritten = contents(buffer->id).unwritten;
            std::vector<std::byte>& bytes = contents(buffer->id).bytes;
            for (std::size_t i = 0; i < unwritten.size(); ++i)
                bytes[i] = unwritten[i] == std::byte{0} ? bytes[i] : std::byte{0};
            const std::int64_t pitch = buffer->isPitched() ? buffer->pitch.count() : std::ssize(unwritten);
            for (std::int64_t row = 0; row < std::ssize(unwritten); row += pitch)
                std::memset(&unwritten[row], 0, buffer->isPitched() ? buffer->rowBytes.count() : pitch);
        }
    }

    const ReplayJob& job_;
    InitialContents initial_;
    std::vector<std::optional<Contents>> live_;
    Bytes held_;
};

} // namespace

Replayed replayOnCpu(const ReplayJob& job, Progress& progress) {
    return CpuReplay(job).run(progress);
}

} // namespace pitchlens
