// A few scalar lanes, each in a block of its own. They take their steps in turn, and after every round a lane whose
// block has ended moves to the next one without a branch. Steps after a block's end store only zeros, or store beyond
// its last row.
#include "jpeg/ac.h"

#ifndef XAC
#define XAC 4
#endif
enum { LANES = XAC, ROW_BYTES = CROPLET_GROUP_BLOCKS * sizeof(int16_t), PAST_LAST_ROW = 64 * ROW_BYTES };
enum { PLACE_BYTES = ROW_BYTES / CROPLET_PLACE_UNIT };

typedef struct {
  size_t bit;
  char *next;  // the place of the next coefficient
} position;

// The lowest set bit of a word is a sentinel: it counts the bits dropped since the word's first byte.
CROPLET_INLINE uint64_t load_word(const uint8_t *bytes, size_t bit) {
  return (croplet_peek_bits(bytes, bit & ~(size_t)7) | 1) << bit % 8;
}

CROPLET_INLINE size_t bit_reached(size_t loaded_at, uint64_t word) {
  return (loaded_at & ~(size_t)7) + (size_t)__builtin_ctzll(word);
}

CROPLET_INLINE void store(char *place, uint64_t value) { *(int16_t *)place = (int16_t)value; }

// For a symbol that the tables do not hold. It never reports the block's end, which it shows by moving past the rows.
CROPLET_INLINE void step_slowly(const croplet_table_pair *tables, const uint8_t *bytes, position *at, uint64_t *word) {
  at->bit = bit_reached(at->bit, *word);
  uint64_t whole = croplet_peek_bits(bytes, at->bit);
  unsigned top = (unsigned)(whole >> 48), length = 1;
  if (top >= tables->ac.limit[tables->peek - 1]) length = tables->peek;
  while (length < CROPLET_MAX_CODE_BITS && top >= tables->ac.limit[length]) length++;
  unsigned symbol = tables->ac.symbols[(uint8_t)((top >> (16 - length)) + tables->ac.index_bias[length])];
  if (croplet_ends_block(symbol)) {
    at->next = at->next - (uintptr_t)at->next % sizeof(croplet_block_group) + PAST_LAST_ROW;
  } else {
    at->next += ((symbol >> 4) + 1) * ROW_BYTES;
    store(at->next - ROW_BYTES, (uint64_t)croplet_read_value(whole << length, symbol & 15));
    at->bit += length + (symbol & 15);
  }
  *word = load_word(bytes, at->bit);
}

// Returns a bit for each lane that took a new block.
CROPLET_INLINE unsigned run_round(const croplet_table_pair *tables, const uint8_t *bytes, uint64_t index_shift,
                                  position *lanes, const position **waiting) {
  uint64_t words[LANES];
  unsigned moved_on = 0;
#ifndef XACG
#define XACG 4
#endif
  CROPLET_UNROLL
  for (int g = 0; g < LANES; g += XACG) {
    CROPLET_UNROLL
    for (int step = 0; step < CROPLET_STEPS_PER_LOAD; step++) {
      CROPLET_UNROLL
      for (int l = g; l < g + XACG; l++) {
        position *at = &lanes[l];
        if (!step) words[l] = load_word(bytes, at->bit);
        size_t index = words[l] >> index_shift, advance = tables->ac_places[index].advance;
        if (CROPLET_UNLIKELY(!advance)) {
          step_slowly(tables, bytes, at, &words[l]);
        } else {
          uint64_t word = words[l];
          words[l] <<= tables->ac_values[index].bits;
          uint64_t last = (word >> tables->ac_values[index].shift) + tables->ac_values[index].bias;
          store(at->next + tables->ac_places[index].first_offset * PLACE_BYTES,
                (uint64_t)tables->ac_places[index].first_value);
          at->next += advance * PLACE_BYTES;
          store(at->next - ROW_BYTES, last);
        }
        if (step < CROPLET_STEPS_PER_LOAD - 1) continue;
        size_t ended = ((uintptr_t)at->next / PAST_LAST_ROW | tables->ac_places[index].ends_block) & 1;
        size_t bit = bit_reached(at->bit, words[l]);
#if defined(__x86_64__) && defined(XASM)
        __asm__("test %2, %2; cmovnz %3, %0; cmovnz %4, %1"
                : "+r"(bit), "+r"(at->next)
                : "r"(ended), "m"((*waiting)->bit), "m"((*waiting)->next)
                : "cc");
        at->bit = bit;
#else
        position fresh = **waiting;
        at->bit = __builtin_expect_with_probability(ended, 1, 0.5) ? fresh.bit : bit;
        at->next = __builtin_expect_with_probability(ended, 1, 0.5) ? fresh.next : at->next;
#endif
        *waiting += ended;
        moved_on |= (unsigned)ended << l;
      }
    }
  }
  return moved_on;
}

void CROPLET_THIS_ISA(croplet_decode_ac)(const croplet_table_pair *tables, const uint8_t *bytes, uint32_t *starts,
                                         int count, croplet_block_group *groups) {
  // Lanes that find no block left decode the last one again, which changes nothing.
  position blocks[CROPLET_BATCH_BLOCKS + LANES], lanes[LANES];
  for (size_t i = 0; i < (size_t)count; i++)
    blocks[i] = (position){starts[i], (char *)&groups[i / CROPLET_GROUP_BLOCKS].rows[1][i % CROPLET_GROUP_BLOCKS]};
  for (int l = 0; l < LANES; l++) blocks[count + l] = blocks[count - 1];
  CROPLET_UNROLL
  for (int l = 0; l < LANES; l++) lanes[l] = blocks[l];

  const uint64_t index_shift = 64 - tables->peek;
  const position *end = blocks + count;
  for (const position *waiting = blocks + LANES; waiting < end;) run_round(tables, bytes, index_shift, lanes, &waiting);
  for (unsigned finished = 0; finished != (1U << LANES) - 1;) {
    const position *waiting = end;
    finished |= run_round(tables, bytes, index_shift, lanes, &waiting);
  }
}
