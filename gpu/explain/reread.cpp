#include "gpu/explain/reread.h"

#include "gpu/explain/checker.h"
#include "gpu/explain/segments.h"
#include "gpu/host/parallel.h"
#include "gpu/layout/text.h"

namespace pitchlens::explaining {
namespace {

void markLost(std::byte* element, ElementType type, double expected) {
    const double mark = isFloat(type.scalar) && !std::isnan(expected) ? std::nan("") : expected == 0 ? 1 : 0;
    for (int channel = 0; channel < type.channels; ++channel)
        store(nearestScalar(mark, type.scalar), element + (sizeOf(type.scalar) * channel).count());
}

} // namespace

bool canReread(const Fault& fault, const Layout& actual) {
    const Fault none = Fault::none(actual);
    return fault.addresses != none.addresses || fault.values.stored != none.values.stored ||
           fault.values.endian != none.values.endian || fault.values.reordersChannels();
}

HostVolume reread(const HostVolume& expected, const HostVolume& actual, const Fault& fault,
                  Progress& progress) {
    const VolumePair pair{expected.view(), actual.view()};
    const Layout layout =
        Layout::dense(pair.extent(), {fault.values.stored.scalar, actual.layout.type().channels});
    std::vector<std::byte> bytes(layout.end().count());
    const Segments segments(pair.whole(), layout.type(), fault.addresses.orientation);
    progress.begin("Rereading", segments.count());
    parallelFor(segments.count(), segments.grain(), [&](std::int64_t begin, std::int64_t end) {
        Checker checker(pair, fault, Noise::Refused);
        const auto target = [&](Voxel voxel) { return &bytes[layout.address(voxel).count()]; };
        for (std::int64_t i = begin; i < end; ++i) {
            const Segment segment = segments[i];
            for (Segment left = segment; left.count > 0;) {
                const Run run = fault.firstRun(left, pair.actual);
                if (const std::string_view seen = run.address ? checker.seen(run) : ""; !seen.empty())
                    std::memcpy(target(left.start), seen.data(), seen.size());
                left = left.after(run.count);
            }
            const std::span<const Fate> fates = checker.check(segment);
            for (std::int64_t x = 0; x < segment.count; ++x)
                if (fates[x] == Fate::Lost)
                    markLost(target(segment.at(x)), layout.type(),
                             pair.expected.scalar(segment.at(x), 0).value());
        }
        progress.advance(end - begin);
    });
    actual.bytes->verify();
    return {ownBytes(std::move(bytes)), layout};
}

Sighted trackVoxel(const HostVolume& expected, const HostVolume& actual, const Tolerance& tolerance,
                   const Explanation& explanation, Voxel voxel) {
    const VolumePair pair{expected.view(), actual.view(), tolerance, explanation.magnitudes};
    const Fault& fault = *explanation.fault;
    return {Checker(pair, fault, Noise::Allowed).check(voxel),
            fault.locate(voxel, pair.actual).value_or(Bytes(0))};
}

std::optional<Bytes> displacement(const Fault& fault, const VolumeView& actual, Voxel voxel) {
    const std::optional<Bytes> at = fault.locate(voxel, actual);
    return at ? std::optional(*at - actual.layout.address(voxel)) : std::nullopt;
}

std::string describeDisplacement(Bytes distance, const Layout& actual) {
    const std::int64_t bytes = std::abs(distance.count());
    const auto in = [&](Bytes unit, std::string_view noun) {
        if (bytes % unit.count() == 0)
            return counted(bytes / unit.count(), noun);
        return fmt::format("{:.2f} {}s", static_cast<double>(bytes) / static_cast<double>(unit.count()),
                           noun);
    };
    return fmt::format("{} {} ({}, {})", counted(bytes, "byte"), distance > Bytes(0) ? "later" : "earlier",
                       in(actual.type().size(), "element"), in(actual.pitch(), "row"));
}

} // namespace pitchlens::explaining
