#include "jpeg/sequential/split.h"

#include "core/parallel.h"
#include "jpeg/decode.h"
#include "jpeg/pixels/pixels.h"
#include "jpeg/sequential/sequential.h"

enum {
  BANDS_PER_THREAD = 4,        // few, as each band counts all the markers
  MIN_INTERVALS_PER_BAND = 8,  // an interval that two bands share is read by both
};

typedef struct {
  const croplet_jpeg_header *header;
  const croplet_plan *plan;
  const croplet_image *image;
  croplet_row_bands bands;
} split;

static croplet_status decode_band(croplet_context *worker, size_t index, void *argument) {
  const split *self = argument;
  croplet_range rows = croplet_band_rows(self->bands, index);
  croplet_plan band = *self->plan;
  for (croplet_plane *plane = band.planes; plane < band.planes + band.plane_count; plane++) {
    // One row more, so that the marker between two bands is checked like any other.
    int top = plane->blocks.rows.first;
    plane->blocks.rows = croplet_coarsen(croplet_samples_for(plane->vertical, rows), plane->block_size);
    plane->blocks.rows.first -= plane->blocks.rows.first > top;
  }
  croplet_coefficients coefficients;
  croplet_faults faults = {0};
  CROPLET_TRY(croplet_locate_blocks(worker, self->header, &band, &coefficients, &faults));
  if (faults.cut || faults.damage) return CROPLET_CORRUPT;
  return croplet_render(worker, &band, &coefficients, rows, self->image->pixels, croplet_row_stride(self->image));
}

bool croplet_decode_split(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                          const croplet_image *image) {
  const croplet_scan *scan = &header->scan;
  if (!scan->restart_interval) return false;
  split self = {header, plan, image, croplet_divide_rows(ctx, plan, plan->window.rows, BANDS_PER_THREAD)};
  int intervals = croplet_length(croplet_needed_mcus(plan, scan).rows) * scan->mcu_columns / scan->restart_interval;
  return self.bands.count > 1 && intervals >= MIN_INTERVALS_PER_BAND * self.bands.count &&
         croplet_parallel_for(ctx, self.bands.count, (size_t)self.bands.count, decode_band, &self) == CROPLET_OK;
}
