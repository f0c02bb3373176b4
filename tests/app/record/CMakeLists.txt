add_executable(record_stand_in stand_in.cpp)
target_link_libraries(record_stand_in PRIVATE test_fake_cuda ${CMAKE_DL_LIBS})
# Optimised, so that lines are found through inlined functions.
target_compile_options(record_stand_in PRIVATE -g -O2 -fno-optimize-sibling-calls)

add_library(plain_allocator MODULE plain_allocator.cpp)
set_target_properties(plain_allocator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_options(plain_allocator PRIVATE -fno-builtin -fno-sanitize=all)
target_link_options(plain_allocator PRIVATE -fno-sanitize=all)

pitchlens_tests(run_tests
    SOURCES run_test.cpp
    LIBRARIES app_record)
add_dependencies(run_tests pitchlens plain_allocator record_stand_in)

pitchlens_tests(record_window_tests GUI
    SOURCES record_window_test.cpp
    LIBRARIES app_record)
add_dependencies(record_window_tests pitchlens record_stand_in)
