croplet_sources(BASELINE exact.c lrn.c ../../attrs/lrn.c PER_ISA normalize.c)
