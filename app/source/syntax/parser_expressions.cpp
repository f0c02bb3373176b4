// Operators, calls and launches.
#include "app/source/syntax/parser.h"

namespace pitchlens::source {
namespace {

struct Operator {
    std::string_view text;
    Op op = Op::None;
    int strength = 0;
};

constexpr Operator shiftRight{">>", Op::ShiftRight, 8};
constexpr Operator operators[] = {{"*", Op::Multiply, 10},
                                  {"/", Op::Divide, 10},
                                  {"%", Op::Remainder, 10},
                                  {"+", Op::Add, 9},
                                  {"-", Op::Subtract, 9},
                                  {"<<", Op::ShiftLeft, 8},
                                  shiftRight,
                                  {"<", Op::Less, 7},
                                  {"<=", Op::LessEqual, 7},
                                  {">", Op::Greater, 7},
                                  {">=", Op::GreaterEqual, 7},
                                  {"==", Op::Equal, 6},
                                  {"!=", Op::NotEqual, 6},
                                  {"&", Op::BitAnd, 5},
                                  {"^", Op::BitXor, 4},
                                  {"|", Op::BitOr, 3},
                                  {"&&", Op::And, 2},
                                  {"and", Op::And, 2},
                                  {"||", Op::Or, 1},
                                  {"or", Op::Or, 1}};

Operator operatorSpelled(std::string_view text) {
    for (const Operator& candidate : operators) {
        if (!text.empty() && candidate.text[0] == text[0] && candidate.text == text)
            return candidate;
    }
    return {};
}

} // namespace

Expr& Parser::node(ExprKind kind, Position first, Exprs operands, Op op) {
    Expr& expr = program_.exprs.emplace_back();
    expr.kind = kind;
    expr.op = op;
    expr.span = spanFrom(first);
    expr.fillsSpan = !expr.span.empty() && token(first).opensSpan && token(at_ - 1).closesSpan;
    expr.operands = std::move(operands);
    return expr;
}

const Expr* Parser::parseCommas() {
    const Position first = at_;
    const Expr* left = parseAssignment();
    while (accept(","))
        left = &node(ExprKind::Binary, first, {left, parseAssignment()}, Op::Comma);
    return left;
}

const Expr* Parser::parseAssignment() {
    const Position first = at_;
    const Expr* left = parseBinary(1);
    const std::string_view text = peek().text;
    if (peek().kind != TokenKind::Symbol || (text != "?" && !text.ends_with('=')))
        return left;
    const Nested nested(*this);
    take();
    if (text != "?") {
        const Op op = operatorSpelled(text.substr(0, text.size() - 1)).op;
        return &node(ExprKind::Assign, first, {left, parseAssignment()}, op);
    }
    const Expr* chosen = parseCommas();
    expect(":");
    return &node(ExprKind::Choice, first, {left, chosen, parseAssignment()});
}

const Expr* Parser::parseBinary(int weakest) {
    const Position first = at_;
    const Expr* left = parseUnary();
    for (;;) {
        const bool twoAngles = sees(">") && peek(1).is(">");
        const Operator found = twoAngles ? shiftRight : operatorSpelled(peek().text);
        const bool closesLaunch = twoAngles && peek(2).is(">");
        if (found.strength < weakest || closesLaunch)
            return left;
        at_ += twoAngles ? 2 : 1;
        left = &node(ExprKind::Binary, first, {left, parseBinary(found.strength + 1)}, found.op);
    }
}

const Expr* Parser::parseUnary() {
    const Nested nested(*this);
    const Position first = at_;
    const auto prefixed = [&](ExprKind kind, Op op = Op::None) {
        take();
        return &node(kind, first, {parseUnary()}, op);
    };
    if (peek().isName()) {
        if (accept("delete")) {
            at_ = sees("[") ? skipBrackets(at_) : at_;
            return &node(ExprKind::Delete, first, {parseUnary()});
        }
        return sees("sizeof") ? parseSizeOf()
               : sees("new")  ? parseNew()
               : sees("not")  ? prefixed(ExprKind::Unary, Op::Equal)
                              : parsePostfix();
    }
    if (sees("*") || sees("&"))
        return prefixed(sees("*") ? ExprKind::Dereference : ExprKind::AddressOf);
    if (sees("-") || sees("+"))
        return prefixed(ExprKind::Unary, sees("-") ? Op::Subtract : Op::Add);
    if (sees("!") || sees("~"))
        return prefixed(ExprKind::Unary, sees("!") ? Op::Equal : Op::BitXor);
    if (sees("++") || sees("--"))
        return prefixed(ExprKind::PreStep, sees("++") ? Op::Add : Op::Subtract);
    if (!startsCast(at_))
        return parsePostfix();
    take();
    const TypeSyntax* type = parseType();
    expect(")");
    Expr& cast = node(ExprKind::Cast, first, {parseUnary()});
    cast.type = type;
    return &cast;
}

const Expr* Parser::parseTypeOperand() {
    const Position first = at_;
    const TypeSyntax* type = parseType();
    Expr& expr = node(ExprKind::Type, first);
    expr.type = type;
    return &expr;
}

const Expr* Parser::parseSizeOf() {
    const Position first = at_++;
    if (!accept("("))
        return &node(ExprKind::SizeOf, first, {parseUnary()});
    const Position end = skipType(at_);
    const bool isType = end != nowhere && ((startsKnownType(at_) && isAnyOf(end, {")", "["})) ||
                                           (token(end).is(")") && end > at_ + 1));
    const Expr* operand = isType ? parseTypeOperand() : parseCommas();
    expect(")");
    return &node(ExprKind::SizeOf, first, {operand});
}

const Expr* Parser::parseNew() {
    const Position first = at_++;
    const bool placed = sees("(") && !token(skipBrackets(at_) - 2).is("nothrow");
    const Exprs placement = sees("(") ? parseArguments() : Exprs();
    const TypeSyntax* type = parseType();
    Exprs arguments = sees("(") ? parseArguments() : sees("{") ? Exprs{parseBraces()} : Exprs();
    if (placed)
        arguments.insert(arguments.end(), placement.begin(), placement.end());
    Expr& expr = node(placed ? ExprKind::Opaque : ExprKind::New, first, std::move(arguments));
    expr.type = type;
    return &expr;
}

const Expr* Parser::parsePostfix() {
    const Position first = at_;
    const Expr* expr = parsePrimary();
    while (peek().kind == TokenKind::Symbol) {
        if (sees("(") || (sees("<<") && peek(1).is("<"))) {
            expr = parseCall(first, expr);
        } else if (accept("[")) {
            const Expr* index = parseCommas();
            expect("]");
            expr = &node(ExprKind::Index, first, {expr, index});
        } else if (sees(".") || sees("->")) {
            expr = parseMember(first, expr);
        } else if (sees("++") || sees("--")) {
            const Op op = take().is("++") ? Op::Add : Op::Subtract;
            expr = &node(ExprKind::PostStep, first, {expr}, op);
        } else {
            break;
        }
    }
    return expr;
}

const Expr* Parser::parseMember(Position first, const Expr* object) {
    if (sees("->")) {
        Expr& pointee = node(ExprKind::Dereference, first, {object});
        pointee.fillsSpan = false;
        object = &pointee;
    }
    take();
    accept("template");
    const std::string_view name = expectName();
    const Position end = skipAngles(at_);
    Exprs operands = end != nowhere && token(end).is("(") ? parseTemplateArguments() : Exprs();
    operands.insert(operands.begin(), object);
    Expr& member = node(ExprKind::Member, first, std::move(operands));
    member.name = name;
    return &member;
}

const Expr* Parser::parseCall(Position first, const Expr* callee) {
    Exprs operands{callee};
    const bool launch = accept("<<");
    if (launch) {
        expect("<");
        do {
            operands.push_back(parseAssignment());
        } while (accept(","));
        for (int i = 0; i < 3; ++i)
            expect(">");
        // Shared memory and the stream do not move addresses. "<<<...>>>" stands for both sizes.
        operands.resize(3, operands.back());
    }
    const Exprs arguments = parseArguments();
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    const Expr* call = &node(launch ? ExprKind::Launch : ExprKind::Call, first, std::move(operands));
    program_.calls.push_back(call);
    return call;
}

Exprs Parser::parseArguments() {
    Exprs arguments;
    expect("(");
    while (!accept(")")) {
        const Position end = startsKnownType(at_) ? skipType(at_) : nowhere;
        const bool isType = end != nowhere && isAnyOf(end, {",", ")"}) && !isIdentifier(at_);
        arguments.push_back(isType ? parseTypeOperand() : parseAssignment());
        if (!sees(")"))
            expect(",");
    }
    return arguments;
}

} // namespace pitchlens::source
