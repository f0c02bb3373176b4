#include "gpu/explain/guess/seams.h"

#include "gpu/layout/scalar.h"

#include <cmath>
#include <numeric>

namespace pitchlens::guess {
namespace {

constexpr std::int64_t mostValues = 1 << 16, narrowest = 6, widest = 1024, fewestRows = 16;

/// The first channel of whole rows from the middle of a dense volume.
std::vector<double> middleRows(Data data, const Layout& layout) {
    const std::int64_t width = layout.extent().width, rows = layout.extent().voxels() / width;
    const std::int64_t taken = std::min(rows, mostValues / width);
    const auto* first = reinterpret_cast<const std::byte*>(
        &data[(layout.offset() + layout.pitch() * ((rows - taken) / 2)).count()]);
    std::vector<double> values(taken * width);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const double value =
            Scalar::load(first + (layout.type().size() * i).count(), layout.type().scalar, layout.endian())
                .value();
        values[i] = std::isfinite(value) ? value : 0;
    }
    return values;
}

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The distances between values, on a logarithmic scale, so that no few edges outweigh the rest.
class Jumps {
public:
    explicit Jumps(std::vector<double> values) : values_(std::move(values)) {
        for (std::size_t i = 1; i < values_.size(); ++i)
            small_ += 0.5 * std::abs(values_[i] - values_[i - 1]) / static_cast<double>(values_.size());
        steps_ = across(1);
        usual_ = mean(steps_);
        for (const double step : steps_)
            variance_ += (step - usual_) * (step - usual_) / static_cast<double>(steps_.size());
    }

    double meanAcross(std::int64_t lag) const { return mean(across(lag)); }

    double meanUnrelated() const {
        constexpr int lags = 6;
        const std::int64_t quarter = std::ssize(values_) / 4;
        double sum = 0;
        for (int i = 0; i < lags; ++i)
            sum += meanAcross(quarter + spreadOver(quarter, lags, i));
        return sum / lags;
    }

    /// How much the steps into rows of this width exceed the usual one.
    double seam(std::int64_t width) const {
        double excess = 0, count = 0;
        for (std::int64_t i = width - 1; i < std::ssize(steps_); i += width, ++count)
            excess += steps_[i] - usual_;
        return excess / std::max(count, 1.0);
    }

    /// That, in standard errors. Half the true width and twice it both get 0.7 times as many: one has idle
    /// seams, and the other has fewer.
    double significance(std::int64_t width) const {
        const std::int64_t seams = std::ssize(steps_) / width;
        return variance_ > 0 ? seam(width) * std::sqrt(static_cast<double>(seams) / variance_) : 0;
    }

private:
    std::vector<double> across(std::int64_t lag) const {
        std::vector<double> jumps(values_.size() - lag);
        for (std::size_t i = 0; i < jumps.size(); ++i)
            jumps[i] = std::log(std::abs(values_[i + lag] - values_[i]) + small_);
        return jumps;
    }

    std::vector<double> values_, steps_;
    double small_ = 0, usual_ = 0, variance_ = 0;
};

} // namespace

std::optional<Bytes> pitchBySeams(Data data, const Layout& guess) {
    if (guess.paddingBytes() > Bytes(0))
        return std::nullopt;
    const auto [guessed, height, depth] = guess.extent();
    std::vector<double> values = middleRows(data, guess);
    const std::int64_t count = std::ssize(values);
    if (count < std::max(2 * guessed, narrowest * fewestRows))
        return std::nullopt;
    const Jumps jumps(std::move(values));

    std::int64_t width = guessed;
    double clearest = std::max(5.0, 1.15 * jumps.significance(guessed));
    for (std::int64_t other = narrowest; other <= std::min(widest, count / fewestRows); ++other)
        if (guessed * height % other == 0 && jumps.significance(other) > clearest)
            std::tie(width, clearest) = std::pair(other, jumps.significance(other));
    if (width == guessed)
        return std::nullopt;

    // A true seam joins unrelated values.
    const double range = jumps.meanUnrelated() - jumps.meanAcross(1);
    if (jumps.seam(width) < 0.3 * range)
        return std::nullopt;
    // So may a wall within the rows, but then the guessed rows are much more alike, or start with no such
    // seam.
    const bool wall = jumps.meanAcross(width) - jumps.meanAcross(guessed) > 0.6 * range ||
                      jumps.seam(std::lcm(width, guessed)) < 0.3 * range;
    const bool rowsAreSlices = guessed > 4 * height && guessed % width == 0;
    return !wall || rowsAreSlices ? std::optional(guess.type().size() * width) : std::nullopt;
}

} // namespace pitchlens::guess
