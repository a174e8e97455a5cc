#include "stages/primitives.h"

STAGE_TEST(primitives, integers) { FOR_EACH_CASE(1000) STAGE(check_vec_h)(); }
STAGE_TEST(primitives, copies) { FOR_EACH_CASE(1000) STAGE(check_copy_h)(); }
STAGE_TEST(primitives, bits) { FOR_EACH_CASE(1000) STAGE(check_bits_h)(); }
STAGE_TEST(primitives, floats) { FOR_EACH_CASE(1000) STAGE(check_float_h)(); }
STAGE_TEST(primitives, conversions) { FOR_EACH_CASE(1000) STAGE(check_convert_h)(); }
STAGE_TEST(primitives, half_floats) { FOR_EACH_CASE(1000) STAGE(check_half_floats)(); }
