#include "jpeg/sequential/dc.h"

#include "jpeg/sequential/table_fill.h"

void CROPLET_THIS_ISA(croplet_build_dc_table)(croplet_table_pair *pair, croplet_table_levels *levels) {
  (void)levels;
  fill_value_entries((uint32_t *)pair->dc_table, CROPLET_DC_PEEK, &pair->dc, true);
}

typedef struct {
  uint32_t difference, bits;
} dc_symbol;

static __attribute__((noinline)) dc_symbol read_long_dc(const croplet_huffman_code *code, uint64_t word) {
  croplet_symbol read = croplet_read_symbol(code, word);
  return (dc_symbol){(uint32_t)croplet_read_value(word << read.length, read.symbol), read.length + read.symbol};
}

CROPLET_INLINE dc_symbol read_dc(const croplet_table_pair *tables, const uint8_t *bytes, uint32_t start) {
  uint64_t word = croplet_peek_bits(bytes, start);
  const croplet_value_entry *entry = &tables->dc_table[word >> (64 - CROPLET_DC_PEEK)];
  if (CROPLET_UNLIKELY(!entry->shift)) return read_long_dc(&tables->dc, word);
  return (dc_symbol){(uint32_t)(word >> entry->shift) + entry->bias, entry->bits};
}

uint16_t CROPLET_THIS_ISA(croplet_sum_dc)(const croplet_block_run *run) {
  const croplet_block_run r = *run;
  uint32_t sum = 0;
  for (int block = 0; block < r.h * r.v; block++)
    for (size_t i = (size_t)block; i < r.mcus * r.mcu_blocks; i += r.mcu_blocks)
      sum += read_dc(r.tables, r.bytes, r.starts[i]).difference;
  return (uint16_t)sum;
}

CROPLET_INLINE uint16_t record_blocks(croplet_block_run r, int h, int v, uint32_t dc, uint32_t bit_offset,
                                      uint32_t *ac_starts, int16_t *dcs, size_t stride) {
  for (size_t mcu = 0; mcu < r.mcus; mcu++, r.starts += r.mcu_blocks)
    for (int y = 0; y < v; y++)
      for (int x = 0; x < h; x++) {
        uint32_t start = r.starts[y * h + x];
        dc_symbol symbol = read_dc(r.tables, r.bytes, start);
        size_t index = (size_t)y * stride + mcu * (size_t)h + (size_t)x;
        ac_starts[index] = start + symbol.bits + bit_offset;
        dcs[index] = (int16_t)(dc += symbol.difference);
      }
  return (uint16_t)dc;
}

uint16_t CROPLET_THIS_ISA(croplet_record_blocks)(const croplet_block_run *run, uint16_t dc, uint32_t bit_offset,
                                                 const croplet_component_blocks *to, size_t index) {
  uint32_t *ac_starts = to->ac_starts + index;
  int16_t *dcs = to->dc + index;
  size_t stride = (size_t)croplet_length(to->held.columns);
  if (run->h == 1 && run->v == 1) return record_blocks(*run, 1, 1, dc, bit_offset, ac_starts, dcs, stride);
  if (run->h == 2 && run->v == 1) return record_blocks(*run, 2, 1, dc, bit_offset, ac_starts, dcs, stride);
  if (run->h == 2 && run->v == 2) return record_blocks(*run, 2, 2, dc, bit_offset, ac_starts, dcs, stride);
  return record_blocks(*run, run->h, run->v, dc, bit_offset, ac_starts, dcs, stride);
}
