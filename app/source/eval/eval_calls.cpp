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

std::vector<const Function*> Evaluator::overloads(std::string_view name, std::string_view owner) const {
    std::vector<const Function*> found;
    for (const Program* program : {&program_, &library_}) {
        const auto entry = program->functionsByName.find(name);
        if (entry == program->functionsByName.end() || !found.empty())
            continue;
        for (const Function* function : entry->second) {
            // A qualifier that names no struct here is a namespace's, or a class's from a header.
            const bool isMethod = program->recordsByName.contains(function->owner);
            if (owner.empty() ? !isMethod : function->owner == owner)
                found.push_back(function);
        }
    }
    return found;
}

/// How well the arguments suit the function. Negative if they cannot be meant for it.
int Evaluator::fit(const Function& function, const Operands& arguments) {
    int score = function.templateParameters.empty() ? 1 : 0;
    for (std::size_t i = 0; i < std::min(arguments.size(), function.parameters.size()); ++i) {
        const TypeSyntax& syntax = function.parameters[i].type;
        const Type *given = arguments[i].value.type, *named = resolveName(syntax.name, {});
        const bool wantsPointer =
            syntax.pointers > 0 || !syntax.bounds.empty() || named->is(TypeKind::Pointer);
        if (wantsPointer)
            score += !given->is(TypeKind::Pointer) ? 0 : given->element == named || given == named ? 6 : 4;
        else if (named == given || (given->record && given->record->name == syntax.name))
            score += 6;
        else if (named->is(TypeKind::Unknown) || (named->isNumber() && given->isNumber()))
            score += named->isInteger() == given->isInteger() ? 4 : 2;
        else if (named->isNumber() && (given->is(TypeKind::Pointer) || given->is(TypeKind::Record)))
            return -1;
    }
    return score;
}

const Function* Evaluator::chooseFunction(std::string_view name, const Operands& arguments,
                                          const Type* owner) {
    std::vector<const Function*> candidates =
        overloads(name, owner && owner->record ? owner->record->name : "");
    spend(std::ssize(candidates));
    const bool prototyped =
        std::any_of(candidates.begin(), candidates.end(), [](auto* f) { return !f->body; });
    std::erase_if(candidates, [&](const Function* function) {
        const std::size_t count = function->parameters.size();
        const bool tooFew = arguments.size() < count && !function->parameters[arguments.size()].value;
        return !function->body || (arguments.size() > count && !function->variadic) ||
               (tooFew && !prototyped);
    });
    if (candidates.size() <= 1)
        return candidates.empty() ? nullptr : candidates[0];
    const Function* best = nullptr;
    int bestScore = -1;
    for (const Function* candidate : candidates) {
        const int score = fit(*candidate, arguments);
        // Specialisations of a template are not told apart, so none of them is chosen.
        if (score == bestScore && arguments.empty() && !owner)
            return nullptr;
        if (score > bestScore)
            std::tie(best, bestScore) = std::pair(candidate, score);
    }
    return best;
}

Operand Evaluator::call(const Expr& expr) {
    const Expr& callee = ungrouped(expr[0]);
    if (callee.kind == ExprKind::Member)
        return callMethod(expr);
    const Operands arguments = evaluateOperands(std::span(expr.operands).subspan(1));
    userSite_ = expr.builtIn() ? userSite_ : expr.span;
    const Binding* binding = callee.kind == ExprKind::Name ? lookUp(callee.name) : nullptr;
    if (callee.kind != ExprKind::Name || (binding && !binding->isType)) {
        const Datum target = evaluate(callee);
        if (target.is == Is::Lambda)
            return invoke(*target.site->function, arguments);
        if (const Function* method =
                target.is == Is::Object ? chooseFunction("operator()", arguments, target.type) : nullptr)
            return invoke(*method, arguments, {}, placeOf({target}));
    }
    return callNamed(expr, arguments);
}

Operand Evaluator::callNamed(const Expr& expr, const Operands& arguments) {
    const Expr& callee = ungrouped(expr[0]);
    if (callee.kind != ExprKind::Name || flow_ != Flow::Next) {
        callUnknown(arguments);
        return {Datum::unknown(types.unknown)};
    }
    if (const std::optional<Place> self = frames_.back().self) {
        if (const Function* method = chooseFunction(callee.name, arguments, self->type);
            method && method->name != method->owner)
            return invoke(*method, arguments, templateArgumentsOf(callee.operands), self);
    }
    if (const Function* function = chooseFunction(callee.name, arguments))
        return invoke(*function, arguments, templateArgumentsOf(callee.operands));
    if (const auto result = platform_ ? platform_->call(expr, arguments) : std::nullopt)
        return {*result};
    if (const auto result = callLibrary(callee.name, arguments))
        return {*result};
    if (const Type* type = resolveName(callee.name, callee.operands); !type->is(TypeKind::Unknown))
        return {cast(type, arguments)};
    callUnknown(arguments);
    for (const Function* prototype : overloads(callee.name, "")) {
        for (std::size_t i = 0; i < std::min(arguments.size(), prototype->parameters.size()); ++i) {
            const TypeSyntax& parameter = prototype->parameters[i].type;
            if (parameter.reference && !parameter.constant && arguments[i].place)
                fill(*arguments[i].place, Is::Unknown);
        }
    }
    const bool wraps = arguments.size() > 0 && uncast(*arguments[0].expr).kind == ExprKind::Call;
    if (function() && !wraps && !watcher_)
        forgetPlaceholders(false);
    return {Datum::unknown(types.unknown)};
}

Operand Evaluator::callMethod(const Expr& expr) {
    const Expr& callee = ungrouped(expr[0]);
    const Place object = locate(callee[0]);
    const Operands arguments = evaluateOperands(std::span(expr.operands).subspan(1));
    userSite_ = expr.builtIn() ? userSite_ : expr.span;
    if (const Function* method =
            object.type->record ? chooseFunction(callee.name, arguments, object.type) : nullptr)
        return invoke(*method, arguments, {}, object);
    callUnknown(arguments);
    if (object.type->record)
        fill(object, Is::Unknown);
    const Datum result = Datum::unknown(types.unknown);
    return {arguments.empty() && expr.fillsSpan ? completed(result, expr.span.in(text)) : result};
}

Operand Evaluator::invoke(const Function& function, const Operands& arguments,
                          TemplateArguments templateArguments, const std::optional<Place>& self) {
    if (std::ssize(frames_) > limits::callDepth) {
        omit(userSite_, fmt::format("calls are followed {} deep, and no further", limits::callDepth));
        callUnknown(arguments);
        return {Datum::unknown(types.unknown)};
    }
    called_.insert(&function);
    const Doubt doubt = doubt_;
    const Stmt* statement = statement_;
    doubt_ = {.branches = inDoubt() ? 1 : 0, .missing = doubt.missing};
    // A lambda sees its caller's variables, which as a rule are those that it captured.
    const Frame& caller = frames_.back();
    frames_.push_back(function.name.empty() ? Frame{&function, caller.firstLocal, caller.self}
                                            : Frame{&function, locals_.size(), self});
    {
        const Scope scope(*this);
        enter(function, arguments, std::move(templateArguments));
        executeAll(function.body->children);
    }
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (frame.resultBlock)
        owned_.push_back(frame.resultBlock);
    flow_ = flow_ == Flow::Exit ? Flow::Exit : Flow::Next;
    doubt_ = doubt;
    statement_ = statement;
    return frame.result.value_or(Operand{Datum::unknown(types.unknown)});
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
    for (const Variable& member :
         self ? std::span(function.memberInitialisers) : std::span<const Variable>()) {
        const Place place = member.name == function.owner ? *self : memberOf(*self, member.name);
        if (member.value)
            put(place, evaluate(*member.value));
        else if (member.arguments.empty() && !place.type->needsConstruction)
            fill(place, Is::Zeros);
        else
            construct(place, evaluateOperands(member.arguments));
    }
}

void Evaluator::giveResult(const Expr& expr) {
    const Function* function = frames_.back().function;
    const bool byReference = function && function->result.reference;
    Operand result = byReference ? evaluateOperand(expr) : Operand{evaluate(expr)};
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
    if (result.value.is == Is::Unset)
        result.value.is = Is::Unknown;
    earlier = earlier ? Operand{either(earlier->value, result.value)} : result;
}

} // namespace pitchlens::source
