croplet_sources(BASELINE arguments.c extract.c from_jpeg.c seed.c write.c
                PER_ISA copy.c inside.c moments.c paint.c pool.c range.c)
