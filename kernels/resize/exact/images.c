#include "resize/exact/images.h"

#include "resize/exact/stream.h"
#include "resize/shares.h"

typedef struct {
  const croplet_resampling *job;
  croplet_exact_plan plan;
  croplet_shares shares;
} call;

static bool make_stream(croplet_context *ctx, const croplet_exact_plan *plan, croplet_stream *stream) {
  croplet_parts memory = {0};
  croplet_place_stream(stream, plan, &memory);
  if (!croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_ROWS, &memory)) return false;
  croplet_place_stream(stream, plan, &memory);
  return true;
}

static croplet_destination destination_of(const croplet_resampling *job, size_t image) {
  const size_t row_bytes = (size_t)job->horizontal.output * croplet_dtype_size((croplet_dtype)job->attrs->dtype);
  const size_t plane_bytes = row_bytes * job->vertical.output, channels = (size_t)job->channels;
  return (croplet_destination){.data = (uint8_t *)job->output + image * channels * plane_bytes,
                               .row_bytes = job->attrs->layout == CROPLET_NCHW ? row_bytes : row_bytes * channels,
                               .plane_bytes = plane_bytes};
}

static croplet_status run_share(croplet_context *worker, size_t index, void *argument) {
  const call *self = argument;
  const croplet_resampling *job = self->job;
  croplet_stream stream;
  if (!make_stream(worker, &self->plan, &stream)) return worker->status;
  const croplet_share share = croplet_share_at(self->shares, index);
  const size_t row_bytes = (size_t)job->horizontal.stored * job->channels;
  const uint8_t *pixels = (const uint8_t *)job->pixels + share.image * job->vertical.stored * row_bytes +
                          (size_t)croplet_needed_columns(&self->plan).first * job->channels;
  croplet_start_stream(&stream, share.first_y, share.end_y, 0, destination_of(job, share.image));
  for (int32_t row; (row = croplet_wanted_row(&stream)) != CROPLET_NO_MORE_ROWS;)
    croplet_push_row(&stream, pixels + row * row_bytes);
  return CROPLET_OK;
}

croplet_status croplet_resample_exactly(croplet_context *ctx, const croplet_resampling *job) {
  const croplet_placement whole = {.vertical = {job->vertical, 0, job->vertical.output},
                                   .horizontal = {job->horizontal, 0, job->horizontal.output},
                                   .channels = job->channels,
                                   .flip = job->flip};
  call self;
  self.job = job;
  croplet_size_exact_plan(&self.plan, ctx->isa, &whole, job->attrs);
  croplet_parts tables = {0};
  croplet_place_exact_plan(&self.plan, &tables);
  // This stream only shows that the limit has room for one, before any table is built.
  if (!make_stream(ctx, &self.plan, &(croplet_stream){0}) ||
      !croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_TABLES, &tables))
    return ctx->status;
  croplet_place_exact_plan(&self.plan, &tables);
  croplet_fill_exact_plan(&self.plan);

  self.shares = croplet_plan_shares(ctx, job->count, (size_t)job->horizontal.output * job->channels,
                                    self.plan.vertical.taps, job->vertical.output, self.plan.across.weights.pairs);
  return croplet_run_shares(ctx, self.shares, run_share, &self);
}
