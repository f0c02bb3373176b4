#pragma once

#include "gpu/explain/cause.h"
#include "gpu/explain/probes.h"

namespace pitchlens::explaining {

/// Each cause's message, fix and numbers, for a fault that has that cause.
class Wording {
public:
    Wording(const VolumePair& pair, const Fault& fault)
        : pair_(pair), layout_(pair.actual.layout), fault_(fault),
          read_(fault.addresses.read.value_or(Pitches::of(layout_))) {}

    // Where the voxels went.
    Cause planar() const;
    Cause axisOrder() const;
    Cause rowPitch() const;
    Cause slicePitch() const;
    Cause flip(Axis axis) const;
    Cause offset() const;
    Cause partialCopy() const;
    Cause indexOverflow() const;

    // What became of their values.
    Cause elementType() const;
    Cause byteOrder() const;
    Cause channelOrder() const;
    Cause halfTexel() const;
    Cause scale() const;
    Cause bias() const;
    Cause rounding(std::uint64_t maxUlp, bool lessPrecise) const;

private:
    std::string indexingCode(Pitches pitches) const;
    Cause partialBox() const;
    Cause partialStretch() const;

    const VolumePair& pair_;
    const Layout& layout_;
    const Fault& fault_;
    Pitches read_;
};

/// Where the mismatches lie, when nothing explains them.
Cause unexplained(const VolumePair& pair, const Comparison& comparison, std::span<const Probe> probes);
/// The mismatches that the causes before it leave.
Cause remainder(std::int64_t voxels, const Box& bounds);

/// "explains 100% of the mismatches; 1,024 voxels were lost".
std::string describeProof(const Cause& cause);
/// "12.5%". Only all is "100%", and only nothing is "0%".
std::string percent(double share);
/// "x 0 to 63, y 5, z 2 to 9".
std::string describe(const Box& box);
/// "32 floats", or bytes where it is no whole number of scalars.
std::string inScalars(Bytes distance, ScalarType type);
char letter(Axis axis);

} // namespace pitchlens::explaining
