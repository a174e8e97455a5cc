// The three kinds of progressive scan against a plain reading of T.81 G.2. Runs past the band go as in libjpeg-turbo.
#include "jpeg/progressive/passes.h"

#include "stages/scans.h"

enum { MAX_ROWS = 4, MAX_COLUMNS = 150, MAX_MCUS = MAX_ROWS * MAX_COLUMNS };

static croplet_scan scan;
static croplet_huffman_spec codes[CROPLET_MAX_COMPONENTS];
static int16_t dc[CROPLET_MAX_COMPONENTS][4 * MAX_MCUS], ac[MAX_MCUS][64];  // what the plain reader makes
static uint64_t nonzero[MAX_MCUS];

// The plain reader. Its data starts as random bits, and it writes codes into them as it goes.
static struct plain_reader {
  test_data data;
  uint32_t bit, end;
  int rare_gap, ended, predictors[CROPLET_MAX_COMPONENTS];
  bool bad_code;
} in;

static int take_bits(int count) {
  in.bit += (uint32_t)count;
  return count ? (int)(word_at(in.data, in.bit - (uint32_t)count) >> (64 - count)) : 0;
}

// Takes a code and its value. A bad code ends the band, and puts the reader past the end.
static plain_symbol take_symbol(const croplet_huffman_spec *code, int largest_size) {
  if (read_plain_symbol(code, word_at(in.data, in.bit)).length ? one_in(in.rare_gap) : !one_in(200))
    write_word(in.data, in.bit, word_with_symbol(code, pick(0, symbol_count(code) - 1)));
  plain_symbol symbol = read_plain_symbol(code, word_at(in.data, in.bit));
  bool is_bad = !symbol.length || symbol.size > largest_size;
  in.bad_code |= is_bad && in.bit < in.end;
  in.bit = is_bad ? in.end + 1 : in.bit + (uint32_t)symbol.bits;
  return is_bad ? (plain_symbol){.ends_block = true} : symbol;
}

static void read_dc(int mcu) {
  for (int p = 0, columns = scan.mcu_columns; p < scan.part_count; p++)
    for (int h = scan.parts[p].h, v = scan.parts[p].v, b = 0; b < h * v; b++) {
      int16_t *to = &dc[p][((mcu / columns * v + b / h) * columns + mcu % columns) * h + b % h];
      int value = scan.high_bit ? take_bits(1) : (in.predictors[p] += take_symbol(&codes[p], 15).value);
      *to = (int16_t)((scan.high_bit ? *to : 0) | (uint16_t)value << scan.low_bit);
    }
}

// Corrects the known coefficients from `k` on, and stops at the zero that follows `run` others.
static int pass_zeros(int block, int k, int run) {
  for (int step = 1 << scan.low_bit; k <= scan.last_k && (nonzero[block] >> k & 1 || run--); k++)
    if (nonzero[block] >> k & 1 && take_bits(1) && !(ac[block][k] & step))
      ac[block][k] = (int16_t)(ac[block][k] + (ac[block][k] < 0 ? -step : step));
  return k;
}

static void read_ac(int block) {
  int k = scan.first_k;
  for (; !in.ended && k <= scan.last_k; k++) {
    plain_symbol symbol = take_symbol(codes, scan.high_bit ? 1 : 15);
    in.ended = symbol.ends_block ? (1 << symbol.run) + take_bits(symbol.run) : 0;
    if (in.ended) break;
    k = scan.high_bit ? pass_zeros(block, k, symbol.run) : k + symbol.run;
    if (symbol.size) ac[block][CROPLET_MIN(k, 63)] = (int16_t)(symbol.value * (1 << scan.low_bit));
    if (symbol.size) nonzero[block] |= UINT64_C(1) << CROPLET_MIN(k, 63);
  }
  if (in.ended && scan.high_bit) pass_zeros(block, k, 64);
  in.ended -= in.ended > 0;
}

static croplet_range part_of(int length) {
  int first = pick_size(length - 1);
  return (croplet_range){first, length - pick_size(length - first - 1)};
}

// Makes up an interval and reads it both ways. Returns the MCU that failed, whose blocks may hold anything, or -1.
static int decode_both_ways(const croplet_pass_kind *kind, const croplet_component_blocks *components) {
  croplet_range mcus = part_of(scan.mcu_rows * scan.mcu_columns);
  size_t size = one_in(3) ? (size_t)pick_size(500) : 20000;
  uint8_t *bytes = memset(guarded_bytes(size + CROPLET_PASS_OVERREAD), 0, size + CROPLET_PASS_OVERREAD);
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)pick(0, 255);
  in = (struct plain_reader){.data = {bytes, size}, .end = 8 * (uint32_t)size, .rare_gap = 1 + pick_size(100)};
  int mcu = mcus.first;
  while (mcu < mcus.end && ((scan.first_k ? read_ac : read_dc)(mcu), in.bit <= in.end)) mcu++;
  croplet_pass pass = {.scan = &scan, .components = components};
  for (int p = 0; p < scan.part_count; p++) croplet_derive_huffman_code(&codes[p], &pass.codes[p]);
  kind->prepare(&pass);
  croplet_pass_result got = kind->decode(&pass, bytes, size, mcus);
  CHECK(got.end_mcu == mcu && got.bad_code == in.bad_code, "stopped at %d for %d", got.end_mcu, mcu);
  return mcu < mcus.end ? mcu : -1;
}

static void start_scan(int parts, bool refines) {
  scan = (croplet_scan){.part_count = parts, .mcu_rows = pick(1, MAX_ROWS), .mcu_columns = pick(1, MAX_COLUMNS)};
  scan.low_bit = pick_size(13);
  scan.high_bit = refines ? scan.low_bit + 1 : 0;
}

static void check_dc_scan(bool refines) {
  start_scan(pick(1, CROPLET_MAX_COMPONENTS), refines);
  croplet_component_blocks got[CROPLET_MAX_COMPONENTS];
  size_t sizes[CROPLET_MAX_COMPONENTS] = {0};
  for (int p = 0; p < scan.part_count; p++) {
    int most = scan.part_count > 1 && p < 2 ? 2 : 1, h = pick(1, most), v = pick(1, most);
    scan.parts[p] = (croplet_scan_part){.component = p, .h = h, .v = v};
    scan.mcu_blocks += h * v;
    codes[p] = random_code(case_number % CODE_KINDS, true);
    fill_randomly(dc[p], sizes[p] = sizeof **dc * (size_t)(scan.mcu_columns * h * scan.mcu_rows * v));
    got[p] = (croplet_component_blocks){.dc = guarded_copy(dc[p], sizes[p]), .dc_columns = scan.mcu_columns * h};
  }
  if (decode_both_ways(&STAGE(croplet_dc_scan), got) < 0)
    for (int p = 0; p < scan.part_count; p++) CHECK(!memcmp(got[p].dc, dc[p], sizes[p]), "part %d", p);
}

static void check_ac_scan(bool refines) {
  start_scan(1, refines);
  scan.first_k = 1 + pick_size(62);
  scan.last_k = 63 - pick_size(63 - scan.first_k);
  codes[0] = random_code(case_number % CODE_KINDS, false);
  // A refinement has no size over 1, and a long end of band would leave few symbols to read.
  for (uint8_t *symbol = codes->bytes + CROPLET_MAX_CODE_BITS; symbol < codes->bytes + codes->size; symbol++) {
    if (refines && *symbol & 15 && !one_in(300)) *symbol = (*symbol & 0xF0) | 1;
    if (croplet_ends_block(*symbol) && !one_in(8)) *symbol &= 0x30;
  }
  int count = scan.mcu_rows * scan.mcu_columns;
  fill_randomly(nonzero, sizeof nonzero);
  for (int i = 0; i < 64 * count; i++)
    ac[i / 64][i % 64] = (int16_t)(nonzero[i / 64] >> i % 64 & 1 ? pick(-999, 999) : 0);
  croplet_component_blocks got = {.held = {part_of(scan.mcu_rows), part_of(scan.mcu_columns)}};
  got.nonzero = guarded_copy(nonzero, (size_t)count * sizeof *nonzero);
  got.blocks = guarded_bytes(croplet_area(got.held) * sizeof *ac);
  int kept[MAX_MCUS], kept_count = 0;
  for (int row = got.held.rows.first; row < got.held.rows.end; row++)
    for (int column = got.held.columns.first; column < got.held.columns.end; column++, kept_count++)
      memcpy(got.blocks[kept_count], ac[kept[kept_count] = row * scan.mcu_columns + column], sizeof *ac);
  int failed = decode_both_ways(refines ? &STAGE(croplet_refinement) : &STAGE(croplet_first_pass), &got);
  for (int b = 0; b < count; b++) CHECK(b == failed || got.nonzero[b] >> 1 == nonzero[b] >> 1, "mask %d", b);
  for (int i = 0; i < kept_count; i++)
    CHECK(kept[i] == failed || !memcmp(got.blocks[i] + 1, ac[kept[i]] + 1, 63 * sizeof **ac), "block %d", kept[i]);
}

STAGE_TEST(passes, dc_scans) { FOR_EACH_CASE(300) check_dc_scan(one_in(4)); }
STAGE_TEST(passes, first_passes) { FOR_EACH_CASE(400) check_ac_scan(false); }
STAGE_TEST(passes, refinements) { FOR_EACH_CASE(400) check_ac_scan(true); }
