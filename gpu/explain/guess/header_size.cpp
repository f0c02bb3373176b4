#include "gpu/explain/guess/header_size.h"

#include <array>
#include <cmath>

namespace pitchlens::guess {
namespace {

/// The slices of a volume, or the rows of an image.
class Layers {
public:
    Layers(Data data, const Layout& layout)
        : data_(data), layout_(layout), flat_(layout.extent().depth == 1),
          rows_(flat_ ? 1 : std::min<std::int64_t>(layout.extent().height, 64)) {}

    std::int64_t count() const { return flat_ ? layout_.extent().height : layout_.extent().depth; }
    Bytes stride() const { return flat_ ? layout_.pitch() : layout_.slicePitch(); }

    double costAcross(std::int64_t layer) const { return cost(layer, stride(), Bytes(0)); }
    bool isConstant(std::int64_t layer) const {
        return cost(layer, element(), element()) == 0 &&
               (flat_ || cost(layer, layout_.pitch(), Bytes(0)) == 0);
    }

    /// Whether the layer is text or random bytes.
    bool looksForeign(std::int64_t layer) const {
        const Data start = data_.subspan((layout_.offset() + stride() * layer).count(),
                                         std::min(stride(), Bytes(4096)).count());
        const auto isText = [](std::uint8_t byte) {
            return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r';
        };
        return std::ranges::all_of(start, isText) ? std::ranges::count(start, '\n') > 0
                                                  : cost(layer, element(), element()) > randomCost + 1;
    }

    /// Whether the layer is more like its next row or slice than like that shifted sideways, as an image is.
    bool looksLikeImage(std::int64_t layer) const {
        const Bytes shift = element() * (layout_.extent().width / 3);
        const auto compared =
            static_cast<double>(rows_ * std::min(layout_.rowBytes() - shift, Bytes(4096)).count());
        return std::ranges::any_of(std::array{layout_.pitch(), stride()}, [&](Bytes lag) {
            return cost(layer, lag + shift, shift) - cost(layer, lag, shift) > 0.5 + 70 / std::sqrt(compared);
        });
    }

private:
    Bytes element() const { return layout_.type().size(); }

    /// Of the layer's rows, less `trim` at their ends, given the bytes `lag` on.
    double cost(std::int64_t layer, Bytes lag, Bytes trim) const {
        double sum = 0;
        for (std::int64_t i = 0; i < rows_; ++i) {
            const std::int64_t y = flat_ ? 0 : i * (layout_.extent().height - 1) / rows_;
            const std::uint8_t* row =
                &data_[(layout_.offset() + stride() * layer + layout_.pitch() * y).count()];
            sum += meanCost(row, row + lag.count(), std::min(layout_.rowBytes() - trim, Bytes(4096)).count());
        }
        return sum / static_cast<double>(rows_);
    }

    Data data_;
    Layout layout_;
    bool flat_;
    std::int64_t rows_;
};

} // namespace

std::vector<Option<std::int64_t>> headerLayers(Data data, const Layout& layout) {
    constexpr Bytes longest{4 << 20};
    const Layers layers(data, layout);
    const bool hasHeader = layout.offset() > Bytes(0);
    const bool endsBlank =
        hasHeader && layout.offset() >= layout.type().size() &&
        std::ranges::equal(
            data.subspan((layout.offset() - layout.type().size()).count(), layout.type().size().count()),
            data.subspan(layout.offset().count(), layout.type().size().count()));
    // A header ends where layers that look like no image give way, with a jump, to layers that are alike.
    std::int64_t best = 0;
    double bestOdds = -INFINITY;
    bool bestBlank = false;
    for (std::int64_t count = 1;
         count + 2 <= layers.count() && count <= 256 && layers.stride() * count <= longest; ++count) {
        if (layers.looksLikeImage(count - 1))
            break;
        const bool lastBlank = layers.isConstant(count - 1);
        if (!endsBlank && !layers.looksForeign(count - 1))
            continue;
        const double jump = layers.costAcross(count - 1), next = layers.costAcross(count);
        const Bytes size = layout.offset() + layers.stride() * count;
        const double odds =
            std::min((jump - 1.15 * next - 1) / 2, 6.0) - (hasHeader ? 0.5 : 4) - (lastBlank ? 2 : 0) +
            (layers.looksForeign(count - 1) && !layers.looksForeign(count) ? 7 : 0) +
            (alignmentOf(size.count()) >= 256 && alignmentOf(layers.stride().count()) < 256 ? 3 : 0);
        if (odds > bestOdds) {
            best = count;
            bestOdds = odds;
            bestBlank = lastBlank;
        }
    }
    const char* tie = bestBlank ? "a blank header cannot be told from empty slices" : "";
    if (bestOdds > 0)
        return {{best}, {0, bestOdds, tie}};
    if (bestOdds > -3 && best > 0)
        return {{0}, {best, -bestOdds + 1, tie}};
    return {{0}};
}

} // namespace pitchlens::guess
