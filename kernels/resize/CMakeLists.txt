croplet_sources(
  BASELINE ../../attrs/resize.c ../../attrs/tensor.c across_floats.c decode_crop_resize.c filter.c resample.c resize.c
           windows.c
  PER_ISA across_bytes.c down.c)
