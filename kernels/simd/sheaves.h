// The part of the vector layer that transposes. A *sheaf* is 2, 4 or 8 long *lines* of elements. Transposed, it is many
// short *groups*, each with one element of every line.
//
//   vec_transpose_sheaf(to, from, sheaf, bytes, to_lines)
//       Reads groups and writes lines if `to_lines`, and otherwise the reverse. Each line has `bytes`, at least
//       VEC_SHORTEST_LINE. The sheaf's lines and size, and `to_lines`, should be constants. Nothing but the sheaf's
//       elements is read or written
#ifndef CROPLET_SIMD_SHEAVES_H
#define CROPLET_SIMD_SHEAVES_H

#include "simd/vec.h"

enum { VEC_CELL_BYTES = 16, VEC_MOST_LINES = 8, VEC_SHORTEST_LINE = VEC_CELL_BYTES / 2 };

typedef struct {
  size_t lines, size;  // the size is an element's: 1, 2 or 4 bytes. A group fits in a cell
  ptrdiff_t line_stride, group_stride;
} vec_sheaf;

typedef uint8_t vec_cell __attribute__((vector_size(VEC_CELL_BYTES)));
typedef uint16_t vec_cell16 __attribute__((vector_size(VEC_CELL_BYTES)));
typedef uint32_t vec_cell32 __attribute__((vector_size(VEC_CELL_BYTES)));
typedef uint64_t vec_cell64 __attribute__((vector_size(VEC_CELL_BYTES)));

CROPLET_INLINE void vec_zip_cell(vec_cell zipped[2], vec_cell a, vec_cell b, size_t size) {
  if (size == 1) {
    zipped[0] = VEC_SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    zipped[1] = VEC_SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  } else if (size == 2) {
    zipped[0] = (vec_cell)VEC_SHUFFLE((vec_cell16)a, (vec_cell16)b, 0, 8, 1, 9, 2, 10, 3, 11);
    zipped[1] = (vec_cell)VEC_SHUFFLE((vec_cell16)a, (vec_cell16)b, 4, 12, 5, 13, 6, 14, 7, 15);
  } else {
    zipped[0] = (vec_cell)VEC_SHUFFLE((vec_cell32)a, (vec_cell32)b, 0, 4, 1, 5);
    zipped[1] = (vec_cell)VEC_SHUFFLE((vec_cell32)a, (vec_cell32)b, 2, 6, 3, 7);
  }
}

// Transposes the cells' elements, seen as a matrix of `rows` rows. Zipping the first half of the cells with the second
// rotates the bits of each element's index by one, and a transposition rotates them by those of the row number.
CROPLET_INLINE void vec_transpose_by_zips(vec_cell cells[], vec_sheaf sheaf, size_t rows) {
  CROPLET_UNROLL
  for (int pass = 0; pass < __builtin_ctzll(rows); pass++) {
    vec_cell zipped[VEC_MOST_LINES];
    CROPLET_UNROLL
    for (size_t i = 0; i < sheaf.lines / 2; i++)
      vec_zip_cell(zipped + 2 * i, cells[i], cells[i + sheaf.lines / 2], sheaf.size);
    CROPLET_UNROLL
    for (size_t i = 0; i < sheaf.lines; i++) cells[i] = zipped[i];
  }
}

// `bytes` is a cell or half of one.
CROPLET_INLINE vec_cell vec_load_cell(const uint8_t *from, size_t bytes) {
  if (bytes == VEC_CELL_BYTES) {
    vec_cell cell;
    memcpy(&cell, from, sizeof cell);
    return cell;
  }
  uint64_t half;
  memcpy(&half, from, sizeof half);
  return (vec_cell)(vec_cell64){half, 0};
}

// As many groups as fill a cell with `bytes` from each. Building it in registers spares a load that waits for stores.
CROPLET_INLINE vec_cell vec_load_groups(const uint8_t *from, ptrdiff_t stride, size_t bytes) {
  if (bytes == VEC_CELL_BYTES || stride == (ptrdiff_t)bytes) return vec_load_cell(from, VEC_CELL_BYTES);
  uint64_t parts[VEC_CELL_BYTES / 2] = {0};
  CROPLET_UNROLL
  for (size_t i = 0; i < VEC_CELL_BYTES / bytes; i++) {
    uint64_t part = 0;
    memcpy(&part, from + (ptrdiff_t)i * stride, bytes);
    parts[i] = part;
  }
  if (bytes == 8) return (vec_cell)(vec_cell64){parts[0], parts[1]};
  if (bytes == 4) return (vec_cell)(vec_cell32){parts[0], parts[1], parts[2], parts[3]};
  return (vec_cell)(vec_cell16){parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]};
}

CROPLET_INLINE void vec_store_groups(uint8_t *to, ptrdiff_t stride, size_t bytes, vec_cell cell) {
  if (stride == (ptrdiff_t)bytes) {
    memcpy(to, &cell, sizeof cell);
    return;
  }
  CROPLET_UNROLL
  for (size_t i = 0; i < VEC_CELL_BYTES / bytes; i++)
    memcpy(to + (ptrdiff_t)i * stride, (const uint8_t *)&cell + i * bytes, bytes);
}

// Takes `step` bytes of each line at a time, which is a cell or half of one. The last step overlaps the one before it.
CROPLET_INLINE void vec_transpose_in_steps(uint8_t *to, const uint8_t *from, vec_sheaf sheaf, size_t bytes, size_t step,
                                           bool to_lines) {
  const size_t group_bytes = sheaf.lines * sheaf.size;
  assert(bytes >= step && group_bytes <= VEC_CELL_BYTES);
  const ptrdiff_t cell_stride = (ptrdiff_t)(VEC_CELL_BYTES / group_bytes) * sheaf.group_stride;
  const ptrdiff_t lines = (ptrdiff_t)sheaf.lines, cells_of_groups = (ptrdiff_t)(sheaf.lines * step / VEC_CELL_BYTES);
  for (size_t done = 0; done < bytes; done += step) {
    ptrdiff_t in_lines = (ptrdiff_t)CROPLET_MIN(done, bytes - step);
    ptrdiff_t in_groups = (ptrdiff_t)((size_t)in_lines / sheaf.size) * sheaf.group_stride;
    vec_cell cells[VEC_MOST_LINES];
    CROPLET_UNROLL
    for (ptrdiff_t i = 0; i < lines; i++) {
      if (!to_lines)
        cells[i] = vec_load_cell(from + in_lines + i * sheaf.line_stride, step);
      else
        cells[i] = i < cells_of_groups
                       ? vec_load_groups(from + in_groups + i * cell_stride, sheaf.group_stride, group_bytes)
                       : (vec_cell){0};
    }
    vec_transpose_by_zips(cells, sheaf, to_lines ? VEC_CELL_BYTES / sheaf.size : sheaf.lines);
    CROPLET_UNROLL
    for (ptrdiff_t i = 0; i < lines; i++) {
      if (to_lines)
        memcpy(to + in_lines + i * sheaf.line_stride, &cells[i], step);
      else if (i < cells_of_groups)
        vec_store_groups(to + in_groups + i * cell_stride, sheaf.group_stride, group_bytes, cells[i]);
    }
  }
}

CROPLET_INLINE void vec_transpose_sheaf(uint8_t *to, const uint8_t *from, vec_sheaf sheaf, size_t bytes,
                                        bool to_lines) {
  if (bytes >= VEC_CELL_BYTES)
    vec_transpose_in_steps(to, from, sheaf, bytes, VEC_CELL_BYTES, to_lines);
  else
    vec_transpose_in_steps(to, from, sheaf, bytes, VEC_CELL_BYTES / 2, to_lines);
}

#endif
