find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

pitchlens_tests(formats_tests
    SOURCES decode_test.cpp export_test.cpp header_test.cpp raw_test.cpp samples_test.cpp tiff_test.cpp
    LIBRARIES app_formats nlohmann_json::nlohmann_json TIFF::TIFF ZLIB::ZLIB)
add_dependencies(formats_tests pitchlens)
