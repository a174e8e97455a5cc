// The resize as its formulas state it, in doubles, and what the tests need to compare a tensor with it.
#ifndef CROPLET_TESTS_RESIZE_REFERENCE_H
#define CROPLET_TESTS_RESIZE_REFERENCE_H

#include <croplet/croplet.h>

double sample_at(const void *data, croplet_dtype dtype, size_t index);

// Fails the test unless `output` is the resize of `input`. `label` names the case.
void expect_resized(croplet_resize_input input, const croplet_resize_attrs *attrs, bool flip,
                    croplet_resize_output output, const char *label);

// Any valid attrs for so many channels, with auto_ratio off.
croplet_resize_attrs draw_attrs(uint64_t *state, int32_t channels);

#endif
