#include "support/operator.h"

TestSuite(attrs, .init = set_up, .fini = tear_down);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name the variables
#define EACH_TABLE(table)                                       \
  for (size_t index = 0; croplet_attr_table_at(index); index++) \
    for (const croplet_attr_table *table = croplet_attr_table_at(index); table; table = NULL)
#define EACH_ROW(attr, table) \
  for (const croplet_attr *attr = (table)->rows; attr < (table)->rows + (table)->count; attr++)
// NOLINTEND(bugprone-macro-parentheses)

typedef union {
  croplet_tile_attrs tile;
  uint64_t room[32];
} any_attrs;

static any_attrs valid_attrs(const croplet_attr_table *table) {
  any_attrs attrs;
  croplet_default_attrs(table, &attrs);
  if (table == croplet_tile_table()) attrs.tile.tiles = 2;
  return attrs;
}

static size_t field_size(const croplet_attr *attr) {
  return attr->type == CROPLET_ATTR_FLOAT3 ? 12 : attr->type == CROPLET_ATTR_UINT64 ? 8 : 4;
}

// A field that had no row would leave a gap, and have neither a default nor a check.
Test(attrs, rows_cover_their_struct_in_order) {
  EACH_TABLE(table) {
    size_t end = table == croplet_limits_table() ? 0 : sizeof(uint32_t);
    EACH_ROW(attr, table) {
      if (attr->type == CROPLET_ATTR_UINT64) end = CROPLET_ROUND_UP(end, 8);
      cr_expect_eq(attr->offset, end, "%s", attr->name);
      cr_expect_eq(croplet_find_attr(table, attr->name), attr);
      cr_expect(attr->help && *attr->help, "%s", attr->name);
      end += field_size(attr);
    }
    cr_expect_eq(end, table->size, "%s", table->name);
    cr_expect_null(croplet_find_attr(table, "struct_size"));
  }
}

static void expect_refused(const croplet_attr_table *table, const croplet_attr *attr, double value) {
  any_attrs attrs = valid_attrs(table);
  void *field = croplet_attr_field(attr, &attrs);
  if (attr->type == CROPLET_ATTR_FLOAT || attr->type == CROPLET_ATTR_FLOAT3)
    ((float *)field)[field_size(attr) / sizeof(float) - 1] = (float)value;
  else if (attr->type == CROPLET_ATTR_UINT64 && value >= 0 && value < 0x1p64)
    *(uint64_t *)field = (uint64_t)value;
  else if (attr->type != CROPLET_ATTR_UINT64 && value >= INT32_MIN && value <= INT32_MAX)
    *(int32_t *)field = (int32_t)value;
  else
    return;  // the field cannot hold the value
  char message[CROPLET_MESSAGE_SIZE] = "";
  cr_expect_eq(croplet_check_attrs(table, &attrs, message), CROPLET_INVALID_ARGUMENT, "%s = %g", attr->name, value);
  cr_expect(strstr(message, attr->name) == message && strstr(message, " must be "), "%s: %s", attr->name, message);
  cr_expect_eq(croplet_check_attrs(table, &attrs, NULL), CROPLET_INVALID_ARGUMENT);
}

Test(attrs, a_value_outside_its_range_is_refused_by_name) {
  EACH_TABLE(table) {
    any_attrs attrs = valid_attrs(table);
    cr_expect_eq(croplet_check_attrs(table, &attrs, NULL), CROPLET_OK, "%s", table->name);
    EACH_ROW(attr, table) {
      expect_refused(table, attr, attr->least > -1e30 ? attr->least - 1 : -INFINITY);
      expect_refused(table, attr, attr->most < 1e30 ? attr->most + 1 : INFINITY);
      expect_refused(table, attr, NAN);
    }
  }
}

Test(attrs, listed_values_are_the_only_ones) {
  for (int value = -1; value < 10; value++) {
    croplet_jpeg_attrs ratio = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), value);
    croplet_jpeg_attrs channels = croplet_jpeg_with_channels(croplet_jpeg_defaults(), value);
    cr_expect_eq(!croplet_check_jpeg_attrs(ctx, &ratio), value == 1 || value == 2 || value == 4 || value == 8);
    cr_expect_eq(!croplet_check_jpeg_attrs(ctx, &channels), value == 0 || value == 1 || value == 3);
  }
  cr_expect_str_eq(croplet_error_message(ctx), "channels must be 0, 1 or 3, not 9");
}

Test(attrs, every_choice_parses_without_a_context) {
  EACH_TABLE(table) EACH_ROW(attr, table) {
    int32_t value = -7;
    char message[CROPLET_MESSAGE_SIZE];
    cr_expect_eq(croplet_parse_choice(attr, "no such name", &value, message), CROPLET_INVALID_ARGUMENT);
    cr_expect_eq(croplet_parse_choice(attr, NULL, &value, NULL), CROPLET_INVALID_ARGUMENT);
    cr_expect_eq(value, -7);
    for (int32_t choice = 0; attr->choices && choice <= attr->most; choice++) {
      cr_expect(strstr(message, attr->choices[choice]), "%s", message);
      cr_expect(!croplet_parse_choice(attr, attr->choices[choice], &value, NULL) && value == choice);
    }
  }
  croplet_noise noise;
  cr_expect(!croplet_parse_noise(NULL, "zero", &noise) && noise == CROPLET_NOISE_ZERO);
  cr_expect_eq(croplet_parse_noise(NULL, "Zero", &noise), CROPLET_INVALID_ARGUMENT);
}

Test(attrs, a_shorter_struct_takes_the_later_defaults) {
  croplet_resize_attrs old, loaded;
  memset(&old, 0xff, sizeof old);
  croplet_resize_attrs_init(&old, offsetof(croplet_resize_attrs, scale));
  cr_expect(isnan(old.scale), "nothing is written past the caller's size");
  old.antialias = true;
  cr_assert_eq(croplet_resize_table()->load(&old, &loaded, NULL), CROPLET_OK);
  cr_expect(loaded.struct_size == sizeof loaded && loaded.antialias && loaded.scale == 1 && loaded.stddev[2] == 1);
}

Test(attrs, a_null_table_or_name_is_refused) {
  cr_assert_null(croplet_find_attr(NULL, "ratio"));
  cr_assert_null(croplet_find_attr(croplet_jpeg_table(), NULL));
  char message[CROPLET_MESSAGE_SIZE];
  cr_assert_eq(croplet_check_attrs(NULL, NULL, message), CROPLET_INVALID_ARGUMENT);
  cr_assert_str_eq(message, "table is null");
  int32_t untouched = 7;
  croplet_default_attrs(NULL, &untouched);
  croplet_default_attrs(croplet_jpeg_table(), NULL);
  cr_assert_eq(untouched, 7);
}
