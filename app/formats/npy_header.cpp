#include "app/formats/header.h"
#include "app/formats/header_text.h"
#include "app/formats/type_names.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/scalar.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The text after a key of the header's Python dictionary.
std::string_view afterKey(std::string_view dictionary, std::string_view key) {
    for (const char quote : {'\'', '"'})
        if (const std::size_t at = dictionary.find(quote + std::string(key) + quote); at != npos)
            if (const std::size_t colon = dictionary.find(':', at); colon != npos)
                return trimmed(dictionary.substr(colon + 1));
    throw Error(fmt::format("the header has no \"{}\" key", key));
}

/// Reads a type such as "<f4".
LayoutSpec typeCoded(std::string_view code) {
    const Endian endian = code.starts_with('>') ? Endian::Big : Endian::Little;
    const std::string_view bare = code.substr(std::min(code.find_first_not_of("<>|="), code.size()));
    if (bare == "b1" || bare == "?")
        return {.type = ElementType{ScalarType::U8}};
    if (bare == "c8" || bare == "c16")
        return {.type = ElementType{bare == "c8" ? ScalarType::F32 : ScalarType::F64, 2}, .endian = endian};
    for (const ScalarType type : allScalarTypes)
        if (bare == npyCode(type))
            return {.type = ElementType{type}, .endian = endian};
    throw Error(fmt::format("the type {} is not a number type that a volume can have", excerpt(code)));
}

/// One type, or a record of fields that all have one type, as float3 has.
LayoutSpec typeDescribed(std::string_view descr) {
    if (!descr.starts_with('[')) {
        const auto words = split(descr.substr(0, 32), "'\"");
        return typeCoded(words.empty() ? "" : words[0]);
    }
    const std::string_view record = descr.substr(0, descr.find(']'));
    const auto words = split(record, "[(),'\" ");
    bool uniform = !words.empty() && words.size() % 2 == 0 && words.size() / 2 <= maxChannels;
    for (std::size_t i = 3; uniform && i < words.size(); i += 2)
        uniform = words[i] == words[1];
    if (!uniform)
        throw Error(
            fmt::format("the fields of the record {} are not single numbers of one type", excerpt(record)));
    LayoutSpec spec = typeCoded(words[1]);
    spec.type->channels *= static_cast<int>(words.size() / 2);
    return spec;
}

std::vector<std::int64_t> shapeIn(std::string_view tuple) {
    tuple = tuple.substr(0, tuple.find(')'));
    std::vector<std::int64_t> sizes;
    // Python 2 wrote "64L".
    for (const std::string_view word : split(tuple, "(, \tL")) {
        const auto size = integerIn(word);
        if (!size || sizes.size() == 64)
            throw Error(fmt::format("the shape {} is not up to 64 whole numbers that fit in 64 bits",
                                    excerpt(tuple)));
        sizes.push_back(*size);
    }
    return sizes;
}

} // namespace

Header parseNpy(std::string_view file) {
    constexpr std::size_t lengthAt = 8, maxLength = 1 << 20;
    if (file.size() < 12)
        throw Error(fmt::format("it ends after {} bytes, inside its header", file.size()));
    const int version = static_cast<unsigned char>(file[6]);
    if (version < 1 || version > 3)
        throw Error(fmt::format("its version is {}, but only 1 to 3 are known", version));
    const ScalarType lengthType = version == 1 ? ScalarType::U16 : ScalarType::U32;
    const std::size_t start = lengthAt + sizeOf(lengthType).count();
    const std::size_t length =
        Scalar::load(reinterpret_cast<const std::byte*>(&file[lengthAt]), lengthType, Endian::Little).bits;
    if (length > std::min(file.size() - start, maxLength))
        throw Error(fmt::format("its header claims {} bytes, but can have at most {}", length,
                                std::min(file.size() - start, maxLength)));

    const std::string_view dictionary = file.substr(start, length);
    Header header{.format = "npy", .spec = typeDescribed(afterKey(dictionary, "descr"))};
    header.payload.start = Bytes(static_cast<std::int64_t>(start + length));
    std::vector<std::int64_t> sizes = shapeIn(afterKey(dictionary, "shape"));
    if (!lowerCase(afterKey(dictionary, "fortran_order")).starts_with("true"))
        std::ranges::reverse(sizes);
    if (sizes.size() > 3 && header.spec.type->channels == 1 &&
        (sizes[0] <= npyUsualChannels || dictionary.find(npyChannelsComment) != npos)) {
        header.setChannels(sizes[0]);
        sizes.erase(sizes.begin());
    }
    header.setAxes(sizes);
    return header;
}

} // namespace pitchlens
