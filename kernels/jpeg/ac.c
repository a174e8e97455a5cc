// A few scalar lanes, each in a block of its own. They take their steps in turn, and after every round a lane whose
// block has ended moves to the next one without a branch. Steps after a block's end store only zeros, or store beyond
// its last row.
#include "jpeg/ac.h"

enum { LANES = 4, PAST_LAST_ROW = 64 * CROPLET_ROW_BYTES };
_Static_assert(sizeof(croplet_block_group) == 2 * PAST_LAST_ROW, "the tables' offsets are in rows of a group");

typedef struct {
  size_t bit;
  char *next;  // the place of the next coefficient
} position;

// What the loop needs only once a round stays in memory, which leaves the registers to the lanes.
typedef struct {
  const uint8_t *bytes;
  const position *end;
  size_t loaded_at[LANES];
  position blocks[CROPLET_BATCH_BLOCKS + LANES];
} batch;

typedef struct {
  uint64_t word;  // its lowest set bit is a sentinel, whose place counts the bits dropped since the load
  char *next;
} lane;

CROPLET_INLINE lane start_lane(batch *self, int l, position at) {
  self->loaded_at[l] = at.bit;
  return (lane){croplet_peek_bits(self->bytes, at.bit) | 1, at.next};
}

CROPLET_INLINE position position_of(const batch *self, int l, lane now) {
  return (position){self->loaded_at[l] + (size_t)__builtin_ctzll(now.word), now.next};
}

CROPLET_INLINE void store(char *place, uint32_t value) { *(int16_t *)place = (int16_t)value; }

// For a symbol that the table does not hold. It shows the block's end by moving past the last row.
static __attribute__((noinline)) lane step_slowly(const croplet_table_pair *tables, batch *self, int l, lane now) {
  position at = position_of(self, l, now);
  uint64_t word = croplet_peek_bits(self->bytes, at.bit);
  croplet_symbol read = croplet_read_symbol(&tables->ac, word);
  if (croplet_ends_block(read.symbol)) {
    at.next = at.next - (uintptr_t)at.next % sizeof(croplet_block_group) + PAST_LAST_ROW;
  } else {
    at.next += ((read.symbol >> 4) + 1) * CROPLET_ROW_BYTES;
    store(at.next - CROPLET_ROW_BYTES, (uint32_t)croplet_read_value(word << read.length, read.symbol & 15));
    at.bit += read.length + (read.symbol & 15);
  }
  return start_lane(self, l, at);
}

// Returns the entry's `bits`.
CROPLET_INLINE size_t step(const croplet_table_pair *tables, batch *self, uint64_t index_shift, int l, lane *now) {
  size_t index = now->word >> index_shift, bits = tables->ac_values[index].last.bits;
  if (CROPLET_UNLIKELY(!bits)) {
    *now = step_slowly(tables, self, l, *now);
    return 0;
  }
  uint32_t last;
  memcpy(&last, &tables->ac_values[index].last, sizeof last);  // the bias, and a high half that is never stored
  last += (uint32_t)(now->word >> tables->ac_values[index].last.shift);
  now->word <<= bits & 63;
  size_t first_offset = tables->ac_values[index].first_offset, advance = tables->ac_values[index].advance;
  store(now->next + first_offset * (CROPLET_ROW_BYTES / CROPLET_OFFSET_UNIT),
        (uint32_t)tables->ac_values[index].first_value);
  now->next += advance;
  store(now->next - CROPLET_ROW_BYTES, last);
  return bits;
}

// Returns a bit for each lane that took a new block.
CROPLET_INLINE unsigned run_round(const croplet_table_pair *tables, batch *self, uint64_t index_shift, lane *lanes,
                                  const position **waiting) {
  unsigned moved_on = 0;
  CROPLET_UNROLL
  for (int i = 0; i < (CROPLET_STEPS_PER_LOAD - 1) * LANES; i++)
    step(tables, self, index_shift, i % LANES, &lanes[i % LANES]);
  CROPLET_UNROLL
  for (int l = 0; l < LANES; l++) {
    size_t bits = step(tables, self, index_shift, l, &lanes[l]);
    size_t ended = ((uintptr_t)lanes[l].next / (PAST_LAST_ROW / CROPLET_ENDS_BLOCK) | bits) & CROPLET_ENDS_BLOCK;
    position at = position_of(self, l, lanes[l]), fresh = **waiting;
    at.bit = __builtin_expect_with_probability(!ended, 1, 0.5) ? at.bit : fresh.bit;
    at.next = __builtin_expect_with_probability(!ended, 1, 0.5) ? at.next : fresh.next;
    lanes[l] = start_lane(self, l, at);
    *waiting = (const position *)((const char *)*waiting + ended / (CROPLET_ENDS_BLOCK / sizeof **waiting));
    moved_on |= (unsigned)(ended / CROPLET_ENDS_BLOCK) << l;
  }
  return moved_on;
}

static __attribute__((noinline)) void run_batch(const croplet_table_pair *tables, batch *self) {
  lane lanes[LANES];
  CROPLET_UNROLL
  for (int l = 0; l < LANES; l++) lanes[l] = start_lane(self, l, self->blocks[l]);
  const uint64_t index_shift = 64 - tables->peek;
  for (const position *waiting = self->blocks + LANES; waiting < self->end;)
    run_round(tables, self, index_shift, lanes, &waiting);
  for (unsigned finished = 0; finished != (1U << LANES) - 1;) {
    const position *waiting = self->end;
    finished |= run_round(tables, self, index_shift, lanes, &waiting);
  }
}

void CROPLET_THIS_ISA(croplet_decode_ac)(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                         int count, croplet_block_group *groups) {
  batch self;
  self.bytes = bytes;
  self.end = self.blocks + count;
  for (size_t i = 0; i < (size_t)count; i++)
    self.blocks[i] = (position){starts[i], (char *)&groups[i / CROPLET_GROUP_BLOCKS].rows[1][i % CROPLET_GROUP_BLOCKS]};
  // Lanes that find no block left decode the last one again, which changes nothing.
  for (int l = 0; l < LANES; l++) self.blocks[count + l] = self.blocks[count - 1];
  run_batch(tables, &self);
}
