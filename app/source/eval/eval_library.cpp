// The parts of the C library that cannot be written in the subset itself, and functions that are not known.
#include "app/source/eval/evaluator.h"

#include <algorithm>
#include <cmath>

namespace pitchlens::source {
namespace {

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool changeable(const Block* block) {
    return block && !(block->variable && block->variable->type.constant);
}

std::optional<double> mathematical(std::string_view name, double x, double y) {
    const auto is = [name](std::string_view base) {
        return name.starts_with(base) && among(name.substr(base.size()), {"", "f"});
    };
    if (is("ceil") || is("floor"))
        return is("ceil") ? std::ceil(x) : std::floor(x);
    if (is("round") || is("sqrt"))
        return is("round") ? std::round(x) : std::sqrt(x);
    if (is("pow") || is("log2"))
        return is("pow") ? std::pow(x, y) : std::log2(x);
    return is("fabs") ? std::optional(std::abs(x)) : std::nullopt;
}

} // namespace

Datum Evaluator::allocate(const Datum& size, const Type* element) {
    Block& block = store.create();
    block.heap = std::make_unique<Heap>(Heap{.size = size, .element = element, .site = userSite_});
    return Datum::pointer(types.pointerTo(types.voidType), block.id);
}

void Evaluator::copyBytes(const Datum& to, const Datum& from, const Datum& size) {
    Block* target = to.isAddress() ? store.find(to.block) : nullptr;
    const Block* source = from.is == Is::Pointer ? store.find(from.block) : nullptr;
    if (target && source && to.is == Is::Pointer && size.isInteger())
        store.copy(*target, to.number, *source, from.number, size.number);
    else if (target)
        store.forget(*target, target->heap ? holdsNoAddress : nullptr);
}

void Evaluator::setBytes(const Datum& to, const Datum& value, const Datum& size) {
    Block* target = to.is == Is::Pointer ? store.find(to.block) : nullptr;
    if (target && value.truth() == false && size.isInteger())
        store.write(*target, to.number, size.number, {.is = Is::Zeros});
    else
        copyBytes(to, Datum::unknown(types.unknown), size);
}

void Evaluator::forgetTarget(const Datum& pointer) {
    Block* target = pointer.isAddress() ? store.find(pointer.block) : nullptr;
    if (changeable(target) && pointer.unit && pointer.is == Is::Pointer)
        fill({pointer, pointer.unit}, Is::Unknown);
    if (changeable(target) && (!pointer.unit || pointer.is != Is::Pointer || target->heap))
        store.forget(*target, holdsNoAddress);
}

void Evaluator::callUnknown(const Operands& arguments) {
    ++unknownCalls_;
    forgetEscaped();
    for (const Operand& argument : arguments) {
        const Datum& value = argument.value;
        letGo(value);
        if (value.is == Is::Object)
            mayCall("operator()", {}, placeOf(argument));
        forgetTarget(value);
        // It may be taken by reference. One that already holds a real value is taken to be an input.
        Block* variable = argument.place ? store.find(argument.place->address.block) : nullptr;
        if (!changeable(variable) || value.isAddress())
            continue;
        const Cell* cell =
            Store::cellAt(*variable, argument.place->address.number, argument.place->type->size);
        if (value.is == Is::Object)
            store.forget(*variable, isPlaceholder);
        else if (cell && isPlaceholder(*cell) && !cell->value.varies && !watcher_)
            fill(*argument.place, Is::Unknown);
    }
}

std::optional<Datum> Evaluator::callLibrary(std::string_view name, const Operands& arguments) {
    const Datum unknown = Datum::unknown(types.unknown);
    const auto argument = [&](std::size_t i) { return i < arguments.size() ? arguments[i].value : unknown; };
    if (name == "malloc")
        return allocate(arithmetic.convert(argument(0), types.sizeType), argument(0).unit);
    if (name == "memcpy" || name == "memmove") {
        copyBytes(argument(0), argument(1), argument(2));
        return argument(0);
    }
    if (name == "memset") {
        setBytes(argument(0), argument(1), argument(2));
        return argument(0);
    }
    if (among(name, {"exit", "abort", "_exit", "terminate", "__trap"})) {
        flow_ = Flow::Exit;
        return unknown;
    }
    if (among(name,
              {"tie", "advance", "exchange", "ref", "back_inserter", "inserter"})) { // They take references.
        for (const Operand& operand : arguments) {
            letGo(placeOf(operand).address);
            fill(placeOf(operand), Is::Unknown);
        }
        return unknown;
    }
    if (name == "__moved_from") {
        if (const Place source = placeOf(arguments.empty() ? Operand{unknown} : arguments[0]);
            source.type->needsConstruction)
            fill(source, Is::Unknown);
        return unknown;
    }
    if (among(name,
              {"printf", "fprintf", "puts", "fwrite", "free", "assert", "static_assert", "__syncthreads"}))
        return unknown;
    if ((name.starts_with("atomic") || name == "__ldg") && watcher_ && !arguments.empty()) {
        const Place place = pointee(argument(0));
        watcher_->accessed(place, *arguments[0].expr, name != "__ldg");
        put(place, unknown);
        return Datum::unknown(place.type);
    }
    const Datum x = argument(0), y = arguments.size() > 1 ? argument(1) : x;
    const bool known = x.isNumber() && y.isNumber();
    if (const auto result = mathematical(name, known ? x.real() : 1, known ? y.real() : 1)) {
        Datum value = known ? Datum::ofReal(types.doubleType, *result)
                            : Datum::unknown(types.doubleType, missing.both(x.missing, y.missing));
        value.varies = x.varies || y.varies;
        return value;
    }
    return std::nullopt;
}

} // namespace pitchlens::source
