// What becomes of libjpeg-turbo's fatal errors and of its floods of warnings.
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "jpeg/checks.h"

JPEG_SUITE(jpeg_library);

static enum { WORKS, OTHER_VERSION, OTHER_LAYOUT, FAILS_AT_THE_END } library;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void __real_jpeg_CreateDecompress(j_decompress_ptr jpeg, int version, size_t size);
jvirt_barray_ptr *__real_jpeg_read_coefficients(j_decompress_ptr jpeg);

void __wrap_jpeg_CreateDecompress(j_decompress_ptr jpeg, int version, size_t size) {
  __real_jpeg_CreateDecompress(jpeg, version + (library == OTHER_VERSION), size - (library == OTHER_LAYOUT));
}

jvirt_barray_ptr *__wrap_jpeg_read_coefficients(j_decompress_ptr jpeg) {
  jvirt_barray_ptr *arrays = __real_jpeg_read_coefficients(jpeg);
  if (library == FAILS_AT_THE_END) ERREXIT(jpeg, JERR_VIRTUAL_BUG);
  return arrays;
}
// NOLINTEND(bugprone-reserved-identifier)

static void require_no_attribute_accepts(jpeg_file file, croplet_status status, const char *words) {
  croplet_jpeg_attrs lenient[] = {croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true),
                                  croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true)};
  for (size_t i = 0; i < CROPLET_COUNT(lenient); i++) {
    croplet_status got = crop(file, CROPLET_WHOLE_IMAGE, &lenient[i]).status;
    cr_assert(got == status && strstr(croplet_error_message(ctx), words), "%d: %s", got, croplet_error_message(ctx));
  }
}

Test(jpeg_library, a_failure_of_the_library_itself_is_not_damage) {
  const char *words[] = {[OTHER_VERSION] = "Wrong JPEG library version",
                         [OTHER_LAYOUT] = "struct mismatch",
                         [FAILS_AT_THE_END] = "Virtual array"};
  jpeg_file arithmetic = encode_jpeg((jpeg_recipe){.height = 40, .width = 40, .arithmetic = true});
  jpeg_file huffman = encode_jpeg((jpeg_recipe){.height = 40, .width = 40});
  jpeg_file damaged = splice(huffman, huffman.size - 40, 38, "", 0);
  for (library = OTHER_VERSION; library <= FAILS_AT_THE_END; library++) {
    require_refusal(arithmetic, CROPLET_UNSUPPORTED, "needs libjpeg-turbo, which failed");
    require_no_attribute_accepts(arithmetic, CROPLET_UNSUPPORTED, words[library]);
    require_no_attribute_accepts(damaged, CROPLET_UNSUPPORTED, words[library]);
    croplet_opened_jpeg *opened;
    cr_assert_eq(croplet_open_jpeg(ctx, arithmetic.bytes, arithmetic.size, &opened), CROPLET_UNSUPPORTED);
  }
  library = WORKS;
  require_same_image(arithmetic, huffman, "after the failures");
  free(damaged.bytes);
  free(huffman.bytes);
  free(arithmetic.bytes);
}

Test(jpeg_library, a_bad_dac_segment_is_a_fault_in_the_headers) {
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/bad-dac.jpg");
  require_refusal(file, CROPLET_CORRUPT, "DAC");
  require_no_attribute_accepts(file, CROPLET_CORRUPT, "DAC");
  free(file.bytes);
}

Test(jpeg_library, a_bad_dac_segment_between_scans_is_damage) {
  jpeg_file file =
      encode_jpeg((jpeg_recipe){.height = 40, .width = 40, .scans = SCANS_PROGRESSIVE, .arithmetic = true});
  file.bytes[find_marker(file, 0xCC, find_scan_data(file)) + 4] = 0x77;
  require_refusal(file, CROPLET_CORRUPT, "a segment between scans");
  croplet_jpeg_attrs tolerant = croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true);
  outcome got = crop(file, CROPLET_WHOLE_IMAGE, &tolerant);
  cr_assert(got.status == CROPLET_OK && got.image.exact_rows == 0);
  free(file.bytes);
}

// Each has 8,188 blocks in a row, and libjpeg-turbo warns of a missing restart marker after every one.
Test(jpeg_library, a_warning_for_every_block) {
  const struct {
    const char *path;
    int last_row;
  } files[] = {{CROPLET_SOURCE_DIR "/data/faults/slow-arithmetic.jpg", 392},
               {CROPLET_SOURCE_DIR "/data/faults/slow-huffman.jpg", 1016}};
  croplet_jpeg_attrs recovering = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  for (size_t i = 0; i < CROPLET_COUNT(files); i++) {
    jpeg_file file = read_whole_file(files[i].path);
    croplet_window window = {files[i].last_row, 0, 8, 8};
    cr_assert_eq(crop(file, window, NULL).status, CROPLET_CORRUPT);
    outcome got = crop(file, window, &recovering);
    cr_assert(got.status == CROPLET_OK && got.image.exact_rows == 0);
    file.size -= 2;
    cr_assert_eq(crop(file, window, NULL).status, CROPLET_TRUNCATED);
    cr_assert_eq(crop(file, window, &recovering).status, CROPLET_OK);
    free(file.bytes);
  }
}
