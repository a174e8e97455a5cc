// The arguments of a glimpse call, in buffers of exactly the size needed that touch a guard page.
#ifndef CROPLET_TESTS_GLIMPSE_SCENE_H
#define CROPLET_TESTS_GLIMPSE_SCENE_H

#include "jpeg/workspace.h"
#include "support/operator.h"

enum { UNWRITTEN = 0xA5 };

typedef struct {
  croplet_glimpse_input input;
  croplet_glimpse_request request;
  croplet_glimpse_output output;
  float *offsets;
  guarded images, glimpses;
} scene;

typedef struct {
  int64_t batch, height, width, channels, glimpse_height, glimpse_width;
  croplet_dtype dtype;
  size_t input_gap, output_gap;  // elements between rows
  bool guard_start;              // rather than the end
} scene_shape;

static inline size_t span_of(int64_t rows, size_t row_bytes, size_t row_stride) {
  return rows && row_bytes ? (rows - 1) * row_stride + row_bytes : 0;
}

// Pixels and offsets start as zeros.
static inline scene make_scene(scene_shape shape) {
  size_t element = croplet_dtype_size(shape.dtype), pixel = shape.channels * element;
  size_t input_stride = shape.width * pixel + shape.input_gap * element;
  size_t output_stride = shape.glimpse_width * pixel + shape.output_gap * element;
  size_t size = span_of(shape.batch * shape.height, shape.width * pixel, input_stride);
  size_t capacity = span_of(shape.batch * shape.glimpse_height, shape.glimpse_width * pixel, output_stride);
  scene s = {.offsets = calloc(2 * shape.batch + 1, sizeof(float)),
             .images = guard(size, !shape.guard_start),
             .glimpses = guard(capacity, !shape.guard_start)};
  s.input = (croplet_glimpse_input){s.images.bytes, size,           input_stride, shape.batch, shape.height,
                                    shape.width,    shape.channels, shape.dtype,  NULL};
  s.request = (croplet_glimpse_request){shape.glimpse_height, shape.glimpse_width, s.offsets, shape.batch, 0};
  s.output = (croplet_glimpse_output){s.glimpses.bytes, capacity, output_stride};
  return s;
}

static inline void free_scene(scene *s) {
  unguard(s->images);
  unguard(s->glimpses);
  free(s->offsets);
}

// `row` counts through the whole batch, and `i` counts elements.
static inline float read_element(const scene *s, const uint8_t *pixels, size_t stride, int64_t row, int64_t i) {
  return s->input.dtype == CROPLET_UINT8 ? (float)pixels[row * stride + i]
                                         : ((const float *)(pixels + row * stride))[i];
}
static inline float image_at(const scene *s, int64_t row, int64_t i) {
  return read_element(s, s->images.bytes, s->input.row_stride, row, i);
}
static inline float glimpse_at(const scene *s, int64_t row, int64_t i) {
  return read_element(s, s->glimpses.bytes, s->output.row_stride, row, i);
}

static inline void set_image(scene *s, int64_t row, int64_t i, float value) {
  uint8_t *line = s->images.bytes + row * s->input.row_stride;
  if (s->input.dtype == CROPLET_UINT8)
    line[i] = (uint8_t)value;
  else
    ((float *)line)[i] = value;
}

static inline void fill_images(scene *s, double low, double high) {
  for (int64_t row = 0; row < s->input.batch * s->input.height; row++)
    for (int64_t i = 0; i < s->input.width * s->input.channels; i++) set_image(s, row, i, between(low, high));
}

// With these, version 2's offsets are each glimpse's top left corner in pixels.
static inline croplet_glimpse_attrs corner_attrs(croplet_noise noise, uint64_t seed) {
  croplet_glimpse_attrs attrs =
      croplet_glimpse_with_normalized(croplet_glimpse_with_centered(croplet_glimpse_defaults(), false), false);
  return croplet_glimpse_with_seed(croplet_glimpse_with_noise(attrs, noise), seed);
}

static inline void run_scene(scene *s, croplet_glimpse_attrs attrs) {
  memset(s->output.pixels, UNWRITTEN, s->output.capacity);
  REQUIRE_OK(croplet_extract_glimpse_v2(ctx, &s->input, &s->request, &attrs, &s->output));
}

// For free().
static inline void *copy_glimpses(const scene *s) {
  return memcpy(malloc(s->output.capacity + 1), s->output.pixels, s->output.capacity);
}

#endif
