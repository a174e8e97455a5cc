// Unusual files: those that lose no pixel decode normally, and the rest are refused by name.
#include <stdio.h>

#include <jpeglib.h>

#include "jpeg/checks.h"
#include "support/crafted.h"

static jpeg_file clean;

static void set_up(void) {
  create_context();
  clean = encode_jpeg((jpeg_recipe){.height = 50, .width = 60, .h = {2}, .restart_interval = 3});
}

static void tear_down(void) {
  free(clean.bytes);
  destroy_context();
}

TestSuite(jpeg_quirks, .init = set_up, .fini = tear_down);

static size_t at_marker(int code) { return find_marker(clean, code, 0); }

#define EDITED(at, removed, text) splice(clean, at, removed, text, sizeof(text) - 1)

static void accept(jpeg_file file, const char *label) {
  require_same_image(file, clean, label);
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(clean, &attrs);
  croplet_opened_jpeg *opened;
  croplet_open_jpeg(ctx, file.bytes, file.size, &opened);
  croplet_window window = {30, 20, 20, 40};
  require_slice(crop_from(file, opened, window, NULL), &reference, window, label);
  croplet_close_jpeg(opened);
  free(reference.pixels);
  free(file.bytes);
}

static void refuse(jpeg_file file, croplet_status status, const char *words) {
  require_refusal(file, status, words);
  free(file.bytes);
}

Test(jpeg_quirks, stray_and_fill_bytes) {
  accept(EDITED(2, 0, "junk"), "after the start marker");
  accept(EDITED(at_marker(0xC0), 0, "\x01\xFF\x00\xFF\xFF"), "between segments");
  accept(EDITED(at_marker(0xD1), 0, "\xFF\xFF\xFF"), "fill before a restart");
  accept(EDITED(at_marker(0xD1), 0, "stray bytes"), "before a restart");
  accept(EDITED(clean.size - 2, 0, "stray\xFF\xFF"), "before the end marker");
  accept(EDITED(clean.size, 0, "\xFF\xD8\xFF\xE0 and more"), "after the end");
  accept(EDITED(clean.size - 2, 2, ""), "no end marker");
  accept(EDITED(clean.size - 1, 1, ""), "half an end marker");
  enum { MORE_THAN_A_PIECE = 300000 };
  void *zeros = calloc(MORE_THAN_A_PIECE, 1);
  accept(splice(clean, at_marker(0xD1), 0, zeros, MORE_THAN_A_PIECE), "a long gap before a restart");
  free(zeros);
}

Test(jpeg_quirks, odd_headers) {
  accept(EDITED(at_marker(0xC4), at_marker(0xDD) - at_marker(0xC4), ""), "no Huffman tables");
  accept(EDITED(find_scan_data(clean) - 3, 3, "\x00\x00\x11"), "odd scan parameters");
  accept(EDITED(2, at_marker(0xDB) - 2,
                "\xFF\xEE\x00\x0E"
                "Adobe\0\0\0\0\0\0\x07"),
         "an unknown Adobe transform");
  accept(EDITED(2, 0, "\xFF\xFE\x00\x00"), "a comment of length 0");
}

Test(jpeg_quirks, the_standard_tables_are_those_of_libjpeg) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  for (int i = 0; i < 4; i++) {
    const croplet_huffman_spec *ours = &(i < 2 ? croplet_standard_dc : croplet_standard_ac)[i % 2];
    const JHUFF_TBL *theirs = (i < 2 ? jpeg.dc_huff_tbl_ptrs : jpeg.ac_huff_tbl_ptrs)[i % 2];
    size_t symbols = 0;
    for (int length = 1; length <= 16; length++) symbols += theirs->bits[length];
    cr_assert_eq(ours->size, 16 + symbols);
    cr_assert(!memcmp(ours->bytes, theirs->bits + 1, 16) && !memcmp(ours->bytes + 16, theirs->huffval, symbols));
  }
  jpeg_destroy_compress(&jpeg);
}

Test(jpeg_quirks, other_formats_and_processes) {
  size_t frame = at_marker(0xC0);
  refuse(EDITED(0, clean.size, ""), CROPLET_NOT_JPEG, "empty");
  refuse(EDITED(0, 8, "\x89PNG\r\n\x1A\n"), CROPLET_NOT_JPEG, "this is a PNG file");
  refuse(EDITED(0, 12, "RIFF1234WEBP"), CROPLET_NOT_JPEG, "WebP");
  refuse(EDITED(0, 1, "?"), CROPLET_NOT_JPEG, "FF D8");
  refuse(EDITED(frame + 1, 1, "\xC3"), CROPLET_UNSUPPORTED, "lossless");
  refuse(EDITED(frame + 1, 1, "\xC5"), CROPLET_UNSUPPORTED, "hierarchical");
  refuse(EDITED(frame + 1, 1, "\xF7"), CROPLET_UNSUPPORTED, "JPEG-LS");
  refuse(EDITED(frame + 4, 1, "\x0C"), CROPLET_UNSUPPORTED, "12-bit");
  refuse(EDITED(frame + 5, 2, "\0\0"), CROPLET_UNSUPPORTED, "height of 0");
  refuse(EDITED(frame + 14, 1, "\x31"), CROPLET_UNSUPPORTED, "fractional");
}

Test(jpeg_quirks, broken_headers) {
  size_t frame = at_marker(0xC0), table = at_marker(0xC4);
  refuse(EDITED(frame + 11, 1, "\x01"), CROPLET_CORRUPT, "sampling factors 0x1");
  refuse(EDITED(frame + 11, 1, "\x44"), CROPLET_CORRUPT, "18 blocks");
  refuse(EDITED(frame + 12, 1, "\x03"), CROPLET_CORRUPT, "quantisation table 3 is missing");
  refuse(EDITED(frame, 0, "\xFF\xD8"), CROPLET_CORRUPT, "second start");
  refuse(EDITED(frame, 0, "\xFF\xD9"), CROPLET_CORRUPT, "before any image data");
  refuse(EDITED(table + 5, 3, "\x03\x00\x03"), CROPLET_CORRUPT, "DC Huffman table 0 is invalid");
  refuse(EDITED(table + 21, 1, "\x10"), CROPLET_CORRUPT, "DC Huffman table 0 is invalid");
  refuse(EDITED(find_scan_data(clean) - 4, 1, "\x13"), CROPLET_CORRUPT, "AC Huffman table 3 is missing");
  refuse(EDITED(at_marker(0xDA), 0, "\xFF\xC4\x00\x13\x10\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), CROPLET_CORRUPT,
         "in no table");
}

Test(jpeg_quirks, a_bad_conditioning_table_is_a_fault_in_the_headers) {
  accept(EDITED(2, 0, "\xFF\xCC\x00\x06\x0F\x33\x1F\x0F"), "valid tables");
  refuse(EDITED(2, 0, "\xFF\xCC\x00\x04\x20\x10"), CROPLET_CORRUPT, "class 2");
  refuse(EDITED(2, 0, "\xFF\xCC\x00\x04\x01\x34"), CROPLET_CORRUPT, "lower bound, 4");
  refuse(EDITED(2, 0, "\xFF\xCC\x00\x03\x00"), CROPLET_CORRUPT, "length, 3");
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/bad-dac.jpg");
  cr_assert_eq(croplet_read_jpeg_info(ctx, file.bytes, file.size, NULL, &(croplet_jpeg_info){0}), CROPLET_CORRUPT);
  free(file.bytes);
}

// `file` is headers and an end marker.
static void require_verdict_of_libjpeg(jpeg_file file, size_t changed) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), 8);
  croplet_jpeg_info info;
  croplet_status status = croplet_read_jpeg_info(ctx, file.bytes, file.size, &attrs, &info);
  if (status == CROPLET_UNSUPPORTED) return;  // newer releases of libjpeg-turbo support more
  reference_image reference = decode_reference(file, &attrs);
  REQUIRE((status == CROPLET_OK) == (reference.pixels != NULL), "byte %zu as %02X: \"%s\"", changed,
          file.bytes[changed], croplet_error_message(ctx));
  free(reference.pixels);
}

Test(jpeg_quirks, changed_headers_are_refused_exactly_when_libjpeg_refuses_them) {
  uint64_t random = 7;
  for (int kind = 0; kind < 6; kind++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){
        .height = 8, .width = 8, .scans = kind % 3, .arithmetic = kind / 3, .own_tables = true, .restart_interval = 1});
    size_t data = find_scan_data(file);
    jpeg_file headers = splice(file, data, file.size - data, "\xFF\xD9", 2);
    for (size_t at = 0; at < data; at++) {
      for (int change = 0; change < 24; change++) {
        headers.bytes[at] = (uint8_t)(change < 8 ? file.bytes[at] ^ 1 << change : random_between(&random, 0, 255));
        require_verdict_of_libjpeg(headers, at);
      }
      headers.bytes[at] = file.bytes[at];
    }
    free(headers.bytes);
    free(file.bytes);
  }
}

// Pillow takes the inks of every CMYK file as inverted, and shows this one in colour.
Test(jpeg_quirks, cmyk_without_an_adobe_segment_is_not_inverted) {
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/cmyk-no-adobe.jpg");
  require_same_image(file, file, "TensorFlow's formula");
  croplet_image image = crop(file, CROPLET_WHOLE_IMAGE, NULL).image;
  for (size_t i = 0; i < image.capacity; i++) REQUIRE(!((const uint8_t *)image.pixels)[i], "byte %zu", i);
  free(file.bytes);
}

Test(jpeg_quirks, zero_and_huge_quantisers) {
  uint8_t table[5 + 128] = {0xFF, 0xDB, 0, 131, 0x10};
  jpeg_file zero = splice(clean, at_marker(0xDA), 0, table, sizeof table);
  require_same_image(zero, zero, "zero quantisers");
  memset(table + 5, 0xFF, 128);
  jpeg_file huge = splice(clean, at_marker(0xDA), 0, table, sizeof table);
  reference_image portable = {calloc(50 * 60, 3), 50, 60, 3, 0};
  for (int ratio = 1; ratio <= 8; ratio *= 2) {
    croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), ratio);
    FOR_EACH_ISA(ctx) {
      outcome got = crop(huge, CROPLET_WHOLE_IMAGE, &attrs);
      if (ctx->isa == CROPLET_ISA_PORTABLE) memcpy(portable.pixels, got.image.pixels, got.image.capacity);
      cr_assert(got.status == CROPLET_OK && !memcmp(portable.pixels, got.image.pixels, got.image.capacity));
    }
  }
  free(portable.pixels);
  free(huge.bytes);
  free(zero.bytes);
}

static void accept_crafted(crafted_file *crafted, const char *label) {
  jpeg_file file = finish_crafting(crafted);
  require_same_image(file, file, label);
  cr_assert_eq(croplet_last_method(ctx), CROPLET_METHOD_LOCATED);
  free(file.bytes);
}

Test(jpeg_quirks, a_run_past_the_last_coefficient_stores_there) {
  uint64_t random = 3;
  crafted_file crafted = start_crafting(160, 160, 400 * 200);
  for (int block = 0; block < 400; block++) {
    put_dc(&crafted, block % 2 ? 40 : -40);
    for (int k = 1, run; k < 64; k += run + 1) {
      run = random_between(&random, 0, 15);
      put_ac(&crafted, run, run == 15 && block % 2 ? 0 : 2 * random_between(&random, -20, 20) + 1);
    }
  }
  accept_crafted(&crafted, "long runs");
}

Test(jpeg_quirks, a_dc_sum_wraps_at_16_bits) {
  crafted_file crafted = start_crafting(400, 400, 2500 * 4);
  for (int block = 0; block < 2500; block++) {
    put_dc(&crafted, 32767 - block % 3);
    put_ac(&crafted, 0, 0);
  }
  jpeg_file file = finish_crafting(&crafted);
  croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), 8);
  reference_image reference = decode_reference(file, &attrs);
  FOR_EACH_ISA(ctx)
  require_slice(crop(file, (croplet_window){40, 7, 9, 30}, &attrs), &reference, (croplet_window){40, 7, 9, 30}, "");
  free(reference.pixels);
  free(file.bytes);
}

Test(jpeg_quirks, lanes_that_never_fall_into_step) {
  jpeg_file file = craft_out_of_step(480, 480);
  require_same_image(file, file, "out of step");
  free(file.bytes);
}
