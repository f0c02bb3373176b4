#pragma once

#include "app/formats/header.h"

namespace pitchlens {

/// Finds the voxels that a header describes. One uncompressed file is mapped as it is, and anything else is
/// decoded into memory. `own` is the header's file. Throws an Error with the numbers if the data falls short.
VolumeFile loadPayload(const Header& header, const std::filesystem::path& path, const SharedBytes& own,
                       Progress& progress);

/// Where a data file that a header names now is: it may have been gzipped since.
std::filesystem::path findDataFile(const std::filesystem::path& named, const Header& header);

/// A gzipped file's contents. `expected` is the size that its header or layout gives, or 0. Contents far
/// beyond that are refused.
SharedBytes gunzip(const SharedBytes& file, Bytes expected, Progress& progress);

} // namespace pitchlens
