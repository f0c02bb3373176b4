#pragma once

#include "gpu/explain/predictor.h"
#include "gpu/explain/scalar_rows.h"

#include <string_view>

namespace pitchlens::explaining {

/// The size of the expected values, as far as a sample shows it.
struct Magnitudes {
    double typical = 0, largest = 0, range = 0;
};

/// Two volumes of one extent and channel count. The expected one is whole.
struct VolumePair {
    VolumeView expected, actual;
    Tolerance tolerance;
    Magnitudes magnitudes;

    Extent extent() const { return actual.layout.extent(); }
    Box whole() const { return {{}, extent()}; }
    bool mismatch(Voxel voxel) const { return mismatchAt(expected, actual, voxel, tolerance); }
    std::string_view expectedBytes(Voxel voxel) const;
};

/// Whether values that are only a few steps off count as Rounded or as Wrong.
enum class Noise { Refused, Allowed };

/// Holds a fault against the data, a segment at a time. Each thread needs its own. Results last until the
/// next call.
class Checker {
public:
    Checker(const VolumePair& pair, const Fault& fault, Noise noise);

    std::span<const Fate> check(Segment segment);
    Fate check(Voxel voxel) { return check(Segment{voxel})[0]; }

    /// The values that should be there, and those that are: packed, little-endian, of the stored type.
    std::string_view predicted(Segment segment);
    std::string_view seen(const Run& run);

    Bytes elementSize() const { return sizeOf(fault_.values.stored.scalar) * channels_; }
    /// The most steps by which any Rounded value so far was off.
    std::uint64_t maxUlp() const { return maxUlp_; }

private:
    /// Returns false when the bytes were identical.
    bool compare(Segment segment, const Run& run, std::span<Fate> fates);
    void gatherChannels(const Run& run);
    bool overwritten(Voxel voxel, Bytes address);

    const VolumePair& pair_;
    const Fault& fault_;
    Leeway leeway_;
    int channels_;
    bool overlaps_;
    Predictor predictor_;
    std::vector<std::byte> gathered_;
    std::vector<Fate> fates_, scalarFates_;
    std::vector<Voxel> rivals_;
    std::uint64_t maxUlp_ = 0;
};

/// The first channel of an element that a Checker predicted or saw.
Scalar firstScalar(std::string_view element, ScalarType type);

/// How far a value of `type` may be off and still pass for rounding.
Tolerance roundingNoise(ScalarType type, const Magnitudes& magnitudes, double factor);

} // namespace pitchlens::explaining
