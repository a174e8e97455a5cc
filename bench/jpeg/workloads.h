// Which windows a benchmark asks for.
#ifndef CROPLET_BENCH_JPEG_WORKLOADS_H
#define CROPLET_BENCH_JPEG_WORKLOADS_H

#include <croplet/croplet.h>

typedef enum {
  BENCH_TRAIN,   // a random 8 to 100% of the area, with an aspect of 3/4 to 4/3
  BENCH_CENTER,  // the central square of 87.5% of the shorter side
  BENCH_PATCH,   // 224x224 at a random place
  BENCH_WHOLE,
  BENCH_TILES,  // all the 512x512 tiles
  BENCH_WORKLOAD_COUNT
} bench_workload;

extern const char *const bench_workload_names[BENCH_WORKLOAD_COUNT];

// How many windows an image has, given how many to draw where they are random.
size_t bench_window_count(bench_workload workload, const croplet_jpeg_info *image, size_t draws);

// The same arguments always give the same window.
croplet_window bench_window(croplet_context *ctx, bench_workload workload, const croplet_jpeg_info *image,
                            uint64_t seed, size_t index);

#endif
