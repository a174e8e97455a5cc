#include "jpeg/workloads.h"

#include <stdlib.h>
#include <sys/param.h>

#include "harness/harness.h"

enum { PATCH_SIDE = 224, TILE_SIDE = 512 };

const char *const bench_workload_names[] = {"train", "center", "patch", "whole", "tiles"};

size_t bench_window_count(bench_workload workload, const croplet_jpeg_info *image, size_t draws) {
  if (workload == BENCH_TILES) return (size_t)howmany(image->height, TILE_SIDE) * howmany(image->width, TILE_SIDE);
  return workload == BENCH_TRAIN || workload == BENCH_PATCH ? draws : 1;
}

static croplet_window patch(const croplet_jpeg_info *image, uint64_t seed, size_t index) {
  uint64_t mixed = (seed << 20 | index) * 0x9E3779B97F4A7C15;
  unsigned short state[3] = {mixed >> 48, mixed >> 32, mixed >> 16};
  croplet_window window = {.height = MIN(PATCH_SIDE, image->height), .width = MIN(PATCH_SIDE, image->width)};
  window.y = (int)(erand48(state) * (image->height - window.height + 1));
  window.x = (int)(erand48(state) * (image->width - window.width + 1));
  return window;
}

static croplet_window tile(const croplet_jpeg_info *image, int index) {
  int across = howmany(image->width, TILE_SIDE), y = index / across * TILE_SIDE, x = index % across * TILE_SIDE;
  return (croplet_window){y, x, MIN(TILE_SIDE, image->height - y), MIN(TILE_SIDE, image->width - x)};
}

croplet_window bench_window(croplet_context *ctx, bench_workload workload, const croplet_jpeg_info *image,
                            uint64_t seed, size_t index) {
  if (workload == BENCH_PATCH) return patch(image, seed, index);
  if (workload == BENCH_TILES) return tile(image, (int)index);
  croplet_window window = {0, 0, image->height, image->width};
  if (workload == BENCH_TRAIN)
    bench_require(ctx, croplet_random_window(ctx, image->height, image->width, seed, index, NULL, &window));
  if (workload == BENCH_CENTER)
    bench_require(ctx, croplet_center_window(ctx, image->height, image->width, 0.875, &window));
  return window;
}
