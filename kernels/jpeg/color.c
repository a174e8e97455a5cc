#include "simd/vec.h"
