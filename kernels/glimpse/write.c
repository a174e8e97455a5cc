// Writes a glimpse in any layout, and the scales of a retina. Noise is always painted into an interleaved field, which
// makes it the same in every layout.
#include "glimpse/place.h"

typedef struct {
  croplet_context *ctx;
  const croplet_raster *glimpse, *image;
  uint8_t *to;
  size_t scale;
  croplet_overlap overlap;
  const uint8_t *from;               // the overlap's first pixel
  const croplet_noise_model *model;  // NULL unless the field shows noise
  uint64_t key;
} job;

static void copy_overlap(const job *self, const croplet_raster *field, uint8_t *pixels) {
  const croplet_overlap *overlap = &self->overlap;
  if (!overlap->height) return;
  croplet_copy_pixels_fn *copy = CROPLET_SELECT(self->ctx->isa, croplet_copy_pixels);
  copy(field, pixels + croplet_pixel_place(field, overlap->field_y, overlap->field_x), self->image, self->from,
       overlap->height, overlap->width);
}

// Pads an interleaved field. The overlap is copied on the way if the image is interleaved too, and the result says so.
static bool paint(const job *self, const croplet_raster *field, uint8_t *pixels) {
  const uint8_t *rows = croplet_is_interleaved(self->image) ? self->from : NULL;
  croplet_paint_fn *paint_field = CROPLET_SELECT(self->ctx->isa, croplet_paint_field);
  if (rows || !croplet_field_is_inside(field, 0, &self->overlap))
    paint_field(field, pixels, &self->overlap, rows, self->image->row_stride, self->model, self->key);
  return rows != NULL;
}

// A glimpse's planes follow each other, and so are cleared as one tall grey field.
static void clear_planes(const job *self) {
  croplet_raster planes = *self->glimpse;
  planes.height *= planes.channels;
  planes.row_bytes = planes.width * planes.element_size;
  planes.channels = 1;
  CROPLET_SELECT(self->ctx->isa, croplet_paint_field)(&planes, self->to, &(croplet_overlap){0}, NULL, 0, NULL, 0);
}

static croplet_status write_first_scale(const job *self) {
  const croplet_raster *glimpse = self->glimpse;
  bool overlap_copied = false;
  if (croplet_is_interleaved(glimpse)) {
    overlap_copied = paint(self, glimpse, self->to);
  } else if (self->model) {
    const croplet_raster field = croplet_packed_raster(glimpse, glimpse->height, glimpse->width, CROPLET_NHWC);
    uint8_t *pixels = croplet_scratch(self->ctx, CROPLET_SCRATCH_OP_ROWS, field.height * field.row_bytes);
    if (!pixels) return self->ctx->status;
    overlap_copied = paint(self, &field, pixels);
    CROPLET_SELECT(self->ctx->isa, croplet_copy_pixels)(glimpse, self->to, &field, pixels, field.height, field.width);
  } else if (!croplet_field_is_inside(glimpse, 0, &self->overlap)) {
    clear_planes(self);
  }
  if (!overlap_copied) copy_overlap(self, glimpse, self->to);
  return CROPLET_OK;
}

// The image is pooled where it lies, unless the field shows noise or the image's rows are not runs of bytes.
static croplet_status write_later_scale(const job *self) {
  const croplet_raster *glimpse = self->glimpse, *image = self->image;
  bool in_place = !self->model && (croplet_is_interleaved(image) || croplet_is_planar(image));
  const croplet_raster field =
      croplet_packed_raster(glimpse, glimpse->height << self->scale, glimpse->width << self->scale, CROPLET_NHWC);
  size_t work_bytes = croplet_pool_bytes(glimpse, self->scale);
  uint8_t *work =
      croplet_scratch(self->ctx, CROPLET_SCRATCH_OP_ROWS, work_bytes + (in_place ? 0 : field.height * field.row_bytes));
  if (!work) return self->ctx->status;
  croplet_pool_fn *pool = CROPLET_SELECT(self->ctx->isa, croplet_pool_field);
  if (in_place) {
    pool(glimpse, self->to, self->scale, &self->overlap, image, self->from, work);
  } else {
    if (!paint(self, &field, work + work_bytes)) copy_overlap(self, &field, work + work_bytes);
    const croplet_overlap whole = {.height = field.height, .width = field.width};
    pool(glimpse, self->to, self->scale, &whole, &field, work + work_bytes, work);
  }
  return CROPLET_OK;
}

static bool lies_within(size_t start, size_t length, size_t extent) {
  return start < extent && length <= extent - start;
}

// The largest scale goes first. It reads long rows, which memory delivers best, and leaves the rest in the cache.
croplet_status croplet_write_glimpse(croplet_context *ctx, const croplet_glimpse_call *call, size_t index,
                                     const croplet_glimpse_source *source, uint64_t key) {
  for (size_t scale = call->scales; scale--;) {
    job self = {ctx,
                &call->glimpse,
                source->raster,
                croplet_glimpse_pixels(call, index) + scale * call->glimpse_stride,
                scale,
                croplet_place_field(call, index, scale),
                .key = key};
    if (self.overlap.height) {
      size_t y = self.overlap.image_y - source->top, x = self.overlap.image_x - source->left;
      // The part of a file that was decoded was chosen from an earlier reading of the offsets.
      if (!lies_within(y, self.overlap.height, source->raster->height) ||
          !lies_within(x, self.overlap.width, source->raster->width))
        return CROPLET_REFUSE(ctx, "offset %zu changed during the call", index);
      self.from = source->pixels + croplet_pixel_place(source->raster, y, x);
    }
    if (!croplet_field_is_inside(&call->glimpse, scale, &self.overlap)) self.model = source->model;
    CROPLET_TRY(scale ? write_later_scale(&self) : write_first_scale(&self));
  }
  return CROPLET_OK;
}
