#include "jpeg/sequential/locate.h"

#include "stages/scans.h"
#include "stages/work.h"

// Restarts fall at whole bytes. The first stretch may start inside one, as an MCU that is carried over does.
static void cut_stretches(croplet_piece *piece, int most, bool may_leave_out) {
  uint32_t start = (uint32_t)pick(0, 7), all_bits = (uint32_t)piece->size * 8;
  for (piece->stretch_count = 0; piece->stretch_count < most; piece->stretch_count++) {
    uint32_t end = CROPLET_ROUND_UP(start, 8) + 8 * (uint32_t)pick(0, 2 * (int)piece->size / most);
    end = piece->stretch_count == most - 1 ? all_bits : CROPLET_MIN(end, all_bits);
    uint32_t unwanted_bytes = may_leave_out && one_in(2) ? (uint32_t)pick(0, (int)(end - start) / 8) : 0;
    piece->stretches[piece->stretch_count] = (croplet_stretch){start, end, unwanted_bytes};
    start = end;
  }
}

static void check_stretch(const test_scan *scan, test_data data, croplet_piece *piece, int index) {
  croplet_stretch stretch = piece->stretches[index];
  size_t wanted = one_in(4) ? 1 + (size_t)pick_size(20000) : INT32_MAX, count = 0;
  croplet_located found = croplet_locate_stretch(piece, index, wanted);
  CHECK(found.starts[0] == stretch.start, "stretch %d", index);
  plain_block plain = {.end = stretch.start};
  bool runs_past_end = false;
  while (count < wanted) {
    plain = read_plain_block(scan, data, plain.end, count);
    if (plain.bad_code || plain.end > stretch.end) break;
    runs_past_end |= plain.runs_past_end;
    count++;
    CHECK(count <= found.count && found.starts[count] == plain.end, "stretch %d, block %zu", index, count);
  }
  CHECK(found.count == count, "stretch %d has %zu blocks, not %zu", index, count, found.count);
  CHECK(found.runs_past_end == runs_past_end, "stretch %d", index);
  // A code that the end of the stretch cuts through may count as bad or not.
  bool is_cut = plain.bad_code && plain.end < stretch.end && plain.end + CROPLET_MAX_CODE_BITS > stretch.end;
  if (count < wanted && !is_cut)
    CHECK(found.bad_code == (plain.bad_code && plain.end < stretch.end), "stretch %d", index);
}

static void check_piece(size_t size, int threads) {
  test_scan scan = random_scan(case_number % CODE_KINDS, one_in(4) ? CROPLET_MAX_COMPONENTS : 2);
  test_data data = guarded_data(size + CROPLET_LANE_OVERREAD);
  memset(data.bytes + size, 0, CROPLET_LANE_OVERREAD);
  croplet_piece piece = {.tables = scan.tables, .isa = tested_isa, .bytes = data.bytes, .size = size};
  cut_stretches(&piece, one_in(2) ? 1 : 1 + pick_size(CROPLET_MAX_STRETCHES - 1), threads == 1 && one_in(3));
  for (int i = 0; i < piece.stretch_count; i++)
    write_blocks(&scan, case_number % DATA_KINDS, data, piece.stretches[i].start, piece.stretches[i].end, 0);

  use_threads(threads);
  // The second time, the piece has what the first has shown: repeats, or that vector lanes decline.
  for (int time = 0; time < 2 && (!time || piece.repeated_bits || piece.needs_scalar_lanes); time++) {
    CHECK(croplet_run_lanes_over_piece(ctx, threads, &piece) == CROPLET_OK, "%s", croplet_error_message(ctx));
    for (int i = 0; i < piece.stretch_count; i++) check_stretch(&scan, data, &piece, i);
  }
}

STAGE_TEST(locate, short_pieces) { FOR_EACH_CASE(300) check_piece(1 + (size_t)pick_size(6000), 1); }

STAGE_TEST(locate, pieces_long_enough_for_vector_lanes) {
  FOR_EACH_CASE(CODE_KINDS * DATA_KINDS) check_piece(CROPLET_MIN_VECTOR_LANE_BYTES + (size_t)pick_size(10000), 1);
}

STAGE_TEST(locate, full_pieces_on_several_threads) {
  FOR_EACH_CASE(4) {
    int threads = (int[]){2, CROPLET_MAX_LOCATING_THREADS, 1, 3}[case_number % 4];
    check_piece((size_t)threads * CROPLET_PIECE_BYTES - (size_t)pick_size(100), threads);
  }
}
