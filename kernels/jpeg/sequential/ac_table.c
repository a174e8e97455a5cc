// Builds the table of ac.c. It starts from entries of one symbol, for the peek and for every smaller one. An entry of
// two symbols is then the first one's joined with an entry from the level for the bits that it leaves.
//
// The two words of an entry are built apart. The *value* word is its croplet_value_entry, and the *place* word the
// rest.
#include "jpeg/sequential/table_fill.h"

// Where the fields of a place word lie. In a level, the offset's field holds the entry's deciding_bits instead.
enum { OFFSET_AT = 8, ADVANCE_AT = 16, OFFSET_FIELD = 255 << OFFSET_AT };

CROPLET_INLINE uint32_t *values_of(croplet_table_levels *levels, unsigned bits) {
  return levels->entries[0] + croplet_level_start(bits);
}

CROPLET_INLINE uint32_t *places_of(croplet_table_levels *levels, unsigned bits) {
  return levels->entries[1] + croplet_level_start(bits);
}

static void fill_places(uint32_t *table, unsigned peek, const croplet_huffman_code *code) {
  uint32_t *to = table;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    unsigned length = code->lengths[index], symbol = code->symbols[index];
    uint32_t advance = (croplet_ends_block(symbol) ? 1 : (symbol >> 4) + 1) * CROPLET_ROW_BYTES;
    uint32_t place = advance << ADVANCE_AT | deciding_bits(length, symbol) << OFFSET_AT;
    to = fill_entries(to, (size_t)1 << (peek - length), has_value_entry(length, symbol, peek, false) ? place : 0);
  }
  fill_entries(to, (size_t)(table + ((size_t)1 << peek) - to), 0);
}

// Every other entry of a level makes the level for one bit less. Entries that need that bit come along too, and their
// deciding bits tell them apart.
static void halve(uint32_t *to, const uint32_t *from, size_t count) {
  for (size_t i = 0; i < count; i += VEC_I32) {
    uint32_t evens[VEC_I32];
    for (size_t j = 0; j < VEC_I32; j++) evens[j] = from[2 * (i + j)];
    vec_store(to + i, vec_load(evens));
  }
}

CROPLET_INLINE void store_entries(croplet_ac_entry *to, vu32 values, vu32 places) {
  vec_store_cells(to, 4 * sizeof *to, (vu8)vec_zip_lo32((vi32)values, (vi32)places));
  vec_store_cells(to + 2, 4 * sizeof *to, (vu8)vec_zip_hi32((vi32)values, (vi32)places));
}

// Which entries of the level for `left` bits can follow a first symbol of that many bits and that advance.
CROPLET_INLINE vi32 can_follow(vu32 values, vu32 places, unsigned left, unsigned first_bits, uint32_t first_advance) {
  vi32 deciding = (vi32)((places & OFFSET_FIELD) >> OFFSET_AT), bits = (vi32)(values >> BITS_AT) & ~CROPLET_ENDS_BLOCK;
  return (deciding > 0) & (deciding <= (int)left) & (bits <= CROPLET_MAX_VALUE_BITS - (int)first_bits) &
         ((vi32)(places >> ADVANCE_AT) <= CROPLET_MAX_AC_ADVANCE * CROPLET_ROW_BYTES - (int)first_advance);
}

// The value words for second symbols that follow `first`, the `first_bits` bits of a whole symbol. Those bits now lie
// above the second symbol's own, so the bias must cancel them too.
CROPLET_INLINE vu32 values_after(vu32 values, uint32_t first, unsigned first_bits) {
  vu32 second_bits = (64 - (values >> SHIFT_AT)) % 32;
  vu32 cancelled = vec_splat_u32(first) << second_bits & BIAS_FIELD;
  return (vu32)((vu16)values - (vu16)cancelled) + (first_bits << BITS_AT) - (first_bits << SHIFT_AT);
}

// Fills the entries from `at` on that start with the same whole symbol of `first_bits` bits.
CROPLET_INLINE void add_second_symbols(croplet_table_pair *pair, croplet_table_levels *levels, size_t at,
                                       unsigned first_bits) {
  unsigned left = pair->peek - first_bits;
  uint32_t first = (uint32_t)(at >> left), alone = values_of(levels, pair->peek)[at];
  uint32_t advance = places_of(levels, pair->peek)[at] >> ADVANCE_AT, run = advance / CROPLET_ROW_BYTES - 1;
  uint32_t first_place = advance << ADVANCE_AT | run * CROPLET_OFFSET_UNIT << OFFSET_AT | (uint8_t)(first + alone);
  for (size_t i = 0; i < (size_t)1 << left; i += VEC_I32) {
    vu32 values = (vu32)vec_load(values_of(levels, left) + i), places = (vu32)vec_load(places_of(levels, left) + i);
    vi32 fits = can_follow(values, places, left, first_bits, advance);
    store_entries(pair->ac_table.entries + at + i,
                  choose_entries(fits, values_after(values, first, first_bits), vec_splat_u32(alone)),
                  choose_entries(fits, (places & ~OFFSET_FIELD) + first_place, vec_splat_u32(advance << ADVANCE_AT)));
  }
}

static void copy_single_symbols(croplet_table_pair *pair, croplet_table_levels *levels, size_t from, size_t end) {
  for (size_t i = from; i < end; i += VEC_I32)
    store_entries(pair->ac_table.entries + i, (vu32)vec_load(values_of(levels, pair->peek) + i),
                  (vu32)vec_load(places_of(levels, pair->peek) + i) & ~OFFSET_FIELD);
}

void CROPLET_THIS_ISA(croplet_build_ac_table)(croplet_table_pair *pair, croplet_table_levels *levels) {
  const croplet_huffman_code *code = &pair->ac;
  unsigned peek = pair->peek;
  fill_value_entries(values_of(levels, peek), peek, code, false);
  fill_places(places_of(levels, peek), peek, code);
  for (unsigned bits = peek - 1; bits > 0; bits--) {
    halve(values_of(levels, bits), values_of(levels, bits + 1), (size_t)1 << bits);
    halve(places_of(levels, bits), places_of(levels, bits + 1), (size_t)1 << bits);
  }

  size_t at = 0, done = 0;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    unsigned symbol = code->symbols[index], size = symbol & 15, bits = code->lengths[index] + size;
    size_t end = at + ((size_t)1 << (peek - code->lengths[index]));
    // A first symbol must leave room for a second, and its value must fit a byte.
    if (bits + 1 < peek && size < 8 && !croplet_ends_block(symbol)) {
      copy_single_symbols(pair, levels, done, at);
      for (; at < end; at += (size_t)1 << (peek - bits)) add_second_symbols(pair, levels, at, bits);
      done = end;
    }
    at = end;
  }
  copy_single_symbols(pair, levels, done, (size_t)1 << peek);
}
