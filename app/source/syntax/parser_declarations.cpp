// Variables, aliases, structs and enumerations.
#include "app/source/syntax/parser.h"

#include <algorithm>

namespace pitchlens::source {
namespace {

bool isCopyConstructor(const Function& function) {
    if (function.name != function.owner || function.parameters.size() != 1 || !function.body)
        return false;
    const TypeSyntax& type = function.parameters[0].type;
    return type.name == function.owner && type.reference && type.constant;
}

} // namespace

const Stmt* Parser::parseDeclaration(Record* owner) {
    const Position first = at_;
    Function function{.owner = owner ? owner->name : ""};
    while (sees("template")) {
        function.specialises = peek(1).is("<") && peek(2).is(">");
        function.templateParameters = parseTemplateHead();
    }
    if (sees("using"))
        return parseUsing();
    Specifiers specifiers;
    at_ = skipSpecifiers(at_, specifiers);
    TypeSyntax base{.name = "void", .constant = specifiers.constant};
    const bool untyped = startsUntypedFunction(owner), definesType = startsBody(at_);
    if (definesType)
        base.name = sees("enum") ? parseEnumeration() : parseRecord(function.templateParameters);
    else if (!untyped)
        base = parseBaseType(specifiers);
    if (owner && specifiers.hidesLayout)
        owner->plain = false;

    std::vector<Variable> variables;
    while (!sees(";") && !atEnd() && !(definesType && peek().startsLine && !isAnyOf(at_ + 1, {";", ","}))) {
        Variable variable = parseDeclarator(base, &function.owner);
        if (sees("operator") || sees("~") || (sees("(") && (untyped || startsParameters(at_)))) {
            function.name = variable.name;
            function.result = variable.type;
            function.kernel = specifiers.kernel;
            function.isVirtual = specifiers.isVirtual;
            parseFunction(std::move(function), first);
            if (owner && isCopyConstructor(program_.functions.back()))
                owner->copyConstructor = &program_.functions.back();
            return &statement(StmtKind::Sequence, first);
        }
        if (variable.name.empty())
            throw NotUnderstood();
        variable.isBitField = owner && accept(":") && parseBinary(1);
        if (variable.isBitField)
            owner->plain = false;
        variable.isStatic = specifiers.isStatic;
        variable.onDevice = specifiers.onDevice;
        variable.scoped =
            owner || token(first).is("template") || (namespaceDepth_ > 0 && functionDepth_ == 0);
        variable.alone = variables.empty();
        if (specifiers.alias)
            program_.typeNames.insert(variable.name);
        else
            program_.typeNames.erase(variable.name);
        parseInitialiser(variable);
        variables.push_back(std::move(variable));
        if (!accept(","))
            break;
        variables.front().alone = false;
    }
    if (owner && definesType && variables.empty() && base.name.starts_with('(')) {
        owner->plain = false;
        owner->hasHiddenMembers = true;
        owner->opaque |= owner->isUnion;
    }
    if (!sees(")"))
        endStatement();
    Stmt& declaration = statement(specifiers.alias ? StmtKind::Alias : StmtKind::Declare, first);
    declaration.variables = std::move(variables);
    return &declaration;
}

void Parser::parseInitialiser(Variable& variable) {
    if (accept("="))
        variable.value = parseAssignment();
    else if (sees("{"))
        variable.value = parseBraces();
    else if (sees("("))
        variable.arguments = parseArguments();
}

const Stmt* Parser::parseUsing() {
    const Position first = at_++;
    if (!peek(1).is("=")) {
        while (peek().isName() || sees("::"))
            take();
        endStatement();
        return &statement(StmtKind::Sequence, first);
    }
    Variable alias{expectName()};
    take();
    alias.type = *parseType();
    alias.scoped = functionDepth_ == 0;
    endStatement();
    program_.typeNames.insert(alias.name);
    Stmt& declaration = statement(StmtKind::Alias, first);
    declaration.variables = {alias};
    return &declaration;
}

TemplateParameters Parser::parseTemplateHead() {
    take();
    TemplateParameters parameters;
    if (!accept("<"))
        return parameters;
    while (!accept(">")) {
        Specifiers specifiers;
        const bool isType = accept("typename") || accept("class");
        accept("...");
        Variable parameter = parseDeclarator(isType ? TypeSyntax{"typename"} : parseBaseType(specifiers));
        if (isType)
            program_.typeNames.insert(parameter.name);
        constexpr int additive = 9;
        if (accept("="))
            parameter.value = isType ? parseTypeOperand() : parseBinary(additive);
        parameters.push_back(std::move(parameter));
        if (!sees(">"))
            expect(",");
    }
    return parameters;
}

bool Parser::startsBody(Position keyword) const {
    if (!isAnyOf(keyword, {"struct", "class", "union", "enum"}))
        return false;
    Specifiers ignored;
    Position at = skipSpecifiers(keyword + (isAnyOf(keyword + 1, {"class", "struct"}) ? 2 : 1), ignored);
    at = isIdentifier(at) ? std::max(at + 1, skipAngles(at + 1)) : at;
    return isAnyOf(at, {"{", ":", "final"});
}

std::string_view Parser::parseRecord(const TemplateParameters& parameters) {
    const Nested nested(*this);
    Record& record = program_.records.emplace_back();
    record.templateParameters = parameters;
    record.isUnion = take().is("union");
    if (accept("__align__") || accept("alignas"))
        record.alignment = parsePrimary();
    if (isIdentifier(at_))
        record.name = take().text;
    else
        record.name =
            program_.strings.emplace_back("(struct " + std::to_string(program_.records.size()) + ")");
    if (parameters.empty() && !sees("<"))
        program_.typeNames.insert(record.name);
    const bool specialises = sees("<");
    accept("final");
    record.hasHiddenMembers = sees(":");
    record.plain = !record.hasHiddenMembers;
    while (!accept("{")) {
        if (record.hasHiddenMembers && isIdentifier(at_))
            record.bases.push_back(peek().text);
        if (atEnd() || take().is(";"))
            throw NotUnderstood();
    }
    parseMembers(record);
    Specifiers ignored;
    record.plain = record.plain && !sees("__attribute__");
    at_ = sees("__attribute__") ? skipSpecifiers(at_, ignored) : at_;
    // Which specialisation or namespace a use means is not worked out, so none of them is known.
    if (!definedRecords_.insert(record.name).second || specialises)
        program_.recordsByName.erase(record.name);
    else
        program_.recordsByName[record.name] = &record;
    return record.name;
}

void Parser::parseMembers(Record& record) {
    while (!accept("}") && !atEnd()) {
        const Position first = at_;
        if (accept(";") || accept("public") || accept("private") || accept("protected") || accept(":"))
            continue;
        try {
            const Stmt* member = parseDeclaration(&record);
            if (member->kind == StmtKind::Alias ||
                (!member->variables.empty() && member->variables[0].isStatic))
                hoisted_.push_back(member);
            else
                record.fields.insert(record.fields.end(), member->variables.begin(), member->variables.end());
        } catch (const NotUnderstood&) {
            record.plain = false;
            hoisted_.push_back(recover(first));
            record.opaque |= std::ranges::count(hoisted_.back()->names, record.name) > 0;
        }
    }
}

std::string_view Parser::parseEnumeration() {
    const Position first = at_++;
    at_ += isAnyOf(at_, {"class", "struct"}) ? 1 : 0;
    Variable alias{.name = isIdentifier(at_) ? take().text : "", .type = {"int"}};
    if (accept(":"))
        alias.type = *parseType();
    expect("{");
    std::vector<Variable> enumerators;
    while (!accept("}")) {
        Variable enumerator{.span = peek().span, .type = alias.type, .alone = false, .scoped = true};
        enumerator.name = expectName();
        enumerator.type.constant = true;
        if (accept("=")) {
            enumerator.value = parseAssignment();
        } else {
            Expr& step = program_.exprs.emplace_back(Expr{.kind = ExprKind::Integer, .name = "int"});
            enumerator.value = &step;
            if (!enumerators.empty()) {
                step.number = 1;
                const Expr& last = program_.exprs.emplace_back(
                    Expr{.kind = ExprKind::Name, .name = enumerators.back().name});
                enumerator.value = &program_.exprs.emplace_back(
                    Expr{.kind = ExprKind::Binary, .op = Op::Add, .operands = {&last, &step}});
            }
        }
        enumerators.push_back(std::move(enumerator));
        if (!sees("}"))
            expect(",");
    }
    Stmt& values = statement(StmtKind::Declare, first);
    values.variables = std::move(enumerators);
    hoisted_.push_back(&values);
    if (alias.name.empty())
        return alias.type.name;
    Stmt& named = statement(StmtKind::Alias, first);
    named.variables = {alias};
    hoisted_.push_back(&named);
    program_.typeNames.insert(alias.name);
    return alias.name;
}

} // namespace pitchlens::source
