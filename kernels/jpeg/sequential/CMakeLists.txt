croplet_sources(
  BASELINE ac_careful.c block_map.c by_component.c locate.c sequential.c split.c table_cache.c window_index.c
  PER_ISA dc.c lanes.c skip_tables.c
  AVX512 ac_rows.c vector_lanes.c
  BELOW_AVX512 ac.c ac_table.c)

# These two passes turn the readers' conditional moves into branches that cannot be predicted, which costs 6% of a crop.
set_source_files_properties(ac.c DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES
  COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fno-tree-sink;-fno-split-paths>")
