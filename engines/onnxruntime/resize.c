// DecodeCropResize: the files of a batch, end to end in one tensor, to a model's input.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"

enum { CONTENTS, LENGTHS, WINDOWS, FLIPS };
enum { IMAGES, STATUSES, GRIDS, COUNTS };

// The rank of a geometry that is one picture, rather than a number of tiles or patches.
enum { PICTURE_RANK = 3 };

// One file of a batch.
typedef struct {
  const void *bytes;
  size_t size;
  croplet_geometry geometry;  // it has no targets if the file failed before its size was known
  croplet_status status;
} batch_file;

// The decimal that the model's author wrote: as a float, 0.9 of 100 pixels would round down to 89.
static double written_fraction(float fraction) {
  char text[32];
  snprintf(text, sizeof text, "%.7g", fraction);
  return strtod(text, NULL);
}

static bool fit_window(croplet_context *ctx, const op_kernel *kernel, croplet_window window, croplet_geometry *geometry,
                       adapter_error *error) {
  croplet_fit_request request = {window.height,     window.width,    adapter_resized_channels(&kernel->jpeg),
                                 kernel->size[0],   kernel->size[1], kernel->grids,
                                 kernel->grid_count};
  return adapter_check(ctx, croplet_fit_image(ctx, request, &kernel->resize, geometry), error);
}

bool configure_resize(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error) {
  _Static_assert(sizeof(croplet_grid) == 2 * sizeof(int32_t), "a pair is a grid");
  croplet_dtype dtype = dtype_of(kernel->op->outputs[IMAGES]);
  kernel->resize = croplet_resize_with_dtype(croplet_resize_defaults(), dtype);
  croplet_context *ctx = adapter_thread_context(error);
  if (!ctx || !configure_jpeg(info, kernel, error) || !read_pairs(info, "size", 1, kernel->size, &(size_t){0}, error) ||
      !read_pairs(info, "grids", MAX_GRIDS, (int32_t *)kernel->grids, &kernel->grid_count, error) ||
      !read_attrs(info, croplet_resize_table(), &kernel->resize, error) ||
      !read_optional_float(info, "center_fraction", &kernel->has_center_fraction, &kernel->center_fraction, error))
    return false;
  if (kernel->resize.dtype != (int32_t)dtype)
    return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                        "dtype goes by the op: DecodeCropResize, DecodeCropResizeFloat16, DecodeCropResizeBfloat16, "
                        "DecodeCropResizeUint8 or DecodeCropResizeInt8");
  // Fitting an image checks the size along with the other attributes. If any image fits, one of that very size does.
  croplet_window image = {.height = kernel->size[0] > 0 ? kernel->size[0] : 1,
                          .width = kernel->size[1] > 0 ? kernel->size[1] : 1};
  return adapter_check(ctx, croplet_context_set_limits(ctx, kernel->limits), error) &&
         fit_window(ctx, kernel, image, &kernel->example, error) &&
         (!kernel->has_center_fraction ||
          adapter_check(ctx, croplet_center_window(ctx, 1, 1, kernel->center_fraction, &image), error));
}

static bool count_files(const kernel_run *run, int64_t *count, adapter_error *error) {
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

static bool split_contents(const kernel_run *run, batch_file *files, size_t count, adapter_error *error) {
  const adapter_tensor *contents = &run->inputs[CONTENTS];
  const int64_t *lengths = run->has_input[LENGTHS] ? run->inputs[LENGTHS].data : contents->shape;
  size_t used = 0;
  for (size_t i = 0; i < count; used += files[i++].size) {
    if (lengths[i] < 0 || (uint64_t)lengths[i] > contents->bytes - used)
      return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                          "lengths[%zu] is %" PRId64 ", but contents has %zu bytes left", i, lengths[i],
                          contents->bytes - used);
    files[i].bytes = contents->bytes ? (const char *)contents->data + used : "";
    files[i].size = (size_t)lengths[i];
  }
  return used == contents->bytes ||
         adapter_fail(error, CROPLET_INVALID_ARGUMENT, "lengths add up to %zu, but contents has %zu bytes", used,
                      contents->bytes);
}

static bool choose_window(const kernel_run *run, size_t index, const batch_file *file, croplet_window *window,
                          adapter_error *error) {
  const op_kernel *kernel = run->kernel;
  croplet_context *ctx = run->ctx;
  croplet_jpeg_info info;
  if (!adapter_check(ctx, croplet_read_jpeg_info(ctx, file->bytes, file->size, &kernel->jpeg, &info), error))
    return false;
  if (kernel->has_center_fraction)
    return adapter_check(
        ctx, croplet_center_window(ctx, info.height, info.width, written_fraction(kernel->center_fraction), window),
        error);
  *window = CROPLET_WHOLE_IMAGE;
  if (run->has_input[WINDOWS]) {
    const int32_t *values = (const int32_t *)run->inputs[WINDOWS].data + 4 * index;
    if (!adapter_make_window(values[0], values[1], values[2], values[3], window, error)) return false;
  }
  return adapter_check(ctx, croplet_resolve_window(ctx, &info, window), error);
}

// Sets the file's geometry from its header.
static bool plan_file(const kernel_run *run, size_t index, batch_file *file, adapter_error *error) {
  croplet_window window;
  croplet_geometry geometry;
  if (!choose_window(run, index, file, &window, error) || !fit_window(run->ctx, run->kernel, window, &geometry, error))
    return false;
  for (size_t i = 0; i < geometry.target_count; i++) {
    geometry.targets[i].placement.window = window;
    geometry.targets[i].placement.flip = run->has_input[FLIPS] && ((const uint8_t *)run->inputs[FLIPS].data)[index];
  }
  file->geometry = geometry;
  return true;
}

static bool fail_item(size_t index, croplet_status status, const char *message, adapter_error *error) {
  return adapter_fail(error, status, "item %zu: %s", index, message);
}

// Pictures are stacked, so they need one shape. A file that has none yet takes that of the others.
static bool match_shapes(const op_kernel *kernel, batch_file *files, size_t count, adapter_error *error) {
  size_t first = 0;
  while (first < count && files[first].status != CROPLET_OK) first++;
  const croplet_geometry *model = first < count ? &files[first].geometry : &kernel->example;
  for (size_t i = 0; i < count; i++) {
    croplet_geometry *geometry = &files[i].geometry;
    if (files[i].status != CROPLET_OK) {
      *geometry = *model;
      geometry->target_count = 0;
    } else if (memcmp(geometry->shape, model->shape, PICTURE_RANK * sizeof *model->shape) != 0) {
      return adapter_fail(
          error, CROPLET_INVALID_ARGUMENT,
          "item %zu gives the shape %s and item %zu gives %s; give the node a fixed size, or run one file at a time",
          first, croplet_describe_shape(model->shape, PICTURE_RANK).text, i,
          croplet_describe_shape(geometry->shape, PICTURE_RANK).text);
    }
  }
  return true;
}

// The places that a file takes along the first axis of the images.
static int64_t places_of(const croplet_geometry *geometry) {
  return geometry->rank == PICTURE_RANK ? 1 : geometry->shape[0];
}

static bool allocate_images(const kernel_run *run, batch_file *files, size_t count, void **images,
                            adapter_error *error) {
  const croplet_geometry *model = &run->kernel->example;
  bool pictures = model->rank == PICTURE_RANK;
  if (pictures && !match_shapes(run->kernel, files, count, error)) return false;
  if (pictures && count) model = &files->geometry;
  int64_t shape[4];
  memcpy(shape + pictures, model->shape, model->rank * sizeof *shape);
  shape[0] = 0;
  for (size_t i = 0; i < count; i++) shape[0] += places_of(&files[i].geometry);
  return allocate_output(run, IMAGES, shape, model->rank + pictures, images, error);
}

// Returns false, with the first failure, if any file fails. Those that do leave zeros.
static bool decode_files(const kernel_run *run, batch_file *files, size_t count, croplet_place_item *items,
                         char *images, adapter_error *error) {
  size_t item_count = 0, offset = 0;
  for (size_t i = 0; i < count; offset += files[i++].geometry.bytes) {
    croplet_geometry *geometry = &files[i].geometry;
    if (files[i].status != CROPLET_OK) continue;
    croplet_set_geometry_output(geometry, images + offset);
    items[item_count++] = (croplet_place_item){.bytes = files[i].bytes,
                                               .size = files[i].size,
                                               .targets = geometry->targets,
                                               .target_count = geometry->target_count};
  }
  croplet_decode_and_place(run->ctx, items, item_count, &run->kernel->jpeg, &run->kernel->resize);
  bool all_decoded = true;
  offset = 0;
  for (size_t i = 0; i < count; offset += files[i++].geometry.bytes) {
    const croplet_place_item *item = files[i].status == CROPLET_OK ? items++ : NULL;
    if (item) files[i].status = item->status;
    if (item && item->status != CROPLET_OK && all_decoded)
      all_decoded = fail_item(i, item->status, item->message, error);
    if (files[i].status != CROPLET_OK && files[i].geometry.bytes) memset(images + offset, 0, files[i].geometry.bytes);
  }
  return all_decoded;
}

// *data is NULL if the node does not take this output, which has `width` numbers for each file.
static bool allocate_list(const kernel_run *run, size_t index, int64_t count, int64_t width, void **data,
                          adapter_error *error) {
  *data = NULL;
  return run->output_count <= index ||
         allocate_output(run, index, (int64_t[]){count, width}, width > 1 ? 2 : 1, data, error);
}

static bool resize_files(const kernel_run *run, batch_file *files, croplet_place_item *items, int64_t count,
                         adapter_error *error) {
  void *images, *statuses, *grids, *counts;
  if (!split_contents(run, files, count, error) || !allocate_list(run, STATUSES, count, 1, &statuses, error) ||
      !allocate_list(run, GRIDS, count, 3, &grids, error) || !allocate_list(run, COUNTS, count, 1, &counts, error))
    return false;
  for (int64_t i = 0; i < count; i++) {
    adapter_error fault;
    if (plan_file(run, i, &files[i], &fault)) continue;
    if (!statuses) return fail_item(i, fault.status, fault.message, error);
    files[i].status = fault.status;
  }
  if (!allocate_images(run, files, count, &images, error) ||
      (!decode_files(run, files, count, items, images, error) && !statuses))
    return false;
  for (int64_t i = 0; i < count; i++) {
    const croplet_geometry *geometry = &files[i].geometry;
    const int64_t grid[] = {1, geometry->grid.rows, geometry->grid.columns};  // one frame, as in Qwen's image_grid_thw
    if (statuses) ((int32_t *)statuses)[i] = (int32_t)files[i].status;
    if (grids) memcpy((int64_t *)grids + 3 * i, grid, sizeof grid);
    if (counts) ((int64_t *)counts)[i] = places_of(geometry);
  }
  return true;
}

bool run_resize(kernel_run *run, adapter_error *error) {
  int64_t count;
  if (!count_files(run, &count, error)) return false;
  batch_file *files = calloc(count ? count : 1, sizeof *files);
  croplet_place_item *items = calloc(count ? count : 1, sizeof *items);
  bool resized = files && items
                     ? resize_files(run, files, items, count, error)
                     : adapter_fail(error, CROPLET_OUT_OF_MEMORY, "no memory for a batch of %" PRId64, count);
  free(files);
  free(items);
  return resized;
}
