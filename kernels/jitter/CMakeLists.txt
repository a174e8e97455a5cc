croplet_sources(BASELINE jitter.c PER_ISA adjust.c)
