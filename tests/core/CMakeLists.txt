croplet_test(core tensor_test.c)
