// A node may carry any row of its op's table.
#include <croplet/croplet.h>
#include <stdio.h>

#include "function/support.h"

FUNCTION_SUITE(function_attrs);

static void expect_rows_read(const char *op, const croplet_attr_table *table, int32_t result_type,
                             const croplet_tf_tensor *inputs, size_t count) {
  for (const croplet_attr *row = table->rows; row < table->rows + table->count; row++) {
    char words[96];
    snprintf(words, sizeof words, "attribute %s must be", row->name);
    const croplet_function_signature *function;
    wire of_no_rows_type = type_attr(row->name, CROPLET_TF_BOOL);
    expect_failure(try_register(single_op(op, of_no_rows_type, inputs, count, result_type), &function),
                   CROPLET_INVALID_ARGUMENT, words);
  }
}

#define IMAGE SHAPED(FLOATS(0, 10, 20, 30, 40, 50), 1, 1, 2, 3)

Test(function_attrs, every_row_is_read) {
  expect_rows_read("DecodeAndCropJpeg", croplet_jpeg_table(), CROPLET_TF_UINT8, TENSORS(fixture_jpeg(), INTS(0)));
  expect_rows_read("ResizeBilinear", croplet_resize_table(), CROPLET_TF_FLOAT32, TENSORS(IMAGE, INTS(0)));
  expect_rows_read("ExtractGlimpse", croplet_glimpse_table(), CROPLET_TF_FLOAT32, TENSORS(IMAGE, INTS(0), FLOATS(0)));
  expect_rows_read("ExtractGlimpseV2", croplet_glimpse_table(), CROPLET_TF_FLOAT32, TENSORS(IMAGE, INTS(0), FLOATS(0)));
}

static croplet_tf_tensor run_op(const char *op, wire attrs, int32_t type, const croplet_tf_tensor *inputs,
                                size_t count) {
  return must_call(must_register(single_op(op, attrs, inputs, count, type)), inputs, count);
}

Test(function_attrs, a_resize_follows_its_layout_type_and_means) {
  const float means[] = {1, 2, 3};
  wire mean = attr("mean", message_field(1, message_field(4, raw(means, sizeof means))));
  wire attrs = JOIN(string_attr("layout", "NCHW"), float_attr("scale", 2), mean);
  expect_same(run_op("ResizeBilinear", attrs, CROPLET_TF_FLOAT32, TENSORS(IMAGE, INTS(1, 2))),
              SHAPED(FLOATS(-1, 59, 18, 78, 37, 97), 1, 3, 1, 2));
  expect_same(run_op("ResizeBilinear", string_attr("dtype", "uint8"), CROPLET_TF_UINT8, TENSORS(IMAGE, INTS(1, 2))),
              SHAPED(VECTOR(UINT8, uint8_t, 0, 10, 20, 30, 40, 50), 1, 1, 2, 3));
}

Test(function_attrs, a_glimpse_follows_its_layout_and_scales) {
  wire attrs = JOIN(string_attr("layout", "NCHW"), int_attr("scales", 2));
  expect_same(
      run_op("ExtractGlimpse", attrs, CROPLET_TF_FLOAT32, TENSORS(IMAGE, INTS(1, 1), SHAPED(FLOATS(0, 0), 1, 2))),
      SHAPED(FLOATS(10, 20), 1, 2, 1, 1, 1));
}

Test(function_attrs, a_seed_repeats_the_noise) {
  const croplet_tf_tensor inputs[] = {IMAGE, INTS(4, 4), SHAPED(FLOATS(9, 9), 1, 2)};
  expect_same(run_op("ExtractGlimpse", int_attr("seed", 7), CROPLET_TF_FLOAT32, inputs, 3),
              run_op("ExtractGlimpse", int_attr("seed", 7), CROPLET_TF_FLOAT32, inputs, 3));
}
