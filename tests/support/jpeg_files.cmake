# jpeg_files.h, for the tests, the fuzzers and the benchmarks.
include_guard(GLOBAL)
add_library(croplet_jpeg_files STATIC ${CMAKE_CURRENT_LIST_DIR}/jpeg_bytes.c ${CMAKE_CURRENT_LIST_DIR}/jpeg_encoder.c
            ${CMAKE_CURRENT_LIST_DIR}/jpeg_reference.c ${CMAKE_CURRENT_LIST_DIR}/crafted.c)
target_include_directories(croplet_jpeg_files PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(croplet_jpeg_files PRIVATE _DEFAULT_SOURCE)
target_link_libraries(croplet_jpeg_files PUBLIC JPEG::JPEG)
