#pragma once

#include "app/source/cuda/reading.h"

namespace pitchlens::source {

/// An index that steps over the rows of a pitched allocation by the wrong distance, taken apart as
/// rows * stride + column.
struct RowStep {
    std::int64_t distance = 0; ///< Between rows, in bytes.
    std::int64_t elementSize = 0;
    std::string stride;
    bool pitchAsElements = false; ///< The stride counts bytes, and the pointer steps in larger elements.
    bool fromPitch = false;
    bool overSlices = false; ///< The stride is a whole number of rows, and more than a slice has.

    /// These are empty when a macro hides the parts.
    std::string base, type, rows, column;
    int rowTerms = 0;
    std::string pitch; ///< A name for the pitch in bytes, if one is in scope.

    /// The right expression in place of `site`.
    std::string rewritten(const Expr& site, const std::string& pitchName) const;
};

/// Looks at `site`, which adds an index to `pointer`, in the scope of the running thread. Nothing if the
/// index does not step over rows, or does so by the pitch. With `stepsAlone`, as in `row += w` and `p[-w]`,
/// the stride needs no row number beside it.
std::optional<RowStep> wrongRowStep(const Reading& reading, const KnownBuffer& buffer, const Expr& site,
                                    const Datum& pointer, bool stepsAlone);

} // namespace pitchlens::source
