#pragma once

#include "app/source/eval/memory.h"
#include "app/source/eval/platform.h"
#include "app/source/limits.h"

#include <array>
#include <span>

namespace pitchlens::source {

/// Thrown when the evaluation has used up its steps.
struct OutOfSteps {};

/// Runs a Program on what is known, and keeps track of what is not. Its parts are in the eval_*.cpp files.
class Evaluator {
public:
    Evaluator(std::string_view text, const Program& library, const Program& program);

    void setPlatform(Platform& platform) { platform_ = &platform; }
    /// Gives a value to a name wherever it would be unknown. Returns whether the value is a number.
    bool supply(std::string_view name, const Expr& value);
    /// Runs the statements outside functions, then main, then each function that nothing calls. Returns false
    /// if a limit stopped it.
    bool run();

    Datum evaluate(const Expr& expr);
    /// Evaluates without any effect.
    Datum preview(const Expr& expr);
    Operands evaluateOperands(std::span<const Expr* const> exprs);
    /// Null if the text has no such type.
    const Type* typeNamed(std::string_view name);
    TemplateArguments templateArgumentsOf(const Exprs& arguments);

    Place placeOf(const Operand& operand);
    /// What a pointer points at.
    Place pointee(const Datum& pointer) const;
    Place memberOf(const Place& object, const Member& member) const;
    Place memberOf(const Place& object, std::string_view name) const;
    /// A new object that lasts until its scope ends.
    Place temporary(const Type* type);
    /// Its kind is Unset if nothing was ever written there.
    Datum read(const Place& place);
    /// Assigns or initialises, converting as C++ would.
    void put(const Place& place, const Datum& value);
    /// memcpy. With an unknown source or size, the destination becomes unknown.
    void copyBytes(const Datum& to, const Datum& from, const Datum& size);
    /// Host memory, as from malloc.
    Datum allocate(const Datum& size, const Type* element);
    /// For a pointer through which a call gives its result.
    void forgetTarget(const Datum& pointer);
    /// Forgets whatever a function that is not in the text might change.
    void callUnknown(const Operands& arguments);
    /// Forgets whatever the text's functions of this name might change, were they called so.
    void mayCall(std::string_view name, const Operands& arguments, const std::optional<Place>& object = {});
    void forgetDeviceVariables();

    /// The best overload that has a body. Null if there is none.
    const Function* chooseFunction(std::string_view name, const Operands& arguments,
                                   const Type* owner = nullptr);
    /// Runs one thread of a kernel. It leaves host variables as they are.
    void runThread(const Function& kernel, const Operands& arguments,
                   const TemplateArguments& templateArguments, ThreadWatcher& watcher);

    enum class ThreadVariable : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };
    void setThreadVariable(ThreadVariable variable, const std::array<std::int64_t, 3>& values);

    struct Binding {
        std::string_view name;
        Place place;
        const Variable* variable = nullptr;
        bool isType = false;
    };
    /// What a name in scope stands for. It lasts until the next declaration.
    const Binding* lookUp(std::string_view name) const;

    /// Whether the present code runs only for some values of an unknown.
    bool inDoubt() const {
        return doubt_.branches > 0 || doubt_.returned || doubt_.broke || doubt_.continued;
    }
    /// The names that the doubt comes from.
    Missing doubtedNames() const { return doubt_.missing; }
    /// Whether an unknown may keep the present code from running with these very values, as
    /// `if (size > limit) continue;` and `if (is_same_v<T, double>)` do.
    bool mayBeRuledOut() const { return doubt_.selective; }
    /// Whether the present code stands for many rounds of a loop at once, or for none. Calls are not
    /// recorded.
    bool muted() const { return muted_ > 0; }
    bool inKernel() const { return watcher_ != nullptr; }
    bool madeByThread(const Block& block) const {
        return watcher_ && block.id.serial >= firstSerialOfThread_;
    }
    bool skippingRounds() const { return skippingRounds_ > 0; }
    bool inLastRound() const { return lastRound_; }
    /// Whether the present function was started without a caller.
    bool withoutCaller() const { return withoutCaller_; }
    /// Says that the loops now running do something that matters, so that they run in full.
    void noteEvent() { ++events_; }
    const Function* function() const { return frames_.back().function; }
    const Stmt* statement() const { return statement_; }
    /// The user's call under evaluation, which built-in code works for.
    Span userSite() const { return userSite_; }
    void omit(Span span, const std::string& reason);
    void spend(std::int64_t steps);

    std::string_view text;
    Types types;
    MissingNames missing;
    Arithmetic arithmetic{types, missing};
    Store store;
    std::map<Span, std::string> omissions;
    /// If set, gets the first value that host code saw for each name, member and sizeof.
    std::map<Span, Datum>* values = nullptr;

private:
    enum class Flow : std::uint8_t { Next, Continue, Break, Return, Exit };

    struct Doubt {
        int branches = 0;
        bool returned = false, broke = false, continued = false;
        Missing missing{};
        bool selective = false; ///< See mayBeRuledOut().
    };

    /// Binding a reference reads nothing, so it may lie outside until a guard has been passed.
    enum class Use : std::uint8_t { Read, Bind };

    /// What a lambda took from the code around it.
    struct Closure {
        std::vector<Binding> bindings;
        std::optional<Place> self;
    };

    struct Frame {
        const Function* function = nullptr;
        std::size_t firstLocal = 0;
        std::optional<Place> self;
        std::optional<Operand> result;
        BlockId resultBlock;
        /// What the branches that may have returned early did.
        std::vector<Changes> earlyReturns;
    };

    /// Ends the variables and temporaries that were made while it lived.
    class Scope {
    public:
        explicit Scope(Evaluator& evaluator);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

        /// Allows for their destructors.
        void destroyObjects() const { evaluator_.destroyFrom(owned_); }

    private:
        Evaluator& evaluator_;
        std::size_t locals_, owned_;
    };

    /// Spends a step, and counts one level of depth while it lives.
    class Deeper {
    public:
        explicit Deeper(Evaluator& evaluator) : evaluator_(evaluator) {
            if (--evaluator.stepsLeft_ < 0 || ++evaluator.depth_ > limits::evaluationDepth)
                throw OutOfSteps();
        }
        Deeper(const Deeper&) = delete;
        Deeper& operator=(const Deeper&) = delete;
        ~Deeper() { --evaluator_.depth_; }

    private:
        Evaluator& evaluator_;
    };

    // eval_uncalled.cpp
    void runUncalledFunctions();
    std::optional<Place> sharedObjectOf(const Function& function);
    std::vector<Stretch> contestedBy(const std::vector<const Function*>& functions);
    void runWithoutCaller(const Function& function);

    // eval_unfollowed.cpp
    void mayRun(const Function& function, const std::optional<Place>& self, const std::function<void()>& run);
    void mayCallLambda(const Datum& lambda);
    void mayCallOperator(std::string_view name, const Operands& operands);
    bool mayBeOverridden(const Function& method, const Place& object);
    void mayDestroy(const Place& object);
    void destroyFrom(std::size_t firstOwned);
    void letGo(const Datum& value);
    void letGoOfTargets(BlockId holder);
    void forgetEscaped();
    void forgetVariables();
    void forgetNames(const Stmt& unread);

    // evaluator.cpp: entry points and names.
    const Binding* lookUpLocal(std::string_view name) const;
    void bind(const Binding& binding);
    Place newVariable(const Type* type, const Variable* variable);
    Place placeOfName(const Expr& expr);
    const Binding& global(std::string_view name);
    Datum completed(Datum value, std::string_view name);
    void forgetPlaceholders(bool localsToo);
    void remember(Span span, const Datum& value);

    // eval_types.cpp
    const Type* resolve(const TypeSyntax& syntax);
    const Type* resolveName(std::string_view name, const Exprs& arguments);
    const Type* decorate(const Type* base, const TypeSyntax& syntax);
    const Type* instantiate(const Record& record, const TemplateArguments& arguments);
    void bindTemplate(const TemplateParameters& parameters, const TemplateArguments& arguments);
    const Type* typeOf(const Expr& expr);
    Datum sizeOf(const Type* type);

    // eval_objects.cpp
    Place partOf(const Place& whole, std::int64_t index) const;
    /// The member, or what it refers to.
    Place followed(const Place& object, const Member& member);
    void noteAccess(const Place& place, const Expr& expr, bool write);
    Datum load(const Place& place, const Expr& expr, Use use = Use::Read);
    void fill(const Place& place, Is what);
    void putScalar(const Place& place, const Datum& value);
    void nameHeap(const Place& place, const Datum& pointer);

    // eval_declarations.cpp
    const Function* listAssignment(const Type* type, const Datum& first) const;
    void putList(const Place& place, const Datum& list);
    void putItems(const Place& place, const Operands& items, std::size_t& next);
    void construct(const Place& place, const Operands& arguments);
    void copyInto(const Place& place, const Datum& value);
    bool bindMember(const Place& object, std::int64_t index, const Expr* value);
    void constructPart(const Place& place, std::int64_t index);
    void constructBases(const Place& place, const Operands& arguments);
    void initialiseMembers(const Function& constructor, const Place& self);
    const Type* declaredType(const Variable& variable, const Datum* value);
    void declare(const Variable& variable);
    void bindValue(const Variable& variable, const Type* type, const Operand& operand);

    // eval_expressions.cpp
    Datum compute(const Expr& expr);
    Operand evaluateOperand(const Expr& expr, Use use = Use::Read);
    Place locate(const Expr& expr);
    /// Has no effect.
    Place locateQuietly(const Expr& expr);
    Place locateMember(const Expr& expr);
    Place guessMember(const Place& object, const Expr& expr);
    Place locateIndex(const Expr& expr);
    Place locateChoice(const Expr& expr);
    Datum operate(Op op, const Datum& a, const Datum& b, const Expr& site);
    Datum evaluateBinary(const Expr& expr);
    Datum evaluateUnary(const Expr& expr);
    Datum evaluateLogical(const Expr& expr);
    Datum evaluateChoice(const Expr& expr);
    Datum evaluateAssignment(const Expr& expr);
    Datum evaluateBraces(const Expr& expr);
    Datum evaluateNew(const Expr& expr);
    Datum evaluateCast(const Expr& expr);
    Datum cast(const Type* type, const Operands& arguments);

    // eval_calls.cpp
    Operand call(const Expr& expr);
    Operands argumentsOf(const Expr& call);
    Operand callMethod(const Expr& expr);
    Operand callUnresolved(const Expr& expr, const Operands& arguments);
    Operand callNamed(const Expr& expr, const Operands& arguments);
    Operand invoke(const Function& function, const Operands& arguments,
                   TemplateArguments templateArguments = {}, const std::optional<Place>& self = {},
                   std::span<const Binding> captured = {});
    Datum makeLambda(const Expr& expr);
    Operand invokeLambda(const Datum& lambda, const Operands& arguments);
    void enter(const Function& function, const Operands& arguments, TemplateArguments templateArguments);
    void giveResult(const Expr& expr);

    // eval_overloads.cpp
    std::vector<const Function*> overloads(std::string_view name, std::string_view owner) const;
    int fit(const Function& function, const Operands& arguments);

    // eval_library.cpp
    std::optional<Datum> callLibrary(std::string_view name, const Operands& arguments);
    void setBytes(const Datum& to, const Datum& value, const Datum& size);

    // eval_statements.cpp
    void execute(const Stmt& stmt);
    void executeAll(std::span<const Stmt* const> stmts);
    void executeIf(const Stmt& stmt);
    void executeSwitch(const Stmt& stmt);
    void eitherWay(const Datum& condition, const std::function<void()>& a, const std::function<void()>& b);
    bool mayHideGuard(const Expr& expr) const;
    void executeTry(const Stmt& stmt);
    void executeUnread(const Stmt& stmt);

    // eval_loops.cpp
    struct Counter;
    void executeLoop(const Stmt& loop);
    void runRounds(const Stmt& loop);
    void runRange(const Stmt& loop);
    bool runRound(const Stmt& loop);
    std::optional<Counter> counterOf(const Stmt& loop);
    bool skipRounds(const std::function<void()>& round, std::set<BlockId>* touched = nullptr);
    void skipToLastRound(const Stmt& loop, const std::optional<Counter>& counter);

    const Program &library_, &program_;
    Platform* platform_ = nullptr;
    ThreadWatcher* watcher_ = nullptr;
    std::uint32_t firstSerialOfThread_ = 0;

    std::unordered_map<std::string_view, Binding> globals_;
    std::unordered_map<std::string_view, Datum> supplied_;
    std::unordered_map<const Variable*, Place> statics_;
    std::unordered_map<const Type*, Place> sharedObjects_;
    std::unordered_set<const Function*> called_;
    std::vector<BlockId> changeableGlobals_;
    /// Kept apart, since host code often has variables of the same names.
    std::vector<Binding> threadVariables_;
    std::vector<Binding> locals_;
    std::vector<BlockId> owned_;
    std::vector<Frame> frames_{Frame{}};
    std::deque<Closure> closures_;
    int scopes_ = 0;

    /// What code that is not followed can reach, and so may change whenever more of it runs.
    std::set<BlockId> escaped_;
    /// The functions that mayRun() is in.
    std::vector<const Function*> unfollowed_;
    std::set<std::string_view> addressTaken_, jumpedTo_;
    std::int64_t throws_ = 0, unknownCalls_ = 0;

    Flow flow_ = Flow::Next;
    Doubt doubt_;
    int muted_ = 0, skippingRounds_ = 0, depth_ = 0;
    bool lastRound_ = false, withoutCaller_ = false;
    std::int64_t stepsLeft_, events_ = 0;
    const Stmt* statement_ = nullptr;
    Span userSite_;
};

} // namespace pitchlens::source
