// One crop of a file whose headers have been read. None of these begins or ends a call, and `attrs` are loaded ones.
#ifndef CROPLET_JPEG_DECODE_H
#define CROPLET_JPEG_DECODE_H

#include "jpeg/coefficients.h"
#include "jpeg/source.h"

// Refuses an image, whose shape has been set, if its memory cannot hold that shape or overlaps `file`.
croplet_status croplet_check_image(croplet_context *ctx, const croplet_image *image, croplet_region file);

// Checks the window and the output, sets the image's shape, and plans the crop.
croplet_status croplet_prepare_window(croplet_context *ctx, const croplet_jpeg_header *header, croplet_window window,
                                      const croplet_jpeg_attrs *attrs, croplet_image *image, croplet_plan *plan);

CROPLET_INLINE size_t croplet_row_stride(const croplet_image *image) {
  return image->row_stride ? image->row_stride : (size_t)image->width * (size_t)image->channels;
}

// The method that reads this file when it is intact.
croplet_jpeg_method croplet_choose_method(const croplet_jpeg_header *header);
croplet_method_fn *croplet_method_function(croplet_jpeg_method method);

// Fails unless the attrs accept the faults, which left the image's `exact_rows` of its `height`.
croplet_status croplet_check_faults(croplet_context *ctx, const croplet_faults *faults, const croplet_jpeg_attrs *attrs,
                                    const croplet_image *image);

croplet_status croplet_decode_window(croplet_context *ctx, const croplet_jpeg_header *header, croplet_window window,
                                     const croplet_jpeg_attrs *attrs, croplet_image *image);

#endif
