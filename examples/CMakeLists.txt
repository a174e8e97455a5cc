# A project that uses croplet: an installed one or, given CROPLET_GIT_URL, one that it fetches and builds.
cmake_minimum_required(VERSION 3.20)
project(croplet_examples C CXX)

set(CROPLET_GIT_URL "" CACHE STRING "Where to fetch croplet from")
set(CROPLET_GIT_TAG main CACHE STRING "Which commit to fetch")
if(CROPLET_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(croplet GIT_REPOSITORY ${CROPLET_GIT_URL} GIT_TAG ${CROPLET_GIT_TAG})
  FetchContent_MakeAvailable(croplet)
else()
  find_package(croplet 0.2 REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(crop crop.c)
target_link_libraries(crop PRIVATE croplet::croplet)

add_executable(crop_static crop.c)
target_link_libraries(crop_static PRIVATE croplet::croplet_static)

add_executable(model_input model_input.c)
target_link_libraries(model_input PRIVATE croplet::croplet)

add_executable(own_pool own_pool.cpp)
target_compile_features(own_pool PRIVATE cxx_std_17)
target_link_libraries(own_pool PRIVATE croplet::croplet Threads::Threads)

add_executable(own_pool_static own_pool.cpp)
target_compile_features(own_pool_static PRIVATE cxx_std_17)
target_link_libraries(own_pool_static PRIVATE croplet::croplet_static Threads::Threads)
