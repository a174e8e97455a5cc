cmake_minimum_required(VERSION 3.20)
project(croplet VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "TensorFlow's DecodeAndCropJpeg and ExtractGlimpse on the CPU, exact and fast")

# Under another project, or under pip, only the library is built unless more is asked for.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT SKBUILD)
  set(top_level ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(BUILD_TESTING "Build the tests (needs Criterion)" ON)
  set(testing ${BUILD_TESTING})
else()
  set(top_level OFF)
  set(testing OFF)
endif()

if(SKBUILD AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(engines/python/defaults.cmake)
endif()

option(CROPLET_OPENMP "Spread work over OpenMP threads" ON)
option(CROPLET_FUZZ "Build the libFuzzer targets, and everything under ASan and UBSan (needs clang)" OFF)
option(CROPLET_COMMAND "Build the croplet command (needs libpng)" ${top_level})
option(CROPLET_BENCH "Build croplet-bench (needs cJSON)" ${testing})
option(CROPLET_FUNCTION "Build the runner of TensorFlow functions and the Caffe messages (needs protobuf-c)" OFF)
option(CROPLET_TENSORFLOW "Build the TensorFlow plug-in" OFF)
option(CROPLET_ONNXRUNTIME "Build the custom ops for ONNX Runtime" OFF)
option(CROPLET_PYTHON "Build the Python package, with both of those inside (needs Python's headers)" OFF)
option(CROPLET_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${CROPLET_WERROR}>:-Werror>)
# A parent project that chooses no build type still gets optimised kernels.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
include(cmake/exact_math.cmake)

find_package(JPEG REQUIRED)
find_package(Threads REQUIRED)
if(CROPLET_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS C)
endif()

if(CROPLET_FUZZ)
  include(fuzz/fuzzer.cmake)
endif()

include(cmake/library.cmake)
add_subdirectory(attrs)
add_subdirectory(kernels)
include(cmake/install.cmake)

if(CROPLET_FUNCTION)
  add_subdirectory(function)
endif()

add_subdirectory(cli)

if(CROPLET_TENSORFLOW OR CROPLET_ONNXRUNTIME OR CROPLET_PYTHON)
  add_subdirectory(engines)
endif()

if(CROPLET_BENCH)
  add_subdirectory(bench)
endif()

if(testing)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CROPLET_FUZZ)
  add_subdirectory(fuzz)
endif()
