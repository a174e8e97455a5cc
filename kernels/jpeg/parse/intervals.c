#include "jpeg/parse/intervals.h"

#include "jpeg/parse/skim.h"

enum { NUMBERS = 8 };  // after which those on the markers repeat

static croplet_marker marker_after(const croplet_intervals *self, const uint8_t *from) {
  return CROPLET_SELECT(self->isa, croplet_find_marker)(from, self->header->end);
}

// The marker that closes the current interval for an index of 0, and those after it. Each is looked for only once.
CROPLET_INLINE croplet_marker marker_ahead(croplet_intervals *self, int index) {
  for (size_t i = self->ahead_count; i <= (size_t)index; self->ahead_count = ++i)
    self->ahead[i] = marker_after(self, i ? self->ahead[i - 1].after : self->start);
  return self->ahead[index];
}

// `marker` must have been found from `from`, which makes it the first one there.
static bool has_data_before(croplet_marker marker, const uint8_t *from) {
  while (from < marker.after && *from == 0xFF) from++;
  return marker.after - from > (marker.code != CROPLET_NO_MARKER);
}

static int closing_code(int interval) { return CROPLET_RST0 + interval % NUMBERS; }

CROPLET_INLINE void pass_marker(croplet_intervals *self, int number) {
  self->number = number;
  self->start = marker_ahead(self, 0).after;
  if (--self->ahead_count)
    for (int i = 1; i < CROPLET_WITNESSES; i++) self->ahead[i - 1] = self->ahead[i];
}

croplet_intervals croplet_start_intervals(const croplet_jpeg_header *header, croplet_isa isa, croplet_rect mcus) {
  const croplet_scan *scan = &header->scan;
  int last = scan->restart_interval ? (scan->mcu_rows * scan->mcu_columns - 1) / scan->restart_interval : 0;
  return (croplet_intervals){
      .header = header, .isa = isa, .last = last, .mcus = mcus, .start = scan->data, .proven_start = scan->data};
}

// Counting markers is much faster than visiting them, and the number on the next one confirms the count. A leap ends
// early enough for the wanted interval's witnesses to be visited.
static bool leap(croplet_intervals *self, int wanted) {
  if (self->header->end - self->start <= CROPLET_COUNTED_BYTES) return false;
  int count = CROPLET_SELECT(self->isa, croplet_count_restarts)(self->start), number = self->number + count;
  if (count < 0 || number + CROPLET_WITNESSES > wanted) return false;
  croplet_marker closing = marker_after(self, self->start + CROPLET_COUNTED_BYTES);
  if (closing.code != closing_code(number)) return false;
  self->number = number + 1;
  self->start = closing.after;
  self->ahead_count = 0;
  return true;
}

// If the next marker agrees with this one, those before it are taken to be lost. Otherwise it is taken for a stray.
// Either is only a guess, which witnesses or decoding have to bear out.
static void pass_restart_out_of_sequence(croplet_intervals *self) {
  int following = marker_ahead(self, 1).code;
  int lost = (marker_ahead(self, 0).code - closing_code(self->number) + NUMBERS) % NUMBERS;
  int opened = self->number + 1 + lost;
  bool agrees = croplet_is_restart(following) ? following == closing_code(opened) : opened == self->last;
  bool believed = agrees && lost != NUMBERS - 1;  // which is the last marker over again
  pass_marker(self, believed ? opened : self->number);
  self->witnessed_from = self->number + CROPLET_WITNESSES - believed;
}

// Whether the closing marker, which is no restart, ends the scan. If an interval follows, it is only damage.
static bool scan_ends_here(croplet_intervals *self) {
  int code = marker_ahead(self, 0).code;
  if (code == CROPLET_NO_MARKER || code == CROPLET_SOS) return true;
  if (code < CROPLET_SOF0) return false;
  croplet_marker following = marker_ahead(self, 1);
  return !croplet_is_restart(following.code) || !has_data_before(marker_ahead(self, 2), following.after);
}

static croplet_fault seek(croplet_intervals *self, int wanted) {
  enum { WORTH_A_LEAP = 16 };
  for (const uint8_t *walk_until = self->start; self->number < wanted;) {
    croplet_marker closing = marker_ahead(self, 0);
    bool intervals_are_short = closing.after - self->start < CROPLET_COUNTED_BYTES / 4;
    if (wanted - self->number >= WORTH_A_LEAP && intervals_are_short && self->start >= walk_until) {
      if (leap(self, wanted)) continue;
      walk_until = self->start + CROPLET_MIN(self->header->end - self->start, CROPLET_COUNTED_BYTES);
    }
    if (closing.code == closing_code(self->number))
      pass_marker(self, self->number + 1);
    else if (croplet_is_restart(closing.code))
      pass_restart_out_of_sequence(self);
    else if (scan_ends_here(self))
      return croplet_fault_of_stop(closing.code);
    else
      pass_marker(self, self->number);
  }
  return self->number == wanted ? CROPLET_NO_FAULT : CROPLET_FAULT_RESTART;
}

croplet_marker croplet_find_scan_end(croplet_intervals *intervals) {
  if (intervals->scan_end.after) return intervals->scan_end;
  croplet_intervals scout = *intervals;
  seek(&scout, scout.last);
  intervals->missing = scout.last - scout.number;
  croplet_marker marker = marker_ahead(&scout, 0);
  while (croplet_is_restart(marker.code) || (marker.code != CROPLET_NO_MARKER && marker.code < CROPLET_SOF0)) {
    intervals->missing -= croplet_is_restart(marker.code);
    marker = marker_after(&scout, marker.after);
  }
  return intervals->scan_end = marker;
}

// Sequential Huffman data shows by itself where each interval ends, whatever became of the markers.
static bool can_prove_by_decoding(const croplet_intervals *self) {
  return !self->header->frame.progressive && !self->header->frame.arithmetic;
}

// Whether the number of intervals in the scan gives no reason to think that the current number is off by eight. Nothing
// else shows that eight markers in a row are lost, so even an intact file has its markers counted to the end.
static bool count_agrees(croplet_intervals *self) {
  bool is_cut = croplet_find_scan_end(self).code == CROPLET_NO_MARKER, has_guessed = self->witnessed_from > 0;
  if (has_guessed) return self->missing >= 0 && self->missing < NUMBERS / 2;
  // Too many come from a repeated piece, but also from a header that gives less height than was encoded.
  if (self->missing < 0 && !can_prove_by_decoding(self)) return true;
  return is_cut || !self->missing || self->missing % NUMBERS;
}

static bool is_witnessed_from_below(croplet_intervals *self) {
  for (int i = 0; i < CROPLET_WITNESSES; i++) {
    int code = marker_ahead(self, i).code, missing = self->last - (self->number + i);
    if (code == closing_code(self->number + i)) continue;
    if (croplet_is_restart(code)) return false;
    // A scan that ends a few intervals early may have lost a marker above, and had the rest renumbered.
    return code == CROPLET_NO_MARKER || missing <= 0 || missing > CROPLET_WITNESSES;
  }
  return true;
}

static bool is_proven_by_decoding(croplet_intervals *self) {
  if (!can_prove_by_decoding(self) || !croplet_holds_intervals(self->header, self->isa, self->proven_start, self->start,
                                                               self->number - self->proven_number))
    return false;
  self->proven_number = self->number;
  self->proven_start = self->start;
  return true;
}

static bool is_witnessed(croplet_intervals *self) {
  return self->number >= self->witnessed_from && is_witnessed_from_below(self) && count_agrees(self);
}

// Why the current interval cannot be used, if it cannot.
static croplet_fault find_doubt(croplet_intervals *self) {
  // An arithmetic encoder drops the zeros at the end of an interval, so any of its MCUs may depend on where it ends.
  if (self->header->frame.arithmetic && self->number < self->last) {
    int closing = marker_ahead(self, 0).code;
    if (closing != CROPLET_NO_MARKER && !croplet_is_restart(closing)) return CROPLET_FAULT_EARLY_MARKER;
  } else if (!self->number) {
    return CROPLET_NO_FAULT;
  }
  return is_witnessed(self) || is_proven_by_decoding(self) ? CROPLET_NO_FAULT : CROPLET_FAULT_RESTART;
}

// One past the window's last MCU before `end`.
static int end_of_needed(croplet_rect mcus, int columns, int end) {
  int row = (end - 1) / columns, column = (end - 1) % columns;
  if (row >= mcus.rows.end) return (mcus.rows.end - 1) * columns + mcus.columns.end;
  if (column < mcus.columns.first) return (row - 1) * columns + mcus.columns.end;
  return row * columns + CROPLET_MIN(column + 1, mcus.columns.end);
}

bool croplet_next_interval(croplet_intervals *intervals, croplet_interval *interval) {
  const croplet_scan *scan = &intervals->header->scan;
  int mcu = croplet_next_needed_mcu(intervals->mcus, scan->mcu_columns, intervals->next_mcu);
  if (mcu >= intervals->mcus.rows.end * scan->mcu_columns) return false;
  int length = scan->restart_interval ? scan->restart_interval : scan->mcu_rows * scan->mcu_columns;
  int number = mcu / length;
  intervals->next_mcu = (number + 1) * length;
  interval->mcus =
      (croplet_range){number * length, end_of_needed(intervals->mcus, scan->mcu_columns, intervals->next_mcu)};
  // Stray markers can be passed over, but not between two MCUs that the window needs.
  bool follows_on = number && mcu == intervals->needed_end;
  intervals->needed_end = interval->mcus.end;
  interval->fault = follows_on && marker_ahead(intervals, 0).code != closing_code(number - 1)
                        ? croplet_fault_of_stop(marker_ahead(intervals, 0).code)
                        : seek(intervals, number);
  if (!interval->fault) interval->fault = find_doubt(intervals);
  interval->data = (croplet_stuffed_reader){.at = intervals->start, .end = intervals->header->end};
  return true;
}

// Markers that some encoders leave after the last interval have no data after them.
static bool data_follows_in_scan(croplet_intervals *self) {
  const uint8_t *scan_end = croplet_find_scan_end(self).after;
  for (croplet_marker marker = marker_ahead(self, 0); marker.after < scan_end;) {
    const uint8_t *from = marker.after;
    marker = marker_after(self, from);
    if (has_data_before(marker, from)) return true;
  }
  return false;
}

croplet_data_end croplet_find_data_end(croplet_intervals *intervals) {
  croplet_marker closing = marker_ahead(intervals, 0);
  if (closing.code == CROPLET_NO_MARKER) return (croplet_data_end){closing.after, CROPLET_FAULT_CUT};
  bool is_true_end = intervals->number < intervals->last || !data_follows_in_scan(intervals);
  return (croplet_data_end){closing.after - 2, is_true_end ? CROPLET_NO_FAULT : croplet_fault_of_stop(closing.code)};
}
