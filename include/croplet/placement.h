// Placements: the one mechanism behind every model's geometry, and the calls that carry them out.
//
// Use these for a fit whose result has no fixed size, for several results of one image, or for a geometry of your own.
// For a batch of results of one size, the calls in resize.h are shorter.
#ifndef CROPLET_PLACEMENT_H
#define CROPLET_PLACEMENT_H

#include <croplet/resize.h>

#ifdef __cplusplus
extern "C" {
#endif

// Cuts a result into tiles, which follow each other in memory, each in the attrs' layout. All zeros means no tiles.
// Squares of `group` by `group` tiles go in row order, and so do the tiles in each square. Under NCHW each of a tile's
// planes is written `frames` times over, and under NHWC the whole tile is.
typedef struct croplet_tiling {
  int32_t height, width;
  int32_t group, frames;  // 0 counts as 1
} croplet_tiling;

// A window of an image is resized to a size that is never stored, and a window of that is written.
typedef struct croplet_placement {
  croplet_window window;  // of the image; may be CROPLET_WHOLE_IMAGE
  int32_t resized_height, resized_width;
  // Of the resized window; may be CROPLET_WHOLE_IMAGE. It may overhang on any side, and is padded there.
  croplet_window written;
  int32_t flip;           // mirror the written window left to right, padding included
  croplet_tiling tiling;  // its squares must fill the written window exactly
} croplet_placement;

// A placement, and the caller's memory for it, which is in the attrs' layout and type and aligned for that type.
typedef struct croplet_target {
  croplet_placement placement;
  void *data;
  size_t capacity;  // in bytes
  // In bytes, as in croplet_resize_output. 0 means packed, which tiles must be.
  size_t row_stride, plane_stride;
} croplet_target;

// Sets `shape` and *rank to those of a placement's packed result, and *bytes to its size. The shape is [height, width,
// channels], or [channels, height, width] under NCHW. Tiles add a first axis for their number; with several frames each
// tile is one flat row instead. It refuses what the calls below would refuse of any image, so the size is safe to
// allocate.
CROPLET_API croplet_status croplet_placement_shape(croplet_context *ctx, const croplet_placement *placement,
                                                   int32_t channels, const croplet_resize_attrs *attrs,
                                                   int64_t shape[4], size_t *rank, size_t *bytes);

// Whether the attrs' fit cuts its result into tiles or patches.
static inline bool croplet_fit_makes_tiles(const croplet_resize_attrs *attrs) {
  return attrs->fit == CROPLET_FIT_QWEN || attrs->fit == CROPLET_FIT_INTERNVL || attrs->fit == CROPLET_FIT_LLAVA_NEXT;
}

// Whether the fit, when it is given a size, makes one image of just that size, as the calls in resize.h need.
static inline bool croplet_fit_gives_size(const croplet_resize_attrs *attrs) {
  return !croplet_fit_makes_tiles(attrs) && !attrs->pad_multiple;
}

// A number of tiles or patches.
typedef struct croplet_grid {
  int32_t rows, columns;
} croplet_grid;

typedef struct croplet_fit_request {
  int32_t image_height, image_width;  // as croplet_read_jpeg_info gives them
  int32_t channels;                   // of the result
  int32_t height, width;              // the fit's *size*, as in croplet_resize_output; both 0 for none
  // CROPLET_FIT_LLAVA_NEXT chooses among these: the checkpoint's image_grid_pinpoints, divided by the size of a tile.
  // With none it takes those of LLaVA 1.6, which are 1x2, 2x1, 2x2, 3x1 and 1x3.
  const croplet_grid *grids;
  size_t grid_count;
} croplet_fit_request;

enum { CROPLET_MAX_FIT_TARGETS = 2 };

// What a fit makes of one image. Its targets follow each other in one packed tensor.
typedef struct croplet_geometry {
  croplet_target targets[CROPLET_MAX_FIT_TARGETS];  // complete, but for `data`
  size_t target_count;
  int64_t shape[4];  // of the tensor: [patches, values] for Qwen, and otherwise as in croplet_placement_shape
  size_t rank;
  size_t bytes;
  croplet_grid grid;  // of the tiles or patches, without a thumbnail; 1 by 1 if there are none
} croplet_geometry;

// Applies the attrs' `fit` to an image's size. It reads no pixel, so a caller can allocate or count tokens first.
CROPLET_API croplet_status croplet_fit_image(croplet_context *ctx, croplet_fit_request request,
                                             const croplet_resize_attrs *attrs, croplet_geometry *geometry);

// Points the targets at a tensor of geometry->bytes.
static inline void croplet_set_geometry_output(croplet_geometry *geometry, void *data) {
  char *next = (char *)data;
  for (size_t i = 0; i < geometry->target_count; next += geometry->targets[i++].capacity)
    geometry->targets[i].data = next;
}

// One file and its results. The source is `bytes` and `size` or, if `bytes` is NULL, `opened`.
typedef struct croplet_place_item {
  const void *bytes;
  size_t size;
  const croplet_opened_jpeg *opened;
  const croplet_target *targets;
  size_t target_count;
  // Set by the call, as in croplet_resize_item. The rows are those of the least window that holds every placement's.
  croplet_status status;
  char message[CROPLET_MESSAGE_SIZE];
  int32_t window_height, exact_rows;
} croplet_place_item;

// Decodes each item's file once, and only as much of it as its targets draw on, on the context's threads. The results
// have one channel if jpeg_attrs->channels is 1, and otherwise three. A target that overlaps any item's file is
// refused. An item that fails leaves its targets unspecified and does not stop the others; the call returns the first
// failed item's status.
CROPLET_API croplet_status croplet_decode_and_place(croplet_context *ctx, croplet_place_item *items, size_t count,
                                                    const croplet_jpeg_attrs *jpeg_attrs,
                                                    const croplet_resize_attrs *attrs);

// The same for an image in memory. `input.count` must be 1.
CROPLET_API croplet_status croplet_place(croplet_context *ctx, croplet_resize_input input,
                                         const croplet_target *targets, size_t target_count,
                                         const croplet_resize_attrs *attrs);

#ifdef __cplusplus
}
#endif

#endif
