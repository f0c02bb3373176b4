#include "app/source/eval/evaluator.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

bool namesObject(ExprKind kind) {
    return kind == ExprKind::Name || kind == ExprKind::Member || kind == ExprKind::Index ||
           kind == ExprKind::Dereference;
}

bool choosesObject(const Expr& expr) {
    return expr.kind == ExprKind::Choice && namesObject(expr[1].kind) && namesObject(expr[2].kind);
}

} // namespace

Datum Evaluator::evaluate(const Expr& expr) {
    const Deeper deeper(*this);
    Datum value = compute(expr);
    if (!expr.builtIn())
        value.from = &expr;
    return value;
}

Datum Evaluator::preview(const Expr& expr) {
    Datum value;
    ++muted_;
    store.trial([&] { value = evaluate(expr); });
    --muted_;
    return value;
}

Datum Evaluator::compute(const Expr& expr) {
    switch (expr.kind) {
    case ExprKind::Integer:
        return Datum::integer(expr.name == "int" ? types.intType : types.builtIn(expr.name), expr.number);
    case ExprKind::Real: return Datum::ofReal(types.builtIn(expr.name), expr.real);
    case ExprKind::Name:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Dereference: return load(locate(expr), expr);
    case ExprKind::Group:
    case ExprKind::Designated: return evaluate(expr[0]);
    case ExprKind::Call: return evaluateOperand(expr).value;
    case ExprKind::Launch:
        if (platform_ && flow_ == Flow::Next && !watcher_)
            platform_->launch(expr);
        return Datum::unknown(types.voidType);
    case ExprKind::Cast: return evaluateCast(expr);
    case ExprKind::SizeOf: {
        const Datum size = sizeOf(typeOf(expr[0]));
        remember(expr.span, size);
        return size;
    }
    case ExprKind::New: return evaluateNew(expr);
    case ExprKind::Delete: mayDestroy(pointee(evaluate(expr[0]))); return Datum::unknown(types.voidType);
    case ExprKind::Opaque:
        if (!expr.operands.empty())
            callUnknown(evaluateOperands(expr.operands));
        return Datum::unknown(types.unknown);
    case ExprKind::Braces: return evaluateBraces(expr);
    case ExprKind::Lambda: return makeLambda(expr);
    case ExprKind::AddressOf: {
        Place place = locate(expr[0]);
        place.address.type = types.pointerTo(place.type);
        place.address.unit = place.type;
        return place.address;
    }
    case ExprKind::Unary: return evaluateUnary(expr);
    case ExprKind::PreStep:
    case ExprKind::PostStep:
    case ExprKind::Assign: return evaluateAssignment(expr);
    case ExprKind::Choice: return evaluateChoice(expr);
    case ExprKind::Binary: return evaluateBinary(expr);
    default: return Datum::unknown(types.unknown);
    }
}

Operand Evaluator::evaluateOperand(const Expr& expr, Use use) {
    const Deeper deeper(*this);
    const Expr& inner = ungrouped(expr);
    Operand operand;
    if (namesObject(inner.kind) || (choosesObject(inner) && use == Use::Bind)) {
        operand.place = locate(inner);
        operand.value = load(*operand.place, inner, use);
    } else if (inner.kind == ExprKind::Call) {
        operand = call(inner);
        if (operand.place && use == Use::Read)
            noteAccess(*operand.place, inner, false);
    } else {
        operand.value = evaluate(inner);
    }
    operand.expr = &expr;
    if (!expr.builtIn())
        operand.value.from = &expr;
    return operand;
}

Operands Evaluator::evaluateOperands(std::span<const Expr* const> exprs) {
    Operands operands;
    operands.reserve(exprs.size());
    for (const Expr* expr : exprs)
        operands.push_back(evaluateOperand(*expr));
    return operands;
}

Place Evaluator::placeOf(const Operand& operand) {
    if (operand.place)
        return *operand.place;
    if (operand.value.is == Is::Object)
        return {
            Datum::pointer(types.pointerTo(operand.value.type), operand.value.block, operand.value.number),
            operand.value.type};
    return {Datum::unknown(types.unknown), operand.value.type};
}

Place Evaluator::locate(const Expr& expr) {
    if (expr.kind == ExprKind::Name)
        return placeOfName(expr);
    const Deeper deeper(*this);
    switch (expr.kind) {
    case ExprKind::Group: return locate(expr[0]);
    case ExprKind::Member: return locateMember(expr);
    case ExprKind::Index: return locateIndex(expr);
    case ExprKind::Dereference: {
        const Datum pointer = evaluate(expr[0]);
        if (pointer.is == Is::Object) // A smart pointer or an iterator.
            letGo(pointer);
        return pointee(pointer);
    }
    case ExprKind::Cast:
        if (expr.type->reference) {
            const Place source = locate(expr[0]);
            Datum address = source.address;
            address.type = types.pointerTo(source.type);
            return pointee(arithmetic.convert(address, types.pointerTo(resolve(*expr.type))));
        }
        return placeOf({evaluate(expr)});
    case ExprKind::PreStep:
    case ExprKind::Assign: evaluate(expr); return locateQuietly(expr[0]);
    default: return choosesObject(expr) ? locateChoice(expr) : placeOf(evaluateOperand(expr, Use::Bind));
    }
}

Place Evaluator::locateQuietly(const Expr& expr) {
    Place place;
    ++muted_;
    store.trial([&] { place = locate(expr); });
    --muted_;
    return place;
}

Place Evaluator::locateMember(const Expr& expr) {
    const Place object = locate(expr[0]);
    if (const Member* member = object.type->member(expr.name))
        return followed(object, *member);
    const bool throughPointer = expr[0].kind == ExprKind::Dereference && expr[0][0].kind == ExprKind::Name;
    return guessMember(throughPointer ? placeOfName(expr[0][0]) : object, expr);
}

/// `image.pitch` acts as a variable of its own when the type of `image` is in a header that is not here.
Place Evaluator::guessMember(const Place& object, const Expr& expr) {
    Block* block = object.address.is == Is::Pointer ? store.find(object.address.block) : nullptr;
    if (!block || block->type != object.type || object.type->record)
        return {Datum::unknown(types.unknown), types.unknown};
    spend(std::ssize(block->guessedMembers) / 16);
    for (const auto& [name, id] : block->guessedMembers) {
        if (name == expr.name)
            return {Datum::pointer(types.pointerTo(types.unknown), id), store.find(id)->type};
    }
    const Place member = newVariable(types.unknown, nullptr);
    block->guessedMembers.emplace_back(expr.name, member.address.block);
    return member;
}

Place Evaluator::locateIndex(const Expr& expr) {
    const Datum base = evaluate(expr[0]), index = evaluate(expr[1]);
    if (!base.type->is(TypeKind::Record))
        return pointee(operate(Op::Add, base, index, expr));
    const Operands arguments{{index}};
    const Function* method = chooseFunction("operator[]", arguments, base.type);
    return placeOf(method ? invoke(*method, arguments, {}, placeOf({base}))
                          : Operand{Datum::unknown(types.unknown)});
}

Place Evaluator::locateChoice(const Expr& expr) {
    if (const auto holds = evaluate(expr[0]).truth())
        return locate(expr[*holds ? 1 : 2]);
    // Either may be written through the result.
    const Place a = locate(expr[1]), b = locate(expr[2]);
    fill(a, Is::Unknown);
    fill(b, Is::Unknown);
    return {Datum::unknown(types.unknown), a.type};
}

Datum Evaluator::operate(Op op, const Datum& a, const Datum& b, const Expr& site) {
    Datum result = arithmetic.apply(op, a, b, site.builtIn() ? nullptr : &site);
    if (watcher_ && !muted() && !site.builtIn()) {
        if (isComparison(op))
            watcher_->compared(site, a, b);
        else if (a.is == Is::Pointer && b.isInteger() && watcher_->indexed(site, a, b))
            result.site = &site;
    }
    return result;
}

Datum Evaluator::evaluateBinary(const Expr& expr) {
    if (expr.op == Op::And || expr.op == Op::Or)
        return evaluateLogical(expr);
    const Datum left = evaluate(expr[0]);
    if (expr.op == Op::ShiftRight && !left.type->isNumber() && namesObject(expr[1].kind)) {
        fill(locate(expr[1]), Is::Unknown); // A stream reads into it.
        return Datum::unknown(types.unknown);
    }
    const Datum right = evaluate(expr[1]);
    if (expr.op != Op::Comma && (left.is == Is::Object || right.is == Is::Object))
        mayCallOperator("operator", {{left}, {right}});
    return expr.op == Op::Comma ? right : operate(expr.op, left, right, expr);
}

Datum Evaluator::evaluateUnary(const Expr& expr) {
    const Datum value = evaluate(expr[0]);
    const Datum constant = Datum::integer(types.intType, expr.op == Op::BitXor ? -1 : 0);
    Datum result = arithmetic.apply(expr.op, constant, value, expr.builtIn() ? nullptr : &expr);
    if (expr.op == Op::BitXor)
        result.exact = ~value.exact;
    return result;
}

Datum Evaluator::evaluateLogical(const Expr& expr) {
    const bool decisive = expr.op == Op::Or;
    const Datum left = evaluate(expr[0]);
    if (left.truth() == decisive)
        return Datum::integer(types.boolType, decisive);
    Datum right;
    if (left.truth())
        right = evaluate(expr[1]);
    else
        eitherWay(left, [&] { right = evaluate(expr[1]); }, [] {});
    if (right.truth() && (left.truth() || right.truth() == decisive))
        return Datum::integer(types.boolType, *right.truth());
    return Datum::unknown(types.boolType, missing.both(left.missing, right.missing));
}

Datum Evaluator::evaluateChoice(const Expr& expr) {
    const Datum condition = evaluate(expr[0]);
    if (const auto holds = condition.truth())
        return evaluate(expr[*holds ? 1 : 2]);
    Datum a, b;
    eitherWay(condition, [&] { a = evaluate(expr[1]); }, [&] { b = evaluate(expr[2]); });
    return either(a, b);
}

Datum Evaluator::evaluateAssignment(const Expr& expr) {
    const bool steps = expr.kind != ExprKind::Assign;
    Datum value = steps ? Datum::integer(types.intType, 1) : evaluate(expr[1]);
    const Expr& target = ungrouped(expr[0]);
    const Place place = locate(target);
    noteAccess(place, target, true);
    if (const Record* record = place.type->record) {
        const std::string_view name = expr.op == Op::None ? "operator=" : "operator+=";
        mayCallOperator(name, {{read(place)}, {value}});
        if (std::ranges::any_of(overloads(name, record->name), [](auto* f) { return f->body; }))
            value = Datum::unknown(types.unknown);
    }
    Datum before;
    if (expr.op != Op::None) {
        before = target.kind == ExprKind::Name ? load(place, target) : read(place);
        value = operate(expr.op, before, value, expr);
        value.varies = true;
        value.from = nullptr; // No one expression holds the sum.
    }
    copyInto(place, value);
    if (expr.kind == ExprKind::PostStep)
        return before.usable();
    return place.type->isAggregate() ? read(place) : arithmetic.convert(value, place.type);
}

Datum Evaluator::evaluateBraces(const Expr& expr) {
    const BlockId items = temporary(types.unknown).address.block;
    for (std::size_t i = 0; i < std::min(expr.operands.size(), limits::cellsInBlock); ++i) {
        Datum item = evaluate(expr[i]);
        item.from = expr[i].kind == ExprKind::Designated && item.from ? &expr[i][0] : item.from;
        store.write(*store.find(items), static_cast<std::int64_t>(i), 1, item);
    }
    return {.type = types.unknown, .is = Is::List, .block = items, .site = &expr};
}

Datum Evaluator::evaluateNew(const Expr& expr) {
    TypeSyntax syntax = *expr.type;
    Datum count = Datum::integer(types.sizeType, 1);
    const bool isArray = !syntax.bounds.empty();
    if (isArray) {
        count = syntax.bounds[0] ? evaluate(*syntax.bounds[0]) : Datum::unknown(types.sizeType);
        syntax.bounds.erase(syntax.bounds.begin());
    }
    const Type* type = resolve(syntax);
    const Operands arguments = evaluateOperands(expr.operands);
    userSite_ = expr.builtIn() ? userSite_ : expr.span;
    Datum size = arithmetic.apply(Op::Multiply, count, sizeOf(type), nullptr);
    size.from = count.from;
    const Datum pointer = arithmetic.convert(allocate(size, type->innermost()), types.pointerTo(type));
    const std::optional<Place>& self = frames_.back().self;
    const bool hasAllocator = expr.builtIn() && self && self->type->templateArguments.size() > 1;
    const Record* record = type->record;
    store.find(pointer.block)->heap->mayBeManaged =
        hasAllocator ||
        (record && (record->hasHiddenMembers || !overloads("operator new", record->name).empty()));
    if (!isArray)
        construct(pointee(pointer), arguments);
    else if (type->hasDestructor)
        mayCall("~", {}, pointee(pointer));
    return pointer;
}

Datum Evaluator::evaluateCast(const Expr& expr) {
    if (expr.type->reference)
        return read(locate(expr));
    const Type* type = resolve(*expr.type);
    return cast(type, {{evaluate(expr[0])}});
}

Datum Evaluator::cast(const Type* type, const Operands& arguments) {
    if (type->isAggregate() || arguments.size() != 1 || arguments[0].value.is == Is::List) {
        const Place place = temporary(type);
        fill(place, arguments.empty() && !type->is(TypeKind::Unknown) ? Is::Zeros : Is::Unknown);
        construct(place, arguments);
        return read(place);
    }
    const Datum& value = arguments[0].value;
    if (value.is == Is::Object) // Its conversion is not followed.
        letGo(value);
    Datum result = value.is == Is::Object ? Datum::unknown(type) : arithmetic.convert(value, type);
    if (result.isInteger() && type->size < types.intType->size) { // Such a cast is meant to drop bits.
        result.exact = result.number;
        result.overflow = nullptr;
    }
    return result;
}

} // namespace pitchlens::source
