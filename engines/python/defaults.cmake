# Under pip, croplet.Function and the Caffe messages are built if protobuf-c is installed. The rest of the package does
# not need it, so its absence must not fail the installation.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(PROTOBUF_C QUIET libprotobuf-c)
endif()
find_program(CROPLET_PROTOC_C protoc-c)
if(PROTOBUF_C_FOUND AND CROPLET_PROTOC_C)
  set(CROPLET_FUNCTION ON CACHE BOOL "")
endif()
