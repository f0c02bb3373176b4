#include "app/commands/commands.h"
#include "app/commands/input_options.h"
#include "app/commands/look_options.h"
#include "app/examples/examples.h"
#include "app/window/save_png.h"
#include "gpu/layout/parse.h"
#include "widgets/qt_text.h"
#include "widgets/sight_text.h"
#include "widgets/views/overlay.h"
#include "widgets/views/picture.h"

#include <QFontMetrics>
#include <QGuiApplication>
#include <QLoggingCategory>

#include <fmt/format.h>

#include <future>

namespace pitchlens {
namespace {

QSize parseSize(const std::string& text) {
    const Extent size = parseExtent(text);
    if (size.depth != 1 || lesser(size.width, size.height) < minPictureSide ||
        greater(size.width, size.height) > maxPictureSide)
        throw Error(fmt::format("\"{}\" is not a size such as 1280x900, each side {} to {} pixels", text,
                                minPictureSide, maxPictureSide));
    return {static_cast<int>(size.width), static_cast<int>(size.height)};
}

/// Text needs an application object. This platform needs no display.
std::unique_ptr<QGuiApplication> startWithFonts() {
    static int argc = 3;
    static char name[] = "pitchlens", flag[] = "-platform", platform[] = "offscreen";
    static char* argv[] = {name, flag, platform, nullptr};
    // Qt warns of a missing XDG_RUNTIME_DIR and the like, none of which a picture needs.
    QLoggingCategory::setFilterRules("default.warning=false");
    auto application = std::make_unique<QGuiApplication>(argc, argv);
    QFontMetrics(overlay::font()).height();
    return application;
}

class ShotCommand final : public Command {
public:
    void declare(Options& options) override {
        std::vector<std::string> views = viewNames();
        views.emplace_back("all");
        options.add("-o,--output", "OUT.png", "The picture to write", into(output_),
                    Options::Count::Required);
        options.add("--view", fmt::format("{}", fmt::join(views, "|")), "What to draw (default: xy)",
                    into(view_, [views](const std::string& text) { return views[indexAmong(text, views)]; }));
        options.add("--size", "WxH", "Pixels, caption and legend included (default: 1280x900)",
                    into(request_.size, parseSize));
        options.add("--caption", "TEXT", "The words under the picture (default: name, layout and counts)",
                    into(caption_));
        options.flag("--no-legend", "Leave the legend out", noLegend_);
        options.add("--frame", "N", "The frame, from 0", into(frame_, parseInteger));
        look_.declare(options);
        inputs_.declare(options, "A volume");
    }

    int run() override {
        Progress progress;
        const Inputs inputs = inputs_.open(progress);
        request_.views = viewsNamed(view_);
        qputenv("QT_QPA_PLATFORMTHEME", "");
        // Finding the fonts takes as long as all the rest for a small file.
        std::future<Sight> reading = std::async(std::launch::async, [&] {
            const SharedInspection seen = inspect(specimenOf(inputs, frame_, inputs_.tolerance), progress);
            return Sight{seen, inputs.actual.spacing, firstLook(*seen)};
        });
        const auto application = startWithFonts();
        Sight sight = reading.get();
        if (inputs_.example)
            sight.look.reading.readAs = inputs_.example->readAs;
        look_.applyTo(sight, *request_.views.front(), request_.size);
        request_.caption = caption_ ? qt(*caption_) : captionFor(sight, qt(inputs.name()));
        request_.legend = !noLegend_;

        const QImage picture = drawPicture(sight, request_, progress);
        inputs.actual.bytes->verify();
        savePng(picture, output_, inputs);
        return Clean;
    }

private:
    SharedInspection inspect(const Specimen& specimen, Progress& progress) const {
        // Up to this size, the CPU has cast its rays before CUDA has started.
        const bool rays = view_ == "3d" || view_ == "all";
        const bool heavy = rays && specimen.actual.layout.extent().voxels() > 100'000'000;
        auto inspection = std::make_shared<Inspection>(prepare(specimen, inputs_.backend,
                                                               heavy ? Workload::Repeated : Workload::OnePass,
                                                               Use::Texture, progress));
        warnIfNotCuda(inputs_.backend, inspection->whyNotCuda);
        // One slice of one volume is drawn without reading the rest.
        const bool oneSlice = view_ == "xy" || view_ == "xz" || view_ == "yz";
        if (!oneSlice || specimen.expected || specimen.actual.layout.voxelBytes() < Bytes(64 << 20))
            measure(*inspection, progress);
        if (!oneSlice)
            summarise(*inspection, progress);
        if (rays)
            mapBricks(*inspection, progress);
        return inspection;
    }

    InputOptions inputs_;
    LookOptions look_;
    PictureRequest request_;
    std::filesystem::path output_;
    std::string view_ = "xy";
    std::optional<std::string> caption_;
    std::int64_t frame_ = 0;
    bool noLegend_ = false;
};

} // namespace

std::unique_ptr<Command> shotCommand() {
    return std::make_unique<ShotCommand>();
}

} // namespace pitchlens
