#include "input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "budget.h"
#include "core/isa.h"

static croplet_context *ctx;

void fuzz_fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: not true: %s\nlast call, on %s: \"%s\"\n", file, line, condition, croplet_context_isa(ctx),
          croplet_error_message(ctx));
  abort();
}

int32_t fuzz_choose(fuzz_input *input, int32_t count) {
  FUZZ_REQUIRE(input->choices < input->choices_end);
  return *input->choices++ % count;
}

static void choose_side(fuzz_input *input, int32_t image_extent, int32_t *start, int32_t *extent) {
  *start = fuzz_choose(input, 256) * image_extent / 256;
  *extent = image_extent - *start - fuzz_choose(input, 256) * (image_extent - *start) / 256;
}

croplet_window fuzz_choose_window(fuzz_input *input) {
  croplet_window window;
  choose_side(input, input->info.height, &window.y, &window.height);
  choose_side(input, input->info.width, &window.x, &window.width);
  switch (fuzz_choose(input, 64)) {
    case 1:
      return CROPLET_WHOLE_IMAGE;
    case 2:
      return (croplet_window){window.y - 1, window.x + 1, window.height, window.width};
    case 3:
      return (croplet_window){window.y, window.x, INT32_MAX, window.width - 1};
    default:
      return window;
  }
}

bool fuzz_next_isa(const fuzz_input *input, int *next) {
  while (*next < CROPLET_ISA_COUNT)
    if (croplet_context_set_isa(input->ctx, croplet_isa_names[(*next)++]) == CROPLET_OK) return true;
  return false;
}

void *fuzz_allocate(size_t bytes) {
  static uint8_t filling;
  void *memory = malloc(bytes ? bytes : 1);
  FUZZ_REQUIRE(memory);
  return memset(memory, ++filling, bytes);
}

fuzz_crop fuzz_make_room(const fuzz_input *input, croplet_window window) {
  bool fits = input->info.height && croplet_resolve_window(input->ctx, &input->info, &window) == CROPLET_OK;
  size_t bytes = fits ? (size_t)window.height * window.width * input->info.channels : 0;
  return (fuzz_crop){.image = {.pixels = fuzz_allocate(bytes), .capacity = bytes}};
}

fuzz_crop fuzz_decode(const fuzz_input *input, croplet_window window) {
  fuzz_crop crop = fuzz_make_room(input, window);
  crop.status = croplet_decode_and_crop_jpeg(input->ctx, input->bytes, input->size, window, &input->attrs, &crop.image);
  FUZZ_REQUIRE((crop.status == CROPLET_OK) == !*croplet_error_message(input->ctx));
  return crop;
}

static croplet_jpeg_attrs choose_attrs(fuzz_input *input) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.channels = (int32_t[]){0, 1, 3}[fuzz_choose(input, 3)];
  attrs.ratio = 1 << fuzz_choose(input, 4);
  attrs.dct_method = fuzz_choose(input, 3);
  attrs.acceptable_fraction = 1 - (float)fuzz_choose(input, 5) / 4;
  int32_t flags = fuzz_choose(input, 32);
  attrs.fancy_upscaling = !(flags & 1);
  attrs.bgr = flags >> 1 & 1;
  attrs.apply_orientation = flags >> 2 & 1;
  attrs.tolerate_damage = flags >> 3 & 1;
  attrs.try_recover_truncated = flags >> 4 & 1;
  return attrs;
}

// The jobs of a call on several threads, run in a fixed order so that a finding repeats.
static void run_backwards(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
  (void)pool;
  while (count--) job(argument, count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < FUZZ_CHOICE_BYTES) return 0;
  if (!ctx) {
    ctx = croplet_context_create(1);
    croplet_limits limits = croplet_context_limits(ctx);
    limits.max_pixels = fuzz_own_scale.max_pixels;
    limits.max_scans = 64;
    FUZZ_REQUIRE(croplet_context_set_limits(ctx, limits) == CROPLET_OK);
  }
  const uint8_t *file = data + FUZZ_CHOICE_BYTES;
  fuzz_input input = {
      .ctx = ctx, .choices = data, .choices_end = file, .bytes = file, .size = size - FUZZ_CHOICE_BYTES};
  input.attrs = choose_attrs(&input);
  croplet_context_set_pool(ctx, run_backwards, NULL, fuzz_choose(&input, 8) == 7 ? 3 : 1);
  fuzz_start_budget(&input, 1);  // for the headers, which are allowed no blocks
  if (croplet_read_jpeg_info(ctx, input.bytes, input.size, &input.attrs, &input.info) == CROPLET_OK)
    FUZZ_REQUIRE(input.info.height > 0 && input.info.width > 0 && input.info.orientation >= 1 &&
                 input.info.orientation <= 8);
  else
    input.info = (croplet_jpeg_info){0};
  fuzz_start_budget(&input, fuzz_own_scale.decodes);
  fuzz_run(&input);
  fuzz_end_budget();
  return 0;
}
