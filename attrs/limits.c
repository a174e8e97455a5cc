#include "table.h"

#define LIMIT(field) FIELD(croplet_limits, field), RANGE(UINT64, 1, 0x1p64, "positive")

static const croplet_attr rows[] = {
    {LIMIT(max_pixels), .initial = 0x1p29, .help = "Refuse images with more pixels"},
    {LIMIT(max_scans), .initial = 256, .help = "Refuse JPEG files with more scans"},
    {LIMIT(max_memory_bytes), .initial = 0x1p31, .help = "Refuse a call that needs more working memory"},
};

DEFINE_TABLE(croplet_limits_table, "limits", croplet_limits)

static croplet_status load(const void *given, void *loaded, char *message) {
  return load_rows(&table, given, loaded, message);
}
