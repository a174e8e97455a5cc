// A placement, fed one row at a time, gives its window of the whole resize.
#include "resize/exact/stream.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "resize/exact.h"
#include "support/guard.h"
#include "support/isas.h"

enum { BORDER = 3, UNTOUCHED = 0xA5 };

typedef struct {
  croplet_placement placement;
  croplet_resize_attrs attrs;
  uint8_t *source, *whole;  // both interleaved
} example;

static croplet_placed_axis draw_axis(uint64_t *state) {
  int32_t extent = draw_side(state), output = draw_side(state), first = random_between(state, 0, output - 1);
  return (croplet_placed_axis){croplet_plain_axis(extent, output), first, random_between(state, 1, output - first)};
}

static example draw_example(croplet_context *ctx, uint64_t state) {
  static const int32_t channel_counts[] = {3, 3, 3, 1, 4};
  example self = {.attrs = draw_match(&state)};
  self.placement.vertical = draw_axis(&state);
  self.placement.horizontal = draw_axis(&state);
  self.placement.from_planes = random_between(&state, 0, 1);
  self.placement.flip = random_between(&state, 0, 1);
  const int32_t channels = self.placement.channels = RANDOM_CHOICE(&state, channel_counts);
  const croplet_resize_axis down = self.placement.vertical.resize, across = self.placement.horizontal.resize;
  const size_t from = (size_t)down.extent * across.extent * channels,
               to = (size_t)down.output * across.output * channels;
  self.source = malloc(from);
  self.whole = malloc(to);
  fill_with_noise(self.source, from);
  croplet_resize_input input = {self.source, 1, down.extent, across.extent, channels, CROPLET_UINT8, from};
  if (croplet_resize(ctx, input, &self.attrs,
                     (croplet_resize_output){self.whole, to, .height = down.output, .width = across.output}))
    cr_assert_fail("%s", croplet_error_message(ctx));
  self.attrs.layout = random_between(&state, 0, 1);
  return self;
}

// Gives the stream only the columns that it asks for, in as few buffers as it allows.
static void feed(croplet_stream *stream, const example *self, croplet_destination to) {
  const croplet_taps columns = croplet_needed_columns(stream->plan);
  const size_t channels = (size_t)self->placement.channels, width = (size_t)columns.count, row_bytes = width * channels;
  const size_t source_width = (size_t)self->placement.horizontal.resize.stored;
  guarded buffers = guard(stream->rows_held * row_bytes, true);
  croplet_start_stream(stream, 0, self->placement.vertical.length, width, to);
  for (int32_t y, pushed = 0; (y = croplet_wanted_row(stream)) != CROPLET_NO_MORE_ROWS; pushed++) {
    uint8_t *row = buffers.bytes + (stream->rows_held - 1 - pushed % stream->rows_held) * row_bytes;
    const uint8_t *source = self->source + (y * source_width + columns.first) * channels;
    for (size_t i = 0; i < row_bytes; i++)
      row[self->placement.from_planes ? i % channels * width + i / channels : i] = source[i];
    croplet_push_row(stream, row);
  }
  unguard(buffers);
}

// The memory has exactly the size that was asked for, so that going past it faults.
static void run_placement(croplet_isa isa, const example *self, croplet_destination to) {
  croplet_exact_plan plan;
  croplet_stream stream;
  croplet_parts tables = {0}, rows = {0};
  croplet_size_exact_plan(&plan, isa, &self->placement, &self->attrs);
  croplet_place_exact_plan(&plan, &tables);
  croplet_place_stream(&stream, &plan, &rows);
  guarded table_memory = guard(tables.used, true), row_memory = guard(rows.used, true);
  croplet_place_exact_plan(&plan, &(croplet_parts){(char *)table_memory.bytes, 0});
  croplet_place_stream(&stream, &plan, &(croplet_parts){(char *)row_memory.bytes, 0});
  croplet_fill_exact_plan(&plan);
  feed(&stream, self, to);
  unguard(table_memory);
  unguard(row_memory);
}

// Writes into a canvas whose rows are longer than the window's.
static bool writes_its_window(croplet_isa isa, const example *self) {
  const croplet_placed_axis down = self->placement.vertical, across = self->placement.horizontal;
  const size_t channels = (size_t)self->placement.channels, height = (size_t)down.length, width = (size_t)across.length;
  const size_t pitch = width + BORDER, bytes = height * pitch * channels;
  const bool planar = self->attrs.layout == CROPLET_NCHW;
  uint8_t *canvas = memset(malloc(bytes), UNTOUCHED, bytes), *wanted = memset(malloc(bytes), UNTOUCHED, bytes);
  run_placement(isa, self, (croplet_destination){canvas, planar ? pitch : pitch * channels, height * pitch});
  for (size_t y = 0; y < height; y++)
    for (size_t x = 0; x < width; x++) {
      size_t pixel =
          (down.first + y) * across.resize.output + across.first + (self->placement.flip ? width - 1 - x : x);
      for (size_t c = 0; c < channels; c++)
        wanted[planar ? (c * height + y) * pitch + x : (y * pitch + x) * channels + c] =
            self->whole[pixel * channels + c];
    }
  const bool same = memcmp(canvas, wanted, bytes) == 0;
  free(canvas);
  free(wanted);
  return same;
}

Test(stream, a_placement_is_a_window_of_the_whole_resize) {
  croplet_context *ctx = croplet_context_create(1);
  for (uint64_t seed = 0; seed < 2000; seed++) {
    example self = draw_example(ctx, seed);
    FOR_EACH_ISA(ctx) {
      if (!writes_its_window(ctx->isa, &self)) cr_assert_fail("seed %d, %s", (int)seed, croplet_context_isa(ctx));
    }
    free(self.source);
    free(self.whole);
  }
  croplet_context_destroy(ctx);
}

Test(stream, asks_only_for_what_the_taps_reach) {
  static _Alignas(CROPLET_ALIGNMENT) char memory[1 << 20];
  // The middle 10 of 100 pixels, each of which stands for 10 of the source.
  const croplet_placed_axis middle = {croplet_plain_axis(1000, 100), 45, 10};
  const struct {
    croplet_resize_match match;
    croplet_taps reach;
    int rows;
  } cases[] = {{CROPLET_MATCH_PYTORCH, {445, 110}, 110}, {CROPLET_MATCH_OPENCV, {454, 92}, 20}};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), cases[i].match);
    croplet_exact_plan plan;
    croplet_stream stream;
    croplet_parts parts = {memory, 0};
    croplet_size_exact_plan(&plan, CROPLET_ISA_PORTABLE, &(croplet_placement){middle, middle, .channels = 1}, &attrs);
    croplet_place_exact_plan(&plan, &parts);
    croplet_place_stream(&stream, &plan, &parts);
    croplet_fill_exact_plan(&plan);
    cr_assert_eq(croplet_needed_columns(&plan).first, cases[i].reach.first);
    cr_assert_eq(croplet_needed_columns(&plan).count, cases[i].reach.count);

    float output[10][10];
    const uint8_t row[110] = {0};
    int rows = 0;
    croplet_start_stream(&stream, 0, 10, 0, (croplet_destination){(uint8_t *)output, sizeof *output, 0});
    cr_assert_eq(croplet_wanted_row(&stream), cases[i].reach.first);
    for (; croplet_wanted_row(&stream) != CROPLET_NO_MORE_ROWS; rows++) croplet_push_row(&stream, row);
    cr_assert_eq(rows, cases[i].rows);
  }
}
