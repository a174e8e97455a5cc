if(NOT CROPLET_COMMAND)
  return()
endif()

croplet_test(cli
  attrs_test.c check_test.c crop_test.c files_test.c fits_test.c glimpse_test.c info_test.c npy_test.c pictures_test.c
  resize_test.c shell.c usage_test.c)
if(CROPLET_FUNCTION)
  target_sources(test_cli PRIVATE run_test.c)
endif()
add_dependencies(test_cli croplet_command)
target_compile_definitions(test_cli PRIVATE _XOPEN_SOURCE=700 COMMAND_DIR="$<TARGET_FILE_DIR:croplet_command>")
include(../support/jpeg_files.cmake)
target_link_libraries(test_cli PRIVATE croplet_png croplet_jpeg_files)
