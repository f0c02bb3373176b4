#include "gpu/trace/json_text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace pitchlens {
namespace {

struct SyntaxError {
    std::size_t column = 0;
    std::string reason = "a number is too large, or the nesting is too deep";
};

/// simdjson, which reads traces, does not say where a line went wrong.
SyntaxError syntaxErrorIn(std::string_view text) {
    constexpr int deepest = 1024;
    const auto limitDepth = [](int depth, auto, auto&) {
        if (depth > deepest)
            throw std::length_error("nesting");
        return true;
    };
    try {
        std::ignore = nlohmann::json::parse(text, limitDepth);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view what = error.what();
        return {error.byte, std::string(what.substr(what.find(" - ") + 3, 120))};
    } catch (const std::exception&) {
        return {};
    }
    return {};
}

} // namespace

void appendJsonString(std::string& out, std::string_view text) {
    const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::count_if(text, plain) == std::ssize(text)) // Unlike all_of, this is vectorised.
        out.append("\"").append(text).append("\"");
    else
        out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string whyNotJson(std::string_view text) {
    const SyntaxError error = syntaxErrorIn(text);
    if (error.column == 0)
        return error.reason;
    return fmt::format("not JSON at column {}: {}", error.column, error.reason);
}

bool isCutOff(std::string_view text) {
    return text.starts_with('{') && syntaxErrorIn(text).column > text.size();
}

} // namespace pitchlens
