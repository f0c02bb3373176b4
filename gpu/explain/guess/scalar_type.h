#pragma once

#include "gpu/explain/guess/byte_cost.h"
#include "gpu/layout/layout.h"

#include <vector>

namespace pitchlens::guess {

struct Reading {
    ElementType type;
    Endian endian = Endian::Little;
};

/// The element's true size, if the layout's elements come in runs of equal ones, as the bytes of grey RGB do.
Bytes wholeElement(Data data, const Layout& layout);

/// The size of the scalars that predict the rows of a layout of single bytes in the fewest bits.
Bytes cheapestScalar(Data data, const Layout& bytes);

/// The ways to read the layout's elements, of whose type only the size is used. Likeliest first.
std::vector<Option<Reading>> readings(Data data, const Layout& layout, const LayoutSpec& known);

} // namespace pitchlens::guess
