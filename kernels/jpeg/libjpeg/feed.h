// Hands an arithmetic-coded file to libjpeg-turbo a few bytes at a time, with every restart marker as it should be.
//
// Left to itself, libjpeg-turbo guesses at markers that are out of sequence, and takes any marker for the proper end of
// the data. Here it gets only the intervals that the window needs and whose numbers are beyond doubt. The others are
// left empty, which is valid in arithmetic coding.
#ifndef CROPLET_JPEG_FEED_H
#define CROPLET_JPEG_FEED_H

#include "jpeg/parse/intervals.h"
#include "jpeg/scans.h"

// To start a feed, set its first five fields and leave the rest zero.
typedef struct {
  croplet_context *ctx;
  croplet_jpeg_header header;  // at the scan that is being fed
  const croplet_plan *plan;
  croplet_faults *faults;
  croplet_scan_survey survey;

  enum { CROPLET_FEED_HEADERS, CROPLET_FEED_DATA, CROPLET_FEED_MARKER, CROPLET_FEED_SEGMENTS, CROPLET_FEED_OVER } next;
  croplet_intervals intervals;
  int number;               // of the interval that is being fed
  croplet_interval needed;  // that one or a later one; without MCUs if the window needs no more
  croplet_fault early_end;  // what it means if the decoder wants more than that interval's data
  uint8_t marker[2];

  croplet_fault ending;  // the fault that ended the feed, if one did
} croplet_feed;

// Whether the decoder is in an interval that the window needs, where a fault may count.
bool croplet_feed_is_in_needed_interval(const croplet_feed *feed);

// Takes a fault that the decoder met in such an interval, at MCU number `mcu` or later. If it counts, the feed ends.
void croplet_report_to_feed(croplet_feed *feed, int mcu, croplet_fault fault);

// The next bytes for the decoder, or none once the feed has ended. If `early_end` is set, pass it to
// croplet_report_to_feed before asking.
croplet_bytes croplet_next_portion(croplet_feed *feed);

#endif
