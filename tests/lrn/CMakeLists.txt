croplet_test(lrn lrn_test.c)
target_link_libraries(test_lrn PRIVATE croplet_arrays)
