// The calls on images that are already in memory.
#include "resize/checks.h"
#include "resize/fit.h"
#include "resize/job.h"

// Loads the attrs, and sets *memory to what the call will read.
static croplet_status check_input(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *given,
                                  croplet_resize_attrs *attrs, croplet_buffer *memory) {
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), given, attrs));
  CROPLET_TRY(croplet_check_image_dtype(ctx, input.dtype));
  if (attrs->match != CROPLET_MATCH_TENSORFLOW && input.dtype != CROPLET_UINT8)
    return CROPLET_REFUSE(ctx, "match \"%s\" takes uint8 images, not float32",
                          croplet_find_attr(croplet_resize_table(), "match")->choices[attrs->match]);
  CROPLET_TRY(croplet_check_sides(ctx, "input", input.height, input.width, input.channels));
  *memory = (croplet_buffer){input.data, input.size, croplet_dtype_size((croplet_dtype)input.dtype), 0};
  const int64_t shape[] = {(int64_t)input.count, input.height, input.width, input.channels};
  return croplet_check_shape(ctx, "input", shape, 4, memory->element_size, &memory->needed);
}

// The job has its attrs, its targets and its image_stride.
static croplet_status run(croplet_context *ctx, croplet_resize_input input, croplet_buffer memory,
                          croplet_resize_job job) {
  const croplet_jpeg_info image = {.height = input.height, .width = input.width, .channels = input.channels};
  for (size_t i = 0; i < job.target_count; i++)
    CROPLET_TRY(
        croplet_check_target(ctx, &job.targets[i], &image, job.attrs, croplet_region_at(input.data, memory.needed)));
  job.height = input.height;
  job.width = input.width;
  job.channels = input.channels;
  job.is_float = input.dtype == CROPLET_FLOAT32;
  job.from_planes = job.attrs->input_layout == CROPLET_NCHW && input.channels > 1;
  job.vertical = job.horizontal = (croplet_reduction){.factor = 1};
  job.images = input.count;
  CROPLET_TRY(croplet_plan_job(ctx, &job, 0));

  const uint8_t *data = input.data;
  const size_t pixel_bytes = memory.element_size * (job.from_planes ? 1 : input.channels),
               row_bytes = input.width * pixel_bytes;
  const croplet_stored_images images = {.first = data + job.reach.y * row_bytes + job.reach.x * pixel_bytes,
                                        .row_bytes = row_bytes,
                                        .plane_bytes = input.height * row_bytes,
                                        .image_bytes = memory.needed / input.count,
                                        .end = data + memory.needed};
  return croplet_feed_from_memory(ctx, &job, images);
}

static croplet_status resize(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *given,
                             croplet_resize_output output) {
  croplet_resize_attrs attrs;
  croplet_buffer from = {0}, to = {0};
  CROPLET_TRY(check_input(ctx, input, given, &attrs, &from));
  CROPLET_TRY(croplet_measure_resize_output(ctx, &output, input.count, input.channels, &attrs, &to));
  CROPLET_TRY(croplet_check_buffers(ctx, from, to));
  if (!input.count) return CROPLET_OK;
  croplet_target target;
  CROPLET_TRY(
      croplet_fit_into_output(ctx, (croplet_window){0, 0, input.height, input.width}, &attrs, &output, 0, &target));
  return run(ctx, input, from, (croplet_resize_job){&attrs, &target, 1, .image_stride = output.image_stride});
}

croplet_status croplet_resize(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *attrs,
                              croplet_resize_output output) {
  CROPLET_TRY(croplet_begin_call(ctx));
  return croplet_end_call(ctx, resize(ctx, input, attrs, output));
}

static croplet_status place(croplet_context *ctx, croplet_resize_input input, const croplet_target *targets,
                            size_t target_count, const croplet_resize_attrs *given) {
  croplet_resize_attrs attrs;
  croplet_buffer from = {0};
  if (input.count != 1) return CROPLET_REFUSE(ctx, "the input's count must be 1, not %zu", input.count);
  CROPLET_TRY(check_input(ctx, input, given, &attrs, &from));
  CROPLET_TRY(croplet_check_buffer(ctx, "input", from));
  if (!target_count) return CROPLET_OK;
  CROPLET_REFUSE_NULL(ctx, targets);
  return run(ctx, input, from, (croplet_resize_job){.attrs = &attrs, .targets = targets, .target_count = target_count});
}

croplet_status croplet_place(croplet_context *ctx, croplet_resize_input input, const croplet_target *targets,
                             size_t target_count, const croplet_resize_attrs *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  return croplet_end_call(ctx, place(ctx, input, targets, target_count, attrs));
}
