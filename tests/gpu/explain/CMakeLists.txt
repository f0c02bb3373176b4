pitchlens_library(explain_support
    SOURCES answers.cpp injection.cpp
    PUBLIC app_formats gpu_explain gpu_inspect test_support)

pitchlens_tests(explain_tests
    SOURCES channels_test.cpp explain_test.cpp false_blame_test.cpp
    LIBRARIES explain_support)
