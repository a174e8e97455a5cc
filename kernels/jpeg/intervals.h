// Finds the restart intervals that a window touches, by their markers alone. A scan without restarts is one interval.
#ifndef CROPLET_JPEG_INTERVALS_H
#define CROPLET_JPEG_INTERVALS_H

#include "jpeg/fault.h"
#include "jpeg/unstuff.h"

typedef struct {
  const croplet_scan *scan;
  const uint8_t *end;
  croplet_isa isa;
  croplet_rect mcus;  // the window's
  int next_mcu;       // the first after the intervals handed out so far
  int needed_end;     // one past the last of those that the window needs

  int number;  // of the interval that starts at `start`
  const uint8_t *start;
  croplet_marker closing;  // the first marker after `start`, in a scan with restarts
} croplet_intervals;

typedef struct {
  croplet_range mcus;  // numbered through the scan: from the interval's first through the last that the window needs
  croplet_stuffed_reader data;
  croplet_fault fault;  // why there is no data, if there is none
} croplet_interval;

croplet_intervals croplet_start_intervals(const croplet_jpeg_header *header, croplet_isa isa, croplet_rect mcus);

// False when the window touches no more.
bool croplet_next_interval(croplet_intervals *intervals, croplet_interval *interval);

// The marker that ends the scan.
croplet_marker croplet_find_scan_end(croplet_intervals *intervals);

#endif
