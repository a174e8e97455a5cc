#include "jpeg/checks.h"

#include "support/guard.h"

croplet_context *ctx;
static guarded output;

void create_context(void) {
  ctx = croplet_context_create(1);
  output = guard(0, true);
}

void destroy_context(void) {
  croplet_context_destroy(ctx);
  unguard(output);
}

croplet_jpeg_attrs random_attrs(uint64_t *random) {
  static const int channels[] = {0, 1, 3, 3}, ratios[] = {1, 1, 1, 2, 4, 8};
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.channels = RANDOM_CHOICE(random, channels);
  attrs.ratio = RANDOM_CHOICE(random, ratios);
  attrs.fancy_upscaling = random_between(random, 0, 3) > 0;
  attrs.dct_method = random_between(random, 0, 2);
  attrs.bgr = random_between(random, 0, 1);
  return attrs;
}

croplet_window random_window(uint64_t *random, int height, int width) {
  croplet_window window;
  window.height = random_between(random, 1, height);
  window.width = random_between(random, 1, width);
  window.y = random_between(random, 0, height - window.height);
  window.x = random_between(random, 0, width - window.width);
  return window;
}

outcome crop_from(jpeg_file file, const croplet_opened_jpeg *opened, croplet_window window,
                  const croplet_jpeg_attrs *attrs) {
  static unsigned calls;
  bool at_end = ++calls % 4;
  guarded input = guard(opened ? 0 : file.size, at_end);
  if (!opened) memcpy(input.bytes, file.bytes, file.size);

  croplet_jpeg_info info;
  croplet_window fitted = window;
  outcome got = {opened ? croplet_read_opened_jpeg_info(ctx, opened, attrs, &info)
                        : croplet_read_jpeg_info(ctx, input.bytes, file.size, attrs, &info),
                 {0}};
  if (got.status == CROPLET_OK) got.status = croplet_resolve_window(ctx, &info, &fitted);
  size_t size = got.status ? 1 : (size_t)fitted.height * (size_t)fitted.width * (size_t)info.channels;
  unguard(output);
  output = guard(size, at_end);
  got.image = (croplet_image){.pixels = memset(output.bytes, 0xA5, size), .capacity = size};

  croplet_status foreseen = got.status;
  got.status = opened ? croplet_crop_opened_jpeg(ctx, opened, window, attrs, &got.image)
                      : croplet_decode_and_crop_jpeg(ctx, input.bytes, file.size, window, attrs, &got.image);
  REQUIRE(!foreseen || foreseen == got.status, "the info call said %d and the decode %d", foreseen, got.status);
  unguard(input);
  return got;
}

void require_slice(outcome got, const reference_image *reference, croplet_window window, const char *label) {
  REQUIRE(reference->pixels, "%s: libjpeg-turbo refused it", label);
  REQUIRE(got.status == CROPLET_OK, "%s: %s", label, croplet_error_message(ctx));
  REQUIRE(got.image.height == window.height && got.image.width == window.width, "%s", label);
  REQUIRE(got.image.channels == reference->channels && got.image.exact_rows == window.height, "%s", label);
  int row = first_different_row(reference, window, window.height, got.image.pixels, got.image.row_stride);
  REQUIRE(row < 0, "%s, %s: row %d of the window %d,%d,%d,%d differs", label, croplet_context_isa(ctx), row, window.y,
          window.x, window.height, window.width);
}

void require_same_image(jpeg_file file, jpeg_file clean, const char *label) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(clean, &attrs);
  FOR_EACH_ISA(ctx) require_slice(crop(file, CROPLET_WHOLE_IMAGE, NULL), &reference, all_of(&reference), label);
  free(reference.pixels);
}

void require_refusal(jpeg_file file, croplet_status status, const char *words) {
  croplet_status got = crop(file, CROPLET_WHOLE_IMAGE, NULL).status;
  const char *message = croplet_error_message(ctx);
  REQUIRE(got == status && strstr(message, words), "wanted %s with \"%s\", got %s with \"%s\"",
          croplet_status_name(status), words, croplet_status_name(got), message);
}
