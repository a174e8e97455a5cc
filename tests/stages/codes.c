#include "stages/codes.h"

#include "jpeg/sequential/tables.h"

enum { SPACE = 1 << CROPLET_MAX_CODE_BITS };

uint64_t random_word(void) {
  uint64_t word = 0;
  for (int i = 0; i < 3; i++) word = word << 24 | (uint64_t)pick(0, (1 << 24) - 1);
  return word;
}

// Gives `count` codes lengths from `shortest` to `longest`, or longer ones where the space runs out. The code of all
// ones stays unused, and a count must fit its byte.
static void pick_lengths(croplet_huffman_spec *code, int count, int shortest, int longest) {
  for (int left = count, room = SPACE - 1; left--;) {
    int length = pick(shortest, longest);
    while (SPACE >> length > room - left) length++;
    if (code->bytes[length - 1] == UINT8_MAX) length += length < CROPLET_MAX_CODE_BITS ? 1 : -1;
    room -= SPACE >> length;
    code->bytes[length - 1]++;
  }
  code->size = CROPLET_MAX_CODE_BITS + (size_t)count;
}

// Each code takes a part of the space that those before it have left.
static void pick_fitted_lengths(croplet_huffman_spec *code, int count) {
  int part = pick(2, 6);
  for (int left = count, room = SPACE - 1, length = 1; left--;) {
    while (length < CROPLET_MAX_CODE_BITS && SPACE >> length > (room - left) / CROPLET_MIN(part, left + 1)) length++;
    room -= SPACE >> length;
    code->bytes[length - 1]++;
  }
  code->size = CROPLET_MAX_CODE_BITS + (size_t)count;
}

// The symbols come in about the order of the standard code's, or in any order. A DC code of more than 16 repeats some.
static void pick_symbols(croplet_huffman_spec *code, bool is_dc, bool usual_order) {
  uint8_t *symbols = code->bytes + CROPLET_MAX_CODE_BITS;
  const croplet_huffman_spec *usual = is_dc ? &croplet_standard_dc[0] : &croplet_standard_ac[pick(0, 1)];
  int choices = usual_order ? symbol_count(usual) : 256;
  for (int i = 0; i < choices; i++)
    symbols[i] = usual_order ? usual->bytes[CROPLET_MAX_CODE_BITS + i] : (uint8_t)(is_dc ? i % 16 : i);
  for (int i = 0; i < choices; i++) {
    int other = pick(i, usual_order ? CROPLET_MIN(i + 3, choices - 1) : choices - 1);
    uint8_t symbol = symbols[other];
    symbols[other] = symbols[i];
    symbols[i] = symbol;
  }
}

static croplet_huffman_spec code_of_one(int length, int symbol) {
  croplet_huffman_spec code = {.size = CROPLET_MAX_CODE_BITS + 1};
  code.bytes[length - 1] = 1;
  code.bytes[CROPLET_MAX_CODE_BITS] = (uint8_t)symbol;
  return code;
}

static croplet_huffman_spec widest_code(void) {
  static const int lengths_and_sizes[][2] = {
      {CROPLET_MAX_CODE_BITS, 15},                                            // any careful step
      {CROPLET_MAX_PEEK, CROPLET_MAX_SKIP_BITS - CROPLET_MAX_PEEK},           // a scalar lane
      {CROPLET_MAX_PEEK - 1, CROPLET_MAX_VALUE_BITS - CROPLET_MAX_PEEK + 1},  // ac.c
      {1, 14},                                                                // a bit queue
  };
  const int *chosen = PICK_FROM(lengths_and_sizes);
  croplet_huffman_spec code = code_of_one(chosen[0], chosen[1]);
  // A narrower symbol among them brings the wide ones to every place in a load.
  if (one_in(2)) {
    code.bytes[CROPLET_MIN(chosen[0] + 1, CROPLET_MAX_CODE_BITS) - 1]++;
    code.bytes[code.size++] = (uint8_t)pick(1, chosen[1] - 2);
  }
  return code;
}

croplet_huffman_spec random_code(code_kind kind, bool is_dc) {
  if (kind == CODE_STANDARD) return (is_dc ? croplet_standard_dc : croplet_standard_ac)[pick(0, 1)];
  if (kind == CODE_SHORTEST) return code_of_one(1, 0);
  if (kind == CODE_WIDEST) return widest_code();
  croplet_huffman_spec code = {0};
  int shortest = kind == CODE_ALL_LONG ? CROPLET_MAX_PEEK + 1 : 1 + pick_size(CROPLET_MAX_CODE_BITS - 1);
  int count = kind == CODE_ONE_SYMBOL ? 1 : kind == CODE_256_SYMBOLS ? 256 : 2 + pick_size(is_dc ? 14 : 253);
  if (kind == CODE_FITTED)
    pick_fitted_lengths(&code, is_dc ? pick(6, 12) : pick(20, 162));
  else
    pick_lengths(&code, count, shortest, pick(shortest, CROPLET_MAX_CODE_BITS));
  pick_symbols(&code, is_dc, kind == CODE_FITTED);
  CHECK(croplet_huffman_spec_is_valid(&code, is_dc), "a code of kind %d", kind);
  return code;
}

// T.81 figures F.16 and F.12.
plain_symbol read_plain_symbol(const croplet_huffman_spec *code, uint64_t word) {
  for (int length = 1, first = 0, index = 0; length <= CROPLET_MAX_CODE_BITS; length++) {
    int count = code->bytes[length - 1], place = (int)(word >> (64 - length)) - first;
    if (place < count) {
      int symbol = code->bytes[CROPLET_MAX_CODE_BITS + index + place], run = symbol / 16, size = symbol % 16;
      int value = size ? (int)(word << length >> (64 - size)) : 0;
      if (size && value < 1 << (size - 1)) value += 1 - (1 << size);
      return (plain_symbol){length, run, size, length + size, value, !size && run < 15};
    }
    index += count;
    first = 2 * (first + count);
  }
  return (plain_symbol){0};
}

uint64_t word_with_symbol(const croplet_huffman_spec *code, int index) {
  int length = 1, first = 0;
  for (; index >= code->bytes[length - 1]; length++) {
    index -= code->bytes[length - 1];
    first = 2 * (first + code->bytes[length - 1]);
  }
  return (uint64_t)(first + index) << (64 - length) | random_word() >> length;
}
