#include "ops.h"

#include <string.h>

#include "types.h"

// clang-format off
#define ONLY(type) {TYPE(type), NULL}
#define T(types) {types, "T"}
#define INDEX(attr) {INDEX_TYPES, attr}

static const croplet_fn_op ops[] = {
  {"Const", "output", 0, {{0}}, croplet_fn_prepare_const, croplet_fn_const},
  {"Identity", "output", 1, {T(ALL_TYPES)}, NULL, croplet_fn_identity},
  {"ExpandDims", "output", 2, {T(ARRAY_TYPES), INDEX("Tdim")}, NULL, croplet_fn_expand_dims},
  {"Squeeze", "output", 1, {T(ARRAY_TYPES)}, croplet_fn_prepare_squeeze, croplet_fn_squeeze},
  {"Pack", "output", ONE_OR_MORE_INPUTS, {T(ARRAY_TYPES)}, croplet_fn_prepare_pack, croplet_fn_pack},
  {"Tile", "output", 2, {T(ARRAY_TYPES), INDEX("Tmultiples")}, NULL, croplet_fn_tile},
  {"StridedSlice", "output", 4, {T(ARRAY_TYPES), INDEX("Index"), INDEX("Index"), INDEX("Index")},
   croplet_fn_prepare_strided_slice, croplet_fn_strided_slice},

  {"Cast", "y", 1, {{ARRAY_TYPES, "SrcT"}}, croplet_fn_prepare_cast, croplet_fn_cast},
  {"AddV2", "z", 2, {T(NUMBER_TYPES), T(NUMBER_TYPES)}, NULL, croplet_fn_add},
  {"Sub", "z", 2, {T(NUMBER_TYPES), T(NUMBER_TYPES)}, NULL, croplet_fn_sub},
  {"Mul", "z", 2, {T(NUMBER_TYPES), T(NUMBER_TYPES)}, NULL, croplet_fn_mul},
  {"RealDiv", "z", 2, {T(FLOAT_TYPES), T(FLOAT_TYPES)}, NULL, croplet_fn_real_div},
  {"FloorDiv", "z", 2, {T(NUMBER_TYPES), T(NUMBER_TYPES)}, NULL, croplet_fn_floor_div},
  {"Minimum", "z", 2, {T(NUMBER_TYPES), T(NUMBER_TYPES)}, NULL, croplet_fn_minimum},

  {"DecodeAndCropJpeg", "image", 2, {ONLY(STRING), ONLY(INT32)}, croplet_fn_prepare_decode, croplet_fn_decode},
  {"ExtractJpegShape", "image_shape", 1, {ONLY(STRING)}, croplet_fn_prepare_jpeg_shape, croplet_fn_jpeg_shape},
  {"ExtractGlimpse", "glimpse", 3, {ONLY(FLOAT32), ONLY(INT32), ONLY(FLOAT32)},
   croplet_fn_prepare_glimpse, croplet_fn_glimpse},
  {"ExtractGlimpseV2", "glimpse", 3, {ONLY(FLOAT32), ONLY(INT32), ONLY(FLOAT32)},
   croplet_fn_prepare_glimpse, croplet_fn_glimpse_v2},
  {"ResizeBilinear", "resized_images", 2, {T(NUMBER_TYPES), ONLY(INT32)}, croplet_fn_prepare_resize, croplet_fn_resize},
  {"LRN", "output", 1, {T(TYPE(FLOAT32))}, croplet_fn_prepare_lrn, croplet_fn_lrn},
};
// clang-format on

const croplet_fn_op *croplet_fn_find_op(const char *name) {
  for (const croplet_fn_op *op = ops; op < ops + sizeof ops / sizeof *ops; op++)
    if (strcmp(op->name, name) == 0) return op;
  return NULL;
}

static const croplet_fn_input_rule *rule_for(const croplet_fn_op *op, size_t input) {
  return &op->inputs[op->input_count == ONE_OR_MORE_INPUTS ? 0 : input];
}

static bool share_type(const croplet_fn_input_rule *a, const croplet_fn_input_rule *b) {
  return a->type_attr && b->type_attr && strcmp(a->type_attr, b->type_attr) == 0;
}

static croplet_status check_input(croplet_fn_node *node, const int32_t *value_types, const croplet_fn_step *step,
                                  size_t input) {
  const croplet_fn_input_rule *rule = rule_for(step->op, input);
  int32_t type = value_types[step->inputs[input]];
  const char *name = croplet_tf_type_name(type);
  int32_t expected = !rule->type_attr ? __builtin_ctz(rule->types)
                     : input && share_type(rule, rule_for(step->op, input - 1))
                         ? value_types[step->inputs[input - 1]]
                         : croplet_fn_type_attr(node, rule->type_attr, type);
  CROPLET_TRY(node->status);
  if (type != expected)
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "input %zu must be %s, not %s", input + 1,
                croplet_fn_type_of(expected)->name, name);
  if (!(rule->types >> type & 1))
    return FAIL(node->message, CROPLET_UNSUPPORTED, "%s is not supported as input %zu", name, input + 1);
  return CROPLET_OK;
}

croplet_status croplet_fn_prepare_step(croplet_fn_node *node, const int32_t *value_types, croplet_fn_step *step) {
  const croplet_fn_op *op = step->op;
  if (op->input_count == ONE_OR_MORE_INPUTS && !step->input_count)
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "it has no inputs");
  if (op->input_count != ONE_OR_MORE_INPUTS && step->input_count != (uint32_t)op->input_count)
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "it has %u inputs, but the op takes %d", step->input_count,
                op->input_count);
  for (size_t input = 0; input < step->input_count; input++) CROPLET_TRY(check_input(node, value_types, step, input));
  if (step->input_count) step->type = value_types[step->inputs[0]];

  croplet_status status = op->prepare ? op->prepare(node, step) : CROPLET_OK;
  return node->status != CROPLET_OK ? node->status : status;
}
