# For scripts/test-avx512 and scripts/test-arm. On the CPU at hand, the suites walk the instruction sets themselves.
include(../support/jpeg_files.cmake)
add_executable(isa_replay replay.c)
set_target_properties(isa_replay PROPERTIES OUTPUT_NAME replay)
target_link_libraries(isa_replay PRIVATE croplet_static croplet_internals croplet_jpeg_files)
