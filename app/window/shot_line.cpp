#include "app/window/shot_line.h"

#include "app/examples/examples.h"
#include "gpu/backend/address_modes.h"
#include "gpu/layout/parse.h"
#include "widgets/colour_maps.h"
#include "widgets/qt_text.h"
#include "widgets/views/slice_view.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace pitchlens {
namespace {

class Arguments {
public:
    /// With "=", so that a negative value is not taken for a flag.
    template <class... Values>
    void add(bool wanted, std::string_view flag, const Values&... values) {
        QStringList texts{qformat("{}", values)...};
        if (wanted)
            words << qformat("--{}", flag) + (texts.isEmpty() ? "" : "=" + texts.join(','));
    }

    void addFile(const VolumeFile& file, std::string_view prefix) {
        words << qt(std::filesystem::absolute(file.path).string());
        const LayoutSpec spec =
            file.origin == LayoutOrigin::Header ? file.stated : file.stated.over(file.layout.spec());
        words << qt(flagsFor(spec, prefix)).split(' ', Qt::SkipEmptyParts);
    }

    QStringList words{"shot"};
};

void addInputs(Arguments& line, const Document& document) {
    const Inputs& inputs = *document.inputs();
    if (!inputs.example.empty()) {
        line.add(true, "example", inputs.example);
    } else if (inputs.actual.path.empty() || (inputs.expected && inputs.expected->path.empty())) {
        throw Error("no command can draw this volume, since it is in no file: export it first");
    } else {
        line.addFile(inputs.actual, inputs.expected ? "actual-" : "");
        line.add(inputs.expected.has_value(), "expected");
        if (inputs.expected)
            line.addFile(*inputs.expected, "expected-");
    }
    const auto [absolute, relative, ulps] = document.tolerance();
    line.add(absolute > 0, "atol", absolute);
    line.add(relative > 0, "rtol", relative);
    line.add(ulps > 0, "ulp", ulps);
    line.add(document.frame() > 0, "frame", document.frame());
}

void addColours(Arguments& line, const Sight& sight) {
    const Colouring& colouring = sight.look.colouring;
    const Shading shading = sight.shading();
    line.add(sight.layout().type().channels > 1, "channel",
             shading.channel == Shading::asRgb ? "rgb" : std::to_string(shading.channel));
    line.add(true, "window", shading.window.low, shading.window.high);
    line.add(colouring.map != ColourMapId::Grey, "colours",
             colourMapNames()[static_cast<int>(colouring.map)]);
    line.add(shading.shown != Shown::Actual, "show",
             shading.shown == Shown::Expected ? "expected" : "difference");
    line.add(!colouring.highlight, "no-highlight");
}

void addReading(Arguments& line, const Sight& sight, const Inputs& inputs) {
    const Reading& reading = sight.look.reading;
    line.add(reading.space == Space::Pitched, "memory", "pitched");
    if (const auto& readAs = reading.readAs) {
        line.add(true, "read-pitch", readAs->pitch);
        line.add(true, "read-height", readAs->sliceHeight);
    } else if (!inputs.example.empty() && exampleNamed(inputs.example).readAs) {
        // Left alone, the example would bring its own wrong pitch.
        line.add(true, "read-pitch", sight.addressing().space.pitch());
    }
    if (!sight.sampling())
        return;
    const auto& [linear, address, border, normalizedCoords, normalizedRead] = reading.sampler;
    line.add(true, "filter", linear ? "linear" : "point");
    line.add(true, "address", lowerCase(name(address[0])), lowerCase(name(address[1])),
             lowerCase(name(address[2])));
    line.add(true, "border", border[0], border[1], border[2], border[3]);
    line.add(true, "read", normalizedRead ? "normalized" : "element");
    line.add(normalizedCoords, "normalized");
    line.add(reading.compareFetches.has_value(), "compare",
             reading.compareFetches == FetchPoint::Centre ? "centre" : "corner");
}

void addOrbit(Arguments& line, const Orbit& orbit) {
    line.add(orbit.mode == RayMode::Maximum, "mode", "maximum");
    line.add(orbit.opacity != Orbit{}.opacity, "opacity", orbit.opacity);
    line.add(true, "turn", orbit.turn);
    line.add(true, "tilt", orbit.tilt);
    if (const auto& box = orbit.clip)
        line.add(true, "clip", box->pos.x, box->pos.y,
                 fmt::format("{}:{}", box->pos.z, box->pos.x + box->extent.width - 1),
                 box->pos.y + box->extent.height - 1, box->pos.z + box->extent.depth - 1);
}

} // namespace

QStringList shotArguments(const Document& document, const Sight& sight, const View& view) {
    Arguments line;
    addInputs(line, document);
    Look look = sight.look;
    const Voxel cursor = look.cursor.voxel;
    const Camera camera = view.camera(look);
    const auto* plane = dynamic_cast<const SliceView*>(&view);
    line.add(true, "view", view.id());
    line.add(look.crosshairs, "cursor", cursor.x, cursor.y, cursor.z);
    line.add(!look.crosshairs && plane, "slice", cursor[plane ? plane->through() : Axis::Z]);
    line.add(camera != Camera{}, "zoom", camera.zoom);
    line.add(camera != Camera{}, "centre", camera.across, camera.down);
    line.add(sight.spacing != document.inputs()->actual.spacing, "spacing", sight.spacing.x, sight.spacing.y,
             sight.spacing.z);
    addColours(line, sight);
    addReading(line, sight, *document.inputs());
    if (view.id() == "3d")
        addOrbit(line, look.orbit);
    return line.words;
}

QString shellLine(const QStringList& words) {
    static const QRegularExpression harmless(QRegularExpression::anchoredPattern(R"([\w./=,:+-]+)"));
    QStringList quoted;
    for (QString word : words)
        quoted << (harmless.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'");
    return quoted.join(' ');
}

} // namespace pitchlens
