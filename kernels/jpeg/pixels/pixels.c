#include "jpeg/pixels/pixels.h"

#include "core/parallel.h"
#include "jpeg/pixels/renderer.h"
#include "jpeg/pixels/turn.h"

enum {
  MIN_THREAD_BLOCKS = 6 << 10,  // about ten times what waking a thread costs
  SHARES_PER_THREAD = 8,
  SHARE_ALIGNMENT = 32,  // the tallest MCU
};

typedef struct {
  const croplet_plan *plan;
  const croplet_coefficients *coefficients;
  croplet_row_shares shares;
  uint8_t *pixels;
  size_t row_stride;
} rendering;

static void render_rows(croplet_renderer *renderer, croplet_range rows, uint8_t *out, size_t stride) {
  for (int row = rows.first; row < rows.end; row++)
    croplet_render_row(renderer, row, out + (size_t)(row - rows.first) * stride);
}

static croplet_status render_share(croplet_context *worker, size_t index, void *argument) {
  const rendering *job = argument;
  const croplet_plan *plan = job->plan;
  const croplet_range rows = croplet_share_rows(job->shares, index);
  const size_t row_bytes = (size_t)croplet_length(plan->window.columns) * (size_t)plan->channels;
  const size_t unturned_stride = plan->orientation == 1 ? 0 : croplet_staggered(row_bytes + CROPLET_TURN_OVERREAD);
  croplet_renderer renderer;
  if (!croplet_start_renderer(worker, &renderer, plan, job->coefficients, rows, CROPLET_TURNED_ROWS * unturned_stride))
    return worker->status;

  if (plan->orientation == 1) {
    uint8_t *out = job->pixels + (size_t)(rows.first - plan->window.rows.first) * job->row_stride;
    render_rows(&renderer, rows, out, job->row_stride);
    return CROPLET_OK;
  }
  for (croplet_range part = {rows.first, 0}; part.first < rows.end; part.first = part.end) {
    part.end = CROPLET_MIN(part.first + CROPLET_TURNED_ROWS, rows.end);
    render_rows(&renderer, part, renderer.extra, unturned_stride);
    croplet_turn_rows(plan, part, renderer.extra, unturned_stride, job->pixels, job->row_stride);
  }
  return CROPLET_OK;
}

// Smooth upsampling needs the block rows on both sides of the edge between two shares, and each share decodes them. So
// there are no more shares than it takes to keep the threads equally busy.
croplet_row_shares croplet_divide_rows(const croplet_context *ctx, const croplet_plan *plan, croplet_range rows,
                                       int shares_per_thread) {
  size_t blocks = 0;
  for (int c = 0; c < plan->plane_count; c++) blocks += croplet_area(plan->planes[c].blocks);
  int most = (int)(blocks / MIN_THREAD_BLOCKS), usable = croplet_usable_threads(ctx);
  if (most < 2 || usable < 2) return (croplet_row_shares){rows, rows.end, 1};
  int wanted = CROPLET_MIN(most, usable * shares_per_thread);
  int height = CROPLET_ROUND_UP(CROPLET_CEIL_DIV(croplet_length(rows), wanted), SHARE_ALIGNMENT);
  return (croplet_row_shares){rows, height, croplet_length(croplet_coarsen(rows, height))};
}

croplet_status croplet_render(croplet_context *ctx, const croplet_plan *plan, const croplet_coefficients *coefficients,
                              croplet_range rows, uint8_t *pixels, size_t row_stride) {
  if (!croplet_length(rows)) return CROPLET_OK;
  rendering job = {plan, coefficients, croplet_divide_rows(ctx, plan, rows, SHARES_PER_THREAD), NULL, row_stride};
  job.pixels = pixels;
  return croplet_parallel_for(ctx, job.shares.count, (size_t)job.shares.count, render_share, &job);
}
