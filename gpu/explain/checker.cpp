#include "gpu/explain/checker.h"

#include <algorithm>

namespace pitchlens::explaining {
namespace {

std::string_view asText(const std::byte* data, Bytes size) {
    return {reinterpret_cast<const char*>(data), static_cast<std::size_t>(size.count())};
}

const std::byte* asBytes(std::string_view text) {
    return reinterpret_cast<const std::byte*>(text.data());
}

/// The user's tolerance, widened by what the fault's own arithmetic may differ from ours.
Tolerance withSlack(const VolumePair& pair, const ValueMap& values) {
    Tolerance tolerance = pair.tolerance;
    const ScalarType type = values.stored.scalar;
    if (values.bias != 0 && isFloat(type))
        tolerance.absolute += 2 * stepAt(pair.magnitudes.typical + std::fabs(values.bias), type);
    if (values.factor == 1 && !values.blur.any())
        return tolerance;
    const std::uint64_t noise = roundingNoise(type, pair.magnitudes, values.factor).ulps;
    tolerance.ulps = std::max(tolerance.ulps, std::min<std::uint64_t>(noise, isFloat(type) ? 2 : 1));
    if (values.blur.any() && isFloat(type)) {
        const double largest = pair.magnitudes.largest * std::fabs(values.factor);
        // A texture unit filters normalised integers with 16 bits, and anything else as floats.
        const bool normalised = values.factor != 1 && !isFloat(pair.expected.layout.type().scalar);
        tolerance.absolute +=
            normalised ? std::max(largest, 1.0) * 0x1p-15 : 4 * stepAt(largest, ScalarType::F32);
    }
    return tolerance;
}

} // namespace

std::string_view VolumePair::expectedBytes(Voxel voxel) const {
    return asText(expected.at(voxel), expected.layout.type().size());
}

Scalar firstScalar(std::string_view element, ScalarType type) {
    return Scalar::load(asBytes(element), type, Endian::Little);
}

Tolerance roundingNoise(ScalarType type, const Magnitudes& magnitudes, double factor) {
    // Integers that span few values are labels or counts, where a step of one is a real difference.
    if (!isFloat(type))
        return {.ulps = static_cast<std::uint64_t>(std::min(magnitudes.range * std::fabs(factor) / 64, 3.0))};
    if (sizeOf(type) == Bytes(2))
        return {.ulps = 4};
    // A sum that nearly cancels keeps the error of its terms, which is many steps of the small result.
    return {.absolute = 16 * stepAt(magnitudes.typical * factor, type), .ulps = 64};
}

Checker::Checker(const VolumePair& pair, const Fault& fault, Noise noise)
    : pair_(pair), fault_(fault), leeway_{withSlack(pair, fault.values)},
      channels_(pair.actual.layout.type().channels), overlaps_(fault.overlaps(pair.extent())),
      predictor_(pair.expected, fault.values) {
    // Truncation leaves half of all integers one too low, which a bias with noise would fit as well.
    if (noise == Noise::Allowed && (fault.values.bias == 0 || isFloat(fault.values.stored.scalar)))
        leeway_.rounded = roundingNoise(fault.values.stored.scalar, pair.magnitudes, fault.values.factor);
}

std::span<const Fate> Checker::check(Segment segment) {
    fates_.resize(segment.count);
    const bool wraps = fault_.arrival && fault_.arrival->overflow;
    for (std::int64_t done = 0; done < segment.count;) {
        const Run run = fault_.firstRun(segment.after(done), pair_.actual);
        const std::span<Fate> fates = std::span(fates_).subspan(done, run.count);
        if (!run.address)
            std::ranges::fill(fates, Fate::Lost);
        else if (compare({segment.at(done), run.count}, run, fates) &&
                 (overlaps_ || wraps || *run.address < pair_.actual.layout.offset()))
            for (std::int64_t i = 0; i < run.count; ++i)
                if (fates[i] != Fate::Found && overwritten(segment.at(done + i), *run.address + run.step * i))
                    fates[i] = Fate::Lost;
        done += run.count;
    }
    return fates_;
}

std::string_view Checker::predicted(Segment segment) {
    return asText(predictor_.predict(segment), elementSize() * segment.count);
}

std::string_view Checker::seen(const Run& run) {
    const Bytes element = elementSize(), size = element * run.count;
    const std::byte* data = pair_.actual.at(*run.address);
    const bool scattered = fault_.scattersChannels() || (run.count > 1 && run.step != element);
    const bool swapped = fault_.values.endian == Endian::Big;
    if (!scattered && !swapped)
        return asText(data, size);
    gathered_.resize(size.count());
    if (fault_.scattersChannels())
        gatherChannels(run);
    else if (scattered)
        gatherElements(data, run.step, element, run.count, gathered_.data(), element);
    if (swapped)
        swapScalars(scattered ? gathered_.data() : data, sizeOf(fault_.values.stored.scalar),
                    run.count * channels_, gathered_.data());
    return asText(gathered_.data(), size);
}

void Checker::gatherChannels(const Run& run) {
    const Bytes scalar = sizeOf(fault_.values.stored.scalar);
    for (int stored = 0; stored < channels_; ++stored) {
        const int expected = fault_.values.expectedChannel(stored);
        gatherElements(pair_.actual.at(*run.address + fault_.channelStep() * stored), run.step, scalar,
                       run.count, &gathered_[(scalar * expected).count()], elementSize());
    }
}

bool Checker::compare(Segment segment, const Run& run, std::span<Fate> fates) {
    const std::string_view wanted = predicted(segment), there = seen(run);
    if (wanted == there) {
        std::ranges::fill(fates, Fate::Found);
        return false;
    }
    if (channels_ > 1)
        scalarFates_.resize(fates.size() * channels_);
    maxUlp_ = std::max(maxUlp_, judgeScalars(asBytes(wanted), asBytes(there), fault_.values.stored.scalar,
                                             leeway_, channels_ > 1 ? scalarFates_ : fates));
    if (channels_ > 1) {
        auto scalar = scalarFates_.begin();
        for (Fate& fate : fates) {
            fate = *std::max_element(scalar, scalar + channels_);
            scalar += channels_;
        }
    }
    return true;
}

/// Whether the address holds something that the fault says was put there too.
bool Checker::overwritten(Voxel voxel, Bytes address) {
    if (address < pair_.actual.layout.offset())
        return true;
    rivals_.clear();
    if (overlaps_) {
        fault_.rivalsOf(voxel, pair_.extent(), rivals_);
    } else if (fault_.arrival && fault_.arrival->overflow) {
        const Overflow& overflow = *fault_.arrival->overflow;
        const Layout& layout = overflow.addressing;
        for (Bytes at = layout.address(voxel) + overflow.reach(); at < layout.end(); at += overflow.reach())
            rivals_.push_back(layout.place(at).voxel);
    }
    const std::string_view there = seen({1, address});
    return std::ranges::any_of(rivals_, [&](Voxel rival) { return predicted({rival}) == there; });
}

} // namespace pitchlens::explaining
