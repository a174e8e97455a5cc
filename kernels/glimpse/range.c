// The model of uniform noise: the range of all channels together.
#include "glimpse/elements.h"
#include "glimpse/model.h"

// Memory delivers several distant streams at once much faster than one.
enum { STREAMS = 4 };

CROPLET_INLINE void include_vectors(const uint8_t *const parts[STREAMS], size_t i, vf32 low[STREAMS],
                                    vf32 high[STREAMS], croplet_dtype dtype) {
  CROPLET_UNROLL
  for (int j = 0; j < STREAMS; j++) {
    vf32 v = load_elements(parts[j] + i * croplet_element_size(dtype), dtype);
    low[j] = vec_min_f32(v, low[j]);
    high[j] = vec_max_f32(v, high[j]);
  }
}

CROPLET_INLINE void range_of_floats(range *r, const uint8_t *run, size_t count, croplet_dtype dtype) {
  // Reading an element twice does no harm, so the last part, and the last vector of each, overlap the one before.
  size_t part = CROPLET_MAX(CROPLET_CEIL_DIV(count, STREAMS), VEC_F32);
  assert(part <= count);
  const uint8_t *parts[STREAMS];
  vf32 low[STREAMS], high[STREAMS];
  for (size_t j = 0; j < STREAMS; j++) {
    parts[j] = run + CROPLET_MIN(j * part, count - part) * croplet_element_size(dtype);
    low[j] = vec_splat_f32(INFINITY);
    high[j] = -low[j];
  }
  for (size_t i = 0; i < part - VEC_F32; i += VEC_F32) include_vectors(parts, i, low, high, dtype);
  include_vectors(parts, part - VEC_F32, low, high, dtype);
  for (int j = 1; j < STREAMS; j++) low[0] = vec_min_f32(low[j], low[0]), high[0] = vec_max_f32(high[j], high[0]);
  for (int element = 0; element < VEC_F32; element++) include_in(r, low[0][element], high[0][element]);
}

// Most photos reach both 0 and 255 early, and then nothing more needs reading.
static void range_of_bytes(range *r, const uint8_t *run, size_t count) {
  enum { PIECE = 4096 };
  for (size_t begin = 0; begin < count && (r->low > 0 || r->high < UINT8_MAX); begin += PIECE) {
    uint8_t low = UINT8_MAX, high = 0;
    for (size_t i = begin, end = CROPLET_MIN(begin + PIECE, count); i < end; i++) {
      low = CROPLET_MIN(low, run[i]);
      high = CROPLET_MAX(high, run[i]);
    }
    include_in(r, low, high);
  }
}

typedef struct {
  size_t extent, stride;
} axis;

// The order of reading does not matter to a range. So this turns an image's axes to run forwards, sorts them with the
// shortest stride first, and joins those that follow on from each other. It returns the lowest element.
CROPLET_INLINE const uint8_t *order_axes(const croplet_raster *image, const uint8_t *pixels, axis axes[3]) {
  const size_t extents[] = {image->channels, image->width, image->height};
  const ptrdiff_t strides[] = {image->channel_stride, image->column_stride, image->row_stride};
  int count = 0, last = 0;
  for (int i = 0; i < 3; i++) {
    if (extents[i] == 1 || !strides[i]) continue;
    if (strides[i] < 0) pixels += (ptrdiff_t)(extents[i] - 1) * strides[i];
    axis next = {extents[i], (size_t)CROPLET_MAX(strides[i], -strides[i])};
    int place = count++;
    for (; place && axes[place - 1].stride > next.stride; place--) axes[place] = axes[place - 1];
    axes[place] = next;
  }
  for (int i = 1; i < count; i++) {
    if (axes[i].stride == axes[last].extent * axes[last].stride)
      axes[last].extent *= axes[i].extent;
    else
      axes[++last] = axes[i];
  }
  for (int i = count ? last + 1 : 0; i < 3; i++) axes[i] = (axis){1, 0};
  return pixels;
}

CROPLET_INLINE void range_along(range *r, const uint8_t *first, axis along, croplet_dtype dtype) {
  if (along.stride != croplet_element_size(dtype) || along.extent < VEC_F32) {
    for (size_t i = 0; i < along.extent; i++) {
      float value = load_element(first + i * along.stride, dtype);
      include_in(r, value, value);
    }
  } else if (dtype == CROPLET_UINT8) {
    range_of_bytes(r, first, along.extent);
  } else {
    range_of_floats(r, first, along.extent, dtype);
  }
}

CROPLET_INLINE range range_of_image(const croplet_raster *image, const uint8_t *pixels, croplet_dtype dtype) {
  range r = EMPTY_RANGE;
  if (!image->row_bytes) return r;
  axis axes[3] = {{image->height * image->width * image->channels, image->element_size}, {1, 0}, {1, 0}};
  if (!croplet_is_interleaved(image) || !croplet_rows_join(image)) pixels = order_axes(image, pixels, axes);
  for (size_t i = 0; i < axes[2].extent; i++)
    for (size_t j = 0; j < axes[1].extent; j++)
      range_along(&r, pixels + i * axes[2].stride + j * axes[1].stride, axes[0], dtype);
  return r;
}

croplet_status CROPLET_THIS_ISA(croplet_measure_range)(croplet_context *ctx, const croplet_raster *image,
                                                       const uint8_t *pixels, croplet_noise_model *model) {
  float *tables = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, model_floats(1) * sizeof *tables);
  if (!tables) return ctx->status;
  *model = model_at(tables, CROPLET_NOISE_UNIFORM, 1);
  range r = WITH_DTYPE(image->dtype, range_of_image, image, pixels);
  // The first and last byte values each get as wide an interval as the others.
  double width = (double)r.high - r.low + (image->element_size == 1);
  set_channel(model, 0, ((double)r.low + r.high) / 2, width / 2, r, image->element_size);
  return CROPLET_OK;
}
