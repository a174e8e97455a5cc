// The public JPEG calls: their argument checks, and the batch forms.
#include <stdlib.h>

#include "core/parallel.h"
#include "jpeg/decode.h"
#include "jpeg/opened.h"
#include "jpeg/regions.h"

static croplet_status fail_null(croplet_context *ctx, const char *name) {
  croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s is null", name);
  return CROPLET_INVALID_ARGUMENT;
}

// A call's file: bytes to read, or an opened one.
typedef struct {
  bool is_opened;
  const croplet_opened_jpeg *opened;
  const void *bytes;
  size_t size;
} input;

// An opened file has its own header. Another's is read into `room`.
static croplet_status get_header(croplet_context *ctx, input file, croplet_jpeg_header *room,
                                 const croplet_jpeg_header **header) {
  *header = file.opened ? &file.opened->header : room;
  if (!file.is_opened) return croplet_read_jpeg_header(ctx, file.bytes, file.size, room);
  return file.opened ? croplet_check_pixel_limit(ctx, &file.opened->header.frame) : fail_null(ctx, "opened");
}

static croplet_status read_info(croplet_context *ctx, input file, const croplet_jpeg_attrs *given,
                                croplet_jpeg_info *info) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!info) return fail_null(ctx, "info");
  croplet_jpeg_attrs attrs;
  croplet_jpeg_header room;
  const croplet_jpeg_header *header;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), given, &attrs));
  CROPLET_TRY(get_header(ctx, file, &room, &header));
  return croplet_describe_jpeg(ctx, header, &attrs, info);
}

croplet_status croplet_read_jpeg_info(croplet_context *ctx, const void *bytes, size_t size,
                                      const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info) {
  return read_info(ctx, (input){.bytes = bytes, .size = size}, attrs, info);
}

croplet_status croplet_read_opened_jpeg_info(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                             const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info) {
  return read_info(ctx, (input){.is_opened = true, .opened = opened}, attrs, info);
}

croplet_status croplet_resolve_window(croplet_context *ctx, const croplet_jpeg_info *info, croplet_window *window) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!info || !window) return fail_null(ctx, info ? "window" : "info");
  return croplet_fit_window(ctx, info, window);
}

// Spare capacity may overlap a file, so an output that seems to is measured exactly.
static croplet_status check_apart(croplet_context *ctx, const croplet_jpeg_header *header, croplet_regions batch_files,
                                  croplet_window window, const croplet_jpeg_attrs *attrs, croplet_image *image) {
  croplet_region own_file = croplet_region_at(header->bytes, header->size);
  croplet_regions files = batch_files.count ? batch_files : (croplet_regions){&own_file, 1};
  if (!croplet_regions_overlap(files, croplet_region_at(image->pixels, image->capacity))) return CROPLET_OK;
  croplet_plan plan;
  CROPLET_TRY(croplet_prepare_window(ctx, header, window, attrs, image, &plan));
  size_t size =
      (size_t)(image->height - 1) * croplet_row_stride(image) + (size_t)image->width * (size_t)image->channels;
  if (!croplet_regions_overlap(files, croplet_region_at(image->pixels, size))) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the output's %zu bytes overlap an input file", size);
}

static croplet_status crop(croplet_context *ctx, input file, croplet_regions batch_files, croplet_window window,
                           const croplet_jpeg_attrs *given, croplet_image *image) {
  if (!image) return fail_null(ctx, "image");
  image->height = image->width = image->channels = image->exact_rows = 0;
  croplet_record_method(ctx, CROPLET_METHOD_NONE);
  croplet_jpeg_attrs attrs;
  croplet_jpeg_header room;
  const croplet_jpeg_header *header;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), given, &attrs));
  CROPLET_TRY(get_header(ctx, file, &room, &header));
  CROPLET_TRY(check_apart(ctx, header, batch_files, window, &attrs, image));
  return file.is_opened ? croplet_crop_opened(ctx, file.opened, window, &attrs, image)
                        : croplet_decode_window(ctx, header, window, &attrs, image);
}

static croplet_status crop_one(croplet_context *ctx, input file, croplet_window window, const croplet_jpeg_attrs *attrs,
                               croplet_image *image) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  return croplet_end_call(ctx, crop(ctx, file, (croplet_regions){0}, window, attrs, image));
}

croplet_status croplet_decode_and_crop_jpeg(croplet_context *ctx, const void *bytes, size_t size, croplet_window window,
                                            const croplet_jpeg_attrs *attrs, croplet_image *image) {
  return crop_one(ctx, (input){.bytes = bytes, .size = size}, window, attrs, image);
}

croplet_status croplet_crop_opened_jpeg(croplet_context *ctx, const croplet_opened_jpeg *opened, croplet_window window,
                                        const croplet_jpeg_attrs *attrs, croplet_image *image) {
  return crop_one(ctx, (input){.is_opened = true, .opened = opened}, window, attrs, image);
}

typedef struct {
  input file;  // unless it is opened, each item has its own
  croplet_jpeg_item *items;
  const croplet_jpeg_attrs *attrs;
  croplet_regions files;
} batch;

static croplet_status crop_item(croplet_context *worker, size_t index, void *argument) {
  const batch *self = argument;
  croplet_jpeg_item *item = &self->items[index];
  input file = self->file.is_opened ? self->file : (input){.bytes = item->bytes, .size = item->size};
  return crop(worker, file, self->files, item->window, self->attrs, &item->image);
}

// A thread is worth waking for about 100 microseconds of work, reckoned here in bytes of input.
static int threads_worth_using(const batch *self, size_t count) {
  enum { BYTES_PER_THREAD = 32 << 10, BYTES_PER_ITEM = 1 << 10, PIXELS_PER_BYTE = 8, PLENTY = 1 << 26 };
  uint64_t work = 0;
  for (size_t i = 0; self->items && i < count && work < PLENTY; i++) {
    const croplet_jpeg_item *item = &self->items[i];
    uint64_t pixels = (uint64_t)(uint32_t)item->window.height * (uint32_t)item->window.width;
    work += BYTES_PER_ITEM + CROPLET_MIN(pixels, item->image.capacity) / PIXELS_PER_BYTE +
            (self->file.is_opened ? 0 : CROPLET_MIN(item->size, PLENTY));
  }
  return (int)(CROPLET_MIN(work, PLENTY) / BYTES_PER_THREAD);
}

static croplet_status crop_batch(croplet_context *ctx, batch self, size_t count) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_status checked = croplet_check_jpeg_attrs(ctx, self.attrs);
  if (self.file.is_opened && !self.file.opened) checked = fail_null(ctx, "opened");
  if (checked == CROPLET_OK && !self.file.is_opened && self.items)
    checked = croplet_list_file_regions(ctx, self.items, count, &self.files);
  croplet_status status = croplet_run_batch(ctx, checked, threads_worth_using(&self, count),
                                            CROPLET_BATCH(croplet_jpeg_item, self.items, count), crop_item, &self);
  free(self.files.list);
  return status;
}

croplet_status croplet_decode_and_crop_jpeg_batch(croplet_context *ctx, croplet_jpeg_item *items, size_t count,
                                                  const croplet_jpeg_attrs *attrs) {
  return crop_batch(ctx, (batch){.items = items, .attrs = attrs}, count);
}

croplet_status croplet_crop_opened_jpeg_batch(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                              croplet_jpeg_item *items, size_t count, const croplet_jpeg_attrs *attrs) {
  return crop_batch(ctx, (batch){.file = {.is_opened = true, .opened = opened}, .items = items, .attrs = attrs}, count);
}

croplet_status croplet_open_jpeg(croplet_context *ctx, const void *bytes, size_t size, croplet_opened_jpeg **opened) {
  if (opened) *opened = NULL;
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!opened) return fail_null(ctx, "opened");
  croplet_jpeg_header header;
  CROPLET_TRY(croplet_read_jpeg_header(ctx, bytes, size, &header));
  return croplet_end_call(ctx, croplet_open(ctx, &header, opened));
}
