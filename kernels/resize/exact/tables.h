// What a resampler holds for a resize of bytes that equals Pillow's, PyTorch's or OpenCV's.
#ifndef CROPLET_RESIZE_EXACT_TABLES_H
#define CROPLET_RESIZE_EXACT_TABLES_H

#include "resize/exact/across.h"
#include "resize/exact/down.h"
#include "resize/exact/store.h"

typedef struct {
  const croplet_weights_kernel *weights_kernel;
  const croplet_exact_across_kernel *across_kernel;
  croplet_exact_down *down;
  croplet_store_row *store;

  croplet_exact_across across;
  croplet_weights vertical;
  croplet_row_format format;
  bool copies_across, copies_down;  // The pass would leave the samples as they are, and in their order.

  uint64_t weights_workspace_bytes;
  void *weights_workspace;
} croplet_exact_tables;

#endif
