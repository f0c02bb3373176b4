// Calls to functions, methods, lambdas and templates that are in the text.
#include "app/source/eval/evaluator.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

/// What `name` must be for a parameter of type `syntax` to take `type`. Null if that does not settle it.
const Type* deduce(std::string_view name, const TypeSyntax& syntax, const Type* type) {
    for (int i = 0; i < syntax.pointers + std::ssize(syntax.bounds) && type; ++i)
        type = type->element;
    if (!type || syntax.name == name)
        return type;
    for (std::size_t i = 0; i < std::min(syntax.arguments.size(), type->templateArguments.size()); ++i) {
        const Expr& argument = *syntax.arguments[i];
        if ((argument.type ? argument.type->name : argument.name) == name)
            return type->templateArguments[i].type;
    }
    return nullptr;
}

void deduceTheRest(const Function& function, const Operands& arguments, TemplateArguments& known) {
    for (std::size_t t = known.size(); t < function.templateParameters.size(); ++t) {
        const Type* type = nullptr;
        for (std::size_t i = 0; i < std::min(arguments.size(), function.parameters.size()) && !type; ++i)
            type = deduce(function.templateParameters[t].name, function.parameters[i].type,
                          arguments[i].value.type);
        known.push_back({type, 0, type != nullptr});
    }
}

} // namespace

Operands Evaluator::argumentsOf(const Expr& call) {
    const auto namesakes =
        watcher_ ? program_.functionsByName.find(ungrouped(call[0]).name) : program_.functionsByName.end();
    const Function* callee = namesakes == program_.functionsByName.end() ? nullptr : namesakes->second.back();
    Operands arguments;
    arguments.reserve(call.operands.size() - 1);
    for (std::size_t i = 0; i + 1 < call.operands.size(); ++i) {
        const bool binds =
            callee && callee->body && i < callee->parameters.size() && callee->parameters[i].type.reference;
        arguments.push_back(evaluateOperand(call[i + 1], binds ? Use::Bind : Use::Read));
    }
    userSite_ = call.builtIn() ? userSite_ : call.span;
    return arguments;
}

Operand Evaluator::call(const Expr& expr) {
    const Expr& callee = ungrouped(expr[0]);
    if (callee.kind == ExprKind::Member)
        return callMethod(expr);
    const Operands arguments = argumentsOf(expr);
    const Binding* binding = callee.kind == ExprKind::Name ? lookUp(callee.name) : nullptr;
    const bool isVariable = binding && !binding->isType && binding->variable && callee.qualifier.empty();
    const bool isMember = frames_.back().self && frames_.back().self->type->member(callee.name);
    if (callee.kind != ExprKind::Name || isMember || (binding && !binding->isType)) {
        const Datum target = evaluate(callee);
        if (target.is == Is::Lambda)
            return invokeLambda(target, arguments);
        if (const Function* method =
                target.is == Is::Object ? chooseFunction("operator()", arguments, target.type) : nullptr)
            return invoke(*method, arguments, {}, placeOf({target}));
    }
    if (callee.kind == ExprKind::Name && !isVariable && flow_ == Flow::Next)
        return callNamed(expr, arguments);
    for (const std::string_view name : std::set(addressTaken_))
        mayCall(name, arguments);
    callUnknown(arguments);
    // A pointer may lead to any function of the text.
    for (const BlockId id :
         isVariable&& function() && !watcher_ ? changeableGlobals_ : std::span<const BlockId>()) {
        spend(1);
        if (Block* block = store.find(id))
            store.forget(*block, holdsNoAddress);
    }
    return {Datum::unknown(types.unknown)};
}

Operand Evaluator::callNamed(const Expr& expr, const Operands& arguments) {
    const Expr& callee = ungrouped(expr[0]);
    const std::optional<Place> self = frames_.back().self;
    if (self && (callee.qualifier.empty() || callee.qualifier == self->type->name)) {
        if (const Function* method = chooseFunction(callee.name, arguments, self->type);
            method && method->name != method->owner)
            return mayBeOverridden(*method, *self)
                       ? callUnresolved(expr, arguments)
                       : invoke(*method, arguments, templateArgumentsOf(callee.operands), self);
    }
    // The library has only the make_unique for arrays.
    const TypeSyntax* made = callee.operands.empty() ? nullptr : callee[0].type;
    if ((callee.name == "make_unique" && (!made || made->bounds.empty())) ||
        (!callee.qualifier.empty() && !overloads(callee.name, callee.qualifier).empty() &&
         program_.recordsByName.contains(callee.qualifier)))
        return callUnresolved(expr, arguments);
    if (const Function* function = chooseFunction(callee.name, arguments))
        return invoke(*function, arguments, templateArgumentsOf(callee.operands));
    if (const auto result = platform_ ? platform_->call(expr, arguments) : std::nullopt)
        return {*result};
    if (const auto result = callLibrary(callee.name, arguments))
        return {*result};
    if (const Type* type = resolveName(callee.name, callee.operands); !type->is(TypeKind::Unknown))
        return {cast(type, arguments)};
    return callUnresolved(expr, arguments);
}

Operand Evaluator::callUnresolved(const Expr& expr, const Operands& arguments) {
    const Expr& callee = ungrouped(expr[0]);
    const std::optional<Place> self = frames_.back().self;
    const bool onSelf =
        self && (callee.qualifier.empty() || (self->type->record && !self->type->record->bases.empty()));
    mayCall(callee.name, arguments, onSelf ? self : std::nullopt);
    for (const Expr* made : callee.operands) { // As make_shared<T> does, it may construct and destroy one.
        const std::string_view name = made->type ? made->type->name : made->name;
        if (const Type* type = program_.recordsByName.contains(name) ? typeNamed(name) : nullptr) {
            const Place object{Datum::unknown(types.unknown), type};
            mayCall(name, arguments, object);
            mayDestroy(object);
        }
    }
    // A macro from a header, such as CHECK(call).
    const bool wraps = arguments.size() > 0 && uncast(*arguments[0].expr).kind == ExprKind::Call;
    if (!wraps || arguments.size() > 1 || !arguments[0].value.isInteger())
        callUnknown(arguments);
    for (const Function* prototype : overloads(callee.name, "")) {
        for (std::size_t i = 0; i < std::min(arguments.size(), prototype->parameters.size()); ++i) {
            const TypeSyntax& parameter = prototype->parameters[i].type;
            if (parameter.reference && !parameter.constant && arguments[i].place)
                fill(*arguments[i].place, Is::Unknown);
        }
    }
    if (function() && !wraps && !watcher_)
        forgetPlaceholders(false);
    return {Datum::unknown(types.unknown)};
}

Operand Evaluator::callMethod(const Expr& expr) {
    const Expr& callee = ungrouped(expr[0]);
    const Place object = locate(callee[0]);
    const Operands arguments = argumentsOf(expr);
    if (const Function* method =
            object.type->record ? chooseFunction(callee.name, arguments, object.type) : nullptr;
        method && !mayBeOverridden(*method, object))
        return invoke(*method, arguments,
                      templateArgumentsOf({callee.operands.begin() + 1, callee.operands.end()}), object);
    mayCall(callee.name, arguments, object);
    callUnknown(arguments);
    if (object.type->record) {
        letGoOfTargets(object.address.block);
        fill(object, Is::Unknown);
    }
    const Datum result = Datum::unknown(types.unknown);
    return {arguments.empty() && expr.fillsSpan ? completed(result, expr.span.in(text)) : result};
}

Operand Evaluator::invoke(const Function& function, const Operands& arguments,
                          TemplateArguments templateArguments, const std::optional<Place>& self,
                          std::span<const Binding> captured) {
    if (std::ssize(frames_) > limits::callDepth) {
        omit(userSite_, fmt::format("calls are followed {} deep, and no further", limits::callDepth));
        callUnknown(arguments);
        return {Datum::unknown(types.unknown)};
    }
    if (unfollowed_.empty())
        called_.insert(&function);
    const Doubt doubt = doubt_;
    const Stmt* statement = statement_;
    doubt_ = {.branches = inDoubt() ? 1 : 0, .missing = doubt.missing, .selective = doubt.selective};
    frames_.push_back({&function, locals_.size(), self});
    {
        const Scope scope(*this);
        locals_.insert(locals_.end(), captured.begin(), captured.end());
        enter(function, arguments, std::move(templateArguments));
        executeAll(function.body->children);
        if (!function.span.empty())
            scope.destroyObjects();
    }
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    for (const Changes& changes : frame.earlyReturns)
        store.merge(changes, {});
    if (frame.resultBlock)
        owned_.push_back(frame.resultBlock);
    flow_ = flow_ == Flow::Exit ? Flow::Exit : Flow::Next;
    doubt_ = doubt;
    statement_ = statement;
    return frame.result.value_or(Operand{Datum::unknown(types.unknown)});
}

Datum Evaluator::makeLambda(const Expr& expr) {
    constexpr int costOfCapture = 8;
    spend(costOfCapture * (1 + std::ssize(expr.function->captures)));
    Closure closure{.self = frames_.back().self};
    const Capture* previous = nullptr;
    for (const Capture& capture : expr.function->captures) {
        // A fragment's variables count as globals.
        const Binding* outer = function() ? lookUpLocal(capture.name) : lookUp(capture.name);
        // What follows the "=" of `[&r = n]` or `[p = &n]` is not evaluated.
        if (outer && previous && previous->own)
            letGo(previous->byValue && capture.byValue ? read(outer->place) : outer->place.address);
        outer = outer ? lookUp(capture.name) : nullptr;
        previous = &capture;
        if (capture.own)
            closure.bindings.push_back({capture.name, capture.byValue
                                                          ? newVariable(types.unknown, nullptr)
                                                          : pointee(Datum::unknown(types.unknown))});
        if (capture.own || !outer)
            continue;
        Binding& binding = closure.bindings.emplace_back(*outer);
        if (capture.byValue && !outer->isType && !outer->place.type->is(TypeKind::Unknown)) {
            binding.place = newVariable(outer->place.type, outer->variable);
            copyBytes(binding.place.address, outer->place.address,
                      Datum::integer(types.sizeType, outer->place.type->size));
        }
    }
    closures_.push_back(std::move(closure));
    return {.type = types.unknown, .is = Is::Lambda, .number = std::ssize(closures_) - 1, .site = &expr};
}

Operand Evaluator::invokeLambda(const Datum& lambda, const Operands& arguments) {
    const Closure& closure = closures_[lambda.number];
    spend(std::ssize(closure.bindings));
    return invoke(*lambda.site->function, arguments, {}, closure.self, closure.bindings);
}

/// Binds the parameters, and initialises a constructor's members.
void Evaluator::enter(const Function& function, const Operands& arguments,
                      TemplateArguments templateArguments) {
    const std::optional<Place> self = function.name.empty() ? std::nullopt : frames_.back().self;
    if (self && self->type->record) {
        bindTemplate(self->type->record->templateParameters, self->type->templateArguments);
        const Place pointer = temporary(types.pointerTo(self->type));
        put(pointer, self->address);
        bind({"this", pointer});
    }
    if (!self || self->type->templateArguments.empty()) {
        deduceTheRest(function, arguments, templateArguments);
        bindTemplate(function.templateParameters, templateArguments);
    }
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const Variable& parameter = function.parameters[i];
        const bool defaulted = parameter.value && i >= arguments.size();
        const Operand argument = i < arguments.size() ? arguments[i]
                                 : defaulted          ? evaluateOperand(*parameter.value)
                                                      : Operand{Datum::unknown(types.unknown)};
        const Type* type = declaredType(parameter, &argument.value);
        if (type->is(TypeKind::Array) && !parameter.type.reference)
            type = types.pointerTo(type->element);
        bindValue(parameter, type, argument);
    }
    // A parameter pack is read as a last parameter without a name.
    const TypeSyntax* pack =
        function.variadic && !function.parameters.empty() && function.parameters.back().name.empty()
            ? &function.parameters.back().type
            : nullptr;
    for (std::size_t i = function.parameters.size() - 1; pack && i < arguments.size(); ++i) {
        letGo(arguments[i].value);
        if (pack->reference && !pack->constant && arguments[i].place)
            fill(*arguments[i].place, Is::Unknown);
    }
    if (self && function.name == function.owner)
        initialiseMembers(function, *self);
}

void Evaluator::giveResult(const Expr& expr) {
    const Function* function = frames_.back().function;
    const bool byReference = function && function->result.reference;
    Operand result = byReference ? evaluateOperand(expr, Use::Bind) : Operand{evaluate(expr)};
    if (!function)
        return;
    const Type* type = function->result.name == "auto" ? result.value.type : resolve(function->result);
    const bool isObject = type->isAggregate() || result.value.is == Is::Object || result.value.is == Is::List;
    if (isObject && !result.place) {
        const Place copy = newVariable(type->is(TypeKind::Unknown) ? result.value.type : type, nullptr);
        put(copy, result.value);
        result.value = read(copy);
        store.release(std::exchange(frames_.back().resultBlock, copy.address.block));
    } else if (!result.place) {
        result.value = arithmetic.convert(result.value, type);
    }
    std::optional<Operand>& earlier = frames_.back().result;
    result.value = result.value.usable();
    earlier = earlier ? Operand{either(earlier->value, result.value)} : result;
}

} // namespace pitchlens::source
