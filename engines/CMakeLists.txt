# The adapters for Python, TensorFlow and ONNX Runtime. None needs its engine in order to build.

add_library(croplet_adapter OBJECT common/adapter.c)
target_include_directories(croplet_adapter PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(croplet_adapter PUBLIC croplet::croplet_static Threads::Threads)

# croplet_adapter_library(target type sources...)
# An adapter holds its own copy of croplet and exports none of it, so that it is one file and clashes with nothing. It
# is never unloaded, because threads that used it free their contexts as they exit.
function(croplet_adapter_library target type)
  add_library(${target} ${type} ${ARGN})
  target_link_libraries(${target} PRIVATE croplet_adapter)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
endfunction()

include(GNUInstallDirs)

if(CROPLET_TENSORFLOW OR CROPLET_PYTHON)
  croplet_adapter_library(croplet_tensorflow SHARED tensorflow/kernels.c tensorflow/plugin.c)
  target_include_directories(croplet_tensorflow PUBLIC tensorflow/include)
  target_compile_definitions(croplet_tensorflow PRIVATE _GNU_SOURCE)
  target_link_libraries(croplet_tensorflow PRIVATE ${CMAKE_DL_LIBS} m)
endif()
if(CROPLET_TENSORFLOW)
  install(TARGETS croplet_tensorflow)
  install(DIRECTORY tensorflow/include/ TYPE INCLUDE)
endif()

if(CROPLET_ONNXRUNTIME OR CROPLET_PYTHON)
  croplet_adapter_library(croplet_onnxruntime SHARED
    onnxruntime/attributes.c onnxruntime/library.c onnxruntime/ops.c onnxruntime/resize.c)
endif()
if(CROPLET_ONNXRUNTIME)
  install(TARGETS croplet_onnxruntime)
endif()

if(CROPLET_PYTHON)
  add_subdirectory(python)
endif()
