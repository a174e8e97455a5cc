// Statuses, and the context that every call takes.
#ifndef CROPLET_CONTEXT_H
#define CROPLET_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CROPLET_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

// The numbers never change.
typedef enum croplet_status {
  CROPLET_OK = 0,
  CROPLET_INVALID_ARGUMENT = 1,  // a null pointer, a short buffer, an unknown attribute value
  CROPLET_BAD_WINDOW = 2,        // empty, or not wholly inside the image
  CROPLET_NOT_JPEG = 3,
  CROPLET_TRUNCATED = 4,    // the bytes run out before the data that the call needs
  CROPLET_CORRUPT = 5,      // the headers are invalid, or data that the call needs is damaged
  CROPLET_UNSUPPORTED = 6,  // valid, but of a kind that croplet does not handle
  CROPLET_OVER_LIMIT = 7,   // see croplet_limits
  CROPLET_OUT_OF_MEMORY = 8
} croplet_status;

// If `call` fails, returns its status from the calling function.
#define CROPLET_TRY(call)                                  \
  do {                                                     \
    croplet_status croplet_tried = (call);                 \
    if (croplet_tried != CROPLET_OK) return croplet_tried; \
  } while (0)

// Room for any message, with its terminator.
#define CROPLET_MESSAGE_SIZE 256

// Holds scratch memory, limits and the last error. One thread uses a context at a time, and contexts share nothing.
// Keep one for many calls: it stays usable after any failure. Calls given a NULL context return
// CROPLET_INVALID_ARGUMENT, unless their comment allows NULL.
typedef struct croplet_context croplet_context;

// `threads` is the most that one call uses: 1 starts none, and 0 takes OpenMP's default. The threads start when first
// needed and end with the context. Returns NULL when `threads` is negative or memory runs out.
CROPLET_API croplet_context *croplet_context_create(int threads);

// Accepts NULL.
CROPLET_API void croplet_context_destroy(croplet_context *ctx);

// The most threads that a call made now would use. Unless the context has the caller's pool, that is capped by the CPUs
// that the process may use, and is 1 inside an OpenMP parallel region.
CROPLET_API int croplet_context_threads(const croplet_context *ctx);

// Why the last call on `ctx` failed, or "" if it succeeded. Valid until the next call on `ctx`.
CROPLET_API const char *croplet_error_message(const croplet_context *ctx);

// "ok", "bad window" and so on.
CROPLET_API const char *croplet_status_name(croplet_status status);

// "major.minor.patch".
CROPLET_API const char *croplet_version(void);

// The instruction set in use: "portable", "avx2", "avx512" or "neon". A new context takes the best that the CPU has,
// or no better than the one named by the environment variable CROPLET_ISA, if that is set.
CROPLET_API const char *croplet_context_isa(const croplet_context *ctx);

// Selects an instruction set by name; CROPLET_UNSUPPORTED if this CPU lacks it.
CROPLET_API croplet_status croplet_context_set_isa(croplet_context *ctx, const char *name);

// A call that would pass one of these returns CROPLET_OVER_LIMIT. In a batch they apply to each item.
typedef struct croplet_limits {
  uint64_t max_pixels;        // height times width of a file, before any scaling; 2^29 by default
  uint64_t max_scans;         // in one file; 256 by default
  uint64_t max_memory_bytes;  // working memory of one call, apart from its input and output; 2 GiB by default
} croplet_limits;

// Returns the context's limits, or the defaults if `ctx` is NULL.
CROPLET_API croplet_limits croplet_context_limits(const croplet_context *ctx);

// Every limit must be positive.
CROPLET_API croplet_status croplet_context_set_limits(croplet_context *ctx, croplet_limits limits);

// Calls job(argument, i) once for each i in [0, count), on any threads and in any order, and returns when all have
// returned. Jobs never wait for each other, so running them one after another is correct too.
typedef void croplet_pool_run(void *pool, size_t count, void (*job)(void *argument, size_t i), void *argument);

// Makes calls on `ctx` spread their work over the caller's pool, in at most `threads` jobs at a time, instead of over
// OpenMP. A NULL `run` goes back to OpenMP. `threads` is as in croplet_context_create.
CROPLET_API croplet_status croplet_context_set_pool(croplet_context *ctx, croplet_pool_run *run, void *pool,
                                                    int threads);

#ifdef __cplusplus
}
#endif

#endif
