// One crop from end to end, and what becomes of a cut or damaged one.
#include "jpeg/decode.h"

#include "jpeg/libjpeg/libjpeg.h"
#include "jpeg/pixels/pixels.h"
#include "jpeg/progressive/progressive.h"
#include "jpeg/sequential/by_component.h"
#include "jpeg/sequential/sequential.h"
#include "jpeg/sequential/split.h"

croplet_status croplet_check_image(croplet_context *ctx, const croplet_image *image, croplet_region file) {
  croplet_buffer output = {image->pixels, image->capacity, 1, 0};
  size_t row_bytes = (size_t)image->width * (size_t)image->channels;
  CROPLET_TRY(
      croplet_check_stride(ctx, "output", (size_t)image->height, row_bytes, croplet_row_stride(image), &output));
  return croplet_check_output(ctx, output, file);
}

croplet_status croplet_prepare_window(croplet_context *ctx, const croplet_jpeg_header *header, croplet_window window,
                                      const croplet_jpeg_attrs *attrs, croplet_image *image, croplet_plan *plan) {
  croplet_jpeg_info info;
  CROPLET_TRY(croplet_describe_jpeg(ctx, header, attrs, &info));
  CROPLET_TRY(croplet_fit_window(ctx, &info, &window));
  image->height = window.height;
  image->width = window.width;
  image->channels = info.channels;
  *plan = croplet_plan_window(header, attrs, &info, window);
  return croplet_check_image(ctx, image, croplet_region_at(header->bytes, header->size));
}

croplet_jpeg_method croplet_choose_method(const croplet_jpeg_header *header) {
  if (header->frame.arithmetic) return CROPLET_METHOD_LIBJPEG;
  if (header->frame.progressive) return CROPLET_METHOD_PROGRESSIVE;
  return croplet_has_one_scan(header) ? CROPLET_METHOD_LOCATED : CROPLET_METHOD_BY_COMPONENT;
}

croplet_method_fn *croplet_method_function(croplet_jpeg_method method) {
  if (method == CROPLET_METHOD_LOCATED) return croplet_locate_blocks;
  if (method == CROPLET_METHOD_BY_COMPONENT) return croplet_locate_by_component;
  return method == CROPLET_METHOD_PROGRESSIVE ? croplet_decode_progressive : croplet_decode_arithmetic;
}

croplet_status croplet_check_faults(croplet_context *ctx, const croplet_faults *faults, const croplet_jpeg_attrs *attrs,
                                    const croplet_image *image) {
  if (attrs->try_recover_truncated) return CROPLET_OK;
  if (faults->damage && !attrs->tolerate_damage)
    return croplet_fail(
        ctx, CROPLET_CORRUPT,
        "the data is damaged (%s), which leaves %d of the window's %d rows exact; tolerate_damage would "
        "accept it",
        croplet_describe_damage(faults->damage), image->exact_rows, image->height);
  if (faults->cut && (float)image->exact_rows / (float)image->height < attrs->acceptable_fraction)
    return croplet_fail(
        ctx, CROPLET_TRUNCATED,
        "the file is cut short, which leaves %d of the window's %d rows exact; try_recover_truncated, or "
        "an acceptable_fraction no higher than that fraction, would accept it",
        image->exact_rows, image->height);
  return CROPLET_OK;
}

static void blacken_inexact_rows(const croplet_image *image) {
  for (size_t row = (size_t)image->exact_rows; row < (size_t)image->height; row++)
    memset((uint8_t *)image->pixels + row * croplet_row_stride(image), 0,
           (size_t)image->width * (size_t)image->channels);
}

croplet_status croplet_decode_window(croplet_context *ctx, const croplet_jpeg_header *header, croplet_window window,
                                     const croplet_jpeg_attrs *attrs, croplet_image *image) {
  croplet_plan plan;
  CROPLET_TRY(croplet_prepare_window(ctx, header, window, attrs, image, &plan));
  croplet_jpeg_method method = croplet_choose_method(header);
  croplet_record_method(ctx, method);
  if (method == CROPLET_METHOD_LOCATED && croplet_decode_split(ctx, header, &plan, image)) {
    image->exact_rows = image->height;
    return CROPLET_OK;
  }
  croplet_coefficients coefficients;
  croplet_faults faults = {0};
  CROPLET_TRY(croplet_method_function(method)(ctx, header, &plan, &coefficients, &faults));
  image->exact_rows = croplet_count_exact_rows(&faults, &plan);
  croplet_range rows = plan.window.rows;
  size_t stride = croplet_row_stride(image);
  if (image->exact_rows == image->height) return croplet_render(ctx, &plan, &coefficients, rows, image->pixels, stride);

  CROPLET_TRY(croplet_check_faults(ctx, &faults, attrs, image));
  croplet_range exact = {rows.first, rows.first + image->exact_rows}, rest = {exact.end, rows.end};
  CROPLET_TRY(croplet_render(ctx, &plan, &coefficients, exact, image->pixels, stride));
  bool fills_in = attrs->try_recover_truncated || !faults.cut;
  if (fills_in) {
    croplet_faults seen = {0};
    croplet_record_method(ctx, CROPLET_METHOD_LIBJPEG);
    CROPLET_TRY(croplet_make_best_effort(ctx, header, &plan, &coefficients, &seen));
    // croplet's own methods stop at the first damage, so only the best effort can have seen a cut after it.
    faults.cut |= seen.cut;
    CROPLET_TRY(croplet_check_faults(ctx, &faults, attrs, image));
    fills_in = attrs->try_recover_truncated || !faults.cut;
  }
  if (fills_in) return croplet_render(ctx, &plan, &coefficients, rest, image->pixels, stride);
  blacken_inexact_rows(image);
  return CROPLET_OK;
}
