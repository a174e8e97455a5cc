// Every row of the library's tables is a flag. These tests walk the tables, so they cover a new attribute too.
#include <croplet/attrs.h>

#include "cli/shell.h"

SHELL_SUITE(cli_attrs);

static const char *flags_needed_by(const croplet_attr *attr) {
  if (!strcmp(attr->name, "method")) return "--match pillow";  // TensorFlow has only one method.
  return strcmp(attr->name, "crop_rounding") ? "" : "--fit center_crop";
}

static void expect_flag(const char *command, const croplet_attr *attr) {
  char flag[64], refusal[96];
  snprintf(flag, sizeof flag, "--%s", attr->name);
  for (char *underscore; (underscore = strchr(flag, '_'));) *underscore = '-';
  expect_run(0, flag, "croplet %s --help", command);
  expect_run(0, attr->help, "ARGP_HELP_FMT=rmargin=1000 croplet %s --help", command);

  // Only the library words a refusal like this, so the value has reached its own field.
  snprintf(refusal, sizeof refusal, "%s%s must be", attr->name, attr->type == CROPLET_ATTR_FLOAT3 ? "[0]" : "");
  if (attr->type == CROPLET_ATTR_FLAG) {
    IS_MISUSE("true or false", "croplet %s %s=2", command, flag);
    SUCCEEDS("croplet %s --%s%s", command, attr->initial ? "" : "no-", flag + 2);
  } else if (attr->type == CROPLET_ATTR_CHOICE) {
    IS_MISUSE(refusal, "croplet %s %s other", command, flag);
    // Each fit needs a size of its own kind, so other tests run those.
    for (int i = 0; i <= attr->most && strcmp(attr->name, "fit") != 0; i++)
      SUCCEEDS("croplet %s %s '%s' %s", command, flag, attr->choices[i], flags_needed_by(attr));
  } else if (attr->type == CROPLET_ATTR_FLOAT || attr->type == CROPLET_ATTR_FLOAT3) {
    IS_MISUSE(refusal, "croplet %s %s nan", command, flag);
  } else if (attr->least > (attr->type == CROPLET_ATTR_INT32 ? INT32_MIN : 0)) {
    IS_MISUSE(refusal, "croplet %s %s %.0f", command, flag, attr->least - 1);
  } else {
    SUCCEEDS("croplet %s %s 7", command, flag);
  }
}

static void expect_flags(const char *command, const croplet_attr_table *table) {
  for (size_t i = 0; i < table->count; i++) expect_flag(command, &table->rows[i]);
}

Test(cli_attrs, crop_has_a_flag_for_every_row) {
  const char *command = "crop photo.jpg -o a.npy";
  expect_flags(command, croplet_jpeg_table());
  expect_flags(command, croplet_random_window_table());
  expect_flags(command, croplet_limits_table());
}

Test(cli_attrs, resize_has_a_flag_for_every_row) {
  const char *command = "resize photo.jpg --size 4 -o a.npy";
  expect_flags(command, croplet_resize_table());
  expect_flags(command, croplet_jpeg_table());
}

Test(cli_attrs, glimpse_has_a_flag_for_every_row) {
  const char *command = "glimpse photo.jpg --size 4 -o a.npy";
  expect_flags(command, croplet_glimpse_table());
  expect_flags(command, croplet_jpeg_table());
}

Test(cli_attrs, help_gives_defaults_and_choices) {
  static const char *const texts[] = {"One of NHWC (default), NCHW", "One of float32, uint8, float16, bfloat16, int8\n",
                                      "(default 0.08)", "(default 536870912)", "repeat it (default true)"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    expect_run(0, texts[i], "ARGP_HELP_FMT=rmargin=1000 croplet resize --help");
}
