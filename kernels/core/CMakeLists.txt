croplet_sources(BASELINE context.c isa.c parallel.c scratch.c ../../attrs/attrs.c)
