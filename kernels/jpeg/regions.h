// The memory that a batch's files take up, which none of its outputs may overlap.
#ifndef CROPLET_JPEG_REGIONS_H
#define CROPLET_JPEG_REGIONS_H

#include "jpeg/source.h"

// In rising order, and apart from each other.
typedef struct {
  croplet_region *list;
  size_t count;
} croplet_regions;

// The least region that holds both. Start from CROPLET_NO_REGION.
#define CROPLET_NO_REGION ((croplet_region){UINTPTR_MAX, 0})
CROPLET_INLINE croplet_region croplet_unite_regions(croplet_region a, croplet_region b) {
  return (croplet_region){CROPLET_MIN(a.first, b.first), CROPLET_MAX(a.end, b.end)};
}

// Lists only the items' files that meet `outputs`, a region around all of the batch's outputs, since no other can
// overlap one. Usually there are none, and nothing is allocated. The caller frees files->list.
croplet_status croplet_list_file_regions(croplet_context *ctx, croplet_region outputs, const void *items, size_t count,
                                         croplet_source (*source_at)(const void *items, size_t index),
                                         croplet_regions *files);

// The first of the regions that `other` meets, or NULL.
const croplet_region *croplet_find_region(croplet_regions regions, croplet_region other);

#endif
