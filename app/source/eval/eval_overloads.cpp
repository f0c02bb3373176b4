// Which of the functions of one name a call means.
#include "app/source/eval/evaluator.h"

#include <algorithm>

namespace pitchlens::source {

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
    // Specialisations are not told apart, nor are namespaces and enable_if, so none of them is chosen.
    if (std::any_of(candidates.begin(), candidates.end(), [](auto* f) { return f->specialises; }))
        return nullptr;
    const Function* best = nullptr;
    int bestScore = -1;
    for (const Function* candidate : candidates) {
        const int score = fit(*candidate, arguments);
        if (score == bestScore && !owner) // Methods that tie are as a rule a const and a plain twin.
            best = nullptr;
        if (score > bestScore)
            std::tie(best, bestScore) = std::pair(candidate, score);
    }
    return best;
}

} // namespace pitchlens::source
