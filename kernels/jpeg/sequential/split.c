#include "jpeg/sequential/split.h"

#include "core/parallel.h"
#include "jpeg/decode.h"
#include "jpeg/pixels/pixels.h"
#include "jpeg/sequential/sequential.h"

enum {
  SHARES_PER_THREAD = 4,        // few, as each share counts all the markers
  MIN_INTERVALS_PER_SHARE = 8,  // an interval that lies in two shares is read by both
};

typedef struct {
  const croplet_jpeg_header *header;
  const croplet_plan *plan;
  const croplet_image *image;
  croplet_row_shares shares;
} split;

static croplet_status decode_share(croplet_context *worker, size_t index, void *argument) {
  const split *self = argument;
  croplet_range rows = croplet_share_rows(self->shares, index);
  croplet_plan share = *self->plan;
  for (croplet_plane *plane = share.planes; plane < share.planes + share.plane_count; plane++) {
    // One row more, so that the marker between two shares is checked like any other.
    int top = plane->blocks.rows.first;
    plane->blocks.rows = croplet_coarsen(croplet_samples_for(plane->vertical, rows), plane->block_size);
    plane->blocks.rows.first -= plane->blocks.rows.first > top;
  }
  croplet_coefficients coefficients;
  croplet_faults faults = {0};
  CROPLET_TRY(croplet_locate_blocks(worker, self->header, &share, &coefficients, &faults));
  if (faults.cut || faults.damage) return CROPLET_CORRUPT;
  return croplet_render(worker, &share, &coefficients, rows, self->image->pixels, croplet_row_stride(self->image));
}

bool croplet_decode_split(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                          const croplet_image *image) {
  const croplet_scan *scan = &header->scan;
  if (!scan->restart_interval) return false;
  split self = {header, plan, image, croplet_divide_rows(ctx, plan, plan->window.rows, SHARES_PER_THREAD)};
  int intervals = croplet_length(croplet_needed_mcus(plan, scan).rows) * scan->mcu_columns / scan->restart_interval;
  return self.shares.count > 1 && intervals >= MIN_INTERVALS_PER_SHARE * self.shares.count &&
         croplet_parallel_for(ctx, self.shares.count, (size_t)self.shares.count, decode_share, &self) == CROPLET_OK;
}
