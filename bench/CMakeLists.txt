find_package(PkgConfig REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

include(../tests/support/jpeg_files.cmake)

add_executable(croplet-bench
  main.c harness/files.c harness/session.c harness/timing.c
  jpeg/baseline.c jpeg/check.c jpeg/crop_bench.c jpeg/pass.c jpeg/scaling_bench.c jpeg/stages_bench.c
  jpeg/workloads.c
  resize/preprocess_bench.c resize/resize_bench.c
  glimpse/glimpse_bench.c lrn/lrn_bench.c tile/tile_bench.c
)
target_include_directories(croplet-bench PRIVATE .)
target_compile_definitions(croplet-bench PRIVATE _GNU_SOURCE
  BENCH_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" BENCH_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
target_link_libraries(croplet-bench PRIVATE croplet_static croplet_internals croplet_jpeg_files JPEG::JPEG PkgConfig::CJSON m)
set_target_properties(croplet-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
