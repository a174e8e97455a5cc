#include "stages/step_tables.h"

#include "jpeg/sequential/vector_steps.h"

// As vector_steps.h draws an entry, for a tier that holds codes of up to `longest` bits.
static int plain_entry(const croplet_huffman_spec *code, int bits, int longest, bool is_dc) {
  plain_symbol symbol = read_plain_symbol(code, (uint64_t)bits << (64 - CROPLET_MAX_CODE_BITS));
  if (!symbol.length || symbol.length > longest || symbol.bits > QUEUE_MAX_DROP) return PARKING_ENTRY;
  if (symbol.ends_block && !is_dc) return symbol.bits < 8 ? 15 << MOVE_AT | symbol.bits : PARKING_ENTRY;
  // The entries of the longest runs with fewer bits than this mean other things.
  int least_bits = symbol.run == 14 ? 8 : symbol.run > 12 ? 4 : 0;
  return symbol.bits >= least_bits ? (symbol.run + 1) % 16 << MOVE_AT | symbol.bits : PARKING_ENTRY;
}

void check_step_tables(const test_scan *scan) {
  step_tables *tables = guarded_bytes(sizeof *tables);
  build_step_tables(tables, scan->tables);
  const int dc_bits = __builtin_ctz(DC_ENTRIES), coarse_shift = CROPLET_MAX_CODE_BITS - __builtin_ctz(AC_ENTRIES);
  for (int block = 0; block < scan->tables->period; block++) {
    int place = tables->places[block], pair = (place & SECOND_PAIR) == SECOND_PAIR, fine_shift = tables->fine_shift;
    CHECK(block_of_place((unsigned)place) == (size_t)block, "block %d", block);
    CHECK(tables->next_place[place % VEC_I16] == tables->places[(block + 1) % scan->tables->period], "block %d", block);
    for (int index = 0; index < DC_ENTRIES; index++)
      CHECK(tables->dc[pair * DC_ENTRIES + index] ==
                plain_entry(dc_code_of(scan, block), index << (CROPLET_MAX_CODE_BITS - dc_bits), dc_bits, true),
            "block %d, index %d", block, index);
    for (int bits = 0; bits < CODE_SPACE; bits += 1 << fine_shift)
      CHECK((tables->coarse[pair][bits >> coarse_shift] |
             tables->fine[pair][index_in_tier(bits, AC_ENTRIES, fine_shift)]) ==
                plain_entry(ac_code_of(scan, block), bits, CROPLET_MAX_CODE_BITS - fine_shift, false),
            "block %d, bits %#x", block, bits);
  }
}
