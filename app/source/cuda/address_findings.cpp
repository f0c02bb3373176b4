// Puts a kernel's faults into words, and writes their fixes.
#include "app/source/cuda/address_watcher.h"

#include "app/source/cuda/overflow.h"
#include "gpu/layout/text.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

std::string nameOf(const Thread& thread) {
    return fmt::format("thread ({}, {}, {}) of block ({}, {}, {})", thread.index[0], thread.index[1],
                       thread.index[2], thread.block[0], thread.block[1], thread.block[2]);
}

std::string addressIn(const KnownBuffer& buffer, std::int64_t offset) {
    return offset == 0 ? buffer.name + " + 0"
                       : toText(Value::pointer(buffer.name, Bytes(offset)), Holds::Pointer);
}

std::string rowAt(const KnownBuffer& buffer, std::int64_t offset) {
    const std::int64_t row = offset / buffer.pitch;
    return buffer.depth > 1 ? fmt::format("row {} of slice {}", row % buffer.height, row / buffer.height)
                            : fmt::format("row {}", row);
}

std::string sliceAdvice(const KnownBuffer& buffer) {
    return fmt::format("a slice takes the pitch times the allocation's height: {} * {}", buffer.pitch,
                       buffer.height);
}

} // namespace

Finding AddressWatcher::describe(const Fault& fault) const {
    const char* verb = fault.write ? "writes" : "reads";
    if (fault.lands == Lands::Overflowed) {
        Finding finding = overflowFinding(reading_, fault.address);
        const std::string outcome =
            fault.buffer
                ? fmt::format("{} at {} instead of {}", verb, addressIn(*fault.buffer, fault.address.number),
                              addressIn(*fault.buffer, fault.address.exact))
                : fmt::format("gets {} instead of {}", fault.address.number, fault.address.exact);
        finding.message += fmt::format(", so {} {}", nameOf(fault.thread), outcome);
        return finding;
    }
    const bool faults = fault.lands >= Lands::Misaligned;
    Finding finding{FindingId::KernelAddress, faults ? Severity::Error : Severity::Warning};
    finding.place = reading_.text.place((fault.address.site ? fault.address.site : fault.expr)->span);
    finding.message = fmt::format("{} {} {} {}", nameOf(fault.thread), verb,
                                  reading_.text.quote(fault.expr->span), where(fault));
    if (fault.lands == Lands::Overhangs) {
        finding.severity = Severity::Note;
        finding.fix.text =
            "that does no harm while the pitch leaves room; guard the column if it was not meant";
        return finding;
    }
    if (fault.lands == Lands::OnHost) {
        finding.severity = Severity::Note;
        finding.fix.text = "pass the device's copy, or allocate with cudaMallocManaged";
        return finding;
    }
    const auto step = rowSteps_.find({fault.address.site, fault.buffer});
    if (fault.sliceStep > 0)
        explainSlices(fault, finding);
    else if (step != rowSteps_.end() && step->second &&
             (!step->second->overSlices || fault.lands == Lands::Outside))
        explainRows(fault, *step->second, finding);
    else
        explainOtherwise(fault, finding);
    return finding;
}

std::string AddressWatcher::where(const Fault& fault) const {
    if (!fault.buffer)
        return "in pageable host memory, which a GPU can reach only on a system with HMM or ATS";
    const KnownBuffer& buffer = *fault.buffer;
    const std::int64_t offset = fault.address.number;
    const std::string at = "at " + addressIn(buffer, offset);
    if (fault.sliceStep > 0 && offset < *buffer.size)
        return fmt::format("{}, in {}", at, rowAt(buffer, offset));
    switch (fault.lands) {
    case Lands::Overhangs:
    case Lands::InPadding: return fmt::format("{}, in the padding after {}", at, rowAt(buffer, offset));
    case Lands::InsideElement:
        return fmt::format("{}, {} into a {} of {}", at,
                           counted(offset % buffer.pitch % fault.type->size, "byte"), fault.type->name,
                           rowAt(buffer, offset));
    case Lands::Misaligned:
        return fmt::format(
            "{}, inside an element, where the GPU cannot place a {} (it needs a multiple of {})", at,
            fault.type->name, fault.type->alignment);
    default: return fmt::format("{}, {} its {} bytes", at, offset < 0 ? "before" : "beyond", *buffer.size);
    }
}

void AddressWatcher::explainRows(const Fault& fault, const RowStep& step, Finding& finding) const {
    const std::int64_t pitch = fault.buffer->pitch;
    if (step.overSlices) {
        finding.message += fmt::format(": {} puts slices {} rows apart, but they lie {} apart", step.stride,
                                       step.distance / pitch, fault.buffer->height);
        finding.fix.text = sliceAdvice(*fault.buffer);
        return;
    }
    if (step.pitchAsElements) {
        finding.message += fmt::format(": {} counts bytes, but the pointer steps {} at a time, so the "
                                       "kernel's pitch is in effect {}, not {}",
                                       step.stride, counted(step.elementSize, "byte"), step.distance, pitch);
    } else {
        finding.message += fmt::format(": the kernel steps over rows by {}, which is in effect a pitch of "
                                       "{}, but the allocation's is {}",
                                       step.stride, step.distance, pitch);
    }
    if (step.base.empty()) {
        finding.fix.text = "add the pitch to a char*, as in ((T*)((char*)base + y * pitch))[x]";
        return;
    }
    const Expr& site = *fault.address.site;
    std::vector<TextEdit>& edits = finding.fix.textEdits;
    const std::string name = step.pitch.empty() ? addPitchParameter(fault, step, edits) : step.pitch;
    const std::string right = step.rewritten(site, name.empty() ? "pitch" : name);
    finding.fix.text = (step.pitch.empty() ? "pass the pitch to the kernel, and use " : "use ") + right;
    if (!name.empty())
        edits.push_back(reading_.text.replace(site.span, right));
}

void AddressWatcher::explainSlices(const Fault& fault, Finding& finding) {
    const KnownBuffer& buffer = *fault.buffer;
    const std::int64_t step = fault.sliceStep, slicePitch = buffer.pitch * buffer.height;
    const std::string origin = step == buffer.rowBytes * buffer.height ? " (the rows without their padding)"
                               : step == buffer.pitch * buffer.depth   ? " (the pitch times the depth)"
                               : step % buffer.pitch == 0
                                   ? fmt::format(" ({})", counted(step / buffer.pitch, "row"))
                                   : "";
    finding.message += fmt::format(": the kernel puts slices {} bytes apart{}, but they lie {} apart", step,
                                   origin, slicePitch);
    finding.fix.text = sliceAdvice(buffer);
}

/// Returns the new parameter's name, or nothing where the edit would have to reach further than one launch.
std::string AddressWatcher::addPitchParameter(const Fault& fault, const RowStep& step,
                                              std::vector<TextEdit>& edits) const {
    const Function& kernel = site_.kernel;
    const Exprs& calls = reading_.program.calls;
    const SourceText& text = reading_.text;
    reading_.evaluator.spend(std::ssize(calls) / 16 + kernel.span.size() / 256);
    const auto launches = std::count_if(calls.begin(), calls.end(),
                                        [&](const Expr* call) { return (*call)[0].name == kernel.name; });
    std::string pitch = reading_.pitchInScope(*fault.buffer);
    for (const Operand& argument : site_.arguments) {
        const Expr& passed = uncast(*argument.expr);
        if (passed.kind == ExprKind::Member && passed.name == "ptr" && text.editable(&passed) &&
            reading_.bufferOf(argument.value.block) == fault.buffer && text[passed.span].ends_with("ptr"))
            pitch = std::string(text[{passed.span.begin, passed.span.end - 3}]) + "pitch";
    }
    if (launches != 1 || reading_.program.functionsByName.at(kernel.name).size() != 1 || pitch.empty() ||
        !kernel.span.contains(fault.address.site->span) || !text[kernel.parameterList].ends_with(')') ||
        kernel.parameters.empty() || kernel.parameters.back().value ||
        !text[site_.expr.span].ends_with(')') || !site_.expr.fillsSpan)
        return "";
    std::string name = "pitch";
    const Expr& base = uncast((*fault.address.site)[0]);
    if (pitched_.size() > 1 || text[kernel.span].find("pitch") != std::string_view::npos)
        name = std::string(base.kind == ExprKind::Name ? base.name : "row") + "Pitch";
    if (text[kernel.span].find(name) != std::string_view::npos || step.fromPitch)
        return "";
    edits.push_back(text.insert(kernel.parameterList.end - 1, ", size_t " + name));
    edits.push_back(text.insert(site_.expr.span.end - 1, ", " + pitch));
    return name;
}

void AddressWatcher::explainOtherwise(const Fault& fault, Finding& finding) const {
    const KnownBuffer& buffer = *fault.buffer;
    const std::string right = fmt::format("(({}*)((char*)base + y * pitch))[x]", fault.type->name);
    if (buffer.pitch > 0 && fault.type->is(TypeKind::Pointer)) {
        finding.message +=
            fmt::format(": the kernel takes {} for a table of row pointers, but it holds the rows themselves",
                        buffer.name);
        finding.fix.text =
            fmt::format("use (({0})((char*)base + y * pitch))[x], where base is a {0}", fault.type->name);
    } else if (const Expr* bound = fault.byteBound) {
        const SourceText& text = reading_.text;
        finding.message +=
            fmt::format(": the column runs up to {}, which is a row's {} bytes, but it counts elements, of "
                        "which a row has {}",
                        text.quote(bound->span), buffer.rowBytes, buffer.rowBytes / fault.type->size);
        const std::string limit = fmt::format("{} / sizeof({})", text.asFactor(*bound), fault.type->name);
        finding.fix.text = "stop at " + limit;
        if (text.editable(bound))
            finding.fix.textEdits = {text.replace(bound->span, limit)};
    } else if (buffer.pitch > 0 && buffer.pitch != buffer.rowBytes && !fault.address.pitchOf &&
               fault.address.number > 0) {
        finding.message +=
            fmt::format(": the address does not use the pitch, so rows are in effect {} bytes apart, not {}",
                        buffer.rowBytes, buffer.pitch);
        finding.fix.text = "work out x and y, and use " + right;
    } else if (fault.lands == Lands::Misaligned || fault.lands == Lands::InsideElement) {
        finding.fix.text = "add only the rows in bytes, and index the columns in elements: " + right;
    } else if (fault.lands == Lands::InPadding) {
        const std::int64_t size =
            std::max<std::int64_t>(buffer.element ? buffer.element->size : fault.type->size, 1);
        finding.message += fmt::format(": that is column {}, and a row has {}",
                                       fault.address.number % buffer.pitch / size, buffer.rowBytes / size);
        finding.fix.text = fmt::format("keep the column below {}: guard the threads that the grid rounds up "
                                       "to, and the neighbours at the edge",
                                       buffer.rowBytes / size);
    } else if (buffer.pitch > 0 && buffer.depth == 1) {
        if (fault.address.number >= 0)
            finding.message += fmt::format(": that is row {}, and there are {}",
                                           fault.address.number / buffer.pitch, buffer.height);
        finding.fix.text = fmt::format("keep y from 0 to {} and x inside its row: guard the threads that the "
                                       "grid rounds up to, and the neighbours at the edge",
                                       buffer.height - 1);
    } else if (buffer.pitch > 0) {
        finding.message +=
            fmt::format(", which hold {} of {}, {} bytes apart", counted(buffer.depth, "slice"),
                        counted(buffer.height, "row"), buffer.pitch);
        finding.fix.text = fmt::format("keep y below {0} and z below {1}; row y of slice z starts at "
                                       "(char*)base + (z * {0} + y) * pitch",
                                       buffer.height, buffer.depth);
    } else {
        const std::int64_t size = std::max<std::int64_t>(fault.type->size, 1);
        finding.message +=
            fmt::format(": that is element {} of {}", fault.address.number / size, *buffer.size / size);
        finding.fix.text =
            "guard the threads that fall outside the data, or allocate as many bytes as the kernel uses";
    }
}

} // namespace pitchlens::source
