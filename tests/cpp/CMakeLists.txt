# A cross build has only a C compiler.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

enable_language(CXX)
croplet_test(cpp attrs_test.cpp)
# The C driver links it, since the library's objects may need that compiler's runtimes.
set_target_properties(test_cpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF LINKER_LANGUAGE C)
