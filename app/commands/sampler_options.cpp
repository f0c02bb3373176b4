#include "app/commands/sampler_options.h"

#include "app/commands/shared_options.h"
#include "gpu/backend/address_modes.h"
#include "gpu/inspect/sampler_text.h"
#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"

#include <algorithm>

namespace pitchlens {
namespace {

void parseAddressModes(const std::string& text, Sampler& sampler) {
    const auto words = split(text, ", ");
    if (words.size() != 1 && words.size() != 3)
        throw Error("give one address mode for all axes, or three");
    std::vector<std::string> modes;
    std::ranges::transform(addressModeNames, std::back_inserter(modes), lowerCase);
    for (std::size_t axis = 0; axis < 3; ++axis)
        sampler.address[axis] =
            static_cast<AddressMode>(indexAmong(std::string(words[axis % words.size()]), modes));
}

} // namespace

void SamplerOptions::declare(Options& options) {
    const auto add = [&](const char* name, const char* shape, const char* help, const Options::Reader& read) {
        options.add(name, shape, help, [this, read](const std::string& text) {
            read(text);
            given_ = true;
        });
    };
    add("--filter", "point|linear", "The filter mode (default: point)",
        oneOf(sampler_.linear, {"point", "linear"}));
    add("--address", "MODE[,MODE,MODE]",
        "wrap, clamp, mirror or border, for all axes or each (default: clamp)",
        [this](const std::string& text) { parseAddressModes(text, sampler_); });
    add("--border", "V[,V,V,V]", "The border colour",
        [this](const std::string& text) { parseBorder(text, sampler_); });
    add("--read", "element|normalized", "The read mode", [this](const std::string& text) {
        sampler_.normalizedRead = indexAmong(text, {"element", "normalized"}) == 1;
        readGiven_ = true;
    });
    options.flag("--normalized", "Coordinates run from 0 to 1", sampler_.normalizedCoords);
    add("--compare", "centre|corner", "Hold each voxel against a fetch at x + 0.5 (centre) or at x (corner)",
        [this](const std::string& text) {
            compare_ = static_cast<FetchPoint>(indexAmong(text, {"centre", "corner"}));
        });
}

Sampler SamplerOptions::samplerFor(ElementType type) const {
    Sampler sampler = sampler_;
    if (!readGiven_)
        sampler.normalizedRead = sampler.linear && fullScaleOf(type.scalar) > 0;
    return sampler;
}

} // namespace pitchlens
