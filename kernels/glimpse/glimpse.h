// The stages of a glimpse: check the arguments, place it on its image, measure the image if noise will show, paint,
// and for a retina pool.
#ifndef CROPLET_GLIMPSE_GLIMPSE_H
#define CROPLET_GLIMPSE_GLIMPSE_H

#include <croplet/glimpse.h>

#include "core/tensor.h"
#include "glimpse/raster.h"

typedef enum { CROPLET_GLIMPSE_V1, CROPLET_GLIMPSE_V2 } croplet_glimpse_version;

// A checked call. Its output is not empty unless `count` is 0.
typedef struct {
  croplet_glimpse_version version;
  croplet_glimpse_attrs attrs;
  croplet_raster image, glimpse;
  ptrdiff_t image_stride;
  size_t glimpse_stride;
  const uint8_t *images;
  uint8_t *glimpses;
  const float *offsets;
  size_t count;              // of offsets
  size_t per_image, scales;  // at least 1
  bool row_for_row;          // there is one scale, and images and glimpses are both interleaved
} croplet_glimpse_call;

// The image that offset `index` refers to. Most calls are spared the division.
CROPLET_INLINE const uint8_t *croplet_image_pixels(const croplet_glimpse_call *call, size_t index) {
  if (CROPLET_UNLIKELY(call->per_image > 1)) index /= call->per_image;
  return call->images + (ptrdiff_t)index * call->image_stride;
}

// The first scale of the glimpse at offset `index`.
CROPLET_INLINE uint8_t *croplet_glimpse_pixels(const croplet_glimpse_call *call, size_t index) {
  return call->glimpses + index * call->scales * call->glimpse_stride;
}

CROPLET_INLINE size_t croplet_last_field_bytes(const croplet_glimpse_call *call) {
  return call->glimpse.height * call->glimpse.row_bytes << 2 * (call->scales - 1);
}

// Checks a call's arguments, and fills in all of `call` but its version and attrs. For glimpses of a JPEG file, `file`
// is the memory that it takes up and `input` gives only a shape. Otherwise `file` is NULL.
croplet_status croplet_check_glimpse_item(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_region *file, const croplet_glimpse_request *request,
                                          const croplet_glimpse_output *output, croplet_glimpse_call *call);

// A scale's *field* is the window of the image that it shows: the glimpse's height and width, doubled `scale` times.
// An overlap is the rectangle that a field and its image share, in pixels. All zeros if there is none.
typedef struct {
  size_t image_y, image_x, field_y, field_x, height, width;
} croplet_overlap;

CROPLET_INLINE bool croplet_field_is_inside(const croplet_raster *glimpse, size_t scale,
                                            const croplet_overlap *overlap) {
  return overlap->height == glimpse->height << scale && overlap->width == glimpse->width << scale;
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

// Writes the glimpses of a call with one scale from `begin` on, while they lie wholly inside their images. Returns the
// first that does not, or `end`. The glimpses must be no larger than the images.
typedef size_t croplet_copy_inside_fn(const croplet_glimpse_call *call, size_t begin, size_t end);
CROPLET_PER_ISA(croplet_copy_inside_fn, croplet_copy_inside);

// Copies `height` by `width` pixels, at least one, between rasters of the same channels and type and of any strides.
typedef void croplet_copy_pixels_fn(const croplet_raster *target, uint8_t *to, const croplet_raster *source,
                                    const uint8_t *from, size_t height, size_t width);
CROPLET_PER_ISA(croplet_copy_pixels_fn, croplet_copy_pixels);

// Writes an interleaved field: the overlap from `from`, which points at its first pixel, and padding around it. That is
// zeros if `model` is NULL, and otherwise depends only on the model, the key and the overlap. If `from` is NULL, the
// overlap is left unspecified for the caller to fill.
typedef void croplet_paint_fn(const croplet_raster *field, uint8_t *pixels, const croplet_overlap *overlap,
                              const uint8_t *from, ptrdiff_t from_stride, const croplet_noise_model *model,
                              uint64_t key);
CROPLET_PER_ISA(croplet_paint_fn, croplet_paint_field);

// Writes a glimpse in which each pixel is the mean of a square of its field, 2^scale on a side. The field is zeros but
// for the overlap, whose first pixel is at `from` in an interleaved or planar source. `work` has croplet_pool_bytes.
typedef void croplet_pool_fn(const croplet_raster *glimpse, uint8_t *to, size_t scale, const croplet_overlap *overlap,
                             const croplet_raster *source, const uint8_t *from, void *work);
CROPLET_PER_ISA(croplet_pool_fn, croplet_pool_field);

// Pooling sums as many of the glimpse's rows at a time as fit in this many floats, and at least one.
enum { CROPLET_POOL_FLOATS = 4096 };

// There is room for the sums and for as many bytes of finished elements, each with a margin of two vectors.
CROPLET_INLINE size_t croplet_pool_bytes(const croplet_raster *glimpse, size_t scale) {
  size_t floats = CROPLET_MAX((glimpse->width << scale) * glimpse->channels, CROPLET_POOL_FLOATS);
  return 2 * (CROPLET_ROUND_UP(floats * sizeof(float), CROPLET_ALIGNMENT) + 2 * CROPLET_ALIGNMENT);
}

// The part of an image that is in memory, and what pads its glimpses.
typedef struct {
  const croplet_raster *raster;
  const uint8_t *pixels;
  size_t top, left;                  // the place of `pixels` in the whole image
  const croplet_noise_model *model;  // NULL for zeros
} croplet_glimpse_source;

// Writes every scale of the glimpse at offset `index`, in any layout. It uses CROPLET_SCRATCH_OP_ROWS.
croplet_status croplet_write_glimpse(croplet_context *ctx, const croplet_glimpse_call *call, size_t index,
                                     const croplet_glimpse_source *source, uint64_t key);

// Replaces a seed of 0 with a fresh one.
croplet_status croplet_draw_seed(croplet_context *ctx, uint64_t *seed);

// The key of one glimpse's noise. Keys of nearby seeds and streams are unrelated.
uint64_t croplet_noise_key(uint64_t seed, uint64_t stream);

#endif
