// The three kernels. They are as lenient as TensorFlow's own, so that a running pipeline goes on working.
// docs/tensorflow.md lists the exceptions.
#include "kernels.h"

#include <croplet/tensorflow.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/adapter.h"

enum { MAX_INPUTS = 3 };

// TensorFlow's one limit is on the scaled image's height times width times components, which run_jpeg checks.
static const croplet_limits no_limits = {INT64_MAX, INT64_MAX, INT64_MAX};
static const int64_t max_samples = (INT64_C(1) << 29) - 1;

static atomic_uint_least64_t kernel_runs;

uint64_t croplet_tensorflow_kernel_runs(void) { return atomic_load_explicit(&kernel_runs, memory_order_relaxed); }

static bool succeeded(const TF_Status *status, adapter_error *error) {
  TF_Code code = tf.GetCode(status);
  croplet_status cause = code == TF_RESOURCE_EXHAUSTED ? CROPLET_OUT_OF_MEMORY : CROPLET_INVALID_ARGUMENT;
  return code == TF_OK || adapter_fail(error, cause, "%s", tf.Message(status));
}

// Pipelines catch InvalidArgumentError, which the built-in kernels give for every kind of bad input.
static TF_Status *as_failure(TF_Status *status, const adapter_error *error) {
  tf.SetStatus(status, error->status == CROPLET_OUT_OF_MEMORY ? TF_RESOURCE_EXHAUSTED : TF_INVALID_ARGUMENT,
               error->message);
  return status;
}

static bool read_attribute(TF_OpKernelConstruction *construction, const croplet_attr *attr, void *value,
                           TF_Status *status, adapter_error *error) {
  unsigned char flag = 0;
  char text[64] = "";
  switch (attr->type) {
    case CROPLET_ATTR_FLAG:
      tf.OpKernelConstruction_GetAttrBool(construction, attr->name, &flag, status);
      *(int32_t *)value = flag != 0;
      break;
    case CROPLET_ATTR_INT32:
      tf.OpKernelConstruction_GetAttrInt32(construction, attr->name, value, status);
      break;
    case CROPLET_ATTR_UINT64:
      tf.OpKernelConstruction_GetAttrInt64(construction, attr->name, value, status);
      break;
    case CROPLET_ATTR_FLOAT:
      tf.OpKernelConstruction_GetAttrFloat(construction, attr->name, value, status);
      break;
    case CROPLET_ATTR_CHOICE:
      tf.OpKernelConstruction_GetAttrString(construction, attr->name, text, sizeof text - 1, status);
      return succeeded(status, error) && adapter_parse_choice(attr, text, value, error);
    case CROPLET_ATTR_FLOAT3:
      return adapter_fail(error, CROPLET_UNSUPPORTED, "the plug-in does not read the list %s", attr->name);
  }
  return succeeded(status, error);
}

// Returns a copy of `defaults` with the node's attributes laid over it, or NULL after failing the construction.
static void *create_kernel(TF_OpKernelConstruction *construction, const croplet_attr_table *table,
                           const void *defaults) {
  adapter_error error = {CROPLET_OUT_OF_MEMORY, "no memory for the kernel's attributes"};
  TF_Status *status = tf.NewStatus();
  void *attrs = malloc(table->size);
  bool valid = attrs;
  if (valid) memcpy(attrs, defaults, table->size);
  for (const croplet_attr *attr = table->rows; valid && attr < table->rows + table->count; attr++)
    if (tf.OpKernelConstruction_HasAttr(construction, attr->name, status))
      valid = read_attribute(construction, attr, croplet_attr_field(attr, attrs), status, &error);
  if (!valid) {
    tf.OpKernelConstruction_Failure(construction, as_failure(status, &error));
    free(attrs);
  }
  tf.DeleteStatus(status);
  return valid ? attrs : NULL;
}

void *create_jpeg_kernel(TF_OpKernelConstruction *construction) {
  croplet_jpeg_attrs defaults = croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true);
  croplet_jpeg_attrs *attrs = create_kernel(construction, croplet_jpeg_table(), &defaults);
  // fminf also turns NaN into 1, as TensorFlow does.
  if (attrs) attrs->acceptable_fraction = fmaxf(fminf(attrs->acceptable_fraction, 1), 0);
  return attrs;
}

void *create_glimpse_kernel(TF_OpKernelConstruction *construction) {
  croplet_glimpse_attrs defaults = croplet_glimpse_defaults();
  return create_kernel(construction, croplet_glimpse_table(), &defaults);
}

// One run of a kernel.
typedef struct {
  TF_OpKernelContext *context;
  TF_Status *status;
  TF_Tensor *input_handles[MAX_INPUTS], *output_handle;
  adapter_tensor inputs[MAX_INPUTS];
  croplet_context *ctx;
} kernel_run;

static bool read_input(kernel_run *run, int index, adapter_error *error) {
  tf.GetInput(run->context, index, &run->input_handles[index], run->status);
  if (!succeeded(run->status, error)) return false;
  const TF_Tensor *handle = run->input_handles[index];
  adapter_tensor *tensor = &run->inputs[index];
  tensor->data = tf.TensorData(handle);
  tensor->bytes = tf.TensorByteSize(handle);
  tensor->element_size = tf.DataTypeSize(tf.TensorType(handle));
  tensor->rank = (size_t)tf.NumDims(handle);
  if (!adapter_expect_rank_fits(tensor->rank, error)) return false;
  for (size_t i = 0; i < tensor->rank; i++) tensor->shape[i] = tf.Dim(handle, (int)i);
  return true;
}

static bool allocate_output(void *engine, const int64_t *shape, size_t rank, size_t bytes, void **data,
                            adapter_error *error) {
  kernel_run *run = engine;
  TF_DataType type = tf.ExpectedOutputDataType(run->context, 0);
  run->output_handle = tf.AllocateOutput(run->context, 0, type, shape, (int)rank, bytes, run->status);
  if (!succeeded(run->status, error)) return false;
  *data = tf.TensorData(run->output_handle);
  return true;
}

typedef bool kernel_body(kernel_run *run, const void *attrs, adapter_error *error);

static void compute(kernel_body *body, const void *attrs, TF_OpKernelContext *context) {
  atomic_fetch_add_explicit(&kernel_runs, 1, memory_order_relaxed);
  adapter_error error;
  kernel_run run = {.context = context, .status = tf.NewStatus(), .ctx = adapter_thread_context(&error)};
  bool ready = run.ctx && adapter_check(run.ctx, croplet_context_set_limits(run.ctx, no_limits), &error);
  for (int i = 0; ready && i < tf.NumInputs(context); i++) ready = read_input(&run, i, &error);
  if (!ready || !body(&run, attrs, &error)) tf.OpKernelContext_Failure(context, as_failure(run.status, &error));
  for (int i = 0; i < MAX_INPUTS; i++) tf.DeleteTensor(run.input_handles[i]);
  tf.DeleteTensor(run.output_handle);
  tf.DeleteStatus(run.status);
}

static bool run_jpeg(kernel_run *run, const void *attrs, adapter_error *error) {
  croplet_jpeg_item item;
  if (!adapter_expect_shape(&run->inputs[0], "contents", NULL, 0, "[]", error) ||
      !adapter_read_window(&run->inputs[1], &item.window, error))
    return false;
  item.bytes = tf.StringGetDataPointer(run->inputs[0].data);
  item.size = tf.StringGetSize(run->inputs[0].data);
  croplet_jpeg_info info;
  if (!adapter_check(run->ctx, croplet_read_jpeg_info(run->ctx, item.bytes, item.size, attrs, &info), error))
    return false;
  if ((int64_t)info.height * info.width * info.file_components > max_samples)
    return adapter_fail(error, CROPLET_OVER_LIMIT,
                        "the image is %d by %d with %d components, but TensorFlow's limit is %" PRId64 " samples",
                        info.height, info.width, info.file_components, max_samples);
  return adapter_run_crop(run->ctx, &info, &item, attrs, (adapter_output){allocate_output, run}, error);
}

// A graph's shapes were inferred for TensorFlow's own op, so a kernel may not give any other.
static bool extract_glimpse(kernel_run *run, bool v2, const croplet_glimpse_attrs *attrs, adapter_error *error) {
  if (attrs->layout != CROPLET_NHWC || attrs->scales)
    return adapter_fail(error, CROPLET_UNSUPPORTED,
                        "the plug-in takes neither layout nor scales, which change the op's shape");
  return adapter_expect_shape(&run->inputs[2], "offsets", (int64_t[]){-1, 2}, 2, "[count, 2]", error) &&
         adapter_run_glimpse(run->ctx, v2, run->inputs, CROPLET_FLOAT32, attrs, (adapter_output){allocate_output, run},
                             error);
}

static bool run_glimpse(kernel_run *run, const void *attrs, adapter_error *error) {
  return extract_glimpse(run, false, attrs, error);
}

static bool run_glimpse_v2(kernel_run *run, const void *attrs, adapter_error *error) {
  return extract_glimpse(run, true, attrs, error);
}

void compute_decode_and_crop_jpeg(void *attrs, TF_OpKernelContext *context) { compute(run_jpeg, attrs, context); }
void compute_extract_glimpse(void *attrs, TF_OpKernelContext *context) { compute(run_glimpse, attrs, context); }
void compute_extract_glimpse_v2(void *attrs, TF_OpKernelContext *context) { compute(run_glimpse_v2, attrs, context); }
