// decode_crop_resize gives an item the status of its crop, and then the resize of that crop or else zeros.
#include <stdlib.h>
#include <string.h>

#include "resize_attrs.h"

static bool is_zero(const uint8_t *bytes, size_t size) { return !bytes[0] && !memcmp(bytes, bytes + 1, size - 1); }

static void compare_with_two_calls(const fuzz_input *input, const croplet_resize_item *item,
                                   const croplet_resize_attrs *attrs, croplet_resize_output output) {
  fuzz_crop crop = fuzz_decode(input, item->window);
  FUZZ_REQUIRE(crop.status == item->status || fuzz_hit_limit(crop.status) || fuzz_hit_limit(item->status));
  if (crop.status == CROPLET_OK && item->status == CROPLET_OK) {
    croplet_resize_input pixels = {
        crop.image.pixels,  1, crop.image.height, crop.image.width, crop.image.channels, CROPLET_UINT8,
        crop.image.capacity};
    croplet_resize_output wanted = output;
    wanted.data = fuzz_allocate(output.capacity);
    FUZZ_REQUIRE(croplet_resize(input->ctx, pixels, attrs, wanted) == CROPLET_OK);
    FUZZ_REQUIRE(item->flip || !memcmp(wanted.data, output.data, output.capacity));
    free(wanted.data);
  }
  free(crop.image.pixels);
}

const fuzz_scale fuzz_own_scale = {.max_pixels = FUZZ_MODEST_PIXELS, .decodes = 8};

void fuzz_run(fuzz_input *input) {
  croplet_resize_attrs attrs = fuzz_choose_resize_attrs(input);
  croplet_resize_item item = {.bytes = input->bytes, .size = input->size, .window = fuzz_choose_window(input)};
  item.flip = fuzz_choose(input, 2);
  croplet_resize_output output = {.height = 1 + fuzz_choose(input, 64)};
  output.width = 1 + fuzz_choose(input, 128);
  FUZZ_REQUIRE(croplet_resize_output_size(input->ctx, 1, output.height, output.width, input->attrs.channels, &attrs,
                                          &output.capacity) == CROPLET_OK);

  void *portable = NULL;
  for (int isa = 0; fuzz_next_isa(input, &isa);) {
    output.data = fuzz_allocate(output.capacity);
    croplet_status status = croplet_decode_crop_resize(input->ctx, &item, 1, &input->attrs, &attrs, output);
    FUZZ_REQUIRE(status == item.status && (status == CROPLET_OK) == !*item.message);
    FUZZ_REQUIRE(status == CROPLET_OK || is_zero(output.data, output.capacity));
    if (!portable) {
      portable = output.data;
      continue;
    }
    FUZZ_REQUIRE(!memcmp(portable, output.data, output.capacity));
    if (!attrs.auto_ratio) compare_with_two_calls(input, &item, &attrs, output);
    free(output.data);
  }
  free(portable);
}
