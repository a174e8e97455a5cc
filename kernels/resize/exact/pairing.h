// The start of the horizontal pass. For source pixels 2p and 2p + 1 and each channel, *pair* p is a vector whose
// element r holds row r's two samples as int16. Only files that are compiled per instruction set include this.
#ifndef CROPLET_RESIZE_EXACT_PAIRING_H
#define CROPLET_RESIZE_EXACT_PAIRING_H

#include "resize/exact/across.h"
#include "simd/convert.h"

enum { CELL_BYTES = 16 };

// The pairs of one stack, of which the workspace holds a run that slides along the rows.
typedef struct {
  const croplet_exact_across *across;
  croplet_source_rows source;
  size_t first, end;  // the numbers of the pairs held
  size_t prefetched;  // bytes of each row
  vu32 *pairs;        // [room][channels]
  vu32 *quads;        // [4 * channels], for a step when the number of channels is not a constant
  uint8_t *tails;     // [VEC_I32][CELL_BYTES * channels], for padded copies of the rows' ends
} croplet_pairing;

// This is the `size` of croplet_exact_across_kernel, since only pairing needs a workspace.
uint64_t CROPLET_THIS_ISA(croplet_size_pairing)(croplet_exact_across *self);

CROPLET_INLINE croplet_pairing croplet_start_pairing(const croplet_exact_across *across, croplet_source_rows source,
                                                     void *workspace) {
  const size_t channels = (size_t)across->channels;
  vu32 *pairs = workspace, *quads = pairs + (size_t)across->room * channels;
  return (croplet_pairing){across, source, .pairs = pairs, .quads = quads, .tails = (uint8_t *)(quads + 4 * channels)};
}

// Makes sure that one bundle's pairs, from `first` up to `end`, are held. Neither may go back from one call to the
// next.
void CROPLET_THIS_ISA(croplet_pair_up)(croplet_pairing *self, size_t first, size_t end);

// Asks for the source that will be paired up after `pair`, a roomful ahead. The hardware would not see it coming,
// because the rows are read in short bursts.
CROPLET_INLINE void croplet_prefetch_pairs(croplet_pairing *self, size_t pair, size_t channels) {
  const size_t end = (pair + (size_t)self->across->room) * 2 * channels;
  for (; self->prefetched < end; self->prefetched += CROPLET_ALIGNMENT) {
    CROPLET_UNROLL
    for (int i = 0; i < VEC_I32; i++) croplet_prefetch(self->source.rows[i], self->prefetched);
  }
}

#endif
