croplet_sources(BASELINE shape.c tile.c PER_ISA repeat.c)
