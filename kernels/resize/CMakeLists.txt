croplet_sources(
  BASELINE checks.c fit.c from_jpeg.c from_memory.c job.c resampler.c stream.c windows.c
           exact/passes.c floats/across_floats.c floats/filter.c floats/passes.c
  PER_ISA canvas.c exact/across.c exact/down.c exact/pairing.c exact/store.c exact/weights.c
          floats/across_bytes.c floats/down.c)
