// Types: telling them from expressions without a compiler's knowledge of every name, and reading them.
#include "app/source/syntax/parser.h"

namespace pitchlens::source {
namespace {

bool isBuiltInWord(const Token& token) {
    static const std::unordered_set<std::string_view> words{
        "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"};
    return token.isName() && words.contains(token.text);
}

bool isSpecifier(const Token& token) {
    // clang-format off
    static const std::unordered_set<std::string_view> words{
        "const", "constexpr", "volatile", "static", "extern", "inline", "register", "mutable", "explicit", "friend",
        "virtual", "typedef", "typename", "thread_local", "__host__", "__device__", "__global__", "__shared__",
        "__constant__", "__managed__", "__forceinline__", "__noinline__", "__inline__", "__restrict__",
        "__restrict", "__grid_constant__", "__stdcall", "__cdecl",
        "__launch_bounds__", "__align__", "alignas", "__attribute__", "__declspec"};
    // clang-format on
    return token.isName() && words.contains(token.text);
}

} // namespace

Parser::Position Parser::skipSpecifiers(Position at, Specifiers& specifiers) const {
    for (;;) {
        if (token(at).is("[") && token(at + 1).is("[")) {
            at = skipBrackets(at);
            continue;
        }
        if (!isSpecifier(token(at)))
            return at;
        specifiers.constant |= isAnyOf(at, {"const", "constexpr"});
        specifiers.isStatic |= token(at).is("static");
        specifiers.onDevice |= isAnyOf(at, {"__device__", "__shared__", "__constant__", "__managed__"});
        specifiers.kernel |= token(at).is("__global__");
        specifiers.isVirtual |= token(at).is("virtual");
        specifiers.alias |= token(at).is("typedef");
        specifiers.hidesLayout |= isAnyOf(at, {"virtual", "__align__", "alignas", "__attribute__"});
        if (isAnyOf(at, {"__launch_bounds__", "__align__", "alignas", "__attribute__", "__declspec"}))
            at = token(at + 1).is("(") ? skipBrackets(at + 1) : at + 1;
        else
            at += token(at + 1).kind == TokenKind::String ? 2 : 1;
    }
}

Parser::Position Parser::skipTypeName(Position at) const {
    Specifiers ignored;
    at = skipSpecifiers(at, ignored);
    if (isBuiltInWord(token(at))) {
        while (isBuiltInWord(token(at)))
            at = skipSpecifiers(at + 1, ignored);
        return at;
    }
    if (token(at).is("decltype") && token(at + 1).is("("))
        return skipBrackets(at + 1);
    at += isAnyOf(at, {"struct", "class", "union", "enum", "::"}) ? 1 : 0;
    for (; isIdentifier(at); ++at) {
        at = std::max(at + 1, skipAngles(at + 1));
        if (!token(at).is("::"))
            return skipSpecifiers(at, ignored);
    }
    return nowhere;
}

Parser::Position Parser::skipType(Position at) const {
    Specifiers ignored;
    at = skipTypeName(at);
    while (at != nowhere && isAnyOf(at, {"*", "&", "&&"}))
        at = skipSpecifiers(at + 1, ignored);
    return at;
}

bool Parser::startsKnownType(Position at) const {
    if (isSpecifier(token(at)) || isBuiltInWord(token(at)) ||
        isAnyOf(at, {"struct", "class", "union", "enum", "decltype"}))
        return true;
    while (token(at).isName() && token(at + 1).is("::"))
        at += 2;
    return program_.typeNames.contains(token(at).text);
}

bool Parser::startsDeclaration(Position at) const {
    if (isSpecifier(token(at)) || isAnyOf(at, {"struct", "class", "union", "enum", "template"}))
        return true;
    const Position name = skipType(at);
    if (name == nowhere)
        return false;
    if (startsKnownType(at))
        return token(name).isName() || (token(name).is("(") && token(name + 1).is("*"));
    // An unknown word alone on its line is more likely a macro or a heading than a type.
    if (!token(name).isName() || (token(name).startsLine && name == at + 1))
        return false;
    return token(name).is("operator") || startsCallingConvention(name) || isBuiltInWord(token(name)) ||
           (isIdentifier(name) && isAnyOf(name + 1, {"=", ";", ",", "[", "(", "{", ":", "::"}));
}

bool Parser::startsCast(Position at) const {
    const Position end = token(at).is("(") ? skipType(at + 1) : nowhere;
    if (end == nowhere)
        return false;
    if (token(end).is("(") && token(end + 1).is("*") && token(end + 2).is(")"))
        return true;
    if (!token(end).is(")"))
        return false;
    const Token& next = token(end + 1);
    return startsKnownType(at + 1) || token(end - 1).is("*") ||
           (!next.startsLine && (isIdentifier(end + 1) || next.kind == TokenKind::Number));
}

std::string_view Parser::parseBuiltInName() {
    std::string_view base = "int";
    bool isUnsigned = false;
    while (isBuiltInWord(peek())) {
        const std::string_view word = take().text;
        if (word == "unsigned")
            isUnsigned = true;
        else if (word == "double" && base == "long")
            base = "long double";
        else if (word != "signed" && word != "int")
            base = word;
        if (sees("const") && isBuiltInWord(peek(1)))
            take();
    }
    if (!isUnsigned)
        return base;
    return base == "char"    ? "unsigned char"
           : base == "short" ? "unsigned short"
           : base == "long"  ? "unsigned long"
                             : "unsigned int";
}

std::string_view Parser::parseQualifiedName(Exprs& arguments, std::string_view* qualifier) {
    accept("::");
    for (;;) {
        const std::string_view name = expectName();
        arguments = skipAngles(at_) != nowhere ? parseTemplateArguments() : Exprs();
        if (!sees("::") || !(isIdentifier(at_ + 1) || qualifier))
            return name;
        take();
        if (qualifier)
            *qualifier = name;
        if (!isIdentifier(at_))
            return {};
    }
}

Exprs Parser::parseTemplateArguments() {
    const Nested nested(*this);
    Exprs arguments;
    expect("<");
    while (!accept(">")) {
        const Position end = skipType(at_);
        const bool isType = end != nowhere && isAnyOf(end, {",", ">", "["}) &&
                            (end > at_ + 1 || startsKnownType(at_) || token(end).is("["));
        constexpr int additive = 9;
        arguments.push_back(isType ? parseTypeOperand() : parseBinary(additive));
        if (!sees(">"))
            expect(",");
    }
    return arguments;
}

TypeSyntax Parser::parseBaseType(Specifiers& specifiers) {
    TypeSyntax type;
    at_ = skipSpecifiers(at_, specifiers);
    // An export or inlining macro from a header that is not here.
    if (isIdentifier(at_) && (isBuiltInWord(peek(1)) || peek(1).is("__global__")))
        at_ = skipSpecifiers(at_ + 1, specifiers);
    const Position first = at_;
    if (isBuiltInWord(peek())) {
        type.name = parseBuiltInName();
    } else if (accept("decltype")) {
        type.name = "decltype";
        type.arguments = {parsePrimary()};
    } else {
        at_ += isAnyOf(at_, {"struct", "class", "union", "enum"}) ? 1 : 0;
        type.name = parseQualifiedName(type.arguments);
    }
    if (token(first).opensSpan && token(at_ - 1).closesSpan)
        type.span = spanFrom(first);
    at_ = skipSpecifiers(at_, specifiers);
    type.constant = type.pointsToConstant = specifiers.constant;
    return type;
}

void Parser::parseStars(TypeSyntax& type) {
    while (isAnyOf(at_, {"*", "&", "&&"})) {
        const bool star = take().is("*");
        Specifiers specifiers;
        at_ = skipSpecifiers(at_, specifiers);
        type.pointers += star ? 1 : 0;
        type.reference = !star;
        type.constant = star ? specifiers.constant : type.constant;
    }
}

void Parser::parseBounds(TypeSyntax& type) {
    while (accept("[")) {
        type.bounds.push_back(sees("]") ? nullptr : parseAssignment());
        expect("]");
    }
}

Variable Parser::parseDeclarator(const TypeSyntax& base, std::string_view* qualifier) {
    Variable variable{.type = base};
    parseStars(variable.type);
    const bool bracketed =
        sees("(") && isAnyOf(at_ + 1, {"*", "&"}) && isAnyOf(skipBrackets(at_), {"[", "("});
    if (bracketed) {
        take();
        TypeSyntax inner;
        parseStars(inner);
        variable.type.pointersToArray = inner.pointers;
        variable.type.reference = inner.reference;
    }
    at_ += qualifier && startsCallingConvention(at_) ? 1 : 0;
    const Position first = at_;
    if (isIdentifier(at_)) {
        Exprs specialisation;
        variable.name = qualifier ? parseQualifiedName(specialisation, qualifier) : take().text;
        variable.span = spanFrom(first);
    }
    if (bracketed) {
        expect(")");
        at_ = sees("(") ? skipBrackets(at_) : at_;
    }
    parseBounds(variable.type);
    return variable;
}

const TypeSyntax* Parser::parseType() {
    Specifiers specifiers;
    TypeSyntax type = parseDeclarator(parseBaseType(specifiers)).type;
    return &program_.types.emplace_back(std::move(type));
}

} // namespace pitchlens::source
