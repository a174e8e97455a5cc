// The ops: their types, attributes and runs.
#include "ops.h"

static bool allocate_first_output(void *run, const int64_t *shape, size_t rank, size_t bytes, void **data,
                                  adapter_error *error) {
  (void)bytes;
  return allocate_output(run, 0, shape, rank, data, error);
}

static adapter_output first_output(kernel_run *run) { return (adapter_output){allocate_first_output, run}; }

croplet_dtype dtype_of(ONNXTensorElementDataType type) {
  static const croplet_dtype dtypes[] = {[FLOAT] = CROPLET_FLOAT32,
                                         [UINT8] = CROPLET_UINT8,
                                         [INT8] = CROPLET_INT8,
                                         [FLOAT16] = CROPLET_FLOAT16,
                                         [BFLOAT16] = CROPLET_BFLOAT16};
  return dtypes[type];
}

bool expect_contents(const kernel_run *run, adapter_error *error) {
  return adapter_expect_shape(&run->inputs[0], "contents", (int64_t[]){-1}, 1, "[bytes]", error);
}

bool configure_jpeg(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error) {
  kernel->jpeg = croplet_jpeg_defaults();
  return read_attrs(info, croplet_jpeg_table(), &kernel->jpeg, error);
}

static bool run_jpeg(kernel_run *run, adapter_error *error) {
  const croplet_jpeg_attrs *attrs = &run->kernel->jpeg;
  croplet_jpeg_item item = {.bytes = run->inputs[0].data, .size = run->inputs[0].bytes, .window = CROPLET_WHOLE_IMAGE};
  croplet_jpeg_info info;
  return expect_contents(run, error) &&
         (!run->has_input[1] || adapter_read_window(&run->inputs[1], &item.window, error)) &&
         adapter_check(run->ctx, croplet_read_jpeg_info(run->ctx, item.bytes, item.size, attrs, &info), error) &&
         adapter_run_crop(run->ctx, &info, &item, attrs, first_output(run), error);
}

static bool configure_glimpse(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error) {
  kernel->glimpse = croplet_glimpse_defaults();
  return read_attrs(info, croplet_glimpse_table(), &kernel->glimpse, error);
}

static bool extract_glimpses(kernel_run *run, bool v2, adapter_error *error) {
  const op_kernel *kernel = run->kernel;
  return adapter_run_glimpse(run->ctx, v2, run->inputs, dtype_of(kernel->op->inputs[0]), &kernel->glimpse,
                             first_output(run), error);
}

static bool run_glimpse(kernel_run *run, adapter_error *error) { return extract_glimpses(run, false, error); }
static bool run_glimpse_v2(kernel_run *run, adapter_error *error) { return extract_glimpses(run, true, error); }

#define GLIMPSE_OP(name, type, run) \
  { name, {type, INT32, FLOAT}, {type}, 3, configure_glimpse, run }
#define RESIZE_OP(name, type) \
  { name, {UINT8, INT64, INT32, BOOL}, {type, INT32, INT64, INT64}, 1, configure_resize, run_resize }

const op_definition op_definitions[OP_COUNT] = {
    {"DecodeAndCropJpeg", {UINT8, INT32}, {UINT8}, 1, configure_jpeg, run_jpeg},
    GLIMPSE_OP("ExtractGlimpse", FLOAT, run_glimpse),
    GLIMPSE_OP("ExtractGlimpse", FLOAT16, run_glimpse),
    GLIMPSE_OP("ExtractGlimpse", BFLOAT16, run_glimpse),
    GLIMPSE_OP("ExtractGlimpse", UINT8, run_glimpse),
    GLIMPSE_OP("ExtractGlimpseV2", FLOAT, run_glimpse_v2),
    GLIMPSE_OP("ExtractGlimpseV2", FLOAT16, run_glimpse_v2),
    GLIMPSE_OP("ExtractGlimpseV2", BFLOAT16, run_glimpse_v2),
    GLIMPSE_OP("ExtractGlimpseV2", UINT8, run_glimpse_v2),
    // The runtime takes a custom op's output type from its name and inputs, never from an attribute.
    RESIZE_OP("DecodeCropResize", FLOAT),
    RESIZE_OP("DecodeCropResizeFloat16", FLOAT16),
    RESIZE_OP("DecodeCropResizeBfloat16", BFLOAT16),
    RESIZE_OP("DecodeCropResizeUint8", UINT8),
    RESIZE_OP("DecodeCropResizeInt8", INT8),
};
