#pragma once

#include "app/formats/buffer.h"
#include "app/formats/volume_file.h"
#include "gpu/layout/text.h"
#include "tests/support/files.h"
#include "tests/support/volumes.h"

#include <gtest/gtest.h>
#include <zlib.h>

namespace pitchlens::test {

inline VolumeFile opened(const std::filesystem::path& path, const LayoutSpec& stated = {}) {
    Progress progress;
    return openVolume(path, stated, Misfit::Refuse, progress);
}

/// Whether `action` throws an Error whose message has `words` in it.
template <class Action>
testing::AssertionResult failsSaying(std::string_view words, Action action) {
    try {
        action();
    } catch (const Error& error) {
        if (std::string_view(error.what()).find(words) != std::string_view::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "it says: " << error.what();
    }
    return testing::AssertionFailure() << "it does not fail";
}

inline testing::AssertionResult isRefused(const std::filesystem::path& path, std::string_view words) {
    return failsSaying(words, [&] { opened(path); });
}

inline std::string gzipped(std::string_view bytes) {
    const TempDir dir;
    gzFile file = gzopen((dir / "z").c_str(), "wb1");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return readFile(dir / "z");
}

inline std::string rippleBytes(const Layout& layout) {
    return std::string(asText(volumeBytes(layout, ripple)));
}

inline testing::AssertionResult holds(const HostVolume& volume, const VoxelValues& values = ripple) {
    const VolumeView view = volume.view();
    for (std::int64_t index = 0; index < view.layout.extent().voxels(); ++index) {
        const Voxel voxel = view.layout.extent().voxelAt(index);
        for (int channel = 0; channel < view.layout.type().channels; ++channel)
            if (!view.holds(voxel) || view.scalar(voxel, channel).value() != values(voxel, channel))
                return testing::AssertionFailure() << fmt::format("voxel {} is wrong", voxel);
    }
    return testing::AssertionSuccess();
}

} // namespace pitchlens::test
