#include "app/source/cuda/address_watcher.h"

#include "app/source/cuda/slice_step.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {

void AddressWatcher::begin(const Thread& thread) {
    thread_ = thread;
    touched_ = false;
    lastByteBound_ = {};
    boundedByPitch_ = site_.sizedByPitch;
}

/// A thread that stores into the padding does no harm there, and people leave out the guard for that reason.
/// One that only loads from it puts garbage into real results.
void AddressWatcher::end() {
    const bool stores =
        std::any_of(pastLastColumn_.begin(), pastLastColumn_.end(), [](auto& f) { return f.write; });
    for (Fault& fault : std::exchange(pastLastColumn_, {})) {
        fault.lands = stores ? Lands::Overhangs : fault.lands;
        keep(fault);
    }
}

bool AddressWatcher::indexed(const Expr& site, const Datum& pointer, const Datum& index) {
    const KnownBuffer* buffer = reading_.bufferOf(pointer.block);
    if (!buffer || buffer->pitch == 0)
        return false;
    const bool stepsAlone =
        site.kind == ExprKind::Assign || (pointer.varies && !index.varies && index.number < 0);
    if (!index.varies && !index.pitchOf && !stepsAlone)
        return false;
    const auto [entry, isNew] = rowSteps_.try_emplace({&site, buffer});
    if (isNew)
        entry->second = wrongRowStep(reading_, *buffer, site, pointer, stepsAlone);
    return entry->second.has_value();
}

void AddressWatcher::compared(const Expr& site, const Datum& a, const Datum& b) {
    // A kernel whose bound comes from the pitch means to cover the padding.
    boundedByPitch_ = boundedByPitch_ || (a.varies && b.pitchOf) || (b.varies && a.pitchOf);
    if (a.varies && b.unit && !b.varies && site.operands.size() == 2)
        lastByteBound_ = {&site[1], a.number, b.number};
    // An index that wraps can fail a 64-bit guard, and then the thread does nothing at all.
    constexpr std::int64_t beyondInt = std::int64_t{1} << 31;
    if (a.isInteger() && b.isInteger() && a.overflowed() && a.varies && a.number < 0 &&
        a.exact >= beyondInt && a.exact < b.number && !reading_.evaluator.inDoubt())
        keep({Lands::Overflowed, thread_, a});
}

void AddressWatcher::accessed(const Place& place, const Expr& expr, bool write) {
    Evaluator& evaluator = reading_.evaluator;
    const Datum& address = place.address;
    const Block* block = address.isAddress() ? evaluator.store.find(address.block) : nullptr;
    if ((block && !block->heap) || expr.builtIn() || evaluator.muted() ||
        (!block && expr.kind == ExprKind::Member))
        return;
    const KnownBuffer* buffer = reading_.bufferOf(address.block);
    touched_ = true;
    if (block && !block->heap->mayBeManaged && (!buffer || buffer->pageable)) {
        if (!evaluator.madeByThread(*block) && !evaluator.inDoubt() && !reading_.device.pageableAccess)
            keep({Lands::OnHost, thread_, address, place.type, &expr, nullptr, write});
    } else if (address.is != Is::Pointer || address.roughOffset || !buffer || !buffer->size ||
               !place.type->sized || evaluator.inDoubt()) {
        skip(expr, address);
    } else {
        observe({judge(*buffer, address, place.type), thread_, address, place.type, &expr, buffer, write});
    }
}

void AddressWatcher::observe(Fault fault) {
    const KnownBuffer& buffer = *fault.buffer;
    const std::int64_t offset = fault.address.number, size = fault.type->size;
    reading_.judgedAnAddress = true;
    if (buffer.pitch == 0) {
        keep(fault);
        return;
    }
    pitched_.insert(&buffer);
    if (buffer.depth > 1 && offset >= 0 && offset <= Types::largest) {
        Visits& visits = visits_[{fault.expr->span, &buffer}];
        visits.offsets.insert(offset);
        if (offset == *visits.offsets.rbegin())
            visits.furthest = fault;
    }
    // `v[i].w` is part of a wide access, which may run on into the padding if it starts in the row.
    if (fault.lands == Lands::InPadding && fault.expr->kind == ExprKind::Member) {
        const Datum whole = reading_.evaluator.preview((*fault.expr)[0]);
        if (whole.is == Is::Object && whole.block == fault.address.block &&
            whole.number % buffer.pitch < buffer.rowBytes)
            return;
    }
    const auto [bound, column, bytes] = lastByteBound_;
    if (bound && bytes == buffer.rowBytes && column < bytes && size > 1 && column >= bytes / size &&
        offset >= 0 &&
        offset % buffer.pitch == static_cast<std::int64_t>(std::uint64_t(column) * size % buffer.pitch))
        fault.byteBound = bound;
    if (fault.lands == Lands::InPadding && fault.address.pitchOf && !fault.address.site && !fault.byteBound)
        pastLastColumn_.push_back(fault);
    else
        keep(fault);
}

AddressWatcher::Lands AddressWatcher::judge(const KnownBuffer& buffer, const Datum& address,
                                            const Type* type) const {
    const auto inside = [&](std::int64_t offset) {
        return offset >= 0 && offset <= *buffer.size - type->size;
    };
    // A negative index that became unsigned is no overflow: wider arithmetic would not mend it.
    if (address.overflowed() && address.overflow->op != Op::Subtract && inside(address.exact))
        return Lands::Overflowed;
    if (!inside(address.number))
        return Lands::Outside;
    if (address.number % type->alignment != 0)
        return Lands::Misaligned;
    if (buffer.pitch == 0 || boundedByPitch_)
        return Lands::Well;
    // Planar YUV keeps its half-width chroma rows at half the pitch.
    const auto step = rowSteps_.find({address.site, &buffer});
    if (type->size == 1 && step != rowSteps_.end() && step->second && step->second->fromPitch &&
        step->second->distance * 2 == buffer.pitch && (!buffer.element || buffer.element->size <= 1) &&
        address.number % step->second->distance * 2 < buffer.rowBytes)
        return Lands::Well;
    // A wide load that starts in the row may run on into the padding, as a vectorised kernel's last does.
    const std::int64_t inRow = address.number % buffer.pitch;
    if (inRow >= buffer.rowBytes)
        return Lands::InPadding;
    const bool wholeElement = buffer.element == type && type->size > 0;
    return wholeElement && inRow % type->size != 0 ? Lands::InsideElement : Lands::Well;
}

void AddressWatcher::keep(const Fault& fault) {
    if (fault.lands == Lands::Well)
        return;
    const Expr* culprit = fault.lands == Lands::Overflowed ? fault.address.overflow
                          : fault.address.site             ? fault.address.site
                                                           : fault.expr;
    auto& [blamed, worst] = faults_[culprit->span];
    if (fault.lands > worst.lands)
        std::tie(blamed, worst) = std::pair(culprit, fault);
}

/// One entry stands for the whole launch.
void AddressWatcher::skip(const Expr& expr, const Datum& address) {
    Evaluator& evaluator = reading_.evaluator;
    if (evaluator.omissions.contains(site_.expr.span))
        return;
    const KnownBuffer* buffer = reading_.bufferOf(address.block);
    const Missing names =
        buffer ? evaluator.missing.both(address.missing, evaluator.doubtedNames()) : Missing();
    std::string why = reading_.askFor(names);
    if (why.empty()) {
        why = !buffer         ? "its pointer is not known"
              : !buffer->size ? "the size of " + buffer->name + " is not known"
                              : "it depends on values that are known only when the program runs";
    }
    evaluator.omit(site_.expr.span,
                   fmt::format("{}: {} on line {} is not checked, as {}", site_.launch.kernel,
                               reading_.text.quote(expr.span), reading_.text.place(expr.span).line, why));
}

void AddressWatcher::findWrongSliceSteps() {
    for (const auto& [key, visits] : visits_) {
        Fault fault = visits.furthest;
        const auto step = wrongSliceStep(*fault.buffer, visits.offsets);
        // One whose stride has a name is explained better by that.
        const auto named = rowSteps_.find({fault.address.site, fault.buffer});
        if (!step || fault.address.overflowed() ||
            (named != rowSteps_.end() && named->second && named->second->overSlices))
            continue;
        fault.sliceStep = *step;
        fault.lands = std::max(fault.lands, Lands::InPadding);
        const Expr* culprit = fault.address.site ? fault.address.site : fault.expr;
        faults_[culprit->span] = {culprit, fault};
    }
}

void AddressWatcher::report() {
    findWrongSliceSteps();
    std::set<std::pair<int, std::string>> said;
    for (const auto& [span, entry] : faults_) {
        // `row[x] = 2 * row[x]` is one fault, unless each needs an edit of its own.
        const bool repeats = !said.emplace(reading_.text.place(span).line, reading_.text.quote(span)).second;
        if (!reading_.blamed.insert(entry.first).second || (repeats && !entry.second.address.site))
            continue;
        reading_.findings.push_back(describe(entry.second));
        reading_.findings.back().step = site_.step;
    }
}

} // namespace pitchlens::source
