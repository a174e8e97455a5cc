#include "jpeg/sequential/sequential.h"

#include "core/parallel.h"
#include "jpeg/parse/skim.h"
#include "jpeg/sequential/locate.h"

typedef struct {
  croplet_piece piece;
  croplet_interval intervals[CROPLET_MAX_STRETCHES];  // of each stretch, with the MCUs that it has yet to give
  _Alignas(CROPLET_ALIGNMENT) uint8_t bytes[];
} piece_buffer;

_Static_assert((int)CROPLET_UNSTUFF_OVERWRITE <= CROPLET_LANE_OVERREAD, "one margin after the bytes serves both");

typedef struct {
  const croplet_jpeg_header *header;
  const uint8_t *data_end;  // where the scan is known or expected to end
  croplet_intervals *intervals;
  croplet_window_index *index;
  croplet_listener *listener;  // or NULL
  piece_buffer *buffer;
  size_t capacity;
  size_t position;  // of the piece in the scan's unstuffed data, when every interval is read

  // The interval that the last piece left unfinished, if any. Its unused bits now lead the buffer.
  bool unfinished;
  croplet_interval interval;
  croplet_stretch carried;

  croplet_fault fault;
  int fault_mcu;
} reader;

// How many more bytes the window's last interval probably needs. Reading too far wastes the excess, and stopping short
// costs another piece with its guesses. The estimate is least sure far from both ends of the data.
static size_t estimate_bytes(const reader *self) {
  enum { MARGIN = 256 };
  const croplet_scan *scan = &self->header->scan;
  uint64_t bytes_left = (uint64_t)CROPLET_MAX(self->data_end - self->interval.data.at, 0);
  uint64_t mcus_left = (uint64_t)(scan->mcu_rows * scan->mcu_columns - self->interval.mcus.first);
  size_t estimate = (size_t)(bytes_left * (uint64_t)croplet_length(self->interval.mcus) / mcus_left);
  return estimate + CROPLET_MIN(estimate, bytes_left - estimate) / 16 + MARGIN;
}

static bool is_last_interval(const reader *self) {
  croplet_rect mcus = self->index->mcus;
  return self->interval.mcus.end == (mcus.rows.end - 1) * self->header->scan.mcu_columns + mcus.columns.end;
}

// How many of a stretch's `bytes` probably come after the last MCU that the window needs, as when each row is an
// interval and the window is on the left. Needed bytes that the lanes leave out take a slow walk, so this errs low.
static uint32_t estimate_unwanted_bytes(const reader *self, uint32_t bytes) {
  const croplet_scan *scan = &self->header->scan;
  int length = scan->restart_interval, wanted = croplet_length(self->interval.mcus) + length / 16;
  if (wanted >= length || !self->interval.data.stopped || self->index->threads > 1) return 0;
  // The stretch has fewer MCUs than `length` if an earlier piece began its interval, or if the scan ends sooner.
  int first = self->interval.mcus.first;
  int held = CROPLET_MIN(length - first % length, scan->mcu_rows * scan->mcu_columns - first);
  return wanted < held ? (uint32_t)((uint64_t)bytes * (uint64_t)(held - wanted) / (uint64_t)held) : 0;
}

// False when the window needs nothing more.
static bool fill_piece(reader *self) {
  croplet_piece *piece = &self->buffer->piece;
  piece->size = self->unfinished ? self->carried.end / 8 : 0;
  for (piece->stretch_count = 0; piece->stretch_count < CROPLET_MAX_STRETCHES && piece->size < self->capacity;) {
    uint32_t start = self->unfinished ? self->carried.start : (uint32_t)piece->size * 8;
    if (!self->unfinished && !croplet_next_interval(self->intervals, &self->interval)) break;
    self->unfinished = false;
    size_t wanted = self->interval.fault ? 0 : self->capacity - piece->size;
    if (wanted && is_last_interval(self)) {
      size_t estimate = estimate_bytes(self);
      wanted = CROPLET_MIN(wanted, estimate);
    }
    piece->size +=
        CROPLET_SELECT(piece->isa, croplet_unstuff)(&self->interval.data, self->buffer->bytes + piece->size, wanted);
    uint32_t end = (uint32_t)piece->size * 8;
    piece->stretches[piece->stretch_count] =
        (croplet_stretch){start, end, estimate_unwanted_bytes(self, (end - start) / 8)};
    self->buffer->intervals[piece->stretch_count++] = self->interval;
    if (!self->interval.data.stopped) break;
  }
  memset(self->buffer->bytes + piece->size, 0, CROPLET_LANE_OVERREAD);
  return piece->stretch_count > 0;
}

// Keeps the bits from `bit` on, of an MCU that the piece holds only in part.
static void carry_over(reader *self, uint32_t bit, int next_mcu) {
  size_t dropped = bit / 8, kept = self->buffer->piece.size - dropped;
  memmove(self->buffer->bytes, self->buffer->bytes + dropped, kept);
  self->carried = (croplet_stretch){bit % 8, (uint32_t)kept * 8, 0};
  self->interval.mcus.first = next_mcu;
  self->unfinished = true;
  self->position += dropped;
}

// `bit` is where the last MCU that the window needs of this stretch ends.
static void check_for_surplus(reader *self, int stretch, uint32_t bit) {
  const croplet_scan *scan = &self->header->scan;
  const croplet_piece *piece = &self->buffer->piece;
  const croplet_interval *interval = &self->buffer->intervals[stretch];
  size_t size = piece->stretches[stretch].end / 8, bytes_left = size - CROPLET_CEIL_DIV(bit, 8);
  if (interval->data.stopped && !bytes_left) return;
  int end_mcu = interval->mcus.end;
  size_t least = croplet_min_surplus(scan, end_mcu);
  if (least == SIZE_MAX || (interval->data.stopped && bytes_left < least)) return;
  croplet_tail tail = {piece->bytes, size, interval->data, bit, {end_mcu, end_mcu}};
  if (!croplet_has_surplus(self->header, piece->isa, &tail)) return;
  self->fault = CROPLET_FAULT_SURPLUS;
  self->fault_mcu = croplet_first_mcu_of_surplus_fault(scan, end_mcu);
}

static croplet_status index_stretch(reader *self, int stretch) {
  const croplet_scan *scan = &self->header->scan;
  const croplet_interval *interval = &self->buffer->intervals[stretch];
  if (scan->restart_interval && interval->mcus.first % scan->restart_interval == 0)
    memset(self->index->dc, 0, sizeof self->index->dc);

  size_t mcu_blocks = (size_t)scan->mcu_blocks;
  croplet_located found =
      croplet_locate_stretch(&self->buffer->piece, stretch, (size_t)croplet_length(interval->mcus) * mcu_blocks);
  size_t whole_mcus = found.count / mcu_blocks;
  croplet_range mcus = {interval->mcus.first, interval->mcus.first + (int)whole_mcus};
  self->index->coefficients->runs_past_end |= found.runs_past_end;
  CROPLET_TRY(croplet_index_mcus(self->index, mcus, self->buffer->bytes, self->position, found.starts));
  if (mcus.end == interval->mcus.end) {
    check_for_surplus(self, stretch, found.starts[found.count]);
    return CROPLET_OK;
  }

  self->fault_mcu = mcus.end;
  if (interval->fault)
    self->fault = interval->fault;
  else if (found.bad_code)
    self->fault = CROPLET_FAULT_BAD_CODE;
  else if (interval->data.stopped)
    self->fault = croplet_fault_of_stop(interval->data.marker);
  else
    carry_over(self, found.starts[whole_mcus * mcu_blocks], mcus.end);
  return CROPLET_OK;
}

// Positions count the stray bytes after an interval's last MCU too.
static void count_unread_bytes(reader *self) {
  self->position += self->buffer->piece.size;
  while (self->index->positions_only && !is_last_interval(self) && !self->interval.data.stopped)
    self->position += CROPLET_SELECT(self->buffer->piece.isa, croplet_unstuff)(&self->interval.data,
                                                                               self->buffer->bytes, self->capacity);
}

static croplet_status tell_listener(const reader *self) {
  int first_needed;
  CROPLET_TRY(self->listener->hear(self->listener, self->index->end_of_whole_rows, &first_needed));
  croplet_drop_window_bits(self->index, first_needed);
  return CROPLET_OK;
}

static croplet_status read_pieces(croplet_context *ctx, reader *self) {
  size_t data_bytes = (size_t)(self->data_end - self->header->scan.data);
  int usable = croplet_usable_threads(ctx), threads = CROPLET_MIN(usable, CROPLET_MAX_LOCATING_THREADS);
  if (data_bytes < 2 * CROPLET_PIECE_BYTES) threads = 1;
  self->index->threads = threads;
  self->capacity = (size_t)threads * CROPLET_PIECE_BYTES;
  self->buffer =
      croplet_scratch(ctx, CROPLET_SCRATCH_PIECE, sizeof *self->buffer + self->capacity + CROPLET_LANE_OVERREAD);
  if (!self->buffer) return ctx->status;
  croplet_piece *piece = &self->buffer->piece;
  piece->tables = self->index->tables;
  piece->isa = ctx->isa;
  piece->repeated_bits = 0;
  piece->needs_scalar_lanes = false;
  piece->bytes = self->buffer->bytes;

  while (!self->fault && fill_piece(self)) {
    CROPLET_TRY(croplet_run_lanes_over_piece(ctx, threads, piece));
    for (int stretch = 0; stretch < piece->stretch_count && !self->fault; stretch++)
      CROPLET_TRY(index_stretch(self, stretch));
    if (!self->unfinished && !self->fault) count_unread_bytes(self);
    if (self->listener && !self->fault) CROPLET_TRY(tell_listener(self));
  }
  return CROPLET_OK;
}

static croplet_status read_scan(reader self, const croplet_plan *plan, croplet_faults *faults) {
  self.header = self.intervals->header;
  CROPLET_TRY(read_pieces(self.index->ctx, &self));
  if (self.fault) croplet_spoil_scan(faults, plan, self.index->scan, self.fault_mcu, self.fault);
  return CROPLET_OK;
}

croplet_status croplet_locate_scan(croplet_window_index *index, croplet_intervals *intervals, const uint8_t *data_end,
                                   const croplet_plan *plan, croplet_faults *faults) {
  return read_scan((reader){.data_end = data_end, .intervals = intervals, .index = index}, plan, faults);
}

static croplet_status locate(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                             croplet_coefficients *coefficients, croplet_faults *faults, croplet_listener *listener,
                             bool positions_only) {
  if (!croplet_allocate_window_index(ctx, &header->frame, plan, coefficients, 0)) return ctx->status;
  croplet_window_index index;
  CROPLET_TRY(croplet_start_window_index(&index, ctx, header, plan, coefficients));
  index.positions_only = positions_only;
  croplet_intervals intervals = croplet_start_intervals(header, ctx->isa, index.mcus);
  return read_scan((reader){.data_end = header->end, .intervals = &intervals, .index = &index, .listener = listener},
                   plan, faults);
}

croplet_status croplet_locate_blocks(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                                     croplet_coefficients *coefficients, croplet_faults *faults) {
  return locate(ctx, header, plan, coefficients, faults, NULL, false);
}

croplet_status croplet_locate_for_listener(croplet_context *ctx, const croplet_jpeg_header *header,
                                           const croplet_plan *plan, croplet_coefficients *coefficients,
                                           croplet_faults *faults, croplet_listener *listener) {
  return locate(ctx, header, plan, coefficients, faults, listener, false);
}

croplet_status croplet_locate_positions(croplet_context *ctx, const croplet_jpeg_header *header,
                                        const croplet_plan *plan, croplet_coefficients *coefficients,
                                        croplet_faults *faults) {
  return locate(ctx, header, plan, coefficients, faults, NULL, true);
}
