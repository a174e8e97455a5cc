// The stages of a glimpse: check the arguments, place it on its image, measure the image if noise will show, paint.
#ifndef CROPLET_GLIMPSE_GLIMPSE_H
#define CROPLET_GLIMPSE_GLIMPSE_H

#include <croplet/glimpse.h>

#include "core/tensor.h"

typedef enum { CROPLET_GLIMPSE_V1, CROPLET_GLIMPSE_V2 } croplet_glimpse_version;

// The shape of each image of a batch, or of each glimpse.
typedef struct {
  size_t height, width, channels;
  size_t element_size;  // 1 for uint8, 4 for float32
  size_t row_bytes, row_stride;
} croplet_raster;

// A checked call. Its output is not empty unless `count` is 0.
typedef struct {
  croplet_glimpse_version version;
  croplet_glimpse_attrs attrs;
  croplet_raster image, glimpse;
  const uint8_t *images;
  uint8_t *glimpses;
  const float *offsets;
  size_t count;
} croplet_glimpse_call;

CROPLET_INLINE uint8_t *croplet_glimpse_pixels(const croplet_glimpse_call *call, size_t index) {
  return call->glimpses + index * call->glimpse.height * call->glimpse.row_stride;
}

// Checks a call's arguments, and fills in all of `call` but its version and attrs. For glimpses of a JPEG file, `file`
// is the memory that it takes up and `input` gives only a shape. Otherwise `file` is NULL.
croplet_status croplet_check_glimpse_item(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_region *file, const croplet_glimpse_request *request,
                                          const croplet_glimpse_output *output, croplet_glimpse_call *call);

// The rectangle that a glimpse and its image share, in pixels. All zeros if there is none.
typedef struct {
  size_t image_y, image_x, glimpse_y, glimpse_x, height, width;
} croplet_overlap;

CROPLET_INLINE bool croplet_glimpse_is_inside(const croplet_raster *glimpse, const croplet_overlap *overlap) {
  return overlap->height == glimpse->height && overlap->width == glimpse->width;
}

CROPLET_INLINE bool croplet_glimpse_shows_noise(const croplet_glimpse_call *call, const croplet_overlap *overlap) {
  return call->attrs.noise != CROPLET_NOISE_ZERO && !croplet_glimpse_is_inside(&call->glimpse, overlap);
}

// The most floats in a vector of any instruction set.
enum { CROPLET_MAX_VECTOR_FLOATS = CROPLET_ALIGNMENT / sizeof(float) };

// One image's noise. Element i of a row is centre[c] + scale[c] * r, clamped to low[c]..high[c], where c is i % period
// and r is standard Gaussian, or uniform from -1 to 1. The tables repeat for one more vector.
typedef struct {
  croplet_noise kind;
  size_t period;
  float *centre, *scale, *low, *high;
} croplet_noise_model;

// Reads the whole image. The tables are in CROPLET_SCRATCH_OP_TABLES, and the same bits on every instruction set.
typedef croplet_status croplet_measure_fn(croplet_context *ctx, const croplet_raster *image, const uint8_t *pixels,
                                          croplet_noise_model *model);
CROPLET_PER_ISA(croplet_measure_fn, croplet_measure_range);
CROPLET_PER_ISA(croplet_measure_fn, croplet_measure_moments);

CROPLET_INLINE croplet_status croplet_measure_image(croplet_context *ctx, const croplet_glimpse_call *call,
                                                    const uint8_t *pixels, croplet_noise_model *model) {
  if (call->attrs.noise == CROPLET_NOISE_UNIFORM)
    return CROPLET_SELECT(ctx->isa, croplet_measure_range)(ctx, &call->image, pixels, model);
  return CROPLET_SELECT(ctx->isa, croplet_measure_moments)(ctx, &call->image, pixels, model);
}

// Writes the glimpses from `begin` on while they lie wholly inside their images. Returns the first that does not, or
// `end`.
typedef size_t croplet_copy_inside_fn(const croplet_glimpse_call *call, size_t begin, size_t end);
CROPLET_PER_ISA(croplet_copy_inside_fn, croplet_copy_inside);

// Writes one glimpse: the overlap from `from`, which points at its first pixel, and padding around it. That is zeros
// if `model` is NULL, and otherwise depends only on the model, the key and the overlap.
typedef void croplet_paint_fn(const croplet_raster *glimpse, uint8_t *pixels, const croplet_overlap *overlap,
                              const uint8_t *from, size_t from_stride, const croplet_noise_model *model, uint64_t key);
CROPLET_PER_ISA(croplet_paint_fn, croplet_paint_glimpse);

// Replaces a seed of 0 with a fresh one.
croplet_status croplet_draw_seed(croplet_context *ctx, uint64_t *seed);

// The key of one glimpse's noise. Keys of nearby seeds and streams are unrelated.
uint64_t croplet_noise_key(uint64_t seed, uint64_t stream);

#endif
