/* The pentadiagonal solver on a vector of lanes. */
#include "kernels/simd.h"

typedef vf32 real;
typedef vi32 real_mask;

enum { LANES = ART_LANES };

#define REAL_INLINE ART_INLINE
#define real_load vf32_load
#define real_store vf32_store
#define real_sqrt vf32_sqrt
#define real_select vf32_select
#define any_lane vi32_any
#define prefetch __builtin_prefetch
#define prefetch_outer(address) __builtin_prefetch(address, 0, 2)

#include "kernels/gpsv_lanes.h"

const art_band_solver ART_VARIANT(art_gpsv) = INTERLEAVED_SOLVER(gpsv);
