#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "support/jpeg_files.h"

// The vector code's fast inverse DCT overflows on sharp edges.
__attribute__((constructor)) static void use_plain_c(void) { setenv("JSIMD_FORCENONE", "1", 1); }

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  jmp_buf failed;
  reference_image image;
  uint8_t *row;
} decoder;

static void on_error(j_common_ptr jpeg) { longjmp(((decoder *)jpeg)->failed, 1); }
static void stay_silent(j_common_ptr jpeg) { (void)jpeg; }

static void store_pixel(const struct jpeg_decompress_struct *jpeg, const uint8_t *in, int channels, bool bgr,
                        uint8_t *out) {
  int rgb[3];
  for (int c = 0; c < 3; c++) {
    rgb[c] = in[jpeg->output_components == 1 ? 0 : c];
    if (jpeg->output_components == 4)
      rgb[c] = (jpeg->saw_Adobe_marker ? in[c] * in[3] : (255 - in[c]) * (255 - in[3])) / 255;
  }
  if (channels == 1) *out = (uint8_t)((19595 * rgb[0] + 38470 * rgb[1] + 7471 * rgb[2] + 32768) >> 16);
  for (int c = 0; c < 3 && channels == 3; c++) out[c] = (uint8_t)rgb[bgr ? 2 - c : c];
}

static bool decode(decoder *self, jpeg_file file, const croplet_jpeg_attrs *attrs) {
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  if (setjmp(self->failed)) return false;
  jpeg_create_decompress(jpeg);
  jpeg_mem_src(jpeg, file.bytes, file.size);
  jpeg_read_header(jpeg, TRUE);
  int channels = attrs->channels ? attrs->channels : jpeg->num_components == 1 ? 1 : 3;
  jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg->scale_num = 1;
  jpeg->scale_denom = (unsigned)attrs->ratio;
  jpeg->do_fancy_upsampling = attrs->fancy_upscaling;
  jpeg->do_block_smoothing = FALSE;
  jpeg->dct_method = attrs->dct_method == CROPLET_DCT_INTEGER_ACCURATE ? JDCT_ISLOW : JDCT_IFAST;
  jpeg_start_decompress(jpeg);

  size_t width = jpeg->output_width, components = (size_t)jpeg->output_components;
  self->image = (reference_image){malloc(jpeg->output_height * width * (size_t)channels), (int)jpeg->output_height,
                                  (int)width, channels, 0};
  self->row = malloc(width * components);
  for (uint8_t *out = self->image.pixels; jpeg->output_scanline < jpeg->output_height;) {
    jpeg_read_scanlines(jpeg, &self->row, 1);
    for (size_t x = 0; x < width; x++, out += channels)
      store_pixel(jpeg, self->row + x * components, channels, attrs->bgr, out);
  }
  return true;
}

reference_image decode_reference(jpeg_file file, const croplet_jpeg_attrs *attrs) {
  decoder self = {0};
  self.jpeg.err = jpeg_std_error(&self.errors);
  self.errors.error_exit = on_error;
  self.errors.output_message = stay_silent;
  if (!decode(&self, file, attrs)) {
    free(self.image.pixels);
    self.image.pixels = NULL;
  }
  self.image.warnings = (int)self.errors.num_warnings;
  jpeg_destroy_decompress(&self.jpeg);
  free(self.row);
  return self.image;
}

int first_different_row(const reference_image *reference, croplet_window window, int rows, const uint8_t *pixels,
                        size_t row_stride) {
  size_t channels = (size_t)reference->channels, row_bytes = (size_t)window.width * channels;
  for (int y = 0; y < rows; y++) {
    const uint8_t *expected =
        reference->pixels + ((size_t)(window.y + y) * (size_t)reference->width + (size_t)window.x) * channels;
    if (memcmp(expected, pixels + (size_t)y * (row_stride ? row_stride : row_bytes), row_bytes) != 0) return y;
  }
  return -1;
}
