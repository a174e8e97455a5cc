// The memory that a call's files take up, which none of its outputs may overlap.
#ifndef CROPLET_JPEG_REGIONS_H
#define CROPLET_JPEG_REGIONS_H

#include "jpeg/parse/header.h"

// From `first` up to, but without, `end`.
typedef struct {
  uintptr_t first, end;
} croplet_region;

CROPLET_INLINE croplet_region croplet_region_at(const void *start, size_t size) {
  uintptr_t first = (uintptr_t)start;
  return (croplet_region){first, start ? first + CROPLET_MIN(size, UINTPTR_MAX - first) : first};
}

// In rising order, and apart from each other.
typedef struct {
  croplet_region *list;
  size_t count;
} croplet_regions;

// Lists the items' files, but only those that lie among their outputs. Usually none does, and nothing is allocated.
// The caller frees files->list.
croplet_status croplet_list_file_regions(croplet_context *ctx, const croplet_jpeg_item *items, size_t count,
                                         croplet_regions *files);

bool croplet_regions_overlap(croplet_regions regions, croplet_region other);

#endif
