#ifndef CROPLET_PYTHON_LAYERS_H
#define CROPLET_PYTHON_LAYERS_H

#include "call.h"

#include <croplet/lrn.h>

// (local_size, alpha, beta, k, norm_region, engine).
PyObject *lrn_attrs_as_tuple(const croplet_lrn_attrs *attrs);

#endif
