#include "io/jpeg_writer.h"

#include <jpeglib.h>
#include <setjmp.h>
#include <string.h>

#include "io/orientation.h"

// Each file gets this as a comment, within its first bytes.
static const char signature[] = "Written by croplet";
enum { SIGNED_BYTES = 128 };

typedef struct {
  struct jpeg_compress_struct encoder;  // first, so that libjpeg's pointer to it is one to the whole
  struct jpeg_error_mgr errors;
  jmp_buf failure;
  cli_error *error;
} jpeg_writer;

static void on_error(j_common_ptr encoder) {
  jpeg_writer *self = (jpeg_writer *)encoder;
  char message[JMSG_LENGTH_MAX];
  self->errors.format_message(encoder, message);
  (void)CLI_FAIL(self->error, "cannot write JPEG: %s", message);
  longjmp(self->failure, 1);
}

static void write_orientation(j_compress_ptr encoder, int32_t orientation) {
  struct {
    char prefix[6];
    cli_exif exif;
  } segment = {"Exif", cli_orientation_exif(orientation)};
  jpeg_write_marker(encoder, JPEG_APP0 + 1, (const JOCTET *)&segment, sizeof segment);
}

static bool write_image(jpeg_writer *self, FILE *stream, const cli_array *image, int quality, int32_t orientation) {
  j_compress_ptr encoder = &self->encoder;
  if (setjmp(self->failure)) return false;
  jpeg_create_compress(encoder);
  jpeg_stdio_dest(encoder, stream);
  encoder->image_height = (JDIMENSION)image->shape[0];
  encoder->image_width = (JDIMENSION)image->shape[1];
  encoder->input_components = (int)image->shape[2];
  encoder->in_color_space = image->shape[2] == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(encoder);
  jpeg_set_quality(encoder, quality, TRUE);
  jpeg_start_compress(encoder, TRUE);
  if (orientation > 1) write_orientation(encoder, orientation);
  jpeg_write_marker(encoder, JPEG_COM, (const JOCTET *)signature, sizeof signature - 1);
  while (encoder->next_scanline < encoder->image_height) {
    JSAMPROW row = (JSAMPROW)image->data + encoder->next_scanline * image->shape[1] * image->shape[2];
    jpeg_write_scanlines(encoder, &row, 1);
  }
  jpeg_finish_compress(encoder);
  return true;
}

bool cli_write_jpeg(FILE *stream, const cli_array *image, int quality, int32_t orientation, cli_error *error) {
  jpeg_writer self = {.error = error};
  self.encoder.err = jpeg_std_error(&self.errors);
  self.errors.error_exit = on_error;
  bool ok = write_image(&self, stream, image, quality, orientation);
  jpeg_destroy_compress(&self.encoder);
  return ok;
}

bool cli_wrote_jpeg(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  char start[SIGNED_BYTES];
  size_t size = fread(start, 1, sizeof start, file);
  fclose(file);
  return memmem(start, size, signature, sizeof signature - 1);
}
