#include "gpu/explain/candidates.h"

#include "gpu/explain/address_fit.h"
#include "gpu/explain/value_candidates.h"

#include <algorithm>

namespace pitchlens::explaining {
namespace {

/// The maps under which the voxels would fill the file exactly.
std::vector<AddressMap> mapsFromSize(const VolumeView& actual, ElementType stored) {
    const Extent extent = actual.layout.extent();
    const Bytes size = actual.size - actual.layout.offset();
    std::vector<AddressMap> maps;
    for (const Pitches& natural : naturalPitches(actual.layout, {}, stored)) {
        maps.push_back({.written = natural});
        const Bytes extra = size - natural.slice * extent.depth;
        if (extra == Bytes(0))
            continue;
        if (const std::int64_t rows = extent.height * extent.depth; size.count() % rows == 0)
            maps.push_back({.written = Pitches::stacked(Bytes(size.count() / rows), extent.height)});
        if (size.count() % extent.depth == 0)
            maps.push_back({.written = {natural.row, Bytes(size.count() / extent.depth)}});
        maps.push_back({.offset = extra, .written = natural});
    }
    return maps;
}

/// The writer's and the reader's way to have `pitches` wrong.
void addBothWays(std::vector<AddressMap>& maps, Pitches pitches, const Layout& actual) {
    maps.push_back({.written = pitches});
    maps.push_back({.written = Pitches::stacked(actual.rowBytes(), actual.extent().height), .read = pitches});
}

std::vector<AddressMap> usualMaps(const VolumePair& pair) {
    const Layout& layout = pair.actual.layout;
    const Extent extent = pair.extent();
    std::vector<AddressMap> maps = mapsFromSize(pair.actual, layout.type());
    for (const Orientation& orientation : Orientation::all())
        for (const Pitches& natural : naturalPitches(layout, orientation, layout.type()))
            maps.push_back({.orientation = orientation, .written = natural});

    std::vector<Bytes> pitches = alignedPitches(layout.rowBytes());
    pitches.insert(pitches.end(),
                   {layout.rowBytes(), layout.pitch(), pair.expected.layout.pitch(),
                    layout.type().size() * extent.height, layout.pitch() * layout.type().size().count()});
    for (const Bytes pitch : pitches) {
        addBothWays(maps, Pitches::stacked(pitch, extent.height), layout);
        const Bytes extra = pair.actual.size - layout.offset() - pitch * extent.height * extent.depth;
        if (extra > Bytes(0))
            maps.push_back({.offset = extra, .written = Pitches::stacked(pitch, extent.height)});
    }
    return maps;
}

/// Dense planes of the whole volume, of each slice and of each row.
std::vector<AddressMap> planarMaps(const Layout& actual) {
    const auto [width, height, depth] = actual.extent();
    const auto [scalar, channels] = actual.type();
    if (channels == 1)
        return {};
    const Bytes row = sizeOf(scalar) * width, slice = row * height;
    return {{.written = {row, slice}, .plane = slice * depth},
            {.written = {row, slice * channels}, .plane = slice},
            {.written = {row * channels, slice * channels}, .plane = row}};
}

/// Each encoding, laid out so that it fills the file.
void addEncodings(std::vector<Fault>& faults, const VolumePair& pair) {
    const ValueMap own = ValueMap::of(pair.actual.layout);
    std::vector<ValueMap> encodings = otherEncodings(pair);
    if (own.stored.channels == 3)
        encodings.push_back({{own.stored.scalar, 4}, own.endian});
    encodings.push_back(own);
    for (const Endian endian : {own.endian, opposite(own.endian)})
        for (const Conversion conversion : allConversions)
            for (ValueMap values : encodings) {
                values.conversion = conversion;
                values.endian = values.stored == own.stored ? values.endian : endian;
                for (const AddressMap& map : mapsFromSize(pair.actual, values.stored))
                    faults.push_back({map, values});
            }
}

} // namespace

std::vector<Fault> usualFaults(const VolumePair& pair, std::span<const Probe> probes) {
    const Fault none = Fault::none(pair.actual.layout);
    std::vector<Fault> faults;
    addEncodings(faults, pair);
    for (const ValueMap& values : changesInPlace(pair, probes))
        faults.push_back({none.addresses, values});
    std::ranges::copy(scaledFaults(pair, none, probes), std::back_inserter(faults));
    for (const std::vector<AddressMap>& maps : {planarMaps(pair.actual.layout), usualMaps(pair)})
        for (const AddressMap& map : maps)
            for (const ValueMap& values : usualValues(none.values))
                faults.push_back({map, values});
    return faults;
}

std::vector<Fault> scaledMoves(const VolumePair& pair, std::span<const Probe> probes) {
    std::vector<Fault> faults;
    for (const AddressMap& map : usualMaps(pair))
        std::ranges::copy(scaledFaults(pair, {map, ValueMap::of(pair.actual.layout)}, probes),
                          std::back_inserter(faults));
    return faults;
}

std::vector<Fault> nearbyFaults(const VolumePair& pair) {
    const Layout& layout = pair.actual.layout;
    const Bytes scalar = sizeOf(layout.type().scalar);
    const Pitches own = Pitches::of(layout);
    std::vector<AddressMap> maps;
    for (std::int64_t distance = 1; distance <= 4096; ++distance) {
        for (const std::int64_t n : {distance, -distance}) {
            maps.push_back({.offset = scalar * n, .written = own});
            if (distance <= 512)
                addBothWays(maps, Pitches::stacked(layout.rowBytes() + scalar * n, layout.extent().height),
                            layout);
            if (distance <= 64) {
                maps.push_back({.offset = own.row * n, .written = own});
                maps.push_back({.offset = own.slice * n, .written = own});
                addBothWays(maps, {own.row, own.slice + own.row * n}, layout);
            }
        }
    }
    std::vector<Fault> faults;
    faults.reserve(maps.size());
    for (const AddressMap& map : maps)
        faults.push_back({map, ValueMap::of(layout)});
    return faults;
}

} // namespace pitchlens::explaining
