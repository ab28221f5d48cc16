/* The interleaved tridiagonal solver on a vector of lanes. */
#include "kernels/simd.h"

typedef vf64 real;

enum { LANES = ART_DOUBLE_LANES };

#define REAL_INLINE ART_INLINE
#define real_load vf64_load_floats
#define real_store vf64_store_floats
#define prefetch __builtin_prefetch
#define prefetch_outer(address) __builtin_prefetch(address, 0, 2)

#include "kernels/gtsv_lanes.h"

const art_band_solver ART_VARIANT(art_gtsv) = INTERLEAVED_SOLVER(gtsv);
