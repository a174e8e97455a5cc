// Scans depend only on earlier ones of the same *chain*. The AC scans of each component are one chain, and all the DC
// scans are another, so threads can take a chain each.
#include "jpeg/progressive/progressive.h"

#include "core/parallel.h"
#include "jpeg/progressive/passes.h"
#include "jpeg/scans.h"

enum {
  DC_CHAIN = CROPLET_MAX_COMPONENTS,  // the others have their components' numbers
  EVERY_CHAIN = -1,
  MIN_THREAD_BYTES = 16 << 10,  // decoding this much takes about ten times as long as waking a thread
};

typedef struct {
  const croplet_component_blocks *components;
  int chain;
} chain_choice;

static const croplet_pass_kind *prepare_pass(croplet_pass *pass, croplet_isa isa, const croplet_jpeg_header *header) {
  const croplet_scan *scan = pass->scan = &header->scan;
  for (int p = 0; p < scan->part_count; p++) {
    if (croplet_scan_uses_dc_table(scan))
      croplet_derive_huffman_code(&header->dc_tables[scan->parts[p].dc_slot], &pass->codes[p]);
    if (croplet_scan_uses_ac_table(scan))
      croplet_derive_huffman_code(&header->ac_tables[scan->parts[p].ac_slot], &pass->codes[p]);
  }
  const croplet_pass_kind *kind = !scan->first_k   ? &CROPLET_SELECT(isa, croplet_dc_scan)
                                  : scan->high_bit ? &CROPLET_SELECT(isa, croplet_refinement)
                                                   : &CROPLET_SELECT(isa, croplet_first_pass);
  kind->prepare(pass);
  return kind;
}

static croplet_status decode_scan(croplet_context *ctx, croplet_scan_tour *tour, croplet_intervals *intervals) {
  const chain_choice *choice = tour->method;
  const croplet_scan *scan = &intervals->header->scan;
  if (choice->chain != EVERY_CHAIN && choice->chain != (scan->first_k ? scan->parts[0].component : DC_CHAIN))
    return CROPLET_OK;
  // One byte more than there can be, so that unstuffing goes on to the marker.
  size_t capacity = (size_t)(intervals->header->end - scan->data) + 1;
  uint8_t *bytes = croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BITS, capacity + CROPLET_PASS_OVERREAD);
  if (!bytes) return ctx->status;
  croplet_pass pass;
  pass.components = choice->components;
  const croplet_pass_kind *kind = prepare_pass(&pass, ctx->isa, intervals->header);

  for (croplet_interval interval; croplet_next_interval(intervals, &interval);) {
    croplet_pass_result result = {interval.mcus.first, false};
    if (!interval.fault) {
      size_t size = CROPLET_SELECT(ctx->isa, croplet_unstuff)(&interval.data, bytes, capacity);
      memset(bytes + size, 0, CROPLET_PASS_OVERREAD);
      result = kind->decode(&pass, bytes, size, interval.mcus);
      if (result.end_mcu == interval.mcus.end) continue;
      interval.fault = result.bad_code ? CROPLET_FAULT_BAD_CODE : croplet_fault_of_stop(interval.data.marker);
    }
    croplet_spoil_scan(&tour->faults, tour->plan, scan, result.end_mcu, interval.fault);
    break;
  }
  return CROPLET_OK;
}

// The summaries cover every block from the top of the frame down to the window's last row.
typedef struct {
  size_t nonzero_counts[CROPLET_MAX_COMPONENTS], dc_counts[CROPLET_MAX_COMPONENTS], bytes;
} summary_sizes;

// An interleaved scan also has DC values for the blocks that fill an MCU, and for components that the plan does not
// use.
static summary_sizes size_summaries(const croplet_frame *frame, const croplet_plan *plan,
                                    croplet_component_blocks *to) {
  summary_sizes sizes = {.bytes = 0};
  int mcu_rows = croplet_needed_frame_mcus(plan, frame).rows.end,
      mcu_columns = CROPLET_CEIL_DIV(frame->width, 8 * frame->max_h);
  for (int c = 0; c < frame->component_count; c++) {
    to[c].nonzero_columns = (size_t)frame->components[c].block_columns;
    to[c].dc_columns = (size_t)mcu_columns * (size_t)frame->components[c].h;
    sizes.nonzero_counts[c] =
        c < plan->plane_count ? (size_t)plan->planes[c].blocks.rows.end * to[c].nonzero_columns : 0;
    sizes.dc_counts[c] = (size_t)mcu_rows * (size_t)frame->components[c].v * to[c].dc_columns;
    sizes.bytes += sizes.nonzero_counts[c] * sizeof *to->nonzero + sizes.dc_counts[c] * sizeof *to->dc;
  }
  return sizes;
}

static void place_summaries(const summary_sizes *sizes, void *memory, croplet_component_blocks *to) {
  uint64_t *nonzero = memset(memory, 0, sizes->bytes);
  for (int c = 0; c < CROPLET_MAX_COMPONENTS; nonzero += sizes->nonzero_counts[c++]) to[c].nonzero = nonzero;
  int16_t *dc = (int16_t *)nonzero;
  for (int c = 0; c < CROPLET_MAX_COMPONENTS; dc += sizes->dc_counts[c++]) to[c].dc = dc;
}

static croplet_status decode_chain(croplet_context *ctx, const croplet_jpeg_header *header,
                                   const croplet_component_blocks *components, int chain, croplet_scan_tour *tour) {
  for (int c = 0; c < CROPLET_MAX_COMPONENTS; c++)
    if (chain == EVERY_CHAIN || chain == c) croplet_clear_blocks(&components[c]);
  chain_choice choice = {components, chain};
  tour->decode = decode_scan;
  tour->method = &choice;
  return croplet_tour_scans(ctx, header, tour);
}

typedef struct {
  const croplet_jpeg_header *header;
  const croplet_component_blocks *components;
  croplet_scan_tour tours[CROPLET_MAX_COMPONENTS + 1];
} chains;

// The first component's chain is nearly always the longest, and is taken first.
static croplet_status run_chain(croplet_context *worker, size_t index, void *argument) {
  chains *self = argument;
  croplet_scan_tour *tour = &self->tours[index];
  int chain = (int)index < tour->plan->plane_count ? (int)index : DC_CHAIN;
  CROPLET_TRY(decode_chain(worker, self->header, self->components, chain, tour));
  return croplet_first_fault(&tour->faults) ? CROPLET_CORRUPT : CROPLET_OK;
}

// False if a chain met a fault or failed. What a fault spoils depends on the order of all the scans, so the caller then
// starts again on one thread.
static bool decode_on_threads(croplet_context *ctx, const croplet_jpeg_header *header,
                              const croplet_component_blocks *components, croplet_scan_tour *tour) {
  chains self = {.header = header, .components = components};
  int count = tour->plan->plane_count + 1;
  for (int i = 0; i < count; i++) self.tours[i] = *tour;
  if (croplet_parallel_for(ctx, count, (size_t)count, run_chain, &self) != CROPLET_OK) return false;
  *tour = self.tours[0];
  return true;
}

// Scans may be missing because the encoder left them out, or because a stray marker below the window hides them. Only
// reading every scan to its end tells which.
static croplet_status check_for_early_marker(croplet_context *ctx, const croplet_jpeg_header *header,
                                             const croplet_plan *plan, croplet_faults *faults) {
  croplet_plan all = croplet_plan_all_blocks(&header->frame);
  croplet_component_blocks unkept[CROPLET_MAX_COMPONENTS] = {0};
  summary_sizes sizes = size_summaries(&header->frame, &all, unkept);
  void *summaries = croplet_scratch(ctx, CROPLET_SCRATCH_UNKEPT_SUMMARIES, sizes.bytes);
  if (!summaries) return ctx->status;
  place_summaries(&sizes, summaries, unkept);
  croplet_scan_tour tour = {.plan = &all};
  CROPLET_TRY(decode_chain(ctx, header, unkept, EVERY_CHAIN, &tour));
  for (int c = 0; c < plan->plane_count && tour.faults.damage == CROPLET_FAULT_EARLY_MARKER; c++)
    croplet_spoil_plane(faults, plan, c, 0, tour.faults.damage);
  return CROPLET_OK;
}

croplet_status croplet_decode_progressive(croplet_context *ctx, const croplet_jpeg_header *header,
                                          const croplet_plan *plan, croplet_coefficients *coefficients,
                                          croplet_faults *faults) {
  croplet_scan_tour tour = {.plan = plan};
  CROPLET_TRY(croplet_survey_scans(ctx, header, &tour.survey));
  *coefficients = (croplet_coefficients){.form = CROPLET_BLOCKS_ZIGZAG};
  croplet_component_blocks *components = coefficients->components;
  for (int c = 0; c < plan->plane_count; c++) components[c].held = plan->planes[c].blocks;
  summary_sizes sizes = size_summaries(&header->frame, plan, components);
  void *summaries = croplet_allocate_blocks(ctx, coefficients, plan->plane_count, sizes.bytes);
  if (!summaries) return ctx->status;

  bool is_done = false;
  if (header->end - header->scan.data >= 2 * MIN_THREAD_BYTES && croplet_usable_threads(ctx) > 1) {
    place_summaries(&sizes, summaries, components);
    is_done = decode_on_threads(ctx, header, components, &tour);
  }
  if (!is_done) {
    place_summaries(&sizes, summaries, components);
    CROPLET_TRY(decode_chain(ctx, header, components, EVERY_CHAIN, &tour));
  }
  croplet_finish_tour(&tour, coefficients, faults);
  return tour.is_irregular && !croplet_first_fault(faults) ? check_for_early_marker(ctx, header, plan, faults)
                                                           : CROPLET_OK;
}
