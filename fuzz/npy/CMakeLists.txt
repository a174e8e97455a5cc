file(GLOB seeds ${PROJECT_SOURCE_DIR}/data/formats/*.npy)
croplet_fuzzer(npy SOURCES npy_fuzzer.c LIBRARIES croplet_arrays SEED_FILES ${seeds})
target_compile_definitions(fuzz_npy PRIVATE _DEFAULT_SOURCE)
