// What the passes share: reading bits, filling a table, and going through a component's blocks.
#ifndef CROPLET_JPEG_PROGRESSIVE_READING_H
#define CROPLET_JPEG_PROGRESSIVE_READING_H

#include <assert.h>

#include "jpeg/progressive/passes.h"
#include "simd/vec.h"

// `word` is loaded afresh after each symbol. The next look-up takes its index from `ahead`, the last word shifted,
// which is ready several cycles sooner.
typedef struct {
  const uint8_t *bytes;
  size_t bit, end;
  uint64_t word, ahead;
  bool bad_code;
} bit_reader;

// A drop leaves a whole peek in `ahead`. A jump may be of any length, but has to wait for its load.
enum { MAX_DROP = CROPLET_PEEKED_BITS - CROPLET_PASS_PEEK };

CROPLET_INLINE void load_word(bit_reader *in) {
  assert(in->bit / 8 + sizeof in->word <= in->end / 8 + CROPLET_PASS_OVERREAD);
  in->word = croplet_peek_bits(in->bytes, in->bit);
}

CROPLET_INLINE void jump(bit_reader *in, size_t bits) {
  in->bit += bits;
  load_word(in);
  in->ahead = in->word;
}

CROPLET_INLINE void drop(bit_reader *in, size_t bits) {
  assert(bits <= MAX_DROP);
  in->ahead = in->word << bits;
  in->bit += bits;
  load_word(in);
}

CROPLET_INLINE bit_reader start_reading(const uint8_t *bytes, size_t size) {
  bit_reader in = {.bytes = bytes, .end = size * 8};
  jump(&in, 0);
  return in;
}

CROPLET_INLINE size_t next_peek(const bit_reader *in) { return in->ahead >> (64 - CROPLET_PASS_PEEK); }

// Makes the reader fail where it is. After the data's end no code is to blame, but the lack of data.
CROPLET_INLINE void refuse_code(bit_reader *in) {
  in->bad_code |= in->bit < in->end;
  in->bit = CROPLET_MAX(in->bit, in->end + 1);
}

CROPLET_INLINE bool has_failed(const bit_reader *in) { return in->bit > in->end; }

// Fills `count` entries of `size` bytes, which is 2, 4 or 8, and returns the one after them. It may spill by a vector.
CROPLET_INLINE void *fill_range(void *to, size_t count, const void *entry, size_t size) {
  uint64_t pattern;
  for (size_t i = 0; i < sizeof pattern; i += size) memcpy((char *)&pattern + i, entry, size);
  size_t i = 0;
  do vec_store((char *)to + i, (vu8)((vu64){0} + pattern));
  while ((i += VEC_BYTES) < count * size);
  return (char *)to + count * size;
}

// Consecutive blocks that the window either all keeps or all does not.
typedef struct {
  size_t count;
  croplet_block *blocks;  // NULL if they are not kept
} block_run;

// The run that starts at block number `mcu` of an AC scan, and ends by `end_mcu`.
CROPLET_INLINE block_run next_run(const croplet_pass *pass, int mcu, int end_mcu) {
  const croplet_component_blocks *component = &pass->components[pass->scan->parts[0].component];
  int columns = pass->scan->mcu_columns, row = mcu / columns, column = mcu % columns;
  int kept = croplet_area(component->held) ? croplet_next_needed_mcu(component->held, columns, mcu) : end_mcu;
  if (row >= component->held.rows.end) kept = end_mcu;
  if (kept > mcu) return (block_run){(size_t)(CROPLET_MIN(kept, end_mcu) - mcu), NULL};
  return (block_run){(size_t)CROPLET_MIN(component->held.columns.end - column, end_mcu - mcu),
                     component->blocks + croplet_block_index(component, row, column)};
}

#endif
