#include "common/fields.h"

#include <croplet/glimpse.h>
#include <croplet/jpeg.h>
#include <croplet/lrn.h>
#include <croplet/resize.h>
#include <croplet/tile.h>

// Wraps croplet_parse_<choice>, which writes an enum, as parse_<choice>, which writes an attrs field.
#define PARSER(choice)                                                                           \
  static croplet_status parse_##choice(croplet_context *ctx, const char *text, int32_t *value) { \
    croplet_##choice parsed;                                                                     \
    croplet_status status = croplet_parse_##choice(ctx, text, &parsed);                          \
    if (status == CROPLET_OK) *value = (int32_t)parsed;                                          \
    return status;                                                                               \
  }

PARSER(dct_method)
PARSER(noise)
PARSER(dtype)
PARSER(layout)
PARSER(norm_region)
PARSER(lrn_engine)

#define FIELD(type, member) .name = #member, .offset = offsetof(type, member)

const adapter_field adapter_limits_fields[] = {
    {FIELD(croplet_limits, max_pixels), .kind = FIELD_UINT64},
    {FIELD(croplet_limits, max_scans), .kind = FIELD_UINT64},
    {FIELD(croplet_limits, max_memory_bytes), .kind = FIELD_UINT64},
    {0},
};

const adapter_field adapter_jpeg_fields[] = {
    {FIELD(croplet_jpeg_attrs, channels), .kind = FIELD_INT32},
    {FIELD(croplet_jpeg_attrs, ratio), .kind = FIELD_INT32},
    {FIELD(croplet_jpeg_attrs, fancy_upscaling), .kind = FIELD_FLAG},
    {FIELD(croplet_jpeg_attrs, try_recover_truncated), .kind = FIELD_FLAG},
    {FIELD(croplet_jpeg_attrs, acceptable_fraction), .kind = FIELD_FLOAT},
    {FIELD(croplet_jpeg_attrs, dct_method), .kind = FIELD_CHOICE, .parse = parse_dct_method},
    {FIELD(croplet_jpeg_attrs, tolerate_damage), .kind = FIELD_FLAG},
    {FIELD(croplet_jpeg_attrs, bgr), .kind = FIELD_FLAG},
    {FIELD(croplet_jpeg_attrs, apply_orientation), .kind = FIELD_FLAG},
    {0},
};

const adapter_field adapter_glimpse_fields[] = {
    {FIELD(croplet_glimpse_attrs, centered), .kind = FIELD_FLAG},
    {FIELD(croplet_glimpse_attrs, normalized), .kind = FIELD_FLAG},
    {FIELD(croplet_glimpse_attrs, uniform_noise), .kind = FIELD_FLAG},
    {FIELD(croplet_glimpse_attrs, noise), .kind = FIELD_CHOICE, .parse = parse_noise},
    {FIELD(croplet_glimpse_attrs, seed), .kind = FIELD_UINT64},
    {0},
};

const adapter_field adapter_resize_fields[] = {
    {FIELD(croplet_resize_attrs, antialias), .kind = FIELD_FLAG},
    {FIELD(croplet_resize_attrs, half_pixel_centers), .kind = FIELD_FLAG},
    {FIELD(croplet_resize_attrs, align_corners), .kind = FIELD_FLAG},
    {FIELD(croplet_resize_attrs, auto_ratio), .kind = FIELD_FLAG},
    {FIELD(croplet_resize_attrs, layout), .kind = FIELD_CHOICE, .parse = parse_layout},
    {FIELD(croplet_resize_attrs, dtype), .kind = FIELD_CHOICE, .parse = parse_dtype},
    {FIELD(croplet_resize_attrs, scale), .kind = FIELD_FLOAT},
    {FIELD(croplet_resize_attrs, mean), .kind = FIELD_FLOAT3},
    {FIELD(croplet_resize_attrs, stddev), .kind = FIELD_FLOAT3},
    {0},
};

const adapter_field adapter_random_window_fields[] = {
    {FIELD(croplet_random_window_attrs, min_area), .kind = FIELD_FLOAT},
    {FIELD(croplet_random_window_attrs, max_area), .kind = FIELD_FLOAT},
    {FIELD(croplet_random_window_attrs, min_aspect), .kind = FIELD_FLOAT},
    {FIELD(croplet_random_window_attrs, max_aspect), .kind = FIELD_FLOAT},
    {0},
};

const adapter_field adapter_tile_fields[] = {
    {FIELD(croplet_tile_attrs, axis), .kind = FIELD_INT32},
    {FIELD(croplet_tile_attrs, tiles), .kind = FIELD_INT32},
    {FIELD(croplet_tile_attrs, layout), .kind = FIELD_CHOICE, .parse = parse_layout},
    {0},
};

const adapter_field adapter_lrn_fields[] = {
    {FIELD(croplet_lrn_attrs, local_size), .kind = FIELD_INT32},
    {FIELD(croplet_lrn_attrs, alpha), .kind = FIELD_FLOAT},
    {FIELD(croplet_lrn_attrs, beta), .kind = FIELD_FLOAT},
    {FIELD(croplet_lrn_attrs, k), .kind = FIELD_FLOAT},
    {FIELD(croplet_lrn_attrs, norm_region), .kind = FIELD_CHOICE, .parse = parse_norm_region},
    {FIELD(croplet_lrn_attrs, engine), .kind = FIELD_CHOICE, .parse = parse_lrn_engine},
    {FIELD(croplet_lrn_attrs, layout), .kind = FIELD_CHOICE, .parse = parse_layout},
    {0},
};
