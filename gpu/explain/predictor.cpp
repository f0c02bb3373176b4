#include "gpu/explain/predictor.h"

#include "gpu/explain/scalar_rows.h"

#include <algorithm>

namespace pitchlens::explaining {

const std::byte* Predictor::predict(Segment segment) {
    const ElementType type = expected_.layout.type();
    if (!values_.computes() && values_.stored.scalar == type.scalar)
        return littleEndian(segment);

    sums_.assign(segment.count * type.channels, values_.bias);
    const Voxel towards = values_.blur.towards;
    int taps = 0;
    for (std::int64_t z = 0; z <= std::abs(towards.z); ++z)
        for (std::int64_t y = 0; y <= std::abs(towards.y); ++y)
            for (std::int64_t x = 0; x <= std::abs(towards.x); ++x, ++taps)
                addNeighbours(segment, {x * towards.x, y * towards.y, z * towards.z});

    result_.resize(sums_.size() * sizeof(double));
    const ScalarType first = values_.through.value_or(values_.stored.scalar);
    storeScalars(sums_, values_.factor / taps, first, values_.conversion, result_.data());
    if (values_.through) {
        std::ranges::fill(sums_, 0.0);
        addScalars(result_.data(), first, sums_);
        storeScalars(sums_, 1, values_.stored.scalar, values_.conversion, result_.data());
    }
    return result_.data();
}

const std::byte* Predictor::littleEndian(Segment segment) {
    const std::byte* source = expected_.at(segment.start);
    const ElementType type = expected_.layout.type();
    if (expected_.layout.endian() == Endian::Little)
        return source;
    swapped_.resize((type.size() * segment.count).count());
    swapScalars(source, sizeOf(type.scalar), segment.count * type.channels, swapped_.data());
    return swapped_.data();
}

void Predictor::addNeighbours(Segment segment, Voxel shift) {
    const auto y = inside(segment.start.y + shift.y, Axis::Y), z = inside(segment.start.z + shift.z, Axis::Z);
    if (!y || !z)
        return;
    const auto [scalar, channels] = expected_.layout.type();
    const std::int64_t width = expected_.layout.extent().width;
    for (std::int64_t done = 0, count = 0; done < segment.count; done += count) {
        const std::int64_t wanted = segment.start.x + done + shift.x;
        count = wanted >= 0 && wanted < width ? std::min(segment.count - done, width - wanted) : 1;
        if (const auto x = inside(wanted, Axis::X))
            addScalars(littleEndian({{*x, *y, *z}, count}), scalar,
                       std::span(sums_).subspan(done * channels, count * channels));
    }
}

std::optional<std::int64_t> Predictor::inside(std::int64_t i, Axis axis) const {
    const std::int64_t size = expected_.layout.extent()[axis];
    if (i >= 0 && i < size)
        return i;
    if (values_.blur.edge == EdgeMode::Border)
        return std::nullopt;
    return (i < 0) == (values_.blur.edge == EdgeMode::Clamp) ? 0 : size - 1;
}

} // namespace pitchlens::explaining
