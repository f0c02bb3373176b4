#include "gpu/explain/wording.h"
#include "gpu/layout/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace pitchlens::explaining {
namespace {

Cause scattered(std::string message, std::int64_t voxels, const Box& bounds) {
    return {.message = std::move(message),
            .details = {{"voxels", voxels}, {"pos", bounds.pos}, {"extent", bounds.extent}}};
}

/// What the sampled mismatches have in common, as a sentence, or nothing.
std::string sharedTrait(const VolumePair& pair, std::span<const Probe> probes) {
    std::vector<Scalar> values;
    for (const Probe& probe : probes)
        if (pair.actual.holds(probe.voxel) && pair.mismatch(probe.voxel))
            for (int channel = 0; channel < pair.actual.layout.type().channels; ++channel)
                values.push_back(pair.actual.scalar(probe.voxel, channel));
    if (values.size() < 4)
        return "";
    if (std::ranges::count(values, values[0]) == std::ssize(values))
        return fmt::format(". Every one that was sampled holds {}, as if it had not been written",
                           toText(values[0]));
    if (std::ranges::none_of(values, [](Scalar value) { return isFinite(value.value()); }))
        return ". Every one that was sampled is NaN or infinite";
    if (followsExpected(pair, Fault::none(pair.actual.layout), probes))
        return ". They follow the expected values, as those of another computation or an earlier step would";
    return "";
}

} // namespace

std::string percent(double share) {
    if (share > 0.999 && share < 1)
        return "over 99.9%";
    return share > 0 && share < 1e-5 ? "under 0.001%" : fmt::format("{:.3g}%", share * 100);
}

std::string describeProof(const Cause& cause) {
    return fmt::format("explains {} of the mismatches{}", percent(cause.explains),
                       cause.lost > 0 ? fmt::format(", with {} lost", counted(cause.lost, "voxel")) : "");
}

Cause Wording::elementType() const {
    const ValueMap& values = fault_.values;
    const ElementType stored{values.through.value_or(values.stored.scalar), values.stored.channels};
    Cause cause{.id = CauseId::ElementType, .details = {{"stored_as", name(stored)}}};
    if (values.stored != layout_.type()) {
        cause.message = fmt::format("the values are stored as {} and read as {}", stored, layout_.type());
        cause.fix =
            fmt::format("Use one element type on both sides: a copy moves bytes, and converts nothing. "
                        "{} takes {}.",
                        cudaName(stored), counted(stored.size().count(), "byte"));
        return cause;
    }
    cause.message = fmt::format(
        "the values were {} {}, {}", values.conversion == Conversion::Cast ? "cast to" : "rounded to", stored,
        values.through == ScalarType::I32 ? "or to another integer type" : "which cannot hold them all");
    cause.fix = fmt::format("Keep them in {} all the way: look for a buffer or variable of type {}.",
                            cudaName(pair_.expected.layout.type()), cudaName(stored));
    return cause;
}

Cause Wording::byteOrder() const {
    return {CauseId::ByteOrder,
            fmt::format("the bytes of each value are reversed: they are {}-endian, and read as {}-endian",
                        name(fault_.values.endian), name(layout_.endian())),
            "GPUs are little-endian. Swap the bytes of big-endian files when loading them.",
            fmt::format("bits = __builtin_bswap{}(bits);", sizeOf(fault_.values.stored.scalar) * 8)};
}

Cause Wording::channelOrder() const {
    const auto order = std::span(fault_.values.channelOrder).first(layout_.type().channels);
    const bool bgr = fault_.values.channelOrder == blueFirst;
    return {CauseId::ChannelOrder,
            fmt::format("the channels are stored in the order {}", fmt::join(order, ", ")),
            bgr ? "Swap the first channel and the third. OpenCV and BMP files keep colours as BGR, and a "
                  "vector may be (z, y, x)."
                : "Give the channels one order on both sides.",
            bgr ? "std::swap(voxel.x, voxel.z);" : "",
            {{"order", fmt::format("{}", fmt::join(order, ""))}}};
}

Cause Wording::halfTexel() const {
    const Blur& blur = fault_.values.blur;
    std::string axes;
    for (const Axis axis : allAxes)
        if (blur.towards[axis] != 0)
            axes += letter(axis);
    const bool before = blur.towards.x + blur.towards.y + blur.towards.z < 0;
    return {CauseId::HalfTexel,
            fmt::format("each value is averaged with its neighbours {} it in {}: a linear texture was read "
                        "half a texel too {}",
                        before ? "before" : "after", fmt::join(axes, ", "), before ? "early" : "late"),
            "The centre of texel i is at i + 0.5. Add that once, or use cudaFilterModePoint.",
            "float value = tex3D<float>(texture, x + 0.5f, y + 0.5f, z + 0.5f);",
            {{"axes", axes}, {"shift", before ? -0.5 : 0.5}}};
}

Cause Wording::scale() const {
    const double factor = fault_.values.factor, divisor = std::round(1 / factor);
    const bool divided = std::fabs(divisor) > 1 && std::fabs(factor * divisor - 1) < 1e-12;
    const auto normalises = [](double n) { return n == 127 || n == 255 || n == 32767 || n == 65535; };
    Cause cause{.id = CauseId::Scale,
                .message = divided ? fmt::format("each value is the expected one divided by {}", divisor)
                                   : fmt::format("each value is the expected one times {:.9g}", factor),
                .fix = "Look for a normalisation or a change of unit that only one side applies.",
                .details = {{"factor", factor}}};
    if ((divided && normalises(divisor)) || normalises(factor)) {
        cause.fix = "One side read a texture with cudaReadModeNormalizedFloat. Read the stored values, or "
                    "scale them back.";
        cause.code = "textureDesc.readMode = cudaReadModeElementType;";
    }
    return cause;
}

Cause Wording::bias() const {
    const double bias = fault_.values.bias;
    return {.id = CauseId::Bias,
            .message = fmt::format("each value is the expected one {} {:.12g}", bias > 0 ? "plus" : "minus",
                                   std::fabs(bias)),
            .fix = "Look for a constant that only one side adds: a rescale intercept, a mean, or a sum that "
                   "did not start at 0.",
            .details = {{"bias", bias}}};
}

Cause Wording::rounding(std::uint64_t maxUlp, bool lessPrecise) const {
    const ScalarType type = fault_.values.stored.scalar;
    const auto ulps = static_cast<std::int64_t>(std::min<std::uint64_t>(maxUlp + lessPrecise, INT64_MAX));
    const Tolerance noise = roundingNoise(type, pair_.magnitudes, fault_.values.factor);
    Cause cause{
        .id = CauseId::Rounding,
        .message = fmt::format("values are off by at most {} in the last place", counted(ulps, "unit")),
        .fix = fmt::format("{} If that is acceptable, compare with --ulp {}.",
                           isFloat(type)
                               ? "Fused multiply-adds, fast math or another order of summation do this."
                               : "Truncating on one side and rounding on the other does this.",
                           ulps),
        .details = {{"max_ulp", ulps}}};
    if (lessPrecise)
        cause.fix = fmt::format("{} keeps fewer digits than {}. Compare with --ulp {}.", name(type),
                                name(pair_.expected.layout.type().scalar), ulps);
    if (maxUlp > noise.ulps) {
        cause.message = fmt::format(
            "values are off by at most {} in the last place, or by at most {:.2g} where they are near zero",
            counted(static_cast<std::int64_t>(noise.ulps), "unit"), noise.absolute);
        cause.fix = fmt::format(
            "Sums that nearly cancel do this. If that is acceptable, compare with --ulp {} --atol {:.2g}.",
            noise.ulps, noise.absolute * 1.06);
    }
    return cause;
}

Cause unexplained(const VolumePair& pair, const Comparison& comparison, std::span<const Probe> probes) {
    const Box& bounds = comparison.bounds;
    const double density =
        static_cast<double>(comparison.mismatches) / static_cast<double>(bounds.extent.voxels());
    const auto slices =
        std::ranges::count_if(comparison.perSlice, [](std::int64_t count) { return count > 0; });
    const std::string where =
        comparison.mismatches == 1
            ? fmt::format("The one mismatch is at {}", describe(bounds))
            : fmt::format("The mismatches lie in {} and fill {} of {}", counted(slices, "slice"),
                          percent(density),
                          bounds == pair.whole() ? "the volume" : "the box " + describe(bounds));
    return scattered(fmt::format("no known mistake fits. {}{}", where, sharedTrait(pair, probes)),
                     comparison.mismatches, bounds);
}

Cause remainder(std::int64_t voxels, const Box& bounds) {
    return scattered(
        fmt::format("this leaves {} unexplained, within {}", counted(voxels, "voxel"), describe(bounds)),
        voxels, bounds);
}

} // namespace pitchlens::explaining
