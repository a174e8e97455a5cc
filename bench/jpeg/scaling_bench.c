// croplet-bench scaling: whether time and working memory stay linear, on generated files of two sizes.
#include <stdio.h>
#include <stdlib.h>

#include "core/context.h"
#include "harness/harness.h"
#include "support/crafted.h"

typedef struct {
  croplet_context *ctx;
  jpeg_file file;
  croplet_window window;
  croplet_image image;
} crop;

static void run_crop(void *state) {
  crop *self = state;
  bench_require(self->ctx, croplet_decode_and_crop_jpeg(self->ctx, self->file.bytes, self->file.size, self->window,
                                                        NULL, &self->image));
}

// The smallest max_memory_bytes that lets the crop through, in megabytes and to within a few percent.
static double megabytes_needed(crop *self) {
  croplet_limits limits = croplet_context_limits(NULL);
  uint64_t enough = limits.max_memory_bytes, too_little = 0;
  while (enough - too_little > enough / 32) {
    limits.max_memory_bytes = (enough + too_little) / 2;
    croplet_context_set_limits(self->ctx, limits);
    bool refused =
        croplet_decode_and_crop_jpeg(self->ctx, self->file.bytes, self->file.size, self->window, NULL, &self->image);
    *(refused ? &too_little : &enough) = limits.max_memory_bytes;
  }
  croplet_context_set_limits(self->ctx, croplet_context_limits(NULL));
  return (double)enough / 1e6;
}

static void measure(bench_session *session, const char *kind, jpeg_file file, int height, int width) {
  size_t capacity = (size_t)height * (size_t)width * 3;
  crop self = {session->ctx, file, .image = {.pixels = bench_allocate(capacity, 1), .capacity = capacity}};
  double megapixels = (double)height * width / 1e6;
  for (int whole = 0; whole < 2; whole++) {
    self.window = whole ? CROPLET_WHOLE_IMAGE : (croplet_window){height - 224, width - 224, 224, 224};
    char name[80];
    snprintf(name, sizeof name, "%s, %.0f MP, %s", kind, megapixels, whole ? "whole" : "last patch");
    bench_timing timing = bench_compare(session, (bench_side){run_crop, &self}, (bench_side){0});
    cJSON *row = bench_report(session, (bench_row){.name = name, .unit = "MP", .count = megapixels}, timing);
    double megabytes = megabytes_needed(&self);
    cJSON_AddNumberToObject(row, "megabytes", megabytes);
    printf("  %.0f ms and %.1f MB of working memory, for a file of %.1f MB\n", timing.seconds * 1e3, megabytes,
           (double)file.size / 1e6);
  }
  free(self.image.pixels);
  free(file.bytes);
}

int bench_scaling(int argc, char **argv) {
  const struct argp command = {.doc = "Times crops of files of 20 and 200 megapixels, and finds the memory they need."};
  bench_session session = bench_start(argc, argv, &command, NULL);
  static const struct { int height, width; } sizes[] = {{3872, 5168}, {12240, 16320}};
  for (size_t i = 0; i < CROPLET_COUNT(sizes); i++) {
    int height = sizes[i].height, width = sizes[i].width;
    jpeg_recipe recipe = {.height = height, .width = width, .h = {2}, .v = {2}, .quality = 98};
    measure(&session, "quality 98", encode_jpeg(recipe), height, width);
    recipe.quality = 75;
    recipe.scans = SCANS_PROGRESSIVE;
    measure(&session, "progressive", encode_jpeg(recipe), height, width);
    measure(&session, "never in step", craft_out_of_step(height, width), height, width);
  }
  return bench_finish(&session);
}
