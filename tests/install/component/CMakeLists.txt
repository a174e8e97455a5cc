# A C++-only project of its own, which scripts/test-install builds against an installed croplet.
cmake_minimum_required(VERSION 3.20)
project(uses_croplet_function CXX)
find_package(croplet REQUIRED COMPONENTS function)

add_executable(register register.cpp)
target_link_libraries(register PRIVATE croplet::function)
add_executable(register_static register.cpp)
target_link_libraries(register_static PRIVATE croplet::function_static)
