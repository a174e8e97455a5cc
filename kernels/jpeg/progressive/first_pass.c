// The first pass over a band of AC coefficients. Its blocks have few symbols each, so a branch at their ends would
// often be mispredicted. Instead every symbol takes the same steps, whether it is a value, sixteen zeros or the end of
// a band:
//
//                   (word >> shift) + bias       advance     place_mask   run_mask
//   a value         the value                    run + 1     63           0
//   sixteen zeros   0                            16          0            0
//   end of band     the further blocks it ends   64          0            all ones
//
// The shift leaves the code and the bits after it. The bias takes the code away again, modulo 2^16, and adds what makes
// those bits a negative value or a count of blocks. The place mask sends the last two kinds to coefficient 0, which is
// free because DC values are kept apart. `bits` is 0 for a symbol that the peek does not decide.
#include "jpeg/progressive/reading.h"

typedef croplet_first_pass_entry entry;

// For the symbol whose code leads `word`. A value's sign must be there too.
CROPLET_INLINE entry entry_of(uint64_t word, croplet_symbol read) {
  bool ends = croplet_ends_block(read.symbol);
  unsigned run = read.symbol >> 4, size = ends ? run : read.symbol & 15, bits = read.length + size;
  int code_above_value = (int)croplet_top_bits(word, read.length) << size, most = (1 << size) - 1;
  bool is_negative = !(word << read.length >> 63);
  int bias = ends ? most : is_negative ? -most : 0;
  return (entry){.bias = (uint16_t)(bias - code_above_value),
                 .shift = (uint8_t)(64 - bits),
                 .bits = (uint8_t)bits,
                 .advance = (uint8_t)(ends ? 64 : run + 1),
                 .place_mask = read.symbol & 15 ? 63 : 0,
                 .run_mask = ends ? UINT16_MAX : 0};
}

// Only codes that leave room for a sign get entries, a half for each sign.
static void prepare(croplet_pass *pass) {
  const croplet_huffman_code *code = pass->codes;
  entry *table = pass->table.first_pass, *to = table;
  for (unsigned index = 0; index < code->codes_up_to[CROPLET_PASS_PEEK - 1]; index++) {
    croplet_symbol read = {code->lengths[index], code->symbols[index]};
    for (int sign = 0; sign < 2; sign++) {
      entry found = entry_of((uint64_t)(to - table) << (64 - CROPLET_PASS_PEEK), read);
      to = fill_range(to, (size_t)1 << (CROPLET_PASS_PEEK - 1 - read.length), &found, sizeof found);
    }
  }
  fill_range(to, (size_t)(table + (1 << CROPLET_PASS_PEEK) - to), &(entry){0}, sizeof *to);
}

// False for a code in no table.
static __attribute__((noinline)) bool find_long_code(const croplet_huffman_code *code, uint64_t word, entry *found) {
  croplet_symbol read = croplet_read_symbol(code, word);
  if (read.length) *found = entry_of(word, read);
  return read.length;
}

// Returns how many blocks it read whole. That is fewer than the run has if the reader fails, and more if an end of band
// reaches past the run.
CROPLET_INLINE size_t read_blocks(bit_reader *from, const croplet_pass *pass, block_run run, bool is_kept,
                                  uint64_t *nonzero) {
  const size_t before_band = (size_t)pass->scan->first_k - 1, last_k = (size_t)pass->scan->last_k;
  const int low_bit = pass->scan->low_bit;
  bit_reader in = *from;
  entry for_long_code;
  size_t at = 0;
  for (size_t k = before_band; at < run.count;) {
    const entry *found = &pass->table.first_pass[next_peek(&in)];
    if (CROPLET_UNLIKELY(!found->bits)) {
      found = &for_long_code;
      if (!find_long_code(pass->codes, in.word, &for_long_code)) {
        refuse_code(&in);
        break;
      }
    }
    size_t number = (in.word >> found->shift) + found->bias, further_blocks = number & found->run_mask;
    k += found->advance;
    size_t place = CROPLET_MIN(k, 63) & found->place_mask;
    drop(&in, found->bits);
    if (CROPLET_UNLIKELY(has_failed(&in))) break;
    if (is_kept) run.blocks[at][place] = (int16_t)(number << low_bit);
    nonzero[at] |= UINT64_C(1) << place;
    at += further_blocks + (k >= last_k);
    k = __builtin_expect_with_probability(k >= last_k, 1, 0.5) ? before_band : k;
  }
  *from = in;
  return at;
}

static __attribute__((noinline)) size_t read_kept_blocks(bit_reader *in, const croplet_pass *pass, block_run run,
                                                         uint64_t *nonzero) {
  return read_blocks(in, pass, run, true, nonzero);
}

static __attribute__((noinline)) size_t pass_blocks(bit_reader *in, const croplet_pass *pass, block_run run,
                                                    uint64_t *nonzero) {
  return read_blocks(in, pass, run, false, nonzero);
}

static croplet_pass_result decode(const croplet_pass *pass, const uint8_t *bytes, size_t size, croplet_range mcus) {
  uint64_t *nonzero = pass->components[pass->scan->parts[0].component].nonzero;
  bit_reader in = start_reading(bytes, size);
  int mcu = mcus.first;
  while (mcu < mcus.end && !has_failed(&in)) {
    block_run run = next_run(pass, mcu, mcus.end);
    mcu += (int)(run.blocks ? read_kept_blocks : pass_blocks)(&in, pass, run, nonzero + mcu);
  }
  return (croplet_pass_result){CROPLET_MIN(mcu, mcus.end), in.bad_code};
}

const croplet_pass_kind CROPLET_THIS_ISA(croplet_first_pass) = {prepare, decode};
