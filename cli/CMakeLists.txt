add_subdirectory(array)
if(NOT CROPLET_COMMAND)
  return()
endif()

find_package(PNG REQUIRED)

add_library(croplet_png STATIC io/png_file.c)
target_link_libraries(croplet_png PUBLIC croplet_arrays PRIVATE PNG::PNG)

add_executable(croplet_command
  main.c attr_flags.c each_window.c options.c report.c tasks.c window_choice.c
  commands/check.c commands/check_output.c commands/crop.c commands/glimpse.c commands/info.c
  commands/resize.c commands/resize_tensor.c
  io/destination.c io/inputs.c io/jpeg_writer.c io/output.c io/protection.c io/temporary.c)
target_compile_definitions(croplet_command PRIVATE _GNU_SOURCE)
target_link_libraries(croplet_command PRIVATE croplet_static croplet_png JPEG::JPEG Threads::Threads
  $<$<BOOL:${CROPLET_OPENMP}>:OpenMP::OpenMP_C>)
set_target_properties(croplet_command PROPERTIES
  OUTPUT_NAME croplet RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)

if(CROPLET_FUNCTION)
  target_sources(croplet_command PRIVATE commands/run.c)
  target_compile_definitions(croplet_command PRIVATE CROPLET_FUNCTION)
  target_link_libraries(croplet_command PRIVATE croplet::function_static)
endif()

install(TARGETS croplet_command)
