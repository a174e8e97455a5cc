include(../support/jpeg_files.cmake)
croplet_test(jpeg checks.c corpus_test.c exact_test.c)
target_link_libraries(test_jpeg PRIVATE croplet_jpeg_files)
