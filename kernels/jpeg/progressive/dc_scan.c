// Scans of DC values. The first codes their differences, and each later one has one bit for each block.
#include "jpeg/progressive/reading.h"

// An entry has the bits of the code and the value together, or 0 for a code that is longer than the peek.
static void prepare(croplet_pass *pass) {
  for (int p = 0; p < pass->scan->part_count && !pass->scan->high_bit; p++) {
    const croplet_huffman_code *code = &pass->codes[p];
    croplet_dc_entry *to = pass->table.dc[p], *end = to + (1 << CROPLET_PASS_PEEK);
    for (unsigned index = 0; index < code->codes_up_to[CROPLET_PASS_PEEK]; index++) {
      croplet_dc_entry entry = {code->lengths[index] + code->symbols[index], code->symbols[index]};
      to = fill_range(to, (size_t)1 << (CROPLET_PASS_PEEK - code->lengths[index]), &entry, sizeof entry);
    }
    fill_range(to, (size_t)(end - to), &(croplet_dc_entry){0}, sizeof *to);
  }
}

CROPLET_INLINE int read_difference(bit_reader *in, const croplet_pass *pass, int part) {
  const croplet_dc_entry *entry = &pass->table.dc[part][next_peek(in)];
  unsigned bits = entry->bits, size = entry->size;
  if (CROPLET_UNLIKELY(!bits)) {
    croplet_symbol read = croplet_read_symbol(&pass->codes[part], in->word);
    if (!read.length) refuse_code(in);
    size = read.symbol;
    bits = read.length + size;
  }
  int difference = croplet_read_value(in->word << (bits - size), size);
  drop(in, bits);
  return difference;
}

CROPLET_INLINE void read_block(bit_reader *in, const croplet_pass *pass, int part, bool refines, int low_bit,
                               unsigned *predictor, int16_t *dc) {
  if (refines) {
    *dc = (int16_t)(*dc | (in->bytes[in->bit / 8] >> (7 - in->bit % 8) & 1) << low_bit);
    in->bit++;
  } else {
    *predictor += (unsigned)read_difference(in, pass, part);
    *dc = (int16_t)(*predictor << low_bit);
  }
}

// Where one block of the MCU goes.
typedef struct {
  int16_t *dc;  // in the row's first MCU
  int step;     // to the next MCU
  int part;
} mcu_block;

static mcu_block place_block(const croplet_pass *pass, int mcu_row, int block) {
  int p = 0;
  const croplet_scan_part *part = pass->scan->parts;
  for (; block >= part->h * part->v; part++, p++) block -= part->h * part->v;
  const croplet_component_blocks *component = &pass->components[part->component];
  size_t row = (size_t)mcu_row * (size_t)part->v + (size_t)(block / part->h);
  return (mcu_block){component->dc + row * component->dc_columns + block % part->h, part->h, p};
}

// `mcu_blocks` and `refines` are constants where that gives a loop of its own.
CROPLET_INLINE int read_mcus(bit_reader *in, const croplet_pass *pass, croplet_range mcus, int mcu_blocks,
                             bool refines) {
  const int columns = pass->scan->mcu_columns, low_bit = pass->scan->low_bit;
  unsigned predictors[CROPLET_MAX_COMPONENTS] = {0};
  for (int mcu = mcus.first; mcu < mcus.end;) {
    mcu_block blocks[CROPLET_MAX_MCU_BLOCKS];
    for (int b = 0; b < mcu_blocks; b++) blocks[b] = place_block(pass, mcu / columns, b);
    for (int column = mcu % columns; column < columns && mcu < mcus.end; column++, mcu++) {
      for (int b = 0; b < mcu_blocks; b++) {
        int part = mcu_blocks == 1 ? 0 : blocks[b].part;
        read_block(in, pass, part, refines, low_bit, &predictors[part], blocks[b].dc + column * blocks[b].step);
      }
      if (has_failed(in)) return mcu;
    }
  }
  return mcus.end;
}

static croplet_pass_result decode(const croplet_pass *pass, const uint8_t *bytes, size_t size, croplet_range mcus) {
  bit_reader in = start_reading(bytes, size);
  int mcu_blocks = pass->scan->mcu_blocks;
  int end_mcu = pass->scan->high_bit ? read_mcus(&in, pass, mcus, mcu_blocks, true)
                : mcu_blocks == 1    ? read_mcus(&in, pass, mcus, 1, false)
                                     : read_mcus(&in, pass, mcus, mcu_blocks, false);
  return (croplet_pass_result){end_mcu, in.bad_code};
}

const croplet_pass_kind CROPLET_THIS_ISA(croplet_dc_scan) = {prepare, decode};
