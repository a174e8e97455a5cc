#ifndef CROPLET_TENSORFLOW_KERNELS_H
#define CROPLET_TENSORFLOW_KERNELS_H

#include "abi.h"

#define DECLARE_CONSTANT(name, value) TF_##name = (value),
enum { TENSORFLOW_CONSTANTS(DECLARE_CONSTANT) };

#define DECLARE_FUNCTION(result, name, parameters) result(*name) parameters;  // NOLINT(bugprone-macro-parentheses)
typedef struct {
  TENSORFLOW_FUNCTIONS(DECLARE_FUNCTION)
} tensorflow_api;

// Filled in before any kernel is registered.
extern tensorflow_api tf;

// A kernel's state is its attrs, which free() releases.
void *create_jpeg_kernel(TF_OpKernelConstruction *construction);
void *create_glimpse_kernel(TF_OpKernelConstruction *construction);

void compute_decode_and_crop_jpeg(void *attrs, TF_OpKernelContext *context);
void compute_extract_glimpse(void *attrs, TF_OpKernelContext *context);
void compute_extract_glimpse_v2(void *attrs, TF_OpKernelContext *context);

#endif
