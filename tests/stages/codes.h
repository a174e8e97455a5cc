// Random valid Huffman codes, and T.81's own way of reading them, a bit at a time.
#ifndef CROPLET_TESTS_STAGES_CODES_H
#define CROPLET_TESTS_STAGES_CODES_H

#include "jpeg/parse/huffman.h"
#include "stages/harness.h"

typedef enum {
  CODE_STANDARD,
  CODE_FITTED,      // like an encoder's own: nearly full, with the short codes for short runs and small values
  CODE_SCATTERED,   // any symbols at any lengths, which leaves many bad codes
  CODE_ONE_SYMBOL,  // of any length
  CODE_ALL_LONG,    // none fits a peek
  CODE_256_SYMBOLS,
  CODE_SHORTEST,  // blocks of two bits, so the most ends
  CODE_WIDEST,    // the most bits that one step of some stage takes, so the furthest reads
  CODE_KINDS
} code_kind;

croplet_huffman_spec random_code(code_kind kind, bool is_dc);

static inline int symbol_count(const croplet_huffman_spec *code) { return (int)code->size - CROPLET_MAX_CODE_BITS; }

typedef struct {
  int length;  // of the code; 0 if it is in no table
  int run, size;
  int bits;  // of the code and the value together
  int value;
  bool ends_block;  // were it an AC symbol
} plain_symbol;

// The symbol at the top of `word`.
plain_symbol read_plain_symbol(const croplet_huffman_spec *code, uint64_t word);

// The code of the symbol at `index`, at the top of a word of otherwise random bits.
uint64_t word_with_symbol(const croplet_huffman_spec *code, int index);

uint64_t random_word(void);

#endif
