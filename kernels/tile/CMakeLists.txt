croplet_sources(BASELINE shape.c tile.c ../../attrs/tile.c PER_ISA repeat.c)
