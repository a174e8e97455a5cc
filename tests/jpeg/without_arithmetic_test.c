// libjpeg.c as it compiles against a libjpeg-turbo that was built without arithmetic coding. This copy of it keeps the
// linker from taking the library's own.
#include <stdio.h>

#include <jpeglib.h>

#undef C_ARITH_CODING_SUPPORTED
#undef D_ARITH_CODING_SUPPORTED
#include "jpeg/libjpeg/libjpeg.c"  // NOLINT(bugprone-suspicious-include)

#include "jpeg/checks.h"

JPEG_SUITE(jpeg_without_arithmetic);

Test(jpeg_without_arithmetic, such_files_are_refused_by_name) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 40, .width = 40, .arithmetic = true});
  require_refusal(file, CROPLET_UNSUPPORTED, "arithmetic coding is not supported");
  croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  cr_assert_eq(crop(file, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_UNSUPPORTED);
  free(file.bytes);
}

Test(jpeg_without_arithmetic, a_best_effort_is_still_made) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 40, .width = 40});
  file.size -= 40;
  croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  cr_assert_eq(crop(file, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_OK);
  cr_assert_eq(croplet_last_method(ctx), CROPLET_METHOD_LIBJPEG);
  free(file.bytes);
}
