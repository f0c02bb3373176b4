pitchlens_library(widgets
    SOURCES
        background_job.cpp
        colour_maps.cpp
        easel.cpp
        legible_style.cpp
        sight.cpp
        sight_text.cpp
        surface.cpp
        theme.cpp
        view_pane.cpp
        view_state.cpp
        voxel_text.cpp
        controls/box_view.cpp
        controls/distance_plot.cpp
        controls/fields.cpp
        controls/form.cpp
        controls/hex_view.cpp
        controls/histogram_view.cpp
        controls/legend_bar.cpp
        controls/notice_bar.cpp
        controls/sections.cpp
        controls/sketch_pad.cpp
        controls/slice_strip.cpp
        views/flat_view.cpp
        views/legend.cpp
        views/memory_overlay.cpp
        views/memory_view.cpp
        views/overlay.cpp
        views/picture.cpp
        views/sheet_view.cpp
        views/slice_view.cpp
        views/view.cpp
        views/volume_rendering.cpp
    PUBLIC
        gpu_inspect
        Qt6::OpenGLWidgets
        Qt6::Widgets)
set_target_properties(widgets PROPERTIES AUTOMOC ON)

# Parsing Qt's headers takes most of the time of each file that uses them. The window shares this.
target_precompile_headers(widgets PRIVATE
    <QApplication> <QBoxLayout> <QComboBox> <QKeyEvent> <QLabel> <QLineEdit> <QMainWindow> <QMenu>
    <QPainter> <QTimer> <QToolButton> <filesystem> <fmt/format.h> <span>)
