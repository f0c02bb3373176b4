#include "app/window/save_png.h"

#include "app/formats/export.h"
#include "gpu/host/atomic_file.h"

#include <QImage>
#include <spng.h>

namespace pitchlens {
namespace {

void check(int status) {
    if (status != SPNG_OK && status != SPNG_EOI)
        throw Error(std::string("cannot encode the picture as PNG: ") + spng_strerror(status));
}

/// Qt's own writer tries five filters on each row. One makes these pictures as small in a quarter of the
/// time.
void writePng(const QImage& image, AtomicFile& file) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
    spng_ctx* encoder = owner.get();
    spng_ihdr header{static_cast<std::uint32_t>(image.width()), static_cast<std::uint32_t>(image.height()), 8,
                     SPNG_COLOR_TYPE_TRUECOLOR};
    check(spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1));
    check(spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, 1));
    check(spng_set_option(encoder, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    check(spng_set_ihdr(encoder, &header));
    check(
        spng_encode_image(encoder, nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
    for (int y = 0; y < image.height(); ++y) {
        const QImage row = image.copy(0, y, image.width(), 1).convertToFormat(QImage::Format_RGB888);
        check(spng_encode_row(encoder, row.constBits(), std::size_t{3} * row.width()));
    }
    std::size_t size = 0;
    int status = SPNG_OK;
    const std::unique_ptr<void, decltype(&std::free)> png(spng_get_png_buffer(encoder, &size, &status),
                                                          std::free);
    check(status);
    file.write(std::string_view(static_cast<const char*>(png.get()), size));
}

} // namespace

void savePng(const QImage& image, const std::filesystem::path& path, const Inputs& inputs) {
    refuseToOverwrite(inputs.actual, path);
    if (inputs.expected)
        refuseToOverwrite(*inputs.expected, path);
    AtomicFile file(path);
    writePng(image, file);
    file.commit();
}

} // namespace pitchlens
