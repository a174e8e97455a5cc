# A project with OpenMP of its own, which scripts/test-install builds with the compiler that did not build croplet.
cmake_minimum_required(VERSION 3.20)
project(openmp_host C)
# A project that asks for an earlier minor version still finds the package.
find_package(croplet 0.1 REQUIRED)
find_package(OpenMP REQUIRED)

add_executable(host_shared host.c)
target_link_libraries(host_shared PRIVATE croplet::croplet OpenMP::OpenMP_C)

add_executable(host_static host.c)
target_link_libraries(host_static PRIVATE OpenMP::OpenMP_C croplet::croplet_static)

# The flag puts the host's runtime last on the linker's command line.
add_executable(host_flag host.c)
target_compile_options(host_flag PRIVATE -fopenmp)
target_link_options(host_flag PRIVATE -fopenmp)
target_link_libraries(host_flag PRIVATE croplet::croplet_static)
