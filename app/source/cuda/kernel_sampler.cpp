#include "app/source/cuda/kernel_sampler.h"

#include "app/source/cuda/address_watcher.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

constexpr std::string_view axisNames[] = {"x", "y", "z"};

/// Picks threads by their position in the whole grid: the first, its neighbours, the last that passes the
/// kernel's guard on each axis, the corners that those make, the very last, and a few in between.
class ThreadPicker {
public:
    ThreadPicker(Reading& reading, const LaunchSite& site, AddressWatcher& watcher)
        : evaluator_(reading.evaluator), site_(site), watcher_(watcher),
          templateArguments_(evaluator_.templateArgumentsOf(site.expr[0].operands)) {
        for (int axis = 0; axis < 3; ++axis)
            last_[axis] = site.launch.grid[axis] * site.launch.block[axis] - 1;
        evaluator_.setThreadVariable(Evaluator::ThreadVariable::GridDim, site.launch.grid);
        evaluator_.setThreadVariable(Evaluator::ThreadVariable::BlockDim, site.launch.block);
    }

    void sample() {
        Dim3 first{};
        // A stencil leaves out the border.
        for (const std::int64_t inset : {0, 1, 4, 16}) {
            first = {inset, inset, inset};
            if (works(first))
                break;
        }
        Dim3 far = first;
        for (int axis = 0; axis < 3; ++axis) {
            works(along(first, axis, first[axis] + 1));
            works(along(first, axis, first[axis] + site_.launch.block[axis]));
        }
        startOfSecondRows(first);
        for (int axis = 0; axis < 3; ++axis)
            far[axis] = lastWorking(first, axis);
        for (int corner = 0; corner < 8; ++corner)
            works({(corner & 1 ? far : first)[0], (corner & 2 ? far : first)[1],
                   (corner & 4 ? far : first)[2]});
        works(last_);
        for (const std::int64_t seventh : {1, 3, 5})
            works({far[0] * seventh / 7, far[1] * (seventh * 3 % 7) / 7, far[2] * (seventh * 5 % 7) / 7});
    }

private:
    static Dim3 along(Dim3 position, int axis, std::int64_t to) {
        position[axis] = to;
        return position;
    }

    /// In a flat grid, the thread after a row's last is the first to go wrong.
    void startOfSecondRows(const Dim3& first) {
        for (const KnownBuffer* buffer : watcher_.pitchedBuffers()) {
            if (buffer->element && buffer->element->size > 0)
                works(along(first, 0, buffer->rowBytes / buffer->element->size));
        }
    }

    /// The block comes first and then the thread in it, since a kernel may use the two for different axes.
    std::int64_t lastWorking(const Dim3& first, int axis) {
        const std::int64_t block = site_.launch.block[axis];
        std::int64_t at = std::min(first[axis], last_[axis]);
        for (const std::int64_t step : {block, std::int64_t{1}}) {
            std::int64_t low = 0, high = step == block ? (last_[axis] - at) / block : block - 1 - at % block;
            if (works(along(first, axis, at + high * step)))
                low = high;
            while (high - low > 1) {
                const std::int64_t middle = low + (high - low) / 2;
                (works(along(first, axis, at + middle * step)) ? low : high) = middle;
            }
            at += low * step;
        }
        return at;
    }

    /// Runs a thread, unless it has run. Returns whether it touched a buffer.
    bool works(Dim3 position) {
        Thread thread;
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = std::min(position[axis], last_[axis]);
            thread.block[axis] = position[axis] / site_.launch.block[axis];
            thread.index[axis] = position[axis] % site_.launch.block[axis];
        }
        const auto [entry, isNew] = ran_.try_emplace(position);
        if (isNew) {
            evaluator_.setThreadVariable(Evaluator::ThreadVariable::BlockIdx, thread.block);
            evaluator_.setThreadVariable(Evaluator::ThreadVariable::ThreadIdx, thread.index);
            watcher_.begin(thread);
            evaluator_.runThread(site_.kernel, site_.arguments, templateArguments_, watcher_);
            watcher_.end();
            entry->second = watcher_.touchedBuffer();
        }
        return entry->second;
    }

    Evaluator& evaluator_;
    const LaunchSite& site_;
    AddressWatcher& watcher_;
    TemplateArguments templateArguments_;
    Dim3 last_{};
    std::map<Dim3, bool> ran_;
};

} // namespace

KernelSampler::Shape KernelSampler::shapeOf(const Datum& value) {
    const Type* dim3 = evaluator_.typeNamed("dim3");
    const Place place = evaluator_.temporary(dim3 ? dim3 : evaluator_.types.unknown);
    evaluator_.put(place, value);
    Shape shape{.missing = value.missing};
    for (int axis = 0; axis < 3; ++axis) {
        const Datum size = evaluator_.read(evaluator_.memberOf(place, axisNames[axis]));
        shape.size[axis] = size.isInteger() ? static_cast<std::uint32_t>(size.number) : 0;
        shape.known = shape.known && size.isInteger();
        shape.fromPitch = shape.fromPitch || size.pitchOf;
        shape.missing = evaluator_.missing.both(shape.missing, size.missing);
    }
    return shape;
}

bool KernelSampler::withinLimits(const Expr& expr, const Launch& launch, StepIndex step) {
    const auto& [x, y, z] = launch.block;
    constexpr std::int64_t blockThreads = 1024, blockDepth = 64, gridWidth = 2147483647, gridHeight = 65535;
    const bool blockFits = std::max(x, y) <= blockThreads && z <= blockDepth && x * y * z <= blockThreads;
    if (blockFits && launch.grid[0] <= gridWidth && std::max(launch.grid[1], launch.grid[2]) <= gridHeight)
        return true;
    if (!reading_.blamed.insert(&expr).second)
        return false;
    const Dim3& size = blockFits ? launch.grid : launch.block;
    Finding finding{FindingId::Limit,
                    Severity::Error,
                    fmt::format("{} never runs: its {} is {} x {} x {}, and {}", launch.kernel,
                                blockFits ? "grid" : "block", size[0], size[1], size[2],
                                blockFits ? "a grid has at most 2147483647 x 65535 x 65535 blocks"
                                          : "a block has at most 1024 threads, and 64 in z"),
                    {blockFits
                         ? "use larger blocks, or loop in the kernel"
                         : "use smaller blocks and more of them; the grid comes first in <<<grid, block>>>"},
                    step};
    finding.place = reading_.text.place(expr[blockFits ? 1 : 2].span);
    reading_.findings.push_back(std::move(finding));
    return false;
}

bool KernelSampler::worthSampling(const Expr& expr, const Launch& launch) {
    constexpr std::size_t few = 4, most = 8;
    std::vector<const Launch*>& earlier = sampled_[&expr];
    const bool repeats = std::any_of(earlier.begin(), earlier.end(), [&](const Launch* other) {
        return other->grid == launch.grid && other->block == launch.block &&
               std::equal(other->arguments.begin(), other->arguments.end(), launch.arguments.begin(),
                          launch.arguments.end(), [](auto& a, auto& b) { return a.value == b.value; });
    });
    if (repeats || earlier.size() >= (evaluator_.inLastRound() ? most : few))
        return false;
    earlier.push_back(&launch);
    return true;
}

void KernelSampler::launch(const Expr& expr, const Datum& gridValue, const Datum& blockValue,
                           const Operands& arguments) {
    const Shape grid = shapeOf(gridValue), block = shapeOf(blockValue);
    const Function* kernel = evaluator_.chooseFunction(expr[0].name, arguments);
    auto launch = std::make_shared<Launch>(Launch{std::string(expr[0].name), grid.size, block.size});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        Datum value = arguments[i].value;
        if (value.is == Is::Object)
            value = evaluator_.read(evaluator_.memberOf(evaluator_.placeOf(arguments[i]), "ptr"));
        const KnownBuffer* buffer = value.is == Is::Pointer ? reading_.bufferOf(value.block) : nullptr;
        launch->arguments.push_back(
            {kernel && i < kernel->parameters.size() ? std::string(kernel->parameters[i].name) : "",
             buffer              ? Value::pointer(buffer->name, Bytes(value.number))
             : value.isInteger() ? Value::of(value.number)
                                 : Value::unknown()});
    }
    const StepIndex step = reading_.add(
        {.call = Call::Launch, .place = reading_.text.place(expr.span), .launch = launch}, {&expr});
    evaluator_.noteEvent();
    if (!withinLimits(expr, *launch, step) || !worthSampling(expr, *launch))
        return;
    const auto omit = [&](const std::string& why) {
        evaluator_.omit(expr.span, fmt::format("{}: {}", launch->kernel, why));
    };
    const auto empty = [](const Shape& shape) {
        return *std::min_element(shape.size.begin(), shape.size.end()) < 1;
    };
    if (!kernel) {
        omit("its code is not here, or has namesakes, so its addresses are not checked");
    } else if (!grid.known || !block.known) {
        const std::string ask = reading_.askFor(evaluator_.missing.both(grid.missing, block.missing));
        omit(ask.empty() ? "the size of its grid or block is not known" : ask);
    } else if (empty(grid) || empty(block)) {
        omit("its grid or block is empty, so no thread runs");
    } else {
        const LaunchSite site{expr, *kernel, arguments, *launch, step, grid.fromPitch || block.fromPitch};
        AddressWatcher watcher(reading_, site);
        ThreadPicker(reading_, site, watcher).sample();
        watcher.report();
    }
}

} // namespace pitchlens::source
