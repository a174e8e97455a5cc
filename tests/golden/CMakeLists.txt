if(NOT TARGET croplet_png)
  message(STATUS "The golden images are not tested: they need libpng, which CROPLET_COMMAND brings")
  return()
endif()

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
croplet_test(golden golden_test.c)
target_link_libraries(test_golden PRIVATE croplet_png PkgConfig::CJSON)
target_compile_definitions(test_golden PRIVATE FAILURE_DIR="${CMAKE_CURRENT_BINARY_DIR}")
