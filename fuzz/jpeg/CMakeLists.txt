include(${PROJECT_SOURCE_DIR}/tests/support/jpeg_files.cmake)

add_executable(write_jpeg_seeds write_seeds.c)
target_link_libraries(write_jpeg_seeds PRIVATE croplet_jpeg_files m)

foreach(name IN ITEMS cost crop glimpse place resize)
  croplet_fuzzer(jpeg_${name} SOURCES ${name}_fuzzer.c budget.c input.c LIBRARIES croplet_internals
                 SEED_COMMAND write_jpeg_seeds $<IF:$<STREQUAL:${name},cost>,claiming,whole>)
  target_compile_definitions(fuzz_jpeg_${name} PRIVATE _DEFAULT_SOURCE)
endforeach()
target_sources(fuzz_jpeg_crop PRIVATE intact.c)
target_link_libraries(fuzz_jpeg_crop PRIVATE croplet_jpeg_files)
target_compile_options(croplet_jpeg_files PRIVATE -fno-sanitize=fuzzer-no-link)
