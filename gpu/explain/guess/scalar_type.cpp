// The right type is the one under which neighbours predict a voxel in the fewest bits.
#include "gpu/explain/guess/scalar_type.h"

#include "gpu/explain/guess/value_bits.h"
#include "gpu/host/parallel.h"
#include "gpu/layout/scalar.h"

#include <array>
#include <cmath>
#include <numeric>

namespace pitchlens::guess {
namespace {

/// Rows from all over the volume, about `budget` bytes of them. A longer row is cut short.
std::vector<std::span<const std::byte>> someRows(Data data, const Layout& layout, Bytes budget) {
    const std::int64_t height = layout.extent().height, all = height * layout.extent().depth;
    const Bytes length = std::min(layout.rowBytes(), roundUp(budget, layout.type().size()));
    std::vector<std::span<const std::byte>> rows(std::clamp<std::int64_t>(budget / length, 1, all));
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        const std::int64_t row = spreadOver(all, std::ssize(rows), i);
        rows[i] = std::as_bytes(
            data.subspan(layout.address({0, row % height, row / height}).count(), length.count()));
    }
    return rows;
}

/// Three elements in a row, not all the same.
using Triples = std::vector<const std::byte*>;

Triples triplesIn(std::span<const std::span<const std::byte>> rows, Bytes element) {
    const std::size_t size = element.count();
    Triples triples;
    for (const auto row : rows)
        for (std::size_t at = 0; at + 3 * size <= row.size(); at += size)
            if (std::memcmp(&row[at], &row[at + size], 2 * size) != 0)
                triples.push_back(&row[at]);
    return triples;
}

Triples thinned(const Triples& all, std::int64_t most) {
    Triples some(std::min(std::ssize(all), most));
    for (std::int64_t i = 0; i < std::ssize(some); ++i)
        some[i] = all[spreadOver(std::ssize(all), std::ssize(some), i)];
    return some;
}

/// In bits for each element: what a reading must save to be preferred to a commoner one.
double handicap(Reading reading) {
    using enum ScalarType;
    const ScalarType scalar = reading.type.scalar;
    const int channels = reading.type.channels;
    const double rarity = scalar == F16                    ? -0.1
                          : scalar == BF16                 ? 0.5
                          : scalar == U32 || scalar == U64 ? 0.3
                                                           : 0;
    const bool colour = scalar == U8 && (channels == 3 || channels == 4);
    return rarity * channels +
           (colour         ? 1.2
            : channels > 1 ? 0.5 + 0.5 * channels
                           : 0) +
           (reading.endian == Endian::Big ? 0.05 : 0);
}

double bitsPerElement(const Triples& triples, Reading reading) {
    const ScalarType type = reading.type.scalar;
    Channel channel(triples.size());
    double bits = 0;
    for (int index = 0; index < reading.type.channels; ++index) {
        for (std::size_t i = 0; i < triples.size(); ++i)
            for (int k = 0; k < 3; ++k)
                channel[i][k] =
                    Scalar::load(triples[i] + (reading.type.size() * k + sizeOf(type) * index).count(), type,
                                 reading.endian)
                        .bits;
        bits += bitsToPredict(channel, type);
    }
    return bits / static_cast<double>(std::max<std::size_t>(triples.size(), 1));
}

enum class Sign { Unsigned, Signed, Either };

/// Neighbours are close, so where the top bit flips they show whether it is a sign.
Sign signOf(Data data, const Layout& layout, Reading reading) {
    const Bytes size = sizeOf(reading.type.scalar);
    const std::int64_t top = reading.endian == Endian::Big ? 0 : size.count() - 1,
                       lag = reading.type.size().count();
    std::int64_t throughZero = 0, throughMiddle = 0, high = 0, nearZero = 0;
    for (const auto row : someRows(data, layout, Bytes(4 << 20))) {
        for (std::int64_t at = top; at < std::ssize(row); at += size.count()) {
            const int a = static_cast<int>(row[at]), b = static_cast<int>(row[at < lag ? at : at - lag]);
            high += a >= 128;
            nearZero += a >= 224;
            // A mask of 0 and 255 is no field of 0 and -1.
            if ((a ^ b) >= 128 && (size > Bytes(1) || (a % 255 != 0 && b % 255 != 0))) {
                throughZero += std::abs(a - b) > 192;
                throughMiddle += std::abs(a - b) < 64;
            }
        }
    }
    if (high == 0)
        return Sign::Either;
    const bool isSigned = throughZero + throughMiddle > 0 ? throughZero > throughMiddle
                                                          : size > Bytes(1) && 2 * nearZero > high;
    return isSigned ? Sign::Signed : Sign::Unsigned;
}

Reading withSign(Reading reading) {
    reading.type.scalar = static_cast<ScalarType>(static_cast<int>(reading.type.scalar) + 1);
    return reading;
}

std::vector<Option<Reading>> possibleReadings(Bytes element, const LayoutSpec& known) {
    std::vector<Option<Reading>> options;
    for (const ScalarType scalar : allScalarTypes) {
        const ElementType type{scalar, static_cast<int>(element / sizeOf(scalar))};
        if (known.type ? type != *known.type
                       : type.size() != element || isSignedInteger(scalar) || type.channels > 8)
            continue;
        if (!known.type && known.endian == Endian::Big && sizeOf(scalar) == Bytes(1) &&
            element.count() % 2 == 0)
            continue;
        for (const Endian endian : {Endian::Little, Endian::Big})
            if (known.endian ? endian == *known.endian
                             : endian == Endian::Little || sizeOf(scalar) > Bytes(1))
                options.push_back({{type, endian}});
    }
    return options;
}

} // namespace

Bytes wholeElement(Data data, const Layout& layout) {
    constexpr std::int64_t cycle = 24;
    const std::int64_t size = layout.type().size().count();
    std::array<std::int64_t, cycle> changes{};
    for (const auto row : someRows(data, layout, Bytes(1 << 18)))
        for (std::int64_t x = 1; x < std::ssize(row) / size; ++x)
            changes[x % cycle] += std::memcmp(&row[x * size], &row[(x - 1) * size], size) != 0;
    std::int64_t run = cycle;
    for (std::int64_t x = 1; x < cycle; ++x)
        run = changes[x] > 0 ? std::gcd(run, x) : run;
    return Bytes(run <= 8 && size <= 4 ? size * run : size);
}

Bytes cheapestScalar(Data data, const Layout& bytes) {
    const auto rows = someRows(data, bytes, Bytes(1 << 18));
    const auto totalBits = [&](Bytes size) {
        // A lone value would be paid for twice: on the way up from the background, and on the way down.
        Triples all = triplesIn(rows, size);
        std::erase_if(all, [=](const std::byte* triple) {
            return std::ranges::count(std::span(triple + 2 * size.count(), size.count()), std::byte{0}) ==
                   size.count();
        });
        const Triples some = thinned(all, 1500);
        double least = INFINITY;
        for (const auto& option : possibleReadings(size, {}))
            if (option.value.type.channels == 1)
                least = std::min(least, bitsPerElement(some, option.value));
        return least * static_cast<double>(all.size());
    };
    Bytes cheapest(1);
    double least = totalBits(cheapest);
    for (const Bytes size : {Bytes(2), Bytes(4), Bytes(8)}) {
        // The first two elements of a row are not paid for, which would flatter wide ones in a short row.
        if (bytes.pitch() % size != Bytes(0) || bytes.rowBytes() < size * 12)
            break;
        if (const double bits = totalBits(size); bits < 0.8 * least)
            std::tie(cheapest, least) = std::pair(size, bits);
    }
    return cheapest;
}

std::vector<Option<Reading>> readings(Data data, const Layout& layout, const LayoutSpec& known) {
    constexpr double penaltyPerBit = 6;
    const Bytes element = layout.type().size();
    std::vector<Option<Reading>> options = possibleReadings(element, known);
    const Triples triples =
        options.size() > 1 ? thinned(triplesIn(someRows(data, layout, element * (1 << 17)), element), 6000)
                           : Triples{};
    parallelFor(std::ssize(options), 1, [&](std::int64_t i, std::int64_t) {
        options[i].penalty =
            penaltyPerBit * (bitsPerElement(triples, options[i].value) + handicap(options[i].value));
    });
    rank(options, std::less(), &Option<Reading>::penalty);

    std::vector<Option<Reading>> best;
    for (std::size_t i = 0; i < std::min<std::size_t>(options.size(), 2); ++i) {
        const Reading reading = options[i].value;
        const double penalty = options[i].penalty - options[0].penalty;
        const Sign sign =
            known.type || isFloat(reading.type.scalar) ? Sign::Unsigned : signOf(data, layout, reading);
        const bool signedFirst =
            sign == Sign::Signed || (sign == Sign::Either && sizeOf(reading.type.scalar) > Bytes(2));
        best.push_back({signedFirst ? withSign(reading) : reading, penalty});
        if (sign == Sign::Either && i == 0)
            best.push_back(
                {signedFirst ? reading : withSign(reading), 0, "signed and unsigned give the same values"});
    }
    return best;
}

} // namespace pitchlens::guess
