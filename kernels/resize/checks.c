#include "resize/checks.h"

#include <inttypes.h>

#include "jpeg/source.h"
#include "resize/stream.h"

croplet_status croplet_check_sides(croplet_context *ctx, const char *what, int32_t height, int32_t width,
                                   int32_t channels) {
  if (height < 1 || width < 1 || channels < 1)
    return CROPLET_REFUSE(ctx, "the %s's height, width and channels must be positive, not %d, %d and %d", what, height,
                          width, channels);
  const int64_t row_samples = (int64_t)width * channels;
  if (height <= CROPLET_MAX_RESIZE_SIDE && row_samples <= CROPLET_MAX_RESIZE_SIDE) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the %s has %d rows of %" PRId64 " samples; the most for either is %d",
                      what, height, row_samples, CROPLET_MAX_RESIZE_SIDE);
}

static croplet_status check_result(croplet_context *ctx, int32_t height, int32_t width, int32_t channels,
                                   const croplet_resize_attrs *attrs) {
  CROPLET_TRY(croplet_check_sides(ctx, "output", height, width, channels));
  CROPLET_TRY(croplet_check_pixel_limit(ctx, "resized image", height, width));
  for (int c = 1; c < 3 && channels != 3; c++)
    if (attrs->mean[c] != attrs->mean[0] || attrs->stddev[c] != attrs->stddev[0] ||
        attrs->pad_value[c] != attrs->pad_value[0])
      return CROPLET_REFUSE(ctx, "mean, stddev and pad_value can differ by channel only for 3 channels, not %d",
                            channels);
  return CROPLET_OK;
}

static croplet_tiling completed(croplet_tiling tiling) {
  tiling.group += !tiling.group;
  tiling.frames += !tiling.frames;
  return tiling;
}

static croplet_status check_tiling(croplet_context *ctx, croplet_tiling tiling, croplet_window written) {
  if (tiling.height < 1 || tiling.width < 1 || tiling.group < 1 || tiling.frames < 1)
    return CROPLET_REFUSE(ctx, "a tiling's height, width, group and frames must be positive, not %d, %d, %d and %d",
                          tiling.height, tiling.width, tiling.group, tiling.frames);
  if (written.height % ((int64_t)tiling.height * tiling.group) ||
      written.width % ((int64_t)tiling.width * tiling.group))
    return CROPLET_REFUSE(ctx,
                          "tiles %d high and %d wide, in squares of %d by %d, do not fill a window %d high and %d wide",
                          tiling.height, tiling.width, tiling.group, tiling.group, written.height, written.width);
  return croplet_check_pixel_limit(ctx, "resized image, with its frames,", (int64_t)written.height * tiling.frames,
                                   written.width);
}

static void set_image_shape(int64_t shape[3], int32_t height, int32_t width, int32_t channels,
                            const croplet_resize_attrs *attrs) {
  const int64_t nhwc[] = {height, width, channels}, nchw[] = {channels, height, width};
  memcpy(shape, attrs->layout == CROPLET_NCHW ? nchw : nhwc, sizeof nhwc);
}

croplet_status croplet_measure_placement(croplet_context *ctx, const croplet_placement *placement, int32_t channels,
                                         const croplet_resize_attrs *attrs, int64_t shape[4], size_t *rank,
                                         size_t *bytes) {
  const croplet_window written = croplet_written_window(placement);
  if (placement->flip != 0 && placement->flip != 1)
    return CROPLET_REFUSE(ctx, "flip must be 0 or 1, not %d", placement->flip);
  CROPLET_TRY(croplet_check_sides(ctx, "resized image", placement->resized_height, placement->resized_width, channels));
  CROPLET_TRY(check_result(ctx, written.height, written.width, channels, attrs));
  if (CROPLET_MIN(written.y, written.x) < -CROPLET_MAX_RESIZE_SIDE ||
      CROPLET_MAX(written.y, written.x) > CROPLET_MAX_RESIZE_SIDE)
    return CROPLET_REFUSE(ctx, "the written window starts at row %d, column %d; neither may be further from 0 than %d",
                          written.y, written.x, CROPLET_MAX_RESIZE_SIDE);
  const croplet_tiling tiling = completed(placement->tiling);
  if (!tiling.height && !tiling.width && tiling.group == 1 && tiling.frames == 1) {
    *rank = 3;
    set_image_shape(shape, written.height, written.width, channels, attrs);
  } else {
    CROPLET_TRY(check_tiling(ctx, tiling, written));
    *rank = tiling.frames > 1 ? 2 : 4;
    shape[0] = (int64_t)(written.height / tiling.height) * (written.width / tiling.width);
    set_image_shape(shape + 1, tiling.height, tiling.width, channels, attrs);
    if (tiling.frames > 1 && __builtin_mul_overflow(shape[1] * shape[2] * shape[3], tiling.frames, &shape[1]))
      shape[1] = INT64_MAX;
  }
  return croplet_check_shape(ctx, "output", shape, *rank, croplet_dtype_size((croplet_dtype)attrs->dtype), bytes);
}

croplet_status croplet_placement_shape(croplet_context *ctx, const croplet_placement *placement, int32_t channels,
                                       const croplet_resize_attrs *attrs, int64_t shape[4], size_t *rank,
                                       size_t *bytes) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, placement);
  CROPLET_REFUSE_NULL(ctx, shape);
  CROPLET_REFUSE_NULL(ctx, rank);
  CROPLET_REFUSE_NULL(ctx, bytes);
  croplet_resize_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &loaded));
  return croplet_measure_placement(ctx, placement, channels, &loaded, shape, rank, bytes);
}

// Makes buffer->needed cover `count` of what it covers now, *stride bytes apart. A stride of 0 becomes `packed`.
static croplet_status repeat(croplet_context *ctx, const char *name, size_t count, size_t packed, size_t *stride,
                             croplet_buffer *buffer) {
  const size_t one = buffer->needed;
  if (!*stride || count < 2) *stride = packed;
  if (*stride < one || *stride % buffer->element_size)
    return CROPLET_REFUSE(ctx, "the output's %s is %zu, but must be at least %zu and a multiple of %zu", name, *stride,
                          one, buffer->element_size);
  if (count && (__builtin_mul_overflow(count, *stride, &buffer->needed) || buffer->needed > PTRDIFF_MAX))
    return CROPLET_REFUSE(ctx, "the output is too large: %zu times its %s of %zu overflows", count, name, *stride);
  buffer->needed = count ? buffer->needed - *stride + one : 0;
  return CROPLET_OK;
}

static croplet_status measure_strides(croplet_context *ctx, croplet_resize_output *output, size_t count,
                                      int32_t channels, const croplet_resize_attrs *attrs, croplet_buffer *buffer) {
  const size_t element_size = croplet_dtype_size((croplet_dtype)attrs->dtype), height = (size_t)output->height;
  const size_t planes = attrs->layout == CROPLET_NCHW ? (size_t)channels : 1;
  const size_t row_bytes = (size_t)output->width * (size_t)channels / planes * element_size;
  *buffer = (croplet_buffer){output->data, output->capacity, element_size, row_bytes};
  CROPLET_TRY(repeat(ctx, "row_stride", height, row_bytes, &output->row_stride, buffer));
  CROPLET_TRY(repeat(ctx, "plane_stride", planes, height * output->row_stride, &output->plane_stride, buffer));
  return repeat(ctx, "image_stride", count, planes * output->plane_stride, &output->image_stride, buffer);
}

croplet_status croplet_check_target(croplet_context *ctx, const croplet_target *target, const croplet_jpeg_info *image,
                                    const croplet_resize_attrs *attrs, croplet_region input) {
  const croplet_placement *placement = &target->placement;
  croplet_window window = placement->window;
  CROPLET_TRY(croplet_fit_window(ctx, image, &window));
  croplet_buffer buffer = {target->data, target->capacity, croplet_dtype_size((croplet_dtype)attrs->dtype), 0};
  CROPLET_TRY(
      croplet_measure_placement(ctx, placement, image->channels, attrs, (int64_t[4]){0}, &(size_t){0}, &buffer.needed));
  if (target->row_stride || target->plane_stride) {
    if (placement->tiling.height) return CROPLET_REFUSE(ctx, "tiles are packed, so their target's strides must be 0");
    const croplet_window written = croplet_written_window(placement);
    croplet_resize_output output = {
        target->data, target->capacity, written.height, written.width, target->row_stride, target->plane_stride, 0};
    CROPLET_TRY(measure_strides(ctx, &output, 1, image->channels, attrs, &buffer));
  }
  return croplet_check_output(ctx, buffer, input);
}

croplet_canvas croplet_canvas_of(const croplet_target *target, int32_t channels, const croplet_resize_attrs *attrs) {
  const croplet_window written = croplet_written_window(&target->placement);
  croplet_canvas canvas = {.height = (size_t)written.height,
                           .width = (size_t)written.width,
                           .planes = attrs->layout == CROPLET_NCHW ? (size_t)channels : 1,
                           .tiling = completed(target->placement.tiling)};
  canvas.pixel_bytes = (size_t)channels / canvas.planes * croplet_dtype_size((croplet_dtype)attrs->dtype);
  canvas.row_stride = target->row_stride && canvas.height > 1 ? target->row_stride : canvas.width * canvas.pixel_bytes;
  canvas.plane_stride = target->plane_stride ? target->plane_stride : canvas.height * canvas.row_stride;
  return canvas;
}

static croplet_status check_fit_gives_size(croplet_context *ctx, const croplet_resize_attrs *attrs) {
  if (croplet_fit_gives_size(attrs)) return CROPLET_OK;
  return CROPLET_REFUSE(ctx,
                        "fit \"%s\"%s gives results whose shape depends on the image, which this call cannot hold; "
                        "start from croplet_fit_image, or in Python use decode_and_fit",
                        croplet_find_attr(croplet_resize_table(), "fit")->choices[attrs->fit],
                        attrs->pad_multiple ? " with pad_multiple" : "");
}

// An item that fails has its image cleared, which for a vast one touches more memory than the limit that refused it. So
// a size that not even a single pixel could be stretched to fails the whole call.
static croplet_status check_tables_can_fit(croplet_context *ctx, int32_t height, int32_t width, int32_t channels,
                                           const croplet_resize_attrs *attrs) {
  enum { LONG_SIDE = 1 << 16 };
  if (attrs->fit != CROPLET_FIT_STRETCH || CROPLET_MAX(height, width) < LONG_SIDE) return CROPLET_OK;
  const croplet_resampling of_a_pixel = {
      {croplet_plain_axis(1, height), 0, height}, {croplet_plain_axis(1, width), 0, width}, .channels = channels};
  croplet_resampler resampler;
  croplet_parts memory = {0};
  croplet_size_resampler(&resampler, ctx->isa, &of_a_pixel, attrs);
  croplet_lay_out_resampler(&resampler, &memory);
  croplet_lay_out_stream(&(croplet_stream){0}, ctx->isa, &resampler, &(croplet_canvas){0}, &memory);
  if (memory.used <= ctx->limits.max_memory_bytes) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_OVER_LIMIT,
                      "a resize to %d by %d needs at least %" PRIu64
                      " bytes of working memory; max_memory_bytes is %" PRIu64,
                      height, width, memory.used, ctx->limits.max_memory_bytes);
}

croplet_status croplet_measure_resize_output(croplet_context *ctx, croplet_resize_output *output, size_t count,
                                             int32_t channels, const croplet_resize_attrs *attrs,
                                             croplet_buffer *buffer) {
  CROPLET_TRY(check_fit_gives_size(ctx, attrs));
  CROPLET_TRY(check_result(ctx, output->height, output->width, channels, attrs));
  CROPLET_TRY(check_tables_can_fit(ctx, output->height, output->width, channels, attrs));
  return measure_strides(ctx, output, count, channels, attrs, buffer);
}

croplet_status croplet_resize_output_size(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                          int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, bytes);
  croplet_resize_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &loaded));
  croplet_buffer buffer = {0};
  croplet_resize_output output = {.height = height, .width = width};
  CROPLET_TRY(croplet_measure_resize_output(ctx, &output, count, channels, &loaded, &buffer));
  *bytes = buffer.needed;
  return CROPLET_OK;
}
