#include "budget.h"

#include <sanitizer/allocator_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAX_BLOCKS_ON_TRUST = 1 << 20 };

// Time is the process's CPU time, which a busy machine hardly changes. These rates are many times those of the
// slowest valid files under the sanitizers, and still far below what a pass over a wide row for each block costs.
enum { BASE_MICROSECONDS = 2000000, MICROSECONDS_PER_BYTE = 10, MICROSECONDS_PER_BLOCK = 10 };

// The base is for the buffers of three threads. A block takes 128 bytes as coefficients, and up to 342 as pixels when
// its file is subsampled as far as it can be. The fuzzers hold a few copies of each.
enum { BASE_BYTES = 32 << 20, BYTES_PER_BYTE = 16, BYTES_PER_BLOCK = 2048 };

static size_t most_allocated_bytes;  // 0 while there is no budget

static uint64_t count_blocks(const croplet_jpeg_info *info) {
  int max_h = 1, max_v = 1;
  for (int c = 0; c < info->file_components; c++) {
    if (info->horizontal_sampling[c] > max_h) max_h = info->horizontal_sampling[c];
    if (info->vertical_sampling[c] > max_v) max_v = info->vertical_sampling[c];
  }
  uint64_t blocks = 0;
  for (int c = 0; c < info->file_components; c++)
    blocks += (uint64_t)((info->file_width * info->horizontal_sampling[c] + 8 * max_h - 1) / (8 * max_h)) *
              (uint64_t)((info->file_height * info->vertical_sampling[c] + 8 * max_v - 1) / (8 * max_v));
  return blocks;
}

// At most this many, since some may be inside other segments.
static uint64_t count_scans(const fuzz_input *input) {
  uint64_t scans = 0, most = croplet_context_limits(input->ctx).max_scans;
  for (size_t i = 1; i < input->size && scans < most; i++)
    scans += input->bytes[i - 1] == 0xFF && input->bytes[i] == 0xDA;
  return scans;
}

static void on_time_up(int signal) {
  (void)signal;
  static const char message[] = "over the budget of CPU time\n";
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  abort();
}

static void on_allocation(const volatile void *memory, size_t size) {
  enum { WORTH_A_LOOK = 64 << 10 };
  (void)memory;
  if (!most_allocated_bytes || size < WORTH_A_LOOK) return;
  if (__sanitizer_get_current_allocated_bytes() <= most_allocated_bytes) return;
  most_allocated_bytes = 0;
  fprintf(stderr, "over the budget of memory, with an allocation of %zu bytes\n", size);
  abort();
}

static void on_free(const volatile void *memory) { (void)memory; }

// A time of 0 stops it.
static void set_timer(uint64_t microseconds) {
  struct itimerval timer = {.it_value = {(time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000)}};
  FUZZ_REQUIRE(!setitimer(ITIMER_PROF, &timer, NULL));
}

void fuzz_start_budget(const fuzz_input *input, int decodes) {
  static bool watching;
  if (!watching) {
    FUZZ_REQUIRE(signal(SIGPROF, on_time_up) != SIG_ERR);
    FUZZ_REQUIRE(__sanitizer_install_malloc_and_free_hooks(on_allocation, on_free));
    watching = true;
  }
  uint64_t blocks = count_blocks(&input->info), bytes = input->size;
  FUZZ_REQUIRE(blocks <= MAX_BLOCKS_ON_TRUST || blocks <= 8 * bytes);
  most_allocated_bytes =
      __sanitizer_get_current_allocated_bytes() + BASE_BYTES + BYTES_PER_BYTE * bytes + BYTES_PER_BLOCK * blocks;
  uint64_t per_decode = MICROSECONDS_PER_BYTE * bytes + MICROSECONDS_PER_BLOCK * blocks * count_scans(input);
  set_timer(BASE_MICROSECONDS + (uint64_t)decodes * per_decode);
}

void fuzz_end_budget(void) {
  set_timer(0);
  most_allocated_bytes = 0;
}
