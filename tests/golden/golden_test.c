// Compares with the images that TensorFlow computed in data/golden, on every instruction set.
#include <cJSON.h>
#include <criterion/criterion.h>
#include <croplet/croplet.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "array/file.h"
#include "io/png_file.h"
#include "support/isas.h"

static croplet_context *ctx;
static cJSON *cases;

static cli_file read_in(const char *folder, const char *name, const char *extension) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s%s", folder, name, extension);
  cli_file file;
  cli_error error;
  cr_assert(cli_read_file(path, UINT64_MAX, &file, &error), "%s: %s", path, error.text);
  return file;
}

#define GOLDEN_DIR CROPLET_SOURCE_DIR "/data/golden"

static cli_array read_png(const char *folder, const char *name) {
  cli_file file = read_in(folder, name, ".png");
  cli_array image;
  cli_error error;
  cr_assert(cli_read_png(file.bytes, file.size, UINT64_MAX, &image, &error), "%s: %s", name, error.text);
  free(file.bytes);
  return image;
}

static void set_up(void) {
  ctx = croplet_context_create(1);
  cli_file file = read_in(GOLDEN_DIR, "cases", ".json");
  cases = cJSON_Parse((const char *)file.bytes);
  free(file.bytes);
}

static void tear_down(void) {
  cJSON_Delete(cases);
  croplet_context_destroy(ctx);
}

TestSuite(golden, .init = set_up, .fini = tear_down);

static void write_evidence(const char *name, const char *kind, const cli_array *image) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, FAILURE_DIR "/%s.%s.png", name, kind);
  FILE *stream = fopen(path, "wb");
  cli_error error;
  cr_assert(stream && cli_write_png(stream, image, 1, &error) && !fclose(stream), "cannot write %s", path);
}

// On a mismatch, writes the actual image and one in which even a difference of one level shows.
static bool matches(const char *name, const cli_array *expected, uint8_t *pixels) {
  if (!memcmp(pixels, expected->data, expected->size_bytes)) return true;
  cli_array evidence = *expected;
  evidence.data = pixels;
  write_evidence(name, "actual", &evidence);
  for (size_t i = 0; i < expected->size_bytes; i++) {
    int difference = abs(pixels[i] - ((const uint8_t *)expected->data)[i]);
    pixels[i] = difference ? 128 + difference / 2 : 0;
  }
  write_evidence(name, "difference", &evidence);
  return false;
}

static const char *text(const cJSON *object, const char *key) {
  const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
  return value ? value : "";
}

static int attribute(const cJSON *entry, const char *key, int otherwise) {
  const cJSON *value = cJSON_GetObjectItem(cJSON_GetObjectItem(entry, "attrs"), key);
  return !value ? otherwise : cJSON_IsBool(value) ? cJSON_IsTrue(value) : value->valueint;
}

static double element(const cJSON *entry, const char *key, int index) {
  return cJSON_GetArrayItem(cJSON_GetObjectItem(entry, key), index)->valuedouble;
}

// Fills `result`, which has the golden image's shape.
typedef croplet_status computation(const cJSON *entry, cli_file input, cli_array result);

static croplet_status crop(const cJSON *entry, cli_file input, cli_array result) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.channels = attribute(entry, "channels", attrs.channels);
  attrs.ratio = attribute(entry, "ratio", attrs.ratio);
  attrs.fancy_upscaling = attribute(entry, "fancy_upscaling", attrs.fancy_upscaling);
  croplet_dct_method method;
  cr_assert_eq(croplet_parse_dct_method(ctx, text(cJSON_GetObjectItem(entry, "attrs"), "dct_method"), &method),
               CROPLET_OK);
  attrs.dct_method = method;
  croplet_window window = {element(entry, "window", 0), element(entry, "window", 1), element(entry, "window", 2),
                           element(entry, "window", 3)};
  croplet_image image = {.pixels = result.data, .capacity = result.size_bytes};
  croplet_status status = croplet_decode_and_crop_jpeg(ctx, input.bytes, input.size, window, &attrs, &image);
  cr_expect(image.height == result.shape[0] && image.width == result.shape[1] && image.channels == result.shape[2]);
  return status;
}

static croplet_status glimpse(const cJSON *entry, cli_file input, cli_array result) {
  croplet_glimpse_attrs attrs = croplet_glimpse_with_noise(croplet_glimpse_defaults(), CROPLET_NOISE_ZERO);
  attrs.centered = attribute(entry, "centered", attrs.centered);
  attrs.normalized = attribute(entry, "normalized", attrs.normalized);
  float offset[] = {element(entry, "offset", 0), element(entry, "offset", 1)};
  croplet_glimpse_request request = {element(entry, "size", 0), element(entry, "size", 1), offset, 1, 0};
  croplet_glimpse_jpeg jpeg = {.bytes = input.bytes, .size = input.size};
  croplet_glimpse_output output = {.pixels = result.data, .capacity = result.size_bytes};
  bool v2 = cJSON_GetObjectItem(entry, "version")->valueint == 2;
  return (v2 ? croplet_extract_glimpse_v2_from_jpeg : croplet_extract_glimpse_from_jpeg)(ctx, &jpeg, &request, &attrs,
                                                                                         &output);
}

static void check_cases(const char *list, computation *compute) {
  const cJSON *entry, *entries = cJSON_GetObjectItem(cases, list);
  cr_assert_gt(cJSON_GetArraySize(entries), 0);
  cJSON_ArrayForEach(entry, entries) {
    cli_file input = read_in(GOLDEN_DIR, text(entry, "input"), "");
    cli_array expected = read_png(GOLDEN_DIR, text(entry, "name")), actual = expected;
    actual.data = malloc(actual.size_bytes);
    FOR_EACH_ISA(ctx) {
      char name[128];
      snprintf(name, sizeof name, "%s.%s", text(entry, "name"), croplet_context_isa(ctx));
      memset(actual.data, 0xA5, actual.size_bytes);
      cr_assert_eq(compute(entry, input, actual), CROPLET_OK, "%s: %s", name, croplet_error_message(ctx));
      cr_expect(matches(name, &expected, actual.data), "see " FAILURE_DIR "/%s.{actual,difference}.png", name);
    }
    free(actual.data);
    free(expected.data);
    free(input.bytes);
  }
}

Test(golden, crops_are_tensorflows) { check_cases("crops", crop); }

Test(golden, glimpses_are_tensorflows) { check_cases("glimpses", glimpse); }

Test(golden, a_mismatch_leaves_the_actual_image_and_the_difference) {
  uint8_t wanted[] = {10, 20, 30}, got[] = {10, 21, 30};
  cr_assert_not(matches("example", &(cli_array){CLI_UINT8, 3, {1, 3, 1}, wanted, sizeof wanted}, got));
  cli_array actual = read_png(FAILURE_DIR, "example.actual"), difference = read_png(FAILURE_DIR, "example.difference");
  cr_expect_arr_eq(actual.data, ((uint8_t[]){10, 21, 30}), 3);
  cr_expect_arr_eq(difference.data, ((uint8_t[]){0, 128, 0}), 3);
  free(actual.data);
  free(difference.data);
  unlink(FAILURE_DIR "/example.actual.png");
  unlink(FAILURE_DIR "/example.difference.png");
}
