// Reading and writing objects.
#include "app/source/eval/evaluator.h"

#include <fmt/core.h>

namespace pitchlens::source {
namespace {

Place movedBy(Place place, std::int64_t bytes, const Type* type) {
    if (place.address.is == Is::Pointer) {
        place.address.number = static_cast<std::int64_t>(std::uint64_t(place.address.number) + bytes);
        place.address.exact = static_cast<std::int64_t>(std::uint64_t(place.address.exact) + bytes);
    } else if (place.address.isInteger()) {
        place.address.is = Is::Unknown;
    }
    place.type = type;
    return place;
}

} // namespace

Place Evaluator::pointee(const Datum& pointer) const {
    return {pointer, pointer.type->is(TypeKind::Pointer) ? pointer.type->element : types.unknown};
}

Place Evaluator::partOf(const Place& whole, std::int64_t index) const {
    if (whole.type->is(TypeKind::Array))
        return movedBy(whole, index * whole.type->element->size, whole.type->element);
    return memberOf(whole, whole.type->members[index]);
}

Place Evaluator::memberOf(const Place& object, const Member& member) const {
    if (member.syntax->isBitField || object.type->record->opaque) // A bit field's width is not followed.
        return {Datum::unknown(types.unknown), member.type};
    Place place = movedBy(object, member.offset, member.type);
    place.address.roughOffset |= !object.type->sized;
    return place;
}

Place Evaluator::memberOf(const Place& object, std::string_view name) const {
    const Member* member = object.type->member(name);
    return member ? memberOf(object, *member) : Place{Datum::unknown(types.unknown), types.unknown};
}

Place Evaluator::followed(const Place& object, const Member& member) {
    const Place place = memberOf(object, member);
    return member.syntax->type.reference ? pointee(read(place).usable()) : place;
}

Datum Evaluator::read(const Place& place) {
    const Type* type = place.type;
    if (type->isAggregate()) {
        Datum value = place.address;
        value.type = type->is(TypeKind::Array) ? types.pointerTo(type->element) : type;
        if (type->is(TypeKind::Record))
            value.is = value.is == Is::Pointer ? Is::Object : Is::Unknown;
        return value;
    }
    const Block* block = place.address.is == Is::Pointer ? store.find(place.address.block) : nullptr;
    const Cell* cell = block ? Store::cellAt(*block, place.address.number, type->size) : nullptr;
    if (!cell)
        return Datum::unknown(type);
    if (cell->value.is == Is::Unset)
        return {.type = type, .is = Is::Unset};
    if (cell->value.is == Is::Zeros)
        return arithmetic.convert(Datum::integer(types.intType, 0), type);
    if (cell->value.type == type)
        return cell->value;
    const bool punned = !type->is(TypeKind::Unknown) && cell->value.isNumber() &&
                        (cell->value.is == Is::Real) != type->is(TypeKind::Real);
    return punned ? Datum::unknown(type) : arithmetic.convert(cell->value, type);
}

void Evaluator::noteAccess(const Place& place, const Expr& expr, bool write) {
    // A name that is a reference may stand for an element of a buffer.
    if (watcher_ && (expr.kind != ExprKind::Name || place.address.varies) && !place.type->is(TypeKind::Array))
        watcher_->accessed(place, expr, write);
}

Datum Evaluator::load(const Place& place, const Expr& expr, Use use) {
    if (use == Use::Read)
        noteAccess(place, expr, false);
    Datum value = read(place).usable();
    if (expr.builtIn())
        return value;
    const bool named = expr.kind == ExprKind::Name || expr.kind == ExprKind::Member;
    const bool fixedElement = expr.kind == ExprKind::Index && expr[1].kind == ExprKind::Integer && !watcher_;
    if (value.is == Is::Unknown &&
        (expr.kind == ExprKind::Name || (expr.fillsSpan && (named || fixedElement))))
        value = completed(value, expr.kind == ExprKind::Name ? expr.name : expr.span.in(text));
    if (values && named)
        remember(expr.span, value);
    return value;
}

void Evaluator::fill(const Place& place, Is what) {
    Block* block = place.address.isAddress() ? store.find(place.address.block) : nullptr;
    if (block && place.address.is == Is::Pointer)
        store.write(*block, place.address.number, place.type->size, {.is = what});
    else if (block)
        store.forget(*block);
}

void Evaluator::put(const Place& place, const Datum& value) {
    const Deeper deeper(*this);
    Block* block = place.address.isAddress() ? store.find(place.address.block) : nullptr;
    if (!block) {
        forgetEscaped();
        letGo(value);
        return;
    }
    if (watcher_ && block->id.serial < firstSerialOfThread_) {
        if (block->heap || (block->variable && block->variable->onDevice))
            store.forget(*block, holdsNoAddress);
    } else if (place.address.is == Is::Somewhere) {
        // The rounds that are skipped fill the other entries of a table of rows.
        store.forget(*block, skippingRounds() || !value.isAddress() ? holdsNoAddress : nullptr);
    } else if (value.is == Is::List) {
        putList(place, value);
    } else if (value.is == Is::Object && (value.type == place.type || block->type == place.type) &&
               (value.type == place.type || place.type->is(TypeKind::Unknown))) {
        block->retyped |= value.type != place.type;
        block->type = value.type != place.type ? value.type : block->type;
        if (const Block* from = store.find(value.block))
            store.copy(*block, place.address.number, *from, value.number, value.type->size);
        else
            fill(place, Is::Unknown);
    } else if (!place.type->isAggregate() && value.is != Is::Object) {
        putScalar(place, value);
    } else if (place.type->hasConstructor &&
               (value.isNumber() || value.isAddress() || value.type->isNumber())) {
        construct(place, {{value}});
    } else {
        letGo(value);
        fill(place, Is::Unknown);
    }
}

void Evaluator::putScalar(const Place& place, const Datum& value) {
    const Datum converted = arithmetic.convert(value, place.type).usable();
    if (converted.is == Is::Pointer)
        nameHeap(place, converted);
    store.write(*store.find(place.address.block), place.address.number, place.type->size, converted);
}

/// A buffer is called after the first variable that points to it, and holds that pointer's elements.
void Evaluator::nameHeap(const Place& place, const Datum& pointer) {
    const Block *target = store.find(pointer.block), *holder = store.find(place.address.block);
    if (!target || !target->heap)
        return;
    Heap& heap = *target->heap;
    const Type* element = pointee(pointer).type->innermost();
    if (!heap.typedByPointer && target->buffer < 0 && element->sized && !element->is(TypeKind::Void) &&
        (element->size > 1 || !heap.element)) {
        heap.element = element;
        heap.typedByPointer = true;
    }
    if (!heap.name.empty())
        return;
    constexpr std::size_t longest = 60;
    if (holder->heap && !holder->heap->name.empty())
        heap.name = fmt::format("{}[{}]", holder->heap->name.substr(0, longest), place.address.number / 8);
    else if (holder->variable && !holder->variable->span.empty())
        heap.name = holder->type->is(TypeKind::Array)
                        ? fmt::format("{}[{}]", holder->variable->name, place.address.number / 8)
                        : std::string(holder->variable->name);
}

} // namespace pitchlens::source
