#include "jpeg/sequential/block_map.h"

#include "jpeg/parse/unstuff.h"
#include "jpeg/sequential/window_index.h"

enum { LANDMARK_BYTES = 512, ANCHOR_BLOCKS = 32, LONGEST_BLOCK_BYTES = 64 * CROPLET_MAX_SYMBOL_BITS / 8 + 1 };
_Static_assert((int)CROPLET_UNSTUFF_OVERWRITE <= CROPLET_BLOCK_OVERREAD, "rows are unstuffed into the window's bits");

static size_t landmark_count(const croplet_jpeg_header *header) {
  return (size_t)(header->end - header->scan.data) / LANDMARK_BYTES + 1;
}

static croplet_rect all_blocks(const croplet_scan *scan, const croplet_scan_part *part) {
  return croplet_blocks_of((croplet_rect){{0, scan->mcu_rows}, {0, scan->mcu_columns}}, part);
}

static size_t anchor_count(croplet_rect blocks) {
  return (size_t)blocks.rows.end * (size_t)CROPLET_CEIL_DIV(blocks.columns.end, ANCHOR_BLOCKS);
}

size_t croplet_block_map_bytes(const croplet_jpeg_header *header) {
  const croplet_scan *scan = &header->scan;
  size_t words = (size_t)scan->mcu_rows + landmark_count(header);
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++)
    words += anchor_count(all_blocks(scan, part)) + croplet_area(all_blocks(scan, part));
  return words * sizeof(uint32_t);
}

// Reads on through restart markers, which are all in order in a file without faults. Returns how many bytes there were.
static size_t unstuff_across_restarts(croplet_isa isa, croplet_stuffed_reader *reader, uint8_t *to, size_t wanted) {
  size_t done = CROPLET_SELECT(isa, croplet_unstuff)(reader, to, wanted);
  while (reader->stopped && croplet_is_restart(reader->marker)) {
    reader->stopped = false;
    done += CROPLET_SELECT(isa, croplet_unstuff)(reader, to + done, wanted - done);
  }
  return done;
}

static void set_landmarks(croplet_isa isa, const croplet_jpeg_header *header, uint32_t *landmarks) {
  croplet_stuffed_reader reader = {.at = header->scan.data, .end = header->end};
  uint8_t bytes[LANDMARK_BYTES + CROPLET_UNSTUFF_OVERWRITE];
  // Those past the end of the data are set too, as they come into use if the file has changed since it was located.
  for (size_t i = 0, count = landmark_count(header); i < count; i++) {
    landmarks[i] = (uint32_t)(reader.at - header->scan.data);
    unstuff_across_restarts(isa, &reader, bytes, LANDMARK_BYTES);
  }
}

// False if two neighbours lie too far apart.
static bool pack_row(const uint32_t *starts, int columns, uint32_t *anchors, uint16_t *low_starts) {
  uint32_t gaps = 0;
  for (int i = 0; i < columns; i += ANCHOR_BLOCKS) *anchors++ = starts[i];
  for (int i = 0; i < columns; i++) low_starts[i] = (uint16_t)starts[i];
  for (int i = 1; i < columns; i++) gaps |= starts[i] - starts[i - 1];
  return gaps <= UINT16_MAX;
}

bool croplet_make_block_map(croplet_isa isa, const croplet_jpeg_header *header, const croplet_coefficients *located,
                            void *memory, croplet_block_map *map) {
  const croplet_scan *scan = &header->scan;
  map->runs_past_end = located->runs_past_end;
  map->row_origins = memcpy(memory, located->components[0].row_origins, (size_t)scan->mcu_rows * sizeof(uint32_t));
  map->landmarks = map->row_origins + scan->mcu_rows;
  uint32_t *words = map->landmarks + landmark_count(header);
  bool fits = true;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    const croplet_component_blocks *from = &located->components[part->component];
    size_t blocks = croplet_area(from->held), columns = (size_t)from->held.columns.end;
    croplet_mapped_component *to = &map->components[part->component];
    *to = (croplet_mapped_component){columns, CROPLET_CEIL_DIV(columns, ANCHOR_BLOCKS), words, NULL, NULL};
    to->low_starts = (uint16_t *)(words += anchor_count(from->held));
    to->dc = memcpy(to->low_starts + blocks, from->dc, blocks * sizeof *from->dc);
    words += blocks;
    for (size_t row = 0; row < (size_t)from->held.rows.end; row++)
      fits &= pack_row(from->ac_starts + row * columns, (int)columns, to->anchors + row * to->anchors_per_row,
                       to->low_starts + row * columns);
  }
  set_landmarks(isa, header, map->landmarks);
  return fits;
}

static void unpack_row(const croplet_mapped_component *from, int row, const croplet_component_blocks *to) {
  size_t first = (size_t)to->held.columns.first, count = (size_t)croplet_length(to->held.columns);
  size_t index = croplet_block_index(to, row, to->held.columns.first), column = first / ANCHOR_BLOCKS * ANCHOR_BLOCKS;
  const uint16_t *low_starts = from->low_starts + (size_t)row * from->columns;
  uint32_t start = from->anchors[(size_t)row * from->anchors_per_row + first / ANCHOR_BLOCKS];
  for (; column < first; column++) start += (uint16_t)(low_starts[column + 1] - low_starts[column]);
  to->ac_starts[index] = start;
  for (size_t i = 1; i < count; i++)
    to->ac_starts[index + i] = start += (uint16_t)(low_starts[first + i] - low_starts[first + i - 1]);
  memcpy(to->dc + index, from->dc + (size_t)row * from->columns + first, count * sizeof *to->dc);
}

static croplet_status read_mcu_row(croplet_window_index *index, const croplet_jpeg_header *header,
                                   const croplet_block_map *map, int mcu_row) {
  uint32_t first_bit = UINT32_MAX, last_bit = 0;
  for (int c = 0; c < index->plane_count; c++) {
    const croplet_component_blocks *to = &index->coefficients->components[c];
    int top = mcu_row * to->rows_per_mcu, bottom = top + to->rows_per_mcu - 1;
    for (int row = top; row <= bottom; row++) unpack_row(&map->components[c], row, to);
    first_bit = CROPLET_MIN(first_bit, to->ac_starts[croplet_block_index(to, top, to->held.columns.first)]);
    last_bit = CROPLET_MAX(last_bit, to->ac_starts[croplet_block_index(to, bottom, to->held.columns.end - 1)]);
  }

  size_t origin = map->row_origins[mcu_row], landmark = (origin + first_bit / 8) / LANDMARK_BYTES;
  // Bytes that changed while the file was being opened may have been counted twice.
  landmark = CROPLET_MIN(landmark, landmark_count(header) - 1);
  size_t from = landmark * LANDMARK_BYTES, size = origin + last_bit / 8 + LONGEST_BLOCK_BYTES - from;
  uint32_t kept_origin = (uint32_t)index->bytes_kept;
  uint8_t *bits = croplet_extend_window_bits(index, size);
  if (!bits) return index->ctx->status;
  croplet_stuffed_reader reader = {.at = header->scan.data + map->landmarks[landmark], .end = header->end};
  size_t copied = unstuff_across_restarts(index->ctx->isa, &reader, bits, size);
  memset(bits + copied, 0, size - copied);

  uint32_t shift = (uint32_t)(origin - from) * 8;
  for (int c = 0; c < index->plane_count; c++) {
    const croplet_component_blocks *to = &index->coefficients->components[c];
    to->row_origins[mcu_row - index->mcus.rows.first] = kept_origin;
    uint32_t *starts = to->ac_starts + croplet_block_index(to, mcu_row * to->rows_per_mcu, to->held.columns.first);
    for (int i = 0, count = to->rows_per_mcu * croplet_length(to->held.columns); i < count; i++) starts[i] += shift;
  }
  return CROPLET_OK;
}

croplet_status croplet_read_block_map(croplet_context *ctx, const croplet_jpeg_header *header,
                                      const croplet_block_map *map, const croplet_plan *plan,
                                      croplet_coefficients *coefficients) {
  if (!croplet_allocate_window_index(ctx, &header->frame, plan, coefficients, 0)) return ctx->status;
  croplet_window_index index;
  CROPLET_TRY(croplet_start_window_index(&index, ctx, header, plan, coefficients));
  coefficients->runs_past_end = map->runs_past_end;
  for (int row = index.mcus.rows.first; row < index.mcus.rows.end; row++)
    CROPLET_TRY(read_mcu_row(&index, header, map, row));
  return CROPLET_OK;
}
