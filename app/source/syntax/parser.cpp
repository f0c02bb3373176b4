#include "app/source/syntax/parser.h"

#include "app/source/limits.h"
#include "gpu/layout/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlens::source {
namespace {

/// A template's arguments are looked for no further, so that a long chain of comparisons stays cheap.
constexpr std::size_t longestTemplateArguments = 64;

/// For each opening bracket, the position of its closer, or else of the end.
std::vector<std::size_t> matchBrackets(const Tokens& tokens) {
    std::vector<std::size_t> closers(tokens.size(), tokens.size() - 1), open;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind != TokenKind::Symbol)
            continue;
        const char c = tokens[i].text[0];
        if (c == '(' || c == '[' || c == '{') {
            open.push_back(i);
            continue;
        }
        // A brace ends what was left open inside it, so one missing ')' spoils no more than its block.
        for (; c == '}' && !open.empty() && !tokens[open.back()].is("{"); open.pop_back())
            closers[open.back()] = open.back();
        if (!open.empty() && (c == '}' || ((c == ')' || c == ']') && !tokens[open.back()].is("{")))) {
            closers[open.back()] = i;
            open.pop_back();
        }
    }
    for (const std::size_t unclosed : open) {
        if (!tokens[unclosed].is("{"))
            closers[unclosed] = unclosed;
    }
    return closers;
}

} // namespace

bool isKeyword(std::string_view word) {
    // clang-format off
    static const std::unordered_set<std::string_view> keywords{
        "alignas", "auto", "bool", "break", "case", "catch", "char", "class", "const", "const_cast", "constexpr",
        "continue", "decltype", "default", "delete", "do", "double", "dynamic_cast", "else", "enum", "explicit",
        "extern", "false", "float", "for", "friend", "goto", "if", "inline", "int", "long", "mutable",
        "namespace", "new", "noexcept", "nullptr", "operator", "private", "protected", "public", "register",
        "reinterpret_cast", "return", "short", "signed", "sizeof", "static", "static_cast", "struct", "switch",
        "template", "throw", "true", "try", "typedef", "typename", "union", "unsigned", "using", "virtual",
        "void", "volatile", "while", "__constant__", "__device__", "__forceinline__", "__global__", "__host__",
        "__managed__", "__restrict__", "__shared__"};
    // clang-format on
    return keywords.contains(word);
}

void parseInto(Program& program, Tokens tokens) {
    Parser(program, std::move(tokens)).parseFile();
}

const Expr* parseExpression(Program& program, Tokens tokens) {
    for (Token& token : tokens)
        token.span = {};
    return Parser(program, std::move(tokens)).parseLoneExpression();
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > limits::nesting)
        throw Error(fmt::format("the code is nested more than {} deep", limits::nesting));
}

Parser::Parser(Program& program, Tokens tokens) : program_(program), tokens_(std::move(tokens)) {
    const std::uint32_t end = tokens_.empty() ? 0 : tokens_.back().span.end;
    tokens_.push_back({"", {end, end}, TokenKind::End, true});
    closers_ = matchBrackets(tokens_);
}

void Parser::parseFile() {
    while (!atEnd()) {
        if (!accept("}"))
            program_.statements.push_back(parseStatement());
    }
}

const Expr* Parser::parseLoneExpression() {
    try {
        const Expr* expr = parseCommas();
        return atEnd() ? expr : nullptr;
    } catch (const NotUnderstood&) {
        return nullptr;
    }
}

const Token& Parser::take() {
    const Token& taken = peek();
    at_ += atEnd() ? 0 : 1;
    return taken;
}

bool Parser::accept(std::string_view text) {
    if (!sees(text))
        return false;
    ++at_;
    return true;
}

void Parser::expect(std::string_view text) {
    if (!accept(text))
        throw NotUnderstood();
}

std::string_view Parser::expectName() {
    if (!isIdentifier(at_))
        throw NotUnderstood();
    return take().text;
}

/// People leave out semicolons in what they post, and some macros bring their own.
void Parser::endStatement() {
    if (!accept(";") && !peek().startsLine && !sees("}") && !sees("..."))
        throw NotUnderstood();
}

bool Parser::isIdentifier(Position at) const {
    return token(at).isName() && !isKeyword(token(at).text);
}

bool Parser::isAnyOf(Position at, std::initializer_list<std::string_view> words) const {
    return std::find(words.begin(), words.end(), token(at).text) != words.end();
}

Parser::Position Parser::skipBrackets(Position at) const {
    const Position last = tokens_.size() - 1;
    return at < last ? std::min(closers_[at] + 1, last) : last;
}

Parser::Position Parser::skipAngles(Position at) const {
    if (!token(at).is("<"))
        return nowhere;
    int open = 0;
    for (std::size_t seen = 0; seen < longestTemplateArguments; ++seen) {
        if (isAnyOf(at, {"", ";", "{", "}", ")", "]", "&&", "||", "?", "=", "<<"}))
            return nowhere;
        open += token(at).is("<") ? 1 : token(at).is(">") ? -1 : 0;
        at = isAnyOf(at, {"(", "["}) ? skipBrackets(at) : at + 1;
        if (open == 0)
            return at;
    }
    return nowhere;
}

Span Parser::spanFrom(Position first) const {
    const Span a = token(first).span, b = token(at_ > first ? at_ - 1 : first).span;
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

/// Passes over a statement: to its semicolon, the end of its braces, or the end of a line that looks
/// finished.
const Stmt* Parser::recover(Position first) {
    const Position fault = at_;
    at_ = first;
    for (bool done = false; !done && !atEnd() && (at_ == first || !sees("}"));) {
        done = sees(";") || sees("{");
        at_ = isAnyOf(at_, {"(", "[", "{"}) ? skipBrackets(at_) : at_ + 1;
        done =
            done || (peek().startsLine && !sees("{") && !isAnyOf(at_ - 1, {",", "=", "+", "-", "*", "<<"}));
    }
    at_ =
        std::max(at_, fault); // What was read up to the fault is not read again, which keeps the time linear.
    Stmt& unread = unreadFrom(first);
    // A structured binding hides other variables of its names.
    const Position list = skipType(first);
    const bool binds =
        list != nowhere && token(list).is("[") && isAnyOf(list - 1, {"auto", "&", "&&", "const"});
    for (Position at = list + 1; binds && isIdentifier(at); at += token(at + 1).is(",") ? 2 : 1)
        unread.variables.push_back({.name = token(at).text, .span = token(at).span});
    if (!unread.span.empty())
        program_.omissions.push_back({unread.span, "this is outside the C++ that pitchlens reads"});
    return &unread;
}

Stmt& Parser::unreadFrom(Position first) {
    Stmt& unread = statement(StmtKind::Unread, first);
    std::unordered_set<std::string_view> seen;
    for (Position at = first; at < at_; ++at) {
        if (isIdentifier(at) && seen.insert(token(at).text).second)
            unread.names.push_back(token(at).text);
        unread.mayReturn |= token(at).is("return");
    }
    return unread;
}

} // namespace pitchlens::source
