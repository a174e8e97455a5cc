// Orientation from EXIF and XMP data. Every expected value is what Pillow 13 reads, or 1 where it raises an error.
#include "jpeg/checks.h"

static jpeg_file file;

static void set_up(void) {
  create_context();
  file = encode_jpeg((jpeg_recipe){.height = 8, .width = 16});
}

static void tear_down(void) {
  free(file.bytes);
  destroy_context();
}

TestSuite(jpeg_orientation, .init = set_up, .fini = tear_down);

typedef struct {
  const char *bytes;
  size_t size;
} text;

#define TEXT(literal) ((text){literal, sizeof(literal) - 1})
#define EXIF(tiff) TEXT("Exif\0\0" tiff)
#define XMP(xml) TEXT("http://ns.adobe.com/xap/1.0/\0" xml)

// A big-endian TIFF header and a directory of `count` entries. With one entry, what follows it is at offset 22.
#define DIRECTORY(count) "MM\0*\0\0\0\x08\0" count
#define ENTRY(type, count, value) "\x01\x12\0" type "\0\0\0" count value
#define ONE_TAG(type, count, value) DIRECTORY("\x01") ENTRY(type, count, value)
#define AT_22 "\0\0\0\x16"
#define SIX ENTRY("\x03", "\x01", "\0\x06\0\0")
#define XMP_EIGHT XMP("<x tiff:Orientation=\"8\"/>")

// Of the file with these APP1 segments, the second of which may be left out.
static int orientation_with(text first, text second) {
  jpeg_file tagged = splice(file, 0, 0, "", 0);
  for (int i = second.bytes ? 1 : 0; i >= 0; i--) {
    text body = i ? second : first;
    jpeg_file headless = splice(tagged, 2, 0, body.bytes, body.size);
    free(tagged.bytes);
    tagged = splice(headless, 2, 0, (uint8_t[]){0xFF, 0xE1, (body.size + 2) >> 8, body.size + 2}, 4);
    free(headless.bytes);
  }
  croplet_jpeg_info info;
  cr_assert_eq(croplet_read_jpeg_info(ctx, tagged.bytes, tagged.size, NULL, &info), CROPLET_OK);
  free(tagged.bytes);
  return info.orientation;
}

static int orientation_of(text segment) { return orientation_with(segment, (text){0}); }

Test(jpeg_orientation, a_number_of_any_type) {
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x03", "\x01", "\0\x06\0\0"))), 6);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x04", "\x01", "\0\0\0\x08"))), 8);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x06", "\x01", "\x02\0\0\0"))), 2);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x08", "\x01", "\0\x03\0\0"))), 3);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x09", "\x01", "\0\0\0\x04"))), 4);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x0D", "\x01", "\0\0\0\x05"))), 5);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x10", "\x01", AT_22) "\0\0\0\0\0\0\0\x07")), 7);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x05", "\x01", AT_22) "\0\0\0\x0C\0\0\0\x02")), 6);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x0A", "\x01", AT_22) "\xFF\xFF\xFF\xFA\xFF\xFF\xFF\xFE")), 3);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x0B", "\x01", "\x40\xC0\0\0"))), 6);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x0C", "\x01", AT_22) "\x40\x20\0\0\0\0\0\0")), 8);
}

Test(jpeg_orientation, the_first_of_several_values_or_tags) {
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x03", "\x02", "\0\x06\0\x03"))), 6);
  cr_expect_eq(orientation_of(EXIF(ONE_TAG("\x03", "\x03", AT_22) "\0\x05\0\x03\0\x02")), 5);
  cr_expect_eq(orientation_of(EXIF(DIRECTORY("\x02") SIX ENTRY("\x03", "\x01", "\0\x03\0\0"))), 6);
  cr_expect_eq(orientation_of(EXIF(DIRECTORY("\x02") ENTRY("\x03", "\0", "\0\x03\0\0") SIX)), 6, "no value");
  cr_expect_eq(orientation_of(EXIF(DIRECTORY("\x02") ENTRY("\x0E", "\x01", "\0\x03\0\0") SIX)), 6, "unknown type");
}

Test(jpeg_orientation, an_invalid_value_counts_as_1_and_hides_xmp) {
  const text cases[] = {EXIF(ONE_TAG("\x03", "\x01", "\0\x09\0\0")),
                        EXIF(ONE_TAG("\x03", "\x01", "\0\0\0\0")),
                        EXIF(ONE_TAG("\x08", "\x01", "\xFF\xFA\0\0")),
                        EXIF(ONE_TAG("\x01", "\x01", "\x06\0\0\0")),
                        EXIF(ONE_TAG("\x02", "\x02", "6\0\0\0")),
                        EXIF(ONE_TAG("\x05", "\x01", AT_22) "\0\0\0\x0D\0\0\0\x02"),
                        EXIF(ONE_TAG("\x05", "\x01", AT_22) "\0\0\0\x06\0\0\0\0"),
                        EXIF(ONE_TAG("\x0B", "\x01", "\x7F\xC0\0\0")),
                        EXIF("MM\0\0\0\0\0\x08\0\x01" SIX)};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) cr_expect_eq(orientation_with(cases[i], XMP_EIGHT), 1, "%zu", i);
}

Test(jpeg_orientation, exif_as_programs_write_it) {
  cr_expect_eq(orientation_of(EXIF("II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0")), 6);
  cr_expect_eq(orientation_of(EXIF("MM*\0\0\0\0\x08\0\x01" SIX)), 6, "a swapped signature");
  cr_expect_eq(orientation_of(EXIF("Exif\0\0" DIRECTORY("\x01") SIX)), 6, "the prefix twice");
  cr_expect_eq(orientation_of(EXIF(DIRECTORY("\x09") SIX)), 6, "fewer entries than it claims");
  cr_expect_eq(orientation_with(EXIF(DIRECTORY("\x01") "\x01\x12\0"), EXIF("\x03\0\0\0\x01\0\x06\0\0")), 6, "split");
  cr_expect_eq(orientation_with(EXIF(""), EXIF("Exif\0\0" DIRECTORY("\x01") SIX)), 6, "after an empty segment");
  cr_expect_eq(orientation_with(EXIF(DIRECTORY("\0")), EXIF(DIRECTORY("\x01") SIX)), 1, "after another directory");
}

Test(jpeg_orientation, xmp_counts_when_exif_has_no_tag) {
  const text cases[] = {EXIF(""), EXIF(DIRECTORY("\0")), EXIF("II*\0\xFF\xFF\xFF\xFF"),
                        EXIF(ONE_TAG("\x03", "\x01", "\0\x06")),
                        EXIF(DIRECTORY("\x02") "\x01\x0F\0\x02\0\0\0\x08\0\0\x01\0" SIX)};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) cr_expect_eq(orientation_with(cases[i], XMP_EIGHT), 8, "%zu", i);
  cr_expect_eq(orientation_with(XMP_EIGHT, EXIF(DIRECTORY("\x01") SIX)), 6);
}

Test(jpeg_orientation, xmp_as_an_attribute_or_an_element) {
  cr_expect_eq(orientation_of(XMP_EIGHT), 8);
  cr_expect_eq(orientation_of(XMP("<tiff:Orientation>3</tiff:Orientation>")), 3);
  cr_expect_eq(orientation_of(XMP("OO<tiff:Orientation></tiff:Orientation> tiff:Orientation=\"5")), 5);
  cr_expect_eq(orientation_of(XMP("tiff:Orientation>9 tiff:Orientation>3")), 1);
  cr_expect_eq(orientation_of(XMP("exif:Orientation=\"6\" tiff:Orientation=\"")), 1);
  cr_expect_eq(orientation_with(XMP_EIGHT, XMP("tiff:Orientation>2")), 2, "the last segment");
}

Test(jpeg_orientation, files_with_xmp_or_a_doubled_prefix_are_turned) {
  const char *paths[] = {CROPLET_SOURCE_DIR "/data/faults/xmp-orientation.jpg",
                         CROPLET_SOURCE_DIR "/data/faults/exif-prefix-twice.jpg"};
  croplet_jpeg_attrs attrs = croplet_jpeg_with_apply_orientation(croplet_jpeg_defaults(), true);
  for (int i = 0; i < 2; i++) {
    jpeg_file tagged = read_whole_file(paths[i]);
    croplet_jpeg_info info;
    cr_assert_eq(croplet_read_jpeg_info(ctx, tagged.bytes, tagged.size, &attrs, &info), CROPLET_OK);
    cr_expect_eq(info.orientation, i ? 6 : 8);
    cr_expect_eq(crop(tagged, CROPLET_WHOLE_IMAGE, &attrs).image.height, info.file_width);
    free(tagged.bytes);
  }
}
