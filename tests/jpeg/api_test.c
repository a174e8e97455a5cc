// Arguments, the info call and batches.
#include <math.h>

#include "jpeg/checks.h"

static jpeg_file file;
static uint8_t pixels[4][40 * 200];

static void set_up(void) {
  create_context();
  file = encode_jpeg((jpeg_recipe){.height = 37, .width = 51, .h = {2}, .restart_interval = 5});
}

static void tear_down(void) {
  free(file.bytes);
  destroy_context();
}

TestSuite(jpeg_api, .init = set_up, .fini = tear_down);

static void require_failure(croplet_status got, croplet_status wanted, const char *words) {
  REQUIRE(got == wanted && strstr(croplet_error_message(ctx), words), "status %d, \"%s\"; wanted \"%s\"", got,
          croplet_error_message(ctx), words);
}

static croplet_status decode_into(croplet_image image) {
  return croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, (croplet_window){0, 0, 10, 20}, NULL, &image);
}

Test(jpeg_api, info_gives_the_output_and_the_file) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_with_channels(croplet_jpeg_defaults(), 1), 4);
  croplet_jpeg_info info, expected = {10, 13, 1, 37, 51, 3, CROPLET_COLOR_YCBCR, {2, 1, 1}, {1, 1, 1}, 0, 0, 5, 1};
  cr_assert_eq(croplet_read_jpeg_info(ctx, file.bytes, find_scan_data(file), &attrs, &info), CROPLET_OK);
  cr_assert_arr_eq(&info, &expected, sizeof info);
}

Test(jpeg_api, bad_windows) {
  require_failure(crop(file, (croplet_window){0, 0, 0, 5}, NULL).status, CROPLET_BAD_WINDOW, "0 high and 5 wide");
  require_failure(crop(file, (croplet_window){0, 0, 5, -1}, NULL).status, CROPLET_BAD_WINDOW, "-1 wide");
  require_failure(crop(file, (croplet_window){-2, 0, 5, 5}, NULL).status, CROPLET_BAD_WINDOW, "row -2");
  require_failure(crop(file, (croplet_window){33, 0, 5, 5}, NULL).status, CROPLET_BAD_WINDOW, "row 38");
  require_failure(crop(file, (croplet_window){0, INT32_MAX, 1, INT32_MAX}, NULL).status, CROPLET_BAD_WINDOW,
                  "4294967294");
  cr_assert_eq(crop(file, (croplet_window){36, 50, 1, 1}, NULL).status, CROPLET_OK);
  cr_assert_str_empty(croplet_error_message(ctx));
}

Test(jpeg_api, bad_buffers_and_null_pointers) {
  const croplet_status invalid = CROPLET_INVALID_ARGUMENT;
  require_failure(decode_into((croplet_image){.pixels = pixels, .capacity = 599}), invalid, "needs 600");
  require_failure(decode_into((croplet_image){.pixels = pixels, .capacity = 999, .row_stride = 59}), invalid,
                  "at least 60");
  require_failure(decode_into((croplet_image){.pixels = pixels, .capacity = 635, .row_stride = 64}), invalid,
                  "needs 636");
  require_failure(decode_into((croplet_image){.pixels = pixels, .capacity = SIZE_MAX, .row_stride = SIZE_MAX / 4}),
                  invalid, "overflow");
  require_failure(decode_into((croplet_image){.capacity = 600}), invalid, "output is null");
  croplet_image image = {.pixels = pixels, .capacity = sizeof pixels};
  croplet_window whole = CROPLET_WHOLE_IMAGE;
  require_failure(croplet_decode_and_crop_jpeg(ctx, NULL, 9, whole, NULL, &image), invalid, "bytes is null");
  require_failure(croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, whole, NULL, NULL), invalid,
                  "image is null");
  require_failure(croplet_read_jpeg_info(ctx, file.bytes, file.size, NULL, NULL), invalid, "info is null");
  require_failure(croplet_open_jpeg(ctx, file.bytes, file.size, NULL), invalid, "opened is null");
  require_failure(croplet_crop_opened_jpeg(ctx, NULL, whole, NULL, &image), invalid, "opened is null");
  require_failure(croplet_decode_and_crop_jpeg_batch(ctx, NULL, 2, NULL), invalid, "items is null");
  cr_assert_eq(croplet_decode_and_crop_jpeg(NULL, file.bytes, file.size, whole, NULL, &image), invalid);
}

Test(jpeg_api, bad_attributes) {
  const croplet_jpeg_attrs good = croplet_jpeg_defaults();
  croplet_jpeg_attrs flag = good, too_new = good;
  flag.bgr = 2;
  too_new.struct_size += 4;
  const struct {
    croplet_jpeg_attrs attrs;
    const char *words;
  } cases[] = {{croplet_jpeg_with_channels(good, 4), "not 4"},
               {croplet_jpeg_with_ratio(good, 3), "not 3"},
               {croplet_jpeg_with_acceptable_fraction(good, NAN), "nan"},
               {croplet_jpeg_with_acceptable_fraction(good, 1.5F), "1.5"},
               {croplet_jpeg_with_dct_method(good, (croplet_dct_method)3), "not 3"},
               {flag, "bgr"},
               {too_new, "struct_size"},
               {{0}, "croplet_jpeg_defaults"}};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++)
    require_failure(crop(file, CROPLET_WHOLE_IMAGE, &cases[i].attrs).status, CROPLET_INVALID_ARGUMENT, cases[i].words);

  croplet_dct_method method;
  cr_assert(!croplet_parse_dct_method(ctx, "INTEGER_ACCURATE", &method) && method == CROPLET_DCT_INTEGER_ACCURATE);
  require_failure(croplet_parse_dct_method(ctx, "FLOAT", &method), CROPLET_INVALID_ARGUMENT, "not \"FLOAT\"");
}

Test(jpeg_api, an_older_callers_shorter_attrs_take_the_later_defaults) {
  croplet_jpeg_attrs attrs;
  memset(&attrs, 0x77, sizeof attrs);
  croplet_jpeg_attrs_init(&attrs, offsetof(croplet_jpeg_attrs, fancy_upscaling));
  attrs.ratio = 2;
  cr_assert_eq(crop(file, CROPLET_WHOLE_IMAGE, &attrs).image.exact_rows, 19);
}

Test(jpeg_api, bytes_between_rows_are_left_alone) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(file, &attrs);
  FOR_EACH_ISA(ctx) {
    for (int width = 1; width <= 51; width++) {
      memset(pixels[0], 0x5A, sizeof pixels[0]);
      outcome got = {.image = {.pixels = pixels[0], .capacity = sizeof pixels[0], .row_stride = 200}};
      croplet_window window = {0, 51 - width, 37, width};
      got.status = croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, window, NULL, &got.image);
      require_slice(got, &reference, window, "strided");
      for (int i = 0; i < 40 * 200; i++) REQUIRE(pixels[0][i] == 0x5A || (i % 200 < 3 * width && i / 200 < 37));
    }
  }
  free(reference.pixels);
}

Test(jpeg_api, a_batch_mixes_bytes_and_opened_files) {
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
  uint8_t outputs[2][300];
  croplet_jpeg_item items[2];
  memset(items, 0xA5, sizeof items);  // an item that has bytes need not set `opened`
  items[0].bytes = file.bytes;
  items[0].size = file.size;
  items[1].bytes = NULL;
  items[1].opened = opened;
  for (int i = 0; i < 2; i++) {
    items[i].window = (croplet_window){3, 5, 10, 10};
    items[i].image = (croplet_image){.pixels = outputs[i], .capacity = sizeof outputs[i]};
  }
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, items, 2, NULL), CROPLET_OK);
  cr_assert_eq(croplet_last_method(ctx), CROPLET_METHOD_OPENED);
  cr_assert_arr_eq(outputs[0], outputs[1], sizeof outputs[0]);
  cr_assert(items[0].image.exact_rows == 10 && items[1].image.exact_rows == 10);
  croplet_close_jpeg(opened);
}

Test(jpeg_api, each_item_of_a_batch_has_its_own_outcome) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(file, &attrs);
  croplet_opened_jpeg *opened;
  croplet_open_jpeg(ctx, file.bytes, file.size, &opened);
  enum { COUNT = 400 };
  croplet_jpeg_item *items = calloc(COUNT, sizeof *items);
  uint8_t(*outputs)[300] = calloc(COUNT, sizeof *outputs);
  for (int round = 0; round < 4; round++) {
    bool from_opened = round / 2;
    croplet_context_set_pool(ctx, NULL, NULL, 1 + round % 2 * 3);
    for (int i = 0; i < COUNT; i++)
      items[i] = (croplet_jpeg_item){.bytes = file.bytes,
                                     .size = i % 7 == 5 ? 100 : file.size,
                                     .window = {i % 27, i % 41, i % 7 == 3 ? 99 : 10, 10},
                                     .image = {.pixels = memset(outputs[i], 0, 300), .capacity = 300}};
    require_failure(from_opened ? croplet_crop_opened_jpeg_batch(ctx, opened, items, COUNT, NULL)
                                : croplet_decode_and_crop_jpeg_batch(ctx, items, COUNT, NULL),
                    CROPLET_BAD_WINDOW, "item 3: ");
    for (int i = 0; i < COUNT; i++) {
      croplet_status wanted = i % 7 == 3                   ? CROPLET_BAD_WINDOW
                              : i % 7 == 5 && !from_opened ? CROPLET_TRUNCATED
                                                           : CROPLET_OK;
      REQUIRE(items[i].status == wanted && !*items[i].message == !wanted, "item %d", i);
      if (!wanted) require_slice((outcome){CROPLET_OK, items[i].image}, &reference, items[i].window, "an item");
    }
  }
  attrs.ratio = 5;
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, items, COUNT, &attrs), CROPLET_INVALID_ARGUMENT);
  cr_assert(items[COUNT - 1].status == CROPLET_INVALID_ARGUMENT && strstr(items[COUNT - 1].message, "ratio"));
  cr_assert_eq(items[0].image.exact_rows, 0);
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, NULL, 0, NULL), CROPLET_OK);
  free(outputs);
  free(items);
  croplet_close_jpeg(opened);
  free(reference.pixels);
}
