#include "jpeg/regions.h"

#include <stdlib.h>

static int compare_firsts(const void *a, const void *b) {
  uintptr_t left = ((const croplet_region *)a)->first, right = ((const croplet_region *)b)->first;
  return (left > right) - (left < right);
}

static void sort_and_merge(croplet_regions *regions) {
  qsort(regions->list, regions->count, sizeof *regions->list, compare_firsts);
  croplet_region *last = regions->list;
  for (const croplet_region *next = last + 1; next < regions->list + regions->count; next++) {
    if (next->first > last->end) *++last = *next;
    last->end = CROPLET_MAX(last->end, next->end);
  }
  regions->count = (size_t)(last + 1 - regions->list);
}

croplet_status croplet_list_file_regions(croplet_context *ctx, croplet_region outputs, const void *items, size_t count,
                                         croplet_source (*source_at)(const void *items, size_t index),
                                         croplet_regions *files) {
  *files = (croplet_regions){0};
  for (size_t i = 0; i < count; i++) {
    croplet_region file = croplet_source_region(source_at(items, i));
    bool is_repeat = files->count && !memcmp(&file, &files->list[files->count - 1], sizeof file);
    if (is_repeat || !croplet_regions_meet(file, outputs)) continue;
    if (!files->list) files->list = malloc((count - i) * sizeof file);
    if (!files->list) return croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "could not allocate a list of %zu files", count);
    files->list[files->count++] = file;
  }
  if (files->count) sort_and_merge(files);
  return CROPLET_OK;
}

const croplet_region *croplet_find_region(croplet_regions regions, croplet_region other) {
  size_t low = 0;  // closes in on the first region that ends after `other` starts
  for (size_t high = regions.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (regions.list[middle].end > other.first)
      high = middle;
    else
      low = middle + 1;
  }
  return low < regions.count && croplet_regions_meet(regions.list[low], other) ? &regions.list[low] : NULL;
}
