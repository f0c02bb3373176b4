pitchlens_tests(window_tests GUI
    SOURCES
        appearance_test.cpp
        code_test.cpp
        findings_test.cpp
        files_test.cpp
        opening_test.cpp
        rough_use_test.cpp
        source_editor_test.cpp
        texture_test.cpp
        viewing_test.cpp
        whole_window_test.cpp)
add_dependencies(window_tests pitchlens)
