// Real files, from the folder that CROPLET_CORPUS names or from ../shared/corpus. Skipped when it is not there.
#include <glob.h>
#include <stdio.h>

#include "jpeg/checks.h"

JPEG_SUITE(jpeg_corpus);

// Files whose names start so are refused, by name.
static const struct {
  const char *prefix, *words;
  croplet_status status;
} refusals[] = {{"12bit_", "12-bit", CROPLET_UNSUPPORTED},
                {"lossless_", "lossless", CROPLET_UNSUPPORTED},
                {"jpegls_", "JPEG-LS", CROPLET_UNSUPPORTED},
                {"dnl_444_height0", "height of 0", CROPLET_UNSUPPORTED},
                {"truncated_", "try_recover_truncated", CROPLET_TRUNCATED}};

// 96 settings: every value of channels, ratio, fancy_upscaling, dct_method and bgr.
static croplet_jpeg_attrs numbered_attrs(unsigned n) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.ratio = 1 << n % 4;
  attrs.fancy_upscaling = !(n / 4 % 2);
  attrs.dct_method = n / 8 % 2 ? CROPLET_DCT_INTEGER_ACCURATE : CROPLET_DCT_DEFAULT;
  attrs.bgr = (int32_t)(n / 16 % 2);
  attrs.channels = (int[]){0, 1, 3}[n / 32 % 3];
  return attrs;
}

static void check_file(jpeg_file file, const char *name, const croplet_jpeg_attrs *attrs, uint64_t *random) {
  reference_image reference = decode_reference(file, attrs);
  croplet_jpeg_info info;
  croplet_opened_jpeg *opened = NULL;
  REQUIRE(!croplet_read_jpeg_info(ctx, file.bytes, file.size, attrs, &info), "%s: %s", name,
          croplet_error_message(ctx));
  REQUIRE(!croplet_open_jpeg(ctx, file.bytes, file.size, &opened), "%s: %s", name, croplet_error_message(ctx));
  croplet_window whole = all_of(&reference), part = random_window(random, reference.height, reference.width);
  FOR_EACH_ISA(ctx) {
    require_slice(crop(file, whole, attrs), &reference, whole, name);
    require_slice(crop(file, part, attrs), &reference, part, name);
    REQUIRE((croplet_last_method(ctx) == CROPLET_METHOD_LIBJPEG) == info.arithmetic, "%s", name);
  }
  require_slice(crop_from(file, opened, part, attrs), &reference, part, name);
  REQUIRE(croplet_last_method(ctx) == CROPLET_METHOD_OPENED, "%s", name);
  croplet_close_jpeg(opened);
  free(reference.pixels);
}

// Each file takes the next `settings` of the 96, or all of them if CROPLET_EXHAUSTIVE is set.
static void check_folder(const char *folder, unsigned settings) {
  const char *corpus = getenv("CROPLET_CORPUS");
  char pattern[4096];
  snprintf(pattern, sizeof pattern, "%s/%s/*", corpus ? corpus : CROPLET_SOURCE_DIR "/../shared/corpus", folder);
  glob_t found;
  if (glob(pattern, 0, NULL, &found)) cr_skip_test("no files match %s", pattern);
  if (getenv("CROPLET_EXHAUSTIVE")) settings = 96;

  uint64_t random = 1;
  for (unsigned i = 0, n = 0; i < found.gl_pathc; i++) {
    const char *name = strrchr(found.gl_pathv[i], '/') + 1;
    jpeg_file file = read_whole_file(found.gl_pathv[i]);
    size_t r = 0;
    while (r < CROPLET_COUNT(refusals) && strncmp(name, refusals[r].prefix, strlen(refusals[r].prefix)) != 0) r++;
    if (r < CROPLET_COUNT(refusals)) require_refusal(file, refusals[r].status, refusals[r].words);
    for (unsigned s = 0; s < settings && r == CROPLET_COUNT(refusals); s++) {
      croplet_jpeg_attrs attrs = numbered_attrs(n++ * 37);
      check_file(file, name, &attrs, &random);
    }
    free(file.bytes);
  }
  globfree(&found);
}

Test(jpeg_corpus, imagenet) { check_folder("imagenet", 1); }
Test(jpeg_corpus, photos) { check_folder("photos", 1); }
Test(jpeg_corpus, variants) { check_folder("variants", 4); }
