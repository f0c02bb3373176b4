#include "tests/gpu/explain/answers.h"

#include "app/formats/volume_file.h"
#include "gpu/inspect/backends.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"
#include "tests/support/files.h"
#include "tests/support/volumes.h"

#include <algorithm>

namespace pitchlens::test {

using namespace explaining;

double texture(Voxel v, int channel) {
    const auto mixed =
        static_cast<std::uint64_t>(((v.z * 1009 + v.y) * 1013 + v.x) * 7 + channel + 1) * 0x9E3779B97F4A7C15U;
    return static_cast<double>(((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U) >> 40) * 0x1p-24;
}

bool mentions(const Cause& cause, std::string_view text) {
    return (cause.message + cause.fix + cause.code).find(text) != std::string::npos;
}

std::string signature(const Explanation& explanation) {
    const auto spelled = []<class T>(const T& value) {
        if constexpr (std::is_same_v<T, double>)
            return fmt::format(" {:.6g}", value);
        else
            return fmt::format(" {}", value);
    };
    std::string text;
    for (const Cause& cause : explanation.causes) {
        text += fmt::format("{}{}", text.empty() ? "" : ", ", name(cause.id));
        for (const Detail& detail : cause.details)
            if (cause.id != CauseId::Unexplained && !detail.key.starts_with("least_") &&
                detail.key != "shift")
                text += std::visit(spelled, detail.value);
    }
    return text;
}

bool withinStatedRange(const Explanation& explanation, const std::string& truth) {
    if (signature(explanation) == truth)
        return true;
    if (explanation.causes.size() != 1 || !truth.starts_with("partial-copy") || !explanation.fault ||
        !explanation.fault->arrival || !explanation.fault->arrival->atLeast)
        return false;
    const std::vector<std::string_view> words = split(truth, " ,x");
    const Box most = explanation.fault->arrival->box, least = *explanation.fault->arrival->atLeast;
    return std::ranges::all_of(allAxes, [&](Axis axis) {
        const std::int64_t begin = parseInteger(words[1 + static_cast<int>(axis)]);
        const std::int64_t end = begin + parseInteger(words[4 + static_cast<int>(axis)]);
        return most.pos[axis] <= begin && begin <= least.pos[axis] &&
               least.pos[axis] + least.extent[axis] <= end && end <= most.pos[axis] + most.extent[axis];
    });
}

Explanation explainPair(const HostVolume& expected, const HostVolume& actual, const Tolerance& tolerance) {
    Progress progress;
    const Placement placed =
        place(std::array{expected, actual}, BackendChoice::Cpu, Workload::OnePass, Use::Compute, progress);
    return explain(expected, actual, tolerance,
                   placed.backend->compare(*placed.volumes[0], *placed.volumes[1], tolerance, progress),
                   progress);
}

std::vector<std::pair<std::string, HostVolume>> sampleVolumes() {
    std::vector<std::pair<std::string, HostVolume>> volumes;
    std::error_code absent;
    Progress progress;
    for (const auto& entry : std::filesystem::directory_iterator(sampleDataDir() / "volumes", absent))
        volumes.emplace_back(entry.path().stem(),
                             openVolume(entry.path(), {}, Misfit::Refuse, progress).frame(0));
    std::ranges::sort(volumes, {}, [](const auto& volume) { return volume.first; });
    return volumes;
}

HostVolume reshapedLike(const HostVolume& other, const Layout& like) {
    const VolumeView view = other.view();
    const Extent own = other.layout.extent();
    return makeVolume(like, [&](Voxel v, int) {
        return view.scalar({v.x % own.width, v.y % own.height, v.z % own.depth}, 0).value();
    });
}

} // namespace pitchlens::test
