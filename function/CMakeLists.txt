# croplet::function and croplet::function_static: the function registry and the Caffe messages. Those two share only
# the files in this folder, which parse protobuf within a budget and word failures.

find_package(PkgConfig REQUIRED)
pkg_check_modules(PROTOBUF_C REQUIRED libprotobuf-c)
find_program(CROPLET_PROTOC_C protoc-c REQUIRED)

set(generated)
foreach(path IN ITEMS caffe/caffe.proto registry/tensorflow.proto)
  get_filename_component(folder ${path} DIRECTORY)
  get_filename_component(schema ${path} NAME_WE)
  add_custom_command(OUTPUT ${schema}.pb-c.c ${schema}.pb-c.h DEPENDS ${path} VERBATIM
    COMMAND ${CROPLET_PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/${folder} --c_out=. ${schema}.proto)
  list(APPEND generated ${schema}.pb-c.c ${schema}.pb-c.h)
endforeach()

set(registry broadcast.c call.c compile.c node.c ops.c program.c registry.c strided.c types.c
  ops/arithmetic.c ops/constant.c ops/image.c ops/shape.c ops/slice.c)
list(TRANSFORM registry PREPEND registry/)
add_library(croplet_function_objects OBJECT arena.c message.c caffe/caffe.c ${registry} ${generated})
set_source_files_properties(${registry} PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/registry)
target_include_directories(croplet_function_objects PRIVATE . include ${PROJECT_SOURCE_DIR}/include)
target_include_directories(croplet_function_objects SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROTOBUF_C_INCLUDE_DIRS})
target_compile_definitions(croplet_function_objects PRIVATE _POSIX_C_SOURCE=200809L)
set(objects $<TARGET_OBJECTS:croplet_function_objects>)

foreach(isa IN ITEMS portable avx2)
  if(isa IN_LIST croplet_isas)
    set(loops croplet_function_${isa})
    add_library(${loops} OBJECT registry/loops.c)
    target_include_directories(${loops} PRIVATE include ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${loops} PRIVATE CROPLET_FN_THESE_LOOPS=croplet_fn_loops_${isa})
    # -fopenmp-simd only reads the pragma that vectorises a loop; it needs no OpenMP runtime.
    target_compile_options(${loops} PRIVATE ${croplet_flags_${isa}} -fopenmp-simd -fno-math-errno -fno-trapping-math)
    # Sanitizers keep those loops scalar, of which clang would warn.
    target_compile_options(${loops} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
    list(APPEND objects $<TARGET_OBJECTS:${loops}>)
  endif()
endforeach()

add_library(croplet_function SHARED ${objects})
add_library(croplet_function_static STATIC ${objects})
set(private_libraries ${PROTOBUF_C_LINK_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} -lm)
foreach(kind IN ITEMS "" _static)
  set(library croplet_function${kind})
  add_library(croplet::function${kind} ALIAS ${library})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PUBLIC croplet${kind} PRIVATE ${private_libraries})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME croplet-function EXPORT_NAME function${kind} LINKER_LANGUAGE C)
endforeach()
set_target_properties(croplet_function PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${croplet_soversion}
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)

install(DIRECTORY include/croplet TYPE INCLUDE)
install(TARGETS croplet_function croplet_function_static EXPORT croplet-function)
install(EXPORT croplet-function NAMESPACE croplet:: DESTINATION ${croplet_package_dir})
list(JOIN private_libraries " " pc_private_libraries)
configure_file(croplet-function.pc.in croplet-function.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/croplet-function.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
