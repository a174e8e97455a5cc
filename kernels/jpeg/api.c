// The public JPEG calls: their argument checks, and the batch forms.
#include <stdlib.h>

#include "core/parallel.h"
#include "jpeg/decode.h"
#include "jpeg/regions.h"

static croplet_status read_info(croplet_context *ctx, const croplet_source *source, const croplet_jpeg_attrs *given,
                                croplet_jpeg_info *info) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, info);
  croplet_jpeg_attrs attrs;
  croplet_parsed_source parsed;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), given, &attrs));
  return croplet_parse_source(ctx, source, &attrs, &parsed, info);
}

croplet_status croplet_read_jpeg_info(croplet_context *ctx, const void *bytes, size_t size,
                                      const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info) {
  return read_info(ctx, &(croplet_source){.bytes = bytes, .size = size}, attrs, info);
}

croplet_status croplet_read_opened_jpeg_info(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                             const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info) {
  return read_info(ctx, &(croplet_source){.is_opened = true, .opened = opened}, attrs, info);
}

croplet_status croplet_resolve_window(croplet_context *ctx, const croplet_jpeg_info *info, croplet_window *window) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, info);
  CROPLET_REFUSE_NULL(ctx, window);
  return croplet_fit_window(ctx, info, window);
}

static void clear_results(croplet_image *image) {
  image->height = image->width = image->channels = image->exact_rows = 0;
}

static croplet_status crop_one(croplet_context *ctx, const croplet_source *source, croplet_window window,
                               const croplet_jpeg_attrs *given, croplet_image *image) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, image);
  clear_results(image);
  croplet_record_method(ctx, CROPLET_METHOD_NONE);
  croplet_jpeg_attrs attrs;
  croplet_parsed_source parsed;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), given, &attrs));
  CROPLET_TRY(croplet_parse_source(ctx, source, &attrs, &parsed, NULL));
  return croplet_end_call(ctx, croplet_crop_source(ctx, &parsed, window, &attrs, image));
}

croplet_status croplet_decode_and_crop_jpeg(croplet_context *ctx, const void *bytes, size_t size, croplet_window window,
                                            const croplet_jpeg_attrs *attrs, croplet_image *image) {
  return crop_one(ctx, &(croplet_source){.bytes = bytes, .size = size}, window, attrs, image);
}

croplet_status croplet_crop_opened_jpeg(croplet_context *ctx, const croplet_opened_jpeg *opened, croplet_window window,
                                        const croplet_jpeg_attrs *attrs, croplet_image *image) {
  return crop_one(ctx, &(croplet_source){.is_opened = true, .opened = opened}, window, attrs, image);
}

typedef struct {
  croplet_source common;  // if this is opened, it stands in for each item's own source
  croplet_jpeg_item *items;
  croplet_jpeg_attrs attrs;
  croplet_regions files;
} batch;

static croplet_source source_of(const batch *self, const croplet_jpeg_item *item) {
  return self->common.is_opened ? self->common : CROPLET_SOURCE_OF(item);
}

static croplet_status crop_item(croplet_context *worker, size_t index, void *argument) {
  const batch *self = argument;
  croplet_jpeg_item *item = &self->items[index];
  croplet_image *image = &item->image;
  croplet_parsed_source parsed;
  croplet_source source = source_of(self, item);
  CROPLET_TRY(croplet_parse_source(worker, &source, &self->attrs, &parsed, NULL));
  // A crop compares its output only with its own file. An output whose capacity reaches another item's file may have
  // that much to spare, so it is refused only if its rows do.
  const croplet_region *other = croplet_find_region(self->files, croplet_region_at(image->pixels, image->capacity));
  if (other) {
    croplet_plan plan;
    CROPLET_TRY(croplet_prepare_window(worker, parsed.header, item->window, &self->attrs, image, &plan));
    CROPLET_TRY(croplet_check_image(worker, image, *other));
  }
  return croplet_crop_source(worker, &parsed, item->window, &self->attrs, image);
}

// A thread is worth waking for about 100 microseconds of work, reckoned here in bytes of input.
static int threads_worth_using(const batch *self, size_t count) {
  enum { BYTES_PER_THREAD = 32 << 10, BYTES_PER_ITEM = 1 << 10, PIXELS_PER_BYTE = 8, PLENTY = 1 << 26 };
  uint64_t work = 0;
  for (size_t i = 0; self->items && i < count && work < PLENTY; i++) {
    const croplet_jpeg_item *item = &self->items[i];
    uint64_t pixels = (uint64_t)(uint32_t)item->window.height * (uint32_t)item->window.width;
    work += BYTES_PER_ITEM + CROPLET_MIN(pixels, item->image.capacity) / PIXELS_PER_BYTE +
            (source_of(self, item).is_opened ? 0 : CROPLET_MIN(item->size, PLENTY));
  }
  return (int)(CROPLET_MIN(work, PLENTY) / BYTES_PER_THREAD);
}

static croplet_source source_at(const void *items, size_t index) {
  return CROPLET_SOURCE_OF((const croplet_jpeg_item *)items + index);
}

static croplet_status prepare_batch(croplet_context *ctx, batch *self, size_t count, const croplet_jpeg_attrs *attrs) {
  for (size_t i = 0; self->items && i < count; i++) clear_results(&self->items[i].image);
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), attrs, &self->attrs));
  if (self->common.is_opened) return self->common.opened ? CROPLET_OK : CROPLET_REFUSE(ctx, "opened is null");
  if (!self->items) return CROPLET_OK;
  croplet_region outputs = CROPLET_NO_REGION;
  for (const croplet_jpeg_item *item = self->items; item < self->items + count; item++)
    outputs = croplet_unite_regions(outputs, croplet_region_at(item->image.pixels, item->image.capacity));
  return croplet_list_file_regions(ctx, outputs, self->items, count, source_at, &self->files);
}

static croplet_status crop_batch(croplet_context *ctx, batch self, size_t count, const croplet_jpeg_attrs *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  croplet_status checked = prepare_batch(ctx, &self, count, attrs);
  croplet_status status = croplet_run_batch(ctx, checked, threads_worth_using(&self, count),
                                            CROPLET_BATCH(croplet_jpeg_item, self.items, count), crop_item, &self);
  free(self.files.list);
  return status;
}

croplet_status croplet_decode_and_crop_jpeg_batch(croplet_context *ctx, croplet_jpeg_item *items, size_t count,
                                                  const croplet_jpeg_attrs *attrs) {
  return crop_batch(ctx, (batch){.items = items}, count, attrs);
}

croplet_status croplet_crop_opened_jpeg_batch(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                              croplet_jpeg_item *items, size_t count, const croplet_jpeg_attrs *attrs) {
  return crop_batch(ctx, (batch){.common = {.is_opened = true, .opened = opened}, .items = items}, count, attrs);
}

croplet_status croplet_open_jpeg(croplet_context *ctx, const void *bytes, size_t size, croplet_opened_jpeg **opened) {
  if (opened) *opened = NULL;
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, opened);
  croplet_parsed_source parsed;
  CROPLET_TRY(croplet_parse_source(ctx, &(croplet_source){.bytes = bytes, .size = size}, NULL, &parsed, NULL));
  return croplet_end_call(ctx, croplet_open_source(ctx, &parsed, opened));
}
