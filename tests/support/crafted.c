#include "support/crafted.h"

#include <stdlib.h>
#include <string.h>

#include "support/random.h"

enum { CODE_BITS = 8 };

static void put_bytes(jpeg_file *file, const char *bytes, size_t size) {
  memcpy(file->bytes + file->size, bytes, size);
  file->size += size;
}

static void put_table(jpeg_file *file, int id, int count) {
  char head[5 + 16] = {'\xFF', '\xC4', (char)((19 + count) >> 8), (char)(19 + count), (char)id};
  head[4 + CODE_BITS] = (char)count;
  put_bytes(file, head, sizeof head);
  for (int symbol = 0; symbol < count; symbol++) file->bytes[file->size++] = (uint8_t)symbol;
}

void claim_size(jpeg_file file, int height, int width) {
  static const int frame_markers[] = {0xC0, 0xC1, 0xC2, 0xC9, 0xCA};
  size_t frame = file.size;
  for (size_t i = 0; i < sizeof frame_markers / sizeof *frame_markers && frame == file.size; i++)
    frame = find_marker(file, frame_markers[i], 0);
  memcpy(file.bytes + frame + 5, (uint8_t[]){height >> 8, height, width >> 8, width}, 4);
}

crafted_file start_crafting(int height, int width, size_t data_bytes) {
  jpeg_file file = {malloc(1024 + 2 * data_bytes), 0};
  put_bytes(&file, "\xFF\xD8\xFF\xDB\x00\x43\x00", 7);
  for (int k = 0; k < 64; k++) put_bytes(&file, "\x01", 1);
  put_bytes(&file, "\xFF\xC0\x00\x0B\x08????\x01\x01\x11\x00", 13);
  claim_size(file, height, width);
  put_table(&file, 0x00, 16);
  put_table(&file, 0x10, 255);
  put_bytes(&file, "\xFF\xDA\x00\x08\x01\x01\x00\x00\x3F\x00", 10);
  return (crafted_file){.file = file};
}

void set_quantizers(crafted_file *crafted, const uint8_t quantizers[64]) {
  memcpy(crafted->file.bytes + find_marker(crafted->file, 0xDB, 0) + 5, quantizers, 64);
}

static void put_bits(crafted_file *crafted, unsigned bits, int count) {
  crafted->pending = crafted->pending << count | (bits & ((1U << count) - 1));
  for (crafted->pending_bits += count; crafted->pending_bits >= 8;) {
    char stuffed[2] = {(char)(crafted->pending >> (crafted->pending_bits -= 8)), 0};
    put_bytes(&crafted->file, stuffed, stuffed[0] == '\xFF' ? 2 : 1);
  }
}

void put_ac(crafted_file *crafted, int run, int value) {
  int size = value ? 32 - __builtin_clz((unsigned)abs(value)) : 0;
  put_bits(crafted, (unsigned)(run << 4 | size), CODE_BITS);
  put_bits(crafted, (unsigned)(value < 0 ? value - 1 : value), size);
}

void put_dc(crafted_file *crafted, int difference) { put_ac(crafted, 0, difference); }

jpeg_file finish_crafting(crafted_file *crafted) {
  put_bits(crafted, 0xFF, -crafted->pending_bits & 7);
  put_bytes(&crafted->file, "\xFF\xD9", 2);
  return crafted->file;
}

jpeg_file craft_out_of_step(int height, int width) {
  size_t symbols = (size_t)height * (size_t)width;
  uint64_t random = 1;
  crafted_file crafted = start_crafting(height, width, symbols * (CODE_BITS + 1) / 8);
  for (size_t i = 0; i < symbols; i++) put_ac(&crafted, 0, 2 * random_between(&random, 0, 1) - 1);
  return finish_crafting(&crafted);
}
