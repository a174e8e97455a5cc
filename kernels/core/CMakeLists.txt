croplet_sources(BASELINE context.c isa.c parallel.c scratch.c ../simd/bit_places.c ../../attrs/attrs.c)
