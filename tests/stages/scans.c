#include "stages/scans.h"

// The tables' peek grows with the bytes of data that they have served.
static void make_tables(test_scan *self, const croplet_scan *layout) {
  static const uint8_t data[30000];
  static const size_t sizes[] = {100, 2000, 10000, sizeof data};
  croplet_jpeg_header header = {.scan = *layout, .end = data + PICK_FROM(sizes)};
  header.scan.data = data;
  memcpy(header.dc_tables, self->dc, sizeof self->dc);
  memcpy(header.ac_tables, self->ac, sizeof self->ac);
  for (int part = 0; part < layout->part_count; part++)
    for (int i = 0; i < layout->parts[part].h * layout->parts[part].v; i++)
      self->slots[self->mcu_blocks++] = layout->parts[part].ac_slot;
  header.scan.mcu_blocks = self->mcu_blocks;
  for (int use = 0; use < 2; use++) self->tables = croplet_get_scan_tables(ctx, &header);
  CHECK(self->tables, "%s", croplet_error_message(ctx));
}

test_scan random_scan(code_kind kind, int most_pairs) {
  test_scan self = {0};
  croplet_scan layout = {.part_count = pick(1, CROPLET_MAX_COMPONENTS)};
  for (int slot = 0; slot < most_pairs; slot++) {
    self.dc[slot] = random_code(slot && one_in(4) ? (code_kind)pick(0, CODE_KINDS - 1) : kind, true);
    self.ac[slot] = random_code(slot && one_in(4) ? (code_kind)pick(0, CODE_KINDS - 1) : kind, false);
  }
  for (int part = 0, spare = CROPLET_MAX_MCU_BLOCKS - layout.part_count; part < layout.part_count; part++) {
    int h = pick(1, 4), v = pick(1, 2), slot = part ? pick(0, most_pairs - 1) : 0;
    if (h * v - 1 > spare || one_in(3)) h = v = 1;
    spare -= h * v - 1;
    layout.parts[part] = (croplet_scan_part){.component = part, .h = h, .v = v, .dc_slot = slot, .ac_slot = slot};
  }
  make_tables(&self, &layout);
  return self;
}

test_scan usual_scan(void) {
  test_scan self = {.dc = {croplet_standard_dc[0], croplet_standard_dc[1]},
                    .ac = {croplet_standard_ac[0], croplet_standard_ac[1]}};
  croplet_scan layout = {.part_count = 3};
  for (int part = 0; part < 3; part++)
    layout.parts[part] = (croplet_scan_part){
        .component = part, .h = part ? 1 : 2, .v = part ? 1 : 2, .dc_slot = part > 0, .ac_slot = part > 0};
  make_tables(&self, &layout);
  return self;
}

uint64_t word_at(test_data data, uint32_t bit) {
  uint64_t word = 0;
  for (size_t i = bit / 8; i < bit / 8 + 5; i++) word = word << 8 | (i < data.size ? data.bytes[i] : 0);
  return word << (24 + bit % 8);
}

typedef struct {
  test_data data;
  uint32_t bit, end;
  data_kind kind;
  int rare_gap;  // one symbol in this many is picked with no regard to its length
} writer;

static void put_bits(writer *self, uint64_t word, int count) {
  for (; count && self->bit < self->end; count--, self->bit++, word <<= 1) {
    uint8_t *byte = &self->data.bytes[self->bit / 8], mask = 0x80 >> self->bit % 8;
    *byte = word >> 63 ? *byte | mask : *byte & ~mask;
  }
}

void write_word(test_data data, uint32_t bit, uint64_t word) {
  put_bits(&(writer){.data = data, .bit = bit, .end = (uint32_t)data.size * 8}, word, 64);
}

// Writes a symbol for coefficient `k`, and returns the next k. Some codes have no symbol that suits the kind of data,
// so the search for one is short.
static int put_symbol(writer *self, const croplet_huffman_spec *code, int k) {
  for (int tries_left = CROPLET_MIN(symbol_count(code), 20);;) {
    uint64_t word = random_word();
    if (one_in(self->rare_gap) || !read_plain_symbol(code, word).length)
      word = word_with_symbol(code, pick(0, symbol_count(code) - 1));
    plain_symbol symbol = read_plain_symbol(code, word);
    bool ends = k && symbol.ends_block;
    bool suits = ends ? self->kind != DATA_FULL_BLOCKS && (self->kind != DATA_LONG_RUNS || one_in(8))
                      : self->kind == DATA_LONG_RUNS || k + symbol.run < 64;
    if (!suits && --tries_left) continue;
    put_bits(self, word, symbol.bits);
    return ends ? 64 : k + symbol.run + 1;
  }
}

void write_blocks(const test_scan *scan, data_kind kind, test_data data, uint32_t start, uint32_t end, size_t block) {
  writer self = {data, start, end, kind,
                 kind == DATA_RARE_SYMBOLS || kind == DATA_LONG_RUNS ? 1 + pick_size(100) : 1000};
  if (kind == DATA_ANY_BITS) {
    int ones = pick(-2, 2);  // how far the bits lean that way
    while (self.bit < end) {
      uint64_t word = random_word();
      for (int i = 0; i < ones * ones; i++) word = ones > 0 ? word | random_word() : word & random_word();
      put_bits(&self, word, 64);
    }
  }
  size_t last = kind == DATA_REPEATING ? block + (size_t)(pick(1, 3) * scan->mcu_blocks) : SIZE_MAX;
  for (; self.bit < end && block < last; block++)
    for (int k = 0; k < 64;) k = put_symbol(&self, k ? ac_code_of(scan, block) : dc_code_of(scan, block), k);
  for (uint32_t distance = self.bit - start; self.bit < end;) put_bits(&self, word_at(data, self.bit - distance), 1);
  for (int faults = kind == DATA_DAMAGED ? pick(1, 3) : 0; faults--;) {
    self.bit = end - (uint32_t)pick_size((int)(end - start));
    put_bits(&self, UINT64_MAX, 48);
  }
}

plain_block read_plain_block(const test_scan *scan, test_data data, uint32_t start, size_t block) {
  plain_block self = {.ac_start = start, .end = start};
  const croplet_huffman_spec *ac = ac_code_of(scan, block);
  for (int k = 0; k < 64; k++) {
    plain_symbol symbol = read_plain_symbol(k ? ac : dc_code_of(scan, block), word_at(data, self.end));
    self.bad_code = !symbol.length;
    self.end += (uint32_t)symbol.bits;
    if (self.bad_code || (k && symbol.ends_block)) break;
    if (!k) self.ac_start = self.end;
    k += symbol.run;
    self.runs_past_end = k > 63;
    if (symbol.size) self.coefficients[CROPLET_MIN(k, 63)] = (int16_t)symbol.value;
  }
  return self;
}
