/* The pentadiagonal solver on one lane at a time. */
#include <math.h>

#include "kernels/band.h"

typedef float real;
typedef int real_mask;

enum { LANES = 1 };

#define REAL_INLINE static inline
#define real_load art_band_load
#define real_store art_band_store
#define real_sqrt sqrtf
#define real_select(mask, yes, no) ((mask) ? (yes) : (no))
#define any_lane(mask) (mask)
#define prefetch(address) (void)(address)
#define prefetch_outer prefetch

#include "kernels/gpsv_lanes.h"

const art_band_solver art_gpsv_scalar = INTERLEAVED_SOLVER(gpsv);
