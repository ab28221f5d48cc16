/* Tridiagonal systems by elimination without pivoting; see band_lanes.h. */
#ifndef ART_KERNELS_GTSV_LANES_H
#define ART_KERNELS_GTSV_LANES_H

#include "kernels/band_lanes.h"

/* The row above, once eliminated. */
typedef struct gtsv_front {
    real pivot, du, rhs;
} gtsv_front;

/* The same, divided by its pivot. */
typedef struct gtsv_factor {
    real du, rhs;
} gtsv_factor;

typedef real gtsv_known;

static void gtsv_eliminate(const art_band_block *block, size_t begin, size_t end, void *carried,
                           void *factors)
{
    const size_t lanes = block->lanes, vectors = vector_count(block);
    const size_t distance = rows_ahead(block, VALUES_AHEAD_DOWN);
    const real zero = {0};
    gtsv_front *restrict front = carried;
    gtsv_factor *restrict out = factors;
    if (begin == 0)
        for (size_t v = 0; v < vectors; v++) front[v] = (gtsv_front){zero + 1, zero, zero};

    for (size_t i = begin; i < end; i++) {
        const float *dl = art_band_row(block, ART_DL, i), *d = art_band_row(block, ART_D, i);
        const float *du = art_band_row(block, ART_DU, i), *rhs = rhs_row(block, i);
        for (size_t v = 0; v < vectors; v++, out++) {
            const size_t k = first_lane(v, lanes);
            if (v % VECTORS_PER_LINE == 0) prefetch_rows(block, 1, i, distance, k);
            /* A true quotient, so that a pivot which should cancel to zero does. */
            const real multiple = real_load(dl + k) / front[v].pivot;
            const gtsv_front row = {real_load(d + k) - multiple * front[v].du, real_load(du + k),
                                    real_load(rhs + k) - multiple * front[v].rhs};
            const real inverse = 1 / row.pivot;
            front[v] = row;
            *out = (gtsv_factor){row.du * inverse, row.rhs * inverse};
        }
    }
}

static void gtsv_substitute(const art_band_block *block, size_t begin, size_t end, void *carried,
                            const void *factors)
{
    const size_t lanes = block->lanes, vectors = vector_count(block);
    const size_t distance = rows_ahead(block, VALUES_AHEAD_UP);
    gtsv_known *below = carried;
    const gtsv_factor *row = (const gtsv_factor *)factors + (end - begin) * vectors;
    for (size_t i = end; i-- > begin;) {
        float *x = block->x + i * block->stride;
        const float *next = i < distance ? x : x - distance * block->stride;
        for (size_t v = vectors; v-- > 0;) {
            if (v % VECTORS_PER_LINE == 0) prefetch(next + v * LANES);
            row--;
            below[v] = row->rhs - row->du * below[v];
            real_store(x + first_lane(v, lanes), below[v]);
        }
    }
}

#endif
