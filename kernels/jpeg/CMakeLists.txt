croplet_sources(
  BASELINE ../../attrs/jpeg.c ac_careful.c api.c block_map.c coefficients.c decode.c fault.c feed.c header.c huffman.c
           intervals.c library.c locate.c opened.c orientation.c pixels.c plan.c regions.c scans.c segments.c
           sequential.c skim.c split.c standard_tables.c table_cache.c turn.c window_index.c
  PER_ISA ac.c bands.c blocks.c color.c dc.c idct.c lanes.c tables.c unstuff.c upsample.c)

# These two passes turn the lanes' conditional moves into branches that cannot be predicted, which costs 6% of a crop.
set_source_files_properties(ac.c DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES
  COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fno-tree-sink;-fno-split-paths>")
