// Teem supplies the vocabulary: every spelling of the fields, types, encodings and kinds. Its reader is not
// used, because it keeps errors in global state, opens the data files itself, and refuses tabs.
#include "app/formats/header.h"
#include "app/formats/header_text.h"
#include "app/formats/type_names.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"

#include <fmt/format.h>
#include <teem/nrrd.h>

#include <cmath>

namespace pitchlens {
namespace {

int valueIn(const airEnum* vocabulary, std::string_view text) {
    return airEnumVal(vocabulary,
                      fmt::format("{}", fmt::join(split(text.substr(0, 64), " \t"), " ")).c_str());
}

bool isKeyValue(std::string_view line) {
    const std::size_t colon = line.find(':');
    return colon != std::string_view::npos && line.substr(colon).starts_with(":=");
}

int fieldOf(std::string_view line) {
    const std::size_t colon = line.find(':');
    return colon == std::string_view::npos || isKeyValue(line) ? nrrdField_unknown
                                                               : valueIn(nrrdField, line.substr(0, colon));
}

/// Whether a blank line was typed between fields, rather than being the one before the voxels.
bool fieldsFollow(std::string_view rest) {
    HeaderLines ahead(rest.substr(0, 1024));
    while (const auto line = ahead.next())
        if (!line->empty() && !line->starts_with('#'))
            return fieldOf(*line) != nrrdField_unknown;
    return false;
}

struct NrrdText {
    Fields fields, pairs;
    std::vector<std::string> files;
    Bytes end;
};

NrrdText readText(std::string_view file) {
    HeaderLines lines(file);
    lines.next();
    NrrdText text;
    while (const auto line = lines.next()) {
        if (line->empty() && !fieldsFollow(lines.rest()))
            break;
        if (line->empty() || line->starts_with('#'))
            continue;
        const std::size_t colon = line->find(':');
        if (isKeyValue(*line)) {
            text.pairs.set(line->substr(0, colon), line->substr(colon + 2));
            continue;
        }
        const int field = fieldOf(*line);
        if (field == nrrdField_unknown)
            throw Error(fmt::format("the line {} is no NRRD field", excerpt(*line)));
        const std::string_view value = trimmed(line->substr(colon + 1));
        if (field == nrrdField_data_file && !text.files.empty())
            throw Error("the header has two \"data file\" fields");
        if (field == nrrdField_data_file)
            text.files = dataFilesNamed(value, lines, 0);
        else
            text.fields.set(airEnumStr(nrrdField, field), value);
    }
    text.end = lines.position();
    return text;
}

ScalarType scalarOf(const Fields& fields) {
    switch (valueIn(nrrdType, fields.text("type"))) {
    case nrrdTypeChar: return ScalarType::I8;
    case nrrdTypeUChar: return ScalarType::U8;
    case nrrdTypeShort: return ScalarType::I16;
    case nrrdTypeUShort: return ScalarType::U16;
    case nrrdTypeInt: return ScalarType::I32;
    case nrrdTypeUInt: return ScalarType::U32;
    case nrrdTypeLLong: return ScalarType::I64;
    case nrrdTypeULLong: return ScalarType::U64;
    case nrrdTypeFloat: return ScalarType::F32;
    case nrrdTypeDouble: return ScalarType::F64;
    default: fields.refuse("type", "one of NRRD's number types, such as uint16 or float");
    }
}

Encoding encodingOf(const Fields& fields) {
    switch (valueIn(nrrdEncodingType, fields.text("encoding"))) {
    case nrrdEncodingTypeRaw: return Encoding::Raw;
    case nrrdEncodingTypeAscii: return Encoding::Text;
    case nrrdEncodingTypeHex: return Encoding::Hex;
    case nrrdEncodingTypeGzip: return Encoding::Deflate;
    case nrrdEncodingTypeBzip2: return Encoding::Bzip2;
    default: fields.refuse("encoding", "raw, ascii, hex, gzip or bzip2");
    }
}

/// Each axis's spacing, or NaN. "space directions" has a vector or "none" for each axis.
std::vector<double> spacingsOf(const Fields& fields) {
    if (!fields.has("space directions"))
        return fields.numbers("spacings");
    std::vector<double> lengths;
    for (std::string_view rest = fields.text("space directions"); !rest.empty();) {
        const bool isVector = rest.starts_with('(');
        const std::size_t end =
            std::min(isVector ? rest.find(')') : rest.find_first_of(" \t(", 1), rest.size());
        double length = isVector ? 0 : NAN;
        for (const std::string_view part : split(rest.substr(0, end), "(, \t"))
            length = std::hypot(length, numberIn(part).value_or(NAN));
        lengths.push_back(length);
        rest = trimmed(rest.substr(std::min(end + isVector, rest.size())));
    }
    return lengths;
}

bool firstAxisIsChannels(const Fields& fields, const std::vector<std::int64_t>& sizes,
                         const std::vector<double>& spacings) {
    if (sizes.size() < 2 || sizes[0] > maxChannels)
        return false;
    const auto kinds = split(fields.has("kinds") ? fields.text("kinds") : "", " \t");
    if (const int kind = kinds.empty() ? nrrdKindUnknown : valueIn(nrrdKind, kinds[0]))
        return !nrrdKindIsDomain(kind);
    if (spacings.size() >= 2 && !std::isnan(spacings[1]))
        return std::isnan(spacings[0]);
    // With nothing declared, convention has it that colours and vectors come first.
    return sizes.size() > 3 ? sizes[0] <= 4
                            : sizes.size() == 3 && sizes[0] == 3 && std::min(sizes[1], sizes[2]) >= 16 &&
                                  scalarOf(fields) == ScalarType::U8;
}

void readAxes(const Fields& fields, Header& header) {
    std::vector<std::int64_t> sizes = fields.integers("sizes");
    if (fields.integer("dimension", std::ssize(sizes)) != std::ssize(sizes))
        fields.refuse("sizes", fmt::format("{} sizes, as \"dimension\" has it", fields.integer("dimension")));
    std::vector<double> spacings = spacingsOf(fields);
    if (firstAxisIsChannels(fields, sizes, spacings)) {
        header.setChannels(sizes[0]);
        sizes.erase(sizes.begin());
        if (!spacings.empty())
            spacings.erase(spacings.begin());
    }
    header.setAxes(sizes);
    header.setSpacing(spacings);
}

Payload payloadOf(const NrrdText& text) {
    const std::int64_t skip = text.fields.integer("byte skip", 0),
                       lines = text.fields.integer("line skip", 0);
    if (skip < -1 || skip > Layout::maxSize.count())
        text.fields.refuse("byte skip", "-1 or a number of bytes");
    if (lines < 0)
        text.fields.refuse("line skip", "a number of lines");
    return {.encoding = encodingOf(text.fields),
            .files = text.files,
            .start = text.files.empty() ? text.end : Bytes(0),
            .lines = lines,
            .skip = Bytes(std::max<std::int64_t>(skip, 0)),
            .atEnd = skip == -1};
}

/// A dump's NRRD fields describe its buffer as it lies, for other tools. Its pairs say what is in it.
void applyDumpPairs(const Fields& pairs, Header& header) {
    if (pairs.integer("pitchlens_dump", 1) != 1)
        pairs.refuse("pitchlens_dump", "a version that this pitchlens reads");
    const Bytes size = header.payloadSize();
    const ScalarType stored = header.spec.type->scalar;
    header.spec.extent = parseExtent(pairs.text("pitchlens_dims"));
    header.spec.type = parseElementType(pairs.text("pitchlens_type"));
    if (pairs.has("pitchlens_pitch"))
        header.spec.pitch = Bytes(pairs.integer("pitchlens_pitch"));
    if (pairs.has("pitchlens_slice_pitch"))
        header.spec.slicePitch = Bytes(pairs.integer("pitchlens_slice_pitch"));
    // Other tools carry the pairs along when they crop or convert the array.
    const bool sameType = stored == ScalarType::U8 || nrrdName(stored) == nrrdName(header.spec.type->scalar);
    if (!sameType || size != header.payloadSize())
        throw Error(
            fmt::format("its fields describe {} of {}, but its pitchlens keys describe {}. If another "
                        "tool has changed the data, remove those keys",
                        counted(size.count(), "byte"), nrrdName(stored), describe(Layout(header.spec))));
}

} // namespace

Header parseNrrd(std::string_view file) {
    const NrrdText text = readText(file);
    Header header{
        .format = "nrrd", .spec = {.type = ElementType{scalarOf(text.fields)}}, .payload = payloadOf(text)};
    readAxes(text.fields, header);
    if (text.pairs.has("pitchlens_dims"))
        applyDumpPairs(text.pairs, header);
    header.setScale(text.pairs.number("pitchlens_slope", 1), text.pairs.number("pitchlens_intercept", 0));

    if (header.payload.encoding == Encoding::Text || sizeOf(header.spec.type->scalar) == Bytes(1))
        return header;
    if (!text.fields.has("endian"))
        header.caveat = "has no \"endian\" field, and is read as little-endian.";
    else if (const int endian = valueIn(airEndian, text.fields.text("endian")))
        header.spec.endian = endian == airEndianBig ? Endian::Big : Endian::Little;
    else
        text.fields.refuse("endian", "little or big");
    return header;
}

} // namespace pitchlens
