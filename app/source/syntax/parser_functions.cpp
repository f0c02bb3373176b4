// Telling functions from variables, and reading them.
#include "app/source/syntax/parser.h"

namespace pitchlens::source {

/// Tells `void f(int n);` from `dim3 block(16, 16);`.
bool Parser::startsParameters(Position open) const {
    if (token(open + 1).is(")") || isAnyOf(skipBrackets(open), {"{", "const", "noexcept", "override"}))
        return true;
    const Position end = skipType(open + 1);
    if (end == nowhere)
        return false;
    if (startsKnownType(open + 1))
        return !isAnyOf(end, {"(", "{"});
    return isAnyOf(end - 1, {"*", "&"}) ? isAnyOf(end, {",", ")"}) : isIdentifier(end);
}

/// A constructor, a destructor, a conversion, an old `main() {`, or a macro such as `TEST(a, b) {`.
bool Parser::startsUntypedFunction(const Record* owner) const {
    if (owner)
        return sees("~") || sees("operator") || (sees(owner->name) && peek(1).is("("));
    Position at = at_;
    while (isIdentifier(at) && token(std::max(at + 1, skipAngles(at + 1))).is("::"))
        at = std::max(at + 1, skipAngles(at + 1)) + 1;
    at += at > at_ && token(at).is("~") ? 1 : 0;
    return functionDepth_ == 0 && isIdentifier(at) && token(at + 1).is("(") &&
           isAnyOf(skipBrackets(at + 1), {"{", ":"});
}

/// A macro from a header before a function's name, as in `void CUDART_CB done(void* data)`.
bool Parser::startsCallingConvention(Position at) const {
    return functionDepth_ == 0 && isIdentifier(at) && isIdentifier(at + 1) && token(at + 2).is("(") &&
           startsParameters(at + 2);
}

void Parser::parseParameters(Function& function) {
    const Position first = at_;
    expect("(");
    at_ += sees("void") && peek(1).is(")") ? 1 : 0;
    while (!accept(")")) {
        if (accept("...")) {
            function.variadic = true;
        } else {
            Specifiers specifiers;
            Variable parameter = parseDeclarator(parseBaseType(specifiers));
            program_.typeNames.erase(parameter.name);
            if (accept("...") && (accept(",") || sees(")") || take().isName()))
                function.variadic = true;
            parameter.value = accept("=") ? parseAssignment() : nullptr;
            function.parameters.push_back(std::move(parameter));
        }
        if (!sees(")"))
            expect(",");
    }
    if (token(at_ - 1).closesSpan)
        function.parameterList = spanFrom(first);
}

void Parser::parseFunction(Function function, Position first) {
    if (accept("~")) {
        expectName();
        function.name = "~";
    } else if (accept("operator")) {
        function.name = sees("[")                                            ? "operator[]"
                        : sees("(")                                          ? "operator()"
                        : sees("new")                                        ? "operator new"
                        : sees("=")                                          ? "operator="
                        : isAnyOf(at_, {"+=", "-=", "*=", "/=", "++", "--"}) ? "operator+="
                                                                             : "operator";
        take();
        while (!sees("(") && !atEnd())
            take();
    }
    parseParameters(function);
    parseFunctionBody(function);
    if (!function.body)
        endStatement();
    function.span = spanFrom(first);
    const Function& stored = program_.functions.emplace_back(std::move(function));
    program_.functionsByName[stored.name].push_back(&stored);
}

void Parser::parseFunctionBody(Function& function) {
    while (isAnyOf(at_, {"const", "noexcept", "override", "final", "mutable", "throw"}))
        at_ = peek(1).is("(") ? skipBrackets(at_ + 1) : at_ + 1;
    if (accept("->"))
        function.result = *parseType();
    if (accept("="))
        take();
    for (bool more = accept(":"); more; more = accept(",")) {
        Variable member{expectName()};
        parseInitialiser(member);
        function.memberInitialisers.push_back(std::move(member));
    }
    if (!sees("{"))
        return;
    if (functionDepth_++ == 0)
        labels_.clear();
    function.body = &parseBlock(StmtKind::Block);
    --functionDepth_;
}

} // namespace pitchlens::source
