#include "widgets/sight_text.h"

#include "gpu/inspect/misreading.h"
#include "widgets/qt_text.h"

#include <QStringList>

namespace pitchlens {
namespace {

QString comparisonText(const Comparison& result, const Inspection& seen) {
    const std::string voxels = counted(seen.layout().extent().voxels(), "voxel");
    if (result.mismatches == 0)
        return qformat("All {} {}.", voxels, result.maxAbsError > 0 ? "are within tolerance" : "are equal");
    return qformat("{} of {} differ, first at {}; largest error {:.4g}.", grouped(result.mismatches), voxels,
                   *result.first, result.maxAbsError);
}

QString nonFiniteText(const Statistics& counts) {
    QStringList kinds;
    if (counts.nans > 0)
        kinds << qformat("{} NaN", grouped(counts.nans));
    if (counts.infinities > 0)
        kinds << qformat("{} infinite", grouped(counts.infinities));
    const auto& slices = counts.nonFinitePerSlice;
    const auto first = std::ranges::find_if(slices, [](std::int64_t count) { return count > 0; });
    return kinds.join(" and ") + qformat(", first in slice {}.", first - slices.begin());
}

} // namespace

QString marksText(const Sight& sight) {
    const Inspection& seen = *sight.inspection;
    if (const Addressing addressing = sight.addressing(); addressing.misread)
        return qt(misreading(addressing.space, addressing.readAs).message);
    QStringList sentences;
    if (seen.comparison)
        sentences << comparisonText(*seen.comparison, seen);
    if (const auto& counts = seen.statistics; counts && counts->nans + counts->infinities > 0)
        sentences << nonFiniteText(*counts);
    if (seen.oddPadding && seen.oddPadding->first)
        sentences << qformat("The padding of {} is unlike the rest, first at byte {}.",
                             counted(seen.oddPadding->lines, "row"), *seen.oddPadding->first);
    return sentences.join(' ');
}

QString captionFor(const Sight& sight, const QString& name) {
    return (name + ": " + qt(describe(sight.layout())) + ". " + marksText(sight)).trimmed();
}

} // namespace pitchlens
