# A parent project that asks for fast math in every usual way. scripts/test-install probes the library that it builds.
cmake_minimum_required(VERSION 3.20)
project(fast_math_parent C)

string(APPEND CMAKE_C_FLAGS " -ffast-math")
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_FLAGS_RELEASE "-Ofast -DNDEBUG")
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Ofast")
add_compile_options(-Ofast -ffinite-math-only)
add_link_options(-ffast-math -funsafe-math-optimizations)

add_subdirectory(../../.. croplet)
