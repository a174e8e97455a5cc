// Placing a file gives what placing its decoded pixels does, for a fit's targets and for one that is chosen freely.
#include <stdlib.h>
#include <string.h>

#include "resize_attrs.h"

enum { MAX_TARGETS = CROPLET_MAX_FIT_TARGETS + 1, MAX_TARGET_BYTES = 1 << 20 };

typedef struct {
  croplet_target list[MAX_TARGETS];
  size_t count;
} targets;

static void add_fit(fuzz_input *input, croplet_resize_attrs *attrs, targets *self) {
  attrs->fit = 1 + fuzz_choose(input, CROPLET_FIT_LLAVA_NEXT);
  const int32_t number = fuzz_choose(input, 40), flag = fuzz_choose(input, 2);
  croplet_fit_request request = {input->info.height, input->info.width, input->info.channels,
                                 .height = fuzz_choose(input, 48)};
  request.width = fuzz_choose(input, 48);
  if (attrs->fit == CROPLET_FIT_CENTER_CROP) attrs->shorter_side = number, attrs->crop_rounding = flag;
  if (attrs->fit == CROPLET_FIT_LETTERBOX) attrs->pad_multiple = number, attrs->enlarge = flag;
  if (attrs->fit == CROPLET_FIT_DETR) attrs->shorter_side = 1 + number, attrs->longer_side = 45;
  if (attrs->fit == CROPLET_FIT_INTERNVL) attrs->max_tiles = 1 + number % 12;
  if (attrs->fit == CROPLET_FIT_QWEN) {
    attrs->patch_size = 1 + number % 16, attrs->merge_size = 1 + flag, attrs->max_resized_pixels = 5000;
    request.height = request.width = 0;
  }
  attrs->pad_value[0] = attrs->pad_value[1] = attrs->pad_value[2] = (float)number;
  attrs->pad_normalized = flag;
  croplet_geometry geometry;
  if (croplet_fit_image(input->ctx, request, attrs, &geometry) != CROPLET_OK || geometry.bytes > MAX_TARGET_BYTES)
    return;
  for (size_t i = 0; i < geometry.target_count; i++) self->list[self->count++] = geometry.targets[i];
}

static void add_free_target(fuzz_input *input, const croplet_resize_attrs *attrs, targets *self) {
  croplet_target target = {.placement.window = fuzz_choose_window(input)};
  croplet_placement *placement = &target.placement;
  int32_t *numbers[] = {&placement->resized_height, &placement->resized_width,  &placement->written.y,
                        &placement->written.x,      &placement->written.height, &placement->written.width};
  for (int i = 0; i < 6; i++) *numbers[i] = fuzz_choose(input, 128) + (i == 2 || i == 3 ? -32 : 1);
  placement->flip = fuzz_choose(input, 2);
  const int32_t tile = fuzz_choose(input, 8);
  if (tile) placement->tiling = (croplet_tiling){tile, 1 + tile / 2, fuzz_choose(input, 3), fuzz_choose(input, 3)};
  if (croplet_placement_shape(input->ctx, placement, input->info.channels, attrs, (int64_t[4]){0}, &(size_t){0},
                              &target.capacity) == CROPLET_OK)
    self->list[self->count++] = target;
}

static targets allocate(targets self) {
  for (size_t i = 0; i < self.count; i++) self.list[i].data = fuzz_allocate(self.list[i].capacity);
  return self;
}

static void compare_and_free(targets first, targets second) {
  for (size_t i = 0; i < first.count; i++) {
    FUZZ_REQUIRE(!memcmp(first.list[i].data, second.list[i].data, first.list[i].capacity));
    free(second.list[i].data);
  }
}

static void compare_with_pixels(const fuzz_input *input, croplet_resize_attrs attrs, croplet_image image,
                                targets placed) {
  const size_t channels = (size_t)image.channels, area = image.capacity / channels;
  uint8_t *planes = fuzz_allocate(image.capacity);
  for (size_t i = 0; i < image.capacity; i++) planes[i % channels * area + i / channels] = ((uint8_t *)image.pixels)[i];
  for (attrs.input_layout = CROPLET_NHWC; attrs.input_layout <= CROPLET_NCHW; attrs.input_layout++) {
    const croplet_resize_input pixels = {attrs.input_layout ? planes : image.pixels,
                                         1,
                                         image.height,
                                         image.width,
                                         image.channels,
                                         CROPLET_UINT8,
                                         image.capacity};
    const targets wanted = allocate(placed);
    FUZZ_REQUIRE(croplet_place(input->ctx, pixels, wanted.list, wanted.count, &attrs) == CROPLET_OK);
    compare_and_free(placed, wanted);
  }
  free(planes);
}

const fuzz_scale fuzz_own_scale = {.max_pixels = FUZZ_MODEST_PIXELS, .decodes = 16};

void fuzz_run(fuzz_input *input) {
  croplet_resize_attrs attrs = fuzz_choose_resize_attrs(input);
  targets chosen = {.count = 0};
  add_fit(input, &attrs, &chosen);
  add_free_target(input, &attrs, &chosen);
  const fuzz_crop whole = fuzz_decode(input, CROPLET_WHOLE_IMAGE);
  const bool is_intact = whole.status == CROPLET_OK && whole.image.exact_rows == whole.image.height;
  for (int isa = 0; fuzz_next_isa(input, &isa);) {
    const targets placed = allocate(chosen);
    croplet_place_item item = {input->bytes, input->size, .targets = placed.list, placed.count};
    const croplet_status status = croplet_decode_and_place(input->ctx, &item, 1, &input->attrs, &attrs);
    FUZZ_REQUIRE(status == item.status && (status == CROPLET_OK) == !*item.message);
    FUZZ_REQUIRE(item.exact_rows >= 0 && item.exact_rows <= item.window_height);
    FUZZ_REQUIRE(!is_intact || status == CROPLET_OK || status == CROPLET_BAD_WINDOW || fuzz_hit_limit(status));
    if (is_intact && status == CROPLET_OK && !attrs.auto_ratio) compare_with_pixels(input, attrs, whole.image, placed);
    for (size_t i = 0; i < placed.count; i++) free(placed.list[i].data);
  }
  free(whole.image.pixels);
}
