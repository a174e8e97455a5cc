#include "jpeg/sequential/ac.h"

#include "stages/scans.h"

enum { MAX_BLOCK_BYTES = CROPLET_CEIL_DIV(64 * CROPLET_MAX_SYMBOL_BITS, 8) };

typedef struct {
  test_scan scan;
  int count;
  plain_block blocks[CROPLET_BLOCKS_AT_ONCE];
  const uint8_t *bytes;  // which end CROPLET_BLOCK_OVERREAD after the last block
} block_set;

typedef enum { CLEAN_BLOCKS, BLOCKS_WITH_LONG_RUNS, ANY_BLOCKS } admitted;

// Writes blocks of one pair of codes, and takes those that are admitted. The count is 0 if there are none.
static void make_blocks(block_set *self, code_kind code, data_kind kind, admitted admits, int wanted) {
  self->scan = random_scan(code, 1);
  uint32_t bits = 8 * (uint32_t)(MAX_BLOCK_BYTES + 24 * wanted), end = 0;
  test_data data = guarded_data(bits / 8 + MAX_BLOCK_BYTES + CROPLET_BLOCK_OVERREAD);
  write_blocks(&self->scan, kind, data, 0, (uint32_t)data.size * 8, 0);
  self->count = 0;
  for (uint32_t bit = 0; bit < bits && self->count < wanted;) {
    plain_block block = read_plain_block(&self->scan, data, bit, 0);
    bool has_dc = block.ac_start > bit;
    bit = block.end + block.bad_code;
    if (!has_dc || admits < (block.bad_code ? ANY_BLOCKS : block.runs_past_end ? BLOCKS_WITH_LONG_RUNS : CLEAN_BLOCKS))
      continue;
    self->blocks[self->count++] = block;
    end = block.end;
  }
  // If the blocks were too long for that many, some come again, in any order.
  for (int found = self->count; found && self->count < wanted;)
    self->blocks[self->count++] = self->blocks[pick(0, found - 1)];
  self->bytes = guarded_copy(data.bytes, CROPLET_CEIL_DIV(end, 8) + CROPLET_BLOCK_OVERREAD);
}

static void make_block_set(block_set *self, data_kind kind, admitted admits) {
  int wanted = one_in(4) ? CROPLET_BLOCKS_AT_ONCE : 1 + pick_size(CROPLET_BLOCKS_AT_ONCE - 1);
  make_blocks(self, case_number % CODE_KINDS, kind, admits, wanted);
}

// Checks each block that `decode` has to get right. A bad block must not spoil its neighbours either.
static void decode_and_check(const block_set *self, croplet_decode_ac_fn *decode, bool takes_long_runs) {
  if (!self->count) return;
  size_t group_count = (size_t)CROPLET_CEIL_DIV(self->count, CROPLET_GROUP_BLOCKS);
  croplet_block_group *groups = guarded_bytes(group_count * sizeof *groups);
  uint32_t *starts = guarded_bytes(group_count * CROPLET_GROUP_BLOCKS * sizeof *starts);
  for (size_t g = 0; g < group_count; g++) memset(groups[g].rows, 0, 64 * sizeof *groups->rows);
  for (int i = 0; i < (int)group_count * CROPLET_GROUP_BLOCKS; i++) {
    const plain_block *block = &self->blocks[CROPLET_MIN(i, self->count - 1)];
    starts[i] = block->ac_start;
    groups[i / CROPLET_GROUP_BLOCKS].rows[0][i % CROPLET_GROUP_BLOCKS] = block->coefficients[0];
  }
  decode(self->scan.tables->block_pairs[0], self->bytes, starts, self->count, groups);
  for (int i = 0; i < self->count; i++) {
    const plain_block *block = &self->blocks[i];
    if (block->bad_code || (block->runs_past_end && !takes_long_runs)) continue;
    for (int k = 0; k < 64; k++) {
      int got = groups[i / CROPLET_GROUP_BLOCKS].rows[k][i % CROPLET_GROUP_BLOCKS];
      CHECK(got == block->coefficients[k], "block %d of %d, coefficient %d: %d for %d", i, self->count, k, got,
            block->coefficients[k]);
    }
  }
}

static block_set blocks;

STAGE_TEST(ac, decodes_clean_blocks) {
  static const data_kind kinds[] = {DATA_USUAL, DATA_RARE_SYMBOLS, DATA_FULL_BLOCKS};
  int decoded = 0;
  FOR_EACH_CASE(800) {
    make_block_set(&blocks, kinds[case_number % CROPLET_COUNT(kinds)], CLEAN_BLOCKS);
    decode_and_check(&blocks, &STAGE(croplet_decode_ac), false);
    decoded += blocks.count > 0;
  }
  CHECK(decoded > case_number / 2, "only %d had clean blocks", decoded);
}

// Among many blocks, the first reader to run low on bits has them all filled. One alone uses its last bit.
STAGE_TEST(ac, decodes_one_block_of_the_widest_symbols) {
  FOR_EACH_CASE(1000) {
    make_blocks(&blocks, CODE_WIDEST, DATA_RARE_SYMBOLS, CLEAN_BLOCKS, 1);
    CHECK(blocks.count == 1, "these codes have no runs");
    decode_and_check(&blocks, &STAGE(croplet_decode_ac), false);
  }
}

STAGE_TEST(ac, stays_in_bounds_on_any_bits) {
  static const data_kind kinds[] = {DATA_ANY_BITS, DATA_LONG_RUNS, DATA_DAMAGED};
  FOR_EACH_CASE(800) {
    make_block_set(&blocks, kinds[case_number % CROPLET_COUNT(kinds)], ANY_BLOCKS);
    decode_and_check(&blocks, &STAGE(croplet_decode_ac), false);
  }
}

STAGE_TEST(ac, careful_decoding_stores_a_long_run_at_63) {
  FOR_EACH_CASE(100) {
    make_block_set(&blocks, DATA_LONG_RUNS, BLOCKS_WITH_LONG_RUNS);
    decode_and_check(&blocks, croplet_decode_ac_carefully, true);
  }
}
