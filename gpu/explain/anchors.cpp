#include "gpu/explain/anchors.h"

#include "gpu/host/parallel.h"

#include <algorithm>
#include <numeric>

// Every short window of each run goes into a hash table. The actual bytes then need to be looked at only
// about once in a run's length, so a search reads a small part of a large volume.
namespace pitchlens::explaining {
namespace {

constexpr std::int64_t runsPerDirection = 320, longestRun = 512, keptPlaces = 12;
constexpr std::int64_t scanPieces = 256, triesPerPiece = 8, longestFollow = 96;

using Coarse = std::uint64_t;

/// Reads scalars without the bits that rounding noise disturbs.
struct CoarseReader {
    ScalarType type;
    Endian endian;

    Coarse operator()(const std::byte* at) const {
        const Coarse bits = Scalar::load(at, type, endian).bits;
        // The bias keeps round numbers, which are common, away from the points where the result changes.
        return type == ScalarType::F32 || type == ScalarType::F64 ? (bits + 0x155) >> 10 : bits;
    }
};

struct Needle {
    Direction direction;
    Voxel start;
    std::vector<Coarse> scalars;
};

struct Sighting {
    int needle = 0, position = 0;
    Bytes address;
    int changes = 0; ///< Between neighbouring scalars, over the stretch that matches.
    Bytes origin;    ///< Where the needle would start.
};

Needle needleThrough(Voxel voxel, Direction direction, const VolumePair& pair, const ValueMap& values) {
    const int channels = values.stored.channels;
    const std::int64_t size = pair.extent()[direction.axis];
    const std::int64_t length = std::min(size, divideUp(longestRun, channels));
    voxel[direction.axis] = std::clamp<std::int64_t>(voxel[direction.axis] - length / 2, 0, size - length) +
                            (direction.backwards ? length - 1 : 0);
    Needle needle{direction, voxel};
    Predictor predictor(pair.expected, values);
    const CoarseReader read{values.stored.scalar, Endian::Little};
    for (std::int64_t i = 0; i < length; ++i, voxel[direction.axis] += direction.backwards ? -1 : 1) {
        const std::byte* element = predictor.predict({voxel});
        for (int channel = 0; channel < channels; ++channel)
            needle.scalars.push_back(
                read(element + (sizeOf(read.type) * values.expectedChannel(channel)).count()));
    }
    return needle;
}

std::vector<Needle> needlesFor(const VolumePair& pair, const ValueMap& values, std::span<const Probe> probes,
                               std::span<const Direction> directions) {
    std::vector<Voxel> centres;
    for (const Probe& probe : probes)
        if (probe.across && probe.mismatch && std::ssize(centres) < runsPerDirection)
            centres.push_back(probe.voxel);
    std::vector<Needle> needles(centres.size() * directions.size());
    parallelFor(std::ssize(needles), 32, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            needles[i] = needleThrough(centres[i / directions.size()], directions[i % directions.size()],
                                       pair, values);
    });
    // Two probes in one row must not count as two witnesses.
    const auto identity = [&](const Needle& needle) {
        return std::tuple(pair.extent().indexOf(needle.start), needle.direction.axis,
                          needle.direction.backwards);
    };
    std::ranges::sort(needles, {}, identity);
    needles.erase(std::ranges::unique(needles, {}, identity).begin(), needles.end());
    return needles;
}

class NeedleSearch {
public:
    NeedleSearch(std::span<const Needle> needles, const VolumeView& actual, const ValueMap& values)
        : needles_(needles), actual_(actual), read_{values.stored.scalar, values.endian},
          scalar_(sizeOf(values.stored.scalar)) {
        std::size_t total = 1, longest = 0;
        for (const Needle& needle : needles) {
            total += needle.scalars.size();
            longest = std::max(longest, needle.scalars.size());
        }
        window_ = std::clamp<int>(static_cast<int>(longest / 2), 2, scalar_ == Bytes(1) ? 12 : 6);
        heads_.assign(std::bit_ceil(total * 4), -1);
        for (int i = 0; i < std::ssize(needles); ++i)
            enter(i);
    }

    /// Looks at every `stride`th address.
    std::vector<Sighting> scan(Bytes from, Bytes to, Bytes stride) const {
        std::vector<Sighting> sightings;
        std::vector<int> tries(needles_.size());
        std::vector<Bytes> lastOrigin(needles_.size(), Layout::maxSize);
        to = std::min(to, actual_.size - scalar_ * window_ + Bytes(1));
        for (Bytes at = roundUp(from, stride); at < to; at += stride) {
            const std::byte* data = actual_.at(at);
            __builtin_prefetch(actual_.at(std::min(at + stride * 8, to)));
            const std::uint64_t key = keyOf([&](int i) { return read_(data + (scalar_ * i).count()); });
            for (int e = heads_[key & (heads_.size() - 1)]; e >= 0; e = entries_[e].next) {
                const Entry& entry = entries_[e];
                const Bytes origin = at - scalar_ * entry.position;
                if (entry.key != key || lastOrigin[entry.needle] == origin ||
                    ++tries[entry.needle] > triesPerPiece)
                    continue;
                lastOrigin[entry.needle] = origin;
                sightings.push_back({entry.needle, entry.position + window_ / 2, at + scalar_ * (window_ / 2),
                                     changesAround(entry, origin), origin});
            }
        }
        return sightings;
    }

private:
    struct Entry {
        std::uint64_t key;
        int needle, position, next;
    };

    template <class ScalarAt>
    std::uint64_t keyOf(const ScalarAt& scalarAt) const {
        std::uint64_t key = 0;
        for (int i = 0; i < window_; ++i)
            key = std::rotl(key, 23) + scalarAt(i) * 0x9E3779B97F4A7C15U;
        return key ^ key >> 32;
    }

    void enter(int needle) {
        const std::vector<Coarse>& scalars = needles_[needle].scalars;
        for (int position = 0; position + window_ <= std::ssize(scalars); ++position) {
            const Coarse* window = &scalars[position];
            if (window[window_ / 2] == window[0] && window[window_ / 2] == window[window_ - 1])
                continue;
            const std::uint64_t key = keyOf([&](int i) { return window[i]; });
            int& head = heads_[key & (heads_.size() - 1)];
            int alike = 0;
            for (int e = head; e >= 0; e = entries_[e].next)
                alike += entries_[e].key == key;
            if (alike < 4) {
                entries_.push_back({key, needle, position, head});
                head = static_cast<int>(entries_.size()) - 1;
            }
        }
    }

    int changesAround(const Entry& entry, Bytes origin) const {
        const std::vector<Coarse>& scalars = needles_[entry.needle].scalars;
        const auto matches = [&](std::int64_t i) {
            const Bytes at = origin + scalar_ * i;
            return i >= 0 && i < std::ssize(scalars) && std::abs(i - entry.position) < longestFollow &&
                   at >= Bytes(0) && at + scalar_ <= actual_.size && read_(actual_.at(at)) == scalars[i];
        };
        int changes = 0;
        for (const int step : {-1, 1})
            for (int i = entry.position + step; matches(i); i += step)
                changes += scalars[i] != scalars[i - step];
        return changes;
    }

    std::span<const Needle> needles_;
    const VolumeView& actual_;
    CoarseReader read_;
    Bytes scalar_;
    int window_ = 0;
    std::vector<int> heads_;
    std::vector<Entry> entries_;
};

/// A stride that shares no factor with common pitches, so that it visits every column and byte phase.
Bytes strideFor(Bytes size) {
    const std::int64_t looks = std::clamp<std::int64_t>(size.count() / 1024, 1 << 18, 1 << 22);
    std::int64_t stride = divideUp(size.count(), looks);
    while (std::gcd(stride, 2 * 3 * 5) != 1)
        ++stride;
    return Bytes(stride);
}

/// Keeps the places at which most of a needle matches.
void keepBest(std::vector<Sighting>& places) {
    std::ranges::stable_sort(places, std::greater(), &Sighting::changes);
    const int best = places.front().changes;
    std::erase_if(places, [&](const Sighting& place) { return place.changes < best; });
    places.erase(std::ranges::unique(places, {}, &Sighting::origin).begin(), places.end());
}

} // namespace

std::vector<Anchor> findAnchors(const VolumePair& pair, const ValueMap& values, std::span<const Probe> probes,
                                std::span<const Direction> directions, Progress& progress) {
    const std::vector<Needle> needles = needlesFor(pair, values, probes, directions);
    if (needles.empty())
        return {};
    const NeedleSearch search(needles, pair.actual, values);
    const Bytes piece(divideUp(pair.actual.size.count(), scanPieces)), stride = strideFor(pair.actual.size);
    std::vector<std::vector<Sighting>> byPiece(scanPieces), byNeedle(needles.size());
    progress.begin("Looking for the expected data", scanPieces);
    parallelFor(scanPieces, 4, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            byPiece[i] = search.scan(piece * i, piece * (i + 1), stride);
        progress.advance(end - begin);
    });
    for (const std::vector<Sighting>& sightings : byPiece)
        for (const Sighting& sighting : sightings)
            byNeedle[sighting.needle].push_back(sighting);
    std::erase_if(byNeedle, [](const auto& places) { return places.empty(); });
    std::ranges::for_each(byNeedle, keepBest);
    std::ranges::stable_sort(byNeedle, {},
                             [](const auto& places) { return std::pair(places.size(), -places[0].changes); });

    std::vector<Anchor> anchors;
    const int channels = values.stored.channels;
    for (std::vector<Sighting>& places : byNeedle) {
        places.resize(std::min<std::size_t>(places.size(), keptPlaces));
        for (const Sighting& place : places) {
            const Needle& needle = needles[place.needle];
            Voxel voxel = needle.start;
            voxel[needle.direction.axis] +=
                (needle.direction.backwards ? -place.position : place.position) / channels;
            anchors.push_back({needle.direction, voxel,
                               sizeOf(values.stored.scalar) * (place.position % channels), place.address});
        }
    }
    return anchors;
}

} // namespace pitchlens::explaining
