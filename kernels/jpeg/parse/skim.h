// Passes over the MCUs of a sequential Huffman scan one symbol at a time. That is slow, but it answers two questions
// that only damaged files and files with stray bytes raise.
#ifndef CROPLET_JPEG_SKIM_H
#define CROPLET_JPEG_SKIM_H

#include "jpeg/parse/unstuff.h"
#include "jpeg/plan.h"

// Whether the data from `from` to `to`, with its markers left out, is exactly `count` restart intervals.
bool croplet_holds_intervals(const croplet_jpeg_header *header, croplet_isa isa, const uint8_t *from, const uint8_t *to,
                             int count);

// The end of a restart interval's data: some bytes that are already unstuffed, and then whatever `rest` gives.
typedef struct {
  const uint8_t *bytes;
  size_t size;
  croplet_stuffed_reader rest;
  size_t bit;          // of `bytes`, at which an MCU starts
  croplet_range mcus;  // from that one through the last that the window needs, which may be none
} croplet_tail;

// Webcams leave a few stray bytes before many restart markers.
enum { CROPLET_MIN_INTERVAL_SURPLUS = 128 };

// How many bytes must follow the MCU before `end_mcu` to count as surplus. SIZE_MAX if it ends no interval.
CROPLET_INLINE size_t croplet_min_surplus(const croplet_scan *scan, int end_mcu) {
  if (end_mcu == scan->mcu_rows * scan->mcu_columns) return 1;
  return scan->restart_interval && end_mcu % scan->restart_interval == 0 ? CROPLET_MIN_INTERVAL_SURPLUS : SIZE_MAX;
}

// Whether the bytes after the tail's MCUs are not all alike, and decode as whole MCUs that end in the last byte with
// ones for padding. A piece that a download repeated leaves those. Whole rows of them do not count, as they only mean
// that the header gives less height than was encoded.
bool croplet_has_surplus(const croplet_jpeg_header *header, croplet_isa isa, const croplet_tail *tail);

// The MCU from which surplus data spoils the scan. Nothing shows where the extra piece came in, so that is the first of
// its interval or, if the surplus follows the scan's last MCU, the first of the scan.
CROPLET_INLINE int croplet_first_mcu_of_surplus_fault(const croplet_scan *scan, int end_mcu) {
  return end_mcu == scan->mcu_rows * scan->mcu_columns ? 0 : end_mcu - scan->restart_interval;
}

#endif
