// The TensorFlow plug-in, libcroplet_tensorflow.so. Loading it into a process that has TensorFlow makes croplet run
// DecodeAndCropJpeg, ExtractGlimpse and ExtractGlimpseV2 on the CPU; these calls are for checking that it did.
#ifndef CROPLET_TENSORFLOW_H
#define CROPLET_TENSORFLOW_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// Registers the kernels, unless loading the plug-in has. Returns NULL once they are registered, and otherwise the
// reason, which is valid until this thread calls again.
CROPLET_API const char *croplet_tensorflow_install(void);

// How many times TensorFlow has run one of the kernels in this process.
CROPLET_API uint64_t croplet_tensorflow_kernel_runs(void);

#ifdef __cplusplus
}
#endif

#endif
