// Finds the restart intervals that a window touches, by their markers. A scan without restarts is one interval.
//
// A marker gives its number only modulo 8, and may itself be wrong. So an interval is handed out only if the markers on
// both sides of it are in sequence and the scan has the right number of them, or if decoding the scan from its start
// leads to it.
#ifndef CROPLET_JPEG_INTERVALS_H
#define CROPLET_JPEG_INTERVALS_H

#include "jpeg/fault.h"
#include "jpeg/parse/unstuff.h"

// How many markers on each side of an interval vouch for its number. To give it a wrong one takes more changes than
// that, which must also leave the count of intervals right.
enum { CROPLET_WITNESSES = 4 };

typedef struct {
  const croplet_jpeg_header *header;
  croplet_isa isa;
  int last;           // the number of the scan's last interval
  croplet_rect mcus;  // the window's
  int next_mcu;       // the first after the intervals handed out so far
  int needed_end;     // one past the last of those that the window needs

  int number;  // of the interval that starts at `start`
  const uint8_t *start;
  croplet_marker ahead[CROPLET_WITNESSES];  // the markers after `start`, as far as they have been looked for
  size_t ahead_count;
  bool has_guessed;  // at a break in the sequence of the markers before `start`
  int last_break;    // if so, the interval that the latest break was in; each marker after that is a witness

  // Set by croplet_find_scan_end:
  croplet_marker scan_end;
  int last_found;            // the number of the last interval that the scan really has
  bool has_data_after_last;  // behind a marker that closes interval `last`

  // The last interval that decoding has led to.
  int proven_number;
  const uint8_t *proven_start;
} croplet_intervals;

typedef struct {
  croplet_range mcus;  // numbered through the scan: from the interval's first through the last that the window needs
  croplet_stuffed_reader data;
  croplet_fault fault;  // why there is no data, if there is none
} croplet_interval;

// `header` must stay at this scan for as long as the result is used.
croplet_intervals croplet_start_intervals(const croplet_jpeg_header *header, croplet_isa isa, croplet_rect mcus);

// False when the window touches no more. Do not go on after an interval with a fault.
bool croplet_next_interval(croplet_intervals *intervals, croplet_interval *interval);

// The marker that ends the data of the interval that was just handed out.
croplet_marker croplet_find_closing_marker(croplet_intervals *intervals);

// The marker that ends the scan.
croplet_marker croplet_find_scan_end(croplet_intervals *intervals);

#endif
