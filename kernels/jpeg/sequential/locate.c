#include "jpeg/sequential/locate.h"

#include "core/parallel.h"
#include "jpeg/workspace.h"

enum {
  // A lane runs on into the next slice, as far as most guesses need to fall into step. A missed one costs a walk, which
  // is slower the more lanes it holds up.
  SCALAR_OVERLAP_BITS = 8 * 192,
  VECTOR_OVERLAP_BITS = 8 * 256,
  MAX_OVERLAP_BITS = 8 * 640,  // vector lanes run on this far while others have yet to reach their goals

  MIN_SLICE_BYTES = 96,  // below this, one lane is as quick
  MIN_THREAD_BYTES = 24 << 10,
  FIRST_WALK_BITS = 8 * 64,
  LONGEST_WALK_BITS = 8 * (16 << 10),
  REPEAT_WALK_BITS = 8 * 256,  // walks that have grown this long suggest a repeating image
  MAX_REPEAT_PERIODS = 64,
  MAX_SLICES = CROPLET_MAX_LOCATING_THREADS * CROPLET_VECTOR_LANES,
};

_Static_assert(8 * (CROPLET_PIECE_BYTES + CROPLET_VECTOR_LANES + CROPLET_LANE_OVERREAD) + MAX_OVERLAP_BITS <=
                   CROPLET_BIT_MASK,
               "a crew's slices, each rounded up by a byte, and what it reads after them, must fit a lane's word");

// The lanes that one thread runs.
typedef struct {
  croplet_run_lanes_fn *run;
  uint32_t lanes;
  uint32_t least_overlap_bits, most_overlap_bits;
} crew;

static crew choose_crew(const croplet_piece *piece, size_t bytes) {
#if defined(__x86_64__)
  if (!piece->needs_scalar_lanes && croplet_has_vector_lanes(piece->isa, piece->tables->pair_count) &&
      bytes >= CROPLET_MIN_VECTOR_LANE_BYTES)
    return (crew){croplet_run_vector_lanes, CROPLET_VECTOR_LANES, VECTOR_OVERLAP_BITS, MAX_OVERLAP_BITS};
#endif
  (void)bytes;
  return (crew){CROPLET_SELECT(piece->isa, croplet_run_scalar_lanes), CROPLET_SCALAR_LANES, SCALAR_OVERLAP_BITS,
                SCALAR_OVERLAP_BITS};
}

// How a piece is shared among lanes. Each lane gets one slice, which has a span for every stretch that it touches.
typedef struct croplet_slices {
  crew crew;
  bool declined[CROPLET_MAX_LOCATING_THREADS];  // by each thread's crew
  size_t slice_bytes;
  int first_of_stretch[CROPLET_MAX_STRETCHES + 1];
  uint32_t origins[CROPLET_MAX_STRETCHES + MAX_SLICES];  // the bit of the piece from which each span counts
  croplet_span spans[CROPLET_MAX_STRETCHES + MAX_SLICES];
  croplet_lane_work work[MAX_SLICES];
} slices;

static void cut_spans(const croplet_piece *piece, slices *self) {
  uint32_t slice_bits = (uint32_t)self->slice_bytes * 8;
  uint32_t left_out = 0;  // bits before this stretch that are in no slice
  int count = 0;
  for (int s = 0; s < piece->stretch_count; s++) {
    croplet_stretch stretch = piece->stretches[s];
    stretch.end -= stretch.unwanted_bytes * 8;
    self->first_of_stretch[s] = count;
    for (uint32_t start = stretch.start; slice_bits && start < stretch.end; count++) {
      uint32_t slice = (start - left_out) / slice_bits, slice_end = (slice + 1) * slice_bits + left_out;
      uint32_t origin = self->origins[count] = slice / self->crew.lanes * self->crew.lanes * slice_bits;
      self->spans[count] =
          (croplet_span){.start = start - origin,
                         .goal = CROPLET_MIN(stretch.end, slice_end + self->crew.least_overlap_bits) - origin,
                         .limit = CROPLET_MIN(stretch.end, slice_end + self->crew.most_overlap_bits) - origin,
                         .guessed = start != stretch.start};
      if (!self->work[slice].span) self->work[slice].span = &self->spans[count];
      self->work[slice].end = &self->spans[count + 1];
      start = slice_end;
    }
    left_out += stretch.unwanted_bytes * 8;
  }
  self->first_of_stretch[piece->stretch_count] = count;
}

static croplet_status run_crew(croplet_context *worker, size_t index, void *argument) {
  (void)worker;
  const croplet_piece *piece = argument;
  slices *self = piece->slices;
  size_t first_slice = index * self->crew.lanes;
  croplet_lane_work work[CROPLET_VECTOR_LANES];  // a copy, as threads would share its cache lines
  memcpy(work, self->work + first_slice, self->crew.lanes * sizeof *work);
  self->declined[index] = !self->crew.run(piece->tables, piece->bytes + first_slice * self->slice_bytes, work);
  return CROPLET_OK;
}

static croplet_status run_crews(croplet_context *ctx, int threads, croplet_piece *piece) {
  slices *self = piece->slices = croplet_scratch(ctx, CROPLET_SCRATCH_SPANS, sizeof *self);
  if (!self) return ctx->status;
  size_t crews = CROPLET_MIN((size_t)threads, CROPLET_MAX(piece->size / MIN_THREAD_BYTES, 1));
  size_t wanted_bytes = piece->size;
  for (int s = 0; s < piece->stretch_count; s++) wanted_bytes -= piece->stretches[s].unwanted_bytes;
  assert(crews == 1 || wanted_bytes == piece->size);
  self->crew = choose_crew(piece, wanted_bytes / crews);
  size_t count = crews * self->crew.lanes;
  self->slice_bytes = CROPLET_CEIL_DIV(wanted_bytes, count);
  // Copying outruns the lanes, as long as the image keeps repeating itself.
  if (self->slice_bytes < MIN_SLICE_BYTES || piece->repeated_bits > piece->size * 8 / 4 * 3)
    count = self->slice_bytes = 0;

  size_t most_ends = croplet_most_ends(self->slice_bytes * 8 + self->crew.most_overlap_bits);
  size_t ends_per_slice = croplet_staggered(most_ends * sizeof(uint32_t)) / sizeof(uint32_t);
  uint32_t *ends = croplet_scratch(ctx, CROPLET_SCRATCH_LANE_ENDS, count * ends_per_slice * sizeof *ends);
  if (!ends) return ctx->status;
  piece->starts =
      croplet_scratch(ctx, CROPLET_SCRATCH_BLOCK_STARTS, (1 + croplet_most_ends(piece->size * 8)) * sizeof *ends);
  if (!piece->starts) return ctx->status;

  for (size_t i = 0; i < count; i++) self->work[i] = (croplet_lane_work){.ends = ends + i * ends_per_slice};
  cut_spans(piece, self);
  if (!count) return CROPLET_OK;
  croplet_parallel_for(ctx, threads, crews, run_crew, piece);
  for (size_t i = 0; i < crews; i++) piece->needs_scalar_lanes |= self->declined[i];
  return CROPLET_OK;
}

croplet_status croplet_run_lanes_over_piece(croplet_context *ctx, int threads, croplet_piece *piece) {
  bool needed_scalar_lanes = piece->needs_scalar_lanes;
  CROPLET_TRY(run_crews(ctx, threads, piece));
  if (piece->needs_scalar_lanes != needed_scalar_lanes) CROPLET_TRY(run_crews(ctx, threads, piece));
  piece->repeated_bits = 0;
  return CROPLET_OK;
}

// The true sequence of blocks in one stretch, as far as it is known.
typedef struct {
  croplet_piece *piece;
  uint32_t *starts, end;
  size_t count, wanted;
  bool stopped, bad_code, runs_past_end;
} sequence;

static void adopt(sequence *self, const uint32_t *ends, size_t count, uint32_t origin) {
  count = CROPLET_MIN(count, self->wanted - self->count);
  self->runs_past_end |=
      CROPLET_SELECT(self->piece->isa, croplet_adopt_ends)(self->starts + self->count + 1, ends, count, origin);
  self->count += count;
}

static bool goes_on(const sequence *self) { return !self->stopped && self->count < self->wanted; }

// How many bits from `here` on, in whole bytes and up to `end`, equal those `distance` bits before.
static uint32_t count_repeated_bits(const uint8_t *bytes, uint32_t here, uint32_t distance, uint32_t end) {
  uint32_t at = here;
  while (at + 56 <= end && !((croplet_peek_bits(bytes, at) ^ croplet_peek_bits(bytes, at - distance)) >> 8)) at += 56;
  return at - here;
}

// In flat and periodic images guesses never fall into step. But where the next bits repeat those of the last few MCUs,
// so do their blocks' ends. False if they do not.
static bool copy_repeats(sequence *self) {
  size_t period = (size_t)self->piece->tables->period, count = self->count;
  uint32_t *starts = self->starts, here = starts[count];
  for (size_t lag = period; lag <= CROPLET_MIN(count, MAX_REPEAT_PERIODS * period); lag += period) {
    uint32_t distance = here - starts[count - lag];
    uint32_t repeated = count_repeated_bits(self->piece->bytes, here, distance, self->end);
    if (repeated < CROPLET_MAX(distance, FIRST_WALK_BITS)) continue;
    for (; count < self->wanted && starts[count + 1 - lag] + distance <= here + repeated; count++)
      starts[count + 1] = starts[count + 1 - lag] + distance;
    self->count = count;
    self->piece->repeated_bits += starts[count] - here;
    return true;
  }
  return false;
}

// Extends the sequence with one lane, by about *bits, which doubles each time so that restarting the lane costs little.
static void walk(sequence *self, uint32_t *bits) {
  if ((*bits >= REPEAT_WALK_BITS || self->piece->repeated_bits) && copy_repeats(self)) {
    *bits = FIRST_WALK_BITS;
    return;
  }
  uint32_t from = self->starts[self->count], origin = from / 8 * 8, limit = CROPLET_MIN(self->end, from + *bits);
  croplet_span span = {.start = from - origin,
                       .goal = limit - origin,
                       .limit = limit - origin,
                       .block = (int)(self->count % (size_t)self->piece->tables->period)};
  croplet_lane_work work = {&span, &span + 1, self->starts + self->count + 1};
  CROPLET_SELECT(self->piece->isa, croplet_run_one_lane)(self->piece->tables, self->piece->bytes + origin / 8, &work);
  adopt(self, span.ends, span.count, origin);
  self->bad_code = span.bad_code;
  self->stopped = span.bad_code || limit == self->end;
  *bits = CROPLET_MIN(*bits * 2, LONGEST_WALK_BITS);
}

// Walks on until the sequence meets a guessed span and takes over its ends, or has passed them all. Two that have met
// never part again, so it is enough to look for the sequence's last end among the span's.
static void join(sequence *self, const croplet_span *span, uint32_t origin) {
  size_t period = (size_t)self->piece->tables->period, theirs = 0;
  for (uint32_t walk_bits = FIRST_WALK_BITS;; walk(self, &walk_bits)) {
    uint32_t here = self->starts[self->count];
    while (theirs < span->count && origin + croplet_lane_bit(span->ends[theirs]) < here) theirs++;
    if (theirs == span->count || !goes_on(self)) return;
    if (origin + croplet_lane_bit(span->ends[theirs]) == here && (theirs + 1) % period == self->count % period) break;
  }
  adopt(self, span->ends + theirs + 1, span->count - theirs - 1, origin);
}

croplet_located croplet_locate_stretch(croplet_piece *piece, int stretch, size_t wanted) {
  const slices *sliced = piece->slices;
  sequence self = {.piece = piece, .starts = piece->starts, .end = piece->stretches[stretch].end, .wanted = wanted};
  self.starts[0] = piece->stretches[stretch].start;
  for (int i = sliced->first_of_stretch[stretch]; i < sliced->first_of_stretch[stretch + 1] && goes_on(&self); i++) {
    const croplet_span *span = &sliced->spans[i];
    if (span->guessed)
      join(&self, span, sliced->origins[i]);
    else
      adopt(&self, span->ends, span->count, sliced->origins[i]);
  }
  for (uint32_t walk_bits = 2 * FIRST_WALK_BITS; goes_on(&self);) walk(&self, &walk_bits);
  return (croplet_located){self.starts, self.count, self.bad_code, self.runs_past_end};
}
