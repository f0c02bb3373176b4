#include "gpu/trace/guards/guard_findings.h"

#include "gpu/layout/text.h"
#include "gpu/trace/guards/history.h"
#include "gpu/trace/guards/pitch_fit.h"

#include <algorithm>

namespace pitchlens {
namespace {

constexpr const char* rowAdvice =
    "give the kernel the pitch, and start each row at (char*)base + row * pitch";

std::string who(const GuardObservation& seen) {
    if (seen.kernel.empty())
        return "a kernel";
    const std::string kernel = seen.kernel == graphKernelName ? "a graph" : seen.kernel;
    return seen.others ? kernel + ", or a kernel just before it," : kernel;
}

/// "byte 4992 of row 0 of slice 2".
std::string positionOf(Bytes offset, const Allocation& buffer) {
    if (!buffer.isPitched())
        return fmt::format("byte {}", offset);
    const std::int64_t row = offset / buffer.pitch;
    if (buffer.depth == 1 || row >= buffer.height * buffer.depth)
        return fmt::format("byte {} of row {}", offset % buffer.pitch, row);
    return fmt::format("byte {} of row {} of slice {}", offset % buffer.pitch, row % buffer.height,
                       row / buffer.height);
}

std::string firstChange(const Sighting& s) {
    const auto& rows = s.seen.rows;
    return positionOf(rows.empty() ? s.seen.first : s.buffer.pitch * rows[0][0] + Bytes(rows[0][1]),
                      s.buffer);
}

/// The n for which `part` is one nth of a row, if elements can have n bytes.
std::optional<std::int64_t> elementSizeThatFills(Bytes part, const Allocation& buffer) {
    for (const std::int64_t size : {2, 3, 4, 8, 12, 16})
        if (part * size == buffer.rowBytes)
            return size;
    return std::nullopt;
}

/// Whether the bytes seen fill the same columns of every row from the first to the last.
bool isSolidBox(const GuardObservation& seen, const Allocation& buffer) {
    const Bytes width = seen.last % buffer.pitch - seen.first % buffer.pitch + Bytes(4);
    return seen.bytes == width * (seen.last / buffer.pitch - seen.first / buffer.pitch + 1);
}

class Judge {
public:
    Judge(const Trace& trace, CheckResult& result) : trace_(trace), result_(result), history_(trace, result) {
        for (const Finding& finding : result.findings)
            explained_.insert(finding.step);
    }

    void run() {
        for (StepIndex step = 0; step < trace_.steps.size(); ++step)
            for (const GuardObservation& seen : trace_.steps[step].recorded.guards)
                if (seen.what == seen::fault)
                    judgeFault(seen, step);
        // The gravest first: whatever else a faulty kernel left behind says nothing more.
        judgeAll(seen::guardWritten, &Judge::judgeGuardZone);
        judgeAll(seen::paddingWritten, &Judge::judgeOtherPitch);
        judgeAll(seen::paddingInVoxels, &Judge::judgePaddingInVoxels);
        judgeAll(seen::paddingToHost, &Judge::judgePaddingToHost);
        judgeAll(seen::paddingWritten, &Judge::notePaddingWritten);
        judgeAll(seen::unwrittenLeft, &Judge::noteNarrowWrites);
        judgeAll(seen::unwrittenToHost, &Judge::noteUnwrittenToHost);
    }

private:
    void judgeAll(std::string_view what, void (Judge::*judge)(const Sighting&)) {
        for (const auto& [id, sightings] : history_.sightings())
            for (const Sighting& sighting : sightings)
                if (sighting.seen.what == what && !condemned_.contains(id) &&
                    (sighting.buffer.isPitched() || what == seen::paddingToHost ||
                     what == seen::unwrittenToHost))
                    (this->*judge)(sighting);
    }

    /// One finding for each kernel and place, which counts all of its launches.
    void report(StepIndex step, const Allocation* buffer, Finding finding) {
        const Step& culprit = trace_.steps[step];
        if (buffer != nullptr && finding.severity != Severity::Note)
            condemned_.insert(buffer->id);
        if (culprit.launch
                ? !blamed_.emplace(culprit.launch->kernel, culprit.place.file, culprit.place.line).second
                : !explained_.insert(step).second)
            return;
        finding.step = step;
        finding.count = std::max<std::int64_t>(
            history_.launchesLike(step) / std::max<std::int64_t>(culprit.recorded.repeat, 1), 1);
        result_.findings.push_back(std::move(finding));
    }

    bool seenFrom(const Sighting& from, auto matches) const {
        return std::ranges::any_of(history_.sightings().at(from.buffer.id), [&](const Sighting& other) {
            return other.step >= from.step && matches(other.seen);
        });
    }

    void judgeFault(const GuardObservation& seen, StepIndex at) {
        const StepIndex step = history_.lastLaunch(seen.kernel, at);
        const std::string message = fmt::format("{} was stopped with {}", who(seen), seen.status);
        if (seen.status.find("Address") == std::string::npos)
            return result_.skipped.push_back(
                {trace_.steps[step].place, message + ", so no guard could be checked after it"});
        report(
            step, nullptr,
            {FindingId::KernelAddress,
             Severity::Error,
             message + ", which leaves no memory to look at",
             {"a pitch counts bytes, so add it to a char pointer; compute-sanitizer will name the access"}});
    }

    void judgeGuardZone(const Sighting& s) {
        const Allocation& b = s.buffer;
        const std::string end = fmt::format("past the end of its {}, first at {}",
                                            counted(b.height * b.depth, "row"), firstChange(s));
        Finding finding{FindingId::KernelAddress, Severity::Error};
        if (const auto pitch = fitToGuardZone(s.seen, b)) {
            finding.message =
                fmt::format("{} wrote its rows {} bytes apart, but the pitch of {} is {}, so it wrote {}",
                            who(s.seen), *pitch, b.name, b.pitch, end);
            finding.fix.text =
                *pitch % b.pitch != Bytes(0)
                    ? rowAdvice
                    : fmt::format("the pitch counts bytes, and seems to have been added to a pointer to "
                                  "{}-byte elements: start each row at (char*)base + row * pitch",
                                  *pitch / b.pitch);
        } else {
            finding.id = FindingId::OutOfBounds;
            finding.message =
                fmt::format("{} wrote {} after {}, {}", who(s.seen), humanSize(s.seen.bytes), b.name, end);
            finding.fix.text =
                "have threads beyond the height and depth return, and check the distance between slices";
        }
        report(history_.culprit(s), &b, std::move(finding));
    }

    void judgeOtherPitch(const Sighting& s) {
        const auto fit = fitToPadding(s.seen, s.buffer);
        // A kernel that goes on where it left off is working through whole rows, piece by piece.
        const auto goesOn = [&](const GuardObservation& later) {
            return later.what == seen::paddingWritten && later.kernel == s.seen.kernel &&
                   later.first > s.seen.last && later.origin % s.buffer.pitch == Bytes(0) &&
                   later.last + s.buffer.pitch >= *s.buffer.size;
        };
        if (!fit || !fit->certain || seenFrom(s, goesOn))
            return;
        report(history_.culprit(s), &s.buffer,
               {FindingId::KernelAddress,
                Severity::Warning,
                fmt::format(
                    "{} wrote its rows {} bytes apart, but the pitch of {} is {}, so they are sheared; it "
                    "wrote into the padding first at {}",
                    who(s.seen), fit->pitch, s.buffer.name, s.buffer.pitch, firstChange(s)),
                {rowAdvice}});
    }

    void notePaddingWritten(const Sighting& s) {
        report(
            history_.culprit(s), &s.buffer,
            {FindingId::KernelAddress,
             Severity::Note,
             fmt::format(
                 "{} wrote {} into the padding of {}, whose rows are {} bytes wide and {} apart, first at {}",
                 who(s.seen), humanSize(s.seen.bytes), s.buffer.name, s.buffer.rowBytes, s.buffer.pitch,
                 firstChange(s)),
             {"this does no harm if the kernel fills whole padded rows or stores vectors past a row's end"}});
    }

    /// Rows that were copied with their padding into wider rows have it in the same columns.
    bool isCopyOfPaddedRows(const Sighting& s) const {
        return std::ranges::any_of(history_.paddedShapes(), [&](const Allocation* from) {
            const Bytes first = s.seen.first % s.buffer.pitch, last = s.seen.last % s.buffer.pitch;
            return from->rowBytes < s.buffer.rowBytes && first + Bytes(4) > from->rowBytes &&
                   first < from->rowBytes + Bytes(4) && last % from->pitch + Bytes(4) > from->rowBytes;
        });
    }

    void reportPaddingRead(const Sighting& s, Severity severity, const std::string& where) {
        const StepIndex step = history_.culprit(s);
        const Step& culprit = trace_.steps[step];
        GuardObservation blamed = s.seen;
        blamed.kernel = culprit.launch ? culprit.launch->kernel : "";
        report(step, &s.buffer,
               {culprit.launch ? FindingId::KernelAddress : FindingId::Pitch,
                severity,
                fmt::format("{} read padding as data: {} of it {}, first at {}",
                            culprit.launch ? who(blamed) : culprit.callName() + ", or a step before it,",
                            humanSize(s.seen.bytes), where, positionOf(s.seen.first, s.buffer)),
                {"read each row from (char*)base + row * pitch, and no further than its width"}});
    }

    void judgePaddingInVoxels(const Sighting& s) {
        // A later kernel may overwrite the edge that an earlier one got from the padding. A solid box of it
        // is no shear either, and may be ghost cells that nothing reads.
        const bool matters = seenFrom(s, [&](const GuardObservation& later) {
            return later.what == seen::paddingToHost ||
                   (later.what == seen::paddingLeft && !isSolidBox(later, s.buffer));
        });
        if (!isCopyOfPaddedRows(s))
            reportPaddingRead(s, matters ? Severity::Warning : Severity::Note,
                              "arrived in the voxels of " + s.buffer.name);
    }

    /// Whether a call put padding into a buffer. That call is judged by its arguments, and what it left
    /// behind says nothing about later kernels.
    bool gotPaddingByCopy(const Allocation& buffer) const {
        return std::ranges::any_of(history_.writers(buffer), [&](StepIndex step) {
            const auto& moved = result_.steps[step].movement;
            const Allocation* from = moved && moved->source ? &result_[moved->source->buffer] : nullptr;
            return from != nullptr && from->hasPadding() && moved->width > from->rowBytes;
        });
    }

    void judgePaddingToHost(const Sighting& s) {
        if (s.buffer.isPitched())
            return; // The same bytes were seen arriving in its voxels.
        const Bytes size = s.seen.copyWidth;
        bool dense = false, padded = false, denseRows = false;
        for (const Allocation* from : history_.paddedShapes()) {
            const Bytes slice = from->rowBytes * from->height;
            dense = dense || size == slice || size == slice * from->depth;
            // With or without the last row's padding.
            padded = padded || size % from->pitch == Bytes(0) ||
                     (size > from->pitch && size % from->pitch == from->rowBytes);
            denseRows = denseRows || size == from->rowBytes || size % slice == Bytes(0);
        }
        // A size that suits both readings, as half of a padded volume may, proves nothing.
        if (dense || !padded)
            reportPaddingRead(
                s, denseRows && !padded && !gotPaddingByCopy(s.buffer) ? Severity::Warning : Severity::Note,
                "reached the host from " + s.buffer.name);
    }

    void noteNarrowWrites(const Sighting& s) {
        for (const StepIndex step : history_.writers(s.buffer)) {
            const auto& movement = result_.steps[step].movement;
            if (!movement || std::abs((movement->width - s.seen.writtenWidth).count()) >= 4)
                continue;
            if (const auto size = elementSizeThatFills(movement->width, s.buffer))
                return report(step, &s.buffer,
                              {.id = FindingId::WidthUnits,
                               .severity = Severity::Note,
                               .message = fmt::format(
                                   "the width is {} bytes, and the other {} of each row of {} were never "
                                   "written; the width counts bytes here, not elements",
                                   movement->width, s.buffer.rowBytes - movement->width, s.buffer.name),
                               .fix = {fmt::format("if {} elements of {} bytes were meant, use {}",
                                                   movement->width, *size, s.buffer.rowBytes)},
                               .field = Field::Width});
        }
    }

    void noteUnwrittenToHost(const Sighting& s) {
        report(s.step, &s.buffer,
               {FindingId::NeverWritten,
                Severity::Note,
                fmt::format("{} of what this copies from {} to the host was never written, first at {}",
                            humanSize(s.seen.bytes), s.buffer.name, positionOf(s.seen.first, s.buffer)),
                {"fresh device memory is not zero: clear it, unless the program ignores those voxels"}});
    }

    const Trace& trace_;
    CheckResult& result_;
    History history_;
    std::set<StepIndex> explained_;
    std::set<std::tuple<std::string, std::string, int>> blamed_;
    std::set<BufferId> condemned_; ///< Those with an error or a warning.
};

} // namespace

void findGuardViolations(const Trace& trace, CheckResult& result) {
    if (std::ranges::any_of(trace.steps, [](const Step& step) { return !step.recorded.guards.empty(); }))
        Judge(trace, result).run();
}

} // namespace pitchlens
