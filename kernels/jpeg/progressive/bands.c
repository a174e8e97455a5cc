#include "jpeg/progressive/bands.h"

static void prepare_code(croplet_band_code *code, const croplet_huffman_spec *spec) {
  croplet_derive_huffman_code(spec, &code->code);
  size_t at = 0;
  for (unsigned index = 0; index < code->code.codes_up_to[CROPLET_BAND_PEEK]; index++) {
    uint8_t length = code->code.lengths[index], symbol = code->code.symbols[index];
    for (size_t end = at + ((size_t)1 << (CROPLET_BAND_PEEK - length)); at < end; at++) {
      code->quick[at].length = length;
      code->quick[at].symbol = symbol;
    }
  }
  memset(code->quick + at, 0, sizeof code->quick - at * sizeof *code->quick);
}

void CROPLET_THIS_ISA(croplet_prepare_bands)(croplet_bands *bands, const croplet_jpeg_header *header) {
  const croplet_scan *scan = bands->scan = &header->scan;
  bands->progressive = header->frame.progressive;
  for (int p = 0; p < scan->part_count; p++) {
    if (croplet_scan_uses_dc_table(scan)) prepare_code(&bands->dc[p], &header->dc_tables[scan->parts[p].dc_slot]);
    if (croplet_scan_uses_ac_table(scan)) prepare_code(&bands->ac[p], &header->ac_tables[scan->parts[p].ac_slot]);
  }
}

// The next look-up takes its index from `ahead`, which is ready several cycles before `word` has been loaded.
typedef struct {
  const uint8_t *bytes;
  size_t bit, end;
  uint64_t word, ahead;
  bool bad_code;
} reader;

CROPLET_INLINE void jump(reader *in, size_t bits) {
  in->ahead = in->word = croplet_peek_bits(in->bytes, in->bit += bits);
}

// At most 57 - CROPLET_BAND_PEEK bits.
CROPLET_INLINE void drop(reader *in, unsigned bits) {
  in->ahead = in->word << bits;
  in->word = croplet_peek_bits(in->bytes, in->bit += bits);
}

CROPLET_INLINE bool has_failed(const reader *in) { return in->bad_code || in->bit > in->end; }

// After the data's end no code is to blame, but the lack of data.
CROPLET_INLINE croplet_symbol refuse_code(reader *in) {
  in->bad_code |= in->bit < in->end;
  return (croplet_symbol){1, 0};
}

// Drops nothing. A bad code reads as an end of block.
CROPLET_INLINE croplet_symbol next_symbol(reader *in, const croplet_band_code *code) {
  size_t index = in->ahead >> (64 - CROPLET_BAND_PEEK);
  croplet_symbol read = {code->quick[index].length, code->quick[index].symbol};
  if (CROPLET_UNLIKELY(!read.length)) {
    read = croplet_read_symbol(&code->code, in->word);
    if (!read.length) read = refuse_code(in);
  }
  return read;
}

CROPLET_INLINE int take_value(reader *in, croplet_symbol read) {
  int value = croplet_read_value(in->word << read.length, read.symbol & 15);
  drop(in, read.length + (read.symbol & 15));
  return value;
}

// How many blocks an end-of-band symbol ends, this one included.
CROPLET_INLINE int take_band_ends(reader *in, croplet_symbol read, bool progressive) {
  unsigned bits = progressive ? read.symbol >> 4 : 0;
  int count = (1 << bits) + (int)croplet_top_bits(in->word << read.length, bits);
  drop(in, read.length + bits);
  return count;
}

CROPLET_INLINE int16_t shifted(int value, int low_bit) { return (int16_t)((unsigned)value << low_bit); }

// Returns how many blocks this ends.
CROPLET_INLINE int read_ac(reader *in, const croplet_band_code *code, const croplet_scan *scan, bool progressive,
                           int16_t *block, uint64_t *nonzero) {
  const unsigned last_k = (unsigned)scan->last_k;
  const int low_bit = scan->low_bit;
  for (unsigned k = (unsigned)CROPLET_MAX(scan->first_k, 1); k <= last_k; k++) {
    croplet_symbol read = next_symbol(in, code);
    k += read.symbol >> 4;
    if (read.symbol & 15) {
      int value = take_value(in, read);
      if (block) block[croplet_natural_order[k]] = shifted(value, low_bit);
      *nonzero |= UINT64_C(1) << CROPLET_MIN(k, 63);
    } else if (read.symbol == CROPLET_SIXTEEN_ZEROS) {
      drop(in, read.length);
    } else {
      return take_band_ends(in, read, progressive);
    }
  }
  return 1;
}

// NULL if it is not kept.
CROPLET_INLINE int16_t *block_at(const croplet_component_blocks *component, int row, int column) {
  croplet_rect held = component->held;
  bool kept =
      row >= held.rows.first && row < held.rows.end && column >= held.columns.first && column < held.columns.end;
  return kept ? component->blocks[croplet_block_index(component, row, column)] : NULL;
}

typedef struct {
  int number, row, column, columns;
} mcu_cursor;

CROPLET_INLINE void advance(mcu_cursor *mcu, int count) {
  mcu->number += count;
  if ((mcu->column += count) < mcu->columns) return;
  mcu->row += mcu->column / mcu->columns;
  mcu->column %= mcu->columns;
}

CROPLET_INLINE void read_block_from_dc(reader *in, const croplet_bands *bands, int part, int16_t *block, uint16_t *dc) {
  const croplet_scan *scan = bands->scan;
  if (scan->high_bit) {
    if (block) block[0] = (int16_t)(block[0] | (int)(in->word >> 63) << scan->low_bit);
    drop(in, 1);
    return;
  }
  *dc = (uint16_t)(*dc + take_value(in, next_symbol(in, &bands->dc[part])));
  if (block) block[0] = shifted(*dc, scan->low_bit);
  if (!bands->progressive) read_ac(in, &bands->ac[part], scan, false, block, &(uint64_t){0});
}

// A progressive DC scan, first or refining, or a sequential scan.
CROPLET_INLINE void read_dc_scan(reader *in, const croplet_bands *bands, mcu_cursor *mcu, int end_mcu) {
  const croplet_scan *scan = bands->scan;
  uint16_t dc[CROPLET_MAX_COMPONENTS] = {0};
  for (; mcu->number < end_mcu; advance(mcu, 1)) {
    for (int p = 0; p < scan->part_count; p++) {
      const croplet_scan_part *part = &scan->parts[p];
      for (int row = mcu->row * part->v; row < (mcu->row + 1) * part->v; row++)
        for (int column = mcu->column * part->h; column < (mcu->column + 1) * part->h; column++)
          read_block_from_dc(in, bands, p, block_at(&bands->components[part->component], row, column), &dc[p]);
    }
    if (has_failed(in)) return;
  }
}

CROPLET_INLINE void read_first_ac_scan(reader *in, const croplet_bands *bands, mcu_cursor *mcu, int end_mcu) {
  int c = bands->scan->parts[0].component;
  while (mcu->number < end_mcu) {
    int16_t *block = block_at(&bands->components[c], mcu->row, mcu->column);
    uint64_t nonzero = 0;
    int ended = block ? read_ac(in, bands->ac, bands->scan, true, block, &nonzero)
                      : read_ac(in, bands->ac, bands->scan, true, NULL, &nonzero);
    if (has_failed(in)) return;
    bands->nonzero[c][mcu->number] |= nonzero;
    advance(mcu, CROPLET_MIN(ended, end_mcu - mcu->number));
  }
}

// One bit for each coefficient in `passed`, after `skipped` other bits, appended to *corrections.
CROPLET_INLINE void take_corrections(reader *in, unsigned skipped, uint64_t passed, uint64_t *corrections) {
  enum { AT_ONCE = 57 - CROPLET_BAND_PEEK - CROPLET_MAX_CODE_BITS - 1 };
  unsigned count = (unsigned)__builtin_popcountll(passed);
  for (; CROPLET_UNLIKELY(count > AT_ONCE); count -= AT_ONCE, skipped = 0) {
    *corrections = *corrections << AT_ONCE | croplet_top_bits(in->word << skipped, AT_ONCE);
    drop(in, skipped + AT_ONCE);
  }
  *corrections = *corrections << count | croplet_top_bits(in->word << skipped, count);
  drop(in, skipped + count);
}

// The last correction belongs to the highest coefficient. One that is set moves its coefficient away from zero.
CROPLET_INLINE void apply_corrections(int16_t *block, uint64_t corrected, uint64_t corrections, int step) {
  for (int left = __builtin_popcountll(corrected); corrected; corrected &= corrected - 1) {
    int16_t *value = &block[croplet_natural_order[__builtin_ctzll(corrected)]];
    int change = -(int)(corrections >> --left & 1) & step & ~*value, sign = *value >> 15;
    *value = (int16_t)(*value + ((change ^ sign) - sign));
  }
}

// Runs are short and hard to predict, so the first few steps take no branch.
CROPLET_INLINE uint64_t drop_lowest_bits(uint64_t bits, unsigned count) {
  for (; CROPLET_UNLIKELY(count > 3); count--) bits &= bits - 1;
  bits &= bits - (count > 0);
  bits &= bits - (count > 1);
  return bits & (bits - (count > 2));
}

// Takes and returns how many blocks are left in an end-of-band run, which pass on corrections only.
CROPLET_INLINE int refine_block(reader *in, const croplet_bands *bands, uint64_t band, int ended, int16_t *block,
                                uint64_t *nonzero) {
  const int step = 1 << bands->scan->low_bit;
  const uint64_t known = *nonzero & band, after_band = UINT64_C(1) << CROPLET_MIN(bands->scan->last_k + 1, 63);
  uint64_t zeros = band & ~known, waiting = known, added = 0, corrections = 0;
  while (!ended && (zeros | waiting)) {
    croplet_symbol read = next_symbol(in, bands->ac);
    unsigned is_new = read.symbol & 15;
    if (CROPLET_UNLIKELY(is_new != 1)) {
      if (is_new) read = refuse_code(in);
      if (read.symbol != CROPLET_SIXTEEN_ZEROS) {
        ended = take_band_ends(in, read, true);
        break;
      }
    }
    zeros = drop_lowest_bits(zeros, read.symbol >> 4);
    uint64_t before = ~zeros & (zeros - 1), target = zeros ? before + 1 : after_band;
    if (is_new) added |= target;
    if (block && is_new)
      block[croplet_natural_order[__builtin_ctzll(target)]] =
          (int16_t)((int)(in->word << read.length >> 63) * 2 * step - step);
    take_corrections(in, read.length + is_new, waiting & before, &corrections);
    waiting &= ~before;
    zeros &= zeros - 1;
  }
  take_corrections(in, 0, waiting, &corrections);
  if (block) apply_corrections(block, known, corrections, step);
  *nonzero |= added;
  return ended - (ended > 0);
}

CROPLET_INLINE void read_refining_ac_scan(reader *in, const croplet_bands *bands, mcu_cursor *mcu, int end_mcu) {
  const croplet_scan *scan = bands->scan;
  const uint64_t band = (UINT64_MAX << scan->first_k) & (UINT64_MAX >> (63 - scan->last_k));
  int c = scan->parts[0].component;
  for (int ended = 0; mcu->number < end_mcu; advance(mcu, 1)) {
    uint64_t *nonzero = &bands->nonzero[c][mcu->number];
    int16_t *block = block_at(&bands->components[c], mcu->row, mcu->column);
    if (block) {
      ended = refine_block(in, bands, band, ended, block, nonzero);
    } else if (ended) {
      jump(in, (size_t)__builtin_popcountll(*nonzero & band));
      ended--;
    } else {
      ended = refine_block(in, bands, band, 0, NULL, nonzero);
    }
    if (has_failed(in)) return;
  }
}

croplet_band_result CROPLET_THIS_ISA(croplet_decode_band)(const croplet_bands *bands, const uint8_t *bytes, size_t size,
                                                          croplet_range mcus) {
  const croplet_scan *scan = bands->scan;
  reader in = {.bytes = bytes, .end = size * 8};
  mcu_cursor mcu = {.columns = scan->mcu_columns};
  jump(&in, 0);
  advance(&mcu, mcus.first);
  if (!scan->first_k)
    read_dc_scan(&in, bands, &mcu, mcus.end);
  else if (!scan->high_bit)
    read_first_ac_scan(&in, bands, &mcu, mcus.end);
  else
    read_refining_ac_scan(&in, bands, &mcu, mcus.end);
  return (croplet_band_result){mcu.number, in.bad_code};
}
