#include "app/formats/header_text.h"

#include "gpu/layout/error.h"
#include "gpu/layout/parse.h"
#include "gpu/layout/text.h"

namespace pitchlens {
namespace {

constexpr std::int64_t maxDataFiles = 100'000;
constexpr std::size_t maxPathLength = 1024;

/// A name with one "%d" or "%03d" in it. It is never handed to printf, which would obey anything else too.
struct Pattern {
    std::string_view before, after;
    bool zeros = false;
    std::int64_t width = 0;

    std::string with(std::int64_t index) const {
        return zeros ? fmt::format("{}{:0{}}{}", before, index, width, after)
                     : fmt::format("{}{:{}}{}", before, index, width, after);
    }
};

std::optional<Pattern> patternIn(std::string_view text) {
    const std::size_t percent = text.find('%');
    const std::size_t letter = text.find_first_not_of("0123456789.", percent + 1);
    if (percent == std::string_view::npos || letter == std::string_view::npos || letter - percent > 4 ||
        std::string_view("diu").find(text[letter]) == std::string_view::npos)
        return std::nullopt;
    const std::string_view flags = text.substr(percent + 1, letter - percent - 1);
    return Pattern{text.substr(0, percent), text.substr(letter + 1),
                   flags.starts_with('0') || flags.starts_with('.'),
                   std::max<std::int64_t>(1, integerIn(flags.substr(flags.find('.') + 1)).value_or(1))};
}

std::string_view unquoted(std::string_view text) {
    const bool inQuotes = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return inQuotes ? text.substr(1, text.size() - 2) : text;
}

/// Takes the whole numbers off the end of `text`.
std::vector<std::int64_t> takeTrailingIntegers(std::string_view& text) {
    std::vector<std::int64_t> numbers;
    for (std::size_t gap = text.find_last_of(" \t"); gap != std::string_view::npos;
         gap = text.find_last_of(" \t")) {
        const auto number = integerIn(text.substr(gap));
        if (!number)
            break;
        numbers.insert(numbers.begin(), *number);
        text = trimmed(text.substr(0, gap));
    }
    return numbers;
}

std::vector<std::string> expand(const Pattern& pattern, const std::vector<std::int64_t>& range,
                                std::int64_t usualCount) {
    for (const std::int64_t number : range)
        if (number < -1'000'000'000 || number > 1'000'000'000)
            throw Error(fmt::format("{} is too large for the range of a file pattern", number));
    const std::int64_t first = range.empty() ? 1 : range[0];
    const std::int64_t step = range.size() > 2 ? range[2] : 1;
    const std::int64_t count = range.size() < 2 ? usualCount
                               : step == 0      ? 0
                                                : (range[1] - first + step) / step;
    if (count < 1 || count > maxDataFiles)
        throw Error(fmt::format("the file pattern names {}, but must name 1 to {}",
                                counted(std::max<std::int64_t>(count, 0), "file"), grouped(maxDataFiles)));
    std::vector<std::string> names;
    names.reserve(count);
    for (std::int64_t i = 0; i < count; ++i)
        names.push_back(pattern.with(first + i * step));
    return names;
}

} // namespace

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    for (char& c : shown)
        c = c >= ' ' && c <= '~' ? c : '?';
    return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

std::string_view withoutByteOrderMark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::optional<std::string_view> HeaderLines::next() {
    if (rest_.empty())
        return std::nullopt;
    const std::string_view near = rest_.substr(0, maxLength + 1);
    const std::string_view line = near.substr(0, near.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    if (position() > Bytes(maxLength))
        throw Error(fmt::format("the header is past the limit of {} bytes", grouped(maxLength)));
    return trimmed(line);
}

std::vector<std::string> HeaderLines::remaining() {
    std::vector<std::string> lines;
    while (const auto line = next()) {
        if (!line->empty() && !line->starts_with('#'))
            lines.emplace_back(unquoted(*line));
        if (std::ssize(lines) > maxDataFiles)
            throw Error(fmt::format("the list is past the limit of {} files", grouped(maxDataFiles)));
    }
    return lines;
}

void Fields::set(std::string_view name, std::string_view value) {
    constexpr std::size_t maxFields = 100'000;
    if (values_.size() >= maxFields)
        throw Error(fmt::format("the header is past the limit of {} fields", grouped(maxFields)));
    values_[lowerCase(trimmed(name))] = trimmed(value);
}

bool Fields::setFromLine(std::string_view line, char separator) {
    const std::size_t at = line.find(separator);
    if (at != std::string_view::npos)
        set(line.substr(0, at), line.substr(at + 1));
    return at != std::string_view::npos;
}

std::optional<std::string_view> Fields::find(std::string_view name) const {
    const auto found = values_.find(lowerCase(name));
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Fields::text(std::string_view name) const {
    const auto value = find(name);
    if (!value)
        throw Error(fmt::format("the header has no \"{}\" field", name));
    const std::string_view bare = trimmed(value->substr(0, value->find('#')));
    if (bare.size() > maxPathLength * 4)
        refuse(name, "of any usable length");
    return bare;
}

std::int64_t Fields::integer(std::string_view name, std::optional<std::int64_t> fallback) const {
    if (fallback && !has(name))
        return *fallback;
    const auto value = integerIn(text(name));
    if (!value)
        refuse(name, "a whole number that fits in 64 bits");
    return *value;
}

std::vector<std::int64_t> Fields::integers(std::string_view name) const {
    std::vector<std::int64_t> values;
    for (const std::string_view word : split(text(name), " \t,")) {
        const auto value = integerIn(word);
        if (!value)
            refuse(name, "whole numbers that fit in 64 bits");
        values.push_back(*value);
    }
    if (values.empty())
        refuse(name, "a list of whole numbers");
    return values;
}

std::vector<double> Fields::numbers(std::string_view name) const {
    std::vector<double> values;
    for (const std::string_view word : split(has(name) ? text(name) : "", " \t")) {
        const auto value = numberIn(word);
        if (!value)
            refuse(name, "numbers with spaces between them, such as 0.8 0.8 2.5");
        values.push_back(*value);
    }
    return values;
}

double Fields::number(std::string_view name, double fallback) const {
    return has(name) ? numberIn(text(name)).value_or(fallback) : fallback;
}

bool Fields::flag(std::string_view name, bool fallback) const {
    if (!has(name))
        return fallback;
    const std::string word = lowerCase(text(name));
    if (word != "true" && word != "1" && word != "false" && word != "0")
        refuse(name, "True or False");
    return word == "true" || word == "1";
}

void Fields::refuse(std::string_view name, std::string_view wanted) const {
    throw Error(fmt::format("\"{}\" is {}, which is not {}", name, excerpt(find(name).value_or("")), wanted));
}

std::vector<std::string> dataFilesNamed(std::string_view value, HeaderLines& lines, std::int64_t usualCount) {
    if (value.empty() || value.size() > maxPathLength)
        throw Error(fmt::format("{} is not the name of a data file", excerpt(value)));
    // "LIST" may be followed by the number of axes in each file, which the number of files gives as well.
    const auto words = split(value, " \t");
    if (lowerCase(words[0]) == "list" && (words.size() == 1 || (words.size() == 2 && words[1].size() <= 2))) {
        std::vector<std::string> names = lines.remaining();
        if (names.empty())
            throw Error("the list of data files is empty");
        return names;
    }
    std::string_view name = value;
    const std::vector<std::int64_t> range = takeTrailingIntegers(name);
    if (const auto pattern = patternIn(unquoted(name)); pattern && (!range.empty() || usualCount > 0))
        return expand(*pattern, range, usualCount);
    return {std::string(unquoted(value))};
}

} // namespace pitchlens
