#pragma once

#include "gpu/explain/explain.h"

namespace pitchlens::test {

using explaining::Explanation;

/// Noise from 0 to 1, which no map but the right one fits.
double texture(Voxel v, int channel);
/// Whether the cause's message, fix or code has this text.
bool mentions(const explaining::Cause& cause, std::string_view text);

/// The causes with their numbers: "row-pitch 4992 5120, offset 128".
std::string signature(const Explanation& explanation);
/// Whether the answer is the truth, or a partial copy whose stated range of boxes includes the true one.
bool withinStatedRange(const Explanation& explanation, const std::string& truth);

/// Compares on the CPU, then explains.
Explanation explainPair(const HostVolume& expected, const HostVolume& actual,
                        const Tolerance& tolerance = {});

/// The public sample volumes, by name. Empty when they are absent.
std::vector<std::pair<std::string, HostVolume>> sampleVolumes();
/// `other`'s values, repeated or cut to the shape and type of `like`.
HostVolume reshapedLike(const HostVolume& other, const Layout& like);

} // namespace pitchlens::test
