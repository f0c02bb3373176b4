#include "gpu/trace/trace_reader.h"

#include "gpu/host/large_pages.h"
#include "gpu/host/parallel.h"
#include "gpu/trace/json_reader.h"
#include "gpu/trace/trace_writer.h"

namespace pitchlens {
namespace {

using namespace json_reader;

constexpr std::size_t longestLine = std::size_t{64} << 20;

std::string_view withoutByteOrderMark(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

void readArgument(const CallParameter& parameter, Element json, Step& step) {
    Value value;
    read(parameter.name, json, value, parameter.holds);
    step.set(parameter.field, std::move(value));
}

/// The parameters that `key` stands for: one, or the members of a struct.
std::span<const CallParameter> parametersUnder(Call call, std::string_view key) {
    const auto under = [key](const CallParameter& p) {
        return p.name.starts_with(key) &&
               (p.name.size() == key.size() || p.name[key.size()] == '.' || p.name[key.size()] == '[');
    };
    const auto all = infoOf(call).parameters;
    const auto first = std::ranges::find_if(all, under);
    return {first, std::find_if_not(first, all.end(), under)};
}

void readStruct(std::string_view key, Element json, std::span<const CallParameter> members, Step& step) {
    if (json.is_null()) {
        for (const CallParameter& member : members)
            step.set(member.field, Value::unknown());
    } else if (json.is_array()) {
        const auto list = as<Array>(key, json, "");
        if (list.size() > members.size())
            refuse(key, json, fmt::format("a list of {}", members.size()));
        auto member = members.begin();
        for (const Element item : list)
            readArgument(*member++, item, step);
    } else {
        for (const auto [name, item] : as<Object>(key, json, "a list or an object")) {
            const auto member = std::ranges::find(
                members, name, [&](const CallParameter& p) { return p.name.substr(key.size() + 1); });
            if (member == members.end())
                throw Error(fmt::format(R"("{}" has no key "{:.60}")", key, name));
            readArgument(*member, item, step);
        }
    }
}

[[noreturn]] void refuseKey(const Step& step, std::string_view key) {
    std::string keys;
    std::string_view last;
    for (const CallParameter& parameter : infoOf(step.call).parameters) {
        const std::string_view group = parameter.name.substr(0, parameter.name.find_first_of(".["));
        if (std::exchange(last, group) != group)
            keys += fmt::format("{}{}", keys.empty() ? "; it takes " : ", ", group);
    }
    throw Error(fmt::format("{} has no key \"{:.60}\"{}", step.callName(), key, keys));
}

void readOrigins(Element json, Step& step) {
    for (const auto [key, item] : as<Object>("origins", json, "an object")) {
        const CallParameter* parameter = findParameter(step.call, key);
        if (parameter == nullptr)
            refuseKey(step, key);
        Origin origin;
        read(key, item, origin);
        Value value = step[parameter->field];
        value.origin = std::make_shared<Origin>(std::move(origin));
        step.set(parameter->field, std::move(value));
    }
}

/// False if the key is not one that every step may have.
bool readCommonKey(std::string_view key, Element json, Step& step) {
    if (key == "name")
        read(key, json, step.name);
    else if (key == "type")
        read(key, json, step.type);
    else
        return key == "origins" || key == "comment" || readMember(key, json, step.place) ||
               readMember(key, json, step.recorded);
    return true;
}

std::size_t valuesIn(Object object) {
    std::size_t count = 0;
    for (const auto [key, json] : object)
        count += json.is_array() ? Array(json).size() : json.is_object() ? Object(json).size() : 1;
    return count;
}

/// Otherwise "cudaMemcpy2d" would pass for a call that is not judged.
std::optional<NamedCall> callInAnyCase(std::string_view typed) {
    if (const auto exact = callNamed(typed))
        return exact;
    const std::string lower = lowerCase(trimmed(typed));
    for (int call = 0; call < static_cast<int>(Call::Other); ++call)
        for (const char* suffix : {"", "Async"})
            if (const auto name = std::string(infoOf(static_cast<Call>(call)).name) + suffix;
                name.size() == lower.size() && lowerCase(name) == lower)
                return callNamed(name);
    return std::nullopt;
}

void readStep(Object object, std::string_view call, Step& step) {
    if (const auto named = callInAnyCase(call)) {
        step.call = named->call;
        step.async = named->async;
    } else {
        step.otherCall = call;
    }
    step.arguments.reserve(std::min(infoOf(step.call).parameters.size(), valuesIn(object) - 1));
    const auto launch = step.call == Call::Launch ? std::make_shared<Launch>() : nullptr;
    for (const auto [key, json] : object) {
        if (key == "call")
            continue;
        const auto parameters = parametersUnder(step.call, key);
        if (parameters.size() == 1)
            readArgument(parameters.front(), json, step);
        else if (!parameters.empty())
            readStruct(key, json, parameters, step);
        else if (!readCommonKey(key, json, step) && !(launch && readMember(key, json, *launch)) &&
                 step.call != Call::Other)
            refuseKey(step, key);
    }
    if (Element origins; object["origins"].get(origins) == simdjson::SUCCESS)
        readOrigins(origins, step);
    if (infoOf(step.call).action == Action::Allocate && step.name.empty())
        throw Error(fmt::format("{} needs a \"name\" for what it allocates", call));
    step.launch = launch;
}

void readHeader(Object object, Element versionJson, Trace& trace) {
    int version = 0;
    read("pitchlens_trace", versionJson, version);
    if (version < 1 || version > traceVersion)
        throw Error(fmt::format("the trace is of version {}, and this pitchlens reads version {}", version,
                                traceVersion));
    for (const auto [key, json] : object) {
        if (key == "device")
            read(key, json, trace.device);
        else if (key == "recording")
            read(key, json, trace.recording);
    }
    if (!trace.device)
        return;
    const DeviceProfile& device = *trace.device;
    for (const Bytes alignment :
         {device.pitchAlignment, device.textureAlignment, device.texturePitchAlignment})
        if (alignment < Bytes(1) || alignment > Bytes(1 << 30))
            throw Error(fmt::format("an alignment must be from 1 to 2^30 bytes, not {}", alignment.count()));
}

/// A header or a skipped entry.
void readOtherLine(Element json, Trace& trace) {
    Object object;
    Element value;
    if (json.get(object) != simdjson::SUCCESS)
        throw Error("each line must be one object, such as {\"call\":\"cudaMalloc\",...}");
    if (object["pitchlens_trace"].get(value) == simdjson::SUCCESS)
        readHeader(object, value, trace);
    else if (object["skipped"].get(value) == simdjson::SUCCESS)
        read("skipped", value, trace.skipped.emplace_back());
    else
        throw Error("the line has no \"call\"");
}

struct Line {
    std::string_view text;
    int number = 0;
    bool unfinished = false; ///< No newline follows it.
};

/// Leaves `step` without a traceLine if the line is something else.
void readIfStep(simdjson::dom::parser& parser, const Line& line, Step& step) {
    Object object;
    Element call;
    if (parser.parse(line.text.data(), line.text.size()).get(object) != simdjson::SUCCESS ||
        object["call"].get(call) != simdjson::SUCCESS)
        return;
    readStep(object, as<std::string_view>("call", call, "a string"), step);
    step.traceLine = line.number;
}

/// For a line that gave no step. If it has a call, reading it again throws the Error.
void readRest(simdjson::dom::parser& parser, const Line& line, Trace& trace) {
    Step step;
    readIfStep(parser, line, step);
    Element json;
    const auto failure = parser.parse(line.text.data(), line.text.size()).get(json);
    if (failure == simdjson::SUCCESS)
        readOtherLine(json, trace);
    else if (failure == simdjson::CAPACITY)
        throw Error("the line is longer than 64 MB");
    else if (line.unfinished && isCutOff(line.text))
        trace.skipped.push_back({{.line = line.number}, "the trace is cut off in this line"});
    else
        throw Error(whyNotJson(line.text));
}

/// Reads the steps on all cores, and then the other lines in order, so that the first error is the one told.
void readLines(std::span<const Line> lines, std::string_view fileName, Trace& trace) {
    const std::size_t first = trace.steps.size();
    trace.steps.resize(first + lines.size());
    const auto readSome = [&](std::int64_t begin, std::int64_t end) {
        simdjson::dom::parser parser(longestLine);
        for (std::int64_t i = begin; i < end; ++i) {
            try {
                readIfStep(parser, lines[i], trace.steps[first + i]);
            } catch (const Error&) {
                return;
            }
        }
    };
    constexpr std::int64_t grain = 512;
    std::ssize(lines) > grain ? parallelFor(std::ssize(lines), grain, readSome)
                              : readSome(0, std::ssize(lines));
    simdjson::dom::parser parser(longestLine);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        try {
            if (trace.steps[first + i].traceLine == 0)
                readRest(parser, lines[i], trace);
        } catch (const Error& error) {
            throw Error(fmt::format("{}:{}: {}", fileName, lines[i].number, error.what()));
        }
    }
    const auto batch = std::span(trace.steps).subspan(first);
    trace.steps.resize(trace.steps.size() - std::ranges::remove(batch, 0, &Step::traceLine).size());
}

} // namespace

bool looksLikeTrace(std::string_view text) {
    text = trimmed(withoutByteOrderMark(text));
    return text.starts_with('{') && trimmed(text.substr(1)).starts_with('"');
}

Trace readTrace(std::string_view text, std::string_view fileName) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error(fmt::format("{}: the file is UTF-16; save it as UTF-8", fileName));
    text = withoutByteOrderMark(text);
    Trace trace;
    constexpr std::size_t batch = 8192, shortestStep = 32;
    reserveLarge(trace.steps, std::min(text.size() / shortestStep, std::size_t{1} << 20));
    std::vector<Line> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::size_t end = text.find('\n');
        const Line line{trimmed(text.substr(0, end)), number, end == std::string_view::npos};
        text = line.unfinished ? "" : text.substr(end + 1);
        if (!line.text.empty())
            lines.push_back(line);
        if (lines.size() == batch || text.empty()) {
            readLines(lines, fileName, trace);
            lines.clear();
        }
    }
    return trace;
}

} // namespace pitchlens
