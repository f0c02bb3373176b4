#include "app/source/syntax/preprocessor.h"

#include "app/source/limits.h"
#include "gpu/layout/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_map>

namespace pitchlens::source {
namespace {

using Line = std::span<const Token>;

struct Macro {
    Tokens body;
    std::unordered_map<std::string_view, std::size_t> parameters;
    bool takesArguments = false, variadic = false;
    bool onlyInConditions = false;
    bool expanding = false;
};

struct Use {
    Token name, last;
    std::vector<Tokens> arguments;
};

struct Condition {
    bool active = false;
    bool settled = false; ///< No later branch may be taken.
};

Token number(std::string_view digits) {
    return {digits, {}, TokenKind::Number};
}

class Preprocessor {
public:
    Preprocessor(const Defines& defines, const PreprocessorHooks& hooks) : hooks_(hooks) {
        for (const char* name : {"__CUDACC__", "__NVCC__", "__linux__"})
            macros_[name].body = {number("1")};
        // Device code is what gets sampled, and a __host__ __device__ function does the same on both sides.
        macros_["__CUDA_ARCH__"].body = {number("900")};
        macros_["__cplusplus"].body = {number("202002L")};
        macros_["CUDART_VERSION"].body = macros_["CUDA_VERSION"].body = {number("13000")};
        for (const auto& [name, value] : defines)
            macros_[name] = {.body = tokenize(value), .onlyInConditions = !isWord(value)};
    }

    Tokens run(const Tokens& tokens) {
        Tokens out;
        out.reserve(tokens.size());
        const auto isDirective = [](const Token& token) { return token.startsLine && token.is("#"); };
        for (auto at = tokens.begin(); at != tokens.end();) {
            const auto from = at;
            if (isDirective(*at)) {
                at = std::find_if(at + 1, tokens.end(), [](const Token& token) { return token.startsLine; });
                // A table's values from another file are as if left out.
                if (at - from > 1 && from[1].is("include") && active() && !out.empty() &&
                    (out.back().is(",") || out.back().is("{")))
                    out.push_back({"...", from->span, TokenKind::Symbol});
                else if (at - from > 1)
                    obey(from[1].text, {from + 2, at});
            } else {
                at = std::find_if(at, tokens.end(), isDirective);
                if (active())
                    expand({from, at}, out, 0);
            }
        }
        return out;
    }

private:
    bool active() const { return conditions_.empty() || conditions_.back().active; }

    void obey(std::string_view directive, Line rest) {
        if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
            conditions_.push_back({false, !active()});
            branch(directive, rest);
        } else if (directive == "elif" || directive == "else") {
            if (!conditions_.empty())
                branch(directive, rest);
        } else if (directive == "endif") {
            if (!conditions_.empty())
                conditions_.pop_back();
        } else if (active() && !rest.empty() && rest[0].isName()) {
            if (directive == "define")
                define(rest[0].text, rest.subspan(1));
            else if (directive == "undef")
                macros_.erase(rest[0].text);
        }
    }

    void branch(std::string_view directive, Line rest) {
        Condition& condition = conditions_.back();
        if (condition.settled || directive == "else")
            condition.active = !condition.settled;
        else if (directive.ends_with("def"))
            condition.active = !rest.empty() && macros_.contains(rest[0].text) == (directive == "ifdef");
        else
            condition.active = holds(rest);
        condition.settled = condition.settled || condition.active;
    }

    bool holds(Line condition) {
        Tokens resolved, expanded;
        for (std::size_t i = 0; i < condition.size(); ++i) {
            if (!condition[i].is("defined") || i + 1 == condition.size()) {
                resolved.push_back(condition[i]);
                continue;
            }
            const bool bracketed = condition[i + 1].is("(") && i + 2 < condition.size();
            resolved.push_back(number(macros_.contains(condition[i + (bracketed ? 2 : 1)].text) ? "1" : "0"));
            i += bracketed ? 3 : 1;
        }
        inCondition_ = true;
        expand(resolved, expanded, 0);
        inCondition_ = false;
        for (Token& token : expanded) {
            if (token.isName())
                token = number(token.is("true") ? "1" : "0");
        }
        return hooks_.holds(std::move(expanded));
    }

    void define(std::string_view name, Line rest) {
        Macro macro;
        std::size_t i = 0;
        if (!rest.empty() && rest[0].is("(") && !rest[0].afterSpace) {
            macro.takesArguments = true;
            for (i = 1; i < rest.size() && !rest[i - 1].is(")"); ++i) {
                const bool dots = rest[i].is("...");
                macro.variadic = macro.variadic || dots;
                if (rest[i].isName() || (dots && !rest[i - 1].isName()))
                    macro.parameters.emplace(dots ? "__VA_ARGS__" : rest[i].text, macro.parameters.size());
            }
        }
        macro.body.assign(rest.begin() + static_cast<std::ptrdiff_t>(i), rest.end());
        macros_[name] = std::move(macro);
    }

    void spend(std::size_t tokens) {
        spent_ += tokens;
        if (spent_ > limits::expandedTokens)
            throw Error(fmt::format("macros expand to more than {} tokens", limits::expandedTokens));
    }

    /// Takes the next token. An End token marks where a macro's expansion stops.
    Token take(Tokens& pending) {
        const Token token = pending.back();
        pending.pop_back();
        if (token.kind == TokenKind::End)
            macros_.at(token.text).expanding = false;
        return token;
    }

    Macro* macroFor(const Token& token) {
        const auto found = token.isName() ? macros_.find(token.text) : macros_.end();
        if (found == macros_.end() || found->second.expanding)
            return nullptr;
        return found->second.onlyInConditions && !inCondition_ ? nullptr : &found->second;
    }

    void expand(Line input, Tokens& out, int depth) {
        if (depth > limits::nesting)
            throw Error(fmt::format("macro arguments are nested more than {} deep", limits::nesting));
        Tokens pending(input.rbegin(), input.rend());
        while (!pending.empty()) {
            const Token token = take(pending);
            Macro* macro = macroFor(token);
            Use use{token, token};
            if (!macro || (macro->takesArguments && !takeArguments(*macro, pending, use))) {
                if (token.kind != TokenKind::End)
                    out.push_back(token);
                continue;
            }
            const Tokens replacement = substitute(*macro, use, depth);
            macro->expanding = true;
            pending.push_back({token.text});
            pending.insert(pending.end(), replacement.rbegin(), replacement.rend());
        }
    }

    bool takeArguments(const Macro& macro, Tokens& pending, Use& use) {
        while (!pending.empty() && pending.back().kind == TokenKind::End)
            take(pending);
        if (pending.empty() || !pending.back().is("("))
            return false;
        take(pending);
        use.arguments.emplace_back();
        for (int open = 1; !pending.empty();) {
            const Token token = take(pending);
            if (token.kind == TokenKind::End)
                continue;
            spend(1);
            use.last = token;
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (open == 0)
                break;
            const bool inRest = macro.variadic && use.arguments.size() == macro.parameters.size();
            if (open == 1 && token.is(",") && !inRest)
                use.arguments.emplace_back();
            else
                use.arguments.back().push_back(token);
        }
        return true;
    }

    Tokens substitute(const Macro& macro, const Use& use, int depth) {
        Tokens out;
        const Tokens& body = macro.body;
        std::vector<std::optional<Tokens>> expanded(use.arguments.size());
        bool leftOfPaste = false;
        for (std::size_t i = 0; i < body.size(); ++i) {
            if (body[i].is("##"))
                continue;
            const std::size_t start = out.size();
            const bool pasted = i > 0 && body[i - 1].is("##");
            const auto parameter = macro.parameters.find(body[i].text);
            if (body[i].is("#") && i + 1 < body.size()) {
                out.push_back(placed({"\"\"", {}, TokenKind::String}, use, false, false));
                ++i;
            } else if (parameter == macro.parameters.end()) {
                out.push_back(placed(body[i], use, i == 0, i + 1 == body.size()));
            } else if (const std::size_t index = parameter->second; index < use.arguments.size()) {
                const bool raw = pasted || (i + 1 < body.size() && body[i + 1].is("##"));
                if (!raw && !expanded[index])
                    expand(use.arguments[index], expanded[index].emplace(), depth + 1);
                const Tokens& argument = raw ? use.arguments[index] : *expanded[index];
                out.insert(out.end(), argument.begin(), argument.end());
            }
            spend(out.size() - start + 1);
            const bool added = out.size() > start;
            if (pasted && leftOfPaste && added)
                paste(out, start, use);
            leftOfPaste = added || (pasted && leftOfPaste);
        }
        if (!out.empty())
            out.front().startsLine = use.name.startsLine;
        return out;
    }

    static Token placed(Token token, const Use& use, bool first, bool last) {
        token.span = {use.name.span.begin, std::max(use.name.span.end, use.last.span.end)};
        token.opensSpan = first && use.name.opensSpan;
        token.closesSpan = last && use.last.closesSpan;
        token.startsLine = false;
        return token;
    }

    /// Joins the token at `right` to the one before it, where the two make one token.
    void paste(Tokens& out, std::size_t right, const Use& use) {
        std::string text = std::string(out[right - 1].text).append(out[right].text);
        spend(text.size());
        const Tokens joined = tokenize(hooks_.strings.emplace_back(std::move(text)));
        if (joined.size() != 1)
            return;
        out[right - 1] = placed(joined[0], use, false, false);
        out.erase(out.begin() + static_cast<std::ptrdiff_t>(right));
    }

    const PreprocessorHooks& hooks_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::vector<Condition> conditions_;
    std::size_t spent_ = 0;
    bool inCondition_ = false;
};

} // namespace

bool isWord(std::string_view value) {
    const Tokens tokens = tokenize(value);
    return !tokens.empty() && !tokens[0].is("true") && !tokens[0].is("false") &&
           std::all_of(tokens.begin(), tokens.end(), [](const Token& token) { return token.isName(); });
}

Tokens preprocess(const Tokens& tokens, const Defines& defines, const PreprocessorHooks& hooks) {
    return Preprocessor(defines, hooks).run(tokens);
}

} // namespace pitchlens::source
