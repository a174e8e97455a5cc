# The shared and static libraries, made from the same objects: one set compiled for the baseline CPU, and one more for
# each instruction set.

set(croplet_isas portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND croplet_isas avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND croplet_isas neon)
endif()
set(croplet_flags_avx2 -mavx2 -mbmi -mbmi2 -mfma -mf16c -mmovbe -mlzcnt -mpopcnt)
set(croplet_flags_avx512 ${croplet_flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2)

# What code needs in order to include the library's private headers.
add_library(croplet_internals INTERFACE)
target_include_directories(croplet_internals INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR})

set(croplet_dependencies JPEG::JPEG Threads::Threads m $<$<BOOL:${CROPLET_OPENMP}>:OpenMP::OpenMP_C>)
set(croplet_objects)
foreach(isa IN ITEMS baseline ${croplet_isas})
  string(TOUPPER ${isa} upper_isa)
  add_library(croplet_${isa} OBJECT)
  target_link_libraries(croplet_${isa} PRIVATE croplet_internals ${croplet_dependencies})
  target_compile_definitions(croplet_${isa} PRIVATE CROPLET_TARGET_${upper_isa} CROPLET_VERSION="${PROJECT_VERSION}")
  target_compile_options(croplet_${isa} PRIVATE ${croplet_flags_${isa}} -fno-math-errno)
  list(APPEND croplet_objects $<TARGET_OBJECTS:croplet_${isa}>)
endforeach()
# Only baseline code calls the system, and plain C11 hides those functions.
target_compile_definitions(croplet_baseline PRIVATE _GNU_SOURCE)

# croplet_sources(BASELINE files... PER_ISA files... AVX512 files... BELOW_AVX512 files...)
# The last two are for a stage that has another method on AVX-512.
function(croplet_sources)
  cmake_parse_arguments(PARSE_ARGV 0 sources "" "" "BASELINE;PER_ISA;AVX512;BELOW_AVX512")
  target_sources(croplet_baseline PRIVATE ${sources_BASELINE})
  foreach(isa IN LISTS croplet_isas)
    if(isa STREQUAL avx512)
      target_sources(croplet_${isa} PRIVATE ${sources_PER_ISA} ${sources_AVX512})
    else()
      target_sources(croplet_${isa} PRIVATE ${sources_PER_ISA} ${sources_BELOW_AVX512})
    endif()
  endforeach()
endfunction()

# An installed static library must be linked with the very libjpeg and OpenMP runtime that it was compiled for, whatever
# the user's compiler, so the package names their files.
set(croplet_installed_dependencies ${JPEG_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} -lm)
if(CROPLET_OPENMP)
  list(PREPEND croplet_installed_dependencies ${OpenMP_C_LIBRARIES})
endif()

# While the major version is 0, each minor one may change the layout of the public structs, so it is part of the soname.
string(REGEX MATCH "^(0\\.)?[0-9]+" croplet_soversion ${PROJECT_VERSION})

add_library(croplet SHARED ${croplet_objects})
add_library(croplet_static STATIC ${croplet_objects})
foreach(library IN ITEMS croplet croplet_static)
  add_library(croplet::${library} ALIAS ${library})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE
    "$<BUILD_INTERFACE:${croplet_dependencies}>" "$<INSTALL_INTERFACE:${croplet_installed_dependencies}>")
  set_target_properties(${library} PROPERTIES OUTPUT_NAME croplet LINKER_LANGUAGE C)
endforeach()
set_target_properties(croplet PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${croplet_soversion}
  INSTALL_RPATH_USE_LINK_PATH ON)
