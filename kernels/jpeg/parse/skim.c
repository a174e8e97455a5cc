#include "jpeg/parse/skim.h"

enum { CHUNK_BYTES = 256 };

typedef struct {
  croplet_isa isa;
  const uint8_t *at, *end;  // unstuffed bytes that are not yet in `word`
  croplet_stuffed_reader rest;
  bool crosses_markers;
  uint64_t word;  // left-justified
  unsigned count;
  uint8_t chunk[CHUNK_BYTES + CROPLET_UNSTUFF_OVERWRITE];
} bit_reader;

// False at the end of the data.
static bool unstuff_chunk(bit_reader *in) {
  size_t size = 0;
  while (!size) {
    if (in->rest.stopped && (!in->crosses_markers || in->rest.marker == CROPLET_NO_MARKER)) return false;
    in->rest.stopped = false;
    size = CROPLET_SELECT(in->isa, croplet_unstuff)(&in->rest, in->chunk, CHUNK_BYTES);
  }
  in->at = in->chunk;
  in->end = in->chunk + size;
  return true;
}

// Afterwards `word` holds the longest symbol with its value, or all the bits that are left.
static void refill(bit_reader *in) {
  for (; in->count <= 56 && (in->at < in->end || unstuff_chunk(in)); in->count += 8)
    in->word |= (uint64_t)*in->at++ << (56 - in->count);
}

static void drop(bit_reader *in, unsigned bits) {
  in->word <<= bits;
  in->count -= bits;
  refill(in);
}

static bool is_at_padding(const bit_reader *in) { return !croplet_top_bits(~in->word, in->count % 8); }

static void drop_padding(bit_reader *in) { drop(in, in->count % 8); }

typedef struct {
  const croplet_scan *scan;
  croplet_huffman_code dc[CROPLET_MAX_COMPONENTS], ac[CROPLET_MAX_COMPONENTS];  // for each part of the scan
} scan_codes;

static void derive_codes(const croplet_jpeg_header *header, scan_codes *codes) {
  const croplet_scan *scan = codes->scan = &header->scan;
  for (int p = 0; p < scan->part_count; p++) {
    croplet_derive_huffman_code(&header->dc_tables[scan->parts[p].dc_slot], &codes->dc[p]);
    croplet_derive_huffman_code(&header->ac_tables[scan->parts[p].ac_slot], &codes->ac[p]);
  }
}

// These three are false for a code in no table, or if the data ends first.
static bool skip_symbol(bit_reader *in, const croplet_huffman_code *code, unsigned *symbol) {
  croplet_symbol read = croplet_read_symbol(code, in->word);
  unsigned bits = read.length + (read.symbol & 15);
  if (!read.length || bits > in->count) return false;
  drop(in, bits);
  *symbol = read.symbol;
  return true;
}

static bool skip_block(bit_reader *in, const scan_codes *codes, int part) {
  unsigned symbol;
  if (!skip_symbol(in, &codes->dc[part], &symbol)) return false;
  for (unsigned k = 1; k < 64; k += (symbol >> 4) + 1) {
    if (!skip_symbol(in, &codes->ac[part], &symbol)) return false;
    if (croplet_ends_block(symbol)) break;
  }
  return true;
}

static bool skip_mcus(bit_reader *in, const scan_codes *codes, int count) {
  const croplet_scan *scan = codes->scan;
  for (; count > 0; count--)
    for (int p = 0; p < scan->part_count; p++)
      for (int block = 0; block < scan->parts[p].h * scan->parts[p].v; block++)
        if (!skip_block(in, codes, p)) return false;
  return true;
}

bool croplet_holds_intervals(const croplet_jpeg_header *header, croplet_isa isa, const uint8_t *from, const uint8_t *to,
                             int count) {
  scan_codes codes;
  derive_codes(header, &codes);
  bit_reader in = {.isa = isa, .at = from, .end = from, .rest = {.at = from, .end = to}, .crosses_markers = true};
  for (refill(&in); count > 0; count--) {
    // Without the check of the padding, a decode that a lost piece put out of step would often fall back into it.
    if (!skip_mcus(&in, &codes, header->scan.restart_interval) || !is_at_padding(&in)) return false;
    drop_padding(&in);
  }
  return !in.count;
}

// Whether at least `least` whole bytes are left, and not all alike. It reads from a copy.
static bool has_varied_bytes(bit_reader in, size_t least) {
  drop_padding(&in);
  uint64_t first = in.word >> 56;
  bool varied = false;
  for (size_t seen = 1; in.count; seen++, drop(&in, 8)) {
    varied |= in.word >> 56 != first;
    if (varied && seen >= least) return true;
  }
  return false;
}

// Whether the bits that are left are padding and then the intervals from MCU `next` on, which have only lost their
// markers. It reads from a copy.
static bool holds_next_intervals(bit_reader in, const scan_codes *codes, int next) {
  const croplet_scan *scan = codes->scan;
  int mcus_left = scan->mcu_rows * scan->mcu_columns - next;
  for (; in.count >= 8 && mcus_left > 0 && is_at_padding(&in); mcus_left -= scan->restart_interval) {
    drop_padding(&in);
    if (!skip_mcus(&in, codes, CROPLET_MIN(mcus_left, scan->restart_interval))) return false;
  }
  return in.count < 8;
}

bool croplet_has_surplus(const croplet_jpeg_header *header, croplet_isa isa, const croplet_tail *tail) {
  scan_codes codes;
  derive_codes(header, &codes);
  bit_reader in = {.isa = isa, .at = tail->bytes + tail->bit / 8, .end = tail->bytes + tail->size, .rest = tail->rest};
  refill(&in);
  drop(&in, tail->bit % 8);
  if (!skip_mcus(&in, &codes, croplet_length(tail->mcus))) return false;
  if (!has_varied_bytes(in, croplet_min_surplus(&header->scan, tail->mcus.end))) return false;
  if (holds_next_intervals(in, &codes, tail->mcus.end)) return false;
  int64_t surplus = 0;
  for (; in.count >= 8 || !is_at_padding(&in); surplus++)
    if (!skip_mcus(&in, &codes, 1)) return false;
  return surplus % header->scan.mcu_columns != 0;
}
