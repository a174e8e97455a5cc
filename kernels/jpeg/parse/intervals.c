#include "jpeg/parse/intervals.h"

#include "jpeg/parse/skim.h"

enum { NUMBERS = 8 };  // restart markers are numbered 0 to 7, over and over

static croplet_marker marker_after(const croplet_intervals *self, const uint8_t *from) {
  return CROPLET_SELECT(self->isa, croplet_find_marker)(from, self->header->end);
}

// The marker that closes the current interval, or with an `index` above 0 one of those that follow. They are
// remembered, so that each is searched for only once.
CROPLET_INLINE croplet_marker marker_ahead(croplet_intervals *self, int index) {
  for (size_t i = self->ahead_count; i <= (size_t)index; self->ahead_count = ++i)
    self->ahead[i] = marker_after(self, i ? self->ahead[i - 1].after : self->start);
  return self->ahead[index];
}

// Whether anything but fill bytes lies between `from` and `marker`, which must be the first marker after it.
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

// Jumps over CROPLET_COUNTED_BYTES by counting their restart markers, which is much faster than visiting each. The
// number on the next marker has to confirm the count. False if it does not, or if the leap would pass any of the wanted
// interval's witnesses, which must be visited.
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

// Passes a restart marker whose number is not the expected one. If the marker after it continues its sequence, the
// markers before it are taken to be lost. Otherwise it is taken for a stray. Either is only a guess, so no interval is
// trusted until enough witnesses have followed, or decoding has borne it out.
static void pass_restart_out_of_sequence(croplet_intervals *self) {
  int following = marker_ahead(self, 1).code;
  int lost = (marker_ahead(self, 0).code - closing_code(self->number) + NUMBERS) % NUMBERS;
  int opened = self->number + 1 + lost;
  bool agrees = croplet_is_restart(following) ? following == closing_code(opened) : opened == self->last;
  bool believed = agrees && lost != NUMBERS - 1;  // which is the last marker over again
  self->has_guessed = true;
  self->last_break = believed ? opened - 1 : self->number;
  pass_marker(self, believed ? opened : self->number);
}

// Whether the closing marker, which is not a restart marker, really ends the scan. If a restart marker with data
// follows it, it is only damage in the middle of the scan.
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

static bool has_data(croplet_intervals *self) { return has_data_before(marker_ahead(self, 0), self->start); }

static bool can_end_scan(int code) {
  return code == CROPLET_NO_MARKER || (code >= CROPLET_SOF0 && !croplet_is_restart(code));
}

// Counts the intervals on the way. Some encoders leave a spare marker after the last one, so an empty interval at the
// end does not count, unless the header asks for it and the coding is arithmetic, where it is valid.
croplet_marker croplet_find_scan_end(croplet_intervals *intervals) {
  if (intervals->scan_end.after) return intervals->scan_end;
  croplet_intervals scout = *intervals;
  seek(&scout, scout.last);
  int last_found = scout.number - (!scout.header->frame.arithmetic && !has_data(&scout));
  // No marker follows the last one to show that it has only the wrong number, so it will have been taken for a stray.
  if (scout.has_guessed && scout.last_break == scout.number && scout.number == scout.last - 1) last_found++;
  while (!can_end_scan(marker_ahead(&scout, 0).code)) {
    pass_marker(&scout, scout.number + (marker_ahead(&scout, 0).code == closing_code(scout.number)));
    if (!has_data(&scout)) continue;
    last_found = scout.number;
    intervals->has_data_after_last = true;
  }
  intervals->last_found = last_found;
  return intervals->scan_end = marker_ahead(&scout, 0);
}

// Markers can be lost or added and leave the rest in sequence. Only the count shows that, so even an intact file needs
// it. It already allows for breaks in the sequence. A cut excuses a short count, but cannot bear out a guess.
static bool count_agrees(croplet_intervals *self) {
  bool is_cut = croplet_find_scan_end(self).code == CROPLET_NO_MARKER;
  return self->last_found == self->last || (self->last_found < self->last && is_cut && !self->has_guessed);
}

static bool is_witnessed_from_above(const croplet_intervals *self) {
  return !self->has_guessed || self->number - self->last_break >= CROPLET_WITNESSES;
}

// Whether the markers that follow the current interval are in sequence, as far as there are any.
static bool is_witnessed_from_below(croplet_intervals *self) {
  for (int i = 0; i < CROPLET_WITNESSES; i++) {
    int code = marker_ahead(self, i).code;
    if (code != closing_code(self->number + i)) return !croplet_is_restart(code);
  }
  return true;
}

// Sequential Huffman data shows by itself where each interval ends, whatever became of the markers.
static bool is_proven_by_decoding(croplet_intervals *self) {
  if (self->header->frame.progressive || self->header->frame.arithmetic) return false;
  int count = self->number - self->proven_number;
  if (!croplet_holds_intervals(self->header, self->isa, self->proven_start, self->start, count)) return false;
  self->proven_number = self->number;
  self->proven_start = self->start;
  return true;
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
  bool markers_agree = is_witnessed_from_above(self) && is_witnessed_from_below(self) && count_agrees(self);
  return markers_agree || is_proven_by_decoding(self) ? CROPLET_NO_FAULT : CROPLET_FAULT_RESTART;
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

croplet_marker croplet_find_closing_marker(croplet_intervals *intervals) { return marker_ahead(intervals, 0); }
