// The first headers of a file, and the refusals that they are enough for.
#include "jpeg/parse/header.h"

#include <inttypes.h>

#include "core/tensor.h"

// A frame of more blocks than this is refused unless the file has at least one bit of data for each block, so that a
// tiny file cannot ask for much time and memory. Smaller frames cost little, so their files may be cut anywhere.
enum { MAX_BLOCKS_ON_TRUST = 1 << 20 };

// A file that ends in at least this many zeros is cut where they start.
enum { SHORTEST_ZERO_TAIL = 64 };

static const struct {
  const char *name, *magic;
  size_t offset, size;
} other_formats[] = {
    {"a PNG", "\x89PNG", 0, 4},
    {"a GIF", "GIF8", 0, 4},
    {"a WebP", "WEBP", 8, 4},
    {"a TIFF", "II*\0", 0, 4},
    {"a TIFF", "MM\0*", 0, 4},
    {"an AVIF", "ftypavi", 4, 7},
    {"a HEIF", "ftyphei", 4, 7},
    {"a HEIF", "ftypmif1", 4, 8},
    {"a JPEG XL", "\xFF\x0A", 0, 2},
    {"a JPEG XL", "JXL ", 4, 4},
    {"a JPEG 2000", "jP  ", 4, 4},
    {"a JPEG 2000", "\xFF\x4F\xFF\x51", 0, 4},
    {"a PDF", "%PDF", 0, 4},
    {"a BMP", "BM", 0, 2},
    {"an HTML", "<html", 0, 5},
    {"an HTML", "<!DOCTYPE html", 0, 14},
    {"a base64-encoded JPEG", "/9j/", 0, 4},
};

static croplet_status check_signature(croplet_context *ctx, const uint8_t *bytes, size_t size) {
  if (!size) return croplet_fail(ctx, CROPLET_NOT_JPEG, "the input is empty");
  if (size >= 2 && bytes[0] == 0xFF && bytes[1] == CROPLET_SOI) return CROPLET_OK;
  for (size_t i = 0; i < CROPLET_COUNT(other_formats); i++)
    if (size >= other_formats[i].offset + other_formats[i].size &&
        !memcmp(bytes + other_formats[i].offset, other_formats[i].magic, other_formats[i].size))
      return croplet_fail(ctx, CROPLET_NOT_JPEG, "this is %s file, not a JPEG", other_formats[i].name);
  return croplet_fail(ctx, CROPLET_NOT_JPEG, "these %zu bytes do not start with FF D8, as a JPEG does", size);
}

static croplet_color_space infer_color_space(const croplet_jpeg_header *header) {
  const croplet_component *c = header->frame.components;
  if (header->frame.component_count == 1) return CROPLET_COLOR_GREY;
  if (header->frame.component_count == 4) return header->adobe_transform ? CROPLET_COLOR_YCCK : CROPLET_COLOR_CMYK;
  bool says_rgb = header->has_adobe ? !header->adobe_transform : c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B';
  return says_rgb && !header->has_jfif ? CROPLET_COLOR_RGB : CROPLET_COLOR_YCBCR;
}

static croplet_status check_huffman_table(croplet_context *ctx, croplet_jpeg_header *header, int slot, bool is_dc) {
  croplet_huffman_spec *tables = is_dc ? header->dc_tables : header->ac_tables;
  // Motion JPEG frames leave the standard tables out. libjpeg-turbo does not assume them in a progressive file.
  if (slot < 2 && !tables[slot].size && !header->frame.progressive)
    tables[slot] = (is_dc ? croplet_standard_dc : croplet_standard_ac)[slot];
  bool exists = slot < CROPLET_TABLE_SLOTS && tables[slot].size;
  if (exists && croplet_huffman_spec_is_valid(&tables[slot], is_dc)) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_CORRUPT, "%s Huffman table %d is %s", is_dc ? "DC" : "AC", slot,
                      exists ? "invalid" : "missing");
}

croplet_status croplet_check_scan_tables(croplet_context *ctx, croplet_jpeg_header *header) {
  const croplet_scan *scan = &header->scan;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    int slot = header->frame.components[part->component].quant_slot;
    if (slot >= CROPLET_TABLE_SLOTS || !header->has_quant_table[slot])
      return croplet_fail(ctx, CROPLET_CORRUPT, "quantisation table %d is missing", slot);
    if (header->frame.arithmetic) continue;
    if (croplet_scan_uses_dc_table(scan)) CROPLET_TRY(check_huffman_table(ctx, header, part->dc_slot, true));
    if (croplet_scan_uses_ac_table(scan)) CROPLET_TRY(check_huffman_table(ctx, header, part->ac_slot, false));
  }
  return CROPLET_OK;
}

static croplet_status check_claimed_size(croplet_context *ctx, const croplet_jpeg_header *header) {
  const croplet_frame *frame = &header->frame;
  CROPLET_TRY(croplet_check_pixel_limit(ctx, "image", frame->height, frame->width));
  int64_t blocks = 0, data_bytes = header->end - header->scan.data;
  for (const croplet_component *c = frame->components; c < frame->components + frame->component_count; c++)
    blocks += (int64_t)c->block_rows * c->block_columns;
  if (blocks <= MAX_BLOCKS_ON_TRUST || data_bytes * 8 >= blocks) return CROPLET_OK;
  // No Huffman code is shorter than a bit, so such a file must be cut. An arithmetic-coded one may be whole.
  return croplet_fail(ctx, frame->arithmetic ? CROPLET_OVER_LIMIT : CROPLET_TRUNCATED,
                      "the header claims %d rows of %d pixels, or %" PRId64 " blocks, but only %" PRId64
                      " bytes follow; over %d blocks need a bit each, whatever the attributes",
                      frame->height, frame->width, blocks, data_bytes, MAX_BLOCKS_ON_TRUST);
}

// An interrupted download into a preallocated file leaves zeros, which would decode as if they were data. There is no
// need to look for an end marker first: zeros that follow one are never read, so dropping them changes nothing.
static const uint8_t *find_end_of_data(const uint8_t *start, const uint8_t *end) {
  static const uint8_t zeros[1024];
  if (end - start < SHORTEST_ZERO_TAIL || end[-1] || memcmp(end - SHORTEST_ZERO_TAIL, zeros, SHORTEST_ZERO_TAIL) != 0)
    return end;
  for (size_t step = sizeof zeros; step; step /= 4)
    while ((size_t)(end - start) >= step && !memcmp(end - step, zeros, step)) end -= step;
  return end;
}

static void start_header(croplet_jpeg_header *header, const uint8_t *bytes, size_t size) {
  memset(header, 0, offsetof(croplet_jpeg_header, quant_tables));
  for (int slot = 0; slot < CROPLET_TABLE_SLOTS; slot++)
    header->dc_tables[slot].size = header->ac_tables[slot].size = 0;
  header->bytes = bytes;
  header->size = size;
  header->end = find_end_of_data(bytes + 2, bytes + size);
}

croplet_status croplet_read_jpeg_header(croplet_context *ctx, const void *bytes, size_t size,
                                        croplet_jpeg_header *header) {
  if (!bytes && size) return CROPLET_REFUSE(ctx, "bytes is null, but size is %zu", size);
  if (size > CROPLET_MAX_FILE_BYTES)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the input has %zu bytes; the most allowed is %d", size,
                        CROPLET_MAX_FILE_BYTES);
  CROPLET_TRY(check_signature(ctx, bytes, size));
  start_header(header, bytes, size);
  CROPLET_TRY(croplet_read_first_scan(ctx, header));
  if (!header->scan.data) return croplet_fail(ctx, CROPLET_CORRUPT, "the end marker comes before any image data");
  header->color_space = infer_color_space(header);
  CROPLET_TRY(check_claimed_size(ctx, header));
  return croplet_check_scan_tables(ctx, header);
}
