#pragma once

#include "app/formats/volume_file.h"

namespace pitchlens {

/// Reads a TIFF's pages as slices, or as channels, slices and frames where its description says so.
/// Uncompressed pages that lie evenly in the file are not copied.
VolumeFile readTiffStack(const std::filesystem::path& path, const SharedBytes& bytes, Progress& progress);

} // namespace pitchlens
