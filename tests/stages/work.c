#include "stages/work.h"

#include "jpeg/parse/unstuff.h"
#include "jpeg/sequential/lanes.h"

static work_counts counts;
static bool in_job;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
#define COUNT_STAGES(suffix)                                                                               \
  croplet_unstuff_fn __real_croplet_unstuff_##suffix;                                                      \
  size_t __wrap_croplet_unstuff_##suffix(croplet_stuffed_reader *reader, uint8_t *to, size_t wanted) {     \
    size_t size = __real_croplet_unstuff_##suffix(reader, to, wanted);                                     \
    counts.unstuffed_bytes += size;                                                                        \
    counts.unstuffed_bytes_in_jobs += in_job ? size : 0;                                                   \
    return size;                                                                                           \
  }                                                                                                        \
  croplet_find_marker_fn __real_croplet_find_marker_##suffix;                                              \
  croplet_marker __wrap_croplet_find_marker_##suffix(const uint8_t *from, const uint8_t *end) {            \
    counts.marker_searches++;                                                                              \
    return __real_croplet_find_marker_##suffix(from, end);                                                 \
  }                                                                                                        \
  croplet_run_lanes_fn __real_croplet_run_one_lane_##suffix, __real_croplet_run_scalar_lanes_##suffix;     \
  bool __wrap_croplet_run_one_lane_##suffix(const croplet_scan_tables *tables, const uint8_t *bytes,       \
                                            croplet_lane_work *work) {                                     \
    for (const croplet_span *span = work->span; span != work->end; span++)                                 \
      counts.walked_bits += span->goal - span->start;                                                      \
    return __real_croplet_run_one_lane_##suffix(tables, bytes, work);                                      \
  }                                                                                                        \
  bool __wrap_croplet_run_scalar_lanes_##suffix(const croplet_scan_tables *tables, const uint8_t *bytes,   \
                                                croplet_lane_work *work) {                                 \
    for (int lane = 0; lane < CROPLET_SCALAR_LANES; lane++)                                                \
      for (const croplet_span *span = work[lane].span; span != work[lane].end; span++)                     \
        counts.scalar_lane_bits += span->goal - span->start;                                               \
    counts.scalar_crews++;                                                                                 \
    counts.crews_in_jobs += in_job;                                                                        \
    return __real_croplet_run_scalar_lanes_##suffix(tables, bytes, work);                                  \
  }                                                                                                        \
  croplet_build_tables_fn __real_croplet_build_skip_tables_##suffix;                                       \
  void __wrap_croplet_build_skip_tables_##suffix(croplet_table_pair *pair, croplet_table_levels *levels) { \
    counts.table_builds++;                                                                                 \
    __real_croplet_build_skip_tables_##suffix(pair, levels);                                               \
  }

COUNT_STAGES(portable)
#if defined(__aarch64__)
COUNT_STAGES(neon)
#elif defined(__x86_64__)
COUNT_STAGES(avx2)
COUNT_STAGES(avx512)

croplet_run_lanes_fn __real_croplet_run_vector_lanes;
bool __wrap_croplet_run_vector_lanes(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work) {
  bool finished = __real_croplet_run_vector_lanes(tables, bytes, work);
  counts.vector_crews += finished;
  counts.declined_crews += !finished;
  counts.crews_in_jobs += in_job;
  return finished;
}
#endif
// NOLINTEND(bugprone-reserved-identifier)

static void run_jobs(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
  (void)pool;
  in_job = true;
  while (count--) job(argument, count);
  in_job = false;
}

void use_threads(int threads) {
  CHECK(croplet_context_set_pool(ctx, run_jobs, NULL, threads) == CROPLET_OK, "%s", croplet_error_message(ctx));
}

work_counts crop_and_count(jpeg_file file, const croplet_jpeg_attrs *attrs, const reference_image *reference,
                           croplet_window window) {
  size_t size = (size_t)window.height * (size_t)window.width * (size_t)reference->channels;
  croplet_image image = {.pixels = guarded_bytes(size), .capacity = size};
  counts = (work_counts){0};
  croplet_status status =
      croplet_decode_and_crop_jpeg(ctx, guarded_copy(file.bytes, file.size), file.size, window, attrs, &image);
  CHECK(status == CROPLET_OK, "%s", croplet_error_message(ctx));
  int row = first_different_row(reference, window, window.height, image.pixels, 0);
  CHECK(row < 0, "row %d of the window %d,%d,%d,%d on %d threads", row, window.y, window.x, window.height, window.width,
        croplet_context_threads(ctx));
  return counts;
}
