#include "jpeg/source.h"

#include <math.h>

#include "jpeg/decode.h"
#include "jpeg/opened.h"

croplet_region croplet_source_region(croplet_source source) {
  if (source.is_opened && source.opened)
    return croplet_region_at(source.opened->header.bytes, source.opened->header.size);
  // A file that is refused for its size is never read, and must not fail the other items of its batch.
  return croplet_region_at(source.bytes, source.size > CROPLET_MAX_FILE_BYTES ? 0 : source.size);
}

croplet_status croplet_parse_source(croplet_context *ctx, const croplet_source *source, const croplet_jpeg_attrs *attrs,
                                    croplet_parsed_source *parsed, croplet_jpeg_info *info) {
  const croplet_opened_jpeg *opened = parsed->opened = source->is_opened ? source->opened : NULL;
  if (source->is_opened) CROPLET_REFUSE_NULL(ctx, opened);
  const croplet_jpeg_header *header = parsed->header = opened ? &opened->header : &parsed->own_header;
  // A file may have been opened on a context with higher limits.
  CROPLET_TRY(opened ? croplet_check_pixel_limit(ctx, "image", header->frame.height, header->frame.width)
                     : croplet_read_jpeg_header(ctx, source->bytes, source->size, &parsed->own_header));
  return info ? croplet_describe_jpeg(ctx, header, attrs, info) : CROPLET_OK;
}

croplet_status croplet_crop_source(croplet_context *ctx, const croplet_parsed_source *source, croplet_window window,
                                   const croplet_jpeg_attrs *attrs, croplet_image *image) {
  return source->opened ? croplet_crop_opened(ctx, source->opened, window, attrs, image)
                        : croplet_decode_window(ctx, source->header, window, attrs, image);
}

croplet_status croplet_open_source(croplet_context *ctx, croplet_parsed_source *source, croplet_opened_jpeg **opened) {
  CROPLET_TRY(croplet_open(ctx, source->header, opened));
  source->opened = *opened;
  return CROPLET_OK;
}

// Locating the blocks of a single scan is much quicker than decoding the coefficients of several.
static double time_to_read_a_pixel(const croplet_parsed_source *source) {
  return croplet_choose_method(source->header) == CROPLET_METHOD_LOCATED ? 0.5 : 5;
}

// A decode reads every row above its window too, unless an opened file or restart markers let it jump. Counting the
// markers of a row takes about a sixteenth as long as reading it.
static double rows_to_read(const croplet_parsed_source *source, croplet_window window) {
  if (source->opened && source->opened->keeps != CROPLET_KEEPS_NOTHING) return 0;
  bool jumps = source->header->scan.restart_interval && croplet_choose_method(source->header) == CROPLET_METHOD_LOCATED;
  return window.height + (jumps ? window.y / 16.0 : window.y);
}

croplet_cost croplet_window_cost(const croplet_parsed_source *source, const croplet_jpeg_info *info,
                                 croplet_window window) {
  enum { MARGIN = 24 };  // the pixels that whole blocks, their neighbours and the set-up add to each side's length
  double made = (double)(window.height + MARGIN) * (window.width + MARGIN);
  double read = rows_to_read(source, window) * info->width;
  return (croplet_cost){made, read, read * time_to_read_a_pixel(source)};
}

// Opening reads the whole file, and takes a quarter as long again to store what it has found.
double croplet_opening_time(const croplet_parsed_source *source, const croplet_jpeg_info *info) {
  return source->opened ? INFINITY : 1.25 * info->height * info->width * time_to_read_a_pixel(source);
}
