// What other ops need of the decoder, with rows.h: a source, its shape, a crop, and what a window costs. None of
// these begins or ends a call, and all take attrs that have been loaded.
#ifndef CROPLET_JPEG_SOURCE_H
#define CROPLET_JPEG_SOURCE_H

#include "core/tensor.h"
#include "jpeg/parse/orientation.h"

// A JPEG file as a call takes it.
typedef struct {
  bool is_opened;
  const void *bytes;
  size_t size;
  const croplet_opened_jpeg *opened;
} croplet_source;

// The source of an item of any public batch.
#define CROPLET_SOURCE_OF(item) \
  ((croplet_source){!(item)->bytes && (item)->opened, (item)->bytes, (item)->size, (item)->opened})

// The memory that decoding the source reads, which no output may overlap.
croplet_region croplet_source_region(croplet_source source);

// A source whose headers have been read. It may point into itself, so it cannot be copied.
typedef struct {
  const croplet_opened_jpeg *opened;  // or NULL
  const croplet_jpeg_header *header;  // the opened file's, or `own_header`
  croplet_jpeg_header own_header;
} croplet_parsed_source;

// Reads the headers, and gives the image's shape under `attrs`, unless `info` is NULL.
croplet_status croplet_parse_source(croplet_context *ctx, const croplet_source *source, const croplet_jpeg_attrs *attrs,
                                    croplet_parsed_source *parsed, croplet_jpeg_info *info);

// croplet_resolve_window, within a call.
croplet_status croplet_fit_window(croplet_context *ctx, const croplet_jpeg_info *info, croplet_window *window);

// croplet_decode_and_crop_jpeg, within a call. The attrs need not be those that the source was parsed with.
croplet_status croplet_crop_source(croplet_context *ctx, const croplet_parsed_source *source, croplet_window window,
                                   const croplet_jpeg_attrs *attrs, croplet_image *image);

// Opens a source that came as bytes, so that further crops use *opened, which the caller then closes.
croplet_status croplet_open_source(croplet_context *ctx, croplet_parsed_source *source, croplet_opened_jpeg **opened);

// Rough costs, for choosing among ways to the same pixels. The unit of time is what it takes to turn one pixel's
// coefficients into colours.
typedef struct {
  double pixels_made;   // in and just around the window
  double pixels_read;   // whose coded data has to be passed over, which includes those above the window and beside it
  double reading_time;  // that those take
} croplet_cost;

croplet_cost croplet_window_cost(const croplet_parsed_source *source, const croplet_jpeg_info *info,
                                 croplet_window window);

// The time that croplet_open_source takes, after which a window has no pixels to read. Infinite if it is open already.
double croplet_opening_time(const croplet_parsed_source *source, const croplet_jpeg_info *info);

#endif
