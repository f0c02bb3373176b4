#include "gpu/trace/rules/channel_format.h"
#include "gpu/trace/sampling_rules.h"

namespace pitchlens {
namespace rules {
namespace {

using Refusal = std::optional<Verdict>;

constexpr Field addressModes[] = {Field::AddressX, Field::AddressY, Field::AddressZ};
enum AddressMode { Wrap, Clamp, Mirror, Border };

Verdict refused(const Context& context, Status status, Field field, std::string message, Fix fix,
                FindingId id = FindingId::TextureSetup) {
    return {status, context.finding(id, Severity::Error, field, std::move(message), std::move(fix))};
}

bool is(const Context& context, ResourceType type) {
    return context.number(Field::ResourceType) == static_cast<int>(type);
}

Refusal missingMemory(const Context& context, Field field) {
    const Allocation* buffer = context.buffer(field);
    const bool wantsArray = field == Field::SrcArray;
    const Status status = wantsArray ? Status::InvalidResourceHandle : Status::InvalidValue;
    if (buffer == nullptr)
        return refused(context, status, Field::ResourceType,
                       fmt::format("{}, but the resource's {} is 0", context.stated(Field::ResourceType),
                                   context.nameOf(field)),
                       {"set the member of `res` that belongs to this resType"}, FindingId::Endpoint);
    if (buffer->isArray() != wantsArray || buffer->freedAt)
        return refused(context, Status::Unknown, field,
                       fmt::format("{}, which is {}{} from line {}", context.stated(field),
                                   buffer->freedAt ? "freed " : "", name(buffer->memory),
                                   context.allocationOf(*buffer).line()),
                       {wantsArray ? "pass a live CUDA array" : "pass live device memory"},
                       FindingId::Endpoint);
    return std::nullopt;
}

Refusal badSampling(const Context& context, ElementType type) {
    const bool asFloat = context.number(Field::ReadMode) != 0;
    const bool narrowInteger = !isFloat(type.scalar) && sizeOf(type.scalar) <= Bytes(2);
    const bool linearInteger = context.number(Field::Filter) == 1 && !isFloat(type.scalar);
    if (asFloat && !narrowInteger && !linearInteger)
        return refused(context, Status::InvalidNormSetting, Field::ReadMode,
                       fmt::format("{}, which scales only 8-bit and 16-bit integers, and the elements are {}",
                                   context.stated(Field::ReadMode), cudaName(type)),
                       context.use(context.edit(Field::ReadMode, 0)));
    if (linearInteger && !(asFloat && narrowInteger)) {
        Fix fix =
            context.use(narrowInteger ? context.edit(Field::ReadMode, 1) : context.edit(Field::Filter, 0));
        fix.text += narrowInteger ? ", which scales the values to 0..1 or -1..1, and fetch floats"
                                  : ", or store floats";
        return refused(
            context, Status::InvalidFilterSetting, Field::Filter,
            fmt::format("{}, but only floats are interpolated, and a fetch returns {}, a {}-bit integer",
                        context.stated(Field::Filter), cudaName(type), sizeOf(type.scalar) * 8),
            std::move(fix));
    }
    return std::nullopt;
}

Fix rightPitch(const Context& context, const Allocation& buffer) {
    return buffer.isPitched() ? context.use(context.pitchOf(Field::SrcPitch, buffer))
                              : Fix{"allocate with cudaMallocPitch, and pass the pitch that it returns"};
}

Refusal badRows(const Context& context, const Allocation& buffer, ElementType type) {
    const DeviceProfile& device = context.device();
    const Bytes pitch(context.size(Field::SrcPitch));
    const auto wrong = [&](Status status, FindingId id, Field field, const std::string& why, Fix fix) {
        return refused(context, status, field, fmt::format("{}, {}", context.stated(field), why),
                       std::move(fix), id);
    };
    if (pitch % device.texturePitchAlignment != Bytes(0))
        return wrong(
            Status::InvalidValue, FindingId::TextureSetup, Field::SrcPitch,
            fmt::format("but a texture's pitch must be a multiple of {} bytes", device.texturePitchAlignment),
            rightPitch(context, buffer));
    constexpr Field limited[] = {Field::Width, Field::Height, Field::SrcPitch};
    for (std::size_t i = 0; i < std::size(limited); ++i)
        if (context.size(limited[i]) > device.texture2DLinear[i])
            return wrong(Status::InvalidValue, FindingId::Limit, limited[i],
                         fmt::format("and on this GPU it may be at most {}", device.texture2DLinear[i]),
                         {"split the data into several textures"});

    // The driver accepts the rest, and fetches then return the wrong texels.
    for (const Field field : {Field::Width, Field::Height})
        if (context.size(field) == 0)
            return wrong(Status::Success, FindingId::TextureSetup, field, "so the texture has no texels",
                         {"give the size in elements"});
    const Bytes row = cappedProduct(type.size(), context.size(Field::Width));
    const Bytes asBytes(context.size(Field::Width));
    if (type.size() > Bytes(1) && asBytes % type.size() == Bytes(0) &&
        (cameFromSizeof(context.step[Field::Width]) || asBytes == pitch || asBytes == buffer.rowBytes))
        return wrong(Status::Success, FindingId::WidthUnits, Field::Width,
                     fmt::format("but it counts elements; that is {} in bytes",
                                 elementCount(asBytes / type.size(), type)),
                     context.use(context.divided(Field::Width, type)));
    if (row > pitch)
        return wrong(Status::Success, FindingId::Pitch, Field::SrcPitch,
                     fmt::format("less than a row of {} bytes", row), rightPitch(context, buffer));
    return std::nullopt;
}

Refusal badMemory(const Context& context, const Allocation& buffer, ElementType type) {
    const DeviceProfile& device = context.device();
    const Bytes offset(context.size(Field::Src));
    if (offset % device.textureAlignment != Bytes(0))
        return refused(context, Status::InvalidValue, Field::Src,
                       fmt::format("{}, but a texture must start at a multiple of {} bytes",
                                   context.stated(Field::Src), device.textureAlignment),
                       {"start the texture at the allocation, and add the offset to the coordinates"});
    Bytes reach = offset + Bytes(context.size(Field::Size));
    if (is(context, ResourceType::Pitch2D)) {
        if (Refusal refusal = badRows(context, buffer, type))
            return refusal;
        reach = offset +
                cappedProduct(Bytes(context.size(Field::SrcPitch)), context.size(Field::Height) - 1) +
                cappedProduct(type.size(), context.size(Field::Width));
    } else if (Bytes(context.size(Field::Size)) / type.size() > device.texture1DLinear[0]) {
        return refused(context, Status::InvalidValue, Field::Size,
                       fmt::format("{}, and on this GPU a linear texture has at most {}",
                                   context.stated(Field::Size),
                                   elementCount(device.texture1DLinear[0], type)),
                       {"split the data into several textures, or read it with __ldg"}, FindingId::Limit);
    }
    if (buffer.memory == Memory::Pageable && buffer.registered.empty() && !device.pageableAccess)
        return refused(context, Status::Success, Field::Src,
                       fmt::format("{}, which is host memory from line {}; the first fetch will fault",
                                   context.stated(Field::Src), context.allocationOf(buffer).line()),
                       {"copy the data to device memory, and sample that"}, FindingId::Endpoint);
    if (buffer.size && !buffer.opaque && reach > *buffer.size)
        return refused(context, Status::Success, Field::Src,
                       fmt::format("the texture reaches byte {} of {}, which has {} bytes", reach,
                                   buffer.name, *buffer.size),
                       {fmt::format("allocate at least {} bytes, or check the texture's size", reach)},
                       FindingId::OutOfBounds);
    return std::nullopt;
}

/// Wrap is also what a zeroed descriptor says, and then nobody asked for it. Many programs, NVIDIA's samples
/// among them, write it out and work with the clamp that they get.
std::optional<Severity> ignoredWrap(const Step& step, Field field) {
    if (const auto& origin = step[field].origin)
        return origin->spelling.find("Wrap") != std::string::npos ? std::optional(Severity::Note)
                                                                  : std::nullopt;
    if (!step.has(field))
        return std::nullopt;
    return step.recorded.status.empty() && step.place.line == 0 ? Severity::Warning : Severity::Note;
}

std::optional<Finding> ignoredAddressMode(const Context& context, int rank) {
    std::optional<Finding> found;
    for (const Field field :
         std::span(addressModes).first(context.number(Field::Normalized) == 0 ? rank : 0)) {
        const std::int64_t mode = context.number(field);
        const auto severity = mode == Mirror ? Severity::Warning
                              : mode == Wrap ? ignoredWrap(context.step, field)
                                             : std::nullopt;
        if (!severity)
            continue;
        if (!found)
            found = context.finding(
                FindingId::TextureSetup, *severity, field,
                context.stated(field) +
                    ", which needs normalised coordinates; with normalizedCoords 0 it acts as clamp",
                {"use cudaAddressModeClamp to say so, or set normalizedCoords and divide the coordinates by "
                 "the size"});
        found->fix.edits.push_back(context.edit(field, Clamp));
    }
    return found;
}

std::optional<Finding> silentMistake(const Context& context, const Allocation& buffer) {
    if (is(context, ResourceType::Linear)) {
        if (context.number(Field::Filter) == 0)
            return std::nullopt;
        return context.finding(FindingId::TextureSetup, Severity::Warning, Field::Filter,
                               context.stated(Field::Filter) +
                                   ", but tex1Dfetch on linear memory never interpolates",
                               {"use a CUDA array or a pitch2D resource"});
    }
    const Bytes pitch(context.size(Field::SrcPitch));
    if (buffer.isPitched() && pitch % buffer.pitch != Bytes(0) && context.size(Field::Height) > 1 &&
        !areChromaRows(buffer, Bytes(context.size(Field::Src)), pitch, Bytes(context.size(Field::Width))))
        return context.finding(FindingId::Pitch, Severity::Warning, Field::SrcPitch,
                               fmt::format("{}, but the rows of {} lie {} bytes apart",
                                           context.stated(Field::SrcPitch), buffer.name, buffer.pitch),
                               context.use(context.pitchOf(Field::SrcPitch, buffer)));
    const Step& allocation = context.allocationOf(buffer);
    const bool solid = !allocation[Field::Depth].isZero() && (allocation[Field::Flags].number & Layered) == 0;
    return ignoredAddressMode(context, !buffer.isArray()                    ? 2
                                       : allocation[Field::Height].isZero() ? 1
                                       : solid                              ? 3
                                                                            : 2);
}

} // namespace

Verdict judgeTexture(const Context& context) {
    if (is(context, ResourceType::MipmappedArray))
        return {Status::Unknown};
    const bool onArray = is(context, ResourceType::Array);
    if (!onArray && !is(context, ResourceType::Linear) && !is(context, ResourceType::Pitch2D))
        return refused(context, Status::InvalidValue, Field::ResourceType,
                       context.stated(Field::ResourceType) + ", which is no cudaResourceType",
                       {"zero the descriptor, then set resType"});
    const Field memory = onArray ? Field::SrcArray : Field::Src;
    if (Refusal refusal = onArray ? missingMemory(context, memory) : std::nullopt)
        return *refusal;
    const ChannelFormat format =
        onArray ? ChannelFormat{context.buffer(memory)->type} : channelFormatOf(context);
    if (!format.type)
        return {format.refusal ? Status::InvalidChannelDescriptor : Status::Unknown, format.refusal};
    if (Refusal refusal = badSampling(context, *format.type))
        return *refusal;
    if (Refusal refusal = missingMemory(context, memory))
        return *refusal;
    if (Refusal refusal = onArray ? std::nullopt : badMemory(context, *context.buffer(memory), *format.type))
        return *refusal;
    return {Status::Success, silentMistake(context, *context.buffer(memory))};
}

} // namespace rules

SamplingVerdict checkSampling(ElementType type, const SamplingSettings& settings) {
    Step array{.call = Call::CudaMalloc3DArray, .name = "the volume", .type = type};
    array.set(Field::Width, 1).set(Field::Height, 1).set(Field::Depth, 1);
    Step texture{.call = Call::CudaCreateTextureObject};
    texture.set(Field::SrcArray, Value::pointer(array.name))
        .set(Field::Filter, settings.linearFilter ? 1 : 0)
        .set(Field::ReadMode, settings.readNormalizedFloat ? 1 : 0)
        .set(Field::Normalized, settings.normalizedCoords ? 1 : 0);
    for (std::size_t axis = 0; axis < settings.addressMode.size(); ++axis)
        texture.set(rules::addressModes[axis], settings.addressMode[axis]);
    CheckResult result = check({.steps = {array, texture}});
    const Status allocation = result.steps[0].status;
    return {allocation == Status::Success ? result.steps[1].status : allocation, std::move(result.findings)};
}

} // namespace pitchlens
