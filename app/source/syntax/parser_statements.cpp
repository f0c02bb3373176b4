#include "app/source/syntax/parser.h"

#include <utility>

namespace pitchlens::source {

Stmt& Parser::statement(StmtKind kind, Position first, const Expr* expr) {
    return program_.stmts.emplace_back(Stmt{kind, spanFrom(first), expr});
}

const Stmt* Parser::parseStatement() {
    const Nested nested(*this);
    const Position first = at_;
    const std::pair depths(functionDepth_, namespaceDepth_);
    const std::size_t calls = program_.calls.size();
    std::vector<const Stmt*> outer = std::exchange(hoisted_, {});
    const Stmt* parsed = nullptr;
    try {
        parsed = peek().isName() && !isIdentifier(at_) ? parseKeywordStatement() : parseOtherStatement();
    } catch (const NotUnderstood&) {
        std::tie(functionDepth_, namespaceDepth_) = depths;
        program_.calls.resize(calls);
        parsed = recover(first);
    }
    std::swap(outer, hoisted_);
    if (outer.empty())
        return parsed;
    Stmt& sequence = statement(StmtKind::Sequence, first);
    sequence.children = std::move(outer);
    sequence.children.push_back(parsed);
    return &sequence;
}

const Stmt* Parser::parseKeywordStatement() {
    if (sees("if"))
        return parseIf();
    if (sees("for"))
        return parseFor();
    if (sees("while") || sees("do"))
        return parseWhile();
    if (sees("switch"))
        return parseSwitch();
    if (isAnyOf(at_, {"return", "break", "continue", "throw", "goto", "case", "default"}))
        return parseJump();
    if (sees("try"))
        return parseTry();
    if (sees("namespace") || (sees("extern") && peek(2).is("{")))
        return parseNamespace();
    return sees("using") ? parseUsing() : parseOtherStatement();
}

const Stmt* Parser::parseOtherStatement() {
    const Position first = at_;
    if (sees("{"))
        return &parseBlock(StmtKind::Block);
    if (accept(";") || atEnd() || sees("}"))
        return &statement(StmtKind::Sequence, first);
    if (accept("...") || accept("."))
        return &statement(StmtKind::Gap, first);
    if (sees("[") && peek(1).is("...") && peek(2).is("]")) {
        at_ += 3;
        return &statement(StmtKind::Gap, first);
    }
    if (peek().isName() && peek(1).is(":")) {
        at_ += 2;
        Stmt& label = statement(StmtKind::Label, first);
        label.names = {token(first).text};
        return labels_[label.names[0]] = &label;
    }
    if (startsDeclaration(at_) || startsUntypedFunction(nullptr))
        return parseDeclaration();
    const Expr* expr = parseCommas();
    endStatement();
    return &statement(StmtKind::Expression, first, expr);
}

Stmt& Parser::parseBlock(StmtKind kind) {
    const Position first = at_;
    expect("{");
    std::vector<const Stmt*> children;
    while (!accept("}") && !atEnd())
        children.push_back(parseStatement());
    Stmt& block = statement(kind, first);
    block.children = std::move(children);
    return block;
}

const Stmt* Parser::parseIf() {
    const Position first = at_++;
    accept("constexpr");
    expect("(");
    const Stmt* setUp = nullptr;
    const Expr* condition = nullptr;
    const Position name = startsDeclaration(at_) ? skipType(at_) : nowhere;
    if (name != nowhere && token(name + 1).is("=")) {
        setUp = parseDeclaration();
        if (sees(")")) {
            Expr& declared = node(ExprKind::Name, name);
            declared.name = token(name).text;
            declared.fillsSpan = false;
            condition = &declared;
        }
    }
    condition = condition ? condition : parseCommas();
    expect(")");
    const bool onType = testsType(first);
    std::vector<const Stmt*> branches{parseStatement()};
    if (accept("else"))
        branches.push_back(parseStatement());
    Stmt& choice = statement(StmtKind::If, first, condition);
    choice.children = std::move(branches);
    choice.testsType = onType;
    if (!setUp)
        return &choice;
    Stmt& scope = statement(StmtKind::Block, first);
    scope.children = {setUp, &choice};
    return &scope;
}

/// Looks at the tokens from `first` to the present one.
bool Parser::testsType(Position first) const {
    for (Position at = first + 1; at < at_; ++at) {
        if (isAnyOf(at, {"typeid", "constexpr"}) ||
            (token(at).is("<") && !token(at - 1).text.ends_with("_cast") && startsKnownType(at + 1) &&
             skipAngles(at) != nowhere))
            return true;
    }
    return false;
}

const Stmt* Parser::parseFor() {
    const Position first = at_++;
    expect("(");
    Stmt loop{StmtKind::Loop};
    std::vector<const Stmt*> parts;
    if (const Position name = skipType(at_); name != nowhere && token(name + 1).is(":")) {
        Specifiers specifiers;
        loop.kind = StmtKind::RangeLoop;
        loop.variables = {parseDeclarator(parseBaseType(specifiers))};
        expect(":");
        loop.expr = parseCommas();
    } else if (sees("...")) {
        loop.expr = parsePrimary();
    } else {
        parts.push_back(parseOtherStatement());
        loop.expr = sees(";") ? nullptr : parseCommas();
        expect(";");
        loop.step = sees(")") ? nullptr : parseCommas();
    }
    expect(")");
    loop.children = {parseStatement()};
    loop.span = spanFrom(first);
    parts.push_back(&program_.stmts.emplace_back(std::move(loop)));
    Stmt& scope = statement(StmtKind::Block, first);
    scope.children = std::move(parts);
    return &scope;
}

const Stmt* Parser::parseWhile() {
    const Position first = at_;
    const Stmt* body = accept("do") ? parseStatement() : nullptr;
    const StmtKind kind = body ? StmtKind::DoLoop : StmtKind::Loop;
    expect("while");
    expect("(");
    const Expr* condition = parseCommas();
    expect(")");
    if (body)
        accept(";");
    else
        body = parseStatement();
    Stmt& loop = statement(kind, first, condition);
    loop.children = {body};
    return &loop;
}

const Stmt* Parser::parseSwitch() {
    take();
    const Expr* selector = parsePrimary();
    Stmt& cases = parseBlock(StmtKind::Switch);
    cases.expr = selector;
    return &cases;
}

const Stmt* Parser::parseJump() {
    const Position first = at_;
    const std::string_view word = take().text;
    const Expr* operand = sees(";") || sees(":") || sees("}") ? nullptr : parseCommas();
    if (word == "case" || word == "default") {
        expect(":");
        return &statement(StmtKind::Case, first, operand);
    }
    endStatement();
    if (word == "goto") {
        Stmt& jump = statement(StmtKind::Goto, first);
        jump.names = {token(first + 1).text};
        if (const auto earlier = labels_.find(jump.names[0]); earlier != labels_.end())
            earlier->second->revisited = true;
        return &jump;
    }
    const StmtKind kind = word == "return"     ? StmtKind::Return
                          : word == "break"    ? StmtKind::Break
                          : word == "continue" ? StmtKind::Continue
                                               : StmtKind::Throw;
    return &statement(kind, first, operand);
}

const Stmt* Parser::parseTry() {
    const Position first = at_++;
    const Stmt* body = &parseBlock(StmtKind::Block);
    const Position handlers = at_;
    while (sees("catch") && peek(1).is("(") && token(skipBrackets(at_ + 1)).is("{"))
        at_ = skipBrackets(skipBrackets(at_ + 1));
    Stmt& attempt = statement(StmtKind::Try, first);
    attempt.children = {body, &unreadFrom(handlers)};
    return &attempt;
}

const Stmt* Parser::parseNamespace() {
    take();
    while (isIdentifier(at_) || sees("::") || peek().kind == TokenKind::String)
        take();
    if (sees("="))
        return parseUsing();
    ++namespaceDepth_;
    const Stmt* members = &parseBlock(StmtKind::Sequence);
    --namespaceDepth_;
    return members;
}

} // namespace pitchlens::source
