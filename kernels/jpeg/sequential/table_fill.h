// Filling tables of 32-bit entries a vector at a time. Ranges are filled in rising order, so that each overwrites what
// the one before it spilled.
#ifndef CROPLET_JPEG_TABLE_FILL_H
#define CROPLET_JPEG_TABLE_FILL_H

#include "jpeg/sequential/tables.h"
#include "simd/vec.h"

// Returns the entry after the range. It writes one vector even if `count` is 0.
CROPLET_INLINE uint32_t *fill_entries(uint32_t *to, size_t count, uint32_t entry) {
  size_t i = 0;
  do vec_store(to + i, (vu8)vec_splat_u32(entry));
  while ((i += VEC_I32) < count);
  return to + count;
}

CROPLET_INLINE vu32 choose_entries(vi32 mask, vu32 if_set, vu32 otherwise) {
  return (if_set & (vu32)mask) | (otherwise & ~(vu32)mask);
}

// Where the fields of a croplet_value_entry lie in a 32-bit word.
enum { BIAS_FIELD = 0xFFFF, SHIFT_AT = 16, BITS_AT = 24 };

// The bits of the stream that decide a symbol's value entry: its code, and its sign if it has a value.
CROPLET_INLINE unsigned deciding_bits(unsigned length, unsigned symbol) { return length + ((symbol & 15) > 0); }

CROPLET_INLINE bool has_value_entry(unsigned length, unsigned symbol, unsigned peek, bool is_dc) {
  return deciding_bits(length, symbol) <= peek && (is_dc || length + (symbol & 15) <= CROPLET_MAX_VALUE_BITS);
}

// A croplet_value_entry for each peek. The first half of a code's entries have a sign bit of 0, for a negative value.
CROPLET_INLINE void fill_value_entries(uint32_t *table, unsigned peek, const croplet_huffman_code *code, bool is_dc) {
  uint32_t *to = table;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    unsigned length = code->lengths[index], symbol = code->symbols[index], size = symbol & 15, bits = length + size;
    size_t count = (size_t)1 << (peek - length);
    uint32_t code_above_value = (uint32_t)(to - table) >> (peek - length) << size;
    uint32_t dropped = !is_dc && croplet_ends_block(symbol) ? CROPLET_ENDS_BLOCK : bits;
    uint32_t counts = (64 - bits) << SHIFT_AT | dropped << BITS_AT;
    uint32_t positive = counts | (-code_above_value & BIAS_FIELD);
    uint32_t negative = counts | ((1 - (1U << size) - code_above_value) & BIAS_FIELD);
    bool fits = has_value_entry(length, symbol, peek, is_dc);
    to = fill_entries(to, count / 2, fits ? negative : 0);
    to = fill_entries(to, count - count / 2, fits ? positive : 0);
  }
  fill_entries(to, (size_t)(table + ((size_t)1 << peek) - to), 0);
}

#endif
