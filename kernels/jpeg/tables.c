// Builds the look-up tables. The entries that start with one symbol are that symbol's entry added to a whole table of
// fewer bits, so they are made a vector at a time. Ranges are filled in rising order, and each overwrites the spill of
// the one before.
#include "jpeg/tables.h"

#include "simd/vec.h"

enum { MAX_SKIPPED_SIZE = 12 };  // keeps three skips within one load; 8-bit images need 11

// Entries that a vector reads or writes whole, whichever struct they are.
typedef uint32_t __attribute__((may_alias)) entry;

CROPLET_INLINE size_t level_start(unsigned bits) { return ((size_t)1 << bits) + bits * CROPLET_TABLE_SLACK; }

CROPLET_INLINE vu32 choose(vi32 mask, vu32 if_set, vu32 otherwise) {
  return (if_set & (vu32)mask) | (otherwise & ~(vu32)mask);
}

CROPLET_INLINE entry *fill(entry *to, size_t count, uint32_t value) {
  size_t i = 0;
  do vec_store(to + i, (vu8)vec_splat_u32(value));
  while ((i += VEC_I32) < count);
  return to + count;
}

CROPLET_INLINE uint32_t skip_entry_of(const croplet_huffman_code *code, unsigned index, bool is_dc) {
  unsigned symbol = code->symbols[index];
  return (symbol & 15) <= MAX_SKIPPED_SIZE ? croplet_skip_entry(code->lengths[index], symbol, is_dc) : 0;
}

// Each entry skips one symbol of `code` and, if `several`, the AC symbols whose codes fit in the rest of the peek.
CROPLET_INLINE void build_skips(entry *table, unsigned peek, const croplet_huffman_code *code, bool is_dc,
                                const entry *levels, bool several, uint32_t for_longer_codes) {
  const uint32_t ended = (uint32_t)CROPLET_STATE_ENDED << CROPLET_STATE_SHIFT;
  const int32_t too_far = (CROPLET_MAX_SKIP_ADVANCE + 1) << CROPLET_STATE_SHIFT;
  entry *to = table;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    uint32_t first = skip_entry_of(code, index, is_dc), bits = first & CROPLET_BIT_MASK;
    size_t count = (size_t)1 << (peek - code->lengths[index]);
    if (!several || !first || bits >= peek || first & ended) {
      to = fill(to, count, first);
      continue;
    }
    const entry *rest = levels + level_start(peek - bits);
    size_t rest_count = (size_t)1 << (peek - bits), step = CROPLET_MIN(rest_count, VEC_I32);
    for (size_t i = 0; i < count; i += step) {
      vu32 both = (vu32)vec_load(rest + (i & (rest_count - 1))) + first;
      vec_store(to + i, (vu8)choose((vi32)(both & ~ended) < too_far, both, vec_splat_u32(first)));
    }
    to += count;
  }
  fill(to, (size_t)(table + ((size_t)1 << peek) - to), for_longer_codes);
}

// Long codes lie at the top of the code space, so they share some leading ones. One step drops those, and the next
// finds the rest of the code here.
static void build_long_skips(croplet_table_pair *pair) {
  const croplet_huffman_code *code = &pair->ac;
  unsigned dropped = pair->leading_ones, reach = dropped + pair->peek;
  entry *to = pair->skip_long + ((code->limit[pair->peek] >> (16 - reach)) & ((1U << pair->peek) - 1));
  for (unsigned index = code->codes_up_to[pair->peek]; index < code->codes_up_to[reach]; index++) {
    uint32_t whole = skip_entry_of(code, index, false);
    uint32_t rest = whole + ((uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT) - dropped;
    to = fill(to, (size_t)1 << (reach - code->lengths[index]), whole ? rest : 0);
  }
  fill(to, (size_t)(pair->skip_long + ((size_t)1 << pair->peek) - to), 0);
}

void CROPLET_THIS_ISA(croplet_build_skip_tables)(croplet_table_pair *pair, croplet_table_levels *levels) {
  unsigned peek = pair->peek, ones = (unsigned)__builtin_clz(~((uint32_t)pair->ac.limit[peek] << 16));
  pair->leading_ones = CROPLET_MIN(ones, CROPLET_MAX_CODE_BITS - peek);
  uint32_t to_long = pair->leading_ones - ((uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT);

  entry *smaller = levels->entries[0];
  for (unsigned bits = 1; bits < peek; bits++)
    build_skips(smaller + level_start(bits), bits, &pair->ac, false, smaller, true, 0);
  build_skips(pair->skip_many, peek, &pair->ac, false, smaller, true, to_long);
  build_skips(pair->skip_first, peek, &pair->dc, true, smaller, true, 0);
  build_skips(pair->skip_one, peek, &pair->ac, false, smaller, false, to_long);
  build_long_skips(pair);
}

// The fields of the two kinds of entry, as positions in a little-endian word. While tables are being built,
// first_offset holds how many bits an entry depends on.
enum { SHIFT = 16, BITS = 24, FIRST_OFFSET = 8, ADVANCE = 16, LOW_HALF = 0xFFFF };
enum { BITS_SEEN = FIRST_OFFSET };

// One symbol an entry. A DC code has no `places`.
CROPLET_INLINE void build_single_values(entry *values, entry *places, unsigned peek, const croplet_huffman_code *code,
                                        bool is_dc) {
  size_t at = 0;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    unsigned length = code->lengths[index], symbol = code->symbols[index], size = symbol & 15;
    unsigned bits = length + size, seen = length + (size > 0);
    size_t count = (size_t)1 << (peek - length);
    bool fits = seen <= peek && (is_dc || bits <= CROPLET_MAX_VALUE_BITS), ends = !is_dc && croplet_ends_block(symbol);
    uint32_t prefix = (uint32_t)(at >> (peek - length)) << size;
    uint32_t counts = (64 - bits) << SHIFT | (ends ? CROPLET_ENDS_BLOCK : bits) << BITS;
    fill(values + at, count / 2, fits ? counts | ((1 - (1U << size) - prefix) & LOW_HALF) : 0);
    fill(values + at + count / 2, count - count / 2, fits ? counts | (-prefix & LOW_HALF) : 0);
    uint32_t place = (ends ? 1 : (symbol >> 4) + 1) * CROPLET_ROW_BYTES << ADVANCE;
    if (!is_dc) fill(places + at, count, fits ? place | seen << BITS_SEEN : 0);
    at += count;
  }
  fill(values + at, ((size_t)1 << peek) - at, 0);
  if (!is_dc) fill(places + at, ((size_t)1 << peek) - at, 0);
}

// Every other entry of a table, which is the table for one bit less, with entries that saw that bit included.
static void halve(entry *to, const entry *from, size_t count) {
  for (size_t i = 0; i < count; i += VEC_I32) {
    uint32_t evens[VEC_I32];
    for (size_t lane = 0; lane < VEC_I32; lane++) evens[lane] = from[2 * (i + lane)];
    vec_store(to + i, vec_load(evens));
  }
}

CROPLET_INLINE void store_entries(croplet_ac_entry *to, vu32 values, vu32 places) {
  vec_store_cells(to, 4 * sizeof *to, (vu8)vec_zip_lo32((vi32)values, (vi32)places));
  vec_store_cells(to + 2, 4 * sizeof *to, (vu8)vec_zip_hi32((vi32)values, (vi32)places));
}

// The entries from `at` that start with one whole symbol, whose code and value are the top `bits` of the peek.
CROPLET_INLINE void add_second_values(croplet_table_pair *pair, const croplet_table_levels *levels, size_t at,
                                      unsigned bits) {
  unsigned left = pair->peek - bits;
  uint32_t value = levels->entries[0][level_start(pair->peek) + at];
  uint32_t advance = levels->entries[1][level_start(pair->peek) + at] >> ADVANCE, prefix = (uint32_t)(at >> left);
  uint32_t as_first = advance << ADVANCE | (advance / CROPLET_ROW_BYTES - 1) * CROPLET_OFFSET_UNIT << FIRST_OFFSET |
                      ((prefix + value) & 255);
  for (size_t i = 0; i < (size_t)1 << left; i += VEC_I32) {
    vu32 second = (vu32)vec_load(levels->entries[0] + level_start(left) + i);
    vu32 second_place = (vu32)vec_load(levels->entries[1] + level_start(left) + i);
    vi32 fits = ((second_place >> BITS_SEEN & 255) - 1 < left) &
                ((vi32)(second_place >> ADVANCE) <= CROPLET_MAX_AC_ADVANCE * CROPLET_ROW_BYTES - (int)advance) &
                ((vi32)(second >> BITS & 63) <= CROPLET_MAX_VALUE_BITS - (int)bits);
    vu32 cancelled = vec_splat_u32(prefix) << (-(second >> SHIFT) & 31) & LOW_HALF;
    vu32 both = (vu32)((vu16)second - (vu16)cancelled) + (bits << BITS) - (bits << SHIFT);
    vu32 both_places = (second_place & ~(255U << BITS_SEEN)) + as_first;
    store_entries(pair->ac_values + at + i, choose(fits, both, vec_splat_u32(value)),
                  choose(fits, both_places, vec_splat_u32(advance << ADVANCE)));
  }
}

static void copy_single_values(croplet_table_pair *pair, const croplet_table_levels *levels, size_t from, size_t end) {
  for (size_t i = from, top = level_start(pair->peek); i < end; i += VEC_I32) {
    store_entries(pair->ac_values + i, (vu32)vec_load(levels->entries[0] + top + i),
                  (vu32)vec_load(levels->entries[1] + top + i) & ~(255U << BITS_SEEN));
  }
}

void CROPLET_THIS_ISA(croplet_build_value_tables)(croplet_table_pair *pair, croplet_table_levels *levels) {
  build_single_values((entry *)pair->dc_values, NULL, CROPLET_DC_PEEK, &pair->dc, true);

  const croplet_huffman_code *code = &pair->ac;
  unsigned peek = pair->peek;
  build_single_values(levels->entries[0] + level_start(peek), levels->entries[1] + level_start(peek), peek, code,
                      false);
  for (int kind = 0; kind < 2; kind++)
    for (unsigned bits = peek - 1; bits > 0; bits--)
      halve(levels->entries[kind] + level_start(bits), levels->entries[kind] + level_start(bits + 1), 1U << bits);

  size_t at = 0, done = 0;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    unsigned symbol = code->symbols[index], size = symbol & 15, bits = code->lengths[index] + size;
    size_t end = at + ((size_t)1 << (peek - code->lengths[index]));
    if (bits + 1 < peek && size < 8 && !croplet_ends_block(symbol)) {
      copy_single_values(pair, levels, done, at);
      for (; at < end; at += (size_t)1 << (peek - bits)) add_second_values(pair, levels, at, bits);
      done = end;
    }
    at = end;
  }
  copy_single_values(pair, levels, done, (size_t)1 << peek);
}
