#pragma once

#include "gpu/explain/fault.h"
#include "gpu/kernels/difference.h"

#include <span>

/// The vectorised loops under a check. Scalars are little-endian and packed unless a parameter says
/// otherwise.
namespace pitchlens::explaining {

/// What became of an expected value, best first.
enum class Fate : std::uint8_t { Found, Rounded, Wrong, Lost };

/// Copies `count` pieces of `size` that lie `fromStep` apart to places `toStep` apart.
void gatherElements(const std::byte* from, Bytes fromStep, Bytes size, std::int64_t count, std::byte* to,
                    Bytes toStep);
/// `from` and `to` may be the same.
void swapScalars(const std::byte* from, Bytes size, std::int64_t count, std::byte* to);
void addScalars(const std::byte* from, ScalarType type, std::span<double> sums);
void storeScalars(std::span<const double> values, double factor, ScalarType type, Conversion conversion,
                  std::byte* to);

struct Leeway {
    Tolerance found;   ///< Within this a value is Found,
    Tolerance rounded; ///< and within this it is Rounded.
};

/// Returns the most steps by which a Rounded scalar is off.
std::uint64_t judgeScalars(const std::byte* predicted, const std::byte* seen, ScalarType type,
                           const Leeway& leeway, std::span<Fate> fates);
std::int64_t countFate(std::span<const Fate> fates, Fate fate);

} // namespace pitchlens::explaining
