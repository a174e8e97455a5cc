#include "jpeg/regions.h"

#include <stdlib.h>

static bool overlap(croplet_region a, croplet_region b) {
  return CROPLET_MAX(a.first, b.first) < CROPLET_MIN(a.end, b.end);
}

static croplet_region around_outputs(const croplet_jpeg_item *items, size_t count) {
  croplet_region all = {UINTPTR_MAX, 0};
  for (size_t i = 0; i < count; i++) {
    croplet_region output = croplet_region_at(items[i].image.pixels, items[i].image.capacity);
    all = (croplet_region){CROPLET_MIN(all.first, output.first), CROPLET_MAX(all.end, output.end)};
  }
  return all;
}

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

croplet_status croplet_list_file_regions(croplet_context *ctx, const croplet_jpeg_item *items, size_t count,
                                         croplet_regions *files) {
  *files = (croplet_regions){0};
  croplet_region outputs = around_outputs(items, count);
  for (size_t i = 0; i < count; i++) {
    croplet_region file = croplet_region_at(items[i].bytes, items[i].size);
    // A file that is refused for its size is never read, and must not fail the other items.
    if (items[i].size > CROPLET_MAX_FILE_BYTES || !overlap(file, outputs)) continue;
    if (!files->list) files->list = malloc((count - i) * sizeof file);
    if (!files->list) return croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "could not allocate a list of %zu files", count);
    files->list[files->count++] = file;
  }
  if (files->count) sort_and_merge(files);
  return CROPLET_OK;
}

static int compare_places(const void *a, const void *b) {
  return overlap(*(const croplet_region *)a, *(const croplet_region *)b) ? 0 : compare_firsts(a, b);
}

bool croplet_regions_overlap(croplet_regions regions, croplet_region other) {
  return regions.count && other.first < other.end &&
         bsearch(&other, regions.list, regions.count, sizeof other, compare_places);
}
