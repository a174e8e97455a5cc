# Tracing comparisons helps to get through parsers. In the inner loops it would only take most of the time.
foreach(isa IN LISTS croplet_isas)
  target_compile_options(croplet_${isa} PRIVATE -fno-sanitize-coverage=trace-cmp)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(directory ${suite} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
