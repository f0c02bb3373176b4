find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pitchlens_library(test_verdicts
    SOURCES random_buffers.cpp random_calls.cpp random_mistakes.cpp verdicts.cpp
    PUBLIC gpu_real_replay
    PRIVATE simdjson::simdjson ZLIB::ZLIB)

add_executable(driver_cases driver_cases.cpp)
target_link_libraries(driver_cases PRIVATE test_verdicts test_support)
target_compile_definitions(driver_cases PRIVATE $<$<BOOL:${PITCHLENS_HAS_CUDA}>:PITCHLENS_HAS_CUDA>)

pitchlens_tests(trace_tests
    SOURCES findings_test.cpp format_test.cpp replay_test.cpp verdicts_test.cpp
    LIBRARIES test_verdicts ZLIB::ZLIB)
add_dependencies(trace_tests driver_cases pitchlens)
