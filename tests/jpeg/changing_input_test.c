// Bytes that change during a call give any pixels or an error, but no wild read or write. Guard pages catch those
// around the input and the output, and AddressSanitizer the rest.
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "jpeg/checks.h"
#include "support/guard.h"

JPEG_SUITE(jpeg_changing_input);

enum { SIDE = 96, IMAGE_BYTES = SIDE * SIDE * 3 };

typedef struct {
  jpeg_file original, other;
  uint8_t *bytes;  // what the calls read
  uint64_t random;
  atomic_bool stop;
} scribbler;

static void write_bytes(scribbler *self, size_t at, const void *bytes, size_t size) {
  memcpy(self->bytes + at, bytes, CROPLET_MIN(size, self->original.size - at));
}

static void scribble(scribbler *self) {
  size_t size = self->original.size, data = find_scan_data(self->original);
  size_t anywhere = (size_t)random_between(&self->random, 0, (int)size - 1);
  uint8_t byte = (uint8_t)random_between(&self->random, 0, 255);
  switch (random_between(&self->random, 0, 7)) {
    case 0:
      write_bytes(self, 0, self->other.bytes, self->other.size);
      break;
    case 1:
      memset(self->bytes + anywhere % data, byte, CROPLET_MIN(16, data - anywhere % data));
      break;
    case 2:
      memset(self->bytes + anywhere, byte, size - anywhere);
      break;
    case 3:
      write_bytes(self, anywhere, (uint8_t[]){0xFF, 0xD0 + byte % 11}, 2);
      break;
    case 4:  // no markers at all
      for (size_t i = data; i < size; i++) self->bytes[i] = self->bytes[i] == 0xFF ? 0x7F : self->bytes[i];
      break;
    default:
      write_bytes(self, 0, self->original.bytes, size);
  }
}

// Waking from each short sleep interrupts the caller even where the two threads share a core.
static void *keep_scribbling(void *argument) {
  scribbler *self = argument;
  while (!self->stop) {
    for (int i = random_between(&self->random, 0, 20); i >= 0; i--) scribble(self);
    nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
  }
  return NULL;
}

// Makes one call or a few, and says whether the last succeeded.
static bool use_file(const uint8_t *bytes, size_t size, croplet_image image, uint64_t *random) {
  croplet_jpeg_attrs attrs =
      croplet_jpeg_with_try_recover_truncated(random_attrs(random), random_between(random, 0, 1));
  croplet_window window = random_between(random, 0, 1) ? CROPLET_WHOLE_IMAGE
                                                       : random_window(random, SIDE / attrs.ratio, SIDE / attrs.ratio);
  croplet_opened_jpeg *opened = NULL;
  croplet_status status = random_between(random, 0, 1)
                              ? croplet_open_jpeg(ctx, bytes, size, &opened)
                              : croplet_decode_and_crop_jpeg(ctx, bytes, size, window, &attrs, &image);
  if (opened) status = croplet_crop_opened_jpeg(ctx, opened, window, &attrs, &image);
  croplet_close_jpeg(opened);
  REQUIRE((status == CROPLET_OK) == !*croplet_error_message(ctx), "status %d", status);
  return status == CROPLET_OK;
}

static void race(jpeg_recipe recipe) {
  enum { SUCCESSES = 300, FAILURES = 100 };
  recipe.height = recipe.width = SIDE, recipe.quality = 95;
  scribbler writer = {.original = encode_jpeg(recipe), .random = 1};
  recipe.color_space = CROPLET_COLOR_GREY, recipe.odd_tables = true;
  writer.other = encode_jpeg(recipe);
  guarded input = guard(writer.original.size, true), output = guard(IMAGE_BYTES, true);
  writer.bytes = memcpy(input.bytes, writer.original.bytes, writer.original.size);
  croplet_limits limits = croplet_context_limits(ctx);
  limits.max_pixels = 16 * SIDE * SIDE;
  croplet_context_set_limits(ctx, limits);

  pthread_t thread;
  cr_assert_eq(pthread_create(&thread, NULL, keep_scribbling, &writer), 0);
  uint64_t random = 2;
  croplet_image image = {.pixels = output.bytes, .capacity = IMAGE_BYTES};
  FOR_EACH_ISA(ctx) {
    for (int successes = 0, failures = 0; successes < SUCCESSES || failures < FAILURES;)
      use_file(input.bytes, writer.original.size, image, &random) ? successes++ : failures++;
  }
  writer.stop = true;
  pthread_join(thread, NULL);

  require_same_image(writer.original, writer.original, "afterwards");
  unguard(output);
  unguard(input);
  free(writer.other.bytes);
  free(writer.original.bytes);
}

Test(jpeg_changing_input, a_sequential_file) { race((jpeg_recipe){.own_tables = true}); }
Test(jpeg_changing_input, a_file_with_restarts) { race((jpeg_recipe){.h = {2}, .v = {2}, .restart_interval = 1}); }
Test(jpeg_changing_input, a_progressive_file) {
  race((jpeg_recipe){.scans = SCANS_PROGRESSIVE, .restart_interval = 9});
}
Test(jpeg_changing_input, an_arithmetic_file) { race((jpeg_recipe){.arithmetic = true, .restart_interval = 20}); }
Test(jpeg_changing_input, a_progressive_arithmetic_file) {
  race((jpeg_recipe){.arithmetic = true, .scans = SCANS_PROGRESSIVE});
}

Test(jpeg_changing_input, an_opened_file_keeps_its_own_tables) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = SIDE, .width = SIDE, .own_tables = true});
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(file, &attrs);
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
  memset(file.bytes, 0xFF, find_scan_data(file));
  require_slice(crop_from(file, opened, CROPLET_WHOLE_IMAGE, NULL), &reference, all_of(&reference), "headers gone");
  croplet_close_jpeg(opened);
  free(reference.pixels);
  free(file.bytes);
}

// The blocks that the opened file located now hold bad codes, runs past their ends, or more bits than they did.
Test(jpeg_changing_input, an_opened_file_whose_data_is_replaced) {
  uint64_t random = 3;
  for (int round = 0; round < 200; round++) {
    jpeg_recipe recipe = random_recipe(&random, SIDE);
    recipe.scans = SCANS_ONE, recipe.arithmetic = false;
    jpeg_file file = encode_jpeg(recipe);
    croplet_opened_jpeg *opened;
    cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
    int filling = random_between(&random, 0, 255);
    for (size_t i = find_scan_data(file); i < file.size; i++)
      file.bytes[i] = (uint8_t)(round % 2 ? filling : random_between(&random, 0, 254));
    FOR_EACH_ISA(ctx) {
      croplet_status status = crop_from(file, opened, CROPLET_WHOLE_IMAGE, NULL).status;
      REQUIRE(status == CROPLET_OK || status == CROPLET_CORRUPT || status == CROPLET_TRUNCATED, "round %d", round);
    }
    croplet_close_jpeg(opened);
    free(file.bytes);
  }
}
