pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

croplet_test(glimpse arguments_test.c cases_test.c extract_test.c noise_test.c)
target_link_libraries(test_glimpse PRIVATE PkgConfig::CJSON)
