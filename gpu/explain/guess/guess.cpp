// Each question is answered with the help of the one before: the size of an element, the distances between
// rows and between slices, the padding, the header, and last the type.
#include "gpu/explain/guess/guess.h"

#include "gpu/explain/guess/grids.h"
#include "gpu/explain/guess/header_size.h"
#include "gpu/explain/guess/periods.h"
#include "gpu/explain/guess/ramp.h"
#include "gpu/explain/guess/row_padding.h"
#include "gpu/explain/guess/scalar_type.h"
#include "gpu/explain/guess/seams.h"
#include "gpu/layout/error.h"

#include <cmath>

namespace pitchlens {
namespace {

using namespace guess;

constexpr std::size_t mostCandidates = 6;

/// Stands for elements whose size is known, but not yet their type.
ElementType untyped(std::int64_t size) {
    return {ScalarType::U8, static_cast<int>(size)};
}

Layout withoutFirst(const Layout& layout, std::int64_t layers) {
    LayoutSpec spec = layout.spec();
    const bool flat = layout.extent().depth == 1;
    (flat ? spec.extent->height : spec.extent->depth) -= layers;
    spec.offset = layout.offset() + (flat ? layout.pitch() : layout.slicePitch()) * layers;
    return Layout(spec);
}

Layout withElement(const Layout& layout, Bytes element) {
    LayoutSpec spec = layout.spec();
    spec.type = untyped(element.count());
    spec.extent->width = layout.rowBytes() / element;
    return layout.rowBytes() % element == Bytes(0) ? Layout(spec) : layout;
}

/// Turns grids into whole layouts.
class Candidates {
public:
    Candidates(Data data, std::int64_t element, const LayoutSpec& known)
        : known_(known), data_(data), payload_(data.subspan(known.offset.value_or(Bytes(0)).count())),
          element_(element) {}

    /// Takes the first few grids that can be made to fit.
    void add(const std::vector<Grid>& grids) {
        constexpr std::size_t mostTried = 12, mostTaken = 3;
        for (std::size_t i = 0, taken = 0; i < std::min(grids.size(), mostTried) && taken < mostTaken; ++i) {
            if (const auto shapes = shapesOf(grids[i]); !shapes.empty()) {
                add(shapes, grids[i].confidence);
                ++taken;
            }
        }
    }

    /// If no grid was taken, these are the shapes that merely have the right size.
    std::vector<Candidate> ranked() && {
        if (found_.empty())
            add(gridsBySize(std::ssize(payload_), element_, known_));
        rank(found_, std::greater(), &Candidate::confidence);
        found_.resize(std::min(found_.size(), mostCandidates));
        // Rivals take from each other. Ties do not, since each is as good as right.
        double total = 0;
        for (const Candidate& candidate : found_)
            total += candidate.tie.empty() ? candidate.confidence : 0;
        const double scale = total > 0 ? 0.99 * found_[0].confidence / total : 0;
        for (Candidate& candidate : found_)
            candidate.confidence *= scale;
        return std::move(found_);
    }

private:
    std::vector<Option<RowSplit>> splitsOf(const Grid& grid) const {
        if (!known_.extent)
            return rowSplits(payload_, element_, grid.pitch,
                             grid.slicePitch > 0 ? grid.slicePitch : grid.pitch);
        const std::int64_t row = known_.extent->width * element_;
        return {{{row, std::ssize(payload_) % grid.pitch == row ? grid.pitch - row : 0}}};
    }

    /// As many slices as fit before the end of the data.
    std::optional<Layout> layoutOf(const Grid& grid, RowSplit split) const {
        const std::int64_t padded = std::ssize(payload_) + split.missing;
        const std::int64_t slicePitch =
            grid.slicePitch > 0 ? grid.slicePitch : padded / grid.pitch * grid.pitch;
        if (slicePitch == 0 || slicePitch > padded)
            return std::nullopt;
        const Extent extent = known_.extent.value_or(
            Extent{split.rowBytes / element_, slicePitch / grid.pitch, padded / slicePitch});
        if (extent.depth > padded / slicePitch || (known_.offset && padded != slicePitch * extent.depth))
            return std::nullopt;
        try {
            return Layout({extent,
                           known_.type ? *known_.type : untyped(element_),
                           {},
                           known_.offset.value_or(Bytes(padded - slicePitch * extent.depth)),
                           Bytes(grid.pitch),
                           Bytes(slicePitch)});
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// The best answer on padding and header, and then those that differ from it in one of the two.
    std::vector<Option<Layout>> shapesOf(const Grid& grid) const {
        std::vector<Option<Layout>> shapes;
        for (const Option<RowSplit>& split : splitsOf(grid)) {
            const auto layout = layoutOf(grid, split.value);
            if (!layout)
                continue;
            const bool first = shapes.empty();
            const auto headers = known_.offset || known_.extent ? std::vector<Option<std::int64_t>>{{0}}
                                                                : headerLayers(data_, *layout);
            for (std::size_t i = 0; i < (first ? headers.size() : 1); ++i) {
                Layout shape = withoutFirst(*layout, headers[i].value);
                if (!known_.type && !known_.extent)
                    shape = withElement(shape, wholeElement(data_, shape));
                shapes.push_back(
                    {shape, first ? headers[i].penalty : split.penalty, first ? headers[i].tie : split.tie});
            }
        }
        return shapes;
    }

    void add(const std::vector<Option<Layout>>& shapes, double confidence) {
        const bool best = found_.empty();
        const Layout& shape = shapes[0].value;
        if (types_.empty() || types_[0].value.type.size() != shape.type().size() || best)
            types_ = readings(data_, shape, known_);
        if (types_.empty())
            return;
        // One slice of a great many rows is a volume whose slices were not found.
        if (!known_.extent && shape.extent().depth == 1 && shape.extent().height > 5 * shape.extent().width)
            confidence *= 0.4;
        const auto share = [&](const auto& option) {
            return confidence * (*option.tie ? 1 : std::exp(-option.penalty - 0.2));
        };
        add(shape, types_[0].value, confidence, "");
        for (std::size_t i = 1; best && i < shapes.size(); ++i)
            add(shapes[i].value, types_[0].value, share(shapes[i]), shapes[i].tie);
        for (std::size_t i = 1; best && i < types_.size(); ++i)
            add(shape, types_[i].value, share(types_[i]), types_[i].tie);
    }

    void add(const Layout& shape, Reading reading, double confidence, const char* tie) {
        if (reading.type.size() != shape.type().size())
            return;
        const Layout layout(LayoutSpec{.type = reading.type, .endian = reading.endian}.over(shape.spec()));
        if (!std::ranges::count(found_, layout, &Candidate::layout))
            found_.push_back({layout, confidence, tie});
    }

    LayoutSpec known_;
    Data data_;
    Data payload_; ///< After any header that is known.
    std::int64_t element_;
    std::vector<Option<Reading>> types_;
    std::vector<Candidate> found_;
};

std::vector<Candidate> candidatesShown(Data data, const LagSample& sample, Bytes element,
                                       const LayoutSpec& known) {
    Candidates candidates(data, element.count(), known);
    candidates.add(gridsShown(sample.withoutNoise(element.count()), element.count(), known));
    return std::move(candidates).ranked();
}

/// With a whole layout in hand, the element's size and the pitch can be checked against the values.
std::vector<Candidate> reconsidered(std::vector<Candidate> found, Data data, const LagSample& sample,
                                    const LayoutSpec& known) {
    const auto retry = [&](Bytes element, const LayoutSpec& spec) {
        std::vector<Candidate> others = candidatesShown(data, sample, element, spec);
        if (!others.empty() && others[0].confidence >= std::min(lowConfidence, found[0].confidence))
            found = std::move(others);
    };
    if (!known.type && found[0].layout.type().size() == Bytes(1))
        if (const Bytes scalar = cheapestScalar(data, found[0].layout); scalar > Bytes(1))
            retry(scalar, known);
    if (!known.pitch && !known.slicePitch)
        if (const std::optional<Bytes> pitch = pitchBySeams(data, found[0].layout))
            retry(found[0].layout.type().size(), known.over({.pitch = pitch}));
    return found;
}

/// Whether what is known leaves room for any layout. This also keeps later products from overflowing.
bool isPossible(const LayoutSpec& known, Bytes size) {
    try {
        const Layout least(known.over({Extent{1, 1, 1}, ElementType{}}));
        return least.end() <= size && least.pitch() <= size && least.slicePitch() <= size * 2;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

std::vector<Candidate> guessLayout(std::span<const std::byte> bytes, const LayoutSpec& known) {
    if (!isPossible(known, Bytes(std::ssize(bytes))))
        return {};
    const Data data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    const Data payload = data.subspan(known.offset.value_or(Bytes(0)).count());
    const LagSample sample(payload);
    std::optional<Ramp> ramp =
        known.extent || known.pitch || known.slicePitch ? std::nullopt : findRamp(sample);
    if (ramp && known.type && known.type->size() != Bytes(ramp->element))
        ramp.reset();
    if (ramp) {
        Candidates candidates(data, ramp->element, known);
        if (ramp->pitch > 0)
            candidates.add({{ramp->pitch, ramp->slicePitch, 1}});
        return std::move(candidates).ranked();
    }

    std::vector<Candidate> found =
        candidatesShown(data, sample, known.type ? known.type->size() : Bytes(elementStride(sample)), known);
    if (!known.extent)
        return found.empty() ? found : reconsidered(std::move(found), data, sample, known);
    // Dimensions that leave no room for such elements may still fit smaller ones.
    for (const Bytes smaller : {Bytes(4), Bytes(2), Bytes(1)})
        if (found.empty() && !known.type)
            found = candidatesShown(data, sample, smaller, known);
    return found;
}

} // namespace pitchlens
