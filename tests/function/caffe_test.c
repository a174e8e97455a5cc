#include <croplet/caffe.h>
#include <stdio.h>
#include <stdlib.h>

#include "function/support.h"

FUNCTION_SUITE(function_caffe);

static uint8_t written[CROPLET_CAFFE_MESSAGE_BYTES];
static size_t written_size;

static void expect_written(const void *bytes, size_t size) {
  cr_assert_eq(written_size, size);
  cr_expect_arr_eq(written, bytes, size);
}

// Loads a case's message and Caffe's output, and gives `actual` room for the same.
static wire load_case(const char *name, croplet_tf_tensor *expected, croplet_tf_tensor *actual) {
  char file[64];
  snprintf(file, sizeof file, "%s_out.npy", name);
  *actual = *expected = fixture_array(file);
  actual->data = keep(calloc(actual->size_bytes, 1));
  snprintf(file, sizeof file, "%s.pb", name);
  return fixture(file);
}

Test(function_caffe, tile_messages_round_trip_and_give_caffes_results) {
  const char *names[] = {"tile_default_axis", "tile_axis0", "tile_axis_neg1"};
  croplet_tf_tensor x = fixture_array("tile_in.npy"), expected, actual;
  croplet_tile_input input = {x.data, x.size_bytes, sizeof(float), x.shape, x.rank};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    wire parameter = load_case(names[i], &expected, &actual);
    croplet_tile_attrs attrs = croplet_tile_with_axis(croplet_tile_defaults(), 2);
    croplet_caffe_fields fields;
    cr_assert_eq(croplet_read_caffe_tile(parameter.bytes, parameter.size, &attrs, &fields, message), CROPLET_OK);
    cr_assert_eq(croplet_write_caffe_tile(&attrs, fields, written, &written_size, message), CROPLET_OK);
    expect_written(parameter.bytes, parameter.size);
    cr_assert_eq(croplet_tile(ctx, &input, &attrs, (void *)actual.data, actual.size_bytes), CROPLET_OK);
    expect_same(actual, expected);
  }
}

Test(function_caffe, lrn_messages_round_trip_and_give_caffes_results) {
  const char *names[] = {"lrn_default", "lrn_alexnet",    "lrn_across3",    "lrn_across_wide",
                         "lrn_within3", "lrn_within3_k9", "lrn_within_wide"};
  croplet_tf_tensor x = fixture_array("lrn_in.npy"), expected, actual;
  croplet_lrn_input input = {x.data, x.size_bytes, x.shape, x.rank};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    wire parameter = load_case(names[i], &expected, &actual);
    croplet_lrn_attrs attrs = croplet_lrn_with_k(croplet_lrn_defaults(), 50);
    croplet_caffe_fields fields;
    cr_assert_eq(croplet_read_caffe_lrn(parameter.bytes, parameter.size, &attrs, &fields, message), CROPLET_OK);
    cr_assert_eq(croplet_write_caffe_lrn(&attrs, fields, written, &written_size, message), CROPLET_OK);
    expect_written(parameter.bytes, parameter.size);
    cr_assert_eq(croplet_lrn(ctx, &input, &attrs, (float *)actual.data, actual.size_bytes), CROPLET_OK);
    expect_close(actual, expected, 0, 1e-5);
  }
}

Test(function_caffe, defaults_are_written_only_when_asked_for) {
  croplet_lrn_attrs attrs = croplet_lrn_with_engine(croplet_lrn_defaults(), CROPLET_ENGINE_CUDNN);
  cr_assert_eq(croplet_write_caffe_lrn(&attrs, 0, written, &written_size, NULL), CROPLET_OK);
  expect_written("\x30\x02", 2);
  cr_assert_eq(croplet_write_caffe_lrn(&attrs, 1 << 1, written, &written_size, NULL), CROPLET_OK);
  expect_written("\x08\x05\x30\x02", 4);
}

Test(function_caffe, unlisted_enum_numbers_and_fields_are_passed_over) {
  croplet_lrn_attrs attrs = croplet_lrn_with_layout(croplet_lrn_defaults(), CROPLET_NHWC);
  croplet_caffe_fields fields;
  cr_assert_eq(croplet_read_caffe_lrn("\x08\x03\x20\x07\x30\x03\x78\x01", 8, &attrs, &fields, NULL), CROPLET_OK);
  cr_expect_eq(fields, 1 << 1);
  cr_expect(attrs.local_size == 3 && attrs.norm_region == CROPLET_ACROSS_CHANNELS &&
            attrs.engine == CROPLET_ENGINE_DEFAULT && attrs.layout == CROPLET_NHWC);
}

Test(function_caffe, refuses_what_caffe_would_and_changes_nothing) {
  const croplet_status invalid = CROPLET_INVALID_ARGUMENT;
  croplet_lrn_attrs lrn = croplet_lrn_defaults();
  croplet_tile_attrs tile = croplet_tile_defaults(), zeroed = {0};
  expect_failure(croplet_read_caffe_lrn("\x08\x04", 2, &lrn, NULL, message), invalid, "local_size");
  expect_failure(croplet_read_caffe_lrn("\x08\xff\xff\xff\xff\x0f", 6, &lrn, NULL, message), invalid, "local_size");
  expect_failure(croplet_read_caffe_lrn("\x15\x00", 2, &lrn, NULL, message), CROPLET_CORRUPT, "caffe.LRNParameter");
  expect_failure(croplet_read_caffe_lrn("", 0, NULL, NULL, message), invalid, "attrs is null");
  expect_failure(croplet_read_caffe_tile("\x08\x02", 2, &tile, NULL, message), invalid, "tiles");
  expect_failure(croplet_read_caffe_tile("\x10\x02", 2, &zeroed, NULL, message), invalid, "struct_size is 0");
  expect_failure(croplet_write_caffe_tile(&tile, 0, written, &written_size, message), invalid, "tiles");
  expect_failure(croplet_write_caffe_lrn(&lrn, 0, NULL, &written_size, message), invalid, "bytes is null");
  cr_expect(lrn.local_size == 5 && tile.axis == 1);
}
