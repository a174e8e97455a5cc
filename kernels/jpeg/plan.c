#include "jpeg/plan.h"

#include "jpeg/source.h"

static int planes_in_use(const croplet_jpeg_header *header, int channels) {
  return channels == 1 && header->color_space == CROPLET_COLOR_YCBCR ? 1 : header->frame.component_count;
}

croplet_status croplet_describe_jpeg(croplet_context *ctx, const croplet_jpeg_header *header,
                                     const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info) {
  const croplet_frame *frame = &header->frame;
  int height = CROPLET_CEIL_DIV(frame->height, attrs->ratio), width = CROPLET_CEIL_DIV(frame->width, attrs->ratio);
  bool transposed = attrs->apply_orientation && croplet_turn_for(header->orientation).transpose;
  int file_channels = frame->component_count == 1 ? 1 : 3;
  *info = (croplet_jpeg_info){.height = transposed ? width : height,
                              .width = transposed ? height : width,
                              .channels = attrs->channels ? attrs->channels : file_channels,
                              .file_height = frame->height,
                              .file_width = frame->width,
                              .file_components = frame->component_count,
                              .color_space = header->color_space,
                              .progressive = frame->progressive,
                              .arithmetic = frame->arithmetic,
                              .restart_interval = header->scan.restart_interval,
                              .orientation = header->orientation};
  for (int c = 0; c < frame->component_count; c++) {
    int h = info->horizontal_sampling[c] = frame->components[c].h;
    int v = info->vertical_sampling[c] = frame->components[c].v;
    if (c < planes_in_use(header, info->channels) && (frame->max_h % h || frame->max_v % v))
      return croplet_fail(ctx, CROPLET_UNSUPPORTED, "fractional sampling, %dx%d beside %dx%d, is not supported", h, v,
                          frame->max_h, frame->max_v);
  }
  return CROPLET_OK;
}

croplet_status croplet_fit_window(croplet_context *ctx, const croplet_jpeg_info *info, croplet_window *window) {
  croplet_window w = *window, whole = CROPLET_WHOLE_IMAGE;
  if (!memcmp(&w, &whole, sizeof w)) w = (croplet_window){0, 0, info->height, info->width};
  if (w.height < 1 || w.width < 1)
    return croplet_fail(ctx, CROPLET_BAD_WINDOW, "the window is %d high and %d wide; both must be positive", w.height,
                        w.width);
  if (w.y < 0 || w.x < 0)
    return croplet_fail(ctx, CROPLET_BAD_WINDOW, "the window starts at row %d, column %d; neither may be negative", w.y,
                        w.x);
  long long bottom = (long long)w.y + w.height, right = (long long)w.x + w.width;
  if (bottom > info->height || right > info->width)
    return croplet_fail(ctx, CROPLET_BAD_WINDOW,
                        "the window (y %d, x %d, height %d, width %d) ends at row %lld, column %lld, but the image is "
                        "%d high and %d wide",
                        w.y, w.x, w.height, w.width, bottom, right, info->height, info->width);
  *window = w;
  return CROPLET_OK;
}

croplet_range croplet_samples_for(croplet_axis axis, croplet_range pixels) {
  if (!axis.smooth) return croplet_coarsen(pixels, axis.expansion);
  // An even pixel also takes from the sample before its own, and an odd one from the sample after.
  return (croplet_range){(pixels.first - 1) / 2, CROPLET_MIN(pixels.end / 2 + 1, axis.samples)};
}

// libjpeg-turbo's choices of transform size and upsampling method, on which the pixels depend.
static croplet_plane plan_plane(const croplet_frame *frame, int component, const croplet_jpeg_attrs *attrs,
                                croplet_rect window) {
  int h = frame->components[component].h, v = frame->components[component].v;
  int size = 8 / attrs->ratio, across = frame->max_h / h, down = frame->max_v / v;
  for (; size < 8 && across % 2 == 0 && down % 2 == 0; size *= 2) {
    across /= 2;
    down /= 2;
  }
  int rows = CROPLET_CEIL_DIV(frame->height * v * size, frame->max_v * 8);
  int columns = CROPLET_CEIL_DIV(frame->width * h * size, frame->max_h * 8);
  bool smooth =
      attrs->fancy_upscaling && attrs->ratio < 8 && down <= 2 && (across == 1 || (across == 2 && columns > 2));
  croplet_plane plane = {.block_size = size,
                         .vertical = {rows, down, smooth && down == 2},
                         .horizontal = {columns, across, smooth && across == 2}};
  plane.blocks.rows = croplet_coarsen(croplet_samples_for(plane.vertical, window.rows), size);
  plane.blocks.columns = croplet_coarsen(croplet_samples_for(plane.horizontal, window.columns), size);
  return plane;
}

static croplet_range stored_range(int first, int length, int image_length, bool mirrored) {
  if (mirrored) first = image_length - first - length;
  return (croplet_range){first, first + length};
}

croplet_plan croplet_plan_window(const croplet_jpeg_header *header, const croplet_jpeg_attrs *attrs,
                                 const croplet_jpeg_info *info, croplet_window window) {
  int plane_count = planes_in_use(header, info->channels);
  croplet_plan plan = {.orientation = attrs->apply_orientation ? header->orientation : 1,
                       .channels = info->channels,
                       .bgr = attrs->bgr,
                       .accurate = attrs->dct_method == CROPLET_DCT_INTEGER_ACCURATE,
                       .color_space = plane_count == 1 ? CROPLET_COLOR_GREY : header->color_space,
                       .inverted_ink = header->has_adobe,
                       .plane_count = plane_count};
  croplet_turn turn = croplet_turn_for(plan.orientation);
  croplet_range down = stored_range(window.y, window.height, info->height, turn.reverses_y);
  croplet_range across = stored_range(window.x, window.width, info->width, turn.reverses_x);
  plan.window = turn.transpose ? (croplet_rect){across, down} : (croplet_rect){down, across};
  for (int c = 0; c < plane_count; c++) plan.planes[c] = plan_plane(&header->frame, c, attrs, plan.window);
  return plan;
}

croplet_plan croplet_plan_all_blocks(const croplet_frame *frame) {
  croplet_plan plan = {.plane_count = frame->component_count};
  for (int c = 0; c < frame->component_count; c++)
    plan.planes[c].blocks =
        (croplet_rect){{0, frame->components[c].block_rows}, {0, frame->components[c].block_columns}};
  return plan;
}

static croplet_range unite(croplet_range a, croplet_range b) {
  return croplet_length(a) ? (croplet_range){CROPLET_MIN(a.first, b.first), CROPLET_MAX(a.end, b.end)} : b;
}

croplet_rect croplet_needed_mcus(const croplet_plan *plan, const croplet_scan *scan) {
  croplet_rect mcus = {{0, 0}, {0, 0}};
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    if (part->component >= plan->plane_count) continue;
    croplet_rect blocks = plan->planes[part->component].blocks;
    mcus.rows = unite(mcus.rows, croplet_coarsen(blocks.rows, part->v));
    mcus.columns = unite(mcus.columns, croplet_coarsen(blocks.columns, part->h));
  }
  return mcus;
}

croplet_rect croplet_needed_frame_mcus(const croplet_plan *plan, const croplet_frame *frame) {
  croplet_scan all = {.part_count = frame->component_count};
  for (int c = 0; c < frame->component_count; c++)
    all.parts[c] = (croplet_scan_part){.component = c, .h = frame->components[c].h, .v = frame->components[c].v};
  return croplet_needed_mcus(plan, &all);
}
