// jpeg_read_coefficients asks its memory manager for each row of blocks in turn. Answering those requests here puts the
// blocks straight into the context's scratch, where they count against its limit and survive a fatal error, and tells
// when the window's last row is done.
#include "jpeg/libjpeg/libjpeg.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>  // after jpeglib.h, whose configuration numbers the messages

#include "jpeg/libjpeg/feed.h"

enum { MAX_SAMPLING = 4 };

typedef enum {
  FINISHED,        // with the file, the window or the feed
  REFUSED_BYTES,   // a fatal error that the file is to blame for
  LIBJPEG_FAILED,  // any other
  MISREAD_FRAME,
} stop_reason;

typedef struct {
  struct jpeg_decompress_struct jpeg;  // first, so that callbacks can find the rest
  struct jpeg_error_mgr errors;
  struct jpeg_source_mgr input;
  jmp_buf exit;
  stop_reason why;  // set on the way to `exit`

  const croplet_jpeg_header *header;
  const croplet_plan *plan;
  croplet_coefficients *coefficients;
  croplet_faults *faults;
  croplet_feed *feed;       // NULL for a best effort, which reads the file as it is
  croplet_block *unwanted;  // rows for the blocks that nothing keeps
  JBLOCKROW rows[CROPLET_MAX_COMPONENTS][MAX_SAMPLING];
  int arrays_requested, end_mcu_row;
  uint64_t max_scans;  // in a damaged file it may find scans that the survey did not
  bool reached_data, ran_out, cut_is_placed;
} session;

// Leaves libjpeg-turbo from within one of its callbacks.
static _Noreturn void stop(session *self, stop_reason why) {
  self->why = why;
  longjmp(self->exit, 1);
}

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
  if (c >= frame->component_count || (int)columns != padded_columns(&frame->components[c])) stop(self, MISREAD_FRAME);
  return (jvirt_barray_ptr)&self->coefficients->components[c];
}

static JBLOCKARRAY access_array(j_common_ptr common, jvirt_barray_ptr array, JDIMENSION first_row, JDIMENSION count,
                                boolean writable) {
  (void)writable;
  session *self = (session *)common;
  if (self->arrays_requested != self->header->frame.component_count) stop(self, MISREAD_FRAME);
  self->reached_data = true;
  if (croplet_has_one_scan(self->header) && (int)self->jpeg.input_iMCU_row >= self->end_mcu_row) stop(self, FINISHED);
  if ((uint64_t)self->jpeg.input_scan_number > self->max_scans) stop(self, REFUSED_BYTES);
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
// far as the last one that is not blank. This looks at a whole row, so it must not be called for every warning.
static int mcu_column_reached(const session *self) {
  static const croplet_block blank;
  const jpeg_component_info *first = self->jpeg.cur_comp_info[0];
  if (self->jpeg.progressive_mode || !first || !self->rows[first->component_index][0]) return 0;
  if (self->jpeg.comps_in_scan == 1 && first->v_samp_factor > 1) return 0;  // several rows of MCUs are in hand
  int column = (int)first->width_in_blocks - 1;
  while (column > 0 && !memcmp(self->rows[first->component_index][0][column], blank, sizeof blank)) column--;
  return self->jpeg.comps_in_scan == 1 ? column : column / first->h_samp_factor;
}

// A lower bound on the number of the MCU that the decoder is at.
static int mcu_reached(const session *self) {
  int row = (int)CROPLET_MIN(self->jpeg.input_iMCU_row, self->jpeg.total_iMCU_rows - 1);
  const jpeg_component_info *first = self->jpeg.cur_comp_info[0];
  if (first && self->jpeg.comps_in_scan == 1) row *= first->v_samp_factor;
  return row * (int)self->jpeg.MCUs_per_row + mcu_column_reached(self);
}

// Finding the MCU searches a whole row, which is affordable because it happens only a few times for each row. A fault
// that counts ends the feed, and one that does not can only be in the interval where the window's part of a row ends.
static void report_to_feed(session *self, croplet_fault fault) {
  if (croplet_feed_is_in_needed_interval(self->feed)) croplet_report_to_feed(self->feed, mcu_reached(self), fault);
  if (self->feed->ending) stop(self, FINISHED);
}

// In a best effort, records where the data ran out. Only the first call counts, since later ones would spoil only rows
// that it has spoiled already.
static void place_cut(session *self) {
  if (self->cut_is_placed || !self->reached_data) return;
  self->cut_is_placed = true;
  int row = (int)CROPLET_MIN(self->jpeg.input_iMCU_row, self->jpeg.total_iMCU_rows - 1);
  int column = mcu_column_reached(self);
  for (int i = 0; i < self->jpeg.comps_in_scan; i++) {
    const jpeg_component_info *component = self->jpeg.cur_comp_info[i];
    if (!component) continue;  // its scan's header was cut short
    int c = component->component_index;
    int block_column = column * (self->jpeg.comps_in_scan == 1 ? 1 : component->h_samp_factor);
    int block_row = (row + (block_column >= self->plan->planes[c].blocks.columns.end)) * component->v_samp_factor;
    croplet_spoil_plane(self->faults, self->plan, c, block_row, CROPLET_FAULT_CUT);
  }
}

static void on_warning(j_common_ptr common, int level) {
  session *self = (session *)common;
  if (level >= 0) return;
  int code = self->errors.msg_code;
#ifdef D_ARITH_CODING_SUPPORTED
  if (self->feed && code == JWRN_ARITH_BAD_CODE) report_to_feed(self, CROPLET_FAULT_BAD_CODE);
#endif
  if (self->ran_out && (code == JWRN_MUST_RESYNC || code == JWRN_HIT_MARKER)) place_cut(self);
}

// Whether wrong bytes can cause this fatal error. Attributes such as tolerate_damage may excuse only those: any other
// means that libjpeg-turbo itself has failed.
static bool blames_the_file(int code) {
  static const int codes[] = {JERR_BAD_COMPONENT_ID, JERR_BAD_DCT_COEF,    JERR_BAD_HUFF_TABLE,  JERR_BAD_LENGTH,
                              JERR_BAD_MCU_SIZE,     JERR_BAD_PROGRESSION, JERR_COMPONENT_COUNT, JERR_DAC_INDEX,
                              JERR_DAC_VALUE,        JERR_DHT_INDEX,       JERR_DQT_INDEX,       JERR_EMPTY_IMAGE,
                              JERR_EOI_EXPECTED,     JERR_NO_HUFF_TABLE,   JERR_NO_QUANT_TABLE,  JERR_SOF_DUPLICATE,
                              JERR_SOF_UNSUPPORTED,  JERR_SOI_DUPLICATE,   JERR_UNKNOWN_MARKER};
  for (size_t i = 0; i < CROPLET_COUNT(codes); i++)
    if (code == codes[i]) return true;
  return false;
}

static void on_error(j_common_ptr common) {
  session *self = (session *)common;
  stop(self, blames_the_file(self->errors.msg_code) ? REFUSED_BYTES : LIBJPEG_FAILED);
}

// In a best effort, libjpeg-turbo gets an end marker when the bytes run out. Its Huffman decoder then warns, and
// on_warning places the cut. Its arithmetic decoder reads on without a warning, so for that the cut is placed here.
static croplet_bytes run_out(session *self) {
  static const JOCTET end_marker[] = {0xFF, JPEG_EOI};
  if (self->jpeg.arith_code) place_cut(self);
  self->ran_out = true;
  return (croplet_bytes){end_marker, sizeof end_marker};
}

static croplet_bytes take_from_feed(session *self) {
  if (self->feed->early_end) report_to_feed(self, self->feed->early_end);
  croplet_bytes portion = croplet_next_portion(self->feed);
  if (!portion.size) stop(self, FINISHED);
  return portion;
}

static boolean fill_buffer(j_decompress_ptr jpeg) {
  session *self = (session *)jpeg;
  croplet_bytes portion = self->feed ? take_from_feed(self) : run_out(self);
  self->input.next_input_byte = portion.bytes;
  self->input.bytes_in_buffer = portion.size;
  return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count) {
  size_t skipped = CROPLET_MIN((size_t)CROPLET_MAX(count, 0), jpeg->src->bytes_in_buffer);
  jpeg->src->next_input_byte += skipped;
  jpeg->src->bytes_in_buffer -= skipped;
}

static void do_nothing(j_decompress_ptr jpeg) { (void)jpeg; }

static void read_coefficients(session *self) {
  self->jpeg.err = jpeg_std_error(&self->errors);
  self->errors.error_exit = on_error;
  self->errors.emit_message = on_warning;
  self->input = (struct jpeg_source_mgr){
      .next_input_byte = self->header->bytes,
      .bytes_in_buffer = self->feed ? 0 : (size_t)(self->header->end - self->header->bytes),
      .init_source = do_nothing,
      .fill_input_buffer = fill_buffer,
      .skip_input_data = skip_bytes,
      .resync_to_restart = jpeg_resync_to_restart,
      .term_source = do_nothing,
  };
  if (setjmp(self->exit)) return;
  jpeg_create_decompress(&self->jpeg);
  self->jpeg.src = &self->input;
  self->jpeg.mem->request_virt_barray = request_array;
  self->jpeg.mem->access_virt_barray = access_array;
  jpeg_read_header(&self->jpeg, TRUE);
  jpeg_read_coefficients(&self->jpeg);
  self->why = FINISHED;
}

// Bytes that are refused after the first scan has begun are damage, which does not fail the call here.
static croplet_status check_stop(croplet_context *ctx, session *self, stop_reason why) {
  if (self->reached_data && (why == FINISHED || why == REFUSED_BYTES)) return CROPLET_OK;
  if (why == FINISHED || why == MISREAD_FRAME)
    return croplet_fail(ctx, CROPLET_CORRUPT, "libjpeg-turbo and croplet read the headers differently");
  if (self->errors.msg_code == JERR_OUT_OF_MEMORY)
    return croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "libjpeg-turbo could not allocate its tables");
  char reason[JMSG_LENGTH_MAX];
  self->errors.format_message((j_common_ptr)&self->jpeg, reason);
  if (why == REFUSED_BYTES) return croplet_fail(ctx, CROPLET_CORRUPT, "libjpeg-turbo refuses the headers: %s", reason);
  return croplet_fail(ctx, CROPLET_UNSUPPORTED,
                      "this file needs libjpeg-turbo, which failed; check that the process has loaded the one that "
                      "croplet was built with: %s",
                      reason);
}

static bool is_complete(const session *self, int component) {
  for (int k = 0; k < 64 && self->jpeg.coef_bits; k++)
    if (self->jpeg.coef_bits[component][k]) return false;
  return true;
}

// `ending` is the fault, if any, that came instead of the end marker.
static void finish_component(session *self, int c, croplet_fault ending) {
  const JQUANT_TBL *table = self->jpeg.comp_info[c].quant_table;
  if (table) memcpy(self->coefficients->components[c].quantizers, table->quantval, sizeof table->quantval);
  if (!table || (ending && !is_complete(self, c)))
    croplet_spoil_plane(self->faults, self->plan, c, 0, ending ? ending : CROPLET_FAULT_MISSING_SCAN);
}

static void finish_components(session *self, stop_reason why) {
  croplet_fault ending = self->ran_out          ? CROPLET_FAULT_CUT
                         : why == REFUSED_BYTES ? CROPLET_FAULT_BAD_SEGMENT
                         : self->feed           ? self->feed->ending
                                                : CROPLET_NO_FAULT;
  for (int c = 0; c < self->plan->plane_count; c++) finish_component(self, c, ending);
}

// libjpeg-turbo writes whole rows of blocks, so the window's rows are kept at full width. In a progressive file each
// scan reads what the earlier ones left, so the rows above the window are kept too.
static croplet_status allocate_rows(croplet_context *ctx, session *self) {
  const croplet_frame *frame = &self->header->frame;
  int widest = 0;
  *self->coefficients = (croplet_coefficients){.form = CROPLET_BLOCKS_ROW_MAJOR};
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
  if (!self->unwanted || !croplet_allocate_blocks(ctx, self->coefficients, self->plan->plane_count, 0))
    return ctx->status;
  for (int c = 0; c < self->plan->plane_count; c++) croplet_clear_blocks(&self->coefficients->components[c]);
  return CROPLET_OK;
}

static croplet_status decode(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                             croplet_feed *feed, croplet_coefficients *coefficients, croplet_faults *faults) {
  session self = {.header = header,
                  .plan = plan,
                  .coefficients = coefficients,
                  .faults = faults,
                  .feed = feed,
                  .max_scans = ctx->limits.max_scans};
  CROPLET_TRY(allocate_rows(ctx, &self));
  read_coefficients(&self);
  croplet_status status = check_stop(ctx, &self, self.why);
  if (status == CROPLET_OK) finish_components(&self, self.why);
  jpeg_destroy_decompress(&self.jpeg);
  return status;
}

croplet_status croplet_decode_arithmetic(croplet_context *ctx, const croplet_jpeg_header *header,
                                         const croplet_plan *plan, croplet_coefficients *coefficients,
                                         croplet_faults *faults) {
#ifndef D_ARITH_CODING_SUPPORTED
  return croplet_fail(ctx, CROPLET_UNSUPPORTED,
                      "arithmetic coding is not supported by the libjpeg-turbo that croplet was built with");
#endif
  croplet_scan_survey survey = {0};
  if (!croplet_has_one_scan(header)) CROPLET_TRY(croplet_survey_scans(ctx, header, &survey));
  croplet_feed feed = {.ctx = ctx, .header = *header, .plan = plan, .faults = faults, .survey = survey};
  return decode(ctx, header, plan, &feed, coefficients, faults);
}

croplet_status croplet_make_best_effort(croplet_context *ctx, const croplet_jpeg_header *header,
                                        const croplet_plan *plan, croplet_coefficients *coefficients,
                                        croplet_faults *faults) {
  return decode(ctx, header, plan, NULL, coefficients, faults);
}
