#include "gpu/explain/diagnosis.h"

#include "gpu/explain/wording.h"

#include <algorithm>

namespace pitchlens::explaining {
namespace {

void addAddressCauses(std::vector<CauseId>& ids, const Fault& fault, const Layout& actual) {
    const auto& [orientation, offset, written, ownReader, plane] = fault.addresses;
    // Planes bring their own pitches, and are looked for with no other move.
    if (plane)
        return ids.push_back(CauseId::Planar);
    const Pitches read = ownReader.value_or(Pitches::of(actual));
    const Extent stored = orientation.stored(actual.extent());
    // Another axis order or element size brings other pitches with it, which are no further mistake.
    const bool reshaped = stored != actual.extent() || fault.values.stored.size() != actual.type().size();
    const bool denseRows = written.row == fault.values.stored.size() * stored.width;
    const bool rowsDiffer =
        written.row != read.row && !(reshaped && denseRows && read.row == actual.rowBytes());
    const auto rows = [](Pitches pitches) {
        return std::pair(pitches.slice / pitches.row, pitches.slice % pitches.row);
    };
    const bool stacked = written == Pitches::stacked(written.row, stored.height);
    if (orientation.permuted())
        ids.push_back(CauseId::AxisOrder);
    if (rowsDiffer)
        ids.push_back(CauseId::RowPitch);
    if (stored.depth > 1 && written.slice != read.slice && rows(written) != rows(read) &&
        !(reshaped && stacked))
        ids.push_back(CauseId::SlicePitch);
    ids.insert(ids.end(), std::ranges::count(orientation.mirrored, true), CauseId::Flip);
    if (offset != Bytes(0))
        ids.push_back(CauseId::Offset);
}

/// Whether the actual volume's stated type cannot hold the expected values.
bool narrowed(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes) {
    if (fault.values.computes() || fault.values.stored != pair.actual.layout.type())
        return false;
    Predictor predictor(pair.expected, fault.values);
    return std::ranges::any_of(probes, [&](const Probe& probe) {
        const std::byte* stored = predictor.predict({probe.voxel});
        const ScalarType type = fault.values.stored.scalar;
        for (int channel = 0; channel < fault.values.stored.channels;
             ++channel, stored += sizeOf(type).count())
            if (difference(pair.expected.scalar(probe.voxel, channel),
                           Scalar::load(stored, type, Endian::Little), pair.tolerance)
                    .mismatch)
                return true;
        return false;
    });
}

std::vector<Cause> provenCauses(const VolumePair& pair, const Proof& proof, std::span<const Probe> probes) {
    std::vector<CauseId> ids = causesOf(proof.fault, pair.actual.layout);
    const bool narrower = narrowed(pair, proof.fault, probes);
    const bool lessPrecise =
        narrower && isFloat(proof.fault.values.stored.scalar) && isFloat(pair.expected.layout.type().scalar);
    if (narrower && !lessPrecise)
        ids.push_back(CauseId::ElementType);
    if (proof.tally.rounded > 0 || lessPrecise)
        ids.push_back(CauseId::Rounding);

    const Wording wording(pair, proof.fault);
    std::vector<Cause> causes;
    std::vector<Axis> mirrored;
    for (int i = 0; i < 3; ++i)
        if (proof.fault.addresses.orientation.mirrored[i])
            mirrored.push_back(proof.fault.addresses.orientation.order[i]);
    std::ranges::sort(mirrored);
    auto axis = mirrored.begin();
    for (const CauseId id : ids) {
        switch (id) {
        case CauseId::IndexOverflow: causes.push_back(wording.indexOverflow()); break;
        case CauseId::Planar: causes.push_back(wording.planar()); break;
        case CauseId::AxisOrder: causes.push_back(wording.axisOrder()); break;
        case CauseId::RowPitch: causes.push_back(wording.rowPitch()); break;
        case CauseId::SlicePitch: causes.push_back(wording.slicePitch()); break;
        case CauseId::Flip: causes.push_back(wording.flip(*axis++)); break;
        case CauseId::Offset: causes.push_back(wording.offset()); break;
        case CauseId::ElementType: causes.push_back(wording.elementType()); break;
        case CauseId::ByteOrder: causes.push_back(wording.byteOrder()); break;
        case CauseId::ChannelOrder: causes.push_back(wording.channelOrder()); break;
        case CauseId::HalfTexel: causes.push_back(wording.halfTexel()); break;
        case CauseId::Scale: causes.push_back(wording.scale()); break;
        case CauseId::Bias: causes.push_back(wording.bias()); break;
        case CauseId::PartialCopy: causes.push_back(wording.partialCopy()); break;
        default: causes.push_back(wording.rounding(proof.tally.maxUlp, lessPrecise));
        }
    }
    return causes;
}

} // namespace

std::string_view name(CauseId id) {
    constexpr std::string_view names[] = {"index-overflow", "planar",        "axis-order", "row-pitch",
                                          "slice-pitch",    "flip",          "offset",     "element-type",
                                          "byte-order",     "channel-order", "half-texel", "scale",
                                          "bias",           "partial-copy",  "rounding",   "unexplained"};
    return names[static_cast<int>(id)];
}

std::vector<CauseId> causesOf(const Fault& fault, const Layout& actual) {
    std::vector<CauseId> ids;
    addAddressCauses(ids, fault, actual);
    const ValueMap& values = fault.values;
    if (values.stored != actual.type() || values.through)
        ids.push_back(CauseId::ElementType);
    if (values.endian != actual.endian())
        ids.push_back(CauseId::ByteOrder);
    if (values.reordersChannels())
        ids.push_back(CauseId::ChannelOrder);
    if (values.blur.any())
        ids.push_back(CauseId::HalfTexel);
    if (values.factor != 1)
        ids.push_back(CauseId::Scale);
    if (values.bias != 0)
        ids.push_back(CauseId::Bias);
    if (fault.arrival)
        ids.push_back(fault.arrival->overflow ? CauseId::IndexOverflow : CauseId::PartialCopy);
    return ids;
}

std::vector<Cause> diagnose(const VolumePair& pair, const Comparison& comparison,
                            const std::optional<Proof>& proof, std::span<const Probe> probes) {
    std::vector<Cause> causes = proof ? provenCauses(pair, *proof, probes) : std::vector<Cause>{};
    if (causes.empty())
        return {unexplained(pair, comparison, probes)};
    for (Cause& cause : causes) {
        cause.explains =
            1 - static_cast<double>(proof->tally.unexplained) / static_cast<double>(comparison.mismatches);
        cause.lost = proof->tally.lost;
    }
    if (proof->tally.unexplained > 0)
        causes.push_back(remainder(proof->tally.unexplained, proof->tally.unexplainedBounds));
    return causes;
}

} // namespace pitchlens::explaining
