#include "jpeg/sequential/ac.h"

void croplet_decode_ac_carefully(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                 int count, croplet_block_group *groups) {
  for (int i = 0; i < count; i++) {
    size_t bit = starts[i];
    for (unsigned k = 1; k < 64; k++) {
      uint64_t word = croplet_peek_bits(bytes, bit);
      croplet_symbol read = croplet_read_symbol(&tables->ac, word);
      if (croplet_ends_block(read.symbol)) break;
      unsigned size = read.symbol & 15;
      k += read.symbol >> 4;
      bit += read.length + size;
      if (size)
        groups[i / CROPLET_GROUP_BLOCKS].rows[CROPLET_MIN(k, 63)][i % CROPLET_GROUP_BLOCKS] =
            (int16_t)croplet_read_value(word << read.length, size);
    }
  }
}
