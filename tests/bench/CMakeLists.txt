pitchlens_benchmark(backend_bench SOURCES backend_bench.cpp LIBRARIES app_formats widgets)
pitchlens_benchmark(ceiling_bench SOURCES ceiling_bench.cpp LIBRARIES gpu_cuda)
target_compile_definitions(ceiling_bench PRIVATE PITCHLENS_HAS_CUDA=$<BOOL:${PITCHLENS_HAS_CUDA}>)
pitchlens_hot(ceiling_bench)
pitchlens_benchmark(explain_bench SOURCES explain_bench.cpp LIBRARIES gpu_explain gpu_inspect)
pitchlens_benchmark(window_bench SOURCES window_bench.cpp LIBRARIES app_window Qt6::Test)

add_executable(explain_accuracy explain_accuracy.cpp)
target_link_libraries(explain_accuracy PRIVATE explain_support)
