// The horizontal pass: source rows become rows of floats of the output's width, with channels still interleaved.
#ifndef CROPLET_RESIZE_FLOATS_ACROSS_H
#define CROPLET_RESIZE_FLOATS_ACROSS_H

#include "core/isa.h"
#include "resize/floats/filter.h"

enum {
  CROPLET_ACROSS_ROWS = 4,             // are filtered together, and share the cost of reading the tables
  CROPLET_ACROSS_OVERREAD_BYTES = 16,  // past the end of a source row
  CROPLET_ACROSS_MARGIN_FLOATS = 16    // may be written past the end of a result
};

typedef struct {
  croplet_filter filter;
  int32_t channels;      // that are filtered, from the first
  int32_t pixel_stride;  // in samples
  float unit;            // results come out multiplied by this, which is plus or minus a power of two
  void *steps, *pairs;   // for a source of bytes: what the kernel's `plan` made
} croplet_across;

typedef void croplet_filter_across(const croplet_across *across, const uint8_t *const sources[CROPLET_ACROSS_ROWS],
                                   float *const results[CROPLET_ACROSS_ROWS]);

typedef struct {
  uint64_t (*table_bytes)(const croplet_across *across);
  void (*plan)(croplet_across *across, void *table);  // sets the last three fields
  croplet_filter_across *filter;
} croplet_across_bytes_kernel;

CROPLET_PER_ISA(const croplet_across_bytes_kernel, croplet_across_bytes);
croplet_filter_across croplet_across_floats;

#endif
