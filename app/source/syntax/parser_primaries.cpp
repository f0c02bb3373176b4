// The expressions that operators work on: names, literals, braces and lambdas.
#include "app/source/syntax/literals.h"
#include "app/source/syntax/parser.h"

namespace pitchlens::source {

const Expr* Parser::parsePrimary() {
    const Position first = at_;
    if (peek().isName() || sees("::"))
        return parseNamed();
    if (peek().kind != TokenKind::Symbol)
        return parseLiteral();
    if (sees("{"))
        return parseBraces();
    if (sees("["))
        return parseLambda();
    if (accept("..."))
        return &node(ExprKind::Opaque, first);
    expect("(");
    const Expr* inner = parseCommas();
    expect(")");
    return &node(ExprKind::Group, first, {inner});
}

const Expr* Parser::parseNamed() {
    const Position first = at_;
    if (isAnyOf(at_, {"true", "false", "nullptr", "NULL"}))
        return parseLiteral();
    if (isAnyOf(at_, {"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"})) {
        take();
        expect("<");
        const TypeSyntax* type = parseType();
        expect(">");
        Expr& cast = node(token(first).is("dynamic_cast") ? ExprKind::Opaque : ExprKind::Cast, first,
                          {parsePrimary()});
        cast.type = type;
        return &cast;
    }
    const Position end = skipTypeName(at_);
    const bool braced = token(end).is("{") && (startsKnownType(at_) || token(end - 1).is(">"));
    if (end != nowhere && (braced || (!isIdentifier(at_) && !sees("::")))) {
        Specifiers specifiers;
        TypeSyntax type = parseBaseType(specifiers);
        Expr& cast = node(ExprKind::Cast, first, {parsePrimary()});
        cast.type = &program_.types.emplace_back(std::move(type));
        return &cast;
    }
    Exprs arguments;
    std::string_view name, qualifier;
    do {
        if (accept("::"))
            qualifier = name.empty() ? "::" : name;
        name = expectName();
        const Position after = skipAngles(at_);
        const bool isTemplate =
            after != nowhere && isAnyOf(after, {"(", "::", "<<", ")", ",", ";", "&&", "||", "?"});
        arguments = isTemplate ? parseTemplateArguments() : Exprs();
    } while (sees("::"));
    Expr& expr = node(ExprKind::Name, first, std::move(arguments));
    expr.name = name;
    expr.qualifier = qualifier;
    return &expr;
}

const Expr* Parser::parseLiteral() {
    const Position first = at_;
    if (atEnd())
        throw NotUnderstood();
    const Token& literal = take();
    // Adjacent strings, with format macros such as PRIu64 between them.
    while (literal.kind == TokenKind::String &&
           (peek().kind == TokenKind::String || (isIdentifier(at_) && !peek().startsLine)))
        take();
    Expr& expr = node(ExprKind::Opaque, first);
    readLiteral(literal, expr);
    return &expr;
}

const Expr* Parser::parseBraces() {
    const Position first = at_++;
    Exprs items;
    while (!accept("}")) {
        const Position item = at_;
        if (accept(".")) {
            const std::string_view name = expectName();
            accept("=");
            Expr& designated = node(ExprKind::Designated, item, {parseAssignment()});
            designated.name = name;
            items.push_back(&designated);
        } else {
            items.push_back(parseAssignment());
        }
        if (!sees("}"))
            expect(",");
    }
    return &node(ExprKind::Braces, first, std::move(items));
}

const Expr* Parser::parseLambda() {
    const Position first = at_;
    Specifiers specifiers;
    at_ = skipSpecifiers(skipBrackets(at_), specifiers);
    Function function;
    function.result.name = "auto";
    if (sees("("))
        parseParameters(function);
    parseFunctionBody(function);
    if (!function.body)
        throw NotUnderstood();
    Expr& lambda = node(ExprKind::Lambda, first);
    function.span = lambda.span;
    function.captures = capturesFrom(first);
    lambda.function = &program_.functions.emplace_back(std::move(function));
    return &lambda;
}

/// Each name in the lambda that begins at `first` and has just been read.
std::vector<Capture> Parser::capturesFrom(Position first) const {
    std::vector<Capture> captures;
    std::unordered_set<std::string_view> seen;
    const Position listEnd = skipBrackets(first);
    const bool copiesByDefault = token(first + 1).is("=");
    for (Position at = first; at < at_; ++at) {
        if (!isIdentifier(at) || !seen.insert(token(at).text).second)
            continue;
        const bool listed = at < listEnd;
        captures.push_back({token(at).text, listed ? !token(at - 1).is("&") : copiesByDefault,
                            listed && token(at + 1).is("=")});
    }
    return captures;
}

} // namespace pitchlens::source
