// Registers the ops, and carries the runtime's tensors, errors and thread pool to and from them.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ops.h"

ort_api ort;

bool succeeded(OrtStatus *status, adapter_error *error) {
  if (!status) return true;
  adapter_fail(error, CROPLET_INVALID_ARGUMENT, "%s", ort.GetErrorMessage(status));
  ort.ReleaseStatus(status);
  return false;
}

static OrtStatus *as_failure(const op_definition *op, const adapter_error *error) {
  char message[2 * CROPLET_MESSAGE_SIZE];
  snprintf(message, sizeof message, "%s: %s: %s", op->name, croplet_status_name(error->status), error->message);
  return ort.CreateStatus(error->status == CROPLET_OUT_OF_MEMORY ? ORT_FAIL : ORT_INVALID_ARGUMENT, message);
}

static size_t element_size(ONNXTensorElementDataType type) {
  return type == INT64 ? 8 : type == INT32 || type == FLOAT ? 4 : type == FLOAT16 || type == BFLOAT16 ? 2 : 1;
}

static bool read_tensor(const OrtValue *value, ONNXTensorElementDataType type, adapter_tensor *tensor,
                        adapter_error *error) {
  OrtTensorTypeAndShapeInfo *shape;
  if (!succeeded(ort.GetTensorTypeAndShape(value, &shape), error)) return false;
  bool valid = succeeded(ort.GetDimensionsCount(shape, &tensor->rank), error) &&
               adapter_expect_rank_fits(tensor->rank, error) &&
               succeeded(ort.GetDimensions(shape, tensor->shape, tensor->rank), error);
  ort.ReleaseTensorTypeAndShapeInfo(shape);
  if (!valid) return false;
  tensor->element_size = element_size(type);
  const char *fault = croplet_shape_bytes(tensor->shape, tensor->rank, tensor->element_size, &tensor->bytes);
  if (fault) return adapter_fail(error, CROPLET_INVALID_ARGUMENT, "an input's shape %s", fault);
  return succeeded(ort.GetTensorMutableData((OrtValue *)value, &tensor->data), error);
}

static bool read_inputs(kernel_run *run, adapter_error *error) {
  size_t count;
  if (!succeeded(ort.KernelContext_GetInputCount(run->context, &count), error)) return false;
  for (size_t i = 0; i < count && i < MAX_INPUTS; i++) {
    const OrtValue *value;
    if (!succeeded(ort.KernelContext_GetInput(run->context, i, &value), error)) return false;
    run->has_input[i] = value;
    if (value && !read_tensor(value, run->kernel->op->inputs[i], &run->inputs[i], error)) return false;
  }
  return succeeded(ort.KernelContext_GetOutputCount(run->context, &run->output_count), error);
}

bool allocate_output(const kernel_run *run, size_t index, const int64_t *shape, size_t rank, void **data,
                     adapter_error *error) {
  OrtValue *value;
  *data = NULL;
  return succeeded(ort.KernelContext_GetOutput(run->context, index, shape, rank, &value), error) &&
         (!value || succeeded(ort.GetTensorMutableData(value, data), error));
}

static void run_on_pool(void *context, size_t count, void (*job)(void *, size_t), void *argument) {
  OrtStatus *refused = ort.KernelContext_ParallelFor(context, job, count, 0, argument);
  if (!refused) return;
  ort.ReleaseStatus(refused);
  for (size_t i = 0; i < count; i++) job(argument, i);
}

static OrtStatus *compute(void *state, OrtKernelContext *context) {
  const op_kernel *kernel = state;
  adapter_error error;
  croplet_context *ctx = adapter_thread_context(&error);
  kernel_run run = {.kernel = kernel, .context = context, .ctx = ctx};
  bool done = ctx && adapter_check(ctx, croplet_context_set_limits(ctx, kernel->limits), &error) &&
              adapter_check(ctx, croplet_context_set_pool(ctx, run_on_pool, context, kernel->jobs), &error) &&
              read_inputs(&run, &error) && kernel->op->run(&run, &error);
  return done ? NULL : as_failure(kernel->op, &error);
}

// The runtime's view of each of op_definitions.
static ort_custom_op custom_ops[OP_COUNT];

static const op_definition *definition_of(const OrtCustomOp *op) {
  return &op_definitions[(const ort_custom_op *)op - custom_ops];
}

static OrtStatus *create_kernel(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info, void **state) {
  (void)api;
  adapter_error error = {CROPLET_OUT_OF_MEMORY, "no memory for the kernel's attributes"};
  op_kernel *kernel = malloc(sizeof *kernel);
  if (kernel) {
    // The runtime does not tell its pool's size. Jobs that find no thread to run on find no work left either.
    *kernel = (op_kernel){
        .op = definition_of(op), .jobs = (int)sysconf(_SC_NPROCESSORS_ONLN), .limits = croplet_context_limits(NULL)};
    if (read_attrs(info, croplet_limits_table(), &kernel->limits, &error) &&
        kernel->op->configure(info, kernel, &error)) {
      *state = kernel;
      return NULL;
    }
  }
  free(kernel);
  return as_failure(definition_of(op), &error);
}

static size_t count_types(const ONNXTensorElementDataType *types) {
  size_t count = 0;
  while (types[count]) count++;
  return count;
}

static const char *op_name(const OrtCustomOp *op) { return definition_of(op)->name; }
static size_t input_count(const OrtCustomOp *op) { return count_types(definition_of(op)->inputs); }
static size_t output_count(const OrtCustomOp *op) { return count_types(definition_of(op)->outputs); }
static ONNXTensorElementDataType input_type(const OrtCustomOp *op, size_t i) { return definition_of(op)->inputs[i]; }
static ONNXTensorElementDataType output_type(const OrtCustomOp *op, size_t i) { return definition_of(op)->outputs[i]; }

static OrtCustomOpInputOutputCharacteristic input_need(const OrtCustomOp *op, size_t i) {
  return i < definition_of(op)->required_inputs ? INPUT_OUTPUT_REQUIRED : INPUT_OUTPUT_OPTIONAL;
}

static OrtCustomOpInputOutputCharacteristic output_need(const OrtCustomOp *op, size_t i) {
  (void)op;
  return i == 0 ? INPUT_OUTPUT_REQUIRED : INPUT_OUTPUT_OPTIONAL;
}

static OrtMemType input_memory(const OrtCustomOp *op, size_t i) {
  (void)op, (void)i;
  return OrtMemTypeDefault;
}

static const char *provider(const OrtCustomOp *op) {
  (void)op;
  return "CPUExecutionProvider";
}

static const ort_custom_op custom_op_callbacks = {.version = ORT_OLDEST_API_VERSION,
                                                  .GetName = op_name,
                                                  .GetExecutionProviderType = provider,
                                                  .GetInputType = input_type,
                                                  .GetInputTypeCount = input_count,
                                                  .GetOutputType = output_type,
                                                  .GetOutputTypeCount = output_count,
                                                  .GetInputCharacteristic = input_need,
                                                  .GetOutputCharacteristic = output_need,
                                                  .GetInputMemoryType = input_memory,
                                                  .CreateKernelV2 = create_kernel,
                                                  .KernelComputeV2 = compute,
                                                  .KernelDestroy = free};

static void read_api_entry(const OrtApi *api, size_t position, void *function) {
  memcpy(function, (void (*const *)(void))api + position, sizeof(void (*)(void)));
}

static OrtStatus *create_domain(const ort_api_base *base, OrtCustomOpDomain **created) {
  const OrtApi *api = base->GetApi(ORT_OLDEST_API_VERSION);
  if (!api) {
    read_api_entry(base->GetApi(1), 0, &ort.CreateStatus);
    return ort.CreateStatus(ORT_FAIL, "croplet's ops need ONNX Runtime 1.17 or later");
  }
#define READ_FUNCTION(position, result, name, parameters) read_api_entry(api, position, &ort.name);
  ORT_FUNCTIONS(READ_FUNCTION)
  OrtCustomOpDomain *domain = NULL;
  OrtStatus *failure = ort.CreateCustomOpDomain("ai.croplet", &domain);
  for (size_t i = 0; !failure && i < OP_COUNT; i++) {
    custom_ops[i] = custom_op_callbacks;
    failure = ort.CustomOpDomain_Add(domain, (const OrtCustomOp *)&custom_ops[i]);
  }
  if (failure)
    ort.ReleaseCustomOpDomain(domain);
  else
    *created = domain;
  return failure;
}

// A domain must outlive every session that uses it, so there is one for the life of the process.
CROPLET_API OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const ort_api_base *base) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static OrtCustomOpDomain *domain;
  pthread_mutex_lock(&lock);
  OrtStatus *failure = domain ? NULL : create_domain(base, &domain);
  pthread_mutex_unlock(&lock);
  return failure ? failure : ort.AddCustomOpDomain(options, domain);
}
