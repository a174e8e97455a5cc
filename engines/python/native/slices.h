// Runs a batch a slice at a time, so that Python can act on a signal, such as Ctrl-C, between slices.
#ifndef CROPLET_PYTHON_SLICES_H
#define CROPLET_PYTHON_SLICES_H

#include "call.h"

// Python.h must come first: it chooses what the system's headers declare.
#include <time.h>

typedef struct {
  size_t count;
  // Runs `count` of the call's items, starting at `first`, without the GIL.
  void (*run)(const python_call *call, size_t first, size_t count, const void *argument);
  // Roughly how long an item takes. The guesses choose the first slice, and the clock then corrects them.
  double (*guess_seconds)(const python_call *call, size_t index, const void *argument);
  const void *argument;
} sliced_batch;

enum {
  // At a slice's end each thread waits for the others, for half an item on average. This keeps that near 1%.
  LEAST_ITEMS_PER_THREAD = 32,
  // A few quick items say little about the rest.
  MAX_SLICE_GROWTH = 8
};

// Long enough that a usual batch is one slice, and that taking the GIL from a busy thread, in 5 ms, costs little.
static const double slice_seconds = 0.25;

static inline double guess_decoding_seconds(size_t file_bytes, double pixel_bytes) {
  return 1e-6 + 3e-9 * (double)file_bytes + 0.5e-9 * pixel_bytes;
}

static inline double monotonic_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Python runs signal handlers on its main thread alone.
static inline bool ask_if_on_main_thread(bool *answer) {
  OWNED PyObject *main_thread = PyObject_CallNoArgs(helpers.main_thread);
  OWNED PyObject *ident = main_thread ? PyObject_GetAttrString(main_thread, "ident") : NULL;
  *answer = ident && PyLong_AsUnsignedLong(ident) == PyThread_get_thread_ident();
  return !PyErr_Occurred();
}

// A slice has at least `least` items, and guesses that add up to `budget`. It never leaves fewer than `least` behind.
static inline size_t slice_end(const python_call *call, const sliced_batch *batch, size_t first, double budget,
                               size_t least) {
  size_t end = first;
  while (end < batch->count && (budget > 0 || end - first < least))
    budget -= batch->guess_seconds(call, end++, batch->argument);
  return batch->count - end < least ? batch->count : end;
}

// Runs one slice, and returns the budget that should make the next one take slice_seconds.
static inline double run_timed_slice(python_call *call, const sliced_batch *batch, size_t first, size_t end) {
  release_gil(call);
  double start = monotonic_seconds();
  batch->run(call, first, end - first, batch->argument);
  double taken = monotonic_seconds() - start;
  reacquire_gil(call);
  double guessed = 0;
  for (size_t i = first; i < end; i++) guessed += batch->guess_seconds(call, i, batch->argument);
  return guessed * (taken * MAX_SLICE_GROWTH < slice_seconds ? MAX_SLICE_GROWTH : slice_seconds / taken);
}

// Fails, with the remaining items not run, if a signal handler raises an exception.
static inline bool run_in_slices(python_call *call, sliced_batch batch) {
  bool is_long = slice_end(call, &batch, 0, slice_seconds, 1) < batch.count, on_main_thread = false;
  if (is_long && !ask_if_on_main_thread(&on_main_thread)) return false;
  if (!on_main_thread) {
    release_gil(call);
    batch.run(call, 0, batch.count, batch.argument);
    reacquire_gil(call);
    return true;
  }
  size_t threads = (size_t)croplet_context_threads(call->ctx);
  size_t least = threads == 1 ? 1 : threads * LEAST_ITEMS_PER_THREAD;
  double budget = slice_seconds * (double)threads;
  for (size_t first = 0, end; first < batch.count; first = end) {
    if (PyErr_CheckSignals() != 0) return false;
    end = slice_end(call, &batch, first, budget, least);
    budget = run_timed_slice(call, &batch, first, end);
  }
  return true;
}

#endif
