#pragma once

#include "gpu/explain/probes.h"

/// The changes to values that are worth trying. Simpler ones come first.
namespace pitchlens::explaining {

inline constexpr Conversion allConversions[] = {Conversion::Nearest, Conversion::Cast};

constexpr Endian opposite(Endian endian) {
    return endian == Endian::Little ? Endian::Big : Endian::Little;
}

/// The values as they are, and the changes that often come with a move: byte order, and BGR for RGB.
std::vector<ValueMap> usualValues(const ValueMap& own);

/// Those changes, other element types, and normalised reads.
std::vector<ValueMap> otherEncodings(const VolumePair& pair);

/// What is looked for only where nothing moved: other channel orders, a narrower type on the way, a bias and
/// blurs.
std::vector<ValueMap> changesInPlace(const VolumePair& pair, std::span<const Probe> probes);

/// `fault` with the factors that fit the probes, roundest first.
std::vector<Fault> scaledFaults(const VolumePair& pair, const Fault& fault, std::span<const Probe> probes);

} // namespace pitchlens::explaining
