/* Pentadiagonal systems by Givens QR; see band_lanes.h.
 *
 * The operations are the vendor's, in its order and in binary32, so the rounding errors are too.
 * Only a rotation whose squares would leave that format's range is found differently.
 *
 * Column p has entries in three rows: a and b, which are rows p and p + 1 as earlier rotations left
 * them, and c, which is row p + 2 of the matrix. Rotation g folds b into a, and h folds in c. That
 * finishes row p of R, and what remains of b and c are the next column's a and b. */
#ifndef ART_KERNELS_GPSV_LANES_H
#define ART_KERNELS_GPSV_LANES_H

#include <float.h>

#include "kernels/band_lanes.h"

typedef struct rotation {
    real c, s, length;
} rotation;

typedef struct gpsv_front {
    real a0, a1, a2, a_rhs;
    real b0, b1, b2, b3, b_rhs;
} gpsv_front;

/* A row of R from its diagonal on, and its right-hand side. */
typedef struct gpsv_factor {
    real r0, r1, r2, r3, r4, rhs;
} gpsv_factor;

/* The last four unknowns; that of row i is at i % 4. */
typedef struct gpsv_known {
    real x[4];
} gpsv_known;

REAL_INLINE real upper(rotation g, real y, real z)
{
    return g.c * y + g.s * z;
}

REAL_INLINE real lower(rotation g, real y, real z)
{
    return g.c * z - g.s * y;
}

REAL_INLINE void mark_lanes(int32_t *marks, real_mask lanes)
{
    real_mask marked;
    memcpy(&marked, marks, sizeof marked);
    marked |= lanes;
    memcpy(marks, &marked, sizeof marked);
}

/* The rotation that takes (u, v) to (length, 0). */
REAL_INLINE rotation rotation_for(real u, real v, int32_t *rescued)
{
    const real zero = {0}, one = zero + 1, squares = u * u + v * v;
    const real_mask small = squares < FLT_MIN;
    const real_mask large = squares > FLT_MAX;
    if (__builtin_expect(!any_lane(small | large), 1)) {
        const real length = real_sqrt(squares);
        return (rotation){u / length, v / length, length};
    }
    mark_lanes(rescued, small | large);
    const real scale = real_select(small, one * 0x1p100F, real_select(large, one * 0x1p-70F, one));
    const real back = real_select(small, one * 0x1p-100F, real_select(large, one * 0x1p70F, one));
    const real y = u * scale, z = v * scale, length = real_sqrt(y * y + z * z);

    /* Both may be zero in a regular matrix, if row c has the column's only entry. */
    const real_mask neither = length == 0;
    return (rotation){real_select(neither, one, y / length), real_select(neither, zero, z / length),
                      length * back};
}

static void gpsv_start(const art_band_block *block, gpsv_front *front)
{
    const float *a[ART_BANDS], *b[ART_BANDS];
    for (size_t band = 0; band < ART_BANDS; band++) {
        a[band] = art_band_row(block, band, 0);
        b[band] = art_band_row(block, band, 1);
    }
    for (size_t v = 0; v < vector_count(block); v++, front++) {
        const size_t k = first_lane(v, block->lanes);
        front->a0 = real_load(a[ART_D] + k);
        front->b0 = real_load(b[ART_DL] + k);
        front->a1 = real_load(a[ART_DU] + k);
        front->a2 = real_load(a[ART_DW] + k);
        front->a_rhs = real_load(rhs_row(block, 0) + k);
        front->b1 = real_load(b[ART_D] + k);
        front->b2 = real_load(b[ART_DU] + k);
        front->b3 = real_load(b[ART_DW] + k);
        front->b_rhs = real_load(rhs_row(block, 1) + k);
    }
}

/* Applies g and h. `c` and `c_rhs` are rows of the block, and this vector's lanes start at k. */
REAL_INLINE gpsv_factor gpsv_rotate(gpsv_front *front, rotation g, rotation h,
                                    const float *const *c, const float *c_rhs, size_t k)
{
    gpsv_factor out = {.r0 = h.length};

    const real a1 = upper(g, front->a1, front->b1), c1 = real_load(c[1] + k);
    front->a0 = lower(g, front->a1, front->b1);
    front->b0 = lower(h, a1, c1);
    out.r1 = upper(h, a1, c1);

    const real a2 = upper(g, front->a2, front->b2), c2 = real_load(c[2] + k);
    front->a1 = lower(g, front->a2, front->b2);
    front->b1 = lower(h, a2, c2);
    out.r2 = upper(h, a2, c2);

    const real a3 = g.s * front->b3, c3 = real_load(c[3] + k);
    front->a2 = g.c * front->b3;
    front->b2 = lower(h, a3, c3);
    out.r3 = upper(h, a3, c3);

    const real c4 = real_load(c[4] + k);
    front->b3 = h.c * c4;
    out.r4 = h.s * c4;

    const real a_rhs = upper(g, front->a_rhs, front->b_rhs), rhs = real_load(c_rhs + k);
    front->a_rhs = lower(g, front->a_rhs, front->b_rhs);
    front->b_rhs = lower(h, a_rhs, rhs);
    out.rhs = upper(h, a_rhs, rhs);
    return out;
}

REAL_INLINE void gpsv_columns(const art_band_block *whole, size_t begin, size_t end, size_t vectors,
                              gpsv_front *restrict front, gpsv_factor *restrict out)
{
    const art_band_block block = *whole; /* a copy stays in registers across the stores */
    const size_t distance = rows_ahead(&block, VALUES_AHEAD_DOWN);
    for (size_t p = begin; p < end; p++) {
        const float *c[ART_BANDS], *rhs = rhs_row(&block, p + 2);
        for (size_t band = 0; band < ART_BANDS; band++) c[band] = art_band_row(&block, band, p + 2);

        /* g is found a vector early, so that its root and quotients overlap other work. */
        rotation next = rotation_for(front->a0, front->b0, block.rescued);
        for (size_t v = 0; v < vectors; v++) {
            const size_t k = first_lane(v, block.lanes);
            if (v % VECTORS_PER_LINE == 0) prefetch_rows(&block, 2, p + 2, distance, k);
            const rotation g = next;
            const rotation h = rotation_for(g.length, real_load(c[ART_DS] + k), block.rescued + k);
            if (v + 1 < vectors)
                next = rotation_for(front[v + 1].a0, front[v + 1].b0,
                                    block.rescued + first_lane(v + 1, block.lanes));
            *out++ = gpsv_rotate(&front[v], g, h, c, rhs, k);
        }
    }
}

static void gpsv_eliminate(const art_band_block *block, size_t begin, size_t end, void *carried,
                           void *factors)
{
    const size_t vectors = vector_count(block), rotated = end < block->m ? end : end - 1;
    gpsv_front *front = carried;
    if (begin == 0) gpsv_start(block, front);
    if (vectors == 1) {
        /* Nothing hides the wait from column to column, so it must not go through memory. */
        gpsv_front only = *front;
        gpsv_columns(block, begin, rotated, 1, &only, factors);
        *front = only;
    } else {
        gpsv_columns(block, begin, rotated, vectors, front, factors);
    }
    if (end < block->m) return;
    gpsv_factor *last = (gpsv_factor *)factors + (rotated - begin) * vectors;
    for (size_t v = 0; v < vectors; v++)
        last[v] = (gpsv_factor){.r0 = front[v].a0, .rhs = front[v].a_rhs};
}

static void gpsv_store_row(const art_band_block *block, size_t i, const gpsv_known *known)
{
    for (size_t v = 0; v < vector_count(block); v++)
        real_store(block->x + i * block->stride + first_lane(v, block->lanes), known[v].x[i % 4]);
}

REAL_INLINE void gpsv_rows(const art_band_block *block, size_t begin, size_t end, size_t vectors,
                           gpsv_known *known, const gpsv_factor *factors)
{
    const size_t lanes = block->lanes, stride = block->stride;
    const size_t distance = rows_ahead(block, VALUES_AHEAD_UP);
    float unwanted[ART_BAND_MAX_LANES];
    const gpsv_factor *row = factors + (end - begin) * vectors;
    real newest = known->x[end % 4];
    for (size_t i = end; i-- > begin;) {
        const bool waits = begin > 0 && i < begin + 2;
        float *x = waits ? unwanted : block->x + i * stride;
        const float *next = waits || i < distance ? x : x - distance * stride;
        for (size_t v = vectors; v-- > 0;) {
            if (v % VECTORS_PER_LINE == 0) prefetch(next + v * LANES);
            real *below = known[v].x;
            row--;
            /* As in the elimination, a lone vector must not wait for memory from row to row. */
            const real nearest = vectors == 1 ? newest : below[(i + 1) % 4];
            const real rest = row->rhs - row->r1 * nearest - row->r2 * below[(i + 2) % 4] -
                              row->r3 * below[(i + 3) % 4] - row->r4 * below[i % 4];
            below[i % 4] = newest = rest / row->r0;
            real_store(x + first_lane(v, lanes), newest);
        }
    }
}

static void gpsv_substitute(const art_band_block *block, size_t begin, size_t end, void *known,
                            const void *factors)
{
    /* Elimination reads two rows ahead, so the first two of a piece wait for the piece above. */
    for (size_t i = end; i < end + 2 && i < block->m; i++) gpsv_store_row(block, i, known);
    if (vector_count(block) == 1)
        gpsv_rows(block, begin, end, 1, known, factors);
    else
        gpsv_rows(block, begin, end, vector_count(block), known, factors);
}

#endif
