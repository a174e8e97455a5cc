croplet_sources(BASELINE ../../attrs/jpeg.c PER_ISA color.c)
