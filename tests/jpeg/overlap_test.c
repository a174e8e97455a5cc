// Outputs that overlap a JPEG file are refused before anything is written.
#include <croplet/croplet.h>

#include "jpeg/checks.h"

enum { SIDE = 16, OUTPUT_BYTES = SIDE * SIDE * 3, SLOT_BYTES = 4096, SLOTS = 40 };

// Each slot has room for outputs, and a copy of the file in the middle.
static uint8_t memory[SLOTS][SLOT_BYTES];
static jpeg_file file;
static croplet_opened_jpeg *opened;

static uint8_t *file_in(int slot) { return memory[slot] + SLOT_BYTES / 2; }

static void set_up(void) {
  create_context();
  file = encode_jpeg((jpeg_recipe){.height = SIDE, .width = SIDE});
  for (int slot = 0; slot < SLOTS; slot++) memcpy(file_in(slot), file.bytes, file.size);
  cr_assert_eq(croplet_open_jpeg(ctx, file_in(0), file.size, &opened), CROPLET_OK);
}

static void tear_down(void) {
  croplet_close_jpeg(opened);
  free(file.bytes);
  destroy_context();
}

TestSuite(jpeg_overlap, .init = set_up, .fini = tear_down);

static void require_files_unchanged(void) {
  for (int slot = 0; slot < SLOTS; slot++) REQUIRE(!memcmp(file_in(slot), file.bytes, file.size), "slot %d", slot);
}

static croplet_jpeg_item item_for(int slot, void *pixels) {
  // The capacity reaches over the files, which does no harm.
  return (croplet_jpeg_item){.bytes = file_in(slot),
                             .size = file.size,
                             .window = CROPLET_WHOLE_IMAGE,
                             .image = {.pixels = pixels, .capacity = sizeof memory}};
}

enum { CROP, OPENED_CROP, BATCH, OPENED_BATCH, GLIMPSE, OPENED_GLIMPSE, RESIZE, OPENED_ITEM, OPENED_RESIZE, CALLS };

static croplet_status make_call(int call, void *pixels) {
  croplet_jpeg_item item = item_for(0, pixels);
  if (call == OPENED_ITEM || call == OPENED_RESIZE)
    item = (croplet_jpeg_item){.opened = opened, .window = item.window, .image = item.image};
  croplet_glimpse_jpeg jpeg = {.bytes = item.bytes, .size = item.size};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  attrs.dtype = CROPLET_UINT8;
  switch (call) {
    case CROP:
      return croplet_decode_and_crop_jpeg(ctx, item.bytes, item.size, item.window, NULL, &item.image);
    case OPENED_CROP:
      return croplet_crop_opened_jpeg(ctx, opened, item.window, NULL, &item.image);
    case BATCH:
    case OPENED_ITEM:
      return croplet_decode_and_crop_jpeg_batch(ctx, &item, 1, NULL);
    case OPENED_BATCH:
      return croplet_crop_opened_jpeg_batch(ctx, opened, &item, 1, NULL);
    case RESIZE:
    case OPENED_RESIZE:
      return croplet_decode_crop_resize(
          ctx,
          &(croplet_resize_item){.bytes = item.bytes, .size = item.size, .opened = item.opened, .window = item.window},
          1, NULL, &attrs,
          (croplet_resize_output){.data = pixels, .capacity = sizeof memory, .height = SIDE, .width = SIDE});
    default:
      if (call == OPENED_GLIMPSE) jpeg = (croplet_glimpse_jpeg){.opened = opened};
      return croplet_extract_glimpse_from_jpeg(
          ctx, &jpeg,
          &(croplet_glimpse_request){.height = SIDE / 2, .width = SIDE, .offsets = (float[4]){0}, .count = 2}, NULL,
          &(croplet_glimpse_output){.pixels = pixels, .capacity = sizeof memory});
  }
}

Test(jpeg_overlap, every_call_refuses_one_shared_byte_and_accepts_none) {
  uint8_t *before = file_in(0) - OUTPUT_BYTES, *after = file_in(0) + file.size;
  for (int call = 0; call < CALLS; call++) {
    cr_assert_eq(make_call(call, before), CROPLET_OK, "call %d", call);
    cr_assert_eq(make_call(call, after), CROPLET_OK, "call %d", call);
    uint8_t *overlapping[] = {before + 1, file_in(0), after - 1};
    for (size_t i = 0; i < CROPLET_COUNT(overlapping); i++) {
      cr_assert_eq(make_call(call, overlapping[i]), CROPLET_INVALID_ARGUMENT, "call %d", call);
      cr_assert(strstr(croplet_error_message(ctx), "overlap"), "%s", croplet_error_message(ctx));
    }
    require_files_unchanged();
  }
}

Test(jpeg_overlap, an_item_may_not_write_over_the_file_of_another) {
  croplet_jpeg_item items[SLOTS];
  for (int i = 0; i < SLOTS; i++) {
    int own = i * 7 % SLOTS, other = (own + 11) % SLOTS;
    items[i] = item_for(own, file_in(other) - OUTPUT_BYTES + (i % 3 == 1));
    if (own == 0) items[i].bytes = NULL, items[i].opened = opened;
  }
  croplet_context_set_pool(ctx, NULL, NULL, 2);
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, items, SLOTS, NULL), CROPLET_INVALID_ARGUMENT);
  for (int i = 0; i < SLOTS; i++) REQUIRE(items[i].status == (i % 3 == 1 ? CROPLET_INVALID_ARGUMENT : 0), "item %d", i);
  require_files_unchanged();
}

Test(jpeg_overlap, nor_over_the_file_that_another_has_opened) {
  croplet_jpeg_item items[] = {item_for(1, file_in(0)), item_for(0, memory[2])};
  items[1].bytes = NULL;
  items[1].opened = opened;
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, items, 2, NULL), CROPLET_INVALID_ARGUMENT);
  cr_assert(strstr(items[0].message, "overlap") && items[1].status == CROPLET_OK);
  require_files_unchanged();
}

Test(jpeg_overlap, a_resize_that_would_write_over_one_file_fails_every_item) {
  croplet_resize_item items[2] = {{.bytes = file_in(0), .size = file.size, .window = CROPLET_WHOLE_IMAGE},
                                  {.bytes = file.bytes, .size = file.size, .window = CROPLET_WHOLE_IMAGE}};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  attrs.dtype = CROPLET_UINT8;
  croplet_resize_output output = {
      .data = file_in(0) - OUTPUT_BYTES, .capacity = 2 * OUTPUT_BYTES, .height = SIDE, .width = SIDE};
  cr_assert_eq(croplet_decode_crop_resize(ctx, items, 2, NULL, &attrs, output), CROPLET_INVALID_ARGUMENT);
  cr_assert(items[0].status == CROPLET_INVALID_ARGUMENT && items[1].status == CROPLET_INVALID_ARGUMENT);
  require_files_unchanged();
}
