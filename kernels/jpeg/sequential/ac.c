// The AC stage in scalar code. One reader alone would wait on each of its look-ups, so a few of them take steps in
// turn, each in a block of its own. A *round* is the steps that one load of bits lasts for. After it, a reader whose
// block has ended takes the next block, without a branch. Until then its steps do no harm: after an end-of-block code
// they store zeros, and after coefficient 63 they store into the group's spare rows.
#include "jpeg/sequential/ac.h"

#include <assert.h>

enum { READERS = 4, SPARE_ROWS_AT = 64 * CROPLET_ROW_BYTES };
_Static_assert(sizeof(croplet_block_group) == 2 * SPARE_ROWS_AT, "the table's offsets are in rows of a group");
_Static_assert(CROPLET_STEPS_PER_LOAD *CROPLET_MAX_SYMBOL_BITS / 8 + 1 + sizeof(uint64_t) <= CROPLET_BLOCK_OVERREAD,
               "the steps of a round, and a load after them, may follow the end of a block");

typedef struct {
  size_t bit;
  char *next;  // the place of the next coefficient
} position;

// What the loop needs only once a round stays in memory, which leaves the registers to the readers.
typedef struct {
  const uint8_t *bytes;
  const position *end;
  size_t loaded_at[READERS];
  position blocks[CROPLET_BLOCKS_AT_ONCE + READERS];
} job;

typedef struct {
  uint64_t word;  // its lowest set bit is a sentinel, whose place counts the bits dropped since the load
  char *next;
} reader;

CROPLET_INLINE reader load_bits(job *self, int r, position at) {
  self->loaded_at[r] = at.bit;
  return (reader){croplet_peek_bits(self->bytes, at.bit) | 1, at.next};
}

CROPLET_INLINE position position_of(const job *self, int r, reader now) {
  return (position){self->loaded_at[r] + (size_t)__builtin_ctzll(now.word), now.next};
}

// Groups are aligned to their size, so an address tells the place within one.
CROPLET_INLINE size_t place_in_group(const char *place) { return (uintptr_t)place % sizeof(croplet_block_group); }

// CROPLET_ENDS_BLOCK if the reader has reached the spare rows, or if `bits`, of its last entry, has that flag. Both are
// single bits, so a shift brings them together.
CROPLET_INLINE size_t block_has_ended(reader now, size_t bits) {
  return (place_in_group(now.next) / (SPARE_ROWS_AT / CROPLET_ENDS_BLOCK) | bits) & CROPLET_ENDS_BLOCK;
}

CROPLET_INLINE void store(char *place, uint32_t value) { *(int16_t *)place = (int16_t)value; }

// For a symbol that the table does not hold. It shows the block's end by moving to the spare rows.
static __attribute__((noinline)) reader step_slowly(const croplet_table_pair *tables, job *self, int r, reader now) {
  position at = position_of(self, r, now);
  uint64_t word = croplet_peek_bits(self->bytes, at.bit);
  croplet_symbol read = croplet_read_symbol(&tables->ac, word);
  if (croplet_ends_block(read.symbol)) {
    at.next = at.next - place_in_group(at.next) + SPARE_ROWS_AT;
  } else {
    at.next += ((read.symbol >> 4) + 1) * CROPLET_ROW_BYTES;
    store(at.next - CROPLET_ROW_BYTES, (uint32_t)croplet_read_value(word << read.length, read.symbol & 15));
    at.bit += read.length + (read.symbol & 15);
  }
  return load_bits(self, r, at);
}

// Returns the entry's `bits`.
CROPLET_INLINE size_t step(const croplet_table_pair *tables, job *self, uint64_t index_shift, int r, reader *now) {
  const croplet_ac_entry *entries = tables->ac_table.entries;
  size_t index = now->word >> index_shift, bits = entries[index].last.bits;
  if (CROPLET_UNLIKELY(!bits)) {
    *now = step_slowly(tables, self, r, *now);
    return 0;
  }
  assert(place_in_group(now->next) + entries[index].advance < sizeof(croplet_block_group));
  uint32_t last;
  memcpy(&last, &entries[index].last, sizeof last);  // the bias, and a high half that is never stored
  last += (uint32_t)(now->word >> entries[index].last.shift);
  now->word <<= bits & 63;
  size_t first_offset = entries[index].first_offset, advance = entries[index].advance;
  store(now->next + first_offset * (CROPLET_ROW_BYTES / CROPLET_OFFSET_UNIT), (uint32_t)entries[index].first_value);
  now->next += advance;
  store(now->next - CROPLET_ROW_BYTES, last);
  return bits;
}

// Returns a bit for each reader that took a new block.
CROPLET_INLINE unsigned run_round(const croplet_table_pair *tables, job *self, uint64_t index_shift, reader *readers,
                                  const position **waiting) {
  unsigned moved_on = 0;
  CROPLET_UNROLL
  for (int i = 0; i < (CROPLET_STEPS_PER_LOAD - 1) * READERS; i++)
    step(tables, self, index_shift, i % READERS, &readers[i % READERS]);
  CROPLET_UNROLL
  for (int r = 0; r < READERS; r++) {
    size_t bits = step(tables, self, index_shift, r, &readers[r]), ended = block_has_ended(readers[r], bits);
    // Told that either way is as likely, compilers choose conditional moves over branches.
    position at = position_of(self, r, readers[r]), fresh = **waiting;
    at.bit = __builtin_expect_with_probability(!ended, 1, 0.5) ? at.bit : fresh.bit;
    at.next = __builtin_expect_with_probability(!ended, 1, 0.5) ? at.next : fresh.next;
    readers[r] = load_bits(self, r, at);
    *waiting = (const position *)((const char *)*waiting + ended / (CROPLET_ENDS_BLOCK / sizeof **waiting));
    moved_on |= (unsigned)(ended / CROPLET_ENDS_BLOCK) << r;
  }
  return moved_on;
}

static __attribute__((noinline)) void run_readers(const croplet_table_pair *tables, job *self) {
  reader readers[READERS];
  CROPLET_UNROLL
  for (int r = 0; r < READERS; r++) readers[r] = load_bits(self, r, self->blocks[r]);
  const uint64_t index_shift = 64 - tables->peek;
  for (const position *waiting = self->blocks + READERS; waiting < self->end;)
    run_round(tables, self, index_shift, readers, &waiting);
  // Every block has been taken. The job is done once each reader has ended the one that it holds.
  for (unsigned finished = 0; finished != (1U << READERS) - 1;) {
    const position *waiting = self->end;
    finished |= run_round(tables, self, index_shift, readers, &waiting);
  }
}

void CROPLET_THIS_ISA(croplet_decode_ac)(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                         int count, croplet_block_group *groups) {
  assert(count > 0 && count <= CROPLET_BLOCKS_AT_ONCE && !place_in_group((const char *)groups));
  job self;
  self.bytes = bytes;
  self.end = self.blocks + count;
  for (size_t i = 0; i < (size_t)count; i++)
    self.blocks[i] = (position){starts[i], (char *)&groups[i / CROPLET_GROUP_BLOCKS].rows[1][i % CROPLET_GROUP_BLOCKS]};
  // Readers that find no block left decode the last one again, which changes nothing.
  for (int r = 0; r < READERS; r++) self.blocks[count + r] = self.blocks[count - 1];
  run_readers(tables, &self);
}
