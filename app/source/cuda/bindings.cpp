#include "app/source/cuda/bindings.h"

#include "app/source/cuda/call_fields.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

bool isCudaName(std::string_view name) {
    const std::size_t stem = name.starts_with("cuda") ? 4 : name.starts_with("cu") ? 2 : 0;
    return stem > 0 && name.size() > stem && name[stem] >= 'A' && name[stem] <= 'Z';
}

/// Calls that could hold the very mistake that is sought, and that the model does not know.
bool isUnchecked(std::string_view name) {
    constexpr std::string_view stems[] = {
        "cudaMemcpy", "cudaMemset", "cudaMalloc", "cudaBindTexture2D", "cudaLaunch",
        "cuMemcpy",   "cuMemMap",   "cuLaunch",   "cuTexObjectCreate", "cudaGraphAddMem"};
    return std::any_of(std::begin(stems), std::end(stems), [=](auto stem) { return name.starts_with(stem); });
}

} // namespace

std::optional<Datum> Bindings::call(const Expr& call, const Operands& arguments) {
    const std::string_view name = ungrouped(call[0]).name;
    if (!isCudaName(name) || evaluator_.typeNamed(name))
        return std::nullopt;
    if (name == "cudaCreateChannelDesc")
        return channelFormat(call);
    const std::optional<NamedCall> named = callNamed(name);
    if (named && named->call != Call::Launch && named->call != Call::CuMemMap && !evaluator_.inKernel())
        record(*named, call, arguments);
    else
        callOther(name, call, arguments);
    // The user's own helpers may have such names, so only calls that return nothing but a status count as
    // done.
    const bool succeeds = named || name.ends_with("Synchronize") || name.ends_with("LastError");
    return succeeds ? Datum::integer(evaluator_.types.intType, 0) : Datum::unknown(evaluator_.types.unknown);
}

void Bindings::callOther(std::string_view name, const Expr& call, const Operands& arguments) {
    const std::size_t symbol = name.starts_with("cudaMemcpyToSymbol") ? 0 : 1;
    if ((symbol == 0 || name == "cudaGetSymbolAddress") && symbol < arguments.size()) {
        const Block* variable = evaluator_.store.find(evaluator_.placeOf(arguments[symbol]).address.block);
        if (arguments[symbol].expr->kind != ExprKind::Name || !variable ||
            (variable->variable && !variable->variable->onDevice)) {
            evaluator_.forgetDeviceVariables();
            evaluator_.omit(call.span, std::string(name) +
                                           ": which symbol it names is not known, so no device variable is");
            reading_.reachedCalls.insert(&call);
        }
    }
    if (name.starts_with("cudaMemcpyToSymbol") && arguments.size() >= 3 && arguments[0].place) {
        const bool fromStart = arguments.size() == 3 || arguments[3].value.truth() == false;
        evaluator_.copyBytes(arguments[0].place->address, arguments[1].value,
                             fromStart ? arguments[2].value : Datum::unknown(evaluator_.types.unknown));
        return;
    }
    if (name == "cudaGetSymbolAddress" && arguments.size() == 2) // It may be written through that address.
        evaluator_.copyBytes(evaluator_.placeOf(arguments[1]).address, Datum(), Datum());
    if (isUnchecked(name) && !evaluator_.muted())
        evaluator_.omit(call.span, std::string(name) + ": pitchlens does not check this call");
    reading_.reachedCalls.insert(&call);
    // CUDA gives results through pointers only.
    for (const Operand& argument : arguments)
        evaluator_.forgetTarget(argument.value);
}

Datum Bindings::channelFormat(const Expr& call) {
    const TemplateArguments given = evaluator_.templateArgumentsOf(ungrouped(call[0]).operands);
    const Type* descriptor = evaluator_.typeNamed("cudaChannelFormatDesc");
    const Place format = evaluator_.temporary(descriptor ? descriptor : evaluator_.types.unknown);
    const Type* type = given.empty() ? nullptr : given[0].type;
    const std::optional<ElementType> element = elementTypeOf(type);
    // CUDA's template gives an empty format for every type that it has no specialisation for.
    const bool supported =
        element && (type->isNumber() || type->record) && element->channels != 3 &&
        sizeOf(element->scalar) <= Bytes(4) && !type->is(TypeKind::Bool) &&
        (type->isNumber() || (!type->members.empty() && type->members[0].syntax->span.empty()));
    for (int i = 0; i < std::ssize(format.type->members); ++i) {
        Datum value = Datum::unknown(evaluator_.types.intType, type ? type->missing : Missing());
        if (element && !(supported && sizeOf(element->scalar) == Bytes(2) && isFloat(element->scalar))) {
            const FormatKind kind = !supported                         ? FormatKind::None
                                    : isFloat(element->scalar)         ? FormatKind::Float
                                    : isSignedInteger(element->scalar) ? FormatKind::Signed
                                                                       : FormatKind::Unsigned;
            const std::int64_t bits =
                supported && i < element->channels ? sizeOf(element->scalar).count() * 8 : 0;
            value = Datum::integer(value.type, i < 4 ? bits : static_cast<int>(kind));
        }
        evaluator_.put(evaluator_.memberOf(format, format.type->members[i]), value);
    }
    return evaluator_.read(format);
}

void Bindings::record(NamedCall named, const Expr& call, const Operands& arguments) {
    const Action action = infoOf(named.call).action;
    StepSource source{&call, evaluator_.statement(), evaluator_.function(),
                      fieldsOf(named.call, arguments, evaluator_)};
    allowForPinning(action, source);
    if (evaluator_.muted()) {
        for (std::size_t i = 0; i < std::min(resultsOf(named.call), arguments.size()); ++i)
            evaluator_.forgetTarget(arguments[i].value);
        applyEffects(named.call, source);
        return;
    }
    reading_.reachedCalls.insert(&call);
    // A later call must not be blamed for a release that may not have happened.
    const bool releases = action == Action::Free || action == Action::Unpin;
    if (releases &&
        (evaluator_.inDoubt() || evaluator_.withoutCaller() || !source.fields[0].value.isAddress()))
        return;
    evaluator_.noteEvent();
    checkUnset(named.call, source);
    checkAddressOfPointer(source);
    checkSizeOfPointer(source);
    Step step{.call = named.call, .async = named.async, .place = reading_.text.place(evaluator_.userSite())};
    for (const FieldSource& field : source.fields) {
        const bool overflowed = checkOverflow(field.value);
        step.set(field.field, overflowed
                                  ? Value::unknown()
                                  : toValue(field.value, findParameter(named.call, field.field)->holds));
    }
    if (action == Action::Copy)
        assumeHostMemory(step, source);
    explainUnknowns(step, source);
    noteSpellings(source);
    applyEffects(named.call, source);
    if (action == Action::Allocate)
        allocate(std::move(step), std::move(source), arguments);
    else
        reading_.add(std::move(step), std::move(source));
    for (Finding& finding : std::exchange(pending_, {})) {
        finding.step = reading_.trace.steps.size() - 1;
        reading_.findings.push_back(std::move(finding));
    }
}

/// A call that needs host memory to be registered, or not to be, is judged only where that is known.
void Bindings::allowForPinning(Action action, StepSource& source) {
    if (action == Action::Allocate || action == Action::Copy || action == Action::Free)
        return;
    const bool unsure = evaluator_.muted() || evaluator_.inDoubt() || evaluator_.withoutCaller();
    for (FieldSource& field : source.fields) {
        Block* block = field.value.isAddress() ? evaluator_.store.find(field.value.block) : nullptr;
        const KnownBuffer* buffer = reading_.bufferOf(field.value.block);
        if (!block || (buffer && !buffer->pageable))
            continue;
        if (block->pinningUnknown && !evaluator_.muted()) {
            evaluator_.omit(
                source.call->span,
                std::string(ungrouped((*source.call)[0]).name) +
                    ": code that is not followed may have registered or unregistered this memory");
            reading_.explained.insert(source.call->span);
            evaluator_.store.forget(*block, holdsNoAddress);
            field.value = Datum::unknown(field.value.type);
        }
        block->pinningUnknown |= unsure && (action == Action::Pin || action == Action::Unpin);
    }
}

/// A flat copy of a table of pointers or of a struct keeps its values. Any other destination becomes unknown.
void Bindings::applyEffects(Call call, const StepSource& source) {
    const FieldSource *from = source.find(Field::Src), *size = source.find(Field::Width);
    const bool keeps = call == Call::CudaMemcpy && from->value.is == Is::Pointer &&
                       !evaluator_.pointee(from->value).type->isNumber();
    for (const FieldSource& field : source.fields) {
        if (field.field == Field::Dst || field.field == Field::DstHost)
            evaluator_.copyBytes(field.value, keeps ? from->value : Datum(), size->value);
    }
}

Value Bindings::toValue(const Datum& datum, Holds holds) {
    Value value = Value::unknown();
    if (holds != Holds::Pointer && holds != Holds::Array)
        value = datum.isInteger() ? Value::of(datum.number) : value;
    else if (datum.isInteger() && datum.number == 0)
        value = Value();
    else if (const KnownBuffer* buffer = datum.is == Is::Pointer ? hostBuffer(datum.block) : nullptr)
        value = datum.roughOffset && buffer->size ? value : Value::pointer(buffer->name, Bytes(datum.number));
    value.origin = originOf(datum);
    return value;
}

std::shared_ptr<const Origin> Bindings::originOf(const Datum& datum) {
    if (!datum.from && !datum.pitchOf)
        return nullptr;
    const bool sized =
        datum.isInteger() && datum.unit && datum.unit->size > 0 && datum.number % datum.unit->size == 0;
    const std::int64_t factor = sized ? datum.unit->size : 0;
    auto& origin = origins_[{datum.from, factor, datum.pitchOf}];
    if (!origin) {
        const Span span = datum.from ? datum.from->span : Span();
        const KnownBuffer* pitched = reading_.bufferOf(datum.pitchOf);
        origin = std::make_shared<Origin>(Origin{
            reading_.text.place(span), reading_.text.editable(datum.from) ? reading_.text.quote(span) : "",
            Bytes(factor), pitched ? pitched->name : ""});
    }
    return origin;
}

/// Fixes are written when the scopes are gone, so this notes which of the allocations' sizes could be named
/// here.
void Bindings::noteSpellings(const StepSource& source) {
    const auto [entry, isNew] = reading_.spellings.try_emplace(source.call);
    for (const FieldSource& pointer : isNew ? std::span(source.fields) : std::span<const FieldSource>()) {
        const KnownBuffer* buffer =
            pointer.value.isAddress() ? reading_.bufferOf(pointer.value.block) : nullptr;
        if (!buffer || buffer->step >= reading_.sources.size())
            continue;
        if (std::string pitch = reading_.pitchInScope(*buffer); !pitch.empty())
            entry->second.push_back(
                {std::move(pitch), buffer->pitch, buffer->name, Field::Pitch, buffer->pitchHolder->span});
        for (const FieldSource& size : reading_.sources[buffer->step].fields) {
            const Expr* expr = size.value.from;
            const bool isExtent =
                size.field == Field::Width || size.field == Field::Height || size.field == Field::Depth;
            if (isExtent && size.value.isInteger() && reading_.text.editable(expr) &&
                evaluator_.preview(*expr).same(size.value))
                entry->second.push_back({std::string(reading_.text[expr->span]), size.value.number,
                                         buffer->name, size.field, expr->span});
        }
    }
}

void Bindings::launch(const Expr& launch) {
    const Operands operands = evaluator_.evaluateOperands(std::span(launch.operands).subspan(1));
    const Operands arguments(operands.begin() + 2, operands.end());
    if (!evaluator_.muted()) {
        reading_.reachedCalls.insert(&launch);
        sampler_.launch(launch, operands[0].value, operands[1].value, arguments);
    }
    for (const Operand& argument : arguments) {
        Block* block = argument.value.isAddress() ? evaluator_.store.find(argument.value.block) : nullptr;
        if (block && evaluator_.pointee(argument.value).type->isNumber())
            evaluator_.store.forget(*block);
    }
}

} // namespace pitchlens::source
