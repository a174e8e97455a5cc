// The memory that a batch's files take up, which none of its outputs may overlap.
#ifndef CROPLET_JPEG_REGIONS_H
#define CROPLET_JPEG_REGIONS_H

#include "jpeg/source.h"

// In rising order, and apart from each other.
typedef struct {
  croplet_region *list;
  size_t count;
} croplet_regions;

// Lists only the files that lie between the lowest and the highest address of the items' outputs, since no other can
// overlap one. Usually there are none, and nothing is allocated.
// The caller frees files->list.
croplet_status croplet_list_file_regions(croplet_context *ctx, const croplet_jpeg_item *items, size_t count,
                                         croplet_regions *files);

// The first of the regions that `other` meets, or NULL.
const croplet_region *croplet_find_region(croplet_regions regions, croplet_region other);

#endif
