croplet_sources(
  BASELINE pixels.c renderer.c turn.c
  PER_ISA blocks.c color.c idct.c upsample.c)
