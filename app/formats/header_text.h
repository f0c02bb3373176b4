#pragma once

#include "gpu/layout/units.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What the text headers have in common: lines, named fields, and lists of data files.
namespace pitchlens {

/// A short, printable quotation of text that may be neither.
std::string excerpt(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);

class HeaderLines {
public:
    static constexpr std::size_t maxLength = 16 << 20;

    explicit HeaderLines(std::string_view file) : file_(file), rest_(withoutByteOrderMark(file)) {}

    /// The next line, trimmed. Throws an Error once the header is past maxLength.
    std::optional<std::string_view> next();
    /// The lines that are left, without blank ones and comments.
    std::vector<std::string> remaining();
    std::string_view rest() const { return rest_; }
    Bytes position() const { return Bytes(std::ssize(file_) - std::ssize(rest_)); }

private:
    std::string_view file_, rest_;
};

/// Values by name, in any letter case. Each getter but find() throws an Error that names a field that is
/// missing or malformed, and ignores a comment after the value.
class Fields {
public:
    void set(std::string_view name, std::string_view value);
    /// Sets a field from "name = value". False if the line has no `separator`.
    bool setFromLine(std::string_view line, char separator);

    bool has(std::string_view name) const { return find(name).has_value(); }
    /// The whole value, as a file name needs.
    std::optional<std::string_view> find(std::string_view name) const;
    std::string_view text(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> fallback = {}) const;
    std::vector<std::int64_t> integers(std::string_view name) const;
    /// None if the field is missing.
    std::vector<double> numbers(std::string_view name) const;
    double number(std::string_view name, double fallback) const;
    bool flag(std::string_view name, bool fallback) const;

    [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const;

private:
    std::map<std::string, std::string_view> values_;
};

/// The files that a header's last field names: one, "LIST" and the lines that follow, or a pattern such as
/// "slice%03d.raw 1 93 1". A pattern with no range counts `usualCount` files from 1.
std::vector<std::string> dataFilesNamed(std::string_view value, HeaderLines& lines, std::int64_t usualCount);

} // namespace pitchlens
