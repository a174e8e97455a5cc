include(../support/jpeg_files.cmake)
croplet_test(jpeg api_test.c changing_input_test.c checks.c corpus_test.c cut_test.c damage_test.c exact_test.c
             library_test.c limits_test.c orientation_test.c overlap_test.c process_test.c quirks_test.c
             restarts_test.c scans_test.c surplus_test.c ../support/allocations.c)
target_link_libraries(test_jpeg PRIVATE croplet_jpeg_files Threads::Threads $<$<BOOL:${CROPLET_OPENMP}>:OpenMP::OpenMP_C>)
target_link_options(test_jpeg PRIVATE LINKER:--wrap=aligned_alloc)
target_link_options(test_jpeg PRIVATE LINKER:--wrap=jpeg_CreateDecompress,--wrap=jpeg_read_coefficients)

croplet_test(jpeg_without_arithmetic checks.c without_arithmetic_test.c)
target_link_libraries(test_jpeg_without_arithmetic PRIVATE croplet_jpeg_files)
