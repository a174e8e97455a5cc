# Arrays and .npy files, apart from the command so that tests and fuzzers can use them without libpng.
add_library(croplet_arrays STATIC EXCLUDE_FROM_ALL array.c file.c literal.c npy.c)
target_include_directories(croplet_arrays PUBLIC ..)
target_compile_definitions(croplet_arrays PRIVATE _DEFAULT_SOURCE)
target_link_libraries(croplet_arrays PUBLIC croplet_static m)
