// StridedSlice: Python's x[1, ::-1, ..., None]. Entry i of the index is begin[i]:end[i]:strides[i], unless bit i of a
// mask says otherwise.
#include <inttypes.h>

#include "ops.h"
#include "strided.h"
#include "types.h"

enum { MAX_ENTRIES = 32 };  // TensorFlow's masks are int32

typedef struct {
  const croplet_tf_tensor *input;
  ptrdiff_t input_strides[CROPLET_TF_MAX_RANK];
  int taken_axes;                             // of the input, so far
  croplet_fn_axis axes[CROPLET_TF_MAX_RANK];  // how each is walked
  ptrdiff_t first_byte;
  croplet_tf_tensor shaped;
  char *message;
} slice;

croplet_status croplet_fn_prepare_strided_slice(croplet_fn_node *node, croplet_fn_step *step) {
  croplet_fn_slice_masks *masks = &step->attrs.masks;
  masks->begin = croplet_fn_int32_attr(node, "begin_mask", 0);
  masks->end = croplet_fn_int32_attr(node, "end_mask", 0);
  masks->ellipsis = croplet_fn_int32_attr(node, "ellipsis_mask", 0);
  masks->new_axis = croplet_fn_int32_attr(node, "new_axis_mask", 0);
  masks->shrink_axis = croplet_fn_int32_attr(node, "shrink_axis_mask", 0);
  if (__builtin_popcount(masks->ellipsis) <= 1) return CROPLET_OK;
  return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "ellipsis_mask 0x%x has more than one bit", masks->ellipsis);
}

static croplet_status add_output_axis(slice *s, int64_t extent) {
  if (s->shaped.rank == CROPLET_TF_MAX_RANK)
    return FAIL(s->message, CROPLET_OVER_LIMIT, "the result's rank would pass the limit of %d", CROPLET_TF_MAX_RANK);
  s->shaped.shape[s->shaped.rank++] = extent;
  return CROPLET_OK;
}

static void walk_axis(slice *s, int64_t first, int64_t count, int64_t step) {
  ptrdiff_t stride = s->input_strides[s->taken_axes];
  s->first_byte += first * stride;
  // A step that is never taken may be large enough to overflow.
  s->axes[s->taken_axes++] = (croplet_fn_axis){.extent = count, .from_stride = count > 1 ? step * stride : 0};
}

static croplet_status take_whole_axes(slice *s, int count) {
  while (count--) {
    int64_t extent = s->input->shape[s->taken_axes];
    walk_axis(s, 0, extent, 1);
    CROPLET_TRY(add_output_axis(s, extent));
  }
  return CROPLET_OK;
}

static croplet_status take_one_index(slice *s, int64_t index, int64_t step) {
  int64_t extent = s->input->shape[s->taken_axes];
  if (step < 0) return FAIL(s->message, CROPLET_INVALID_ARGUMENT, "a single index has stride %" PRId64, step);
  if (index < -extent || index >= extent)
    return FAIL(s->message, CROPLET_INVALID_ARGUMENT, "index %" PRId64 " is outside axis %d of shape %s", index,
                s->taken_axes, croplet_fn_shape_text(s->input).text);
  walk_axis(s, index < 0 ? index + extent : index, 1, 1);
  return CROPLET_OK;
}

// As in Python, a bound counts from the end if it is negative, and stops just outside the axis.
static int64_t clamp_bound(int64_t bound, int64_t extent, int64_t step) {
  int64_t least = step > 0 ? 0 : -1, most = extent + least;
  if (bound < 0) bound += extent;
  return bound < least ? least : bound > most ? most : bound;
}

static croplet_status take_range(slice *s, int64_t begin, int64_t end, int64_t step) {
  int64_t extent = s->input->shape[s->taken_axes];
  int64_t first = clamp_bound(begin, extent, step), distance = clamp_bound(end, extent, step) - first;
  int64_t count = (distance < 0) != (step < 0) ? 0 : distance / step + (distance % step != 0);
  walk_axis(s, count ? first : 0, count, step);
  return add_output_axis(s, count);
}

static croplet_status take_entry(slice *s, const croplet_fn_call *call, int entry, int ellipsis_axes) {
  const croplet_fn_slice_masks *masks = &call->step->attrs.masks;
  if (masks->ellipsis >> entry & 1) return take_whole_axes(s, ellipsis_axes);
  if (masks->new_axis >> entry & 1) return add_output_axis(s, 1);

  int64_t begin = croplet_fn_index_at(croplet_fn_input(call, 1), entry);
  int64_t end = croplet_fn_index_at(croplet_fn_input(call, 2), entry);
  int64_t step = croplet_fn_index_at(croplet_fn_input(call, 3), entry);
  if (!step) return FAIL(s->message, CROPLET_INVALID_ARGUMENT, "strides[%d] is 0", entry);
  if (masks->shrink_axis >> entry & 1) return take_one_index(s, begin, step);
  if (masks->begin >> entry & 1) begin = step > 0 ? INT64_MIN : INT64_MAX;
  if (masks->end >> entry & 1) end = step > 0 ? INT64_MAX : INT64_MIN;
  return take_range(s, begin, end, step);
}

static croplet_status plan_slice(slice *s, croplet_fn_call *call) {
  CROPLET_TRY(croplet_fn_expect_rank(call, 1, "begin", 1));
  int64_t entries = croplet_fn_input(call, 1)->shape[0];
  CROPLET_TRY(croplet_fn_expect_vector(call, 2, "end", entries));
  CROPLET_TRY(croplet_fn_expect_vector(call, 3, "strides", entries));
  if (entries > MAX_ENTRIES)
    return FAIL(s->message, CROPLET_INVALID_ARGUMENT, "the index has %" PRId64 " entries; the limit is %d", entries,
                MAX_ENTRIES);

  const croplet_fn_slice_masks *masks = &call->step->attrs.masks;
  int rank = s->input->rank, named_axes = 0;
  for (int entry = 0; entry < entries; entry++) named_axes += !((masks->ellipsis | masks->new_axis) >> entry & 1);
  if (named_axes > rank)
    return FAIL(s->message, CROPLET_INVALID_ARGUMENT, "%d indices are too many for shape %s", named_axes,
                croplet_fn_shape_text(s->input).text);

  ptrdiff_t stride = (ptrdiff_t)croplet_tf_type_size(s->input->type);
  for (int axis = rank - 1; axis >= 0; axis--) {
    s->input_strides[axis] = stride;
    stride *= s->input->shape[axis];
  }
  for (int entry = 0; entry < entries; entry++) CROPLET_TRY(take_entry(s, call, entry, rank - named_axes));
  return take_whole_axes(s, rank - s->taken_axes);
}

croplet_status croplet_fn_strided_slice(croplet_fn_call *call) {
  const croplet_tf_tensor *input = croplet_fn_input(call, 0);
  slice s = {.input = input, .message = call->message};
  CROPLET_TRY(plan_slice(&s, call));

  bool unchanged = true, empty = false;
  for (int axis = 0; axis < input->rank; axis++) {
    unchanged &= s.axes[axis].extent == input->shape[axis] && s.axes[axis].from_stride >= 0;
    empty |= !s.axes[axis].extent;
  }
  if (unchanged) {
    croplet_fn_reshape_input(call, &s.shaped);
    return CROPLET_OK;
  }
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, &s.shaped, &output));
  if (empty) return CROPLET_OK;
  size_t element_size = croplet_tf_type_size(input->type);
  croplet_fn_pack_destination(s.axes, input->rank, element_size);
  croplet_fn_copy_strided(output, (const char *)input->data + s.first_byte, s.axes, input->rank, element_size);
  return CROPLET_OK;
}
