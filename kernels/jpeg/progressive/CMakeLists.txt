croplet_sources(PER_ISA bands.c)
