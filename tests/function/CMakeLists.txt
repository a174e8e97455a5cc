if(NOT CROPLET_FUNCTION)
  return()
endif()

croplet_test(function builder.c support.c
  allocation_test.c attrs_test.c caffe_test.c call_test.c fixtures_test.c ops_test.c registration_test.c)
target_link_libraries(test_function PRIVATE croplet::function_static croplet_arrays Threads::Threads)
target_link_options(test_function PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
