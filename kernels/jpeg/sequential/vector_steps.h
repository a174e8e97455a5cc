// How 32 lanes on AVX-512 take their steps, one in each 16-bit element. A step skips one symbol, which it finds in
// tables that fit in registers. vector_lanes.c runs them.
//
// An entry is one byte, so that a tier of two vectors holds 128:
//
//   7       4 3    0
//   | move   | bits |      move: the run plus one, modulo 16
//
// In the standard luminance code, 1100 is a run of 1 and a value of one bit, so its entry is 0x25. Usual codes
// give long runs many bits, so the entries of long runs with few bits are free to mean other things, as `advances`
// shows. A code that does have such a symbol leaves it to scalar code.
//
// A lane's `coefficient` counts up to 0, so that its sign tells whether the lane has an AC symbol to skip:
//
//   -64 + k     at coefficient k
//   0           the block has ended with coefficient 63; 1 to 15, with a run past it
//   16 + k      the block has ended with an end-of-block code
//   128 + k     *parked* at coefficient k, before a symbol that scalar code must skip; 1 in 170 are
//   192         *halted*, at a bad code or for lack of work
#ifndef CROPLET_JPEG_VECTOR_STEPS_H
#define CROPLET_JPEG_VECTOR_STEPS_H

#include "jpeg/sequential/bit_queues.h"
#include "jpeg/sequential/lanes.h"
#include "jpeg/sequential/tiers.h"

enum { AT_DC = -64, END_OF_BLOCK = 16 - AT_DC, PARKED = 128, HALTED = PARKED + 64 };
_Static_assert(AT_DC + END_OF_BLOCK > 15, "an end-of-block code must not look like a run past the end");
_Static_assert(HALTED >> 8 == 0, "the high byte of a coefficient masks the lane's entry");

enum { MOVE_AT = 4, ADVANCE_INDEX_AT = 2, PARKING_ENTRY = 14 << MOVE_AT };

// What an entry adds to the coefficient. There are four for each move: for 0 to 3 bits, 4 to 7, 8 to 11 and 12 to 15.
// clang-format off
static const uint8_t advances[VEC_BYTES] = {
    0, 16, 16, 16,    1, 1, 1, 1,       2, 2, 2, 2,                    3, 3, 3, 3,
    4, 4, 4, 4,       5, 5, 5, 5,       6, 6, 6, 6,                    7, 7, 7, 7,
    8, 8, 8, 8,       9, 9, 9, 9,       10, 10, 10, 10,                11, 11, 11, 11,
    12, 12, 12, 12,   13, 13, 13, 13,   PARKED - AT_DC, 14, 14, 14,    END_OF_BLOCK, END_OF_BLOCK, 15, 15};
// clang-format on

// The used bits of a queue count up to 0 too, where the lane must wait for the next fill.
enum { USED_BIAS = -QUEUE_MAX_USED - 1 };

// A lane's `place` is its block's number in the period, times two. For a block of the second pair of codes, two more
// bits are set. The lowest becomes the top bit of the index into the DC tiers, and an arithmetic shift turns the
// highest into the mask that chooses between the AC tiers.
enum { SECOND_PAIR = 0x8001 };

CROPLET_INLINE size_t block_of_place(unsigned place) { return (place & ~SECOND_PAIR) / 2; }

enum { AC_ENTRIES = 128, DC_ENTRIES = AC_ENTRIES / CROPLET_VECTOR_LANE_PAIRS };

typedef struct {
  _Alignas(VEC_BYTES) uint8_t coarse[CROPLET_VECTOR_LANE_PAIRS][AC_ENTRIES];
  uint8_t fine[CROPLET_VECTOR_LANE_PAIRS][AC_ENTRIES];
  uint8_t dc[CROPLET_VECTOR_LANE_PAIRS * DC_ENTRIES];
  uint16_t next_place[VEC_I16];  // for the low five bits of a place
  uint16_t places[CROPLET_MAX_MCU_BLOCKS];
  int fine_shift;
} step_tables;

// Symbols that the entry of their advance and bits would not describe are left to scalar code.
static inline unsigned entry_of(unsigned move, unsigned advance, unsigned length, unsigned symbol) {
  unsigned bits = length + (symbol & 15), entry = move << MOVE_AT | bits;
  return bits <= QUEUE_MAX_DROP && advances[entry >> ADVANCE_INDEX_AT] == advance ? entry : PARKING_ENTRY;
}

static inline unsigned dc_entry_of(unsigned length, unsigned symbol) { return entry_of(1, 1, length, symbol); }

static inline unsigned ac_entry_of(unsigned length, unsigned symbol) {
  unsigned advance = (symbol >> 4) + 1;
  if (croplet_ends_block(symbol)) return entry_of(15, END_OF_BLOCK, length, symbol);
  return entry_of(advance % 16, advance, length, symbol);
}

CROPLET_INLINE void build_tier(uint8_t *tier, int entries, int shift, const croplet_huffman_code *code,
                               unsigned entry_of_symbol(unsigned, unsigned), uint8_t too_long) {
  tier_draft draft = {{0}};
  draft_tier(&draft, entries, shift, code, entry_of_symbol, too_long);
  for (int i = 0; i < entries; i++) tier[i] = (uint8_t)draft.entries[i];
}

static inline void build_step_tables(step_tables *self, const croplet_scan_tables *tables) {
  assert(tables->pair_count <= CROPLET_VECTOR_LANE_PAIRS);
  const croplet_table_pair *pairs[CROPLET_VECTOR_LANE_PAIRS] = {tables->block_pairs[0], tables->block_pairs[0]};
  memset(self->places, 0, sizeof self->places);
  for (int block = 0; block < tables->period; block++) {
    bool is_second = tables->block_pairs[block] != pairs[0];
    pairs[is_second] = tables->block_pairs[block];
    self->places[block] = (uint16_t)(2 * block | (is_second ? SECOND_PAIR : 0));
  }
  memset(self->next_place, 0, sizeof self->next_place);
  for (int block = 0; block < tables->period; block++)
    self->next_place[self->places[block] % VEC_I16] = self->places[(block + 1) % tables->period];

  int coarse_shift = coarsest_shift(AC_ENTRIES);
  self->fine_shift = CROPLET_MAX(finer_shift(&pairs[0]->ac, AC_ENTRIES, coarse_shift),
                                 finer_shift(&pairs[1]->ac, AC_ENTRIES, coarse_shift));
  for (int p = 0; p < CROPLET_VECTOR_LANE_PAIRS; p++) {
    build_tier(self->dc + p * DC_ENTRIES, DC_ENTRIES, coarsest_shift(DC_ENTRIES), &pairs[p]->dc, dc_entry_of,
               PARKING_ENTRY);
    build_tier(self->coarse[p], AC_ENTRIES, coarse_shift, &pairs[p]->ac, ac_entry_of, 0);
    build_tier(self->fine[p], AC_ENTRIES, self->fine_shift, &pairs[p]->ac, ac_entry_of, PARKING_ENTRY);
  }
}

typedef struct {
  bit_queues queues;
  vu16 coefficient, used, place;
  vu16 of_second_pair;  // all ones or zero
} lane_vectors;

// Only the low byte of each result is an entry.
CROPLET_INLINE vu16 look_up(const uint8_t *tier, vu16 index) {
  return (vu16)_mm512_permutex2var_epi8((__m512i)vec_load(tier), (__m512i)index, (__m512i)vec_load(tier + VEC_BYTES));
}

// Left to themselves, compilers spend three instructions on each of these two.
CROPLET_INLINE vu16 choose(vu16 mask, vu16 if_set, vu16 otherwise) {
  return (vu16)_mm512_ternarylogic_epi32((__m512i)otherwise, (__m512i)mask, (__m512i)if_set, 0xB8);
}
CROPLET_INLINE vu16 either_within(vu16 a, vu16 b, vu16 mask) {
  return (vu16)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)mask, 0xA8);
}

// The entry of each lane's next AC symbol, or 0 for a lane that must not take one. Masks here are vectors, because a
// mask register takes several cycles longer to make. Early after a fill no queue `may_be_low`.
CROPLET_INLINE vu16 find_ac_entries(const step_tables *tables, vu16 fine_shift, vu16 fine_base,
                                    const lane_vectors *self, bool may_be_low) {
  vu16 bits = self->queues.words[0];
  vu16 coarse = bits >> coarsest_shift(AC_ENTRIES), fine = tier_index(bits, fine_shift, fine_base);
  vu16 low_byte_if_live = (may_be_low ? self->coefficient & self->used : self->coefficient) >> 8;
  return either_within(
      choose(self->of_second_pair, look_up(tables->coarse[1], coarse), look_up(tables->coarse[0], coarse)),
      choose(self->of_second_pair, look_up(tables->fine[1], fine), look_up(tables->fine[0], fine)), low_byte_if_live);
}

// The lanes that have ended a block, and have the bits to start the next.
CROPLET_INLINE __mmask32 find_ended(const lane_vectors *self, bool may_be_low) {
  vu16 sign_if_low = may_be_low ? ~self->used & 0x8000 : (vu16){0};
  return _mm512_cmplt_epu16_mask((__m512i)(self->coefficient | sign_if_low), (__m512i)vec_splat_i16(PARKED));
}

CROPLET_INLINE vu16 replace(vu16 v, __mmask32 where, vu16 with) {
  return (vu16)_mm512_mask_mov_epi16((__m512i)v, where, (__m512i)with);
}

// Moves the `ended` lanes to their next blocks, and returns `entries` with those of their DC symbols put in.
CROPLET_INLINE vu16 start_blocks(const step_tables *tables, lane_vectors *self, __mmask32 ended, vu16 entries) {
  vu16 next = (vu16)_mm512_permutexvar_epi16((__m512i)self->place, (__m512i)vec_load(tables->next_place));
  vu16 index = funnel(next, self->queues.words[0], (vu16)vec_splat_i16(__builtin_ctz(DC_ENTRIES)));
  self->place = replace(self->place, ended, next);
  self->of_second_pair = (vu16)((vi16)self->place >> 15);
  self->coefficient = replace(self->coefficient, ended, (vu16)vec_splat_i16(AT_DC));
  return replace(entries, ended, look_up(tables->dc, index) & 255);
}

// A step drops less than a word, so `steps_left` words are enough until the next fill.
CROPLET_INLINE void take_step(lane_vectors *self, vu16 entries, int steps_left) {
  drop_from_queues(&self->queues, entries, steps_left);
  self->coefficient +=
      (vu16)_mm512_permutexvar_epi8((__m512i)(entries >> ADVANCE_INDEX_AT), (__m512i)vec_load(advances));
  self->used += entries & QUEUE_MAX_DROP;
  // Otherwise the compiler puts these sums off, and runs out of registers for their terms.
  __asm__ volatile("" : "+v"(self->coefficient), "+v"(self->used));
}

#endif
