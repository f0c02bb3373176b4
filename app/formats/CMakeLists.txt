find_package(BZip2 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

pitchlens_library(app_formats
    SOURCES
        buffer.cpp
        dat_header.cpp
        decode.cpp
        export.cpp
        file_name.cpp
        format.cpp
        header.cpp
        header_text.cpp
        header_writer.cpp
        inputs.cpp
        metaimage_header.cpp
        mrc_header.cpp
        nifti_header.cpp
        npy_header.cpp
        nrrd_header.cpp
        payload.cpp
        raw_file.cpp
        size_fit.cpp
        tiff_description.cpp
        tiff_file.cpp
        tiff_stack.cpp
        volume_file.cpp
        voxel_writer.cpp
    PUBLIC
        gpu_guess
        gpu_host
    PRIVATE
        BZip2::BZip2 TIFF::TIFF ZLIB::ZLIB ${DEFLATE_LIBRARY} ${NIFTI_LIBRARY} ${TEEM_LIBRARY})
target_include_directories(app_formats SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
# Swapping bytes needs the vectoriser.
set_source_files_properties(voxel_writer.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
