// The AC stage on AVX-512: a reader for each block of a group, with all 32 of them at the same coefficient.
//
// A reader holds its next value, and the row that the value belongs in. When that row comes, the reader is *due*: it
// stores the value and reads its next symbol, while the others store zero and wait. So every step writes one whole row
// of the group, and nothing is scattered.
//
//            15        8 7    4 3    0
//   entry    | advance  | size | bits |
//   progress |   row    |  used bits  |
//
// `advance` is the run plus one, or 64 at the end of a block. `bits` counts the code and the value together.
// Adding an entry, less its size, moves a reader's progress on. In the standard luminance code, 1100 is a run of 1 and
// a value of one bit, so its entry is 0x0215. An entry of 0 leaves the symbol to scalar code, as 1 in 250 are.
#include <assert.h>

#include "jpeg/sequential/ac.h"
#include "jpeg/sequential/bit_queues.h"
#include "jpeg/sequential/tiers.h"

enum {
  SIZE_AT = 4,
  SIZE_FIELD = 15 << SIZE_AT,
  ROW_AT = 8,
  BLOCK_ENDED = 64 << ROW_AT,

  // The used bits count from the queue's origin. They start above 0, so that their top bit asks for a fill in time.
  USED_FIELD = 255,
  QUEUE_IS_LOW = 128,
  USED_AT_ORIGIN = QUEUE_IS_LOW - 1 - QUEUE_MAX_USED,

  // Each step of a group waits on the one before, so two groups take turns.
  INTERLEAVED_GROUPS = 2,
};

_Static_assert((int)QUEUES == CROPLET_GROUP_BLOCKS, "a reader for each block of a group");
_Static_assert((int)QUEUE_BYTES <= CROPLET_BLOCK_OVERREAD, "a queue may be filled at the very end of a block");

// The end-of-block code is not dropped, as nothing is read after it.
CROPLET_INLINE unsigned progress_of(unsigned length, unsigned symbol) {
  return croplet_ends_block(symbol) ? BLOCK_ENDED : ((symbol >> 4) + 1) << ROW_AT | (length + (symbol & 15));
}

static inline unsigned entry_of(unsigned length, unsigned symbol) {
  return length + (symbol & 15) > QUEUE_MAX_DROP ? 0 : progress_of(length, symbol) | (symbol & 15) << SIZE_AT;
}

void CROPLET_THIS_ISA(croplet_build_ac_table)(croplet_table_pair *pair, croplet_table_levels *levels) {
  (void)levels;
  for (int tier = 0, shift = coarsest_shift(CROPLET_AC_TIER_ENTRIES); tier < CROPLET_AC_TIERS; tier++) {
    tier_draft draft;
    draft_tier(&draft, CROPLET_AC_TIER_ENTRIES, shift, &pair->ac, entry_of, 0);
    memcpy(pair->ac_table.tiers[tier], draft.entries, sizeof pair->ac_table.tiers[tier]);
    pair->ac_table.tier_shifts[tier] = shift;
    shift = finer_shift(&pair->ac, CROPLET_AC_TIER_ENTRIES, shift);
  }
}

typedef struct {
  const croplet_ac_table *table;
  vu16 shifts[CROPLET_AC_TIERS], bases[CROPLET_AC_TIERS];
} look_up;

CROPLET_INLINE look_up prepare_look_up(const croplet_ac_table *table) {
  look_up self = {.table = table};
  CROPLET_UNROLL
  for (int tier = 1; tier < CROPLET_AC_TIERS; tier++) {
    self.shifts[tier] = (vu16)vec_splat_i16(table->tier_shifts[tier]);
    self.bases[tier] = (vu16)vec_splat_i16(tier_base(CROPLET_AC_TIER_ENTRIES, table->tier_shifts[tier]));
  }
  return self;
}

// Readers that are not due get 0.
CROPLET_INLINE vu16 find_entries(const look_up *self, __mmask32 due, vu16 bits) {
  vu16 entries = {0};
  CROPLET_UNROLL
  for (int tier = 0; tier < CROPLET_AC_TIERS; tier++) {
    const uint16_t *table = self->table->tiers[tier];
    vu16 index = tier ? tier_index(bits, self->shifts[tier], self->bases[tier])
                      : bits >> coarsest_shift(CROPLET_AC_TIER_ENTRIES);
    entries |= (vu16)_mm512_maskz_permutex2var_epi16(due, (__m512i)vec_load(table), (__m512i)index,
                                                     (__m512i)vec_load(table + VEC_I16));
  }
  return entries;
}

typedef struct {
  bit_queues queues;
  vu16 progress, value;
} readers;

CROPLET_INLINE __mmask32 having_bit(vu16 v, int bit) {
  return _mm512_test_epi16_mask((__m512i)v, (__m512i)vec_splat_i16(bit));
}

// Stores one row, and returns the readers that were due. `after_row` is the progress at which the next row starts.
CROPLET_INLINE __mmask32 store_row(const readers *self, vu16 after_row, int16_t *row) {
  __mmask32 due = _mm512_cmplt_epu16_mask((__m512i)self->progress, (__m512i)after_row);
  vec_store(row, (vu8)_mm512_maskz_mov_epi16(due, (__m512i)self->value));
  return due;
}

// A negative value starts with a 0 bit, and is its own bits behind ones, plus one (T.81 F.2.2.1). Funnel shifts count
// modulo 16, so the fields above the size and the bits need no clearing.
CROPLET_INLINE vu16 values_of(vu16 bits, vu16 entries) {
  vu16 size = entries >> SIZE_AT, after_code = funnel(bits, bits, entries - size);
  vu16 if_negative = ~(vu16)((vi16)after_code >> 15);
  return funnel(if_negative, after_code, size) - if_negative;
}

// Returns the due readers whose symbols are in no tier. Those have not moved.
CROPLET_INLINE __mmask32 read_symbols(readers *self, const look_up *table, __mmask32 due) {
  vu16 bits = self->queues.words[0], entries = find_entries(table, due, bits);
  self->value = (vu16)_mm512_mask_mov_epi16((__m512i)self->value, due, (__m512i)values_of(bits, entries));
  self->progress += entries & ~SIZE_FIELD;
  drop_from_queues(&self->queues, entries, QUEUE_WORDS);
  return _mm512_mask_testn_epi16_mask(due, (__m512i)entries, (__m512i)entries);
}

CROPLET_INLINE void read_rare_symbols(readers *self, __mmask32 rare, const croplet_huffman_code *code,
                                      const uint8_t *bytes, queue_origins *origins) {
  _Alignas(VEC_BYTES) uint16_t progress[QUEUES];
  vec_store(progress, (vu8)self->progress);
  vu16 moves = {0};
  for (uint32_t left = rare; left; left &= left - 1) {
    size_t reader = (size_t)__builtin_ctz(left);
    uint64_t word =
        croplet_peek_bits(bytes + *origin_of(origins, reader), (progress[reader] & USED_FIELD) - USED_AT_ORIGIN);
    croplet_symbol read = croplet_read_symbol(code, word);
    int value = croplet_read_value(word << read.length, read.symbol & 15);
    self->value = (vu16)_mm512_mask_set1_epi16((__m512i)self->value, left & -left, (short)value);
    moves = (vu16)_mm512_mask_set1_epi16((__m512i)moves, left & -left, (short)progress_of(read.length, read.symbol));
  }
  self->progress += moves;

  // These symbols may have more bits than one drop takes, and then a whole word goes as well.
  vu16 *words = self->queues.words;
  drop_from_queues(&self->queues, moves, QUEUE_WORDS);
  __mmask32 longer = having_bit(moves, QUEUE_MAX_DROP + 1);
  CROPLET_UNROLL
  for (int i = 0; i + 1 < QUEUE_WORDS; i++)
    words[i] = (vu16)_mm512_mask_mov_epi16((__m512i)words[i], longer, (__m512i)words[i + 1]);
}

CROPLET_INLINE void refill(readers *self, const uint8_t *bytes, queue_origins *origins) {
  vu16 skipped = advance_origins(origins, (self->progress & USED_FIELD) - USED_AT_ORIGIN);
  self->progress = (self->progress & ~USED_FIELD) + skipped + USED_AT_ORIGIN;
  fill_queues(&self->queues, bytes, origins, skipped);
}

// A mispredicted branch holds up both groups, so they share their branches, and are filled together.
CROPLET_INLINE void decode_groups(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                  croplet_block_group *groups, int count) {
  const look_up table = prepare_look_up(&tables->ac_table);
  readers all[INTERLEAVED_GROUPS], *first = &all[0], *last = &all[count - 1];
  queue_origins origins[INTERLEAVED_GROUPS];
  CROPLET_UNROLL
  for (int g = 0; g < count; g++) {
    vu16 skipped = place_origins(&origins[g], starts + g * QUEUES);
    fill_queues(&all[g].queues, bytes, &origins[g], skipped);
    all[g].progress = skipped + USED_AT_ORIGIN;
    all[g].value = (vu16)vec_load(groups[g].rows[0]);  // every reader is due at row 0, with its DC value
  }
  vu16 after_row = (vu16)vec_splat_i16(1 << ROW_AT);
  for (int row = 0; row < 63; row++, after_row += 1 << ROW_AT) {
    __mmask32 rare[INTERLEAVED_GROUPS];
    CROPLET_UNROLL
    for (int g = 0; g < count; g++)
      rare[g] = read_symbols(&all[g], &table, store_row(&all[g], after_row, groups[g].rows[row]));
    __mmask32 low = having_bit(first->progress | last->progress, QUEUE_IS_LOW);
    if (CROPLET_UNLIKELY(!_kortestz_mask32_u8(_kor_mask32(rare[0], rare[count - 1]), low))) {
      CROPLET_UNROLL
      for (int g = 0; g < count; g++)
        if (rare[g]) read_rare_symbols(&all[g], rare[g], &tables->ac, bytes, &origins[g]);
      if (having_bit(first->progress | last->progress, QUEUE_IS_LOW)) {
        CROPLET_UNROLL
        for (int g = 0; g < count; g++) refill(&all[g], bytes, &origins[g]);
      }
    }
    if (!having_bit(~(first->progress & last->progress), BLOCK_ENDED)) return;
  }
  CROPLET_UNROLL
  for (int g = 0; g < count; g++) store_row(&all[g], after_row, groups[g].rows[63]);
}

void CROPLET_THIS_ISA(croplet_decode_ac)(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                         int count, croplet_block_group *groups) {
  assert(count > 0 && count <= CROPLET_BLOCKS_AT_ONCE);
  int group_count = CROPLET_CEIL_DIV(count, CROPLET_GROUP_BLOCKS), g = 0;
  for (; g + INTERLEAVED_GROUPS <= group_count; g += INTERLEAVED_GROUPS)
    decode_groups(tables, bytes, starts + g * CROPLET_GROUP_BLOCKS, groups + g, INTERLEAVED_GROUPS);
  if (g < group_count) decode_groups(tables, bytes, starts + g * CROPLET_GROUP_BLOCKS, groups + g, 1);
}
