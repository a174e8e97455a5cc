croplet_sources(BASELINE context.c isa.c parallel.c scratch.c team.c ../simd/bit_places.c ../../attrs/attrs.c)
if(CROPLET_OPENMP)
  croplet_sources(BASELINE cpu_quota.c cpus.c)
endif()
set_source_files_properties(cpu_quota.c cpus.c team.c TARGET_DIRECTORY croplet_baseline
  PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
