croplet_test(jitter jitter_test.c)
