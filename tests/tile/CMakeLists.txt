croplet_test(tile tile_test.c)
target_link_libraries(test_tile PRIVATE croplet_arrays)
