#include "jpeg/pixels/blocks.h"

#include "jpeg/sequential/ac.h"
#include "simd/vec.h"

// The next blocks of one row, at most `most`. Returns how many, and sets *index to the first one's.
CROPLET_INLINE int take_run(croplet_block_cursor *cursor, int most, size_t *index) {
  int count = CROPLET_MIN(most, cursor->columns.end - cursor->column);
  *index = croplet_block_index(cursor->component, cursor->row, cursor->column);
  cursor->column += count;
  if (cursor->column == cursor->columns.end) {
    cursor->column = cursor->columns.first;
    cursor->row++;
  }
  return count;
}

static void decode_located(croplet_block_cursor *cursor, int count, bool dc_only, croplet_block_group *groups) {
  const croplet_coefficients *all = cursor->coefficients;
  const croplet_component_blocks *component = cursor->component;
  uint32_t starts[CROPLET_BLOCKS_AT_ONCE], origin = croplet_row_origin(all, component, cursor->row);
  int16_t dc[CROPLET_BLOCKS_AT_ONCE] = {0};
  for (int done = 0, run; done < count; done += run) {
    uint32_t offset = (croplet_row_origin(all, component, cursor->row) - origin) * 8;
    size_t index;
    run = take_run(cursor, count - done, &index);
    for (int i = 0; i < run; i++) starts[done + i] = component->ac_starts[index + (size_t)i] + offset;
    memcpy(dc + done, component->dc + index, (size_t)run * sizeof *dc);
  }
  for (int first = 0; first < count; first += CROPLET_GROUP_BLOCKS)
    memcpy(groups[first / CROPLET_GROUP_BLOCKS].rows[0], dc + first, sizeof groups->rows[0]);
  if (dc_only) return;
  for (int i = count; i % CROPLET_GROUP_BLOCKS; i++) starts[i] = starts[count - 1];
  if (all->runs_past_end)
    croplet_decode_ac_carefully(component->tables, all->bits + origin, starts, count, groups);
  else
    CROPLET_THIS_ISA(croplet_decode_ac)(component->tables, all->bits + origin, starts, count, groups);
}

// Eight blocks at a time: three perfect shuffles transpose the 8x8 values in each cell.
static void transpose_eight(const int16_t *const *blocks, croplet_block_group *group, int element) {
  CROPLET_UNROLL
  for (int first = 0; first < 64; first += VEC_I16) {
    vi16 v[8];
    for (int i = 0; i < 8; i++) v[i] = (vi16)vec_load(blocks[i] + first);
    vec_transpose_cells(v);
    CROPLET_UNROLL
    for (int i = 0; i < 8; i++)
      for (int cell = 0; cell < VEC_CELLS; cell++)
        memcpy(&group->rows[croplet_zigzag_order[first + 8 * cell + i]][element], (const char *)&v[i] + 16 * cell, 16);
  }
}

CROPLET_INLINE const int16_t *take_block(croplet_block_cursor *cursor) {
  size_t index;
  take_run(cursor, 1, &index);
  return cursor->component->blocks[index];
}

static void rearrange_decoded(croplet_block_cursor *cursor, int count, bool dc_only, croplet_block_group *groups) {
  static const croplet_block blank;
  for (int first = 0; first < count; first += 8) {
    croplet_block_group *group = &groups[first / CROPLET_GROUP_BLOCKS];
    int element = first % CROPLET_GROUP_BLOCKS;
    const int16_t *blocks[8];
    for (int i = 0; i < 8; i++) {
      blocks[i] = first + i < count ? take_block(cursor) : blank;
      if (dc_only) group->rows[0][element + i] = blocks[i][0];
    }
    if (!dc_only) transpose_eight(blocks, group, element);
  }
}

void CROPLET_THIS_ISA(croplet_load_blocks)(croplet_block_cursor *cursor, int count, bool dc_only,
                                           croplet_block_group *groups) {
  (cursor->component->blocks ? rearrange_decoded : decode_located)(cursor, count, dc_only, groups);
}
