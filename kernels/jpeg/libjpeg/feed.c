#include "jpeg/libjpeg/feed.h"

static int first_mcu_of(const croplet_feed *self, int interval) {
  return interval * self->header.scan.restart_interval;
}

bool croplet_feed_is_in_needed_interval(const croplet_feed *feed) {
  return croplet_length(feed->needed.mcus) && feed->needed.mcus.first == first_mcu_of(feed, feed->number);
}

static croplet_bytes end_feed(croplet_feed *self, croplet_fault fault) {
  self->ending = fault;
  self->next = CROPLET_FEED_OVER;
  return (croplet_bytes){0};
}

static croplet_bytes end_feed_at(croplet_feed *self, int mcu, croplet_fault fault) {
  croplet_spoil_scan(self->faults, self->plan, &self->header.scan, mcu, fault);
  return end_feed(self, fault);
}

void croplet_report_to_feed(croplet_feed *feed, int mcu, croplet_fault fault) {
  croplet_range mcus = feed->needed.mcus;
  if (mcu < mcus.end) end_feed_at(feed, CROPLET_MAX(mcu, mcus.first), fault);
}

static croplet_bytes portion_between(const uint8_t *from, const uint8_t *to) {
  return (croplet_bytes){from, (size_t)(to - from)};
}

// Returns the segments from `from` up to the scan's data.
static croplet_bytes start_scan(croplet_feed *self, const uint8_t *from) {
  const croplet_scan *scan = &self->header.scan;
  croplet_rect mcus = croplet_mcus_to_decode(&self->survey, self->plan, scan);
  self->intervals = croplet_start_intervals(&self->header, self->ctx->isa, mcus);
  self->number = -1;
  self->needed = (croplet_interval){0};
  self->next = CROPLET_FEED_DATA;
  return portion_between(from, scan->data);
}

// Why the needed interval's data may have been meant to go on past `closing`. The decoder cannot tell, because it reads
// on past any marker as if zeros followed. So the last interval must lead to the end marker or to a scan that is due.
static croplet_fault find_early_end(croplet_feed *self, croplet_marker closing) {
  if (closing.code == CROPLET_NO_MARKER) return CROPLET_FAULT_CUT;
  if (self->number < self->intervals.last) return CROPLET_NO_FAULT;
  croplet_find_scan_end(&self->intervals);
  if (self->intervals.has_data_after_last) return croplet_fault_of_stop(closing.code);
  croplet_jpeg_header next = self->header;
  croplet_fault fault = croplet_go_to_next_scan(self->ctx, &next, closing);
  bool has_more_than_an_end = fault == CROPLET_FAULT_BAD_SEGMENT || (!fault && next.scan.data);
  return croplet_has_one_scan(&self->header) && has_more_than_an_end ? CROPLET_FAULT_EARLY_MARKER : fault;
}

static croplet_bytes feed_data(croplet_feed *self) {
  bool wants_another = self->number < 0 || croplet_feed_is_in_needed_interval(self);
  self->number++;
  self->next = CROPLET_FEED_MARKER;
  if (wants_another && !croplet_next_interval(&self->intervals, &self->needed)) self->needed = (croplet_interval){0};
  if (self->needed.fault) return end_feed_at(self, self->needed.mcus.first, self->needed.fault);
  if (!croplet_feed_is_in_needed_interval(self)) return (croplet_bytes){0};
  croplet_marker closing = croplet_find_closing_marker(&self->intervals);
  self->early_end = find_early_end(self, closing);
  return portion_between(self->needed.data.at, closing.code == CROPLET_NO_MARKER ? closing.after : closing.after - 2);
}

// Without an end marker, nothing shows that the last MCU has all its bytes.
static croplet_bytes end_feed_with_cut(croplet_feed *self, const croplet_scan *scan) {
  croplet_spoil_scan(self->faults, self->plan, scan, scan->mcu_rows * scan->mcu_columns - 1, CROPLET_FAULT_CUT);
  return end_feed(self, CROPLET_FAULT_CUT);
}

// The marker that ends a scan is fed without the segment that follows it. The decoder reads ahead, so it may still have
// some MCUs to decode when it asks for the marker. Holding the segment back keeps the feed at this scan while the
// decoder reports any faults in those.
static croplet_bytes feed_marker(croplet_feed *self) {
  bool ends_scan = self->number == self->intervals.last;
  int code = ends_scan ? croplet_find_scan_end(&self->intervals).code : CROPLET_RST0 + self->number % 8;
  if (code == CROPLET_NO_MARKER) return end_feed_with_cut(self, &self->header.scan);
  self->next = ends_scan ? CROPLET_FEED_SEGMENTS : CROPLET_FEED_DATA;
  self->early_end = CROPLET_NO_FAULT;
  self->marker[0] = 0xFF;
  self->marker[1] = (uint8_t)code;
  return (croplet_bytes){self->marker, sizeof self->marker};
}

static croplet_bytes feed_segments(croplet_feed *self) {
  croplet_scan finished = self->header.scan;
  croplet_marker end = croplet_find_scan_end(&self->intervals);
  croplet_fault fault = croplet_go_to_next_scan(self->ctx, &self->header, end);
  if (fault == CROPLET_FAULT_CUT) return end_feed_with_cut(self, &finished);
  return fault || !self->header.scan.data ? end_feed(self, fault) : start_scan(self, end.after);
}

croplet_bytes croplet_next_portion(croplet_feed *feed) {
  croplet_bytes portion = {0};
  if (feed->next == CROPLET_FEED_HEADERS) return start_scan(feed, feed->header.bytes);
  if (feed->next == CROPLET_FEED_SEGMENTS) return feed_segments(feed);
  if (feed->next == CROPLET_FEED_DATA) {
    portion = feed_data(feed);
    if (portion.size || feed->next == CROPLET_FEED_OVER) return portion;
    if (feed->early_end) return end_feed_at(feed, feed->needed.mcus.first, feed->early_end);
  }
  return feed->next == CROPLET_FEED_MARKER ? feed_marker(feed) : portion;
}
