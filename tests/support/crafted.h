// Grey files written bit by bit, for streams that no encoder produces. Every symbol is its own 8-bit code, and every
// quantiser is 1 unless it is set.
#ifndef CROPLET_TESTS_CRAFTED_H
#define CROPLET_TESTS_CRAFTED_H

#include "support/jpeg_files.h"

typedef struct {
  jpeg_file file;
  uint64_t pending;
  int pending_bits;
} crafted_file;

// Everything up to the scan's data, with room for `data_bytes` of it.
crafted_file start_crafting(int height, int width, size_t data_bytes);

// In zigzag order.
void set_quantizers(crafted_file *crafted, const uint8_t quantizers[64]);

void put_dc(crafted_file *crafted, int difference);
void put_ac(crafted_file *crafted, int run, int value);  // (0, 0) ends the block
jpeg_file finish_crafting(crafted_file *crafted);

// Every symbol, DC or AC, is the same code and a random bit, so nothing shows a guessing lane where blocks start.
jpeg_file craft_out_of_step(int height, int width);

// Rewrites the frame header of a file from here or from encode_jpeg.
void claim_size(jpeg_file file, int height, int width);

#endif
