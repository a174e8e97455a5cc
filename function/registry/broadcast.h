// Elementwise arithmetic with NumPy's broadcasting.
#ifndef CROPLET_FUNCTION_BROADCAST_H
#define CROPLET_FUNCTION_BROADCAST_H

#include "types.h"

// Sets the rank and shape of *shaped to the result's.
croplet_status croplet_fn_broadcast_shape(const croplet_tf_tensor *x, const croplet_tf_tensor *y,
                                          croplet_tf_tensor *shaped, char *message);

// Fills `z`, which is not empty and has the operands' type and the shape above.
void croplet_fn_broadcast(const croplet_fn_loops *loops, croplet_fn_operation operation, const croplet_tf_tensor *x,
                          const croplet_tf_tensor *y, const croplet_tf_tensor *shaped, void *z);

#endif
