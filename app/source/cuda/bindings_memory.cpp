// Allocations, and host memory as CUDA first sees it.
#include "app/source/cuda/bindings.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

/// The `x` of `(void**)&x`. Null if the argument has another form.
const Expr* holderOf(const Operand& result) {
    const Expr& expr = uncast(*result.expr);
    return expr.kind == ExprKind::AddressOf ? &expr[0] : nullptr;
}

/// The pointer's type says what a buffer holds, unless it is void or bytes and a sizeof says more.
const Type* elementFor(const Datum& result, const Datum& size) {
    const Type* pointer = result.unit;
    const Type* element = pointer && pointer->is(TypeKind::Pointer) ? pointer->element->innermost() : nullptr;
    if (!element || !element->sized || element->is(TypeKind::Void))
        return size.unit;
    return element->size == 1 && size.unit ? size.unit : element;
}

bool isSize(const Datum& value) {
    return value.isInteger() && value.number >= 0 && value.number <= Types::largest;
}

} // namespace

KnownBuffer& Bindings::addBuffer(Block& block, const std::string& name) {
    const int count = ++namesakes_[name];
    block.buffer = static_cast<int>(reading_.buffers.size());
    return reading_.buffers.emplace_back(
        KnownBuffer{count == 1 ? name : fmt::format("{}#{}", name, count), reading_.trace.steps.size()});
}

void Bindings::allocate(Step step, StepSource source, const Operands& arguments) {
    const Datum unknown = Datum::unknown(evaluator_.types.unknown);
    const Datum result = arguments.empty() ? unknown : arguments[0].value;
    const bool isArray = step.has(Field::BitsX) || step.has(Field::ArrayFormat);
    const Datum size = source.find(step.has(Field::Size) ? Field::Size : Field::Width)->value;
    const Type* element = isArray ? nullptr : elementFor(result, size);
    const Datum pointer = evaluator_.allocate(size, element);

    const Block* variable = result.is == Is::Pointer ? evaluator_.store.find(result.block) : nullptr;
    const Expr* holder = arguments.empty() ? nullptr : holderOf(arguments[0]);
    std::string name = "buffer";
    if (holder && !holder->builtIn() && holder->kind != ExprKind::Name)
        name = reading_.text.quote(holder->span);
    else if (variable && variable->variable)
        name = variable->variable->name;
    else if (holder && !holder->builtIn())
        name = holder->name;
    Block& block = *evaluator_.store.find(pointer.block);
    KnownBuffer& buffer = addBuffer(block, name);
    block.heap->name = step.name = buffer.name;
    buffer.element = element;
    buffer.onDevice = step.callName().find("Host") == std::string::npos;
    step.type = elementTypeOf(element);
    if (step.has(Field::Size) && step[Field::Size].known && isSize(size))
        buffer.size = size.number;

    if (findParameter(step.call, Field::Pitch))
        shapePitched(step, source, arguments, pointer);
    if (step.call != Call::CudaMalloc3D)
        evaluator_.put({result, result.unit ? result.unit : evaluator_.pointee(result).type}, pointer);
    reading_.add(std::move(step), std::move(source));
}

void Bindings::shapePitched(const Step& step, const StepSource& source, const Operands& arguments,
                            const Datum& pointer) {
    KnownBuffer& buffer = reading_.buffers.back();
    Datum width = source.find(Field::Width)->value, height = source.find(Field::Height)->value;
    const Datum depth = step.has(Field::Depth) ? source.find(Field::Depth)->value
                                               : Datum::integer(evaluator_.types.intType, 1);
    Datum pitch = Datum::unknown(evaluator_.types.sizeType, width.missing);
    if (isSize(width) && step[Field::Width].known)
        pitch = Datum::integer(pitch.type, reading_.device.pitchFor(Bytes(width.number)).count());
    pitch.pitchOf = pointer.block;
    pitch.pitchInBytes = true;
    if (pitch.isInteger() && isSize(height) && isSize(depth) &&
        pitch.real() * height.real() * depth.real() <= static_cast<double>(Types::largest) &&
        std::min({pitch.number, height.number, depth.number}) > 0) {
        buffer.rowBytes = width.number;
        buffer.pitch = pitch.number;
        buffer.height = height.number;
        buffer.depth = depth.number;
        buffer.size = pitch.number * height.number * depth.number;
    }
    const std::size_t pitchResult = step.call == Call::CudaMalloc3D ? 0 : 1;
    const Type* pitchedPointer = evaluator_.typeNamed("cudaPitchedPtr");
    if (pitchResult >= arguments.size() || !pitchedPointer)
        return;
    buffer.pitchHolder = holderOf(arguments[pitchResult]);
    const Datum& result = arguments[pitchResult].value;
    Datum outcome = pitch;
    if (step.call == Call::CudaMalloc3D) {
        const Place whole = evaluator_.temporary(pitchedPointer);
        // These come from CUDA, so editing the allocation's arguments is no way to change them.
        width.from = height.from = nullptr;
        for (const auto& [name, value] :
             {std::pair("ptr", pointer), {"pitch", pitch}, {"xsize", width}, {"ysize", height}})
            evaluator_.put(evaluator_.memberOf(whole, name), value);
        outcome = evaluator_.read(whole);
    }
    evaluator_.put({result, result.unit ? result.unit : evaluator_.pointee(result).type}, outcome);
}

/// Host memory enters the trace when CUDA first sees it, so that a table of 10,000 rows is not 10,000 steps.
const KnownBuffer* Bindings::hostBuffer(BlockId id) {
    Block* block = evaluator_.store.find(id);
    if (!block || block->buffer >= 0 || (block->variable && block->variable->onDevice) ||
        (block->heap && block->heap->mayBeManaged))
        return reading_.bufferOf(id);
    const Heap* heap = block->heap.get();
    const Variable* variable = block->variable;
    const Type* element = heap ? heap->element : block->type->innermost();
    if (element && element->record && element->member("data_"))
        element = element->member("data_")->type->innermost();
    const Datum size = heap                 ? heap->size
                       : block->type->sized ? Datum::integer(evaluator_.types.sizeType, block->type->size)
                                            : Datum::unknown(evaluator_.types.sizeType, block->type->missing);
    const std::string name = heap ? heap->name : variable ? std::string(variable->name) : "";
    KnownBuffer& buffer = addBuffer(*block, name.empty() ? "host memory" : name);
    buffer.pageable = true;
    const Span site = heap ? heap->site : variable ? variable->span : evaluator_.userSite();
    Step step{.call = Call::Malloc,
              .name = buffer.name,
              .type = elementTypeOf(element),
              .place = reading_.text.place(site)};
    step.set(Field::Size, checkOverflow(size) ? Value::unknown() : toValue(size, Holds::Number));
    if (const std::string ask = reading_.askFor(size.missing); !size.isInteger()) {
        evaluator_.omit(site, fmt::format("the size of {} is not checked{}{}", buffer.name,
                                          ask.empty() ? "" : ", as ", ask));
        reading_.explained.insert(site);
    }
    StepSource source;
    // A count of elements, as in `new float[n]`, cannot take a fix that is in bytes.
    if (heap && size.from && reading_.text[site].find("alloc(") != std::string_view::npos &&
        site.contains(size.from->span))
        source.fields.push_back({Field::Size, size, size.from});
    reading_.add(std::move(step), std::move(source));
    return &reading_.buffers.back();
}

/// Fragments seldom show where the host's data comes from. The rest of such a copy can still be checked.
void Bindings::assumeHostMemory(Step& step, const StepSource& source) {
    const Value& kind = step[Field::Kind];
    const bool uploads = kind.number == static_cast<int>(CopyKind::HostToDevice);
    if (!step.has(Field::Kind) || !kind.known ||
        (!uploads && kind.number != static_cast<int>(CopyKind::DeviceToHost)))
        return;
    const FieldSource* host = source.find(uploads ? Field::Src : Field::Dst);
    const auto onDevice = [&](Field field) {
        const FieldSource* other = source.find(field);
        const KnownBuffer* buffer =
            other && other->value.is == Is::Pointer ? reading_.bufferOf(other->value.block) : nullptr;
        return buffer && buffer->onDevice;
    };
    if (!host || host->value.is != Is::Unknown || !host->value.from ||
        !(uploads ? onDevice(Field::Dst) || onDevice(Field::DstArray)
                  : onDevice(Field::Src) || onDevice(Field::SrcArray)))
        return;
    const Span span = uncast(*host->value.from).span;
    BlockId& id = assumed_[host->value.from];
    if (!id) {
        id = evaluator_.allocate(Datum::unknown(evaluator_.types.sizeType), nullptr).block;
        Heap& heap = *evaluator_.store.find(id)->heap;
        heap.name = reading_.text.quote(span);
        heap.site = span;
        evaluator_.omit(
            span,
            fmt::format("{} is not allocated here, so it is taken to be host memory that is large enough",
                        heap.name));
    }
    step.set(host->field, Value::pointer(hostBuffer(id)->name));
}

} // namespace pitchlens::source
