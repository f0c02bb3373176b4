#include "gpu/trace/rules/causes.h"

#include <algorithm>

/// Ends that are missing, or are not what the call says that they are.
namespace pitchlens::rules {
namespace {

Finding error(const Request& request, FindingId id, Field field, std::string message, Fix fix) {
    return request.context.finding(id, Severity::Error, field, std::move(message), std::move(fix));
}

/// "grid (4800 bytes)".
std::string withSize(const Allocation& buffer) {
    return buffer.size ? fmt::format("{} ({} bytes)", buffer.name, *buffer.size) : buffer.name;
}

Fix rightKind(const Request& request) {
    const auto& [from, to] = request.ends;
    CopyKind kind = CopyKind::Default;
    const auto settled = [](const Side& side) {
        return side.buffer != nullptr && side.buffer->memory != Memory::Managed;
    };
    if (settled(from) && settled(to))
        kind = static_cast<CopyKind>((from.buffer->onHost() ? 0 : 2) + (to.buffer->onHost() ? 0 : 1));
    Fix fix = request.context.use(request.context.edit(Field::Kind, static_cast<int>(kind)));
    const bool reversed = static_cast<int>(kind) + request.context.size(Field::Kind) == 3 &&
                          (kind == CopyKind::HostToDevice || kind == CopyKind::DeviceToHost);
    if (reversed && request.array() == nullptr)
        fix.text += ", or swap the two ends if the data was meant to go the other way";
    return fix;
}

/// Moves the memory to the parameter that suits it, for CUDA_MEMCPY2D and CUDA_MEMCPY3D.
Fix rightMemoryType(const Context& context, const Side& side, Field from) {
    const Allocation& buffer = *context.buffer(from);
    const SideFields& fields = *side.fields;
    const MemoryType type = buffer.isArray()  ? MemoryType::Array
                            : buffer.onHost() ? MemoryType::Host
                                              : MemoryType::Device;
    const Field to = buffer.isArray() ? fields.array : buffer.onHost() ? fields.hostPointer : fields.pointer;
    Fix fix = context.use(context.edit(fields.memoryType, static_cast<int>(type)));
    if (to != from) {
        fix.text += fmt::format(", and pass {} as {}", buffer.name, context.nameOf(to));
        fix.edits.push_back({context.index, to, Value::pointer(buffer.name, Bytes(context.number(from)))});
    }
    return fix;
}

Finding direction(const Request& request, const Side& side) {
    const Context& context = request.context;
    const std::string truth = fmt::format("the {} {} is {}", side.fields->role,
                                          side.buffer != nullptr ? withSize(*side.buffer) : "(0, a null one)",
                                          name(side.buffer != nullptr ? side.buffer->memory : Memory::Array));
    for (const Field field : {Field::Kind, side.fields->memoryType})
        if (!context.nameOf(field).empty())
            return error(
                request, FindingId::Direction, field, fmt::format("{}, but {}", context.stated(field), truth),
                field == Field::Kind ? rightKind(request) : rightMemoryType(context, side, side.given));
    return error(request, FindingId::Direction, side.given,
                 fmt::format("{} takes {} memory as {}, but {}", context.step.callName(),
                             side.claim == Claim::Host ? "host" : "device", context.nameOf(side.given),
                             truth),
                 {request.isSet ? "use memset for host memory"
                                : "use cuMemcpy, which finds out where each pointer lies"});
}

/// A parameter of this end that the memory type tells the driver to ignore, but that is set.
std::optional<Field> ignoredMemory(const Context& context, const Side& side) {
    if (!context.nameOf(side.fields->memoryType).empty())
        for (const Field field : {side.fields->pointer, side.fields->hostPointer, side.fields->array})
            if (context.buffer(field) != nullptr)
                return field;
    return std::nullopt;
}

Finding invalidKind(const Request& request, const Side& side) {
    const Context& context = request.context;
    if (!isDriverCall(request.call()))
        return error(request, FindingId::Direction, Field::Kind,
                     context.stated(Field::Kind) + ", which is no cudaMemcpyKind", rightKind(request));
    const auto set = ignoredMemory(context, side);
    return error(request, FindingId::Direction, side.fields->memoryType,
                 context.stated(side.fields->memoryType) + ", which is no CUmemorytype",
                 set ? rightMemoryType(context, side, *set)
                     : Fix{"set it to the kind of memory at that end"});
}

Finding noMemory(const Request& request, const Side& side) {
    const Context& context = request.context;
    const SideFields& fields = *side.fields;
    if (side.buffer != nullptr)
        return error(
            request, FindingId::Endpoint, side.given,
            fmt::format("{}, which is null: it was allocated with a size of 0", context.stated(side.given)),
            {"give every dimension of that allocation a size of at least 1"});
    if (const auto set = ignoredMemory(context, side))
        return error(request, FindingId::Endpoint, fields.memoryType,
                     fmt::format("{}, so the driver reads {}, which is 0, and ignores {}",
                                 context.stated(fields.memoryType), context.nameOf(side.given),
                                 context.nameOf(*set)),
                     rightMemoryType(context, side, *set));
    if (request.call() == Call::CudaMemcpy3D)
        return error(request, FindingId::Endpoint, fields.pointer,
                     fmt::format("the copy has no {}: {} and {} are both 0", fields.role,
                                 context.nameOf(fields.array), context.nameOf(fields.pointer)),
                     {"set exactly one of them"});
    return error(request, FindingId::Endpoint, side.given,
                 fmt::format("{} is 0, a null pointer", context.nameOf(side.given)),
                 {fmt::format("allocate the {} before this call", fields.role)});
}

Finding givenTwice(const Request& request, const Side& side) {
    const Context& context = request.context;
    return error(request, FindingId::Endpoint, side.fields->pointer,
                 fmt::format("the copy has 2 {}s: {} and {}", side.fields->role,
                             context.stated(side.fields->array), context.stated(side.fields->pointer)),
                 {"set exactly one of them, and start from cudaMemcpy3DParms p = {}"});
}

Finding wrongSort(const Request& request, const Side& side) {
    const Context& context = request.context;
    const Field right = side.asArray() ? side.fields->pointer : side.fields->array;
    Fix fix{side.asArray() ? "use a copy that takes a pointer there, such as cudaMemcpy2D"
                           : "use cudaMemcpy2DToArray, cudaMemcpy2DFromArray or cudaMemcpy3D"};
    if (!context.nameOf(side.fields->memoryType).empty())
        fix = rightMemoryType(context, side, side.given);
    else if (request.call() == Call::CudaMemcpy3D)
        fix = {fmt::format("pass it as {}", context.nameOf(right))};
    return error(request, FindingId::Endpoint, side.given,
                 fmt::format("{} takes {}, but {} is {}", context.nameOf(side.given),
                             side.asArray() ? "a CUDA array" : "a pointer", withSize(*side.buffer),
                             name(side.buffer->memory)),
                 std::move(fix));
}

} // namespace

Finding endpointFinding(const Request& request, const Fault& fault) {
    const Context& context = request.context;
    const Side& side = *fault.side;
    switch (fault.breach) {
    case Breach::InvalidKind: return invalidKind(request, side);
    case Breach::NoMemory: return noMemory(request, side);
    case Breach::GivenTwice: return givenTwice(request, side);
    case Breach::WrongSort: return wrongSort(request, side);
    case Breach::Freed:
        return error(request, FindingId::Endpoint, side.given,
                     fmt::format("{}, which was freed at line {}", context.stated(side.given),
                                 context.trace.steps[*side.buffer->freedAt].line()),
                     {"free it after its last use"});
    case Breach::ElementsDiffer: {
        const Allocation& from = *request.ends[0].buffer;
        return error(request, FindingId::ChannelFormat, side.given,
                     fmt::format("the elements of {} take {} bytes and those of {} take {}; a copy between "
                                 "arrays converts nothing",
                                 from.name, from.elementSize(), side.buffer->name,
                                 side.buffer->elementSize()),
                     {"give both arrays the same channel format, or convert in a kernel"});
    }
    default: return direction(request, side);
    }
}

Suspicion wrongDirection(const Request& request, const Side& side, bool failing) {
    const bool onDevice = side.buffer->memory == Memory::Device || side.buffer->isArray();
    if (failing || side.claim != Claim::Host || !onDevice || side.buffer->opaque)
        return std::nullopt;
    Finding found = direction(request, side);
    found.severity = Severity::Warning;
    found.message += "; this driver copes, but CUDA leaves it undefined";
    return found;
}

Suspicion typesDiffer(const Request& request, const Side& side, bool failing) {
    const Allocation* other = request.other(side).buffer;
    if (failing || !side.asArray() || !side.buffer->type || !other->type)
        return std::nullopt;
    // Integer arrays often carry other types' bits, as int2 does a double's, and bytes can be anything.
    const ScalarType theirs = other->type->scalar;
    if (side.buffer->type->scalar != ScalarType::F32 || theirs == ScalarType::F32 ||
        sizeOf(theirs) == Bytes(1))
        return std::nullopt;
    const bool likely = theirs == ScalarType::F64 && side.buffer->type->channels == 1;
    return request.context.finding(
        FindingId::ChannelFormat, likely ? Severity::Warning : Severity::Note, side.given,
        fmt::format(
            "{} holds {} ({} bytes) and {} holds {} ({} bytes); a copy moves bits and converts nothing",
            other->name, elementName(*other->type), other->elementSize(), side.buffer->name,
            elementName(*side.buffer->type), side.buffer->elementSize()),
        {"convert the data first, or give both the same type"});
}

Finding emptyCopy(const Request& request) {
    const Context& context = request.context;
    const Field field = request.width == Bytes(0) ? Field::Width
                        : request.height == 0     ? Field::Height
                                                  : Field::Depth;
    Finding found = context.finding(FindingId::EmptyCopy, Severity::Note, field,
                                    fmt::format("{}, so the call succeeds and {} nothing",
                                                context.stated(field), request.isSet ? "sets" : "copies"),
                                    {"if that is not meant, give every dimension a size of at least 1"});
    if (field == Field::Width)
        return found;
    Fix ones{"use 1"};
    for (const Field flat : {Field::Height, Field::Depth})
        if (!context.nameOf(flat).empty() && context.number(flat) == 0)
            ones.edits.push_back(context.edit(flat, 1));
    if (ones.edits.size() > 1)
        ones.text += " for the height and the depth";
    for (const Side& side : request.sides()) {
        if (side.buffer != nullptr && side.buffer->isArray() && request.rank == 3 &&
            context.allocationOf(*side.buffer)[field].isZero()) {
            found.severity = Severity::Warning;
            found.message += fmt::format("; 0 makes {} a {}D array, but a copy needs 1 there",
                                         side.buffer->name, field == Field::Height ? 1 : 2);
            found.fix = ones;
            break;
        }
    }
    return found;
}

} // namespace pitchlens::rules
