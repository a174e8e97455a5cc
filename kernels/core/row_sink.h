// How one stage hands an image to the next without storing it: a row at a time, from the top.
#ifndef CROPLET_CORE_ROW_SINK_H
#define CROPLET_CORE_ROW_SINK_H

#include <stdint.h>

enum { CROPLET_NO_MORE_ROWS = INT32_MAX };

typedef struct croplet_row_sink {
  int32_t wanted;     // the row to push next, or CROPLET_NO_MORE_ROWS. Each push raises it, perhaps by several rows
  int32_t end;        // no row from this one on will be wanted
  int32_t rows_held;  // A row must stay as it is until the one pushed this many later is being made.
  void (*push)(struct croplet_row_sink *self, const uint8_t *row);
} croplet_row_sink;

#endif
