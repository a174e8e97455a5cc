// Compares an instruction set's JPEG decoder and resize with the portable ones and with libjpeg-turbo, in two runs, so
// that an emulator has to execute nothing but the code under test:
//
//   replay record CASES [JPEG...]   makes seeded files, and stores what the portable build gives for them and these
//   replay check CASES [ISA]        runs them again; it fails unless new contexts get that instruction set
#include <croplet/resize.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jpeg/workspace.h"
#include "support/jpeg_files.h"
#include "support/random.h"

enum { CROPS_PER_FILE = 2, RESIZES = 400 };

typedef struct {
  int32_t status, method, exact_rows, opened_status;
  uint64_t digest, opened_digest;
} outcome;

// The file of cases has the digest of each resize, and then these, each followed by its JPEG.
typedef struct {
  char label[64];
  uint64_t size;
  struct {
    croplet_jpeg_attrs attrs;
    croplet_window window;
    outcome expected;
  } crops[CROPS_PER_FILE];
} test_case;

static croplet_context *ctx;

static void require(bool condition, const char *label, const char *complaint) {
  if (condition) return;
  fprintf(stderr, "%s: %s\n", label, complaint);
  exit(EXIT_FAILURE);
}

static uint64_t digest_of(const uint64_t *words, size_t count) {
  uint64_t digest = 0;
  for (size_t i = 0; i < count; i++) digest = (digest ^ digest >> 29 ^ words[i]) * 0x9E3779B97F4A7C15;
  return digest;
}

static uint64_t resize_digest(uint64_t seed) {
  static const int32_t channel_counts[] = {3, 3, 3, 1, 1, 2, 4, 5, 16, 33};
  uint64_t random = seed * 0x9E3779B97F4A7C15;
  int32_t channels = RANDOM_CHOICE(&random, channel_counts), sides[4];
  for (int i = 0; i < 4; i++) sides[i] = random_between(&random, 1, i % 2 ? 70 : 12);
  croplet_resize_input input = {NULL, 1, sides[0], sides[1], channels, random_between(&random, 0, 1), 0};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  attrs.antialias = random_between(&random, 0, 1);
  if (input.dtype == CROPLET_UINT8 && !attrs.antialias) attrs.match = random_between(&random, 0, CROPLET_MATCH_OPENCV);
  if (attrs.match != CROPLET_MATCH_TENSORFLOW && attrs.match != CROPLET_MATCH_OPENCV)
    attrs.method = random_between(&random, CROPLET_BILINEAR, CROPLET_LANCZOS);
  attrs.layout = random_between(&random, 0, 1);
  attrs.input_layout = random_between(&random, 0, 1);
  attrs.dtype = random_between(&random, CROPLET_FLOAT32, CROPLET_INT8);
  // A crop that is larger than the resized image is padded.
  if (attrs.dtype != CROPLET_FLOAT16) attrs.shorter_side = random_between(&random, 0, 8);
  // Bochs rounds float16 ties wrongly. At the same size nothing needs rounding.
  if (attrs.dtype == CROPLET_FLOAT16) sides[2] = sides[0], sides[3] = sides[1];
  if (attrs.dtype == CROPLET_FLOAT32) attrs = croplet_resize_with_mean(croplet_resize_with_scale(attrs, 0.3f), 9, 9, 9);

  size_t samples = (size_t)sides[0] * sides[1] * channels, words = (size_t)sides[2] * sides[3] * channels / 2 + 1;
  void *pixels = malloc(samples * sizeof(float));
  for (size_t i = 0; i < samples; i++) {
    if (input.dtype == CROPLET_UINT8)
      ((uint8_t *)pixels)[i] = random_between(&random, 0, 255);
    else
      ((float *)pixels)[i] = random_between(&random, 0, 255);
  }
  input.data = pixels;
  input.size = samples * sizeof(float);
  croplet_resize_output output = {calloc(words, sizeof(uint64_t)), words * sizeof(uint64_t), .height = sides[2],
                                  .width = sides[3]};
  require(croplet_resize(ctx, input, &attrs, output) == CROPLET_OK, "resize", croplet_error_message(ctx));
  uint64_t digest = digest_of(output.data, words);
  free(output.data);
  free(pixels);
  return digest;
}

// Crops the file directly and opened. If there is a `reference`, both must match it.
static outcome decode(jpeg_file file, const croplet_opened_jpeg *opened, croplet_window window,
                      const croplet_jpeg_attrs *attrs, const reference_image *reference, const char *label) {
  size_t words = (size_t)window.height * window.width * 3 / sizeof(uint64_t) + 1;
  croplet_image image = {.pixels = calloc(words, sizeof(uint64_t)), .capacity = words * sizeof(uint64_t)};
  outcome got = {.status = croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, window, attrs, &image)};
  got.method = croplet_last_method(ctx);
  got.exact_rows = image.exact_rows;
  got.digest = got.status == CROPLET_OK ? digest_of(image.pixels, words) : 0;
  if (reference)
    require(got.status == CROPLET_OK && first_different_row(reference, window, window.height, image.pixels, 0) < 0,
            label, "the portable build differs from libjpeg-turbo");

  memset(image.pixels, 0, image.capacity);
  got.opened_status = croplet_crop_opened_jpeg(ctx, opened, window, attrs, &image);
  got.opened_digest = got.opened_status == CROPLET_OK ? digest_of(image.pixels, words) : 0;
  require(!reference || got.opened_digest == got.digest, label, "the opened file differs from libjpeg-turbo");
  free(image.pixels);
  return got;
}

static croplet_opened_jpeg *open_file(jpeg_file file, const char *label) {
  croplet_opened_jpeg *opened;
  require(croplet_open_jpeg(ctx, file.bytes, file.size, &opened) == CROPLET_OK, label, "it does not open");
  return opened;
}

// Mostly full size and in colour, which takes the most stages.
static croplet_jpeg_attrs varied_attrs(uint64_t *random) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_dct_method(croplet_jpeg_defaults(), random_between(random, 1, 2));
  if (random_between(random, 0, 2) == 0) attrs.ratio = 1 << random_between(random, 1, 3);
  if (random_between(random, 0, 2) == 0) attrs.channels = random_between(random, 0, 1) ? 1 : 3;
  if (random_between(random, 0, 3) == 0) attrs.fancy_upscaling = false;
  return croplet_jpeg_with_bgr(attrs, random_between(random, 0, 1));
}

// Frees the file.
static void record_case(FILE *cases, jpeg_file file, bool intact, uint64_t *random, const char *label) {
  test_case entry = {.size = file.size};
  snprintf(entry.label, sizeof entry.label, "%s", label);
  croplet_opened_jpeg *opened = open_file(file, label);
  for (int i = 0; i < CROPS_PER_FILE; i++) {
    croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(varied_attrs(random), !intact && i);
    croplet_jpeg_info info;
    require(croplet_read_jpeg_info(ctx, file.bytes, file.size, &attrs, &info) == CROPLET_OK, label, "it has no header");
    croplet_window window = {0, 0, info.height, info.width};
    if (i) croplet_random_window(ctx, info.height, info.width, *random, 0, NULL, &window);
    reference_image reference = intact ? decode_reference(file, &attrs) : (reference_image){0};
    require(!intact || reference.pixels, label, "libjpeg-turbo refuses it");
    entry.crops[i].attrs = attrs;
    entry.crops[i].window = window;
    entry.crops[i].expected = decode(file, opened, window, &attrs, intact ? &reference : NULL, label);
    free(reference.pixels);
  }
  require(fwrite(&entry, sizeof entry, 1, cases) && fwrite(file.bytes, file.size, 1, cases), label, "cannot write it");
  croplet_close_jpeg(opened);
  free(file.bytes);
}

static void spoil(jpeg_file *file, uint64_t *random) {
  size_t at = random_between(random, (int)find_scan_data(*file), (int)file->size - 1);
  if (random_between(random, 0, 2))
    file->bytes[at] ^= random_between(random, 1, 255);
  else
    file->size = at;
}

static void record(FILE *cases, char **paths) {
  const struct {
    const char *name;
    int count, longest_side;
    bool intact, any_coding;
  } groups[] = {{"small", 200, 70, true, true},
                {"sequential", 80, 300, true, false},
                {"large", 3, 1000, true, false},
                {"spoilt", 80, 150, false, false}};
  require(croplet_context_set_isa(ctx, "portable") == CROPLET_OK, "portable", "it is missing");
  for (int seed = 0; seed < RESIZES; seed++)
    require(fwrite(&(uint64_t){resize_digest(seed)}, sizeof(uint64_t), 1, cases), "resize", "cannot write it");
  uint64_t random = 1;
  for (size_t group = 0; group < CROPLET_COUNT(groups); group++)
    for (int i = 0; i < groups[group].count; i++) {
      char label[32];
      snprintf(label, sizeof label, "%s file %d", groups[group].name, i);
      jpeg_recipe recipe = random_recipe(&random, groups[group].longest_side);
      if (!groups[group].any_coding) recipe.scans = SCANS_ONE, recipe.arithmetic = false;
      jpeg_file file = encode_jpeg(recipe);
      if (!groups[group].intact) spoil(&file, &random);
      record_case(cases, file, groups[group].intact, &random, label);
    }
  for (; *paths; paths++) {
    const char *slash = strrchr(*paths, '/');
    record_case(cases, read_whole_file(*paths), true, &random, slash ? slash + 1 : *paths);
  }
}

static bool check(FILE *cases) {
  int passed = 0, failed = 0;
  for (int seed = 0; seed < RESIZES; seed++) {
    uint64_t wanted;
    bool same = fread(&wanted, sizeof wanted, 1, cases) && resize_digest(seed) == wanted;
    ++*(same ? &passed : &failed);
    if (!same) printf("resize %d: other pixels\n", seed);
  }
  for (test_case entry; fread(&entry, sizeof entry, 1, cases);) {
    jpeg_file file = {malloc(entry.size), entry.size};
    require(fread(file.bytes, file.size, 1, cases), entry.label, "cannot read it");
    croplet_opened_jpeg *opened = open_file(file, entry.label);
    for (int i = 0; i < CROPS_PER_FILE; i++) {
      outcome got = decode(file, opened, entry.crops[i].window, &entry.crops[i].attrs, NULL, entry.label);
      const outcome *wanted = &entry.crops[i].expected;
      bool same = memcmp(&got, wanted, sizeof got) == 0;
      ++*(same ? &passed : &failed);
      if (!same)
        printf("%s, crop %d: status %d for %d, method %d for %d, exact rows %d for %d, %s pixels, %s when opened\n",
               entry.label, i, got.status, wanted->status, got.method, wanted->method, got.exact_rows,
               wanted->exact_rows, got.digest == wanted->digest ? "same" : "other",
               got.opened_digest == wanted->opened_digest ? "same" : "other");
    }
    croplet_close_jpeg(opened);
    free(file.bytes);
  }
  printf("%s: %d passed, %d failed\n", croplet_context_isa(ctx), passed, failed);
  return passed && !failed;
}

int main(int count, char **arguments) {
  bool recording = count > 2 && strcmp(arguments[1], "record") == 0;
  require(recording || (count > 2 && strcmp(arguments[1], "check") == 0), "usage",
          "replay record CASES [JPEG...] | replay check CASES [ISA]");
  ctx = croplet_context_create(1);
  const char *isa = recording ? NULL : arguments[3];
  require(!isa || strcmp(isa, croplet_context_isa(ctx)) == 0, isa, "new contexts do not get this instruction set");
  FILE *cases = fopen(arguments[2], recording ? "wb" : "rb");
  require(cases, arguments[2], "cannot open it");
  if (recording) record(cases, arguments + 3);
  bool passed = recording || check(cases);
  require(fclose(cases) == 0, arguments[2], "cannot close it");
  croplet_context_destroy(ctx);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
