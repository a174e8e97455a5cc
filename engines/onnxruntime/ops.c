// The ops: their types, attributes and runs.
#include "ops.h"

static bool allocate_first_output(void *run, const int64_t *shape, size_t rank, size_t bytes, void **data,
                                  adapter_error *error) {
  (void)bytes;
  return allocate_output(run, 0, shape, rank, data, error);
}

static adapter_output first_output(kernel_run *run) { return (adapter_output){allocate_first_output, run}; }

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

static bool run_glimpse(kernel_run *run, adapter_error *error) {
  return adapter_run_glimpse(run->ctx, false, run->inputs, adapter_image_dtype(run->inputs), &run->kernel->glimpse,
                             first_output(run), error);
}

static bool run_glimpse_v2(kernel_run *run, adapter_error *error) {
  return adapter_run_glimpse(run->ctx, true, run->inputs, adapter_image_dtype(run->inputs), &run->kernel->glimpse,
                             first_output(run), error);
}

const op_definition op_definitions[OP_COUNT] = {
    {"DecodeAndCropJpeg", {UINT8, INT32}, {UINT8}, 1, configure_jpeg, run_jpeg},
    {"ExtractGlimpse", {FLOAT, INT32, FLOAT}, {FLOAT}, 3, configure_glimpse, run_glimpse},
    {"ExtractGlimpse", {UINT8, INT32, FLOAT}, {UINT8}, 3, configure_glimpse, run_glimpse},
    {"ExtractGlimpseV2", {FLOAT, INT32, FLOAT}, {FLOAT}, 3, configure_glimpse, run_glimpse_v2},
    {"ExtractGlimpseV2", {UINT8, INT32, FLOAT}, {UINT8}, 3, configure_glimpse, run_glimpse_v2},
    // The runtime takes a custom op's output type from its name and inputs, never from an attribute.
    {"DecodeCropResize", {UINT8, INT64, INT32, BOOL}, {FLOAT, INT32}, 1, configure_resize, run_resize},
    {"DecodeCropResizeFloat16", {UINT8, INT64, INT32, BOOL}, {FLOAT16, INT32}, 1, configure_resize, run_resize},
    {"DecodeCropResizeUint8", {UINT8, INT64, INT32, BOOL}, {UINT8, INT32}, 1, configure_resize, run_resize},
};
