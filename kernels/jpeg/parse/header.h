// What a file's marker segments say: the frame, the tables and the scans.
#ifndef CROPLET_JPEG_HEADER_H
#define CROPLET_JPEG_HEADER_H

#include <croplet/jpeg.h>
#include <stdatomic.h>

#include "core/context.h"
#include "jpeg/parse/huffman.h"

enum { CROPLET_MAX_COMPONENTS = 4, CROPLET_TABLE_SLOTS = 4, CROPLET_MAX_MCU_BLOCKS = 10 };
enum { CROPLET_MAX_FILE_BYTES = INT32_MAX };

// T.81 table B.1.
enum {
  CROPLET_NO_MARKER = 0,  // the bytes ran out
  CROPLET_TEM = 0x01,
  CROPLET_SOF0 = 0xC0,
  CROPLET_DHT = 0xC4,
  CROPLET_DAC = 0xCC,
  CROPLET_RST0 = 0xD0,
  CROPLET_SOI = 0xD8,
  CROPLET_EOI = 0xD9,
  CROPLET_SOS = 0xDA,
  CROPLET_DQT = 0xDB,
  CROPLET_DNL = 0xDC,
  CROPLET_DRI = 0xDD,
  CROPLET_DHP = 0xDE,
  CROPLET_APP0 = 0xE0,
  CROPLET_COM = 0xFE,
};

CROPLET_INLINE bool croplet_is_restart(int marker) { return (marker & ~7) == CROPLET_RST0; }

// Another thread may change the file, so a value that is checked and then relied on is first copied out with this. The
// fence keeps the compiler from reading the file again in place of the copy.
CROPLET_INLINE void croplet_copy_input(void *to, const uint8_t *from, size_t size) {
  memcpy(to, from, size);
  atomic_signal_fence(memory_order_seq_cst);
}

// Some bytes of the file, such as the body of a marker segment.
typedef struct {
  const uint8_t *bytes;
  size_t size;
} croplet_bytes;

typedef struct {
  int id, quant_slot;
  int h, v;                       // sampling factors
  int block_columns, block_rows;  // without the blocks that only fill an MCU
} croplet_component;

typedef struct {
  int height, width, component_count;  // all 0 before the frame header
  int max_h, max_v;
  bool progressive, arithmetic;
  croplet_component components[CROPLET_MAX_COMPONENTS];
} croplet_frame;

typedef struct {
  int component;
  int h, v;  // its blocks in one MCU
  int dc_slot, ac_slot;
} croplet_scan_part;

typedef struct {
  const uint8_t *data;  // the entropy-coded bytes
  int part_count;
  croplet_scan_part parts[CROPLET_MAX_COMPONENTS];
  int first_k, last_k;    // the band of coefficients, in zigzag order
  int high_bit, low_bit;  // successive approximation: Ah and Al
  int mcu_columns, mcu_rows, mcu_blocks;
  int restart_interval;  // in MCUs, or 0
} croplet_scan;

// The file as far as one scan's header. A copy can read on by itself. Another thread may change the file at any time,
// so everything that was checked is held here, and only the entropy-coded data is left to be read from the file.
typedef struct {
  const uint8_t *bytes, *end;  // without the zeros that an interrupted download leaves
  size_t size;                 // with them
  croplet_frame frame;
  croplet_scan scan;
  bool has_jfif, has_adobe;
  int adobe_transform;
  int orientation;
  croplet_color_space color_space;
  bool has_quant_table[CROPLET_TABLE_SLOTS];

  // The tables come last, because they are too large to clear for every file.
  uint16_t quant_tables[CROPLET_TABLE_SLOTS][64];  // in zigzag order
  croplet_huffman_spec dc_tables[CROPLET_TABLE_SLOTS], ac_tables[CROPLET_TABLE_SLOTS];
} croplet_jpeg_header;

// Reads up to the first scan's data, and refuses whatever those bytes rule out.
croplet_status croplet_read_jpeg_header(croplet_context *ctx, const void *bytes, size_t size,
                                        croplet_jpeg_header *header);

// Reads the segments after the start marker through the first scan's header, and the orientation that they give. At
// the end marker it succeeds with scan.data NULL.
croplet_status croplet_read_first_scan(croplet_context *ctx, croplet_jpeg_header *header);

// The same for a later scan, whose segments start at `from`.
croplet_status croplet_read_next_scan(croplet_context *ctx, const uint8_t *from, croplet_jpeg_header *header);

// Checks that the scan's tables exist and are valid, first giving a sequential scan any standard ones that it lacks.
croplet_status croplet_check_scan_tables(croplet_context *ctx, croplet_jpeg_header *header);

// In row-major order. The table must exist.
void croplet_read_quantizers(const croplet_jpeg_header *header, int component, uint16_t quantizers[64]);

CROPLET_INLINE bool croplet_has_one_scan(const croplet_jpeg_header *header) {
  return !header->frame.progressive && header->scan.part_count == header->frame.component_count;
}

CROPLET_INLINE bool croplet_scan_uses_dc_table(const croplet_scan *scan) { return !scan->first_k && !scan->high_bit; }
CROPLET_INLINE bool croplet_scan_uses_ac_table(const croplet_scan *scan) { return scan->last_k > 0; }

#endif
