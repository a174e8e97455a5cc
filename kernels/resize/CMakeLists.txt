croplet_sources(
  BASELINE across_floats.c decode_crop_resize.c filter.c resample.c resize.c
           windows.c
  PER_ISA across_bytes.c down.c)
