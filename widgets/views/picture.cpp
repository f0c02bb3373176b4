#include "widgets/views/picture.h"

#include "gpu/kernels/scene.h"
#include "gpu/layout/error.h"
#include "widgets/qt_text.h"
#include "widgets/views/legend.h"
#include "widgets/views/overlay.h"

#include <QPainter>

#include <algorithm>

namespace pitchlens {
namespace {

constexpr double margin = 9;

QImage blankImage(QSize size) {
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull())
        throw Error(fmt::format("cannot allocate a picture of {} x {} pixels", size.width(), size.height()));
    return image;
}

/// Text grows with a large picture, so that it can still be read when the picture is shown whole.
double textScale(QSize size) {
    return greater(1.0, std::floor(lesser(size.width() / 1000.0, size.height() / 700.0) * 2) / 2);
}

/// Paints the caption and the legend along the bottom, and returns the room that is left.
QSizeF paintFooter(QPainter& painter, QSizeF whole, const QString& caption, const Legend* legend) {
    if (caption.isEmpty() && !legend)
        return whole;
    painter.setFont(overlay::font(13));
    const double width = whole.width() - 2 * margin;
    const double captionHeight =
        caption.isEmpty()
            ? 0
            : painter.boundingRect(QRectF(0, 0, width, 0), Qt::TextWordWrap, caption).height() + 4;
    const double height =
        lesser(captionHeight + (legend ? legend->heightFor(width) : 0) + 10, whole.height() / 2);
    const QRectF area(margin, whole.height() - height + 6, width, height);
    painter.fillRect(QRectF(0, whole.height() - height, whole.width(), height), QColor(overlay::band));
    painter.setPen(QColor(overlay::text));
    painter.drawText(area, Qt::TextWordWrap, caption);
    if (legend)
        legend->paint(painter, area.translated(0, captionHeight), QColor(overlay::text));
    return {whole.width(), std::floor(whole.height() - height)};
}

} // namespace

QImage drawScene(const View& view, const Stage& stage, Progress& progress) {
    QImage image = blankImage(stage.pixels());
    stage.sight.inspection->backend->draw(
        view.scene(stage), {reinterpret_cast<Argb*>(image.bits()), image.width(), image.height()}, progress);
    return image;
}

QImage drawPicture(const Sight& sight, const PictureRequest& request, Progress& progress) {
    QImage image = blankImage(request.size);
    image.fill(QColor(overlay::band));
    const double scale = textScale(request.size);
    QPainter painter(&image);
    painter.scale(scale, scale);

    const Legend legend(
        sight, std::ranges::any_of(request.views, [&](auto* view) { return view->showsPadding(sight); }));
    const QSizeF room = paintFooter(painter, QSizeF(request.size) / scale, request.caption,
                                    request.legend ? &legend : nullptr);
    const auto count = static_cast<int>(request.views.size());
    const int columns = lesser(count, 2), rows = (count + 1) / 2, gutter = count > 1 ? 2 : 0;
    const auto side = [&](double length, int parts) {
        return greater(std::floor((length + gutter) / parts) - gutter, 1.0);
    };
    const Stage stage{sight, {side(room.width(), columns), side(room.height(), rows)}, scale};
    for (int i = 0; i < count; ++i) {
        const int column = i % 2, row = i / 2;
        const QImage scene = drawScene(*request.views[i], stage, progress); // It throws when cancelled.
        painter.save();
        painter.translate(column * (stage.size.width() + gutter), row * (stage.size.height() + gutter));
        painter.setClipRect(QRectF({}, stage.size));
        painter.drawImage(QRectF({}, stage.size), scene);
        request.views[i]->paintOverlay(painter, stage);
        painter.restore();
    }
    return image;
}

QImage captioned(const QImage& image, QSize size, const QString& caption) {
    QImage result = blankImage(size);
    result.fill(QColor(overlay::band));
    const double scale = textScale(size);
    QPainter painter(&result);
    painter.scale(scale, scale);
    const QSize room = (paintFooter(painter, QSizeF(size) / scale, caption, nullptr) * scale).toSize();
    painter.resetTransform();
    QImage fitted = image.scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    fitted.setDevicePixelRatio(1);
    painter.drawImage((room.width() - fitted.width()) / 2, (room.height() - fitted.height()) / 2, fitted);
    return result;
}

std::vector<const View*> viewsNamed(std::string_view name) {
    if (name == "all")
        return {&viewNamed("xy"), &viewNamed("xz"), &viewNamed("yz"), &viewNamed("3d")};
    return {&viewNamed(name)};
}

} // namespace pitchlens
