#include "jpeg/baseline.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// Needs stdio.h first.
#include <jpeglib.h>

// Asking for a whole row group at once saves libjpeg-turbo a copy.
enum { ROWS_AT_ONCE = 4 };

static void leave(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

static void stay_quiet(j_common_ptr jpeg) { (void)jpeg; }

// TensorFlow's formula. Adobe files store their inks inverted.
static void convert_cmyk(const uint8_t *cmyk, int width, bool adobe, int channels, uint8_t *out) {
  unsigned flip = adobe ? 0 : 255;
  for (int x = 0; x < width; x++, cmyk += 4, out += channels) {
    unsigned k = cmyk[3] ^ flip;
    unsigned r = (cmyk[0] ^ flip) * k / 255, g = (cmyk[1] ^ flip) * k / 255, b = (cmyk[2] ^ flip) * k / 255;
    if (channels == 1) {
      out[0] = (19595 * r + 38470 * g + 7471 * b + 32768) >> 16;
    } else {
      out[0] = r;
      out[1] = g;
      out[2] = b;
    }
  }
}

static void start(j_decompress_ptr jpeg, const croplet_jpeg_attrs *attrs) {
  jpeg_read_header(jpeg, TRUE);
  jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : attrs->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg->scale_num = 1;
  jpeg->scale_denom = attrs->ratio;
  jpeg->do_fancy_upsampling = attrs->fancy_upscaling;
  jpeg->do_block_smoothing = FALSE;
  jpeg->dct_method = attrs->dct_method == CROPLET_DCT_INTEGER_ACCURATE ? JDCT_ISLOW : JDCT_IFAST;
  jpeg_start_decompress(jpeg);
}

static void read_window(j_decompress_ptr jpeg, croplet_window window, int channels, uint8_t *pixels) {
  JDIMENSION left = window.x, width = window.width;
  if (width != jpeg->output_width) jpeg_crop_scanline(jpeg, &left, &width);
  if (window.y) jpeg_skip_scanlines(jpeg, window.y);

  // The library widens a window to an MCU boundary; only then, or for CMYK, do rows need a second pass.
  bool cmyk = jpeg->out_color_space == JCS_CMYK, direct = !cmyk && width == (JDIMENSION)window.width;
  JSAMPROW direct_rows[ROWS_AT_ONCE];
  JSAMPARRAY rows =
      direct ? direct_rows
             : jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width * jpeg->output_components, ROWS_AT_ONCE);
  size_t row_bytes = (size_t)window.width * channels, margin = (size_t)(window.x - left) * jpeg->output_components;
  for (int y = 0, count; y < window.height; y += count) {
    count = window.height - y < ROWS_AT_ONCE ? window.height - y : ROWS_AT_ONCE;
    for (int i = 0; direct && i < count; i++) rows[i] = pixels + (y + i) * row_bytes;
    count = (int)jpeg_read_scanlines(jpeg, rows, count);
    for (int i = 0; !direct && i < count; i++) {
      uint8_t *out = pixels + (y + i) * row_bytes;
      if (cmyk)
        convert_cmyk(rows[i] + margin, window.width, jpeg->saw_Adobe_marker, channels, out);
      else
        memcpy(out, rows[i] + margin, row_bytes);
    }
  }
}

bool bench_libjpeg_crop(const void *bytes, size_t size, croplet_window window, const croplet_jpeg_attrs *attrs,
                        uint8_t *pixels) {
  jmp_buf on_error;
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &on_error};
  errors.error_exit = leave;
  errors.output_message = stay_quiet;
  if (setjmp(on_error)) {
    jpeg_destroy_decompress(&jpeg);
    return false;
  }
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, bytes, size);
  start(&jpeg, attrs);
  read_window(&jpeg, window, attrs->channels, pixels);
  jpeg_destroy_decompress(&jpeg);
  return true;
}
