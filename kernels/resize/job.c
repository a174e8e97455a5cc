#include "resize/job.h"

#include "core/parallel.h"
#include "resize/checks.h"

static bool has_picture(const croplet_target_plan *plan) { return plan->canvas.picture.height; }

// One axis of a placement whose window has been fitted.
typedef struct {
  int32_t start, extent, resized, written_start, written_length;
} placed_side;

// Sets *stored_start to where the window starts in the stored image, and *picture_start to where the picture does in
// the written window. The length is not positive if that window misses the resized one.
static croplet_placed_axis place_axis(placed_side side, croplet_reduction reduction, int32_t *stored_start,
                                      int32_t *picture_start) {
  const int32_t place = side.start + reduction.missing, factor = reduction.factor;
  croplet_resize_axis resize = {side.extent, side.resized, .factor = factor, .offset = place % factor};
  resize.stored = CROPLET_CEIL_DIV(resize.offset + resize.extent, factor);
  *stored_start = place / factor;
  const int32_t first = CROPLET_MAX(side.written_start, 0);
  *picture_start = first - side.written_start;
  return (croplet_placed_axis){resize, first,
                               CROPLET_MIN(side.written_start + side.written_length, side.resized) - first};
}

static void size_target(croplet_isa isa, const croplet_resize_job *job, const croplet_target *target,
                        croplet_target_plan *plan) {
  const croplet_placement *placement = &target->placement;
  const croplet_window window = croplet_window_within(placement->window, job->height, job->width);
  const croplet_window written = croplet_written_window(placement);
  croplet_resampling resampling = {
      .channels = job->channels, .is_float = job->is_float, .from_planes = job->from_planes, .flip = placement->flip};
  croplet_window picture;
  resampling.vertical =
      place_axis((placed_side){window.y, window.height, placement->resized_height, written.y, written.height},
                 job->vertical, &plan->y, &picture.y);
  resampling.horizontal =
      place_axis((placed_side){window.x, window.width, placement->resized_width, written.x, written.width},
                 job->horizontal, &plan->x, &picture.x);
  picture.height = resampling.vertical.length;
  picture.width = resampling.horizontal.length;
  if (placement->flip) picture.x = written.width - picture.x - picture.width;

  plan->output = target->data;
  plan->canvas = croplet_canvas_of(target, job->channels, job->attrs);
  if (picture.height < 1 || picture.width < 1) return;
  plan->canvas.picture = picture;
  croplet_size_resampler(&plan->resampler, isa, &resampling, job->attrs);
}

// The plans themselves come first, so that they can stay where they are while the buffer grows.
static void lay_out_tables(croplet_resize_job *job, croplet_parts *memory) {
  croplet_take_part(memory, job->target_count, sizeof *job->plans);
  for (croplet_target_plan *plan = job->plans; plan < job->plans + job->target_count; plan++) {
    if (has_picture(plan)) croplet_lay_out_resampler(&plan->resampler, memory);
    if (croplet_has_padding(&plan->canvas))
      plan->canvas.padding = croplet_take_part(memory, croplet_packed_row_bytes(&plan->canvas), 1);
  }
}

// A stream, and where its window lies in the job's reach.
typedef struct croplet_fed_stream {
  croplet_stream stream;
  int32_t top, wanted;  // rows
  size_t left_bytes;
} fed_stream;

// Returns a stream for each target, or NULL on failure. Those of targets without a picture are left unset.
static fed_stream *lay_out_streams(croplet_context *ctx, const croplet_resize_job *job) {
  croplet_parts memory = {0};
  croplet_take_part(&memory, job->target_count, sizeof(fed_stream));
  for (const croplet_target_plan *plan = job->plans; plan < job->plans + job->target_count; plan++)
    if (has_picture(plan))
      croplet_lay_out_stream(&(croplet_stream){0}, ctx->isa, &plan->resampler, &plan->canvas, &memory);
  if (!croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_ROWS, &memory, 0)) return NULL;
  fed_stream *streams = croplet_take_part(&memory, job->target_count, sizeof *streams);
  for (size_t i = 0; i < job->target_count; i++)
    if (has_picture(&job->plans[i]))
      croplet_lay_out_stream(&streams[i].stream, ctx->isa, &job->plans[i].resampler, &job->plans[i].canvas, &memory);
  return streams;
}

static croplet_status make_tables(croplet_context *ctx, croplet_resize_job *job) {
  const size_t plan_bytes = job->target_count * sizeof *job->plans;
  job->plans = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, plan_bytes);
  if (!job->plans) return ctx->status;
  for (size_t i = 0; i < job->target_count; i++) size_target(ctx->isa, job, &job->targets[i], &job->plans[i]);
  croplet_parts memory = {0};
  lay_out_tables(job, &memory);
  // These streams only show that the limit has room for them, before any table is built.
  if (!lay_out_streams(ctx, job) || !croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_TABLES, &memory, plan_bytes))
    return ctx->status;
  job->plans = (croplet_target_plan *)memory.memory;
  lay_out_tables(job, &memory);
  for (croplet_target_plan *plan = job->plans; plan < job->plans + job->target_count; plan++) {
    if (has_picture(plan)) croplet_fill_resampler(&plan->resampler, job->attrs);
    if (plan->canvas.padding) CROPLET_SELECT(ctx->isa, croplet_canvas_writer).make_padding(&plan->canvas, job->attrs);
  }
  return CROPLET_OK;
}

static croplet_window reach_of(const croplet_target_plan *plan) {
  const croplet_resampler *resampler = &plan->resampler;
  const croplet_placed_axis vertical = resampler->resampling.vertical, horizontal = resampler->resampling.horizontal;
  const int32_t first_row = resampler->needed_rows[0], last_row = resampler->needed_rows[resampler->needed_count - 1];
  croplet_taps rows = {first_row, last_row + 1 - first_row}, columns = resampler->columns;
  if (vertical.length == vertical.resize.output) rows = (croplet_taps){0, vertical.resize.stored};
  if (horizontal.length == horizontal.resize.output) columns = (croplet_taps){0, horizontal.resize.stored};
  return (croplet_window){plan->y + rows.first, plan->x + columns.first, rows.count, columns.count};
}

// A stream holds its last few rows while those that other streams want in between come and go.
static int32_t rows_spanned(const croplet_resampler *resampler) {
  const int32_t held = CROPLET_MIN(croplet_rows_held(resampler), resampler->needed_count),
                *rows = resampler->needed_rows;
  int32_t most = held;
  for (int32_t i = held - 1; i < resampler->needed_count; i++)
    most = CROPLET_MAX(most, rows[i] - rows[i + 1 - held] + 1);
  return most;
}

croplet_status croplet_plan_job(croplet_context *ctx, croplet_resize_job *job, double feeding_cost) {
  enum { MIN_WORK_OF_THREAD = 1 << 18 };  // Less than this does not repay waking a thread.
  CROPLET_TRY(make_tables(ctx, job));
  job->reach = (croplet_window){0};
  int64_t most_held = 1, all_needed = 0, tallest = 1;
  double work = 0;
  for (const croplet_target_plan *plan = job->plans; plan < job->plans + job->target_count; plan++) {
    if (!has_picture(plan)) continue;
    const croplet_resampler *resampler = &plan->resampler;
    const croplet_window picture = plan->canvas.picture;
    const int32_t held = job->target_count > 1 ? rows_spanned(resampler) : croplet_rows_held(resampler);
    job->reach = croplet_unite_windows(job->reach, reach_of(plan));
    most_held = CROPLET_MAX(most_held, held);
    all_needed += resampler->needed_count;
    tallest = CROPLET_MAX(tallest, picture.height);
    work += (resampler->needed_count * resampler->horizontal_pairs + picture.height) * picture.width;
  }
  job->rows_held = (int32_t)CROPLET_MIN(most_held, all_needed);

  work += feeding_cost * job->reach.height * job->reach.width;
  const double worthwhile = work * job->channels * (double)job->images / MIN_WORK_OF_THREAD;
  job->threads = croplet_usable_threads(ctx);
  if (worthwhile < job->threads) job->threads = CROPLET_MAX((int)worthwhile, 1);
  job->shares_of_image = job->images < 4 * (size_t)job->threads ? (size_t)CROPLET_MIN(job->threads, tallest) : 1;
  return CROPLET_OK;
}

// An image's shares divide the reach equally. This is the row of a picture at which the one with this number starts.
static int32_t first_row_of_share(const croplet_resize_job *job, const croplet_target_plan *plan, size_t number) {
  const croplet_placed_axis axis = plan->resampler.resampling.vertical;
  if (number == 0 || number == job->shares_of_image) return number ? axis.length : 0;
  const double source_row = job->reach.y - plan->y + job->reach.height * (double)number / (double)job->shares_of_image;
  const double row = source_row * axis.resize.output / axis.resize.stored - axis.first;
  return (int32_t)CROPLET_MIN(CROPLET_MAX(row, 0), axis.length);
}

static void note_wanted_row(fed_stream *fed) {
  const int32_t wanted = croplet_wanted_row(&fed->stream);
  fed->wanted = wanted == CROPLET_NO_MORE_ROWS ? wanted : fed->top + wanted;
}

static void push(croplet_row_sink *sink, const uint8_t *row) {
  const croplet_share *share = (const croplet_share *)sink;
  int32_t next = CROPLET_NO_MORE_ROWS;
  for (fed_stream *fed = share->streams; fed < share->streams + share->stream_count; fed++) {
    if (fed->wanted == sink->wanted) {
      croplet_push_row(&fed->stream, row + fed->left_bytes);
      note_wanted_row(fed);
    }
    next = CROPLET_MIN(next, fed->wanted);
  }
  sink->wanted = next;
}

// An image's first share has the padding above the picture, and the last that below.
static void pad_share(croplet_isa isa, const croplet_resize_job *job, const croplet_canvas *canvas, size_t number,
                      uint8_t *output) {
  const croplet_canvas_kernel *writer = &CROPLET_SELECT(isa, croplet_canvas_writer);
  const size_t top = (size_t)canvas->picture.y, bottom = top + (size_t)canvas->picture.height;
  if (number == 0) writer->pad_rows(canvas, output, 0, top);
  if (number == job->shares_of_image - 1) writer->pad_rows(canvas, output, bottom, canvas->height);
}

croplet_status croplet_start_share(croplet_context *worker, const croplet_resize_job *job, size_t index,
                                   croplet_source_rows source, croplet_share *share) {
  *share =
      (croplet_share){{CROPLET_NO_MORE_ROWS, 0, job->rows_held, push}, lay_out_streams(worker, job), job->target_count};
  if (!share->streams) return worker->status;
  const size_t image = index / job->shares_of_image, number = index % job->shares_of_image;
  for (size_t i = 0; i < job->target_count; i++) {
    const croplet_target_plan *plan = &job->plans[i];
    uint8_t *output = plan->output + image * job->image_stride;
    fed_stream *fed = &share->streams[i];
    fed->wanted = CROPLET_NO_MORE_ROWS;
    pad_share(worker->isa, job, &plan->canvas, number, output);
    if (!has_picture(plan)) continue;
    const int32_t first_y = first_row_of_share(job, plan, number), end_y = first_row_of_share(job, plan, number + 1);
    if (first_y == end_y) continue;

    const croplet_resampler *resampler = &plan->resampler;
    const size_t pixel_bytes = croplet_sample_bytes(&resampler->resampling) * (job->from_planes ? 1 : job->channels);
    croplet_start_stream(&fed->stream, first_y, end_y, source, output);
    fed->top = plan->y - job->reach.y;
    fed->left_bytes = (size_t)(plan->x + resampler->columns.first - job->reach.x) * pixel_bytes;
    note_wanted_row(fed);
    share->sink.wanted = CROPLET_MIN(share->sink.wanted, fed->wanted);
    share->sink.end = CROPLET_MAX(share->sink.end, fed->top + resampler->needed_rows[fed->stream.end_needed - 1] + 1);
  }
  return CROPLET_OK;
}

typedef struct {
  const croplet_resize_job *job;
  croplet_stored_images images;
} feeding;

static croplet_status feed_share(croplet_context *worker, size_t index, void *argument) {
  const feeding *self = argument;
  const croplet_stored_images *images = &self->images;
  const croplet_source_rows source = {.plane_bytes = images->plane_bytes, .end = (uintptr_t)images->end};
  const uint8_t *first = images->first + index / self->job->shares_of_image * images->image_bytes;
  croplet_share share;
  CROPLET_TRY(croplet_start_share(worker, self->job, index, source, &share));
  // Any row can be had at any time, so each stream runs to its end alone, with its tables in the cache.
  for (fed_stream *fed = share.streams; fed < share.streams + share.stream_count; fed++) {
    if (fed->wanted == CROPLET_NO_MORE_ROWS) continue;
    const size_t row_bytes = images->row_bytes;
    for (int32_t row; (row = croplet_wanted_row(&fed->stream)) != CROPLET_NO_MORE_ROWS;)
      croplet_push_row(&fed->stream, first + fed->left_bytes + (size_t)(fed->top + row) * row_bytes);
  }
  return CROPLET_OK;
}

croplet_status croplet_feed_from_memory(croplet_context *ctx, const croplet_resize_job *job,
                                        croplet_stored_images images) {
  return croplet_parallel_for(ctx, job->threads, croplet_share_count(job), feed_share, &(feeding){job, images});
}
