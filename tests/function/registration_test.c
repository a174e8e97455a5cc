// Messages that are odd but valid, ill-formed, or built to cost far more than their size.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "function/support.h"

FUNCTION_SUITE(function_registration);

// f(x: float32, i: int32) -> y: float32, where y is `value`.
static wire with_body(const char *value, wire nodes) {
  wire parameters =
      JOIN(argument("x", CROPLET_TF_FLOAT32), argument("i", CROPLET_TF_INT32), result("y", CROPLET_TF_FLOAT32));
  return function_def("f", parameters, JOIN(nodes, returns("y", value)));
}

static croplet_tf_tensor call_with_body(const char *value, wire nodes) {
  return must_call(must_register(with_body(value, nodes)), TENSORS(FLOATS(3), INTS(0)));
}

static void expect_refusal(wire definition, croplet_status expected, const char *words) {
  expect_failure(try_register(definition, NULL), expected, words);
}

// Even a node that no result needs is checked.
static void expect_invalid(wire nodes, const char *words) {
  expect_refusal(with_body("x", nodes), CROPLET_INVALID_ARGUMENT, words);
}

static wire repeated(wire part, int doublings) {
  while (doublings--) part = JOIN(raw(part.bytes, part.size), part);
  return part;
}

static wire identity_chain(int length) {
  wire nodes = node("n0", "Identity", "x", NOTHING);
  for (int i = length - 1; i > 0; i--) {
    char name[16], input[32];
    snprintf(name, sizeof name, "n%d", i);
    snprintf(input, sizeof input, "n%d:output:0", i - 1);
    nodes = JOIN(nodes, node(name, "Identity", input, NOTHING));
  }
  return nodes;
}

Test(function_registration, accepts_every_spelling_of_an_input) {
  wire nodes = JOIN(node("m", "Mul", "s:z x:0 ^c", NOTHING), node("s", "AddV2", "x x", int_attr("unknown", 1)),
                    node("c", "Sub", "x x", NOTHING));
  expect_same(call_with_body("m:z:0", nodes), FLOATS(18));
  expect_same(call_with_body("x", NOTHING), FLOATS(3));
}

Test(function_registration, runs_control_inputs_but_not_unused_nodes) {
  expect_same(call_with_body("x", node("d", "FloorDiv", "i i", NOTHING)), FLOATS(3));
  wire nodes = JOIN(node("d", "FloorDiv", "i i", NOTHING), node("n", "Identity", "x ^d", NOTHING));
  croplet_tf_tensor y;
  expect_failure(try_call(must_register(with_body("n:output:0", nodes)), TENSORS(FLOATS(3), INTS(0)), &y),
                 CROPLET_INVALID_ARGUMENT, "node \"d\" (FloorDiv): integer division by zero");
}

Test(function_registration, the_last_entry_of_a_map_wins) {
  wire pack = node("n", "Pack", "x x", JOIN(int_attr("axis", 0), int_attr("axis", 1)));
  expect_same(call_with_body("n:output:0", JOIN(pack, returns("y", "x"))), SHAPED(FLOATS(3, 3), 1, 2));
}

Test(function_registration, a_name_takes_one_definition_in_any_order) {
  wire definitions[] = {
      with_body("n:z:0", JOIN(constant("c", FLOATS(2)), node("n", "Mul", "x c:output:0", NOTHING))),
      with_body("n:z:0", JOIN(node("n", "Mul", "x c:output:0", type_attr("T", 1)), constant("c", FLOATS(2)))),
      with_body("n:z:0", JOIN(constant("c", FLOATS(4)), node("n", "Mul", "x c:output:0", NOTHING))),
      with_body("n:z:0", JOIN(constant("c", FLOATS(2)), node("n", "Sub", "x c:output:0", NOTHING)))};
  for (int i = 0; i < 4; i++) {
    croplet_status status =
        croplet_register_function(registry, keep(definitions[i].bytes), definitions[i].size, NULL, message);
    expect_failure(status, i < 2 ? CROPLET_OK : CROPLET_INVALID_ARGUMENT, i < 2 ? "" : "different function \"f\"");
  }
  expect_same(must_call(croplet_find_function(registry, 0, "f"), TENSORS(FLOATS(3), INTS(0))), FLOATS(6));
}

Test(function_registration, refuses_what_is_no_function) {
  expect_failure(croplet_register_function(registry, NULL, 0, NULL, message), CROPLET_INVALID_ARGUMENT, "no function");
  expect_failure(croplet_register_function(registry,
                                           "\x09"
                                           "12345678",
                                           9, NULL, message),
                 CROPLET_INVALID_ARGUMENT, "no function");
  expect_failure(croplet_register_function(registry, NULL, 5, NULL, message), CROPLET_INVALID_ARGUMENT, "null");
  expect_failure(croplet_register_function(NULL, "", 0, NULL, message), CROPLET_INVALID_ARGUMENT, "registry is null");
  wire jpeg = fixture("image.jpg");
  expect_failure(croplet_register_function(registry, jpeg.bytes, jpeg.size, NULL, message), CROPLET_CORRUPT,
                 "1141 bytes are not a whole serialized RegisterFunctionRequest or FunctionDef");
}

Test(function_registration, refuses_a_bad_signature) {
  const croplet_status invalid = CROPLET_INVALID_ARGUMENT;
  expect_refusal(returns("y", "x"), invalid, "no signature");
  expect_refusal(function_def("", NOTHING, NOTHING), invalid, "name is missing");
  expect_refusal(function_def("Mul", NOTHING, NOTHING), invalid, "that of an op");
  expect_refusal(function_def("f\x1b[2J", NOTHING, NOTHING), invalid, "byte 1 is 0x1b");
  expect_refusal(message_field(1, message_field(1, raw("f\0g", 3))), invalid, "byte 1 is 0x00");
  expect_refusal(function_def("f", NOTHING, NOTHING), invalid, "no results");
  expect_refusal(function_def("f", result("y", 1), NOTHING), invalid, "result \"y\": ret gives it no value");
  expect_refusal(function_def("f", argument("x", 20), NOTHING), CROPLET_UNSUPPORTED, "argument 1: type 20 (resource)");
  expect_refusal(function_def("f", result("y", -7), NOTHING), CROPLET_UNSUPPORTED, "result 1: type -7");
  expect_refusal(with_body("i", NOTHING), invalid, "declared float32, but is int32");
}

Test(function_registration, refuses_bad_wiring) {
  expect_refusal(with_body("x", node("act", "Relu", "x", NOTHING)), CROPLET_UNSUPPORTED, "node \"act\" (Relu)");
  expect_invalid(node("x", "Identity", "i", NOTHING), "\"x\" is used twice");
  expect_invalid(node("n", "Identity", "ghost", NOTHING), "node \"n\" (Identity): \"ghost\" names no");
  expect_invalid(node("n", "Identity", "x:1", NOTHING), "should be \"x:0\"");
  expect_invalid(node("n", "Mul", "x", NOTHING), "it has 1 inputs, but the op takes 2");
  expect_invalid(node("n", "Pack", "", NOTHING), "no inputs");
  expect_invalid(node("n", "Identity", "^i x", NOTHING), "after a control input");
  const char *wrong[] = {"m", "m:0", "m:output:0", "m:z:1", "m:zz", "m:z:0:0"};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
    expect_invalid(JOIN(node("m", "Mul", "x x", NOTHING), node("n", "Identity", wrong[i], NOTHING)),
                   "should be \"m:z:0\"");
}

Test(function_registration, refuses_cycles) {
  expect_invalid(node("n", "Identity", "n:output:0", NOTHING), "cycle");
  expect_invalid(JOIN(node("a", "Identity", "b:output:0", NOTHING), node("b", "Identity", "x ^a", NOTHING)),
                 "node \"b\" (Identity): it is in a cycle with \"a\"");
}

Test(function_registration, refuses_bad_types_and_attributes) {
  expect_invalid(node("n", "Mul", "x i", NOTHING), "input 2 must be float32, not int32");
  expect_invalid(node("n", "Mul", "x x", type_attr("T", CROPLET_TF_INT64)), "input 1 must be int64, not float32");
  expect_invalid(node("n", "ExtractJpegShape", "x", NOTHING), "input 1 must be string");
  expect_invalid(node("n", "Cast", "x", NOTHING), "DstT is missing");
  expect_invalid(node("n", "Pack", "x x", int_attr("N", 3)), "N is 3");
  expect_invalid(node("n", "Pack", "x", float_attr("axis", 1)), "axis must be an integer");
  expect_invalid(node("n", "Squeeze", "x", list_attr("squeeze_dims", 40)), "axis 40");
  expect_invalid(node("n", "StridedSlice", "x i i i", int_attr("ellipsis_mask", 3)), "more than one");
  expect_invalid(node("n", "LRN", "x", int_attr("depth_radius", -1)), "-1");
  expect_invalid(node("n", "ExtractGlimpse", "x i x", string_attr("noise", "pink")), "\"pink\"");
  const struct {
    wire attrs;
    const char *words;
  } decodes[] = {{int_attr("ratio", 3), "ratio must be 1, 2, 4 or 8, not 3"},
                 {int_attr("channels", (INT64_C(1) << 32) + 3), "4294967299"},
                 {string_attr("dct_method", "FLOAT"), "\"FLOAT\""}};
  for (size_t i = 0; i < sizeof decodes / sizeof *decodes; i++)
    expect_invalid(
        JOIN(constant("s", fixture_jpeg()), node("n", "DecodeAndCropJpeg", "s:output:0 i", decodes[i].attrs)),
        decodes[i].words);
  expect_refusal(with_body("x", node("n", "RealDiv", "i i", NOTHING)), CROPLET_UNSUPPORTED, "int32");
  expect_refusal(with_body("x", node("n", "Cast", "x", type_attr("DstT", 14))), CROPLET_UNSUPPORTED, "bfloat16");
}

static croplet_tf_tensor constant_value(croplet_tf_tensor shaped, wire fields) {
  wire body = JOIN(constant_with("c", shaped, fields), returns("y", "c:output:0"));
  return must_call(must_register(function_def("f", result("y", shaped.type), body)), NULL, 0);
}

Test(function_registration, a_short_list_of_values_goes_on_with_its_last) {
  croplet_tf_tensor ints = INTS(1, -2, -2, -2, -2, -2, -2), zeros = FLOATS(0, 0, 0);
  croplet_tf_tensor bytes = VECTOR(UINT8, uint8_t, 200, 200), halves = VECTOR(FLOAT16, uint16_t, 0xbc00, 0xbc00);
  expect_same(constant_value(ints, JOIN(varint_field(7, 1), varint_field(7, -2))), ints);
  expect_same(constant_value(zeros, NOTHING), zeros);
  expect_same(constant_value(bytes, varint_field(7, 200)), bytes);
  expect_same(constant_value(halves, varint_field(13, 0xbc00)), halves);
}

Test(function_registration, refuses_bad_and_huge_constants) {
  croplet_tf_tensor one = FLOATS(1);
  expect_invalid(constant("c", SHAPED(one, 2)), "takes 8 bytes, but tensor_content has 4");
  expect_invalid(constant("c", SHAPED(one, -1)), "negative");
  expect_invalid(constant_with("c", INTS(1), repeated(varint_field(7, 1), 1)), "2 values are too many");
  expect_invalid(node("c", "Const", "", NOTHING), "value is missing");
  expect_refusal(with_body("x", constant_with("c", SHAPED(one, 100000, 100000), NOTHING)), CROPLET_OVER_LIMIT,
                 "node \"c\" (Const): with shape [100000, 100000]");
  expect_refusal(with_body("x", constant_with("c", SHAPED(one, INT64_MAX, 0, INT64_MAX), NOTHING)), CROPLET_OVER_LIMIT,
                 "too large");
  croplet_tf_tensor large = SHAPED(one, 20 << 20);
  expect_refusal(with_body("x", JOIN(constant_with("a", large, NOTHING), constant_with("b", large, NOTHING))),
                 CROPLET_OVER_LIMIT, "node \"b\"");
}

Test(function_registration, the_longest_chain_works_and_a_longer_one_is_refused) {
  expect_same(call_with_body("n16383:output:0", identity_chain(16384)), FLOATS(3));
  expect_refusal(with_body("x", identity_chain(16385)), CROPLET_OVER_LIMIT, "16385 nodes; the limit is 16384");
}

Test(function_registration, refuses_messages_that_swell) {
  size_t too_long = (64 << 20) + 1;
  expect_refusal((wire){calloc(too_long, 1), too_long}, CROPLET_OVER_LIMIT, "67108865 bytes");
  expect_refusal(repeated(message_field(3, NOTHING), 20), CROPLET_OVER_LIMIT, "the message's fields");
  // Each repeat of a signature is merged into the one before, at a cost that grows.
  expect_refusal(repeated(message_field(1, argument("x", 1)), 16), CROPLET_OVER_LIMIT, "the message's fields");
}

Test(function_registration, deep_nesting_is_never_followed) {
  wire value = NOTHING;  // AttrValue.func holds attrs, each an AttrValue again
  for (int depth = 0; depth < 5000; depth++) value = message_field(10, message_field(2, message_field(2, value)));
  expect_same(call_with_body("n:output:0", node("n", "Identity", "x", attr("f", value))), FLOATS(3));
}
