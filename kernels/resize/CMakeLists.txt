croplet_sources(
  BASELINE across_floats.c decode_crop_resize.c filter.c resample.c resize.c windows.c
           exact/images.c exact/plan.c exact/stream.c
  PER_ISA across_bytes.c down.c exact/across.c exact/down.c exact/pairing.c exact/store.c exact/weights.c)
