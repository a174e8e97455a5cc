croplet_sources(
  BASELINE header.c huffman.c intervals.c orientation.c segments.c skim.c standard_tables.c
  PER_ISA unstuff.c)
