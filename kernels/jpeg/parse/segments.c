// Marker segments (T.81 annex B), as strict and as lenient as libjpeg-turbo is.
#include "jpeg/parse/header.h"
#include "jpeg/parse/orientation.h"
#include "jpeg/parse/unstuff.h"

enum { MAX_SIDE = 65500, SOF_LS = 0xF7, LS_PARAMETERS = 0xF8 };

static int read_u16(const uint8_t *bytes) { return bytes[0] << 8 | bytes[1]; }

static croplet_status fail_length(croplet_context *ctx, const char *name, croplet_bytes body) {
  return croplet_fail(ctx, CROPLET_CORRUPT, "a %s segment's length, %zu, does not fit its contents", name,
                      body.size + 2);
}

static croplet_status read_components(croplet_context *ctx, const uint8_t *bytes, croplet_frame *frame) {
  for (int i = 0; i < frame->component_count; i++, bytes += 3) {
    croplet_component component = {.id = bytes[0], .h = bytes[1] >> 4, .v = bytes[1] & 15, .quant_slot = bytes[2]};
    if (component.h < 1 || component.h > 4 || component.v < 1 || component.v > 4)
      return croplet_fail(ctx, CROPLET_CORRUPT, "component %d has sampling factors %dx%d; each must be 1 to 4", i,
                          component.h, component.v);
    frame->components[i] = component;
    frame->max_h = CROPLET_MAX(frame->max_h, component.h);
    frame->max_v = CROPLET_MAX(frame->max_v, component.v);
  }
  for (croplet_component *c = frame->components; c < frame->components + frame->component_count; c++) {
    c->block_columns = CROPLET_CEIL_DIV(frame->width * c->h, frame->max_h * 8);
    c->block_rows = CROPLET_CEIL_DIV(frame->height * c->v, frame->max_v * 8);
  }
  return CROPLET_OK;
}

static croplet_status read_frame(croplet_context *ctx, int marker, croplet_bytes body, croplet_frame *frame) {
  enum { PROCESS = 3, PROGRESSIVE = 2, LOSSLESS = 3, DIFFERENTIAL = 4, ARITHMETIC = 8 };  // bits of the marker
  if (frame->component_count) return croplet_fail(ctx, CROPLET_CORRUPT, "the file has a second frame header");
  const char *kind = marker == SOF_LS || marker == LS_PARAMETERS      ? "JPEG-LS"
                     : marker == CROPLET_DHP || marker & DIFFERENTIAL ? "hierarchical JPEG"
                     : (marker & PROCESS) == LOSSLESS                 ? "lossless JPEG"
                                                                      : NULL;
  if (kind) return croplet_fail(ctx, CROPLET_UNSUPPORTED, "%s is not supported", kind);
  uint8_t bytes[6 + 3 * CROPLET_MAX_COMPONENTS] = {0};
  croplet_copy_input(bytes, body.bytes, CROPLET_MIN(body.size, sizeof bytes));
  int precision = bytes[0], height = read_u16(bytes + 1), width = read_u16(bytes + 3), count = bytes[5];
  if (body.size != 6 + 3 * (size_t)count) return fail_length(ctx, "frame", body);

  if (precision != 8) return croplet_fail(ctx, CROPLET_UNSUPPORTED, "%d-bit JPEG is not supported", precision);
  if (!height)
    return croplet_fail(ctx, CROPLET_UNSUPPORTED, "a height of 0, left for a DNL marker to give, is not supported");
  if (!width || !count)
    return croplet_fail(ctx, CROPLET_CORRUPT, "the frame has a width of %d and %d components", width, count);
  if (height > MAX_SIDE || width > MAX_SIDE)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the image is %d high and %d wide; no side may pass %d", height, width,
                        MAX_SIDE);
  if (count == 2 || count > CROPLET_MAX_COMPONENTS)
    return croplet_fail(ctx, CROPLET_UNSUPPORTED, "%d components are not supported, only 1, 3 or 4", count);

  *frame = (croplet_frame){.height = height,
                           .width = width,
                           .component_count = count,
                           .progressive = (marker & PROCESS) == PROGRESSIVE,
                           .arithmetic = marker & ARITHMETIC};
  return read_components(ctx, bytes + 6, frame);
}

static croplet_status read_huffman_tables(croplet_context *ctx, croplet_bytes body, croplet_jpeg_header *header) {
  for (size_t at = 0; at < body.size;) {
    uint8_t head[1 + CROPLET_MAX_CODE_BITS];  // the class and slot, then how many codes have each length
    if (sizeof head > body.size - at) return fail_length(ctx, "Huffman table", body);
    croplet_copy_input(head, body.bytes + at, sizeof head);
    at += sizeof head;
    size_t symbols = 0;
    for (int length = 1; length <= CROPLET_MAX_CODE_BITS; length++) symbols += head[length];
    if (symbols > body.size - at || symbols > 256) return fail_length(ctx, "Huffman table", body);
    int kind = head[0] >> 4, slot = head[0] & 15;
    if (kind > 1 || slot >= CROPLET_TABLE_SLOTS)
      return croplet_fail(ctx, CROPLET_CORRUPT, "a Huffman table has class %d and number %d", kind, slot);
    croplet_huffman_spec *spec = &(kind ? header->ac_tables : header->dc_tables)[slot];
    spec->size = CROPLET_MAX_CODE_BITS + symbols;
    memcpy(spec->bytes, head + 1, CROPLET_MAX_CODE_BITS);
    croplet_copy_input(spec->bytes + CROPLET_MAX_CODE_BITS, body.bytes + at, symbols);
    at += symbols;
  }
  return CROPLET_OK;
}

// Only libjpeg-turbo uses the tables of a DAC segment (T.81 B.2.4.3), but it refuses bad ones in a file of any coding.
static croplet_status check_conditioning(croplet_context *ctx, croplet_bytes body) {
  if (body.size % 2) return fail_length(ctx, "DAC", body);
  for (const uint8_t *table = body.bytes; table < body.bytes + body.size; table += 2) {
    int kind = table[0] >> 4, slot = table[0] & 15, lower = table[1] & 15, upper = table[1] >> 4;
    if (kind > 1)
      return croplet_fail(ctx, CROPLET_CORRUPT, "a DAC segment's table has class %d and number %d", kind, slot);
    if (kind == 0 && lower > upper)
      return croplet_fail(ctx, CROPLET_CORRUPT,
                          "a DAC segment's DC table %d has a lower bound, %d, above its upper bound, %d", slot, lower,
                          upper);
  }
  return CROPLET_OK;
}

static void copy_quantizers(uint16_t *restrict to, const uint8_t *restrict from, bool wide) {
  if (wide)
    for (int k = 0; k < 64; k++) to[k] = (uint16_t)read_u16(from + 2 * k);
  else
    for (int k = 0; k < 64; k++) to[k] = from[k];
}

static croplet_status read_quant_tables(croplet_context *ctx, croplet_bytes body, croplet_jpeg_header *header) {
  for (size_t at = 0, size; at < body.size; at += size) {
    uint8_t head;
    croplet_copy_input(&head, body.bytes + at, 1);
    int slot = head & 15;
    bool wide = head >> 4;
    size = wide ? 1 + 128 : 1 + 64;
    if (size > body.size - at) return fail_length(ctx, "quantisation table", body);
    if (slot >= CROPLET_TABLE_SLOTS)
      return croplet_fail(ctx, CROPLET_CORRUPT, "a quantisation table has number %d", slot);
    copy_quantizers(header->quant_tables[slot], body.bytes + at + 1, wide);
    header->has_quant_table[slot] = true;
  }
  return CROPLET_OK;
}

void croplet_read_quantizers(const croplet_jpeg_header *header, int component, uint16_t quantizers[64]) {
  const uint16_t *table = header->quant_tables[header->frame.components[component].quant_slot];
  for (int k = 0; k < 64; k++) quantizers[croplet_natural_order[k]] = table[k];
}

static croplet_status read_band(croplet_context *ctx, const uint8_t *bytes, bool progressive, croplet_scan *scan) {
  // Some encoders write nonsense here in sequential files.
  scan->first_k = progressive ? bytes[0] : 0;
  scan->last_k = progressive ? bytes[1] : 63;
  scan->high_bit = progressive ? bytes[2] >> 4 : 0;
  scan->low_bit = progressive ? bytes[2] & 15 : 0;
  bool band_is_valid =
      scan->first_k ? scan->first_k <= scan->last_k && scan->last_k < 64 && scan->part_count == 1 : !scan->last_k;
  bool bits_are_valid = scan->low_bit <= 13 && (!scan->high_bit || scan->high_bit == scan->low_bit + 1);
  if (!progressive || (band_is_valid && bits_are_valid)) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_CORRUPT, "a progressive scan has invalid parameters Ss=%d Se=%d Ah=%d Al=%d",
                      scan->first_k, scan->last_k, scan->high_bit, scan->low_bit);
}

// Components come in the frame's order, which also tells apart those that share an id.
static int find_component(const croplet_frame *frame, const croplet_scan *scan, int part, int id) {
  for (int c = part; c < frame->component_count; c++) {
    if (frame->components[c].id != id) continue;
    for (int earlier = 0; earlier < part; earlier++)
      if (scan->parts[earlier].component == c) return -1;
    return c;
  }
  return -1;
}

static croplet_status read_scan(croplet_context *ctx, croplet_bytes body, const croplet_frame *frame,
                                croplet_scan *scan) {
  if (!frame->component_count) return croplet_fail(ctx, CROPLET_CORRUPT, "a scan comes before the frame header");
  uint8_t bytes[4 + 2 * CROPLET_MAX_COMPONENTS] = {0};
  croplet_copy_input(bytes, body.bytes, CROPLET_MIN(body.size, sizeof bytes));
  int count = bytes[0];
  if (count < 1 || count > CROPLET_MAX_COMPONENTS || body.size != 4 + 2 * (size_t)count)
    return fail_length(ctx, "scan", body);
  scan->part_count = count;
  scan->mcu_blocks = 0;
  for (int i = 0; i < count; i++) {
    int id = bytes[1 + 2 * i], slots = bytes[2 + 2 * i], c = find_component(frame, scan, i, id);
    if (c < 0) return croplet_fail(ctx, CROPLET_CORRUPT, "a scan names an unknown or misplaced component, %d", id);
    const croplet_component *component = &frame->components[c];
    bool alone = count == 1;  // then an MCU is one block, whatever the sampling (T.81 A.2.2)
    scan->parts[i] = (croplet_scan_part){c, alone ? 1 : component->h, alone ? 1 : component->v, slots >> 4, slots & 15};
    scan->mcu_blocks += scan->parts[i].h * scan->parts[i].v;
    scan->mcu_columns = alone ? component->block_columns : CROPLET_CEIL_DIV(frame->width, frame->max_h * 8);
    scan->mcu_rows = alone ? component->block_rows : CROPLET_CEIL_DIV(frame->height, frame->max_v * 8);
  }
  if (scan->mcu_blocks > CROPLET_MAX_MCU_BLOCKS)
    return croplet_fail(ctx, CROPLET_CORRUPT, "an MCU has %d blocks; the most allowed is %d", scan->mcu_blocks,
                        CROPLET_MAX_MCU_BLOCKS);
  scan->data = body.bytes + body.size;
  return read_band(ctx, bytes + 1 + 2 * count, frame->progressive, scan);
}

static void read_application_data(int number, croplet_bytes body, croplet_jpeg_header *header) {
  if (number == 0 && body.size >= 14 && !memcmp(body.bytes, "JFIF", 5)) header->has_jfif = true;
  if (number == 14 && body.size >= 12 && !memcmp(body.bytes, "Adobe", 5)) {
    header->has_adobe = true;
    header->adobe_transform = body.bytes[11];
  }
}

static bool is_application_data(int marker) { return (marker & ~15) == CROPLET_APP0; }

static bool is_skippable(int marker) {
  return is_application_data(marker) || marker == CROPLET_COM || marker == CROPLET_DNL;
}

static bool starts_segment(int marker) {
  enum { JPG = 0xC8 };
  return ((marker & ~15) == CROPLET_SOF0 && marker != JPG) || (marker >= CROPLET_SOS && marker <= CROPLET_DHP) ||
         marker == SOF_LS || marker == LS_PARAMETERS || is_skippable(marker);
}

static croplet_status read_segment(croplet_context *ctx, int marker, croplet_bytes body, croplet_jpeg_header *header) {
  if (is_application_data(marker)) read_application_data(marker - CROPLET_APP0, body, header);
  if (is_skippable(marker)) return CROPLET_OK;
  switch (marker) {
    case CROPLET_DAC:
      return check_conditioning(ctx, body);
    case CROPLET_DHT:
      return read_huffman_tables(ctx, body, header);
    case CROPLET_DQT:
      return read_quant_tables(ctx, body, header);
    case CROPLET_DRI:
      if (body.size != 2) return fail_length(ctx, "restart interval", body);
      header->scan.restart_interval = read_u16(body.bytes);
      return CROPLET_OK;
    case CROPLET_SOS:
      return read_scan(ctx, body, &header->frame, &header->scan);
    default:
      return read_frame(ctx, marker, body, &header->frame);
  }
}

// `metadata` is NULL if it is not wanted.
static croplet_status read_segments(croplet_context *ctx, const uint8_t *from, croplet_jpeg_header *header,
                                    croplet_metadata *metadata) {
  for (header->scan.data = NULL; !header->scan.data;) {
    croplet_marker marker = CROPLET_SELECT(ctx->isa, croplet_find_marker)(from, header->end);
    from = marker.after;
    if (marker.code == CROPLET_EOI) break;
    if (croplet_is_restart(marker.code) || marker.code == CROPLET_TEM) continue;
    if (marker.code != CROPLET_NO_MARKER && !starts_segment(marker.code))
      return croplet_fail(ctx, CROPLET_CORRUPT, "%s marker, FF%02X, is at byte %td",
                          marker.code == CROPLET_SOI ? "a second start" : "an unknown", marker.code,
                          from - 2 - header->bytes);

    uint8_t length_bytes[2] = {0};
    if (header->end - from >= 2) croplet_copy_input(length_bytes, from, 2);
    int length = read_u16(length_bytes);
    if (header->end - from < CROPLET_MAX(length, 2))
      return croplet_fail(ctx, CROPLET_TRUNCATED, "the file ends among its headers, after %td bytes",
                          header->end - header->bytes);
    if (length < 2 && !is_skippable(marker.code))
      return croplet_fail(ctx, CROPLET_CORRUPT, "segment FF%02X has a length of %d", marker.code, length);
    croplet_bytes body = {from + 2, (size_t)CROPLET_MAX(length, 2) - 2};
    if (metadata && marker.code == CROPLET_APP0 + 1) croplet_add_metadata(metadata, body);
    CROPLET_TRY(read_segment(ctx, marker.code, body, header));
    from = body.bytes + body.size;
  }
  return CROPLET_OK;
}

croplet_status croplet_read_first_scan(croplet_context *ctx, croplet_jpeg_header *header) {
  croplet_metadata metadata;
  metadata.xmp = (croplet_bytes){0};
  metadata.exif_count = 0;
  CROPLET_TRY(read_segments(ctx, header->bytes + 2, header, &metadata));
  header->orientation = croplet_read_orientation(&metadata);
  return CROPLET_OK;
}

croplet_status croplet_read_next_scan(croplet_context *ctx, const uint8_t *from, croplet_jpeg_header *header) {
  return read_segments(ctx, from, header, NULL);
}
