pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
include(../support/jpeg_files.cmake)

croplet_test(glimpse arguments_test.c cases_test.c extract_test.c forms_test.c from_jpeg_test.c noise_test.c)
target_link_libraries(test_glimpse PRIVATE croplet_jpeg_files PkgConfig::CJSON)
