#pragma once

#include "app/formats/header.h"
#include "app/formats/tiff_file.h"

namespace pitchlens {

/// How a stack's images make up its axes. Channels vary fastest, and frames slowest.
struct ImageCounts {
    std::int64_t images = 1, channels = 1, frames = 1;
};

/// Reads what ImageJ, tifffile or an OME writer left in the description of the current page, which is laid
/// out as `page` and is the first of `pages`. Sets the header's spacing, scale and caveat.
ImageCounts readDescription(const TiffFile& tiff, const Layout& page, std::int64_t pages, Header& header);

} // namespace pitchlens
