// jpeg_read_coefficients asks its memory manager for each row of blocks in turn. Answering those requests here puts the
// blocks straight into the context's scratch, where they count against its limit and survive a fatal error, and tells
// when the window's last row is done.
#include "jpeg/library.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>  // after jpeglib.h, whose configuration numbers the messages

#include "jpeg/scans.h"

enum { MAX_SAMPLING = 4 };
enum { WINDOW_DONE = 1, FAILED };  // reasons for a longjmp

typedef struct {
  struct jpeg_decompress_struct jpeg;  // first, so that callbacks can find the rest
  struct jpeg_error_mgr errors;
  struct jpeg_source_mgr source;
  jmp_buf stop;

  const croplet_jpeg_header *header;
  const croplet_plan *plan;
  croplet_coefficients *coefficients;
  croplet_faults *faults;
  croplet_block *unwanted;  // rows for the blocks that nothing keeps
  JBLOCKROW rows[CROPLET_MAX_COMPONENTS][MAX_SAMPLING];
  int arrays_requested, end_mcu_row;
  uint64_t max_scans;  // in a damaged file it may find scans that the survey did not
  bool ran_out, out_of_memory;
} session;

static int padded_columns(const croplet_component *component) {
  return CROPLET_ROUND_UP(component->block_columns, component->h);
}

static jvirt_barray_ptr request_array(j_common_ptr common, int pool, boolean zeroed, JDIMENSION columns,
                                      JDIMENSION rows, JDIMENSION rows_at_once) {
  (void)pool, (void)zeroed, (void)rows, (void)rows_at_once;
  session *self = (session *)common;
  const croplet_frame *frame = &self->header->frame;
  int c = self->arrays_requested++;
  // The rows were sized from croplet's reading of the headers, and must fit libjpeg-turbo's.
  if (c >= frame->component_count || (int)columns != padded_columns(&frame->components[c])) longjmp(self->stop, FAILED);
  return (jvirt_barray_ptr)&self->coefficients->components[c];
}

static JBLOCKARRAY access_array(j_common_ptr common, jvirt_barray_ptr array, JDIMENSION first_row, JDIMENSION count,
                                boolean writable) {
  (void)writable;
  session *self = (session *)common;
  if (croplet_has_one_scan(self->header) && (int)self->jpeg.input_iMCU_row >= self->end_mcu_row)
    longjmp(self->stop, WINDOW_DONE);
  if ((uint64_t)self->jpeg.input_scan_number > self->max_scans) longjmp(self->stop, FAILED);
  const croplet_component_blocks *component = (const croplet_component_blocks *)array;
  ptrdiff_t c = component - self->coefficients->components;
  size_t columns = (size_t)padded_columns(&self->header->frame.components[c]);
  for (int i = 0, row = (int)first_row; i < (int)count; i++, row++) {
    bool kept = row >= component->held.rows.first && row < component->held.rows.end;
    self->rows[c][i] = kept ? component->blocks + croplet_block_index(component, row, 0)
                            : memset(self->unwanted, 0, columns * sizeof(croplet_block));
  }
  return self->rows[c];
}

// The decoder does not tell its column. But a sequential scan fills blank blocks in order, so it has got at least as
// far as the last one that is not blank.
static int mcu_column_reached(const session *self) {
  static const croplet_block blank;
  const jpeg_component_info *first = self->jpeg.cur_comp_info[0];
  if (self->jpeg.progressive_mode || !first || !self->rows[first->component_index][0]) return 0;
  if (self->jpeg.comps_in_scan == 1 && first->v_samp_factor > 1) return 0;  // several rows of MCUs are in hand
  int column = (int)first->width_in_blocks - 1;
  while (column > 0 && !memcmp(self->rows[first->component_index][0][column], blank, sizeof blank)) column--;
  return self->jpeg.comps_in_scan == 1 ? column : column / first->h_samp_factor;
}

static void spoil_current_row(session *self, croplet_fault fault) {
  int row = (int)CROPLET_MIN(self->jpeg.input_iMCU_row, self->jpeg.total_iMCU_rows - 1);
  int column = mcu_column_reached(self);
  for (int i = 0; i < self->jpeg.comps_in_scan; i++) {
    const jpeg_component_info *component = self->jpeg.cur_comp_info[i];
    if (!component) continue;  // its scan's header was cut short
    int c = component->component_index;
    int block_column = column * (self->jpeg.comps_in_scan == 1 ? 1 : component->h_samp_factor);
    int block_row = (row + (block_column >= self->plan->planes[c].blocks.columns.end)) * component->v_samp_factor;
    // Damage ends with its restart interval, which may lie wholly above the window.
    int reach = self->jpeg.restart_interval && fault != CROPLET_FAULT_CUT
                    ? ((int)(self->jpeg.restart_interval / self->jpeg.MCUs_per_row) + 2) * component->v_samp_factor
                    : INT16_MAX;
    if (block_row + reach > self->plan->planes[c].blocks.rows.first)
      croplet_spoil_plane(self->faults, self->plan, c, block_row, fault);
  }
}

static void on_warning(j_common_ptr common, int level) {
  session *self = (session *)common;
  if (level >= 0) return;
  int code = self->errors.msg_code;
  if (code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC || code == JWRN_HIT_MARKER)
    spoil_current_row(self, self->ran_out              ? CROPLET_FAULT_CUT
                            : code == JWRN_MUST_RESYNC ? CROPLET_FAULT_RESTART
                                                       : CROPLET_FAULT_BAD_CODE);
}

static void on_error(j_common_ptr common) {
  session *self = (session *)common;
  self->out_of_memory = self->errors.msg_code == JERR_OUT_OF_MEMORY;
  longjmp(self->stop, FAILED);
}

// An end marker stands in for whatever is missing. An arithmetic decoder reads on past it without a warning.
static boolean on_running_out(j_decompress_ptr jpeg) {
  static const JOCTET end_marker[] = {0xFF, JPEG_EOI};
  session *self = (session *)jpeg;
  if (jpeg->arith_code && !self->ran_out) spoil_current_row(self, CROPLET_FAULT_CUT);
  self->ran_out = true;
  self->source.next_input_byte = end_marker;
  self->source.bytes_in_buffer = sizeof end_marker;
  return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count) {
  size_t skipped = CROPLET_MIN((size_t)CROPLET_MAX(count, 0), jpeg->src->bytes_in_buffer);
  jpeg->src->next_input_byte += skipped;
  jpeg->src->bytes_in_buffer -= skipped;
}

static void do_nothing(j_decompress_ptr jpeg) { (void)jpeg; }

// False if a fatal error ended it.
static bool read_coefficients(session *self) {
  self->jpeg.err = jpeg_std_error(&self->errors);
  self->errors.error_exit = on_error;
  self->errors.emit_message = on_warning;
  self->source = (struct jpeg_source_mgr){self->header->bytes, (size_t)(self->header->end - self->header->bytes),
                                          do_nothing,          on_running_out,
                                          skip_bytes,          jpeg_resync_to_restart,
                                          do_nothing};
  switch (setjmp(self->stop)) {
    case 0:
      jpeg_create_decompress(&self->jpeg);
      self->jpeg.src = &self->source;
      self->jpeg.mem->request_virt_barray = request_array;
      self->jpeg.mem->access_virt_barray = access_array;
      jpeg_read_header(&self->jpeg, TRUE);
      jpeg_read_coefficients(&self->jpeg);
      return true;
    case WINDOW_DONE:
      return true;
    default:
      return false;
  }
}

static bool is_complete(const session *self, int component) {
  for (int k = 0; k < 64 && self->jpeg.coef_bits; k++)
    if (self->jpeg.coef_bits[component][k]) return false;
  return true;
}

static void finish_component(session *self, int c, bool no_fatal_error) {
  const JQUANT_TBL *table = self->arrays_requested ? self->jpeg.comp_info[c].quant_table : NULL;
  if (table) memcpy(self->coefficients->components[c].quantizers, table->quantval, sizeof table->quantval);
  if (table && is_complete(self, c)) return;
  if (self->ran_out || !no_fatal_error || !table)
    croplet_spoil_plane(self->faults, self->plan, c, 0,
                        self->ran_out    ? CROPLET_FAULT_CUT
                        : no_fatal_error ? CROPLET_FAULT_MISSING_SCAN
                                         : CROPLET_FAULT_BAD_SEGMENT);
}

// Whole rows are kept. Later scans refine earlier ones, so they need the rows above the window too.
static croplet_status allocate_rows(croplet_context *ctx, session *self) {
  const croplet_frame *frame = &self->header->frame;
  int widest = 0;
  *self->coefficients = (croplet_coefficients){0};
  for (int c = 0; c < frame->component_count; c++) {
    int columns = padded_columns(&frame->components[c]);
    widest = CROPLET_MAX(widest, columns);
    if (c >= self->plan->plane_count) continue;
    croplet_range rows = self->plan->planes[c].blocks.rows;
    self->coefficients->components[c].held =
        (croplet_rect){{frame->progressive ? 0 : rows.first, rows.end}, {0, columns}};
    self->end_mcu_row = CROPLET_MAX(self->end_mcu_row, CROPLET_CEIL_DIV(rows.end, frame->components[c].v));
  }
  self->unwanted = croplet_scratch(ctx, CROPLET_SCRATCH_PIECE, (size_t)widest * sizeof(croplet_block));
  return self->unwanted ? croplet_allocate_blocks(ctx, self->coefficients, self->plan->plane_count) : ctx->status;
}

croplet_status croplet_decode_with_library(croplet_context *ctx, const croplet_jpeg_header *header,
                                           const croplet_plan *plan, croplet_coefficients *coefficients,
                                           croplet_faults *faults) {
  session self = {.header = header,
                  .plan = plan,
                  .coefficients = coefficients,
                  .faults = faults,
                  .max_scans = ctx->limits.max_scans};
  croplet_scan_survey survey;
  if (!croplet_has_one_scan(header)) CROPLET_TRY(croplet_survey_scans(ctx, header, &survey));
  CROPLET_TRY(allocate_rows(ctx, &self));
  bool no_fatal_error = read_coefficients(&self);
  for (int c = 0; c < plan->plane_count; c++) finish_component(&self, c, no_fatal_error);
  jpeg_destroy_decompress(&self.jpeg);
  if (self.out_of_memory)
    return croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "libjpeg-turbo could not allocate its tables");
  return CROPLET_OK;
}
