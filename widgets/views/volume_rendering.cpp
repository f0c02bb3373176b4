#include "widgets/views/volume_rendering.h"

#include "gpu/kernels/scene.h"
#include "widgets/views/overlay.h"

#include <QPainter>

#include <numbers>

namespace pitchlens {
namespace {

constexpr double maxZoom = 256;

/// A parallel projection. *Space* is voxels times the spacing, about the volume's centre, with a diagonal
/// of 1.
struct Projection {
    Float3 right, down, forward;
    Float3 middle, spacing; ///< The volume's centre in voxels, and a voxel's size in space.
    float pixelsPerUnit;
    QPointF centre; ///< Where the volume's centre lies on the stage.

    explicit Projection(const Stage& stage) {
        const Orbit& orbit = stage.sight.look.orbit;
        const auto turn = static_cast<float>(orbit.turn * std::numbers::pi / 180),
                   tilt = static_cast<float>(orbit.tilt * std::numbers::pi / 180);
        right = {std::cos(turn), std::sin(turn), 0};
        const Float3 level{-right.y, right.x, 0}, up{0, 0, 1};
        forward = level * std::cos(tilt) - up * std::sin(tilt);
        down = level * -std::sin(tilt) - up * std::cos(tilt);

        const Extent extent = stage.sight.layout().extent();
        const Spacing given = stage.sight.spacing;
        const double diagonal =
            std::hypot(given.x * extent.width, given.y * extent.height, given.z * extent.depth);
        for (const Axis axis : allAxes) // No side may vanish.
            spacing[axis] = static_cast<float>(greater(given[axis] / diagonal, 1e-4 / extent[axis]));
        middle = Float3::of(extent) * 0.5F;
        pixelsPerUnit = static_cast<float>(1.08 * orbit.camera.zoom *
                                           greater(lesser(stage.size.width(), stage.size.height()), 1.0));
        centre = QPointF(stage.size.width(), stage.size.height()) / 2 -
                 QPointF(orbit.camera.across - 0.5, orbit.camera.down - 0.5) * pixelsPerUnit;
    }

    QPointF onStage(Float3 voxels) const {
        const Float3 inSpace = (voxels - middle) * spacing * pixelsPerUnit;
        return centre + QPointF(dot(inSpace, right), dot(inSpace, down));
    }

    /// The point under a pixel, in the plane through the volume's centre.
    Float3 under(QPointF point) const {
        const QPointF from = (point - centre) / pixelsPerUnit;
        return middle +
               (right * static_cast<float>(from.x()) + down * static_cast<float>(from.y())) / spacing;
    }
};

/// The clip box, less the slices that a file lacks any of.
Box drawnBox(const Sight& sight) {
    const Extent extent = sight.layout().extent();
    Box box = sight.look.orbit.clip.value_or(Box{{}, extent});
    const Specimen& specimen = sight.inspection->specimen;
    const HostVolume& shown = sight.shading().shown == Shown::Expected ? *specimen.expected : specimen.actual;
    // Shading reads up to two slices further on.
    if (const Bytes lacking = shown.layout.end() - shown.bytes->size(); lacking > Bytes(0)) {
        const std::int64_t usable =
            extent.depth - divideUp(lacking.count(), shown.layout.slicePitch().count()) - 2;
        box.extent.depth = lesser(box.extent.depth, usable - box.pos.z);
    }
    return box;
}

RayScene raySceneOf(const Stage& stage) {
    const Sight& sight = stage.sight;
    const Inspection& seen = *sight.inspection;
    const Projection projection(stage);
    const Extent extent = sight.layout().extent();
    RayScene scene{.subject = seen.subject(),
                   .shading = sight.shading(),
                   .mode = sight.look.orbit.mode,
                   .clip = drawnBox(sight)};
    if (!seen.bricks.ready() || scene.clip.extent.depth < 1)
        return {.corner = {-1, -1, -1}, .step = {1, 0, 0}};
    if (sight.showsDifference()) // The mismatches are marked on the actual volume instead.
        scene.shading = {sight.look.colouring.window, {}, scene.shading.channel};
    scene.shading.highlight = scene.shading.highlight && sight.comparing();

    // One sample to a voxel; two in a small volume, whose voxels are large on the screen.
    const auto longest = static_cast<float>(greater(extent.width, greater(extent.height, extent.depth)));
    const Float3 direction = projection.forward / projection.spacing;
    scene.step = direction * ((longest < 200 ? 0.5F : greater(longest / 4096, 1.0F)) / lengthOf(direction));
    const float stepLength = lengthOf(scene.step * projection.spacing);
    scene.spacing = projection.spacing * (1 / stepLength);
    scene.density = stepLength * std::pow(10.0F, 1 + 3 * static_cast<float>(sight.look.orbit.opacity));

    const auto pixel = static_cast<float>(1 / (stage.ratio * projection.pixelsPerUnit));
    scene.corner = projection.under(QPointF(0.5, 0.5) / stage.ratio);
    scene.perX = projection.right * pixel / projection.spacing;
    scene.perY = projection.down * pixel / projection.spacing;
    scene.voxelsPerPixel = greater(lengthOf(scene.perX), lengthOf(scene.perY));
    scene.bricks = seen.bricks;
    scene.marked = std::ranges::any_of(seen.sliceMarks,
                                       [&](Marks found) { return found & scene.shading.wantedMarks(); });

    const ElementType type = sight.layout().type();
    const double fullScale = fullScaleOf(type.scalar);
    if (canBeSampled(type) && (isFloat(type.scalar) || fullScale > 0) && !scene.showsExpected()) {
        scene.texture = seen.actual->textureFor({.linear = true, .normalizedRead = fullScale > 0});
        scene.textureScale = static_cast<float>(greater(fullScale, 1.0));
    }
    return scene;
}

/// A box, or a rectangle where one side is 0 long.
void strokeBox(QPainter& painter, const Projection& projection, Float3 low, Float3 size, const QPen& pen) {
    painter.setPen(pen);
    const auto corner = [&](int bits) {
        return projection.onStage(low + size * Float3::cornerOf({bits & 1, bits >> 1 & 1, bits >> 2}));
    };
    const int flat = (size.x == 0) | (size.y == 0) << 1 | (size.z == 0) << 2;
    for (int from = 0; from < 8; ++from)
        for (const int along : {1, 2, 4})
            if (!((from | along) & flat) && !(from & along))
                painter.drawLine(corner(from), corner(from | along));
}

void paintAxes(QPainter& painter, const Projection& projection, QPointF origin) {
    painter.setFont(overlay::font(11));
    for (const Axis axis : allAxes) {
        const QPointF direction(projection.right[axis], projection.down[axis]);
        painter.setPen(QPen(QColor(projection.forward[axis] <= 0 ? overlay::text : overlay::faintText), 1.5));
        painter.drawLine(origin, origin + direction * 22);
        painter.drawText(QRectF(origin + direction * 30 - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter,
                         QString("xyz"[static_cast<int>(axis)]));
    }
}

} // namespace

QPointF VolumeRendering::project(const Stage& stage, Float3 point) {
    return Projection(stage).onStage(point);
}

QString VolumeRendering::title(const Sight& sight) const {
    const QString mode = sight.look.orbit.mode == RayMode::Maximum ? "3D  maximum intensity" : "3D  shaded";
    if (sight.look.reading.readAs)
        return mode + ", of the true data: no \"Read as\"";
    return sight.sampling() ? mode + ", not through the sampler" : mode;
}

Scene VolumeRendering::scene(const Stage& stage) const {
    return {raySceneOf(stage)};
}

void VolumeRendering::paintOverlay(QPainter& painter, const Stage& stage) const {
    const Sight& sight = stage.sight;
    const Projection projection(stage);
    const Float3 whole = Float3::of(sight.layout().extent());
    const auto stroke = [&](const Box& box, const QPen& pen) {
        strokeBox(painter, projection, Float3::cornerOf(box.pos), Float3::of(box.extent), pen);
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    strokeBox(painter, projection, {}, whole, QColor(255, 255, 255, 45));
    if (sight.look.orbit.clip)
        stroke(*sight.look.orbit.clip, QColor(255, 255, 255, 120));
    if (sight.box)
        stroke(*sight.box, QPen(Qt::white, 2));
    if (sight.look.crosshairs) {
        const Float3 cursor = Float3::cornerOf(sight.look.cursor.voxel) + 0.5F;
        QColor ink(overlay::cursor);
        ink.setAlpha(70);
        for (const Axis axis : allAxes) {
            Float3 low, size = whole;
            low[axis] = cursor[axis];
            size[axis] = 0;
            strokeBox(painter, projection, low, size, ink);
        }
        painter.setPen(QPen(QColor(overlay::cursor), 1.5));
        painter.drawEllipse(projection.onStage(cursor), 6, 6);
    }
    paintAxes(painter, projection, {stage.size.width() - 42, stage.size.height() - 42});
    painter.restore();
    const QRectF area({}, stage.size);
    overlay::label(painter, area, Qt::AlignLeft | Qt::AlignTop, title(sight));
    if (!sight.inspection->bricks.ready())
        overlay::label(painter, area, Qt::AlignCenter, "3D comes once the volume is loaded",
                       overlay::faintText);
}

bool VolumeRendering::sameScene(const Sight& a, const Sight& b) const {
    return a.coloursLike(b) && a.look.orbit == b.look.orbit;
}

void VolumeRendering::click(const Stage& stage, QPointF at, Look& look) const {
    const Inspection& seen = *stage.sight.inspection;
    RayScene scene = raySceneOf(stage);
    scene.subject = seen.hostSubject();
    scene.bricks = seen.hostBricks;
    const Ray ray = scene.rayAt(static_cast<float>(at.x() * stage.ratio - 0.5),
                                static_cast<float>(at.y() * stage.ratio - 0.5));
    if (ray.begin >= ray.end)
        return;
    const RayHit mark = scene.marked ? scene.firstMark(ray) : RayHit{};
    const int sample = mark.marks ? mark.sample : scene.trace(ray).sample;
    if (sample == RayHit{}.sample)
        return;
    const Float3 point = ray.at(sample);
    look.cursor = {scene.voxelAt(point)};
    // A mark is drawn larger than its voxel, so the voxel is sought in its brick.
    const Marks wanted = mark.marks & ~marks::mismatch ? mark.marks & ~marks::mismatch : mark.marks;
    float nearest = HUGE_VALF;
    forEachInCube(scene.bricks.fine.around(point), scene.bricks.fine.shift, 1, scene.subject.file.extent(),
                  [&](Span xs, std::int64_t y, std::int64_t z) {
                      for (std::int64_t x = xs.begin; wanted && x < xs.end; ++x)
                          if (const float distance = lengthOf(Float3::cornerOf({x, y, z}) + 0.5F - point);
                              distance < nearest && marksAt(scene.subject, {x, y, z}, wanted)) {
                              nearest = distance;
                              look.cursor = {{x, y, z}};
                          }
                  });
}

void VolumeRendering::drag(const Stage&, QPointF from, QPointF to, Look& look) const {
    constexpr double degreesPerPixel = 0.5;
    look.orbit.turn = std::remainder(look.orbit.turn - (to - from).x() * degreesPerPixel, 360);
    look.orbit.tilt = std::remainder(look.orbit.tilt + (to - from).y() * degreesPerPixel, 360);
}

void VolumeRendering::pan(const Stage& stage, QPointF by, Look& look) const {
    Camera& camera = look.orbit.camera;
    const QPointF moved =
        by / (Projection(stage).pixelsPerUnit / stage.sight.look.orbit.camera.zoom * camera.zoom);
    camera.across = clamped(camera.across - moved.x(), 0.0, 1.0);
    camera.down = clamped(camera.down - moved.y(), 0.0, 1.0);
}

void VolumeRendering::zoom(const Stage& stage, double factor, QPointF about, Look& look) const {
    const double before = look.orbit.camera.zoom;
    look.orbit.camera.zoom = clamped(before * factor, 0.5, maxZoom);
    pan(stage, (about - zoomCentre(stage)) * (1 - look.orbit.camera.zoom / before), look);
}

void VolumeRendering::focus(const Stage& stage, double zoom, Look& look) const {
    const QPointF cursor = project(stage, Float3::cornerOf(look.cursor.voxel) + 0.5F);
    pan(stage, zoomCentre(stage) - cursor, look);
    look.orbit.camera.zoom = clamped(zoom, 0.5, maxZoom);
}

void VolumeRendering::fit(Look& look) const {
    look.orbit = {look.orbit.mode, look.orbit.opacity, look.orbit.clip};
}

void VolumeRendering::scroll(const Stage& stage, int steps, Look& look) const {
    zoom(stage, std::pow(1.2, steps), zoomCentre(stage), look);
}

void VolumeRendering::nudge(const Stage& stage, int across, int down, int through, Look& look) const {
    drag(stage, {}, QPointF(across, down) * 10, look);
    const Voxel from = look.cursor.voxel;
    if (through != 0)
        look.cursor = {stage.sight.layout().extent().clamp({from.x, from.y, from.z + through})};
}

} // namespace pitchlens
