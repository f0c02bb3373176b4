#pragma once

#include "app/formats/header.h"

namespace pitchlens {

enum class Format { Raw, Nrrd, MetaImage, Dat, Npy, Nifti, Mrc, Tiff };

std::filesystem::path withoutGz(const std::filesystem::path& path);
/// In lower case, and from under any ".gz": ".nii" for "Brain.NII.gz".
std::string extensionOf(const std::filesystem::path& path);
/// The format that an extension promises. Those that raw files have too, such as ".dat", promise none.
Format formatNamed(const std::filesystem::path& path);
/// The format of a file that starts with `start`. The name matters only where a format has no magic.
Format formatOf(std::string_view start, const std::filesystem::path& path);
std::string_view name(Format format);

/// The header of any format but Raw and Tiff.
Header parseHeader(Format format, std::string_view file, const std::filesystem::path& path);

} // namespace pitchlens
