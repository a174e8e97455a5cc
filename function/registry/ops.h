// The ops that a function may use.
#ifndef CROPLET_FUNCTION_OPS_H
#define CROPLET_FUNCTION_OPS_H

#include "call.h"
#include "node.h"

// At registration: reads the node's attributes into the step, and sets its type if that is not the first input's.
typedef croplet_status croplet_fn_prepare(croplet_fn_node *node, croplet_fn_step *step);

// In a call: computes the output. Either kind may return a kernel's failure as it is, with the message in the context.
typedef croplet_status croplet_fn_compute(croplet_fn_call *call);

enum { MAX_FIXED_INPUTS = 4, ONE_OR_MORE_INPUTS = -1 };

typedef struct {
  uint32_t types;
  const char *type_attr;  // inputs that name the same attribute have the same type; NULL if the type is fixed
} croplet_fn_input_rule;

typedef struct croplet_fn_op {
  const char *name, *output_name;
  int input_count;  // with ONE_OR_MORE_INPUTS, all follow the first rule
  croplet_fn_input_rule inputs[MAX_FIXED_INPUTS];
  croplet_fn_prepare *prepare;  // may be NULL
  croplet_fn_compute *run;
} croplet_fn_op;

// NULL for any other name.
const croplet_fn_op *croplet_fn_find_op(const char *name);

// Checks the types of the step's inputs against its op, and prepares it. `value_types` has those of all earlier values.
croplet_status croplet_fn_prepare_step(croplet_fn_node *node, const int32_t *value_types, croplet_fn_step *step);

// ops/constant.c
croplet_fn_prepare croplet_fn_prepare_const;
croplet_fn_compute croplet_fn_const;

// ops/shape.c
croplet_fn_prepare croplet_fn_prepare_squeeze, croplet_fn_prepare_pack;
croplet_fn_compute croplet_fn_identity, croplet_fn_expand_dims, croplet_fn_squeeze, croplet_fn_pack, croplet_fn_tile;

// ops/slice.c
croplet_fn_prepare croplet_fn_prepare_strided_slice;
croplet_fn_compute croplet_fn_strided_slice;

// ops/arithmetic.c
croplet_fn_prepare croplet_fn_prepare_cast;
croplet_fn_compute croplet_fn_cast, croplet_fn_add, croplet_fn_sub, croplet_fn_mul, croplet_fn_real_div,
    croplet_fn_floor_div, croplet_fn_minimum;

// ops/image.c
croplet_fn_prepare croplet_fn_prepare_decode, croplet_fn_prepare_jpeg_shape, croplet_fn_prepare_glimpse,
    croplet_fn_prepare_resize, croplet_fn_prepare_lrn;
croplet_fn_compute croplet_fn_decode, croplet_fn_jpeg_shape, croplet_fn_glimpse, croplet_fn_glimpse_v2,
    croplet_fn_resize, croplet_fn_lrn;

#endif
