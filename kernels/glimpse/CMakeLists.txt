croplet_sources(BASELINE arguments.c extract.c from_jpeg.c seed.c
                PER_ISA inside.c moments.c paint.c range.c)
