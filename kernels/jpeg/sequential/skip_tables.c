// The entries that start with one symbol are that symbol's entry added to a whole table for the bits that it leaves. So
// the levels are built from the smallest up, a vector at a time.
#include "jpeg/sequential/table_fill.h"

// A code in the peek and a value of this size fit one step. Images of 8 bits need a size of 11 at most.
enum { MAX_SKIPPED_SIZE = CROPLET_MAX_SKIP_BITS - CROPLET_MAX_PEEK };

static const uint32_t live = (uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT;
static const uint32_t ended = (uint32_t)CROPLET_STATE_ENDED << CROPLET_STATE_SHIFT;

CROPLET_INLINE uint32_t entry_of(const croplet_huffman_code *code, unsigned index, bool is_dc) {
  unsigned symbol = code->symbols[index];
  return (symbol & 15) <= MAX_SKIPPED_SIZE ? croplet_skip_entry(code->lengths[index], symbol, is_dc) : 0;
}

// Fills `count` entries that start with the symbol whose entry is `first`. The level `rest` has `rest_count` entries,
// and repeats for each value of that symbol.
CROPLET_INLINE void add_to_level(uint32_t *to, size_t count, uint32_t first, const uint32_t *rest, size_t rest_count) {
  const int32_t too_far = (CROPLET_MAX_SKIP_ADVANCE + 1) << CROPLET_STATE_SHIFT;
  for (size_t i = 0; i < count; i += CROPLET_MIN(rest_count, VEC_I32)) {
    vu32 all = (vu32)vec_load(rest + (i & (rest_count - 1))) + first;
    vec_store(to + i, (vu8)choose_entries((vi32)(all & ~ended) < too_far, all, vec_splat_u32(first)));
  }
}

// Each entry skips one symbol of `code` and, if `several`, the AC symbols that follow it in the peek.
CROPLET_INLINE void build_table(uint32_t *table, unsigned peek, const croplet_huffman_code *code, bool is_dc,
                                const uint32_t *levels, bool several, uint32_t for_longer_codes) {
  uint32_t *to = table;
  for (unsigned index = 0; index < code->codes_up_to[peek]; index++) {
    uint32_t first = entry_of(code, index, is_dc), bits = first & CROPLET_BIT_MASK;
    size_t count = (size_t)1 << (peek - code->lengths[index]);
    if (several && first && bits < peek && !(first & ended))
      add_to_level(to, count, first, levels + croplet_level_start(peek - bits), (size_t)1 << (peek - bits));
    else
      fill_entries(to, count, first);
    to += count;
  }
  fill_entries(to, (size_t)(table + ((size_t)1 << peek) - to), for_longer_codes);
}

// The entries before the first long code stay unset. They belong to short codes, which never lead here.
static void build_after_ones(croplet_skip_tables *skips, unsigned peek, const croplet_huffman_code *code) {
  unsigned reach = skips->leading_ones + peek;
  uint32_t *to = skips->after_ones + ((code->limit[peek] >> (CROPLET_MAX_CODE_BITS - reach)) & ((1U << peek) - 1));
  for (unsigned index = code->codes_up_to[peek]; index < code->codes_up_to[reach]; index++) {
    uint32_t whole = entry_of(code, index, false);
    to = fill_entries(to, (size_t)1 << (reach - code->lengths[index]), whole ? whole + live - skips->leading_ones : 0);
  }
  fill_entries(to, (size_t)(skips->after_ones + ((size_t)1 << peek) - to), 0);
}

void CROPLET_THIS_ISA(croplet_build_skip_tables)(croplet_table_pair *pair, croplet_table_levels *levels) {
  croplet_skip_tables *skips = &pair->skips;
  unsigned peek = pair->peek, ones = (unsigned)__builtin_clz(~((uint32_t)pair->ac.limit[peek] << 16));
  skips->leading_ones = CROPLET_MIN(ones, CROPLET_MAX_CODE_BITS - peek);
  uint32_t drop_ones = skips->leading_ones - live;

  uint32_t *smaller = levels->entries[0];
  for (unsigned bits = 1; bits < peek; bits++)
    build_table(smaller + croplet_level_start(bits), bits, &pair->ac, false, smaller, true, 0);
  build_table(skips->several, peek, &pair->ac, false, smaller, true, drop_ones);
  build_table(skips->first, peek, &pair->dc, true, smaller, true, 0);
  build_table(skips->one, peek, &pair->ac, false, smaller, false, drop_ones);
  build_after_ones(skips, peek, &pair->ac);
}
