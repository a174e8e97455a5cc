# The Python package. pip installs the component "python". The target croplet_python also leaves the whole package in
# <build>/python, for PYTHONPATH.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

croplet_adapter_library(croplet_python MODULE
  native/arguments.c native/call.c native/geometry.c native/glimpse.c native/jitter.c native/jpeg.c
  native/layers.c native/module.c native/placement.c native/resize.c)
target_link_libraries(croplet_python PRIVATE Python::Module)
add_dependencies(croplet_python croplet_tensorflow croplet_onnxruntime)

if(CROPLET_FUNCTION)
  target_sources(croplet_python PRIVATE native/caffe.c native/function.c)
  target_compile_definitions(croplet_python PRIVATE CROPLET_WITH_FUNCTION)
  target_link_libraries(croplet_python PRIVATE croplet::function_static)
endif()

# From 3.11 the stable ABI has the buffer protocol, and one wheel serves every later Python.
if(Python_VERSION VERSION_GREATER_EQUAL 3.11 AND NOT Python_SOABI MATCHES "^cpython-[0-9]+t")
  target_compile_definitions(croplet_python PRIVATE Py_LIMITED_API=0x030B0000)
  set(abi abi3)
else()
  set(abi ${Python_SOABI})
endif()
set_target_properties(croplet_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .${abi}.so)

set(binaries croplet_python croplet_tensorflow croplet_onnxruntime)
set(package ${PROJECT_BINARY_DIR}/python/croplet)
set_target_properties(${binaries} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
install(TARGETS ${binaries} DESTINATION croplet COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/croplet CONFIGURE_DEPENDS croplet/*.py croplet/*.pyi)
foreach(source IN LISTS sources)
  get_filename_component(folder ${package}/${source} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/croplet/${source} ${package}/${source} SYMBOLIC)
endforeach()
