// Elementwise arithmetic with NumPy's broadcasting.
#ifndef CROPLET_FUNCTION_BROADCAST_H
#define CROPLET_FUNCTION_BROADCAST_H

#include "types.h"

// z[i] = x[i] op y[i], in one wide type. `z` may be `x` or `y`, but overlaps them in no other way.
typedef void croplet_fn_binary_loop(void *z, const void *x, const void *y, size_t count);

// Sets the rank and shape of *shaped to the result's.
croplet_status croplet_fn_broadcast_shape(const croplet_tf_tensor *x, const croplet_tf_tensor *y,
                                          croplet_tf_tensor *shaped, char *message);

// Fills `z`, which is not empty and has the operands' type and the shape above. `loop` is for that type's wide type.
void croplet_fn_broadcast(croplet_fn_binary_loop *loop, const croplet_tf_tensor *x, const croplet_tf_tensor *y,
                          const croplet_tf_tensor *shaped, void *z);

#endif
