#pragma once

#include "app/source/syntax/span.h"

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

/// The syntax tree. Namespaces are dropped: `std::vector` is `vector`.
namespace pitchlens::source {

struct Expr;
struct Stmt;
struct Function;
using Exprs = std::vector<const Expr*>;

struct TypeSyntax {
    std::string_view name; ///< Built-in types have one spelling each, such as "unsigned long".
    Exprs arguments;       ///< Of a template, or the operand of decltype.
    int pointers = 0;
    Exprs bounds;            ///< Outermost first. Null stands for `[]`.
    int pointersToArray = 0; ///< The stars of `float (*rows)[8]`.
    bool reference = false;
    bool constant = false, pointsToConstant = false;
    Span span; ///< Of the name alone.
};

// clang-format off
enum class Op : std::uint8_t {
    None, Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight,
    Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, BitAnd, BitXor, BitOr, And, Or, Comma
};
// clang-format on

constexpr bool isComparison(Op op) {
    return op >= Op::Less && op <= Op::NotEqual;
}

enum class ExprKind : std::uint8_t {
    Integer,     ///< `number`; `name` is its type.
    Real,        ///< `real`; `name` is its type.
    Opaque,      ///< A string, "..." in the place of a value, or what is done to the operands unfollowed.
    Name,        ///< `name`; the operands are template arguments.
    Type,        ///< `type`, as a template argument, a callee or sizeof's operand.
    Group,       ///< (a)
    Member,      ///< a.name<b, ...>. `a->name` is parsed as (*a).name.
    Index,       ///< a[b]
    Call,        ///< a(b, ...)
    Launch,      ///< a<<<b, c>>>(d, ...)
    Cast,        ///< (type)a
    SizeOf,      ///< sizeof a
    New,         ///< new type(a, ...)
    Delete,      ///< delete a
    Braces,      ///< {a, ...}
    Designated,  ///< .name = a
    Lambda,      ///< `function`
    Dereference, ///< *a
    AddressOf,   ///< &a
    Unary,       ///< -a, +a, ~a (BitXor) or !a (Equal)
    PreStep,     ///< ++a or --a
    PostStep,    ///< a++ or a--
    Binary,      ///< a op b
    Assign,      ///< a op= b
    Choice,      ///< a ? b : c
};

struct Expr {
    ExprKind kind = ExprKind::Opaque;
    Op op = Op::None;
    /// False when it begins or ends inside a macro's body, so that its span covers more than itself.
    bool fillsSpan = false;
    Span span;
    std::string_view name;
    std::string_view qualifier; ///< Of a Name: the `a` of `a::name`, or "::" alone.
    std::int64_t number = 0;
    double real = 0;
    Exprs operands;
    const TypeSyntax* type = nullptr;
    const Function* function = nullptr;

    const Expr& operator[](std::size_t i) const { return *operands[i]; }
    bool builtIn() const { return span.empty(); }
};

/// `expr` without the parentheses around it.
const Expr& ungrouped(const Expr& expr);
/// `expr` without the parentheses and casts around it.
const Expr& uncast(const Expr& expr);

struct Variable {
    std::string_view name;
    Span span; ///< Of the name.
    TypeSyntax type;
    const Expr* value = nullptr; ///< After "=", or in braces. A parameter's default.
    Exprs arguments;             ///< In parentheses.
    bool isStatic = false;
    bool onDevice = false; ///< __device__, __constant__, __shared__ or __managed__.
    bool isBitField = false;
    bool alone = true;   ///< No other variable shares its declaration.
    bool scoped = false; ///< It belongs to a namespace, an enumeration or a struct.
};

enum class StmtKind : std::uint8_t {
    Expression, ///< `expr`
    Declare,    ///< `variables`
    Alias,      ///< `variables` name types.
    Block,      ///< `children`, in a scope of their own.
    Sequence,   ///< `children`, in the enclosing scope.
    If,         ///< `expr`; `children` are the one or two branches.
    Loop,       ///< `expr` is the condition, `step` follows each round; one child.
    DoLoop,     ///< A Loop whose first round is unconditional.
    RangeLoop,  ///< `variables[0]` ranges over `expr`; one child.
    Switch,     ///< `expr`; `children`, with Case among them.
    Case,       ///< `expr`, or null for default.
    Return,     ///< `expr`, or null.
    Break,
    Continue,
    Throw,
    Try,    ///< `children` are the body, and the handlers as one Unread.
    Goto,   ///< To `names[0]`.
    Label,  ///< `names[0]`
    Gap,    ///< "...": code was left out here.
    Unread, ///< Not understood. `names` are the names in it, and `variables` those that it declares.
};

struct Stmt {
    StmtKind kind = StmtKind::Sequence;
    Span span;
    const Expr* expr = nullptr;
    const Expr* step = nullptr;
    std::vector<const Stmt*> children;
    std::vector<Variable> variables;
    std::vector<std::string_view> names;
    bool testsType = false; ///< An If whose condition asks about a type, as `is_same_v<T, float>` does.
    bool revisited = false; ///< A Label that a later goto leads back to.
    bool mayReturn = false; ///< An Unread that holds a return.
};

/// A template's parameters are Variables too. One that stands for a type has the type "typename".
using TemplateParameters = std::vector<Variable>;

/// A name that a lambda uses, and may take from the code around it.
struct Capture {
    std::string_view name;
    bool byValue = false;
    bool own = false; ///< `[n = 2 * n]` declares a new variable.
};

struct Function {
    std::string_view name;
    std::string_view owner; ///< The struct that it is a method of.
    Span span, parameterList;
    TypeSyntax result;
    TemplateParameters templateParameters;
    std::vector<Variable> parameters;
    std::vector<Variable> memberInitialisers;
    std::vector<Capture> captures;
    const Stmt* body = nullptr; ///< Null for a prototype.
    bool kernel = false;
    bool specialises = false; ///< It follows `template <>`.
    bool variadic = false;
    bool isVirtual = false;
};

struct Record {
    std::string_view name;
    TemplateParameters templateParameters;
    std::vector<Variable> fields;
    std::vector<std::string_view> bases; ///< Each name in its list of bases.
    /// Its members keep no values: an unnamed struct overlaps them, or a constructor was not understood.
    bool opaque = false;
    bool isUnion = false;
    bool plain = true; ///< False when bases, virtual functions, bit fields or packing hide its size.
    bool hasHiddenMembers = false; ///< From a base, or in a struct or union without a name.
    const Function* copyConstructor = nullptr;
    const Expr* alignment = nullptr;
};

/// Something that was not checked, and why.
struct Omission {
    Span span;
    std::string reason;
};

/// Owns a text's tree. It points into the text, which must outlive it.
struct Program {
    std::vector<const Stmt*> statements; ///< Those outside any function.
    std::unordered_map<std::string_view, std::vector<const Function*>> functionsByName;
    std::unordered_map<std::string_view, const Record*> recordsByName;
    std::unordered_set<std::string_view> typeNames;
    /// Each call and launch in the text, whether or not it is ever reached.
    Exprs calls;
    std::vector<Omission> omissions;

    std::deque<Function> functions;
    std::deque<Record> records;
    std::deque<Stmt> stmts;
    std::deque<Expr> exprs;
    std::deque<TypeSyntax> types;
    std::deque<std::string> strings;
};

} // namespace pitchlens::source
