// What the adapters for Python, TensorFlow and ONNX Runtime share: a context for each thread, and the step from an
// engine's tensors to croplet's arguments and the shape to allocate.
#ifndef CROPLET_ENGINES_ADAPTER_H
#define CROPLET_ENGINES_ADAPTER_H

#include <croplet/binding.h>

#define ADAPTER_COUNT(array) (sizeof(array) / sizeof *(array))

// Functions that take one return false after filling it in.
typedef struct {
  croplet_status status;
  char message[CROPLET_MESSAGE_SIZE];
} adapter_error;

__attribute__((format(printf, 3, 4))) bool adapter_fail(adapter_error *error, croplet_status status, const char *format,
                                                        ...);

// Passes on the outcome of a call on `ctx`.
bool adapter_check(const croplet_context *ctx, croplet_status status, adapter_error *error);

// As croplet_parse_choice.
bool adapter_parse_choice(const croplet_attr *attr, const char *name, int32_t *value, adapter_error *error);

// The calling thread's context, which lives as long as the thread, or NULL. Engines run one kernel on many threads at
// once, so scratch memory cannot belong to the kernel.
croplet_context *adapter_thread_context(adapter_error *error);

enum { ADAPTER_MAX_RANK = 64 };

// A packed tensor that the engine owns.
typedef struct {
  void *data;
  size_t bytes, element_size, rank;
  int64_t shape[ADAPTER_MAX_RANK];
} adapter_tensor;

// Call it before filling in a shape.
bool adapter_expect_rank_fits(size_t rank, adapter_error *error);

// A negative extent in `shape` matches any. `expected` spells the shape for the message.
bool adapter_expect_shape(const adapter_tensor *tensor, const char *name, const int64_t *shape, size_t rank,
                          const char *expected, adapter_error *error);

// Expects [batch, height, width, channels].
bool adapter_expect_images(const adapter_tensor *tensor, const char *name, adapter_error *error);

// For a tensor that is known to be one or the other.
static inline croplet_dtype adapter_image_dtype(const adapter_tensor *tensor) {
  return tensor->element_size == 1 ? CROPLET_UINT8 : CROPLET_FLOAT32;
}

bool adapter_narrow(int64_t value, const char *name, int32_t *narrowed, adapter_error *error);

// Never gives CROPLET_WHOLE_IMAGE, whose numbers are also what a NaN turns into when an engine casts it to int32.
bool adapter_make_window(int64_t y, int64_t x, int64_t height, int64_t width, croplet_window *window,
                         adapter_error *error);

// The same from an int32 tensor of shape [4].
bool adapter_read_window(const adapter_tensor *tensor, croplet_window *window, adapter_error *error);

// Resolves item->window and sets the shape and packed capacity of item->image.
bool adapter_plan_crop(croplet_context *ctx, const croplet_jpeg_info *info, croplet_jpeg_item *item,
                       adapter_error *error);

// `offsets` is float32, and [count, 2] or [batch, k, 2].
bool adapter_make_glimpse_request(int64_t height, int64_t width, const adapter_tensor *offsets,
                                  croplet_glimpse_request *request, adapter_error *error);

// Fills in all of `item` but output.pixels, and gives the output's shape. `input` is in the attrs' layout.
bool adapter_plan_glimpse(croplet_context *ctx, const adapter_tensor *input, croplet_dtype dtype, int64_t height,
                          int64_t width, const adapter_tensor *offsets, const croplet_glimpse_attrs *attrs,
                          croplet_glimpse_item *item, croplet_glimpse_shape *shape, adapter_error *error);

static inline int32_t adapter_resized_channels(const croplet_jpeg_attrs *attrs) { return attrs->channels == 1 ? 1 : 3; }

// Room for the one output of an engine's kernel.
typedef struct {
  bool (*allocate)(void *engine, const int64_t *shape, size_t rank, size_t bytes, void **data, adapter_error *error);
  void *engine;
} adapter_output;

// All that follows the info call in a DecodeAndCropJpeg kernel. `item` brings the bytes and the window.
bool adapter_run_crop(croplet_context *ctx, const croplet_jpeg_info *info, croplet_jpeg_item *item,
                      const croplet_jpeg_attrs *attrs, adapter_output output, adapter_error *error);

// A whole ExtractGlimpse or ExtractGlimpseV2 kernel, on the op's three inputs. `dtype` is the first one's.
bool adapter_run_glimpse(croplet_context *ctx, bool v2, const adapter_tensor inputs[3], croplet_dtype dtype,
                         const croplet_glimpse_attrs *attrs, adapter_output output, adapter_error *error);

#endif
