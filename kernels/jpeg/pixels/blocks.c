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
  uint32_t starts[CROPLET_BLOCKS_AT_ONCE], origin = croplet_row_origin(component, cursor->row);
  int16_t dc[CROPLET_BLOCKS_AT_ONCE] = {0};
  for (int done = 0, run; done < count; done += run) {
    uint32_t offset = (croplet_row_origin(component, cursor->row) - origin) * 8;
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

// Moves the first `reach` coefficients of eight blocks into their rows, or a few more.
CROPLET_INLINE void transpose_eight(const int16_t *const *blocks, int reach, bool is_zigzag, croplet_block_group *group,
                                    int element) {
  CROPLET_UNROLL
  for (int first = 0; first < 64; first += VEC_I16) {
    if (first >= reach) return;
    vi16 v[8];
    for (int i = 0; i < 8; i++) v[i] = (vi16)vec_load(blocks[i] + first);
    vec_transpose_cells(v);
    CROPLET_UNROLL
    for (int i = 0; i < 8; i++)
      for (int cell = 0; cell < VEC_CELLS; cell++) {
        int index = first + 8 * cell + i;
        memcpy(&group->rows[is_zigzag ? index : croplet_zigzag_order[index]][element], (const char *)&v[i] + 16 * cell,
               16);
      }
  }
}

// Most of a progressive file's blocks have only their first few coefficients, and the rows of the others are clear
// already.
CROPLET_INLINE void rearrange_decoded(croplet_block_cursor *cursor, int count, bool dc_only, bool is_zigzag,
                                      croplet_block_group *groups) {
  enum { PREFETCHED_BLOCKS = 32 };
  static const croplet_block blank;
  const croplet_component_blocks *component = cursor->component;
  const int16_t *blocks[CROPLET_BLOCKS_AT_ONCE];
  for (int i = 0; i < CROPLET_BLOCKS_AT_ONCE; i++) blocks[i] = blank;
  uint64_t nonzero[CROPLET_BLOCKS_AT_ONCE] = {0};
  int16_t dc[CROPLET_BLOCKS_AT_ONCE] = {0};
  for (int done = 0, run; done < count; done += run) {
    size_t row = (size_t)cursor->row, column = (size_t)cursor->column, index;
    run = take_run(cursor, count - done, &index);
    for (size_t i = 0; i < (size_t)run; i++) {
      blocks[done + i] = component->blocks[index + i];
      nonzero[done + i] = is_zigzag ? component->nonzero[row * component->nonzero_columns + column + i] : UINT64_MAX;
      dc[done + i] =
          is_zigzag ? component->dc[row * component->dc_columns + column + i] : component->blocks[index + i][0];
    }
  }
  for (int first = 0; first < count; first += 8) {
    croplet_block_group *group = &groups[first / CROPLET_GROUP_BLOCKS];
    uint64_t any = 0;
    for (int i = first; i < first + 8; i++) any |= nonzero[i];
    if (!dc_only && any > 1) {
      for (int i = first; i < first + 8; i++) croplet_prefetch(blocks[i], PREFETCHED_BLOCKS * sizeof blank);
      transpose_eight(blocks + first, 64 - __builtin_clzll(any), is_zigzag, group, first % CROPLET_GROUP_BLOCKS);
    }
    memcpy(&group->rows[0][first % CROPLET_GROUP_BLOCKS], dc + first, 8 * sizeof *dc);
  }
}

void CROPLET_THIS_ISA(croplet_load_blocks)(croplet_block_cursor *cursor, int count, bool dc_only,
                                           croplet_block_group *groups) {
  if (cursor->coefficients->form == CROPLET_BLOCKS_LOCATED)
    decode_located(cursor, count, dc_only, groups);
  else if (cursor->coefficients->form == CROPLET_BLOCKS_ZIGZAG)
    rearrange_decoded(cursor, count, dc_only, true, groups);
  else
    rearrange_decoded(cursor, count, dc_only, false, groups);
}
