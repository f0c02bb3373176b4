# The steps and their writer stand alone, so that the recorder can link them into a user's process.
pitchlens_library(gpu_trace_steps
    SOURCES calls.cpp enumerators.cpp finding.cpp json_text.cpp trace.cpp trace_writer.cpp
    PUBLIC gpu_layout
    PRIVATE nlohmann_json::nlohmann_json)

find_package(simdjson REQUIRED)
pitchlens_library(gpu_trace
    SOURCES
        buffer.cpp
        check.cpp
        folding.cpp
        line_cache.cpp
        placement.cpp
        report.cpp
        report_json.cpp
        report_text.cpp
        status.cpp
        trace_reader.cpp
        guards/guard_findings.cpp
        guards/history.cpp
        guards/pitch_fit.cpp
        rules/allocation_rules.cpp
        rules/array_rules.cpp
        rules/bound_findings.cpp
        rules/channel_format.cpp
        rules/context.cpp
        rules/driver_rules.cpp
        rules/endpoint_causes.cpp
        rules/flat_copy.cpp
        rules/movement_rules.cpp
        rules/request.cpp
        rules/shape_causes.cpp
        rules/texture_rules.cpp
        rules/unit_causes.cpp
    PUBLIC gpu_trace_steps gpu_host
    PRIVATE simdjson::simdjson)

pitchlens_hot(gpu_trace_steps)

add_subdirectory(replay)
