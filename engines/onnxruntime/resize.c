// DecodeCropResize: the files of a batch, end to end in one tensor, to a model's input.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ops.h"

enum { CONTENTS, LENGTHS, WINDOWS, FLIPS };
enum { IMAGES, STATUSES };

// The decimal that the model's author wrote: as a float, 0.9 of 100 pixels would round down to 89.
static double written_fraction(float fraction) {
  char text[32];
  snprintf(text, sizeof text, "%.7g", fraction);
  return strtod(text, NULL);
}

bool configure_resize(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error) {
  ONNXTensorElementDataType type = kernel->op->outputs[IMAGES];
  croplet_dtype dtype = type == FLOAT ? CROPLET_FLOAT32 : type == FLOAT16 ? CROPLET_FLOAT16 : CROPLET_UINT8;
  kernel->resize = croplet_resize_with_dtype(croplet_resize_defaults(), dtype);
  croplet_context *ctx = adapter_thread_context(error);
  if (!ctx || !configure_jpeg(info, kernel, error) || !read_integer_pair(info, "size", kernel->size, error) ||
      !read_attrs(info, croplet_resize_table(), &kernel->resize, error) ||
      !read_optional_float(info, "center_fraction", &kernel->has_center_fraction, &kernel->center_fraction, error))
    return false;
  if (kernel->resize.dtype != (int32_t)dtype)
    return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                        "dtype goes by the op: DecodeCropResize, DecodeCropResizeFloat16 or DecodeCropResizeUint8");
  croplet_window window;
  croplet_resize_output output;
  int64_t shape[4];
  // Planning an empty batch checks the size along with the other attributes.
  return adapter_check(ctx, croplet_context_set_limits(ctx, kernel->limits), error) &&
         adapter_plan_resize(ctx, 0, kernel->size, adapter_resized_channels(&kernel->jpeg), &kernel->resize, &output,
                             shape, error) &&
         (!kernel->has_center_fraction ||
          adapter_check(ctx, croplet_center_window(ctx, 1, 1, kernel->center_fraction, &window), error));
}

static bool count_items(const kernel_run *run, int64_t *count, adapter_error *error) {
  const adapter_tensor *inputs = run->inputs;
  const bool *has = run->has_input;
  if (!expect_contents(run, error) ||
      (has[LENGTHS] && !adapter_expect_shape(&inputs[LENGTHS], "lengths", (int64_t[]){-1}, 1, "[batch]", error)))
    return false;
  *count = has[LENGTHS] ? inputs[LENGTHS].shape[0] : 1;
  if (has[WINDOWS] && run->kernel->has_center_fraction)
    return adapter_fail(error, CROPLET_INVALID_ARGUMENT, "a node takes crop_windows or center_fraction, not both");
  return (!has[WINDOWS] ||
          adapter_expect_shape(&inputs[WINDOWS], "crop_windows", (int64_t[]){*count, 4}, 2, "[batch, 4]", error)) &&
         (!has[FLIPS] || adapter_expect_shape(&inputs[FLIPS], "flips", count, 1, "[batch]", error));
}

static bool split_contents(const kernel_run *run, croplet_resize_item *items, size_t count, adapter_error *error) {
  const adapter_tensor *contents = &run->inputs[CONTENTS];
  const int64_t *lengths = run->has_input[LENGTHS] ? run->inputs[LENGTHS].data : contents->shape;
  size_t used = 0;
  for (size_t i = 0; i < count; used += items[i++].size) {
    if (lengths[i] < 0 || (uint64_t)lengths[i] > contents->bytes - used)
      return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                          "lengths[%zu] is %" PRId64 ", but contents has %zu bytes left", i, lengths[i],
                          contents->bytes - used);
    items[i].bytes = contents->bytes ? (const char *)contents->data + used : "";
    items[i].size = (size_t)lengths[i];
  }
  return used == contents->bytes ||
         adapter_fail(error, CROPLET_INVALID_ARGUMENT, "lengths add up to %zu, but contents has %zu bytes", used,
                      contents->bytes);
}

// Where this finds fault with a window or a file, it leaves one that makes the library fail the item for that reason.
static void choose_window(const kernel_run *run, size_t index, croplet_resize_item *item) {
  const op_kernel *kernel = run->kernel;
  croplet_jpeg_info info;
  if (run->has_input[WINDOWS]) {
    const int32_t *values = (const int32_t *)run->inputs[WINDOWS].data + 4 * index;
    adapter_make_window(values[0], values[1], values[2], values[3], &item->window, &(adapter_error){0});
  } else if (!kernel->has_center_fraction) {
    item->window = CROPLET_WHOLE_IMAGE;
  } else if (croplet_read_jpeg_info(run->ctx, item->bytes, item->size, &kernel->jpeg, &info) == CROPLET_OK) {
    croplet_center_window(run->ctx, info.height, info.width, written_fraction(kernel->center_fraction), &item->window);
  }
}

static bool resize_items(const kernel_run *run, croplet_resize_item *items, int64_t count, adapter_error *error) {
  const op_kernel *kernel = run->kernel;
  croplet_resize_output output;
  int64_t shape[4];
  void *statuses = NULL;
  if (!split_contents(run, items, count, error) ||
      !adapter_plan_resize(run->ctx, count, kernel->size, adapter_resized_channels(&kernel->jpeg), &kernel->resize,
                           &output, shape, error) ||
      !allocate_output(run, IMAGES, shape, 4, &output.data, error) ||
      (run->output_count > STATUSES && !allocate_output(run, STATUSES, &count, 1, &statuses, error)))
    return false;
  for (int64_t i = 0; i < count; i++) {
    choose_window(run, i, &items[i]);
    items[i].flip = run->has_input[FLIPS] && ((const uint8_t *)run->inputs[FLIPS].data)[i];
  }
  croplet_status status = croplet_decode_crop_resize(run->ctx, items, count, &kernel->jpeg, &kernel->resize, output);
  if (!statuses) return adapter_check(run->ctx, status, error);
  for (int64_t i = 0; i < count; i++) ((int32_t *)statuses)[i] = (int32_t)items[i].status;
  return true;
}

bool run_resize(kernel_run *run, adapter_error *error) {
  int64_t count;
  if (!count_items(run, &count, error)) return false;
  croplet_resize_item *items = calloc(count ? count : 1, sizeof *items);
  if (!items) return adapter_fail(error, CROPLET_OUT_OF_MEMORY, "no memory for a batch of %" PRId64, count);
  bool resized = resize_items(run, items, count, error);
  free(items);
  return resized;
}
