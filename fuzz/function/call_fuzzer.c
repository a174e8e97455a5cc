// The input picks one op, its attributes, and the types, shapes and values of its arguments. Mutated messages seldom
// get past registration, so this is what reaches the ops' own checks and loops.
#include <stdlib.h>
#include <string.h>

#include "function/builder.h"
#include "run.h"

enum { MAX_INPUTS = 4, MAX_ELEMENTS = 6000 };

// An input is T for the op's own type, I for its index type, i for int32, f for float32 or s for a JPEG file.
static const struct {
  const char *name, *inputs;
  int32_t result_type;  // 0 for T
} ops[] = {{"Identity", "T", 0},
           {"ExpandDims", "TI", 0},
           {"Squeeze", "T", 0},
           {"Pack", "TTT", 0},
           {"Tile", "TI", 0},
           {"StridedSlice", "TIII", 0},
           {"Cast", "T", 0},
           {"AddV2", "TT", 0},
           {"Sub", "TT", 0},
           {"Mul", "TT", 0},
           {"RealDiv", "TT", 0},
           {"FloorDiv", "TT", 0},
           {"Minimum", "TT", 0},
           {"DecodeAndCropJpeg", "si", CROPLET_TF_UINT8},
           {"ExtractJpegShape", "s", CROPLET_TF_INT32},
           {"ExtractGlimpse", "fif", CROPLET_TF_FLOAT32},
           {"ExtractGlimpseV2", "fif", CROPLET_TF_FLOAT32},
           {"ResizeBilinear", "Ti", CROPLET_TF_FLOAT32},
           {"LRN", "f", CROPLET_TF_FLOAT32}};

typedef struct {
  const uint8_t *next, *end;
} choices;

static unsigned choose(choices *from, unsigned count) { return from->next < from->end ? *from->next++ % count : 0; }

#define CHOOSE(from, array) (array)[choose(from, sizeof(array) / sizeof *(array))]

// Mostly small, and otherwise near a limit.
static int64_t choose_number(choices *from) {
  static const int64_t extremes[] = {300, 1025, 65536, INT32_MAX, INT32_MIN, INT64_C(1) << 40, INT64_MAX, INT64_MIN};
  int64_t small = choose(from, 32);
  return small < 20 ? small : small < 28 ? 19 - small : CHOOSE(from, extremes);
}

static int32_t choose_type(choices *from) {
  int32_t type = (int32_t)choose(from, CROPLET_TF_FLOAT16 + 1);
  return croplet_tf_type_size(type) && type != CROPLET_TF_STRING ? type : CROPLET_TF_FLOAT32;
}

static wire choose_attr(choices *from) {
  static const char *const integers[] = {"axis",          "begin_mask",       "end_mask", "ellipsis_mask", "ratio",
                                         "new_axis_mask", "shrink_axis_mask", "channels", "depth_radius"};
  static const char *const flags[] = {"centered", "normalized", "align_corners", "half_pixel_centers",
                                      "fancy_upscaling"};
  static const char *const floats[] = {"alpha", "beta", "bias"}, *const noises[] = {"zero", "gaussian"};
  unsigned kind = choose(from, 5);
  int64_t number = choose_number(from);
  if (kind == 0) return int_attr(CHOOSE(from, integers), number);
  if (kind == 1) return bool_attr(CHOOSE(from, flags), number % 2);
  if (kind == 2) return float_attr(CHOOSE(from, floats), (float)number / 4);
  return kind == 3 ? list_attr("squeeze_dims", number) : string_attr("noise", CHOOSE(from, noises));
}

// A shape with too many elements is made empty, so that huge extents are tried too.
static croplet_tf_tensor choose_tensor(choices *from, int32_t type) {
  croplet_tf_tensor tensor = {.type = type, .rank = (int32_t)choose(from, CROPLET_TF_MAX_RANK + 1)};
  double count = 1;
  for (int axis = 0; axis < tensor.rank; axis++) {
    int64_t extent = choose_number(from);
    count *= (double)(tensor.shape[axis] = extent < 0 ? 1 : extent);
  }
  if (tensor.rank && count > MAX_ELEMENTS) count = (double)(tensor.shape[choose(from, tensor.rank)] = 0);

  size_t size = croplet_tf_type_size(type);
  tensor.size_bytes = (size_t)count * size;
  uint8_t *data = tensor.size_bytes ? malloc(tensor.size_bytes) : NULL;
  size_t chosen_bytes = 8 * size;
  for (size_t at = 0; at < tensor.size_bytes; at += size) {
    int64_t number = at < chosen_bytes ? choose_number(from) : 0;
    float quarters = (float)number / 4;
    const void *element = type == CROPLET_TF_FLOAT32 && number < INT32_MAX ? (void *)&quarters : &number;
    memcpy(data + at, at < chosen_bytes ? element : data + at - chosen_bytes, size);
  }
  tensor.data = data;
  return tensor;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  choices from = {bytes, bytes + size};
  size_t op = choose(&from, sizeof ops / sizeof *ops), count = strlen(ops[op].inputs);
  int32_t type = choose_type(&from), index_type = choose(&from, 2) ? CROPLET_TF_INT64 : CROPLET_TF_INT32;
  int32_t result_type = strcmp(ops[op].name, "Cast") == 0 ? choose_type(&from)
                        : ops[op].result_type             ? ops[op].result_type
                                                          : type;
  wire attrs = type_attr("DstT", result_type);
  for (unsigned left = choose(&from, 6); left; left--) attrs = JOIN(attrs, choose_attr(&from));

  croplet_tf_tensor arguments[MAX_INPUTS];
  for (size_t i = 0; i < count; i++) {
    char kind = ops[op].inputs[i];
    int32_t fixed_type = kind == 'i' ? CROPLET_TF_INT32 : CROPLET_TF_FLOAT32;
    arguments[i] = kind == 's' ? sample_jpeg()
                               : choose_tensor(&from, kind == 'T'   ? type
                                                      : kind == 'I' ? index_type
                                                                    : fixed_type);
  }

  wire definition = single_op(ops[op].name, attrs, arguments, count, result_type);
  croplet_registry *registry = croplet_registry_create();
  const croplet_function_signature *function;
  char message[CROPLET_MESSAGE_SIZE];
  if (succeeded(croplet_register_function(registry, definition.bytes, definition.size, &function, message), message))
    call_and_check(registry, function, arguments);
  croplet_registry_destroy(registry);
  free(definition.bytes);
  for (size_t i = 0; i < count; i++)
    if (arguments[i].type != CROPLET_TF_STRING) free((void *)arguments[i].data);
  return 0;
}
