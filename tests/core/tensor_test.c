#include <criterion/criterion.h>
#include <croplet/tensor.h>
#include <string.h>

Test(tensor, a_shape_gives_its_bytes) {
  size_t bytes = 1;
  cr_assert_null(croplet_shape_bytes((int64_t[]){2, 3, 5}, 3, 4, &bytes));
  cr_assert_eq(bytes, 120);
  cr_assert_null(croplet_shape_bytes(NULL, 0, 8, &bytes));
  cr_assert_eq(bytes, 8);
  cr_assert_null(croplet_shape_bytes((int64_t[]){INT64_MAX, INT64_MAX, 0}, 3, 4, &bytes));
  cr_assert_eq(bytes, 0);
}

Test(tensor, an_impossible_shape_gives_the_reason) {
  size_t bytes;
  cr_assert_str_eq(croplet_shape_bytes((int64_t[]){0, -1}, 2, 1, &bytes), "has a negative extent");
  cr_assert_null(croplet_shape_bytes((int64_t[]){PTRDIFF_MAX / 2}, 1, 2, &bytes));
  cr_assert_str_eq(croplet_shape_bytes((int64_t[]){PTRDIFF_MAX / 2 + 1}, 1, 2, &bytes),
                   "is too large: its size in bytes overflows");
}

Test(tensor, a_shape_as_text) {
  cr_assert(!strcmp(croplet_describe_shape(NULL, 0).text, "[]"));
  cr_assert(!strcmp(croplet_describe_shape((int64_t[]){8, -1, 3}, 3).text, "[8, -1, 3]"));
  int64_t shape[64];
  for (int ones = 0; ones < 40; ones++) {
    for (int i = 0; i < 64; i++) shape[i] = i < ones ? 1 : INT64_MIN;
    croplet_shape_text cut = croplet_describe_shape(shape, 64);
    cr_assert_str_eq(strchr(cut.text, '.'), "...]");
  }
}
