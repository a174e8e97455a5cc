// The resize attrs that the fuzzers of resizes share.
#ifndef CROPLET_FUZZ_JPEG_RESIZE_ATTRS_H
#define CROPLET_FUZZ_JPEG_RESIZE_ATTRS_H

#include "input.h"

// It also makes the input's own attrs say how the resize will decode, so that a crop can be compared with it.
static inline croplet_resize_attrs fuzz_choose_resize_attrs(fuzz_input *input) {
  croplet_resize_attrs attrs = croplet_resize_defaults();
  int32_t mode = fuzz_choose(input, 8);  // The last five leave the choice to `match`.
  attrs.antialias = mode == 0;
  attrs.half_pixel_centers = mode != 1 && mode != 2;
  attrs.align_corners = mode == 2;
  attrs.match = mode < 3 ? CROPLET_MATCH_TENSORFLOW : mode - 3;
  attrs.auto_ratio = fuzz_choose(input, 2);
  attrs.layout = fuzz_choose(input, 2);
  attrs.dtype = fuzz_choose(input, CROPLET_INT8 + 1);
  int32_t scaling = fuzz_choose(input, 4);
  if (attrs.dtype != CROPLET_UINT8 && scaling) attrs.scale = 1.0F / 255, attrs.scaling = scaling - 1;
  if (attrs.match != CROPLET_MATCH_TENSORFLOW && attrs.match != CROPLET_MATCH_OPENCV)
    attrs.method = fuzz_choose(input, CROPLET_LANCZOS + 1);

  input->attrs.channels = input->info.channels = input->attrs.channels == 1 ? 1 : 3;
  if (attrs.match != CROPLET_MATCH_TENSORFLOW && input->attrs.dct_method == CROPLET_DCT_DEFAULT)
    input->attrs.dct_method = CROPLET_DCT_INTEGER_ACCURATE;
  return attrs;
}

#endif
