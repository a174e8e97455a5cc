include(${PROJECT_SOURCE_DIR}/tests/support/jpeg_files.cmake)

add_executable(write_jpeg_seeds write_seeds.c)
target_link_libraries(write_jpeg_seeds PRIVATE croplet_jpeg_files m)

foreach(call IN ITEMS crop glimpse resize)
  croplet_fuzzer(jpeg_${call} SOURCES ${call}_fuzzer.c input.c LIBRARIES croplet_internals SEED_COMMAND write_jpeg_seeds)
endforeach()
target_sources(fuzz_jpeg_crop PRIVATE intact.c)
target_link_libraries(fuzz_jpeg_crop PRIVATE croplet_jpeg_files)
target_compile_definitions(fuzz_jpeg_crop PRIVATE _DEFAULT_SOURCE)
target_compile_options(croplet_jpeg_files PRIVATE -fno-sanitize=fuzzer-no-link)
