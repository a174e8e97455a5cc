// Most mutations make some block overflow the inverse transform, and its pixels are then unspecified. So files are
// compared with libjpeg-turbo only if a transform in floats keeps every sample near the range of a byte.
#include "intact.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "support/jpeg_files.h"

enum { MAX_SAMPLE = 192 };  // either side of zero, where a byte reaches 128

__attribute__((no_sanitize("address", "undefined", "coverage"))) static bool block_is_in_range(
    const JCOEF *block, const JQUANT_TBL *table) {
  static float basis[8][8];
  for (int i = basis[0][0] ? 64 : 0; i < 64; i++) {
    int u = i / 8, x = i % 8;
    basis[u][x] = (float)(cos((2 * x + 1) * u * M_PI / 16) / (u ? 2 : sqrt(8)));
  }
  float samples[8][8] = {{0}};
  for (int k = 0; k < 64; k++)
    for (int i = 0; block[k] && i < 64; i++)
      samples[i / 8][i % 8] += (float)block[k] * (float)table->quantval[k] * basis[k / 8][i / 8] * basis[k % 8][i % 8];
  for (int i = 0; i < 64; i++)
    if (fabsf(samples[i / 8][i % 8]) > MAX_SAMPLE) return false;
  return true;
}

static void on_error(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }
static void stay_silent(j_common_ptr jpeg) { (void)jpeg; }

static bool blocks_are_in_range(struct jpeg_decompress_struct *jpeg) {
  jvirt_barray_ptr *arrays = jpeg_read_coefficients(jpeg);
  for (int c = 0; c < jpeg->num_components; c++) {
    const jpeg_component_info *component = &jpeg->comp_info[c];
    if (!component->quant_table) return false;
    for (JDIMENSION y = 0; y < component->height_in_blocks; y++) {
      JBLOCKROW row = *jpeg->mem->access_virt_barray((j_common_ptr)jpeg, arrays[c], y, 1, FALSE);
      for (JDIMENSION x = 0; x < component->width_in_blocks; x++)
        if (!block_is_in_range(row[x], component->quant_table)) return false;
    }
  }
  return true;
}

// Starting checks the first scan's tables. In this mode it reads no data, and makes no pixels.
static bool can_start(struct jpeg_decompress_struct *jpeg) {
  jpeg->buffered_image = jpeg->raw_data_out = TRUE;
  return jpeg_start_decompress(jpeg);
}

typedef bool libjpeg_test(struct jpeg_decompress_struct *jpeg);

static bool read_headers_and_test(struct jpeg_decompress_struct *jpeg, const fuzz_input *input, libjpeg_test *test) {
  if (setjmp(*(jmp_buf *)jpeg->client_data)) return false;
  jpeg_create_decompress(jpeg);
  jpeg_mem_src(jpeg, input->bytes, input->size);
  jpeg_read_header(jpeg, TRUE);
  return test(jpeg);
}

// False after a fatal error too.
static bool passes(const fuzz_input *input, libjpeg_test *test) {
  jmp_buf failed;
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &failed};
  errors.error_exit = on_error;
  errors.output_message = stay_silent;
  bool passed = read_headers_and_test(&jpeg, input, test);
  jpeg_destroy_decompress(&jpeg);
  return passed;
}

bool fuzz_libjpeg_accepts_headers(const fuzz_input *input) { return passes(input, can_start); }

void fuzz_compare_if_intact(const fuzz_input *input, croplet_image whole) {
  jpeg_file file = {(uint8_t *)input->bytes, input->size};
  if ((input->attrs.apply_orientation && input->info.orientation != 1) || !passes(input, blocks_are_in_range)) return;
  reference_image reference = decode_reference(file, &input->attrs);
  if (reference.pixels) {
    FUZZ_REQUIRE(reference.height == whole.height && reference.width == whole.width &&
                 reference.channels == whole.channels);
    croplet_window window = {0, 0, whole.height, whole.width};
    FUZZ_REQUIRE(first_different_row(&reference, window, whole.height, whole.pixels, 0) < 0);
  }
  free(reference.pixels);
}
