// croplet-bench preprocess: from JPEG files to a batch of model inputs.
#include <stdlib.h>

#include "harness/files.h"
#include "jpeg/workloads.h"

enum { SIDE = 224, BATCH = 32 };

typedef struct {
  croplet_context *ctx;
  croplet_resize_item *items;
  size_t count;
  croplet_resize_attrs attrs;
  croplet_resize_output batch;
  croplet_image crop;  // with room for any item's
} pass;

static void run_batches(void *state) {
  pass *self = state;
  for (size_t i = 0; i < self->count; i += BATCH) {
    size_t count = self->count - i < BATCH ? self->count - i : BATCH;
    bench_require(self->ctx,
                  croplet_decode_crop_resize(self->ctx, self->items + i, count, NULL, &self->attrs, self->batch));
  }
}

static void run_crops(void *state) {
  pass *self = state;
  croplet_jpeg_attrs attrs = croplet_jpeg_with_channels(croplet_jpeg_defaults(), 3);
  for (const croplet_resize_item *item = self->items; item < self->items + self->count; item++)
    bench_require(self->ctx,
                  croplet_decode_and_crop_jpeg(self->ctx, item->bytes, item->size, item->window, &attrs, &self->crop));
}

static pass plan_pass(croplet_context *ctx, bench_files set) {
  pass self = {
      .ctx = ctx, .count = set.count, .attrs = croplet_resize_defaults(), .batch = {.height = SIDE, .width = SIDE}};
  self.items = bench_allocate(set.count, sizeof *self.items);
  for (size_t i = 0; i < set.count; i++) {
    const bench_file *file = &set.files[i];
    croplet_jpeg_info info;
    bench_require(ctx, croplet_read_jpeg_info(ctx, file->bytes, file->size, NULL, &info));
    croplet_window window = bench_window(ctx, BENCH_TRAIN, &info, i, 0);
    self.items[i] = (croplet_resize_item){
        .bytes = file->bytes, .size = file->size, .window = window, .flip = croplet_random_flip(i, 0)};
    size_t bytes = (size_t)window.height * window.width * 3;
    if (bytes > self.crop.capacity) self.crop.capacity = bytes;
  }
  self.crop.pixels = bench_allocate(self.crop.capacity, 1);
  bench_require(ctx, croplet_resize_output_size(ctx, BATCH, SIDE, SIDE, 3, &self.attrs, &self.batch.capacity));
  self.batch.data = bench_allocate(self.batch.capacity, 1);
  return self;
}

static const struct argp command = {
    .args_doc = "FILE_OR_FOLDER...",
    .doc = "Times training windows to batches of 224x224 float32, beside croplet's crop alone."};

int bench_preprocess(int argc, char **argv) {
  bench_session session = bench_start(argc, argv, &command, NULL);
  bench_files set = bench_load_jpegs(&session);
  pass self = plan_pass(session.ctx, set);
  const char *const names[] = {"bilinear NHWC", "antialias NCHW", "antialias NCHW auto_ratio"};
  for (int i = 0; i < 3; i++) {
    self.attrs.antialias = i > 0;
    self.attrs.layout = i > 0 ? CROPLET_NCHW : CROPLET_NHWC;
    self.attrs.auto_ratio = i > 1;
    bench_row row = {.name = names[i], .unit = "images", .count = (double)set.count, .baseline = "the crop alone"};
    bench_report(&session, row,
                 bench_compare(&session, (bench_side){run_batches, &self}, (bench_side){run_crops, &self}));
  }
  free(self.items);
  free(self.crop.pixels);
  free(self.batch.data);
  bench_free_files(&set);
  return bench_finish(&session);
}
