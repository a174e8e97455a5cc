// Counts the decoder's work, so that a test can tell whether a fast path ran without timing it. The linker sends the
// library's calls of a few stages through work.c, and the library itself has no counters.
#ifndef CROPLET_TESTS_STAGES_WORK_H
#define CROPLET_TESTS_STAGES_WORK_H

#include "stages/harness.h"
#include "support/jpeg_files.h"

typedef struct {
  size_t unstuffed_bytes, unstuffed_bytes_in_jobs;
  size_t marker_searches;
  size_t walked_bits;  // by one lane alone
  size_t scalar_lane_bits;
  size_t scalar_crews, vector_crews, declined_crews, crews_in_jobs;
  size_t table_builds;
} work_counts;

// Gives the context a pool of this many threads. Its jobs run one after another, so counts are the same every time.
void use_threads(int threads);

// Crops the file, checks the pixels against the reference's, and returns the work that it took.
work_counts crop_and_count(jpeg_file file, const croplet_jpeg_attrs *attrs, const reference_image *reference,
                           croplet_window window);

#endif
