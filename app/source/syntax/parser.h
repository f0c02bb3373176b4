#pragma once

#include "app/source/syntax/parse.h"

#include <initializer_list>

namespace pitchlens::source {

/// A recursive-descent parser that looks ahead and never backtracks. Its parts are in the parser_*.cpp files.
class Parser {
public:
    Parser(Program& program, Tokens tokens);

    void parseFile();
    const Expr* parseLoneExpression();

private:
    using Position = std::size_t;
    /// What the skip functions return when the tokens are not what they look for.
    static constexpr Position nowhere = 0;

    /// Unwinds to the enclosing statement.
    struct NotUnderstood {};

    /// Counts one level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --parser_.depth_; }

    private:
        Parser& parser_;
    };

    struct Specifiers {
        bool constant = false, isStatic = false, onDevice = false, kernel = false, alias = false;
        bool isVirtual = false;
        bool hidesLayout = false; ///< virtual, or an alignment.
    };

    // parser.cpp: tokens and recovery.
    const Token& token(Position at) const { return tokens_[std::min(at, tokens_.size() - 1)]; }
    const Token& peek(std::size_t ahead = 0) const { return token(at_ + ahead); }
    bool atEnd() const { return peek().kind == TokenKind::End; }
    bool sees(std::string_view text) const { return peek().is(text); }
    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view expectName();
    void endStatement();
    bool isIdentifier(Position at) const;
    bool isAnyOf(Position at, std::initializer_list<std::string_view> words) const;
    /// The position after the bracket that closes the one at `at`.
    Position skipBrackets(Position at) const;
    Position skipAngles(Position at) const;
    Span spanFrom(Position first) const;
    const Stmt* recover(Position first);
    /// Stands for the tokens from `first` to the present one.
    Stmt& unreadFrom(Position first);

    // parser_types.cpp
    Position skipSpecifiers(Position at, Specifiers& specifiers) const;
    Position skipTypeName(Position at) const;
    Position skipType(Position at) const;
    bool startsKnownType(Position at) const;
    bool startsDeclaration(Position at) const;
    bool startsCast(Position at) const;
    std::string_view parseBuiltInName();
    std::string_view parseQualifiedName(Exprs& arguments, std::string_view* qualifier = nullptr);
    Exprs parseTemplateArguments();
    TypeSyntax parseBaseType(Specifiers& specifiers);
    void parseStars(TypeSyntax& type);
    void parseBounds(TypeSyntax& type);
    Variable parseDeclarator(const TypeSyntax& base, std::string_view* qualifier = nullptr);
    const TypeSyntax* parseType();

    // parser_expressions.cpp
    Expr& node(ExprKind kind, Position first, Exprs operands = {}, Op op = Op::None);
    const Expr* parseCommas();
    const Expr* parseAssignment();
    const Expr* parseBinary(int weakest);
    const Expr* parseUnary();
    const Expr* parseSizeOf();
    const Expr* parseNew();
    const Expr* parsePostfix();
    const Expr* parseMember(Position first, const Expr* object);
    const Expr* parseCall(Position first, const Expr* callee);
    const Expr* parseTypeOperand();
    Exprs parseArguments();

    // parser_primaries.cpp
    const Expr* parsePrimary();
    const Expr* parseNamed();
    const Expr* parseLiteral();
    const Expr* parseBraces();
    const Expr* parseLambda();
    std::vector<Capture> capturesFrom(Position first) const;

    // parser_statements.cpp
    Stmt& statement(StmtKind kind, Position first, const Expr* expr = nullptr);
    const Stmt* parseStatement();
    const Stmt* parseKeywordStatement();
    const Stmt* parseOtherStatement();
    Stmt& parseBlock(StmtKind kind);
    const Stmt* parseIf();
    bool testsType(Position first) const;
    const Stmt* parseFor();
    const Stmt* parseWhile();
    const Stmt* parseSwitch();
    const Stmt* parseJump();
    const Stmt* parseTry();
    const Stmt* parseNamespace();

    // parser_declarations.cpp
    const Stmt* parseDeclaration(Record* owner = nullptr);
    const Stmt* parseUsing();
    TemplateParameters parseTemplateHead();
    bool startsBody(Position keyword) const;
    std::string_view parseRecord(const TemplateParameters& parameters);
    void parseMembers(Record& record);
    std::string_view parseEnumeration();
    void parseInitialiser(Variable& variable);

    // parser_functions.cpp
    bool startsParameters(Position open) const;
    bool startsUntypedFunction(const Record* owner) const;
    void parseParameters(Function& function);
    void parseFunction(Function function, Position first);
    void parseFunctionBody(Function& function);
    bool startsCallingConvention(Position at) const;

    Program& program_;
    Tokens tokens_;
    std::vector<Position> closers_;
    Position at_ = 0;
    int depth_ = 0;
    int functionDepth_ = 0, namespaceDepth_ = 0;
    /// Enumerators and static members, which are declared before the statement that holds them.
    std::vector<const Stmt*> hoisted_;
    std::unordered_set<std::string_view> definedRecords_;
    /// Those so far in the present function.
    std::unordered_map<std::string_view, Stmt*> labels_;
};

} // namespace pitchlens::source
