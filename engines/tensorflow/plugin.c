// Finds TensorFlow in the process and registers the kernels ahead of its own.
#include <croplet/tensorflow.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/adapter.h"
#include "kernels.h"

tensorflow_api tf;

// Python keeps TensorFlow's symbols local to its libraries, and which one has a function varies with the version. A
// program that has TensorFlow linked in has neither.
static bool find_function(const char *name, void *slot, adapter_error *error) {
  static const char *const libraries[] = {"libtensorflow_framework.so.2", "libtensorflow_cc.so.2"};
  void *address = NULL;
  for (size_t i = 0; !address && i < ADAPTER_COUNT(libraries); i++) {
    void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
    if (library) address = dlsym(library, name);
  }
  if (!address) address = dlsym(RTLD_DEFAULT, name);
  memcpy(slot, &address, sizeof address);
  return address ||
         adapter_fail(error, CROPLET_UNSUPPORTED, "%s is not in this process; load TensorFlow 2 first", name);
}

static bool find_tensorflow(adapter_error *error) {
#define DESCRIBE_FUNCTION(result, name, parameters) {"TF_" #name, &tf.name},
  static const struct {
    const char *name;
    void *slot;
  } functions[] = {TENSORFLOW_FUNCTIONS(DESCRIBE_FUNCTION)};
  for (size_t i = 0; i < ADAPTER_COUNT(functions); i++)
    if (!find_function(functions[i].name, functions[i].slot, error)) return false;
  return true;
}

static const struct {
  const char *op, *kernel_name;
  void *(*create)(TF_OpKernelConstruction *);
  void (*compute)(void *, TF_OpKernelContext *);
} kernels[] = {
    {"DecodeAndCropJpeg", "CropletDecodeAndCropJpeg", create_jpeg_kernel, compute_decode_and_crop_jpeg},
    {"ExtractGlimpse", "CropletExtractGlimpse", create_glimpse_kernel, compute_extract_glimpse},
    {"ExtractGlimpseV2", "CropletExtractGlimpseV2", create_glimpse_kernel, compute_extract_glimpse_v2},
};

static bool register_kernel(size_t i, adapter_error *error) {
  TF_KernelBuilder *builder = tf.NewKernelBuilder(kernels[i].op, "CPU", kernels[i].create, kernels[i].compute, free);
  tf.KernelBuilder_Priority(builder, 1);  // the built-in kernels have 0
  TF_Status *status = tf.NewStatus();
  tf.RegisterKernelBuilder(kernels[i].kernel_name, builder, status);
  bool registered = tf.GetCode(status) == TF_OK ||
                    adapter_fail(error, CROPLET_UNSUPPORTED, "%s: %s", kernels[i].op, tf.Message(status));
  tf.DeleteStatus(status);
  return registered;
}

// A second registration of one op at one priority would make the op fail, so none is ever repeated.
const char *croplet_tensorflow_install(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static size_t registered;
  static _Thread_local adapter_error error;
  pthread_mutex_lock(&lock);
  if (registered || find_tensorflow(&error))
    while (registered < ADAPTER_COUNT(kernels) && register_kernel(registered, &error)) registered++;
  bool installed = registered == ADAPTER_COUNT(kernels);
  pthread_mutex_unlock(&lock);
  return installed ? NULL : error.message;
}

// tf.load_library and TF_LoadLibrary only open the library; neither calls TF_InitKernel.
__attribute__((constructor)) static void install_on_load(void) { croplet_tensorflow_install(); }
