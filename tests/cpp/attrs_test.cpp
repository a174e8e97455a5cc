#include <criterion/criterion.h>

#include <croplet/croplet.hpp>
#include <cstring>

// Attrs have no padding, so their bytes say all.
template <typename Struct>
static bool same(const Struct *attrs, const Struct &expected) {
  return !std::memcmp(static_cast<const void *>(attrs), static_cast<const void *>(&expected), sizeof expected);
}

Test(cpp_attrs, start_from_the_defaults) {
  cr_expect(same(croplet::DecodeAndCropJpeg::Attrs().get(), croplet_jpeg_defaults()));
  cr_expect(same(croplet::ExtractGlimpseV2::Attrs().get(), croplet_glimpse_defaults()));
  cr_expect(same(croplet::Resize::Attrs().get(), croplet_resize_defaults()));
  cr_expect(same(croplet::RandomWindow::Attrs().get(), croplet_random_window_defaults()));
  cr_expect(same(croplet::Tile::Attrs().get(), croplet_tile_defaults()));
  cr_expect(same(croplet::LRN::Attrs().get(), croplet_lrn_defaults()));
}

Test(cpp_attrs, setters_leave_the_original_alone) {
  auto rgb = croplet::DecodeAndCropJpeg::Attrs().Channels(3);
  auto half = rgb.Ratio(2);
  cr_expect(rgb.channels == 3 && rgb.ratio == 1);
  cr_expect(half.channels == 3 && half.ratio == 2);
}

Test(cpp_attrs, chains_set_every_field) {
  auto jpeg = croplet::DecodeAndCropJpeg::Attrs()
                  .Channels(3)
                  .Ratio(4)
                  .FancyUpscaling(false)
                  .TryRecoverTruncated(true)
                  .AcceptableFraction(0.5F)
                  .DctMethod("INTEGER_ACCURATE")
                  .TolerateDamage(true)
                  .Bgr(true)
                  .ApplyOrientation(true);
  cr_expect(same(jpeg.get(), {sizeof jpeg, 3, 4, 0, 1, 0.5F, CROPLET_DCT_INTEGER_ACCURATE, 1, 1, 1}));

  auto glimpse = croplet::ExtractGlimpse::Attrs()
                     .Centered(false)
                     .Normalized(false)
                     .UniformNoise(false)
                     .Noise("zero")
                     .Seed(7)
                     .Layout("NCHW")
                     .Scales(3);
  cr_expect(same(glimpse.get(), {sizeof glimpse, 0, 0, 0, CROPLET_NOISE_ZERO, 0, 7, CROPLET_NCHW, 3}));

  auto resize = croplet::Resize::Attrs()
                    .Antialias(true)
                    .HalfPixelCenters(false)
                    .AlignCorners(true)
                    .AutoRatio(true)
                    .Layout("NCHW")
                    .Dtype("float16")
                    .Scale(2)
                    .Mean(3, 4, 5)
                    .Stddev(6, 7, 8)
                    .Method("lanczos")
                    .Match("pytorch");
  resize = resize.InputLayout("NCHW")
               .Scaling("fold")
               .Int8Scale(9)
               .Int8ZeroPoint(10)
               .PadValue(11, 12, 13)
               .PadNormalized(true);
  resize =
      resize.Fit("detr").ShorterSide(14).LongerSide(15).CropRounding("transformers").Enlarge(false).PadMultiple(16);
  resize = resize.PatchSize(17).MergeSize(18).TemporalPatchSize(19).MinResizedPixels(20).MaxResizedPixels(21);
  resize = resize.MinTiles(22).MaxTiles(23);
  // clang-format off
  cr_expect(same(resize.get(), {sizeof resize, 1, 0, 1, 1, CROPLET_NCHW, CROPLET_FLOAT16, 2, {3, 4, 5}, {6, 7, 8},
                                CROPLET_LANCZOS, CROPLET_MATCH_PYTORCH, CROPLET_NCHW, CROPLET_SCALING_FOLD, 9, 10,
                                {11, 12, 13}, 1, CROPLET_FIT_DETR, 14, 15, CROPLET_CROP_TRANSFORMERS, 0, 16,
                                17, 18, 19, 20, 21, 22, 23}));
  // clang-format on

  auto window = croplet::RandomWindow::Attrs().MinArea(0.25F).MaxArea(0.5F).MinAspect(1).MaxAspect(2);
  cr_expect(same(window.get(), {sizeof window, 0.25F, 0.5F, 1, 2}));

  auto tile = croplet::Tile::Attrs().Axis(-1).Tiles(3).Layout(CROPLET_NHWC);
  cr_expect(same(tile.get(), {sizeof tile, -1, 3, CROPLET_NHWC}));

  auto lrn = croplet::LRN::Attrs()
                 .LocalSize(3)
                 .Alpha(2)
                 .Beta(4)
                 .K(5)
                 .NormRegion("WITHIN_CHANNEL")
                 .Engine("CUDNN")
                 .Layout("NHWC");
  cr_expect(same(lrn.get(), {sizeof lrn, 3, 2, 4, 5, CROPLET_WITHIN_CHANNEL, CROPLET_ENGINE_CUDNN, CROPLET_NHWC}));
}

Test(cpp_attrs, an_unknown_name_is_refused_by_the_call) {
  croplet::Context ctx = croplet::MakeContext();
  auto attrs = croplet::DecodeAndCropJpeg::Attrs().DctMethod("FLOAT");
  cr_expect(croplet_check_jpeg_attrs(ctx.get(), &attrs) == CROPLET_INVALID_ARGUMENT);
  cr_expect(std::strstr(croplet_error_message(ctx.get()), "dct_method"));
  cr_expect(croplet_check_jpeg_attrs(ctx.get(), attrs.DctMethod(CROPLET_DCT_DEFAULT).get()) == CROPLET_OK);
}
