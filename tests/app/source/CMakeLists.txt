pitchlens_tests(source_tests
    SOURCES blame_test.cpp copy_writer_test.cpp evaluator_test.cpp programs_test.cpp source_check_test.cpp
    LIBRARIES app_source nlohmann_json::nlohmann_json)
add_dependencies(source_tests pitchlens)
if(PITCHLENS_HAS_CUDA)
    set_source_files_properties(copy_writer_test.cpp PROPERTIES
        COMPILE_DEFINITIONS PITCHLENS_NVCC="${CMAKE_CUDA_COMPILER}")
endif()
