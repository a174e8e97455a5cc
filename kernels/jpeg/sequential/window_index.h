// Keeps, of all the blocks that are located, what the window needs: its blocks' starts and DC values, and their bits.
#ifndef CROPLET_JPEG_WINDOW_INDEX_H
#define CROPLET_JPEG_WINDOW_INDEX_H

#include "jpeg/coefficients.h"
#include "jpeg/sequential/tables.h"

typedef struct {
  croplet_context *ctx;
  int threads;  // at most CROPLET_MAX_LOCATING_THREADS
  const croplet_scan *scan;
  const croplet_scan_tables *tables;
  croplet_rect mcus;
  int plane_count;
  croplet_coefficients *coefficients;

  // If set, no bits are copied, and rows' origins count from the start of the scan's unstuffed data.
  bool positions_only;
  size_t bytes_kept;
  int end_of_whole_rows, end_of_begun_rows;  // of the MCU rows that have been indexed so far

  uint16_t dc[CROPLET_MAX_COMPONENTS];  // each part's predictor, which the caller clears at each restart
} croplet_window_index;

// Lays out the arrays of `coefficients` for all the plan's components, in the context's scratch. Returns `extra_bytes`
// more of the same allocation, or NULL on failure.
void *croplet_allocate_window_index(croplet_context *ctx, const croplet_frame *frame, const croplet_plan *plan,
                                    croplet_coefficients *coefficients, size_t extra_bytes);

// Gets ready to fill those arrays from one scan, whose tables it looks up.
croplet_status croplet_start_window_index(croplet_window_index *index, croplet_context *ctx,
                                          const croplet_jpeg_header *header, const croplet_plan *plan,
                                          croplet_coefficients *coefficients);

// Consecutive MCUs whose blocks start at `starts`, in bits from `bytes`. `bytes` is `position` bytes into the scan's
// unstuffed data.
croplet_status croplet_index_mcus(croplet_window_index *index, croplet_range mcus, const uint8_t *bytes,
                                  size_t position, const uint32_t *starts);

// Room for `size` more bytes of the window's bits, and what decoding reads after them. NULL on failure.
uint8_t *croplet_extend_window_bits(croplet_window_index *index, size_t size);

// Lets go of the bits of the MCU rows above `first`, as far as those rows are whole, to make room for more.
void croplet_drop_window_bits(croplet_window_index *index, int first);

#endif
