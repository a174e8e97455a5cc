// Each model's rule for turning an image's size into placements. The rules compute in doubles, in the order of the
// Python that they follow, because a result can hang on the last bit. rint rounds ties to even, as Python does.
#include "resize/fit.h"

#include <math.h>

#include "resize/checks.h"

typedef struct {
  double height, width;
} sides;

typedef struct {
  croplet_context *ctx;
  const croplet_resize_attrs *attrs;
  const croplet_fit_request *request;
  sides image, size;
  croplet_geometry *geometry;
} fitting;

static const char *name_of_fit(const fitting *self) {
  return croplet_find_attr(croplet_resize_table(), "fit")->choices[self->attrs->fit];
}

// `corner` is where the written window starts. Every number is whole.
static croplet_status add_placement(const fitting *self, sides resized, sides corner, sides written,
                                    croplet_tiling tiling) {
  const double longest = fmax(fmax(resized.height, resized.width), fmax(written.height, written.width));
  if (resized.height < 1 || resized.width < 1 || longest > CROPLET_MAX_RESIZE_SIDE)
    return croplet_fail(
        self->ctx, longest > CROPLET_MAX_RESIZE_SIDE ? CROPLET_OVER_LIMIT : CROPLET_INVALID_ARGUMENT,
        "fit \"%s\" would resize an image %.0f high and %.0f wide to %.0f by %.0f; a side must be from 1 to %d",
        name_of_fit(self), self->image.height, self->image.width, resized.height, resized.width,
        CROPLET_MAX_RESIZE_SIDE);
  const croplet_window window = {(int32_t)corner.height, (int32_t)corner.width, (int32_t)written.height,
                                 (int32_t)written.width};
  self->geometry->targets[self->geometry->target_count++] = (croplet_target){
      .placement = {CROPLET_WHOLE_IMAGE, (int32_t)resized.height, (int32_t)resized.width, window, .tiling = tiling}};
  return CROPLET_OK;
}

static const croplet_tiling no_tiles;

static croplet_status add_whole(const fitting *self, sides resized, croplet_tiling tiling) {
  return add_placement(self, resized, (sides){0, 0}, resized, tiling);
}

// An odd pixel of padding goes after the picture.
static croplet_status add_centered(const fitting *self, sides resized, sides canvas, croplet_tiling tiling) {
  const sides corner = {trunc((resized.height - canvas.height) / 2), trunc((resized.width - canvas.width) / 2)};
  return add_placement(self, resized, corner, canvas, tiling);
}

// Scales the longer side as if the shorter became `unrounded`.
static sides with_shorter_side(sides image, double shorter, double unrounded) {
  if (image.width < image.height) return (sides){trunc(unrounded * image.height / image.width), shorter};
  return (sides){shorter, trunc(unrounded * image.width / image.height)};
}

// Where a small image must be padded instead, torchvision and transformers' default back end agree.
static double crop_offset(const fitting *self, double margin) {
  return margin > 0 && self->attrs->crop_rounding == CROPLET_CROP_TORCHVISION ? rint(margin / 2) : trunc(margin / 2);
}

static croplet_status fit_center_crop(const fitting *self) {
  const sides size = self->size;
  const double shorter = self->attrs->shorter_side ? self->attrs->shorter_side : fmax(size.height, size.width);
  const sides resized = with_shorter_side(self->image, shorter, shorter);
  if (!size.height) return add_whole(self, resized, no_tiles);
  const sides corner = {crop_offset(self, resized.height - size.height), crop_offset(self, resized.width - size.width)};
  return add_placement(self, resized, corner, size, no_tiles);
}

static croplet_status fit_letterbox(const fitting *self) {
  sides canvas = self->size;
  double scale = fmin(canvas.height / self->image.height, canvas.width / self->image.width);
  if (!self->attrs->enlarge) scale = fmin(scale, 1);
  const sides resized = {rint(self->image.height * scale), rint(self->image.width * scale)};
  const double multiple = self->attrs->pad_multiple;
  if (multiple)
    canvas = (sides){resized.height + fmod(canvas.height - resized.height, multiple),
                     resized.width + fmod(canvas.width - resized.width, multiple)};
  return add_centered(self, resized, canvas, no_tiles);
}

static croplet_status fit_detr(const fitting *self) {
  enum { USUAL_SHORTER_SIDE = 800 };
  const sides image = self->image, size = self->size;
  const double shorter = fmin(image.height, image.width), longer = fmax(image.height, image.width);
  double wanted = self->attrs->shorter_side ? self->attrs->shorter_side : USUAL_SHORTER_SIDE;
  if (longer / shorter * wanted > self->attrs->longer_side) wanted = self->attrs->longer_side * shorter / longer;
  const sides resized = shorter == rint(wanted) ? image : with_shorter_side(image, rint(wanted), wanted);
  if (!size.height) return add_whole(self, resized, no_tiles);
  if (resized.height > size.height || resized.width > size.width)
    return CROPLET_REFUSE(self->ctx,
                          "fit \"detr\" resizes this image to %.0f by %.0f, which the size of %.0f by %.0f cannot hold",
                          resized.height, resized.width, size.height, size.width);
  return add_placement(self, resized, (sides){0, 0}, size, no_tiles);
}

static croplet_status fit_qwen(const fitting *self) {
  enum { MAX_ASPECT = 200 };
  const croplet_resize_attrs *attrs = self->attrs;
  const sides image = self->image;
  if (fmax(image.height, image.width) / fmin(image.height, image.width) > MAX_ASPECT)
    return CROPLET_REFUSE(self->ctx,
                          "fit \"qwen\" takes an aspect of at most %d, but the image is %.0f high and %.0f wide",
                          MAX_ASPECT, image.height, image.width);
  const double token = attrs->patch_size * attrs->merge_size, area = image.height * image.width;
  sides tokens = {rint(image.height / token), rint(image.width / token)};
  const double rounded_area = tokens.height * tokens.width * token * token;
  if (rounded_area > attrs->max_resized_pixels) {
    const double excess = sqrt(area / attrs->max_resized_pixels);
    tokens = (sides){fmax(floor(image.height / excess / token), 1), fmax(floor(image.width / excess / token), 1)};
  } else if (rounded_area < attrs->min_resized_pixels) {
    const double shortfall = sqrt(attrs->min_resized_pixels / area);
    tokens = (sides){ceil(image.height * shortfall / token), ceil(image.width * shortfall / token)};
  }
  const croplet_tiling patches = {attrs->patch_size, attrs->patch_size, attrs->merge_size, attrs->temporal_patch_size};
  CROPLET_TRY(add_whole(self, (sides){tokens.height * token, tokens.width * token}, patches));
  self->geometry->grid =
      (croplet_grid){(int32_t)tokens.height * attrs->merge_size, (int32_t)tokens.width * attrs->merge_size};
  return CROPLET_OK;
}

static croplet_tiling tiles_of_size(const fitting *self) {
  return (croplet_tiling){self->request->height, self->request->width, 1, 1};
}

static sides covered_by(const fitting *self, croplet_grid grid) {
  return (sides){grid.rows * self->size.height, grid.columns * self->size.width};
}

// The grid nearest to the image's aspect. Among equals it is the last, in order of tiles and then of columns, that the
// image would fill more than half of; failing that, the first.
static croplet_status fit_internvl(const fitting *self) {
  const double aspect = self->image.width / self->image.height, area = self->image.height * self->image.width;
  croplet_grid *best = &self->geometry->grid;
  double least = INFINITY;
  for (int32_t tiles = self->attrs->min_tiles; tiles <= self->attrs->max_tiles; tiles++)
    for (int32_t columns = 1; columns <= tiles; columns++) {
      if (tiles % columns) continue;
      const croplet_grid grid = {tiles / columns, columns};
      const double difference = fabs(aspect - (double)grid.columns / grid.rows);
      if (difference < least || (difference == least && area > 0.5 * self->size.height * self->size.width * tiles))
        *best = grid;
      least = fmin(least, difference);
    }
  CROPLET_TRY(add_whole(self, covered_by(self, *best), tiles_of_size(self)));
  return best->rows * best->columns > 1 ? add_whole(self, self->size, tiles_of_size(self)) : CROPLET_OK;
}

// The grid that keeps the most of the image's pixels; among equals the smallest, and then the first.
static croplet_status choose_llava_grid(const fitting *self) {
  static const croplet_grid usual[] = {{1, 2}, {2, 1}, {2, 2}, {3, 1}, {1, 3}};
  const size_t given = self->request->grid_count, count = given ? given : CROPLET_COUNT(usual);
  const croplet_grid *grids = given ? self->request->grids : usual;
  CROPLET_REFUSE_NULL(self->ctx, grids);
  const sides image = self->image;
  double most_kept = -1, least_area = 0;
  for (const croplet_grid *grid = grids; grid < grids + count; grid++) {
    if (grid->rows < 1 || grid->columns < 1)
      return CROPLET_REFUSE(self->ctx, "a grid's rows and columns must be positive, not %d and %d", grid->rows,
                            grid->columns);
    const sides canvas = covered_by(self, *grid);
    const double scale = fmin(canvas.width / image.width, canvas.height / image.height),
                 area = canvas.height * canvas.width;
    const double kept = fmin(trunc(image.width * scale) * trunc(image.height * scale), image.height * image.width);
    if (kept < most_kept || (kept == most_kept && area >= least_area)) continue;
    self->geometry->grid = *grid;
    most_kept = kept;
    least_area = area;
  }
  return CROPLET_OK;
}

static croplet_status fit_llava_next(const fitting *self) {
  CROPLET_TRY(choose_llava_grid(self));
  const sides image = self->image, canvas = covered_by(self, self->geometry->grid);
  const double down = canvas.height / image.height, across = canvas.width / image.width;
  const sides resized = across < down ? (sides){fmin(ceil(image.height * across), canvas.height), canvas.width}
                                      : (sides){canvas.height, fmin(ceil(image.width * down), canvas.width)};
  CROPLET_TRY(add_whole(self, self->size, tiles_of_size(self)));
  return add_centered(self, resized, canvas, tiles_of_size(self));
}

static croplet_status fit_stretch(const fitting *self) { return add_whole(self, self->size, no_tiles); }

// Sets the geometry's placements and its grid.
static croplet_status apply_rule(croplet_context *ctx, const croplet_fit_request *request,
                                 const croplet_resize_attrs *attrs, croplet_geometry *geometry) {
  static croplet_status (*const rules[])(const fitting *) = {[CROPLET_FIT_STRETCH] = fit_stretch,
                                                             [CROPLET_FIT_CENTER_CROP] = fit_center_crop,
                                                             [CROPLET_FIT_LETTERBOX] = fit_letterbox,
                                                             [CROPLET_FIT_DETR] = fit_detr,
                                                             [CROPLET_FIT_QWEN] = fit_qwen,
                                                             [CROPLET_FIT_INTERNVL] = fit_internvl,
                                                             [CROPLET_FIT_LLAVA_NEXT] = fit_llava_next};
  const fitting self = {
      ctx, attrs, request, {request->image_height, request->image_width}, {request->height, request->width}, geometry};
  const bool has_size = request->height || request->width;
  const bool needs_size = attrs->fit != CROPLET_FIT_DETR && attrs->fit != CROPLET_FIT_QWEN && !attrs->shorter_side;
  if (has_size ? attrs->fit == CROPLET_FIT_QWEN : needs_size)
    return CROPLET_REFUSE(ctx, "fit \"%s\" %s size", name_of_fit(&self), has_size ? "takes no" : "needs a");
  if (request->grid_count && attrs->fit != CROPLET_FIT_LLAVA_NEXT)
    return CROPLET_REFUSE(ctx, "grids are not used by fit \"%s\"", name_of_fit(&self));
  if (has_size) CROPLET_TRY(croplet_check_sides(ctx, "output", request->height, request->width, request->channels));
  geometry->target_count = 0;
  geometry->grid = (croplet_grid){1, 1};
  return rules[attrs->fit](&self);
}

croplet_status croplet_fit_into_output(croplet_context *ctx, croplet_window window, const croplet_resize_attrs *attrs,
                                       const croplet_resize_output *output, size_t index, croplet_target *target) {
  const croplet_fit_request request = {window.height, window.width, 1, .height = output->height,
                                       .width = output->width};
  const size_t start = index * output->image_stride;
  croplet_geometry geometry;
  CROPLET_TRY(apply_rule(ctx, &request, attrs, &geometry));
  *target = (croplet_target){geometry.targets->placement, (char *)output->data + start, output->capacity - start,
                             output->row_stride, output->plane_stride};
  target->placement.window = window;
  return CROPLET_OK;
}

// A fit with two targets cuts both into tiles of one shape, so their results join along the first axis.
static croplet_status measure(croplet_context *ctx, int32_t channels, const croplet_resize_attrs *attrs,
                              croplet_geometry *geometry) {
  int64_t first_extent = 0;
  for (croplet_target *target = geometry->targets; target < geometry->targets + geometry->target_count; target++) {
    CROPLET_TRY(croplet_measure_placement(ctx, &target->placement, channels, attrs, geometry->shape, &geometry->rank,
                                          &target->capacity));
    first_extent += geometry->shape[0];
  }
  geometry->shape[0] = first_extent;
  for (; attrs->fit == CROPLET_FIT_QWEN && geometry->rank > 2; geometry->rank--)
    geometry->shape[geometry->rank - 2] *= geometry->shape[geometry->rank - 1];
  return croplet_check_shape(ctx, "output", geometry->shape, geometry->rank,
                             croplet_dtype_size((croplet_dtype)attrs->dtype), &geometry->bytes);
}

croplet_status croplet_fit_image(croplet_context *ctx, croplet_fit_request request, const croplet_resize_attrs *attrs,
                                 croplet_geometry *geometry) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, geometry);
  *geometry = (croplet_geometry){0};
  croplet_resize_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &loaded));
  CROPLET_TRY(croplet_check_sides(ctx, "image", request.image_height, request.image_width, request.channels));
  CROPLET_TRY(apply_rule(ctx, &request, &loaded, geometry));
  return measure(ctx, request.channels, &loaded, geometry);
}
