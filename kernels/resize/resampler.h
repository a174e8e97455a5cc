// A resampler holds the tables for one resampling. They are only read once filled, so any number of streams (stream.h)
// can share them. Its *passes* are the arithmetic: a library's integers (exact/), or floats (floats/).
#ifndef CROPLET_RESIZE_RESAMPLER_H
#define CROPLET_RESIZE_RESAMPLER_H

#include "resize/exact/tables.h"
#include "resize/floats/tables.h"
#include "resize/parts.h"

typedef struct croplet_resampler croplet_resampler;

typedef struct {
  // The three steps of croplet_size_resampler, croplet_lay_out_resampler and croplet_fill_resampler.
  void (*size)(croplet_resampler *self, croplet_isa isa, const croplet_resize_attrs *attrs);
  void (*lay_out)(croplet_resampler *self, croplet_parts *memory);
  void (*fill)(croplet_resampler *self, const croplet_resize_attrs *attrs);

  // The horizontal pass, over a stack of rows. Each result has room for `across_pitch` bytes.
  void (*across)(const croplet_resampler *self, const croplet_source_rows *source, uint8_t *const *results,
                 void *workspace);
  // The vertical pass over the results that are row `y`'s taps, into the output.
  void (*down)(const croplet_resampler *self, int32_t y, const uint8_t *const *taps, uint8_t *spare,
               croplet_output_row to);

  // Only for passes that can go down first. The first blends source rows into one, whose planes, if it has them, follow
  // each other. The second stores a result of the horizontal pass.
  void (*down_first)(const croplet_resampler *self, int32_t y, const croplet_source_rows *taps, uint8_t *blended);
  void (*store)(const croplet_resampler *self, const uint8_t *result, uint8_t *spare, croplet_output_row to);
} croplet_passes;

extern const croplet_passes croplet_exact_passes, croplet_float_passes;

struct croplet_resampler {
  croplet_resampling resampling;
  const croplet_passes *passes;

  // Set by sizing.
  bool goes_down_first;
  int32_t stack_rows, max_vertical_taps;
  size_t across_pitch;
  bool needs_adjacent_results;            // The horizontal pass takes only the first result's address, and the pitch.
  uint64_t workspace_bytes, spare_bytes;  // that each stream needs for the horizontal pass, and for the vertical one

  // Set by filling.
  croplet_taps columns;         // of the source window that are read
  croplet_taps *vertical_taps;  // for each row of the picture. They count along `needed_rows`
  int32_t *needed_rows;         // the source window's rows that some tap reaches
  int32_t needed_count;
  double horizontal_pairs;  // of taps for each sample, as a measure of the work

  union {
    croplet_exact_tables exact;
    croplet_float_tables floats;
  };
};

// A resampler is made in three steps, so that the caller can hold all its memory to the limit before any table is
// built. It may be moved only before it has been laid out. The attrs are loaded ones.
void croplet_size_resampler(croplet_resampler *self, croplet_isa isa, const croplet_resampling *resampling,
                            const croplet_resize_attrs *attrs);
void croplet_lay_out_resampler(croplet_resampler *self, croplet_parts *memory);
void croplet_fill_resampler(croplet_resampler *self, const croplet_resize_attrs *attrs);

static inline size_t croplet_sample_bytes(const croplet_resampling *resampling) {
  return resampling->is_float ? sizeof(float) : 1;
}

#endif
