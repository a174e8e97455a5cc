// What the decoder keeps in a context: its scratch buffers, and a record of the method that ran last.
#ifndef CROPLET_JPEG_WORKSPACE_H
#define CROPLET_JPEG_WORKSPACE_H

#include "core/context.h"

// These follow an op's own slots, because the resize and the glimpse call the decoder while they hold theirs.
enum {
  CROPLET_SCRATCH_HUFFMAN_TABLES = CROPLET_SCRATCH_FIRST_INNER,
  CROPLET_SCRATCH_PIECE,
  CROPLET_SCRATCH_SPANS,
  CROPLET_SCRATCH_LANE_ENDS,
  CROPLET_SCRATCH_BLOCK_STARTS,
  CROPLET_SCRATCH_WINDOW_BITS,
  CROPLET_SCRATCH_WINDOW_BLOCKS,
  CROPLET_SCRATCH_UNKEPT_SUMMARIES,
  CROPLET_SCRATCH_BLOCK_GROUPS,
  CROPLET_SCRATCH_SAMPLES,
  CROPLET_SCRATCH_PUSHED_ROWS,
  CROPLET_SCRATCH_DECODER_END
};
_Static_assert((int)CROPLET_SCRATCH_DECODER_END <= CROPLET_SCRATCH_COUNT, "a context needs more scratch slots");

// How a file's coefficients are decoded.
typedef enum {
  CROPLET_METHOD_NONE,
  CROPLET_METHOD_LOCATED,       // sequential/: Huffman files of one scan
  CROPLET_METHOD_BY_COMPONENT,  // sequential/: those whose components are in separate scans
  CROPLET_METHOD_PROGRESSIVE,   // progressive/: progressive Huffman files
  CROPLET_METHOD_LIBJPEG,       // libjpeg/: arithmetic coding, and the best effort on faulty files
  CROPLET_METHOD_OPENED,        // opened.c: from what an opened file has kept
} croplet_jpeg_method;

// Every method gives the same pixels, so only this record shows a test that a file fell back to a slower one.
CROPLET_INLINE void croplet_record_method(croplet_context *ctx, croplet_jpeg_method method) { ctx->op_record = method; }
CROPLET_INLINE croplet_jpeg_method croplet_last_method(const croplet_context *ctx) { return ctx->op_record; }

#endif
