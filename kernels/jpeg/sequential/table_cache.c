// Keeps the last scan's look-up tables, keyed by content: most cameras and encoders use the same codes.
#include "jpeg/sequential/lanes.h"
#include "jpeg/workspace.h"

enum { MAX_SPEC_BYTES = CROPLET_MAX_CODE_BITS + 256 };

typedef struct {
  const croplet_huffman_spec *dc, *ac;
} code_pair;

typedef struct {
  croplet_table_pair pairs[CROPLET_MAX_COMPONENTS];
  croplet_scan_tables scan;
  croplet_table_levels levels;
  uint8_t keys[CROPLET_MAX_COMPONENTS][2][MAX_SPEC_BYTES];
  croplet_isa isa;  // instruction sets differ in their tables
  int pair_count;
  size_t bytes_served;
} table_cache;

// The counts lead a spec and fix its size, so equal bytes over one spec's size mean equal specs.
static bool spec_is(const croplet_huffman_spec *spec, const uint8_t *bytes) {
  return !memcmp(spec->bytes, bytes, CROPLET_MAX_CODE_BITS) && !memcmp(spec->bytes, bytes, spec->size);
}

static bool codes_are(code_pair codes, const uint8_t *dc, const uint8_t *ac) {
  return spec_is(codes.dc, dc) && spec_is(codes.ac, ac);
}

// A bit more doubles the cost of building, and saves about a tenth of the steps.
static unsigned peek_for(size_t bytes) { return bytes < 3000 ? 8 : bytes < 10000 ? 9 : bytes < 40000 ? 10 : 11; }

// The states within a block keep the to_next_block of 0 that a new cache has, as nothing ever writes them.
static void fill_states(croplet_scan_tables *tables) {
  for (int block = 0; block < tables->period; block++) {
    int next = (block + 1) % tables->period;
    const croplet_skip_tables *skips = &tables->block_pairs[block]->skips;
    const uint32_t **table = tables->skip_table + block * CROPLET_STATES_PER_BLOCK;
    uint32_t *to_next_block = tables->to_next_block + block * CROPLET_STATES_PER_BLOCK;
    for (int k = 0; k < 64; k++) {
      table[k] = skips->after_ones;
      table[CROPLET_STATE_LIVE + k] = k + CROPLET_MAX_SKIP_ADVANCE < 64 ? skips->several : skips->one;
    }
    table[CROPLET_STATE_LIVE] = skips->first;
    for (int state = CROPLET_STATE_ENDED; state < CROPLET_STATES_PER_BLOCK; state++) {
      table[state] = tables->block_pairs[next]->skips.first;
      to_next_block[state] = (uint32_t)((next - block) * CROPLET_STATES_PER_BLOCK + CROPLET_STATE_LIVE - state)
                             << CROPLET_STATE_SHIFT;
    }
  }
}

static void arrange_blocks(croplet_scan_tables *tables, const croplet_scan *scan) {
  const croplet_table_pair *pairs[CROPLET_MAX_MCU_BLOCKS] = {0};
  int count = 0;
  for (int part = 0; part < scan->part_count; part++)
    for (int i = 0; i < scan->parts[part].h * scan->parts[part].v; i++) pairs[count++] = tables->part_pairs[part];
  int period = 1;
  while (count % period || memcmp(pairs, pairs + period, (size_t)(count - period) * sizeof(void *)) != 0) period++;
  if (period == tables->period && !memcmp(pairs, tables->block_pairs, (size_t)period * sizeof(void *))) return;
  tables->period = period;
  memcpy(tables->block_pairs, pairs, sizeof pairs);
  fill_states(tables);
}

static void build_pair(table_cache *cache, int index, code_pair codes, croplet_isa isa) {
  croplet_table_pair *pair = &cache->pairs[index];
  memcpy(cache->keys[index][0], codes.dc->bytes, codes.dc->size);
  memcpy(cache->keys[index][1], codes.ac->bytes, codes.ac->size);
  pair->peek = cache->scan.peek;
  croplet_derive_huffman_code(codes.dc, &pair->dc);
  croplet_derive_huffman_code(codes.ac, &pair->ac);
  CROPLET_SELECT(isa, croplet_build_skip_tables)(pair, &cache->levels);
  CROPLET_SELECT(isa, croplet_build_dc_table)(pair, &cache->levels);
  CROPLET_SELECT(isa, croplet_build_ac_table)(pair, &cache->levels);
}

const croplet_scan_tables *croplet_get_scan_tables(croplet_context *ctx, const croplet_jpeg_header *header) {
  table_cache *cache = croplet_scratch_cache(ctx, CROPLET_SCRATCH_HUFFMAN_TABLES, sizeof *cache);
  if (!cache) return NULL;

  code_pair distinct[CROPLET_MAX_COMPONENTS];
  int count = 0;
  for (int part = 0; part < header->scan.part_count; part++) {
    code_pair codes = {&header->dc_tables[header->scan.parts[part].dc_slot],
                       &header->ac_tables[header->scan.parts[part].ac_slot]};
    int index = 0;
    while (index < count && !codes_are(codes, distinct[index].dc->bytes, distinct[index].ac->bytes)) index++;
    if (index == count) distinct[count++] = codes;
    cache->scan.part_pairs[part] = &cache->pairs[index];
  }

  bool cached = count <= cache->pair_count && cache->isa == ctx->isa;
  for (int i = 0; i < count && cached; i++) cached = codes_are(distinct[i], cache->keys[i][0], cache->keys[i][1]);
  // Vector lanes take over a long scan, and leave the scalar tables little to do.
  size_t bytes = (size_t)(header->end - header->scan.data);
  if (croplet_has_vector_lanes(ctx->isa, count)) bytes = CROPLET_MIN(bytes, CROPLET_MIN_VECTOR_LANE_BYTES);
  cache->bytes_served = (cached ? CROPLET_MIN(cache->bytes_served, INT32_MAX) : 0) + bytes;
  if (!cached || peek_for(cache->bytes_served) > cache->scan.peek) {
    cache->scan.peek = peek_for(cache->bytes_served);
    cache->pair_count = count;
    cache->isa = ctx->isa;
    for (int i = 0; i < count; i++) build_pair(cache, i, distinct[i], ctx->isa);
  }
  cache->scan.pair_count = count;
  arrange_blocks(&cache->scan, &header->scan);
  return &cache->scan;
}
