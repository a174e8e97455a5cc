#include "jpeg/intervals.h"

// Marker numbers repeat after 8, so a longer jump could as well be a step back.
enum { MAX_LOST_MARKERS = 4 };

static croplet_marker marker_after(const croplet_intervals *self, const uint8_t *from) {
  return CROPLET_SELECT(self->isa, croplet_find_marker)(from, self->end);
}

static int closing_code(int interval) { return CROPLET_RST0 + (interval & 7); }

static int last_interval(const croplet_scan *scan) {
  return scan->restart_interval ? (scan->mcu_rows * scan->mcu_columns - 1) / scan->restart_interval : 0;
}

static void pass_marker(croplet_intervals *self, int number) {
  self->number = number;
  self->start = self->closing.after;
  self->closing = marker_after(self, self->start);
}

croplet_intervals croplet_start_intervals(const croplet_jpeg_header *header, croplet_isa isa, croplet_rect mcus) {
  croplet_intervals self = {.scan = &header->scan, .end = header->end, .isa = isa, .mcus = mcus};
  self.start = header->scan.data;
  if (header->scan.restart_interval) self.closing = marker_after(&self, self.start);
  return self;
}

// Counting markers is much faster than visiting them, and the number on the next one confirms the count.
static bool leap(croplet_intervals *self, int wanted) {
  if (self->end - self->start <= CROPLET_COUNTED_BYTES) return false;
  int count = CROPLET_SELECT(self->isa, croplet_count_restarts)(self->start), number = self->number + count;
  if (count < 0 || number >= wanted) return false;
  croplet_marker closing = marker_after(self, self->start + CROPLET_COUNTED_BYTES);
  if (closing.code != closing_code(number)) return false;
  self->closing = closing;
  pass_marker(self, number + 1);
  return true;
}

// An unexpected marker is believed only if the one after it agrees; otherwise it is damage inside an interval.
static croplet_fault pass_unexpected_marker(croplet_intervals *self) {
  int code = self->closing.code, following = marker_after(self, self->closing.after).code, number = self->number;
  if (croplet_is_restart(code)) {
    int lost = (code - closing_code(number)) & 7, opened = number + 1 + lost;
    bool agrees =
        croplet_is_restart(following) ? following == closing_code(opened) : opened == last_interval(self->scan);
    bool repeated = lost == 7;
    if (agrees && !repeated && lost > MAX_LOST_MARKERS) return CROPLET_FAULT_RESTART;
    if (agrees && !repeated) number = opened;
  } else if (code == CROPLET_NO_MARKER || code == CROPLET_SOS ||
             (code >= CROPLET_SOF0 && !croplet_is_restart(following))) {
    return croplet_fault_of_stop(code);
  }
  pass_marker(self, number);
  return CROPLET_NO_FAULT;
}

static croplet_fault seek(croplet_intervals *self, int wanted) {
  enum { WORTH_A_LEAP = 16 };
  for (const uint8_t *walk_until = self->start; self->number < wanted;) {
    bool intervals_are_short = self->closing.after - self->start < CROPLET_COUNTED_BYTES / 4;
    if (wanted - self->number >= WORTH_A_LEAP && intervals_are_short && self->start >= walk_until) {
      if (leap(self, wanted)) continue;
      walk_until = self->start + CROPLET_MIN(self->end - self->start, CROPLET_COUNTED_BYTES);
    }
    if (self->closing.code == closing_code(self->number)) {
      pass_marker(self, self->number + 1);
    } else {
      croplet_fault fault = pass_unexpected_marker(self);
      if (fault) return fault;
    }
  }
  return self->number == wanted ? CROPLET_NO_FAULT : CROPLET_FAULT_RESTART;
}

// One of two markers with the same number is a stray, and nothing says which.
static bool start_is_in_doubt(const croplet_intervals *self) {
  if (!self->number || self->closing.code != closing_code(self->number - 1)) return false;
  int following = marker_after(self, self->closing.after).code;
  return following == closing_code(self->number) || !croplet_is_restart(following);
}

// One past the window's last MCU before `end`.
static int end_of_needed(croplet_rect mcus, int columns, int end) {
  int row = (end - 1) / columns, column = (end - 1) % columns;
  if (row >= mcus.rows.end) return (mcus.rows.end - 1) * columns + mcus.columns.end;
  if (column < mcus.columns.first) return (row - 1) * columns + mcus.columns.end;
  return row * columns + CROPLET_MIN(column + 1, mcus.columns.end);
}

bool croplet_next_interval(croplet_intervals *intervals, croplet_interval *interval) {
  const croplet_scan *scan = intervals->scan;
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
  interval->fault = follows_on && intervals->closing.code != closing_code(number - 1)
                        ? croplet_fault_of_stop(intervals->closing.code)
                        : seek(intervals, number);
  if (!interval->fault && start_is_in_doubt(intervals)) interval->fault = CROPLET_FAULT_RESTART;
  interval->data = (croplet_stuffed_reader){.at = intervals->start, .end = intervals->end};
  return true;
}

croplet_marker croplet_find_scan_end(croplet_intervals *intervals) {
  seek(intervals, last_interval(intervals->scan));
  croplet_marker marker = marker_after(intervals, intervals->start);
  while (croplet_is_restart(marker.code) || (marker.code != CROPLET_NO_MARKER && marker.code < CROPLET_SOF0))
    marker = marker_after(intervals, marker.after);
  return marker;
}
