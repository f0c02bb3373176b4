#include "app/window/document.h"

#include "app/formats/size_fit.h"
#include "app/window/files/remembered_layouts.h"
#include "gpu/inspect/value_range.h"

#include <malloc.h>

namespace pitchlens {
namespace {

void relayout(VolumeFile& file, const LayoutSpec& spec) {
    file.layout = Layout(spec);
    file.origin = LayoutOrigin::Stated;
    const Layout& now = file.layout;
    file.stated = {now.extent(), now.type(), now.endian(), now.offset(), now.pitch(), now.slicePitch()};
    checkSize(file);
}

VolumeFile reopened(const VolumeFile& file, Progress& progress) {
    if (file.path.empty())
        return file;
    if (file.origin == LayoutOrigin::Guess)
        return openVolume(file.path, {}, Misfit::Accept, progress, WhenUnknown::Guess);
    // A header speaks for itself again, since the new file may have another shape.
    VolumeFile again = openVolume(
        file.path, file.origin == LayoutOrigin::Header ? file.stated : file.stated.over(file.layout.spec()),
        Misfit::Accept, progress);
    again.origin = file.origin;
    return again;
}

/// A layout that claims far more than the file has is being typed, or is wrong. It is drawn, but not loaded.
bool worthLoading(const HostVolume& volume) {
    return volume.layout.paddedEnd() <= volume.bytes->size() * 8 + Bytes(64 << 20);
}

} // namespace

/// Inputs that can be drawn, though nothing of them is loaded yet.
struct Document::Glance {
    Inputs inputs;
    std::int64_t frame = 0;
    QString whyNotCompared;
    SharedInspection inspection;
    Look look;
};

Document::Document(ViewState& state, BackendChoice backend) : state_(state), backend_(backend) {
    // By default glibc raises these as large blocks come and go, until each thread's heap keeps up to 64 MB.
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    for (const BackgroundJob* job : {&opener_, &loader_}) {
        connect(job, &BackgroundJob::failed, this, &Document::failed);
        connect(job, &BackgroundJob::busyChanged, this, &Document::busyChanged);
    }
}

const VolumeFile* Document::file(Role role) const {
    if (!inputs_)
        return nullptr;
    return role == Role::Actual ? &inputs_->actual : inputs_->expected ? &*inputs_->expected : nullptr;
}

void Document::show(Source source, Keep keep, std::function<void(Look&)> adjust) {
    openingOther_ = keep == Keep::Nothing;
    askAgain_ = openingOther_ ? [=, this] { show(source, keep, adjust); } : std::function<void()>();
    opener_.start(
        [this, source = std::move(source), keep, adjust = std::move(adjust), tolerance = tolerance_,
         frame = keep == Keep::View ? frame_ : 0](Progress& progress, const BackgroundJob::Deliver& deliver) {
            progress.begin("Opening", 0);
            Glance result{source(progress)};
            result.frame = lesser(frame, result.inputs.actual.frames - 1);
            try {
                result.inspection =
                    std::make_shared<Inspection>(glance(specimenOf(result.inputs, result.frame, tolerance)));
            } catch (const Error& error) {
                result.whyNotCompared = QString::fromUtf8(error.what());
                result.inspection =
                    std::make_shared<Inspection>(glance({result.inputs.actual.frame(result.frame)}));
            }
            result.look = firstLook(*result.inspection);
            deliver([this, result = std::move(result), keep, adjust] { adopt(result, keep, adjust); });
        });
}

void Document::adopt(const Glance& glance, Keep keep, const std::function<void(Look&)>& adjust) {
    const bool fresh = keep == Keep::Nothing || !state_.hasVolume();
    const Layout next = glance.inspection->layout(), last = fresh ? next : state_.sight().layout();
    const bool otherValues = fresh || last.type() != next.type() || last.endian() != next.endian() ||
                             (last.offset() - next.offset()) % next.type().size() != Bytes(0);
    Look look = fresh ? glance.look : state_.look();
    look.colouring.differenceWindow = glance.look.colouring.differenceWindow;
    if (otherValues) {
        look.colouring.window = glance.look.colouring.window;
        look.colouring.channel = glance.look.colouring.channel;
    }
    if (last.extent() != next.extent()) {
        look.cursor = glance.look.cursor;
        look.reading.readAs.reset();
    }
    if (adjust)
        adjust(look);

    askAgain_ = nullptr;
    frame_ = glance.frame;
    whyNotCompared_ = glance.whyNotCompared;
    replace(glance.inputs, glance.inspection, fresh ? glance.inputs.actual.spacing : state_.sight().spacing,
            look);
    load(glance.inspection->specimen, look.colouring.window == glance.look.colouring.window);
    if (fresh)
        emit opened();
}

// Unmapping gigabytes takes long, and cudaFree waits for the device, so another thread does both.
void Document::replace(std::optional<Inputs> inputs, SharedInspection inspection, Spacing spacing,
                       const Look& look) {
    auto old = std::pair(std::exchange(inputs_, std::move(inputs)), state_.sight().inspection);
    state_.show(std::move(inspection), spacing, look);
    emit changed(); // Others let go first, so that none of them is the last.
    released_ =
        std::async(std::launch::async, [old = std::move(old), earlier = std::move(released_)]() mutable {
            old = {};
            malloc_trim(0); // Or each thread's heap would stay as large as it ever was.
            if (earlier.valid())
                std::exchange(earlier, {}).wait();
        });
}

void Document::load(const Specimen& specimen, bool refit) {
    if (!worthLoading(specimen.actual))
        return loader_.cancel();
    loader_.start(
        [this, specimen, refit, backend = backend_, released = released_,
         first = state_.look().colouring](Progress& progress, const BackgroundJob::Deliver& deliver) {
            released.wait(); // The card may have room for only one of them.
            auto inspection = std::make_shared<Inspection>(inspectFully(specimen, backend, progress));
            // The first windows came from a sample, which may have missed everything that is not background.
            const ValueWindow window = fittingWindow(*inspection, first.channel),
                              difference = differenceWindow(*inspection);
            deliver([=, this] {
                Look look = state_.look();
                if (refit && look.colouring.window == first.window)
                    look.colouring.window = window;
                look.colouring.differenceWindow = difference;
                state_.show(inspection, state_.sight().spacing, look);
                emit measured();
            });
        });
}

void Document::refresh() {
    if (const auto again = askAgain_; again && opener_.busy())
        again();
    else if (inputs_)
        show([inputs = *inputs_](Progress&) { return inputs; }, Keep::View);
}

void Document::open(const FileRequest& actual, const std::optional<FileRequest>& expected) {
    show([=](Progress& progress) {
        const LayoutSpec spec = statedOrRemembered(actual.path, actual.spec);
        if (expected)
            return openPair(actual.path, spec, expected->path,
                            statedOrRemembered(expected->path, expected->spec), Misfit::Accept, progress);
        return Inputs{openVolume(actual.path, spec, Misfit::Accept, progress, WhenUnknown::Guess)};
    });
}

void Document::compareWith(const FileRequest& expected) {
    if (!inputs_)
        return open(expected);
    show(
        [expected, inputs = *inputs_](Progress& progress) mutable {
            inputs.example.clear();
            inputs.expected = openCounterpart(expected.path, statedOrRemembered(expected.path, expected.spec),
                                              inputs.actual.layout, Misfit::Accept, progress);
            return inputs;
        },
        Keep::View);
}

void Document::stopComparing() {
    if (!inputs_)
        return;
    inputs_->expected.reset();
    inputs_->example.clear();
    refresh();
}

void Document::reload() {
    if (!inputs_ || (openingOther_ && askAgain_ && opener_.busy()))
        return;
    show(
        [inputs = *inputs_](Progress& progress) mutable {
            inputs.actual = reopened(inputs.actual, progress);
            if (inputs.expected)
                inputs.expected = reopened(*inputs.expected, progress);
            return inputs;
        },
        Keep::View);
    askAgain_ = [this] { reload(); };
}

void Document::close() {
    cancel();
    whyNotCompared_.clear();
    replace({}, nullptr, {}, {});
}

void Document::setLayout(Role role, const LayoutSpec& spec) {
    if (!file(role))
        return;
    Inputs next = *inputs_;
    const Layout before = next.actual.layout;
    relayout(role == Role::Actual ? next.actual : *next.expected, spec);
    const Layout& after = next.actual.layout;
    const bool reshaped =
        after.extent() != before.extent() || after.type().channels != before.type().channels;
    if (auto& other = next.expected; reshaped && other && other->origin != LayoutOrigin::Header &&
                                     other->layout.extent() == before.extent())
        relayout(*other, {after.extent(), ElementType{other->layout.type().scalar, after.type().channels},
                          other->layout.endian(), other->layout.offset()});
    next.example.clear();
    inputs_ = std::move(next);
    refresh();
}

void Document::setFrame(std::int64_t frame) {
    frame_ = greater<std::int64_t>(frame, 0);
    refresh();
}

void Document::setTolerance(const Tolerance& tolerance) {
    tolerance_ = tolerance;
    refresh();
}

void Document::setBackend(BackendChoice backend) {
    backend_ = backend;
    refresh();
}

void Document::cancel() {
    opener_.cancel();
    loader_.cancel();
}

} // namespace pitchlens
