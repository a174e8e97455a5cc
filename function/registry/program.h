// A registered function: its nodes as steps in running order. Values are numbered with the arguments first and then
// one for each step, since every op here has a single output.
#ifndef CROPLET_FUNCTION_PROGRAM_H
#define CROPLET_FUNCTION_PROGRAM_H

#include <croplet/croplet.h>
#include <croplet/function.h>

#include "arena.h"
#include "tensorflow.pb-c.h"

typedef struct {
  uint32_t begin, end, ellipsis, new_axis, shrink_axis;
} croplet_fn_slice_masks;

// No member has a pointer or implicit padding, so equal attributes are equal bytes.
typedef union {
  croplet_jpeg_attrs jpeg;
  croplet_glimpse_attrs glimpse;
  croplet_resize_attrs resize;
  croplet_lrn_attrs lrn;
  croplet_fn_slice_masks masks;
  int64_t axis;
  uint32_t squeezed_axes;  // bit CROPLET_TF_MAX_RANK + a for each axis a, which may be negative
} croplet_fn_attrs;

typedef struct {
  const struct croplet_fn_op *op;
  const char *name;
  const uint32_t *inputs;  // `input_count` values that it reads, then those that it only waits for
  uint32_t input_count, dependency_count;
  uint32_t uses;  // how often later steps and the results name its value
  int32_t type;
  croplet_fn_attrs attrs;
  const croplet_tf_tensor *constant;  // of a Const
} croplet_fn_step;

typedef struct {
  croplet_function_signature signature;
  croplet_fn_step *steps;
  size_t step_count;
  uint32_t *result_values;
  croplet_fn_arena arena;  // holds everything, this struct included
} croplet_fn_program;

// Checks a definition and turns it into a program. `scratch` is for what is not needed afterwards.
croplet_status croplet_fn_compile(const Croplet__Tf__FunctionDef *definition, uint64_t context_id,
                                  croplet_fn_arena *scratch, croplet_fn_program **program, char *message);

// Accepts NULL.
void croplet_fn_destroy_program(croplet_fn_program *program);

// Whether two programs take and compute the same, however their messages were ordered.
bool croplet_fn_same_program(const croplet_fn_program *a, const croplet_fn_program *b);

// Puts a node's name before the message. A failure that left none is a kernel's, and takes the message of `ctx`.
void croplet_fn_blame_node(char *message, const croplet_context *ctx, const char *node, const char *op);

// After a failure no result holds memory.
croplet_status croplet_fn_run(croplet_context *ctx, const croplet_fn_program *program,
                              const croplet_tf_tensor *arguments, croplet_tf_tensor *results, char *message);

#endif
