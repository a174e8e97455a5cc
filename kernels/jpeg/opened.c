#include "jpeg/opened.h"

#include <stdlib.h>

#include "jpeg/decode.h"
#include "jpeg/pixels/pixels.h"
#include "jpeg/sequential/by_component.h"
#include "jpeg/sequential/sequential.h"

static croplet_status keep_map(croplet_context *ctx, croplet_opened_jpeg *self, const croplet_coefficients *located) {
  size_t bytes = croplet_block_map_bytes(&self->header);
  self->memory = croplet_allocate(ctx, bytes);
  if (!self->memory) return ctx->status;
  self->memory_bytes += bytes;
  if (croplet_make_block_map(ctx->isa, &self->header, located, self->memory, &self->map))
    self->keeps = CROPLET_KEEPS_MAP;
  return CROPLET_OK;
}

static void *keep_scratch(croplet_context *ctx, croplet_opened_jpeg *self, croplet_scratch_slot slot) {
  self->memory_bytes += ctx->scratch[slot].capacity;
  return croplet_take_scratch(ctx, slot);
}

static void keep_coefficients(croplet_context *ctx, croplet_opened_jpeg *self, const croplet_coefficients *found) {
  self->keeps = CROPLET_KEEPS_COEFFICIENTS;
  self->coefficients = *found;
  self->memory = keep_scratch(ctx, self, CROPLET_SCRATCH_WINDOW_BLOCKS);
  if (found->form == CROPLET_BLOCKS_LOCATED) self->bits = keep_scratch(ctx, self, CROPLET_SCRATCH_WINDOW_BITS);
}

static croplet_status read_whole_file(croplet_context *ctx, croplet_opened_jpeg *self) {
  croplet_plan plan = croplet_plan_all_blocks(&self->header.frame);
  croplet_jpeg_method method = croplet_choose_method(&self->header);
  bool located = method == CROPLET_METHOD_LOCATED;
  // The opened file will keep these buffers, which an earlier call may have made far too large.
  if (!located) croplet_discard_scratch(ctx, CROPLET_SCRATCH_WINDOW_BLOCKS);
  if (method == CROPLET_METHOD_BY_COMPONENT) croplet_discard_scratch(ctx, CROPLET_SCRATCH_WINDOW_BITS);
  croplet_coefficients coefficients;
  croplet_faults faults = {0};
  CROPLET_TRY((located ? croplet_locate_positions : croplet_method_function(method))(ctx, &self->header, &plan,
                                                                                     &coefficients, &faults));
  if (faults.cut || faults.damage) return CROPLET_OK;
  if (located) return keep_map(ctx, self, &coefficients);
  keep_coefficients(ctx, self, &coefficients);
  return CROPLET_OK;
}

croplet_status croplet_open(croplet_context *ctx, const croplet_jpeg_header *header, croplet_opened_jpeg **opened) {
  croplet_opened_jpeg *self = croplet_allocate(ctx, sizeof *self);
  if (!self) return ctx->status;
  *self = (croplet_opened_jpeg){.header = *header, .memory_bytes = sizeof *self};
  croplet_status status = read_whole_file(ctx, self);
  if (status == CROPLET_OK)
    *opened = self;
  else
    croplet_close_jpeg(self);
  return status;
}

void croplet_close_jpeg(croplet_opened_jpeg *opened) {
  if (!opened) return;
  free(opened->memory);
  free(opened->bits);
  free(opened);
}

size_t croplet_opened_jpeg_memory(const croplet_opened_jpeg *opened) { return opened ? opened->memory_bytes : 0; }

croplet_status croplet_recall_blocks(croplet_context *ctx, const croplet_opened_jpeg *opened, const croplet_plan *plan,
                                     croplet_coefficients *coefficients) {
  croplet_record_method(ctx, CROPLET_METHOD_OPENED);
  if (opened->keeps == CROPLET_KEEPS_MAP)
    return croplet_read_block_map(ctx, &opened->header, &opened->map, plan, coefficients);
  *coefficients = opened->coefficients;
  return coefficients->form == CROPLET_BLOCKS_LOCATED ? croplet_look_up_component_tables(ctx, coefficients)
                                                      : CROPLET_OK;
}

croplet_status croplet_crop_opened(croplet_context *ctx, const croplet_opened_jpeg *opened, croplet_window window,
                                   const croplet_jpeg_attrs *attrs, croplet_image *image) {
  if (opened->keeps == CROPLET_KEEPS_NOTHING) return croplet_decode_window(ctx, &opened->header, window, attrs, image);
  croplet_plan plan;
  CROPLET_TRY(croplet_prepare_window(ctx, &opened->header, window, attrs, image, &plan));
  image->exact_rows = image->height;
  croplet_coefficients coefficients;
  CROPLET_TRY(croplet_recall_blocks(ctx, opened, &plan, &coefficients));
  return croplet_render(ctx, &plan, &coefficients, plan.window.rows, image->pixels, croplet_row_stride(image));
}
