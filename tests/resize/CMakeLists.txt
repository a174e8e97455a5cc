include(../support/jpeg_files.cmake)
croplet_test(resize decode_crop_resize_test.c decode_and_place_test.c encoding_test.c fit_test.c match_test.c placement_test.c
             reference.c resize_test.c windows_test.c)
target_link_libraries(test_resize PRIVATE croplet_jpeg_files)
