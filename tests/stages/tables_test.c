// Every entry of every table, against what its header says that it means. An entry may leave its symbol to slower code
// only where the header allows it, as no other test would notice.
#include "jpeg/sequential/tables.h"

#include "stages/codes.h"
#include "stages/step_tables.h"

enum { LEAST_PEEK = 8, CASES = 4 * CODE_KINDS * (CROPLET_MAX_PEEK - LEAST_PEEK + 1) };

static croplet_huffman_spec dc, ac;

// The cases go through every kind of code at every peek.
static const croplet_table_pair *build_tables(croplet_build_tables_fn *build) {
  dc = random_code(case_number % CODE_KINDS, true);
  ac = random_code(case_number % CODE_KINDS, false);
  if (one_in(3)) dc = random_code(pick(0, CODE_KINDS - 1), true);
  croplet_table_pair *pair = guarded_bytes(sizeof *pair);
  pair->peek = CROPLET_MAX_PEEK - case_number / CODE_KINDS % (CROPLET_MAX_PEEK - LEAST_PEEK + 1);
  croplet_derive_huffman_code(&dc, &pair->dc);
  croplet_derive_huffman_code(&ac, &pair->ac);
  build(pair, guarded_bytes(sizeof(croplet_table_levels)));
  return pair;
}

// Random bits follow the peek.
static uint64_t word_for(unsigned index, unsigned peek) {
  return (uint64_t)index << (64 - peek) | random_word() >> peek;
}

static bool code_fits(plain_symbol symbol, int bits) { return symbol.length && symbol.length <= bits; }

STAGE_TEST(tables, read_one_symbol) {
  FOR_EACH_CASE(CASES) {
    const croplet_table_pair *pair = build_tables(&STAGE(croplet_build_dc_table));
    for (int i = 0; i < 2 * symbol_count(&ac); i++) {
      // Leading ones reach the longest codes, and the bad ones beyond them.
      uint64_t word = word_with_symbol(&ac, i / 2) | (i % 2 ? ~(UINT64_MAX >> pick(0, CROPLET_MAX_CODE_BITS)) : 0);
      plain_symbol plain = read_plain_symbol(&ac, word);
      croplet_symbol read = croplet_read_symbol(&pair->ac, word);
      CHECK((int)read.length == plain.length && (int)read.symbol == 16 * plain.run + plain.size, "symbol %d", i / 2);
      CHECK(croplet_read_value(word << read.length, read.symbol & 15) == plain.value, "symbol %d", i / 2);
    }
  }
}

// The entry that skips the symbols of `word` whose codes lie in its first `peek` bits, or only the first of them.
static uint32_t plain_skip_entry(uint64_t word, int peek, bool starts_block, bool several) {
  int bits = 0, advance = 0;
  for (bool is_dc = starts_block;; is_dc = false) {
    plain_symbol symbol = read_plain_symbol(is_dc ? &dc : &ac, word << bits);
    if (!code_fits(symbol, peek - bits) || symbol.size > CROPLET_MAX_SKIP_BITS - CROPLET_MAX_PEEK) break;
    bool ends = symbol.ends_block && !is_dc;
    if (bits && advance + (ends ? 0 : symbol.run + 1) > CROPLET_MAX_SKIP_ADVANCE) break;
    bits += symbol.bits;
    advance += ends ? CROPLET_STATE_ENDED : symbol.run + 1;
    if (ends || !several) break;
  }
  return (uint32_t)advance << CROPLET_STATE_SHIFT | (uint32_t)bits;
}

// An entry is built from the back, so where its symbols would cover too many coefficients it keeps only the first.
static bool skips_rightly(uint32_t entry, uint64_t word, int peek, bool starts_block) {
  uint32_t longest = plain_skip_entry(word, peek, starts_block, true);
  if (entry == longest) return true;
  plain_symbol next = read_plain_symbol(&ac, word << (longest & CROPLET_BIT_MASK));
  bool stopped_by_advance = !(longest >> CROPLET_STATE_SHIFT & CROPLET_STATE_ENDED) &&
                            code_fits(next, peek - (int)(longest & CROPLET_BIT_MASK));
  return stopped_by_advance && entry == plain_skip_entry(word, peek, starts_block, false);
}

STAGE_TEST(tables, skip) {
  const uint32_t live = (uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT;
  FOR_EACH_CASE(CASES) {
    const croplet_table_pair *pair = build_tables(&STAGE(croplet_build_skip_tables));
    const croplet_skip_tables *skips = &pair->skips;
    int peek = (int)pair->peek, ones = (int)skips->leading_ones;
    for (unsigned index = 0; index < 1U << peek; index++) {
      uint64_t word = word_for(index, pair->peek);
      CHECK(skips_rightly(skips->first[index], word, peek, true), "peek %#x", index);
      if (code_fits(read_plain_symbol(&ac, word), peek)) {
        CHECK(skips->one[index] == plain_skip_entry(word, peek, false, false), "peek %#x", index);
        CHECK(skips_rightly(skips->several[index], word, peek, false), "peek %#x", index);
      } else {
        CHECK(croplet_top_bits(~word, skips->leading_ones) == 0, "peek %#x", index);
        CHECK(skips->one[index] == ones - live && skips->several[index] == ones - live, "peek %#x", index);
      }

      uint64_t after_ones = ~(~word >> ones);
      if (code_fits(read_plain_symbol(&ac, after_ones), peek)) continue;
      uint32_t whole = plain_skip_entry(after_ones, ones + peek, false, false);
      CHECK(skips->after_ones[index] == (whole ? whole + live - ones : 0), "peek %#x", index);
    }
  }
}

// Whether the code lies in the peek, and the value's sign too.
static bool sign_fits(plain_symbol symbol, int peek) { return code_fits(symbol, peek - (symbol.size > 0)); }

static int value_by(croplet_value_entry entry, uint64_t word) { return (int16_t)((word >> entry.shift) + entry.bias); }

STAGE_TEST(tables, dc) {
  FOR_EACH_CASE(CASES) {
    const croplet_table_pair *pair = build_tables(&STAGE(croplet_build_dc_table));
    for (unsigned index = 0; index < 1 << CROPLET_DC_PEEK; index++) {
      uint64_t word = word_for(index, CROPLET_DC_PEEK);
      croplet_value_entry entry = pair->dc_table[index];
      plain_symbol symbol = read_plain_symbol(&dc, word);
      if (sign_fits(symbol, CROPLET_DC_PEEK))
        CHECK(entry.bits == symbol.bits && value_by(entry, word) == symbol.value, "peek %#x", index);
      else
        CHECK(!entry.shift && !entry.bits, "peek %#x", index);
    }
  }
}

static void check_ac_entry(croplet_ac_entry entry, unsigned index, int peek) {
  uint64_t word = word_for(index, (unsigned)peek);
  plain_symbol first = read_plain_symbol(&ac, word), second = read_plain_symbol(&ac, word << first.bits);
  if (!sign_fits(first, peek) || first.bits > CROPLET_MAX_VALUE_BITS) {
    CHECK(!entry.last.bits, "peek %#x", index);
    return;
  }
  int first_advance = first.ends_block ? 1 : first.run + 1, second_advance = second.ends_block ? 1 : second.run + 1;
  bool has_two = !first.ends_block && first.size < 8 && first.bits + 1 < peek && sign_fits(second, peek - first.bits) &&
                 first.bits + second.bits <= CROPLET_MAX_VALUE_BITS &&
                 first_advance + second_advance <= CROPLET_MAX_AC_ADVANCE;
  plain_symbol last = has_two ? second : first;
  CHECK(entry.first_value == (has_two ? first.value : 0), "peek %#x", index);
  CHECK(entry.first_offset == (has_two ? first.run * CROPLET_OFFSET_UNIT : 0), "peek %#x", index);
  CHECK(entry.advance == (first_advance + (has_two ? second_advance : 0)) * CROPLET_ROW_BYTES, "peek %#x", index);
  CHECK(entry.last.bits == (has_two ? first.bits : 0) + (last.ends_block ? CROPLET_ENDS_BLOCK : last.bits), "peek %#x",
        index);
  CHECK(value_by(entry.last, word) == last.value, "peek %#x", index);
}

// As ac_rows.c draws an entry.
static unsigned row_entry_of(plain_symbol symbol) {
  if (symbol.bits > 15) return 0;
  return symbol.ends_block ? 64 << 8 : (unsigned)((symbol.run + 1) << 8 | symbol.size << 4 | symbol.bits);
}

static void check_ac_tiers(const croplet_ac_table *table) {
  int finest = table->tier_shifts[CROPLET_AC_TIERS - 1];
  for (int bits = 0; bits < 1 << CROPLET_MAX_CODE_BITS; bits += 1 << finest) {
    unsigned entry = 0;
    for (int tier = 0; tier < CROPLET_AC_TIERS; tier++)
      entry |= table->tiers[tier][index_in_tier(bits, CROPLET_AC_TIER_ENTRIES, table->tier_shifts[tier])];
    plain_symbol symbol = read_plain_symbol(&ac, word_for((unsigned)bits, CROPLET_MAX_CODE_BITS));
    CHECK(entry == (code_fits(symbol, CROPLET_MAX_CODE_BITS - finest) ? row_entry_of(symbol) : 0), "bits %#x", bits);
  }
  // The standard codes' tiers must reach 12 bits, or common symbols would go to scalar code.
  if (case_number % CODE_KINDS == CODE_STANDARD) CHECK(finest <= 4, "the finest shift is %d", finest);
}

STAGE_TEST(tables, ac) {
  FOR_EACH_CASE(CASES) {
    const croplet_table_pair *pair = build_tables(&STAGE(croplet_build_ac_table));
    if (tested_isa == CROPLET_ISA_AVX512)
      check_ac_tiers(&pair->ac_table);
    else
      for (unsigned index = 0; index < 1U << pair->peek; index++)
        check_ac_entry(pair->ac_table.entries[index], index, (int)pair->peek);
  }
}

#if defined(__x86_64__)
AVX512_TEST(tables, vector_steps) {
  FOR_EACH_CASE(CASES) {
    test_scan scan = random_scan(case_number % CODE_KINDS, CROPLET_VECTOR_LANE_PAIRS);
    check_step_tables(&scan);
  }
}
#endif
