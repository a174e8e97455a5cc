#include "jpeg/pixels/color.h"

#include "simd/vec.h"

typedef struct {
  vu8 red, green, blue;
} pixels;

typedef struct {
  vi16 red, green, blue;
} wide_pixels;

CROPLET_INLINE vi16 weigh_chroma(vu8 pairs, int cb, int cr) {
  return vec_dot_u8((vu8)vec_splat_i16(cr << 8 | cb), (vi8)pairs);
}

// libjpeg-turbo's 16-bit fractions without 32-bit elements. For red and blue these shorter constants round alike for
// all 256 inputs. Green's weights, 11277 and 23401 in 2^15, are split into high and low bytes.
CROPLET_INLINE wide_pixels add_chroma(vi16 luma, vu8 signed_pairs) {
  vi16 green = vec_mulhi(weigh_chroma(signed_pairs, 13, 105), vec_splat_i16(-256)) - weigh_chroma(signed_pairs, 44, 91);
  return (wide_pixels){luma + vec_mulhrs(weigh_chroma(signed_pairs, 0, 2), vec_splat_i16(22970)),
                       luma + ((green + 64) >> 7),
                       luma + vec_mulhrs(weigh_chroma(signed_pairs, 2, 0), vec_splat_i16(29033))};
}

CROPLET_INLINE pixels from_ycc(vu8 luma, vu8 cb, vu8 cr) {
  wide_pixels low = add_chroma((vi16)vec_zip_lo8(luma, (vu8){0}), vec_zip_lo8(cb ^ 0x80, cr ^ 0x80));
  wide_pixels high = add_chroma((vi16)vec_zip_hi8(luma, (vu8){0}), vec_zip_hi8(cb ^ 0x80, cr ^ 0x80));
  return (pixels){vec_pack_u8(low.red, high.red), vec_pack_u8(low.green, high.green), vec_pack_u8(low.blue, high.blue)};
}

// floor(a * b / 255)
CROPLET_INLINE vu8 multiply_inks(vu8 a, vu8 b) {
  vu16 even = ((vu16)a & 255) * ((vu16)b & 255), odd = ((vu16)a >> 8) * ((vu16)b >> 8);
  return (vu8)((even + 1 + (even >> 8)) >> 8 | ((odd + 1 + (odd >> 8)) & 0xFF00));
}

// (19595 R + 38470 G + 7471 B + 32768) >> 16, with each weight split into high and low bytes.
CROPLET_INLINE vu16 weigh_rgb(vu16 red, vu16 green, vu16 blue) {
  vu16 high = red * 77 + green * 150 + blue * 29;
  vi16 low = (vi16)(green * 70 + blue * 47 - red * 117);
  return (high + (vu16)(low >> 8) + 128) >> 8;
}

CROPLET_INLINE vu8 to_grey(pixels p) {
  vu16 red = (vu16)p.red, green = (vu16)p.green, blue = (vu16)p.blue;
  return (vu8)(weigh_rgb(red & 255, green & 255, blue & 255) | weigh_rgb(red >> 8, green >> 8, blue >> 8) << 8);
}

typedef struct {
  croplet_color_space space;
  int channels;
  bool bgr;
  uint8_t ink_flip;  // turns stored inks into the fraction of light that they pass
  const uint8_t *lines[CROPLET_MAX_COMPONENTS];
} conversion;

CROPLET_INLINE pixels load_pixels(const conversion *c, size_t x) {
  vu8 first = vec_load(c->lines[0] + x);
  if (c->space == CROPLET_COLOR_GREY) return (pixels){first, first, first};
  pixels p = {first, vec_load(c->lines[1] + x), vec_load(c->lines[2] + x)};
  if (c->space == CROPLET_COLOR_YCBCR || c->space == CROPLET_COLOR_YCCK) p = from_ycc(p.red, p.green, p.blue);
  if (c->space == CROPLET_COLOR_YCBCR || c->space == CROPLET_COLOR_RGB) return p;
  vu8 black = vec_load(c->lines[3] + x) ^ c->ink_flip;
  uint8_t flip = c->space == CROPLET_COLOR_YCCK ? ~c->ink_flip : c->ink_flip;
  return (pixels){multiply_inks(p.red ^ flip, black), multiply_inks(p.green ^ flip, black),
                  multiply_inks(p.blue ^ flip, black)};
}

CROPLET_INLINE void convert_vector(const conversion *c, size_t x, uint8_t *out) {
  pixels p = load_pixels(c, x);
  if (c->channels == 1)
    vec_store(out, to_grey(p));
  else if (c->bgr)
    vec_store_interleaved3(out, p.blue, p.green, p.red);
  else
    vec_store_interleaved3(out, p.red, p.green, p.blue);
}

// The last vector of a row overlaps the one before it.
CROPLET_INLINE void convert_vectors(conversion c, size_t width, uint8_t *out) {
  size_t last = width - VEC_BYTES;
  for (size_t x = 0;; x = CROPLET_MIN(x + VEC_BYTES, last)) {
    convert_vector(&c, x, out + x * (size_t)c.channels);
    if (x == last) return;
  }
}

// Constant arguments give the common cases loops of their own.
static void convert(const croplet_plan *plan, const uint8_t *const *lines, size_t width, uint8_t *out) {
  conversion c = {plan->color_space,
                  plan->channels,
                  plan->bgr,
                  plan->inverted_ink ? 0 : 255,
                  {lines[0], lines[1], lines[2], lines[3]}};
  if (c.space == CROPLET_COLOR_YCBCR && !c.bgr)
    convert_vectors((conversion){CROPLET_COLOR_YCBCR, 3, false, 0, {lines[0], lines[1], lines[2]}}, width, out);
  else if (c.space == CROPLET_COLOR_YCBCR)
    convert_vectors((conversion){CROPLET_COLOR_YCBCR, 3, true, 0, {lines[0], lines[1], lines[2]}}, width, out);
  else
    convert_vectors(c, width, out);
}

void CROPLET_THIS_ISA(croplet_convert_row)(const croplet_plan *plan, const uint8_t *const *lines, uint8_t *out) {
  size_t width = (size_t)croplet_length(plan->window.columns);
  if (plan->color_space == CROPLET_COLOR_GREY && plan->channels == 1) {
    memcpy(out, lines[0], width);
  } else if (width >= VEC_BYTES) {
    convert(plan, lines, width, out);
  } else {
    uint8_t whole[3 * VEC_BYTES];
    convert(plan, lines, VEC_BYTES, whole);
    memcpy(out, whole, width * (size_t)plan->channels);
  }
}
