croplet_sources(BASELINE exact.c lrn.c PER_ISA normalize.c)
