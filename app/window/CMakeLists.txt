find_library(SPNG_LIBRARY spng REQUIRED)

pitchlens_library(app_window
    SOURCES
        comparison_controls.cpp
        display_section.cpp
        document.cpp
        file_actions.cpp
        file_notices.cpp
        file_watcher.cpp
        inspector.cpp
        layout_section.cpp
        main_window.cpp
        marks_bar.cpp
        memory_workspace.cpp
        parts.cpp
        read_as_section.cpp
        recent_files.cpp
        rendering_panel.cpp
        sampler_panel.cpp
        save_png.cpp
        screenshots.cpp
        settings.cpp
        setup_panel.cpp
        shot_line.cpp
        slices_workspace.cpp
        status_line.cpp
        theme_menu.cpp
        transfers_panel.cpp
        view_actions.cpp
        volume_reloading.cpp
        welcome.cpp
        window_actions.cpp
        workbench.cpp
        workspace_switch.cpp
    PUBLIC
        app_examples
        app_formats
        widgets
    PRIVATE
        ${SPNG_LIBRARY})
set_target_properties(app_window PROPERTIES AUTOMOC ON)
target_precompile_headers(app_window REUSE_FROM widgets)
add_subdirectory(code)
add_subdirectory(compare)
add_subdirectory(files)
add_subdirectory(record)
