croplet_sources(
  BASELINE ../../attrs/jpeg.c ac_careful.c api.c block_map.c coefficients.c decode.c fault.c feed.c header.c huffman.c
           intervals.c library.c locate.c opened.c orientation.c pixels.c plan.c regions.c scans.c segments.c
           sequential.c skim.c split.c standard_tables.c table_cache.c turn.c window_index.c
  PER_ISA bands.c blocks.c color.c dc.c idct.c lanes.c skip_tables.c unstuff.c upsample.c
  AVX512 ac_rows.c vector_lanes.c
  BELOW_AVX512 ac.c ac_table.c)

# These two passes turn the readers' conditional moves into branches that cannot be predicted, which costs 6% of a crop.
set_source_files_properties(ac.c DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES
  COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fno-tree-sink;-fno-split-paths>")
