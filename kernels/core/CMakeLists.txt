croplet_sources(BASELINE context.c isa.c parallel.c scratch.c team.c tensor.c ../simd/bit_places.c)
if(CROPLET_OPENMP)
  croplet_sources(BASELINE cpu_quota.c cpus.c)
endif()
