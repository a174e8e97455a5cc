// The glimpses that TensorFlow computed, in data/glimpse-cases.jsonl.
#include <cJSON.h>
#include <stdio.h>

#include "glimpse/scene.h"

TestSuite(glimpse_cases, .init = set_up, .fini = tear_down);

static const cJSON *field(const cJSON *object, const char *name) { return cJSON_GetObjectItem(object, name); }

static int64_t integer_at(const cJSON *object, const char *name, int i) {
  return cJSON_GetArrayItem(field(object, name), i)->valueint;
}

// Strings are "nan", "inf" and "-inf".
static float offset_of(const cJSON *number) {
  return cJSON_IsString(number) ? strtof(number->valuestring, NULL) : (float)number->valuedouble;
}

static croplet_status read_attrs(const cJSON *given, croplet_glimpse_attrs *attrs) {
  croplet_noise noise;
  CROPLET_TRY(croplet_parse_noise(ctx, field(given, "noise")->valuestring, &noise));
  *attrs = croplet_glimpse_with_noise(croplet_glimpse_defaults(), noise);
  *attrs = croplet_glimpse_with_centered(*attrs, cJSON_IsTrue(field(given, "centered")));
  *attrs = croplet_glimpse_with_normalized(*attrs, cJSON_IsTrue(field(given, "normalized")));
  *attrs = croplet_glimpse_with_uniform_noise(*attrs, cJSON_IsTrue(field(given, "uniform_noise")));
  return CROPLET_OK;
}

// The input is 1, 2, 3 and so on, which as uint8 wraps.
static scene scene_of(const cJSON *test, croplet_dtype dtype) {
  int64_t height = integer_at(test, "size", 0), width = integer_at(test, "size", 1);
  scene s = make_scene((scene_shape){integer_at(test, "input_shape", 0), integer_at(test, "input_shape", 1),
                                     integer_at(test, "input_shape", 2), integer_at(test, "input_shape", 3),
                                     llabs(height), llabs(width), .dtype = dtype});
  for (size_t i = 0; i < s.input.size / croplet_dtype_size(dtype); i++)
    set_image(&s, 0, (int64_t)i, (float)(dtype == CROPLET_UINT8 ? (i + 1) % 256 : i + 1));
  s.request = (croplet_glimpse_request){height, width, s.offsets, cJSON_GetArraySize(field(test, "offsets")), 0};
  for (int i = 0; i < 2 * s.input.batch; i++)
    s.offsets[i] = offset_of(cJSON_GetArrayItem(cJSON_GetArrayItem(field(test, "offsets"), i / 2), i % 2));
  memset(s.output.pixels, UNWRITTEN, s.output.capacity);
  return s;
}

static void compare(const cJSON *test, const scene *s) {
  int id = field(test, "id")->valueint;
  size_t bytes = 0, count = 0;
  const cJSON *value;
  cJSON_ArrayForEach(value, field(test, "expected")) {
    int wanted = s->input.dtype == CROPLET_UINT8 ? value->valueint % 256 : value->valueint;
    REQUIRE(glimpse_at(s, 0, (int64_t)count) == (float)wanted, "case %d, element %zu", id, count);
    count++;
  }
  REQUIRE_OK(croplet_glimpse_output_size(ctx, &s->input, &s->request, &bytes));
  REQUIRE(bytes == count * croplet_dtype_size(s->input.dtype), "case %d has %zu bytes", id, bytes);
}

static void run_case(const cJSON *test, croplet_dtype dtype) {
  int id = field(test, "id")->valueint;
  const char *error = cJSON_GetStringValue(field(test, "error"));
  scene s = scene_of(test, dtype);
  croplet_glimpse_attrs attrs;
  croplet_status status = read_attrs(field(test, "attrs"), &attrs);
  if (status == CROPLET_OK)
    status = (field(test, "version")->valueint == 1 ? croplet_extract_glimpse : croplet_extract_glimpse_v2)(
        ctx, &s.input, &s.request, &attrs, &s.output);
  // Here `noise` wins over `uniform_noise`, so TensorFlow's conflict is no error.
  bool refused = error && strcmp(error, "noise_conflict") != 0;
  REQUIRE(status == (refused ? CROPLET_INVALID_ARGUMENT : CROPLET_OK), "case %d: %s", id, croplet_status_name(status));
  if (!error) compare(test, &s);
  free_scene(&s);
}

Test(glimpse_cases, match_tensorflow) {
  FILE *file = fopen(CROPLET_SOURCE_DIR "/data/glimpse-cases.jsonl", "r");
  cr_assert_not_null(file);
  char *line = NULL;
  int count = 0;
  for (size_t capacity = 0; getline(&line, &capacity, file) > 0; count++) {
    cJSON *test = cJSON_Parse(line);
    FOR_EACH_ISA(ctx) {
      run_case(test, CROPLET_FLOAT32);
      run_case(test, CROPLET_UINT8);
    }
    cJSON_Delete(test);
  }
  cr_assert_eq(count, 150);
  free(line);
  fclose(file);
}
