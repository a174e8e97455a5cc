# For scripts/test-avx512 and scripts/test-arm. On the CPU at hand, the suites walk the instruction sets themselves.
include(../support/jpeg_files.cmake)
add_executable(isa_replay replay.c)
set_target_properties(isa_replay PROPERTIES OUTPUT_NAME replay)
target_link_libraries(isa_replay PRIVATE croplet_static croplet_internals croplet_jpeg_files)

# Every test links this when CROPLET_QEMU holds the path of qemu-user.
add_library(qemu_shims OBJECT qemu_shims.c)
target_compile_definitions(qemu_shims PRIVATE _DEFAULT_SOURCE QEMU="${CROPLET_QEMU}" SYSROOT="${CMAKE_SYSROOT}")
set_target_properties(qemu_shims PROPERTIES C_VISIBILITY_PRESET default)
