// croplet for C++17: the C interface, with attrs that chain from left to right as TensorFlow's do, and with owners for
// its handles. Nothing here throws.
//
//   auto attrs = croplet::DecodeAndCropJpeg::Attrs().Channels(3).Ratio(2);
//   croplet_decode_and_crop_jpeg(ctx, bytes, size, window, &attrs, &image);
#ifndef CROPLET_CROPLET_HPP
#define CROPLET_CROPLET_HPP

#include <croplet/croplet.h>

#include <memory>

namespace croplet {

struct Deleter {
  void operator()(croplet_context *ctx) const { croplet_context_destroy(ctx); }
  void operator()(croplet_opened_jpeg *opened) const { croplet_close_jpeg(opened); }
};
using Context = std::unique_ptr<croplet_context, Deleter>;
using OpenedJpeg = std::unique_ptr<croplet_opened_jpeg, Deleter>;

// Empty where croplet_context_create returns NULL.
inline Context MakeContext(int threads = 1) { return Context(croplet_context_create(threads)); }

namespace internal {

// Every op's Attrs is its C struct, starting from the defaults. A setter returns a changed copy.
template <typename Struct, void (*init)(Struct *, size_t), const croplet_attr_table *(*table)()>
struct Attrs : Struct {
  using Base = Attrs;

  Attrs() : Struct() { init(this, sizeof(Struct)); }
  Attrs(const Struct &attrs) : Struct(attrs) {}

  // For passing a chain straight to a call.
  const Struct *get() const { return this; }

 protected:
  // An unknown name becomes -1, which every call refuses. croplet_parse_choice gives a fuller message.
  Struct Named(const char *attribute, const char *name) const {
    Struct changed = *this;
    const croplet_attr *attr = croplet_find_attr(table(), attribute);
    auto *field = static_cast<int32_t *>(croplet_attr_field(attr, &changed));
    if (croplet_parse_choice(attr, name, field, nullptr) != CROPLET_OK) *field = -1;
    return changed;
  }
};

}  // namespace internal

struct DecodeAndCropJpeg {
  struct Attrs : internal::Attrs<croplet_jpeg_attrs, croplet_jpeg_attrs_init, croplet_jpeg_table> {
    using Base::Base;
    [[nodiscard]] Attrs Channels(int32_t value) const { return croplet_jpeg_with_channels(*this, value); }
    [[nodiscard]] Attrs Ratio(int32_t value) const { return croplet_jpeg_with_ratio(*this, value); }
    [[nodiscard]] Attrs FancyUpscaling(bool value) const { return croplet_jpeg_with_fancy_upscaling(*this, value); }
    [[nodiscard]] Attrs TryRecoverTruncated(bool value) const {
      return croplet_jpeg_with_try_recover_truncated(*this, value);
    }
    [[nodiscard]] Attrs AcceptableFraction(float value) const {
      return croplet_jpeg_with_acceptable_fraction(*this, value);
    }
    [[nodiscard]] Attrs DctMethod(croplet_dct_method value) const { return croplet_jpeg_with_dct_method(*this, value); }
    [[nodiscard]] Attrs DctMethod(const char *name) const { return Named("dct_method", name); }
    [[nodiscard]] Attrs TolerateDamage(bool value) const { return croplet_jpeg_with_tolerate_damage(*this, value); }
    [[nodiscard]] Attrs Bgr(bool value) const { return croplet_jpeg_with_bgr(*this, value); }
    [[nodiscard]] Attrs ApplyOrientation(bool value) const { return croplet_jpeg_with_apply_orientation(*this, value); }
  };
};

struct ExtractGlimpse {
  struct Attrs : internal::Attrs<croplet_glimpse_attrs, croplet_glimpse_attrs_init, croplet_glimpse_table> {
    using Base::Base;
    [[nodiscard]] Attrs Centered(bool value) const { return croplet_glimpse_with_centered(*this, value); }
    [[nodiscard]] Attrs Normalized(bool value) const { return croplet_glimpse_with_normalized(*this, value); }
    [[nodiscard]] Attrs UniformNoise(bool value) const { return croplet_glimpse_with_uniform_noise(*this, value); }
    [[nodiscard]] Attrs Noise(croplet_noise value) const { return croplet_glimpse_with_noise(*this, value); }
    [[nodiscard]] Attrs Noise(const char *name) const { return Named("noise", name); }
    [[nodiscard]] Attrs Seed(uint64_t value) const { return croplet_glimpse_with_seed(*this, value); }
    [[nodiscard]] Attrs Layout(croplet_layout value) const { return croplet_glimpse_with_layout(*this, value); }
    [[nodiscard]] Attrs Layout(const char *name) const { return Named("layout", name); }
    [[nodiscard]] Attrs Scales(int32_t value) const { return croplet_glimpse_with_scales(*this, value); }
  };
};
using ExtractGlimpseV2 = ExtractGlimpse;

struct Resize {
  struct Attrs : internal::Attrs<croplet_resize_attrs, croplet_resize_attrs_init, croplet_resize_table> {
    using Base::Base;
    [[nodiscard]] Attrs Method(croplet_resize_method value) const { return croplet_resize_with_method(*this, value); }
    [[nodiscard]] Attrs Method(const char *name) const { return Named("method", name); }
    [[nodiscard]] Attrs Match(croplet_resize_match value) const { return croplet_resize_with_match(*this, value); }
    [[nodiscard]] Attrs Match(const char *name) const { return Named("match", name); }
    [[nodiscard]] Attrs Antialias(bool value) const { return croplet_resize_with_antialias(*this, value); }
    [[nodiscard]] Attrs HalfPixelCenters(bool value) const {
      return croplet_resize_with_half_pixel_centers(*this, value);
    }
    [[nodiscard]] Attrs AlignCorners(bool value) const { return croplet_resize_with_align_corners(*this, value); }
    [[nodiscard]] Attrs AutoRatio(bool value) const { return croplet_resize_with_auto_ratio(*this, value); }
    [[nodiscard]] Attrs Layout(croplet_layout value) const { return croplet_resize_with_layout(*this, value); }
    [[nodiscard]] Attrs Layout(const char *name) const { return Named("layout", name); }
    [[nodiscard]] Attrs Dtype(croplet_dtype value) const { return croplet_resize_with_dtype(*this, value); }
    [[nodiscard]] Attrs Dtype(const char *name) const { return Named("dtype", name); }
    [[nodiscard]] Attrs Scale(float value) const { return croplet_resize_with_scale(*this, value); }
    [[nodiscard]] Attrs Mean(float first, float second, float third) const {
      return croplet_resize_with_mean(*this, first, second, third);
    }
    [[nodiscard]] Attrs Stddev(float first, float second, float third) const {
      return croplet_resize_with_stddev(*this, first, second, third);
    }
    [[nodiscard]] Attrs PadValue(float first, float second, float third) const {
      return croplet_resize_with_pad_value(*this, first, second, third);
    }
    [[nodiscard]] Attrs InputLayout(croplet_layout value) const {
      return croplet_resize_with_input_layout(*this, value);
    }
    [[nodiscard]] Attrs InputLayout(const char *name) const { return Named("input_layout", name); }
    [[nodiscard]] Attrs Scaling(croplet_scaling value) const { return croplet_resize_with_scaling(*this, value); }
    [[nodiscard]] Attrs Scaling(const char *name) const { return Named("scaling", name); }
    [[nodiscard]] Attrs Int8Scale(float value) const { return croplet_resize_with_int8_scale(*this, value); }
    [[nodiscard]] Attrs Int8ZeroPoint(int32_t value) const { return croplet_resize_with_int8_zero_point(*this, value); }
    [[nodiscard]] Attrs PadNormalized(bool value) const { return croplet_resize_with_pad_normalized(*this, value); }
    [[nodiscard]] Attrs Fit(croplet_fit value) const { return croplet_resize_with_fit(*this, value); }
    [[nodiscard]] Attrs Fit(const char *name) const { return Named("fit", name); }
    [[nodiscard]] Attrs ShorterSide(int32_t value) const { return croplet_resize_with_shorter_side(*this, value); }
    [[nodiscard]] Attrs LongerSide(int32_t value) const { return croplet_resize_with_longer_side(*this, value); }
    [[nodiscard]] Attrs CropRounding(croplet_crop_rounding value) const {
      return croplet_resize_with_crop_rounding(*this, value);
    }
    [[nodiscard]] Attrs CropRounding(const char *name) const { return Named("crop_rounding", name); }
    [[nodiscard]] Attrs Enlarge(bool value) const { return croplet_resize_with_enlarge(*this, value); }
    [[nodiscard]] Attrs PadMultiple(int32_t value) const { return croplet_resize_with_pad_multiple(*this, value); }
    [[nodiscard]] Attrs PatchSize(int32_t value) const { return croplet_resize_with_patch_size(*this, value); }
    [[nodiscard]] Attrs MergeSize(int32_t value) const { return croplet_resize_with_merge_size(*this, value); }
    [[nodiscard]] Attrs TemporalPatchSize(int32_t value) const {
      return croplet_resize_with_temporal_patch_size(*this, value);
    }
    [[nodiscard]] Attrs MinResizedPixels(int32_t value) const {
      return croplet_resize_with_min_resized_pixels(*this, value);
    }
    [[nodiscard]] Attrs MaxResizedPixels(int32_t value) const {
      return croplet_resize_with_max_resized_pixels(*this, value);
    }
    [[nodiscard]] Attrs MinTiles(int32_t value) const { return croplet_resize_with_min_tiles(*this, value); }
    [[nodiscard]] Attrs MaxTiles(int32_t value) const { return croplet_resize_with_max_tiles(*this, value); }
  };
};
using DecodeCropResize = Resize;

struct RandomWindow {
  struct Attrs
      : internal::Attrs<croplet_random_window_attrs, croplet_random_window_attrs_init, croplet_random_window_table> {
    using Base::Base;
    [[nodiscard]] Attrs MinArea(float value) const { return croplet_random_window_with_min_area(*this, value); }
    [[nodiscard]] Attrs MaxArea(float value) const { return croplet_random_window_with_max_area(*this, value); }
    [[nodiscard]] Attrs MinAspect(float value) const { return croplet_random_window_with_min_aspect(*this, value); }
    [[nodiscard]] Attrs MaxAspect(float value) const { return croplet_random_window_with_max_aspect(*this, value); }
  };
};

struct Tile {
  struct Attrs : internal::Attrs<croplet_tile_attrs, croplet_tile_attrs_init, croplet_tile_table> {
    using Base::Base;
    [[nodiscard]] Attrs Axis(int32_t value) const { return croplet_tile_with_axis(*this, value); }
    [[nodiscard]] Attrs Tiles(int32_t value) const { return croplet_tile_with_tiles(*this, value); }
    [[nodiscard]] Attrs Layout(croplet_layout value) const { return croplet_tile_with_layout(*this, value); }
    [[nodiscard]] Attrs Layout(const char *name) const { return Named("layout", name); }
  };
};

struct LRN {
  struct Attrs : internal::Attrs<croplet_lrn_attrs, croplet_lrn_attrs_init, croplet_lrn_table> {
    using Base::Base;
    [[nodiscard]] Attrs LocalSize(int32_t value) const { return croplet_lrn_with_local_size(*this, value); }
    [[nodiscard]] Attrs Alpha(float value) const { return croplet_lrn_with_alpha(*this, value); }
    [[nodiscard]] Attrs Beta(float value) const { return croplet_lrn_with_beta(*this, value); }
    [[nodiscard]] Attrs K(float value) const { return croplet_lrn_with_k(*this, value); }
    [[nodiscard]] Attrs NormRegion(croplet_norm_region value) const {
      return croplet_lrn_with_norm_region(*this, value);
    }
    [[nodiscard]] Attrs NormRegion(const char *name) const { return Named("norm_region", name); }
    [[nodiscard]] Attrs Engine(croplet_lrn_engine value) const { return croplet_lrn_with_engine(*this, value); }
    [[nodiscard]] Attrs Engine(const char *name) const { return Named("engine", name); }
    [[nodiscard]] Attrs Layout(croplet_layout value) const { return croplet_lrn_with_layout(*this, value); }
    [[nodiscard]] Attrs Layout(const char *name) const { return Named("layout", name); }
  };
};

}  // namespace croplet

#endif
