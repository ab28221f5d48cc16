/* The interleaved tridiagonal solver on one lane at a time. */
#include "kernels/band.h"

typedef double real;

enum { LANES = 1 };

#define REAL_INLINE static inline
#define real_load art_band_load
#define real_store art_band_store
#define prefetch(address) (void)(address)
#define prefetch_outer prefetch

#include "kernels/gtsv_lanes.h"

const art_band_solver art_gtsv_scalar = INTERLEAVED_SOLVER(gtsv);
