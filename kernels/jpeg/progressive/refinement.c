// A refinement adds one bit to a band of AC coefficients (T.81 G.1.2.3). A coefficient that is *known*, or not zero
// already, gets a *correction* bit. A symbol skips a run of the other ones, and makes the next of them 1 or -1:
//
//   coefficient    1   2   3   4   5
//   so far         6   0   0  -2   0        the symbol for a run of 2, the sign of coefficient 5,
//   afterwards     7   0   0  -2   1        and then the corrections that it passed: 1 and 0
//
// So where the next symbol starts depends only on which coefficients are known. That is one 64-bit mask for each block,
// and it is all that is kept of the AC coefficients outside the window.
#include "jpeg/progressive/reading.h"
#include "simd/bits.h"

// An entry is for a symbol that brings a new coefficient. `bits` covers its code and sign, and `zeros_kept` is all ones
// shifted left by the run. For the end of a band `zeros_kept` is 0, `bits` is the code's length, and `run` says how
// many bits count the blocks that it ends. `bits` is 0 for anything else.
typedef croplet_refinement_entry entry;

static void prepare(croplet_pass *pass) {
  const croplet_huffman_code *code = pass->codes;
  entry *table = pass->table.refinement, *to = table;
  for (unsigned index = 0; index < code->codes_up_to[CROPLET_PASS_PEEK]; index++) {
    uint8_t length = code->lengths[index], symbol = code->symbols[index], run = symbol >> 4;
    entry found = (symbol & 15) == 1           ? (entry){(int16_t) - (1 << run), run, length + 1}
                  : croplet_ends_block(symbol) ? (entry){0, run, length}
                                               : (entry){0};
    to = fill_range(to, (size_t)1 << (CROPLET_PASS_PEEK - length), &found, sizeof found);
  }
  fill_range(to, (size_t)(table + (1 << CROPLET_PASS_PEEK) - to), &(entry){0}, sizeof *to);
}

// What a scan does to one block. Reading notes these for many blocks, and they are applied afterwards, which leaves the
// registers to the loop that reads symbols.
typedef struct {
  size_t block;  // within the run
  uint64_t known;
  uint64_t corrections;      // one for each known coefficient; the last one read is the lowest bit
  uint64_t added, positive;  // the new coefficients, and those of them that are 1
} change;

enum { CHANGES_AT_ONCE = 64 };

// One block while it is read.
typedef struct {
  bit_reader in;
  uint64_t zeros;  // of the band, after `place`
  size_t place;    // the last coefficient that a symbol reached
  change change;
} block_reader;

// The corrections that one drop can take after any symbol.
enum { CORRECTIONS_AT_ONCE = MAX_DROP - CROPLET_MAX_SYMBOL_BITS };

CROPLET_INLINE void append_corrections(block_reader *self, size_t skipped, size_t count) {
  self->change.corrections =
      self->change.corrections << count | croplet_top_bits(self->in.word << skipped, (unsigned)count);
}

// Drops a symbol of `skipped` bits, and takes the corrections of the known coefficients that are after `place` and
// among `passed`.
CROPLET_INLINE void take_corrections(block_reader *self, size_t skipped, uint64_t passed) {
  size_t count = (size_t)__builtin_popcountll(self->change.known & ~UINT64_C(1) << self->place & passed);
  for (; CROPLET_UNLIKELY(skipped + count > MAX_DROP); count -= CORRECTIONS_AT_ONCE, skipped = 0) {
    append_corrections(self, skipped, CORRECTIONS_AT_ONCE);
    drop(&self->in, skipped + CORRECTIONS_AT_ONCE);
  }
  append_corrections(self, skipped, count);
  drop(&self->in, skipped + count);
}

// `added` is the coefficient's bit. The sign is the last of the symbol's `bits`.
CROPLET_INLINE void add_coefficient(block_reader *self, uint64_t added, size_t bits) {
  self->change.added |= added;
  self->change.positive |= added & (uint64_t)((int64_t)(self->in.word << (bits - 1)) >> 63);
}

// `zeros` without as many of its lowest bits as the run skips. It is 0 for an entry that is not a new coefficient's.
CROPLET_INLINE uint64_t skip_zeros(uint64_t zeros, const entry *found, bool has_pdep) {
  if (has_pdep) return croplet_pdep((uint64_t)(int64_t)found->zeros_kept, zeros);
  // Runs are short and hard to predict, so the first few steps take no branch.
  for (unsigned run = found->run; CROPLET_UNLIKELY(run > 3); run--) zeros &= zeros - 1;
  for (unsigned step = 0; step < 3; step++) zeros &= zeros - (found->run > step);
  return found->zeros_kept ? zeros : 0;
}

// Returns how many blocks an end of band ends, this one included.
CROPLET_INLINE size_t end_band(block_reader *self, size_t length, unsigned run) {
  size_t ended = ((size_t)1 << run) + croplet_top_bits(self->in.word << length, run);
  take_corrections(self, length + run, UINT64_MAX);
  return ended;
}

// Any symbol at all. Returns how many blocks it ends, or 0. As in libjpeg-turbo, a run that finds too few zeros puts
// its coefficient just after the band.
static __attribute__((noinline)) size_t read_rare_symbol(block_reader *self, const croplet_pass *pass) {
  croplet_symbol read = croplet_read_symbol(pass->codes, self->in.word);
  size_t is_new = read.symbol & 15;
  if (!read.length || is_new > 1) {
    refuse_code(&self->in);
    return 1;
  }
  if (croplet_ends_block(read.symbol)) return end_band(self, read.length, read.symbol >> 4);
  for (unsigned run = read.symbol >> 4; run; run--) self->zeros &= self->zeros - 1;
  size_t place = (size_t)(self->zeros ? __builtin_ctzll(self->zeros) : CROPLET_MIN(pass->scan->last_k + 1, 63));
  if (is_new) add_coefficient(self, UINT64_C(1) << place, read.length + 1);
  take_corrections(self, read.length + is_new, ~self->zeros & (self->zeros - 1));
  self->place = place;
  self->zeros &= self->zeros - 1;
  return 0;
}

// Reads a block that no end of band covers yet, and returns how many blocks its symbols end.
CROPLET_INLINE size_t read_symbols(block_reader *self, const croplet_pass *pass, size_t last_k, bool has_pdep) {
  do {
    const entry *found = &pass->table.refinement[next_peek(&self->in)];
    size_t bits = found->bits;
    if (!found->zeros_kept && bits) return end_band(self, bits, found->run);
    // Whatever lies between the last place and the new one, and is not in the run, is known and has a correction. So
    // all the bits are bits + (place - self->place - 1 - run). The new place is the last term to be ready, so the
    // others are summed before it.
    size_t other_terms = bits - found->run - self->place - 1;
    CROPLET_FORGET(other_terms);
    uint64_t zeros = skip_zeros(self->zeros, found, has_pdep);
    if (!CROPLET_UNLIKELY(!zeros)) {
      size_t place = (size_t)__builtin_ctzll(zeros), all_bits = place + other_terms;
      if (!CROPLET_UNLIKELY(all_bits > MAX_DROP)) {
        add_coefficient(self, zeros & -zeros, bits);
        append_corrections(self, bits, all_bits - bits);
        drop(&self->in, all_bits);
        self->place = place;
        self->zeros = zeros & (zeros - 1);
        continue;
      }
    }
    block_reader copy = *self;  // so that the reader itself can stay in registers
    size_t ended = read_rare_symbol(&copy, pass);
    *self = copy;
    if (ended) return ended;
  } while (self->place < last_k);
  return 1;
}

// The mask of the coefficients whose correction is 1.
CROPLET_INLINE uint64_t find_corrected(const change *self, bool has_pdep) {
  uint64_t first_on_top = self->corrections << (-__builtin_popcountll(self->known) & 63), corrected = 0;
  if (has_pdep) return croplet_pdep(croplet_reverse_bits(first_on_top), self->known);
  for (uint64_t known = self->known; first_on_top; known &= known - 1, first_on_top <<= 1)
    corrected |= known & -known & -(first_on_top >> 63);
  return corrected;
}

// `step` is the bit that the scan adds. A correction moves its coefficient that far from zero, unless a faulty file has
// set the bit already. Only in a faulty file can a new coefficient land on a known one, which it then replaces.
CROPLET_INLINE void apply_change(const change *self, int16_t *block, int step, bool has_pdep) {
  uint64_t corrected = find_corrected(self, has_pdep);
  CROPLET_UNROLL
  for (int first = 0; first < 64; first += VEC_I16) {
    if (VEC_I16 < 32 && first == 32 && !((corrected | self->added) >> 32)) return;
    vi16 values = (vi16)vec_load(block + first), sign = values >> 15;
    vi16 away = (vi16)((vu16)values + (vu16)(((~values & (int16_t)step) ^ sign) - sign));
    vi16 added = vec_choose_by_bits(self->positive >> first, vec_splat_i16(step), vec_splat_i16(-step));
    values = vec_choose_by_bits(corrected >> first, away, values);
    vec_store(block + first, (vu8)vec_choose_by_bits(self->added >> first, added, values));
  }
}

// A scan as far as it has been read.
typedef struct {
  const croplet_pass *pass;
  bit_reader in;
  size_t ended;  // the blocks that an end of band has yet to cover, which have only corrections
} scan_reader;

// Returns how many of the run's blocks it read whole. The flags are constants, so that each case gets a loop of its
// own.
CROPLET_INLINE size_t read_run(scan_reader *scan, block_run run, uint64_t *nonzero, bool is_kept, bool has_pdep) {
  const croplet_pass *pass = scan->pass;
  const size_t first_k = (size_t)pass->scan->first_k, last_k = (size_t)pass->scan->last_k;
  const uint64_t band = (UINT64_MAX << first_k) & (UINT64_MAX >> (63 - last_k));
  change changes[CHANGES_AT_ONCE], *next_change = changes;
  bit_reader in = scan->in;
  size_t at = 0, ended = scan->ended;
  for (size_t count = is_kept ? CROPLET_MIN(run.count, CHANGES_AT_ONCE) : run.count; at < count; at++, ended--) {
    if (ended && !(nonzero[at] & band)) continue;
    block_reader block = {in, ~nonzero[at] & band, first_k - 1, {.block = at, .known = nonzero[at] & band}};
    if (!ended) {
      ended = read_symbols(&block, pass, last_k, has_pdep);
      nonzero[at] |= block.change.added;
    } else if (is_kept) {
      take_corrections(&block, 0, UINT64_MAX);
    } else {
      jump(&block.in, (size_t)__builtin_popcountll(block.change.known));
    }
    in = block.in;
    if (CROPLET_UNLIKELY(has_failed(&in))) break;
    if (!is_kept) continue;
    *next_change = block.change;
    next_change += (block.change.corrections | block.change.added) != 0;
  }
  scan->in = in;
  scan->ended = ended;
  for (const change *one = changes; one < next_change; one++)
    apply_change(one, run.blocks[one->block], 1 << pass->scan->low_bit, has_pdep);
  return at;
}

static __attribute__((noinline)) size_t read_run_with_pdep(scan_reader *scan, block_run run, uint64_t *nonzero) {
  return run.blocks ? read_run(scan, run, nonzero, true, true) : read_run(scan, run, nonzero, false, true);
}

static __attribute__((noinline)) size_t read_run_without_pdep(scan_reader *scan, block_run run, uint64_t *nonzero) {
  return run.blocks ? read_run(scan, run, nonzero, true, false) : read_run(scan, run, nonzero, false, false);
}

static croplet_pass_result decode(const croplet_pass *pass, const uint8_t *bytes, size_t size, croplet_range mcus) {
  uint64_t *nonzero = pass->components[pass->scan->parts[0].component].nonzero;
  const bool has_pdep = croplet_has_fast_pdep();
  scan_reader scan = {pass, start_reading(bytes, size), 0};
  int mcu = mcus.first;
  while (mcu < mcus.end && !has_failed(&scan.in))
    mcu += (int)(has_pdep ? read_run_with_pdep : read_run_without_pdep)(&scan, next_run(pass, mcu, mcus.end),
                                                                        nonzero + mcu);
  return (croplet_pass_result){mcu, scan.in.bad_code};
}

const croplet_pass_kind CROPLET_THIS_ISA(croplet_refinement) = {prepare, decode};
