pitchlens_library(gpu_record_settings
    SOURCES settings.cpp
    PUBLIC gpu_layout)

# The recorder's logic. It reaches CUDA only through driver.h, so it builds and is tested without it.
pitchlens_library(gpu_record
    SOURCES
        allocations.cpp
        boxes.cpp
        guarded_buffer.cpp
        guards.cpp
        kernel.cpp
        recorder.cpp
        recorder_launches.cpp
        recorder_snapshots.cpp
        sites.cpp
        snapshots.cpp
        stack_cache.cpp
        step_log.cpp
        trace_file.cpp
        waiter.cpp
    PUBLIC gpu_record_settings gpu_trace_steps)

# pitchlens_injected(NAME file...): a library that is loaded into users' programs. It lies beside pitchlens,
# and brings its own C++ library, since theirs may be older than the one it was built with.
function(pitchlens_injected name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} SKIP_BUILD_RPATH ON)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
    # Binding a symbol later may take the loader's lock while the recorder holds its own.
    target_link_options(${name} PRIVATE LINKER:-z,now)
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    install(TARGETS ${name} DESTINATION lib/pitchlens)
endfunction()

pitchlens_injected(pitchlens_heap allocator_hook.cpp)
target_compile_options(pitchlens_heap PRIVATE -fvisibility=hidden -fno-builtin -fno-sanitize=all)
target_link_options(pitchlens_heap PRIVATE -fno-sanitize=all)
pitchlens_hot(pitchlens_heap)

if(PITCHLENS_HAS_CUDA)
    add_subdirectory(cuda)
endif()
