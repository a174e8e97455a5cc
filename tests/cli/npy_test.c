#include "array/npy.h"

#include <math.h>

#include "array/file.h"
#include "array/literal.h"
#include "cli/shell.h"

// A version 1 file of this header and 64 zero bytes.
static bool parse_header(const char *header, cli_array *array, cli_error *error) {
  char file[512] = "\x93NUMPY\1";
  int length = snprintf(file + 10, 256, "%s", header);
  file[8] = (char)length;
  bool ok = cli_parse_npy((const uint8_t *)file, 10 + length + 64, array, error);
  free(array->data);
  return ok;
}

Test(cli_npy, headers_of_other_writers_parse) {
  static const char *const cases[][2] = {
      {"{\"shape\":(2,3),\"fortran_order\":False,\"descr\":\"<f4\"}", "(2, 3)"},
      {"{'descr': '=f4', 'fortran_order': True, 'shape': (2L, 3L, ), }  \n", "(2, 3)"},
      {"{'descr': 'f4', 'fortran_order': False, 'shape': (), }", "()"},
      {"{'descr': '>f4', 'fortran_order': True, 'shape': (0, 9), }", "(0, 9)"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    cli_array array;
    cli_error error;
    cr_assert(parse_header(cases[i][0], &array, &error), "%s: %s", cases[i][0], error.text);
    expect_shape(array, CLI_FLOAT32, cases[i][1]);
  }
}

#define SHAPED(shape) "{'descr': '<f4', 'fortran_order': False, 'shape': " shape "}"

Test(cli_npy, bad_headers_are_refused_by_cause) {
  static const char *const cases[][2] = {
      {SHAPED("(17,)"), "needs 68 bytes, and 64 follow"},
      {SHAPED("(1000000, 1000000)"), "needs 4000000000000 bytes"},
      {SHAPED("(4294967296, 4294967296)"), "too large"},
      {SHAPED("(0, 4294967296, 4294967296)"), "too large"},
      {SHAPED("(99999999999999999999,)"), "malformed"},
      {SHAPED("(-1,)"), "malformed"},
      {SHAPED("(1 2)"), "malformed"},
      {SHAPED("(1,1,1,1,1,1,1,1,1)"), "more than 8 axes"},
      {"{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "'|O' is not supported"},
      {"{'descr': '<f4', 'shape': (1,)}", "lacks"},
      {"{'descr': '<f4', 'order", "malformed"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    cli_array array;
    cli_error error = {""};
    cr_expect(!parse_header(cases[i][0], &array, &error) && strstr(error.text, cases[i][1]), "%s: %s", cases[i][0],
              error.text);
  }
}

Test(cli_npy, every_cut_is_refused) {
  cli_file file;
  cli_array array;
  cli_error error;
  cr_assert(cli_read_file(CROPLET_SOURCE_DIR "/data/formats/version-2.npy", UINT64_MAX, &file, &error));
  for (size_t size = 0; size < file.size; size++) cr_expect_not(cli_parse_npy(file.bytes, size, &array, &error));
  free(file.bytes);
}

Test(cli_npy, float16_has_subnormals_and_infinities) {
  uint16_t bits[] = {0x0001, 0xC500, 0x7BFF, 0xFC00, 0x7E00};
  cli_array array = {CLI_FLOAT16, 1, {5}, bits, sizeof bits};
  cr_expect(cli_element(&array, 0) == 0x1p-24 && cli_element(&array, 1) == -5 && cli_element(&array, 2) == 65504);
  cr_expect(cli_element(&array, 3) == -INFINITY && isnan(cli_element(&array, 4)));
}

Test(cli_literal, brackets_give_the_shape) {
  static const char *const cases[][2] = {
      {"7", "()"}, {"1, 7", "(2,)"}, {"[7]", "(1,)"}, {" [[1,2,3], [4,5,7]] ", "(2, 3)"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    cli_array array;
    cli_error error;
    cr_assert(cli_parse_literal(cases[i][0], CLI_INT8, &array, &error), "%s: %s", cases[i][0], error.text);
    expect_shape(array, CLI_INT8, cases[i][1]);
    cr_expect_eq(cli_element(&array, cli_element_count(&array) - 1), 7);
    free(array.data);
  }
}

Test(cli_literal, malformed_ones_are_refused) {
  static const char *const texts[] = {
      "", "1,", "1 2", "[1", "[1]]", "[[1],[2,3]]", "[[1],2]", "128", "nan", "[[[[[[[[[1]]]]]]]]]"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    cli_array array;
    cli_error error;
    cr_expect_not(cli_parse_literal(texts[i], CLI_INT8, &array, &error), "%s", texts[i]);
  }
}
