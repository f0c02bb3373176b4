target_sources(app_window PRIVATE
    buffer_inputs.cpp
    code_document.cpp
    code_editor.cpp
    code_tables.cpp
    code_workspace.cpp
    copy_form.cpp
    end_panel.cpp
    missing_values.cpp
    source_actions.cpp
    source_file.cpp
    source_marks.cpp
    source_pane.cpp
    step_card.cpp)
target_link_libraries(app_window PUBLIC app_source gpu_real_replay)
