include(../support/jpeg_files.cmake)
croplet_test(stages ac_test.c codes.c color_test.c fast_paths_test.c harness.c idct_test.c lanes_test.c locate_test.c
             long_files_test.c passes_test.c primitives_test.c scans.c tables_test.c unstuff_test.c upsample_test.c
             work.c)
target_link_libraries(test_stages PRIVATE croplet_jpeg_files)

foreach(isa IN LISTS croplet_isas)
  # Checks of inline code are compiled for each instruction set, as the kernels are.
  string(TOUPPER ${isa} upper_isa)
  add_library(stages_${isa} OBJECT float_primitives.c integer_primitives.c)
  target_compile_definitions(stages_${isa} PRIVATE _DEFAULT_SOURCE CROPLET_TARGET_${upper_isa})
  target_compile_options(stages_${isa} PRIVATE ${croplet_flags_${isa}} -fno-math-errno)
  target_link_libraries(stages_${isa} PRIVATE croplet_internals croplet_jpeg_files PkgConfig::CRITERION)
  target_link_libraries(test_stages PRIVATE stages_${isa})

  # The stages whose work is counted, in work.c.
  foreach(stage IN ITEMS build_skip_tables find_marker run_one_lane run_scalar_lanes unstuff)
    target_link_options(test_stages PRIVATE LINKER:--wrap=croplet_${stage}_${isa})
  endforeach()
endforeach()

if(avx512 IN_LIST croplet_isas)
  target_sources(stages_avx512 PRIVATE step_tables.c)
  target_link_options(test_stages PRIVATE LINKER:--wrap=croplet_run_vector_lanes)
endif()
