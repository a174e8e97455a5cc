croplet_sources(BASELINE ../../attrs/resize.c ../../attrs/tensor.c windows.c)
