#include "jpeg/scans.h"

#include <inttypes.h>

#include "jpeg/parse/intervals.h"
#include "jpeg/parse/skim.h"
#include "jpeg/progressive/bands.h"

croplet_fault croplet_go_to_next_scan(croplet_context *ctx, croplet_jpeg_header *header, croplet_marker end) {
  if (end.code == CROPLET_NO_MARKER) return CROPLET_FAULT_CUT;
  croplet_status status = croplet_read_next_scan(ctx, end.after - 2, header);
  if (status == CROPLET_OK && header->scan.data) status = croplet_check_scan_tables(ctx, header);
  return status == CROPLET_OK          ? CROPLET_NO_FAULT
         : status == CROPLET_TRUNCATED ? CROPLET_FAULT_CUT
                                       : CROPLET_FAULT_BAD_SEGMENT;
}

croplet_status croplet_survey_scans(croplet_context *ctx, const croplet_jpeg_header *header,
                                    croplet_scan_survey *survey) {
  croplet_jpeg_header at = *header;
  int ac_intervals[CROPLET_MAX_COMPONENTS] = {-1, -1, -1, -1};
  survey->intervals_change = false;
  for (uint64_t count = 1; count <= ctx->limits.max_scans; count++) {
    int *interval = &ac_intervals[at.scan.parts[0].component];
    if (at.scan.first_k) {
      survey->intervals_change |= *interval >= 0 && *interval != at.scan.restart_interval;
      *interval = at.scan.restart_interval;
    }
    croplet_intervals intervals = croplet_start_intervals(&at, ctx->isa, (croplet_rect){{0, 0}, {0, 0}});
    if (croplet_go_to_next_scan(ctx, &at, croplet_find_scan_end(&intervals)) || !at.scan.data) return CROPLET_OK;
  }
  return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the file has more scans than max_scans, which is %" PRIu64,
                      ctx->limits.max_scans);
}

croplet_rect croplet_mcus_to_decode(const croplet_scan_survey *survey, const croplet_plan *plan,
                                    const croplet_scan *scan) {
  croplet_rect mcus = croplet_needed_mcus(plan, scan);
  // An AC scan's interval needs what the earlier scans said of every block in it.
  if (scan->first_k && survey->intervals_change) return (croplet_rect){{0, mcus.rows.end}, {0, scan->mcu_columns}};
  return mcus;
}

typedef struct {
  croplet_context *ctx;
  croplet_jpeg_header header;  // at the current scan
  const croplet_plan *plan;
  croplet_faults *faults;
  croplet_scan_survey survey;
  croplet_bands bands;
  uint8_t *bytes;
  size_t capacity;

  int8_t missing_bits[CROPLET_MAX_COMPONENTS][64];  // of each coefficient; -1 before its first scan
  bool scanned[CROPLET_MAX_COMPONENTS];
  bool out_of_order;  // some scan did not take up where the last left off
} decoder;

static bool is_complete(const decoder *self, int component) {
  static const int8_t none[64];
  return !memcmp(self->missing_bits[component], none, sizeof none);
}

static croplet_fault first_fault(const croplet_faults *faults) {
  return faults->damage ? faults->damage : faults->cut ? CROPLET_FAULT_CUT : CROPLET_NO_FAULT;
}

static void note_progress(decoder *self) {
  const croplet_scan *scan = &self->header.scan;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    int c = part->component;
    if (!self->scanned[c]) croplet_read_quantizers(&self->header, c, self->bands.components[c].quantizers);
    self->scanned[c] = true;
    for (int k = scan->first_k; k <= scan->last_k; k++) {
      self->out_of_order |= self->missing_bits[c][k] != (scan->high_bit ? scan->high_bit : -1);
      self->missing_bits[c][k] = (int8_t)scan->low_bit;
    }
  }
}

// Exchanges those blocks of an MCU that are kept with `spare` ones.
static void swap_mcu(const decoder *self, int mcu, croplet_block *spare) {
  const croplet_scan *scan = &self->header.scan;
  int y = mcu / scan->mcu_columns, x = mcu % scan->mcu_columns;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    const croplet_component_blocks *component = &self->bands.components[part->component];
    croplet_range rows = component->held.rows, columns = component->held.columns;
    for (int row = CROPLET_MAX(y * part->v, rows.first); row < CROPLET_MIN((y + 1) * part->v, rows.end); row++)
      for (int column = CROPLET_MAX(x * part->h, columns.first); column < CROPLET_MIN((x + 1) * part->h, columns.end);
           column++, spare++) {
        croplet_block *block = &component->blocks[croplet_block_index(component, row, column)], held;
        memcpy(held, block, sizeof held);
        memcpy(block, spare, sizeof held);
        memcpy(spare, held, sizeof held);
      }
  }
}

// The decoder does not tell where it stopped. So where there could be surplus MCUs, it is asked for one too many, with
// that MCU's true blocks set aside.
static croplet_band_result decode_and_probe(const decoder *self, size_t size, croplet_range mcus) {
  croplet_decode_band_fn *decode = CROPLET_SELECT(self->ctx->isa, croplet_decode_band);
  if (self->header.frame.progressive || size <= croplet_min_surplus(&self->header.scan, mcus.end))
    return decode(&self->bands, self->bytes, size, mcus);
  croplet_block spare[CROPLET_MAX_MCU_BLOCKS] = {{0}};
  swap_mcu(self, mcus.end, spare);
  croplet_band_result result = decode(&self->bands, self->bytes, size, (croplet_range){mcus.first, mcus.end + 1});
  swap_mcu(self, mcus.end, spare);
  return result;
}

// Returns the fault, if any, and narrows the interval's MCUs to those that it spoils.
static croplet_fault decode_interval(const decoder *self, croplet_interval *interval) {
  croplet_isa isa = self->ctx->isa;
  size_t size = CROPLET_SELECT(isa, croplet_unstuff)(&interval->data, self->bytes, self->capacity);
  memset(self->bytes + size, 0, CROPLET_BAND_ZEROS);
  croplet_band_result result = decode_and_probe(self, size, interval->mcus);
  if (result.end_mcu < interval->mcus.end) {
    interval->mcus.first = result.end_mcu;
    return result.bad_code ? CROPLET_FAULT_BAD_CODE : croplet_fault_of_stop(interval->data.marker);
  }
  if (result.end_mcu == interval->mcus.end ||
      !croplet_has_surplus(&self->header, isa, &(croplet_tail){self->bytes, size, interval->data, 0, interval->mcus}))
    return CROPLET_NO_FAULT;
  interval->mcus.first = croplet_first_mcu_of_surplus_fault(&self->header.scan, interval->mcus.end);
  return CROPLET_FAULT_SURPLUS;
}

static void decode_intervals(decoder *self, croplet_intervals *intervals) {
  CROPLET_SELECT(self->ctx->isa, croplet_prepare_bands)(&self->bands, &self->header);
  for (croplet_interval interval; croplet_next_interval(intervals, &interval);) {
    croplet_fault fault = interval.fault ? interval.fault : decode_interval(self, &interval);
    if (!fault) continue;
    croplet_spoil_scan(self->faults, self->plan, &self->header.scan, interval.mcus.first, fault);
    return;
  }
}

// Returns the fault, if any, that comes instead of the end marker.
static croplet_fault decode_each_scan(decoder *self) {
  const croplet_scan *scan = &self->header.scan;
  croplet_fault fault = CROPLET_NO_FAULT;
  for (uint64_t count = 0; !fault && scan->data; count++) {
    if (count == self->ctx->limits.max_scans) return CROPLET_FAULT_BAD_SEGMENT;  // damage hid some from the survey
    croplet_rect mcus = croplet_mcus_to_decode(&self->survey, self->plan, scan);
    croplet_intervals intervals = croplet_start_intervals(&self->header, self->ctx->isa, mcus);
    note_progress(self);
    if (first_fault(self->faults))
      croplet_spoil_scan(self->faults, self->plan, scan, 0, first_fault(self->faults));
    else if (croplet_area(mcus))
      decode_intervals(self, &intervals);
    fault = croplet_go_to_next_scan(self->ctx, &self->header, croplet_find_scan_end(&intervals));
  }
  return fault;
}

static croplet_status allocate_masks(decoder *self) {
  const croplet_frame *frame = &self->header.frame;
  size_t counts[CROPLET_MAX_COMPONENTS], total = 0;
  for (int c = 0; c < self->plan->plane_count; c++) {
    size_t rows = frame->progressive ? (size_t)self->plan->planes[c].blocks.rows.end : 0;
    total += counts[c] = rows * (size_t)frame->components[c].block_columns;
  }
  uint64_t *masks = croplet_scratch(self->ctx, CROPLET_SCRATCH_NONZERO_MASKS, total * sizeof *masks);
  if (!masks) return self->ctx->status;
  memset(masks, 0, total * sizeof *masks);
  for (int c = 0; c < self->plan->plane_count; masks += counts[c++]) self->bands.nonzero[c] = masks;
  return CROPLET_OK;
}

// Keeps the blocks that `coefficients` holds. *in_doubt says that scans are absent for no reason that the window shows.
static croplet_status decode_file(decoder *self, croplet_coefficients *coefficients, bool *in_doubt) {
  self->capacity = (size_t)(self->header.end - self->header.scan.data) + 1;
  self->bytes = croplet_scratch(self->ctx, CROPLET_SCRATCH_WINDOW_BITS, self->capacity + CROPLET_BAND_OVERREAD);
  if (!self->bytes) return self->ctx->status;
  CROPLET_TRY(allocate_masks(self));
  self->bands.components = coefficients->components;
  memset(self->missing_bits, -1, sizeof self->missing_bits);

  croplet_fault ending = decode_each_scan(self);
  *in_doubt = self->out_of_order;
  for (int c = 0; c < self->plan->plane_count; c++) {
    if (is_complete(self, c)) continue;
    croplet_fault fault = ending ? ending : self->scanned[c] ? first_fault(self->faults) : CROPLET_FAULT_MISSING_SCAN;
    if (fault) croplet_spoil_plane(self->faults, self->plan, c, 0, fault);
    *in_doubt = true;
  }
  return CROPLET_OK;
}

// Encoders may leave scans out, but so does a stray marker below the window. Only reading every scan to its end tells.
static croplet_status check_for_early_marker(croplet_context *ctx, const croplet_jpeg_header *header,
                                             const croplet_plan *plan, croplet_faults *faults) {
  croplet_plan all = croplet_plan_all_blocks(&header->frame);
  croplet_faults found = {0};
  croplet_coefficients none = {0};
  bool in_doubt;
  CROPLET_TRY(decode_file(&(decoder){.ctx = ctx, .header = *header, .plan = &all, .faults = &found}, &none, &in_doubt));
  for (int c = 0; c < plan->plane_count && found.damage == CROPLET_FAULT_EARLY_MARKER; c++)
    croplet_spoil_plane(faults, plan, c, 0, found.damage);
  return CROPLET_OK;
}

croplet_status croplet_decode_scans(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                                    croplet_coefficients *coefficients, croplet_faults *faults) {
  decoder self = {.ctx = ctx, .header = *header, .plan = plan, .faults = faults};
  CROPLET_TRY(croplet_survey_scans(ctx, header, &self.survey));
  *coefficients = (croplet_coefficients){0};
  for (int c = 0; c < plan->plane_count; c++) coefficients->components[c].held = plan->planes[c].blocks;
  CROPLET_TRY(croplet_allocate_blocks(ctx, coefficients, plan->plane_count));
  bool in_doubt = false;
  CROPLET_TRY(decode_file(&self, coefficients, &in_doubt));
  return in_doubt && !first_fault(faults) ? check_for_early_marker(ctx, header, plan, faults) : CROPLET_OK;
}
