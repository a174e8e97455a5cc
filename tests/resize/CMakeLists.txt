croplet_test(resize reference.c resize_test.c windows_test.c)
