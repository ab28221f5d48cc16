/* What the interleaved solvers share. Each is written once, for a `real` that is one number in its
 * *_scalar.c and a vector of LANES numbers in its *_simd.c, so both give the same bits. */
#ifndef ART_KERNELS_BAND_LANES_H
#define ART_KERNELS_BAND_LANES_H

#include "kernels/band.h"

enum { VECTORS_PER_LINE = 16 / LANES };
enum { VALUES_AHEAD_DOWN = 128, VALUES_AHEAD_UP = 512 };

REAL_INLINE const float *rhs_row(const art_band_block *block, size_t i)
{
    return i < block->m ? block->x + i * block->stride : art_band_zeros;
}

REAL_INLINE size_t vector_count(const art_band_block *block)
{
    return (block->lanes + LANES - 1) / LANES;
}

/* The last vector overlaps its neighbour rather than cross the end of the block. The lanes that
 * they share are solved twice, with the same result. */
REAL_INLINE size_t first_lane(size_t vector, size_t lanes)
{
    return vector * LANES < lanes - LANES ? vector * LANES : lanes - LANES;
}

/* Rows are too far apart for the processor to see the next one coming. This is how many of them to
 * look ahead, so that about `values` of each array are on their way. */
REAL_INLINE size_t rows_ahead(const art_band_block *block, size_t values)
{
    return (values + block->lanes - 1) / block->lanes;
}

/* Where a lane of row i is in every array, in bytes. After the last row come the first ones of the
 * next block. */
REAL_INLINE size_t offset_ahead(const art_band_block *block, size_t i, size_t lane)
{
    const size_t start =
        i < block->m ? i * block->stride : (i - block->m) * block->stride + block->lanes;
    return (start + lane) * sizeof(float);
}

/* What is asked for need not exist: hence the integers. */
REAL_INLINE void prefetch_twice(const float *array, size_t near, size_t far)
{
    prefetch((const void *)((uintptr_t)array + near));
    prefetch_outer((const void *)((uintptr_t)array + far));
}

/* Asks for a cache line of x and of the bands within `reach` of the diagonal, `distance` rows below
 * row i. The first-level cache can wait for too few lines to cover the latency of memory, so the
 * second is asked for them well before that. */
REAL_INLINE void prefetch_rows(const art_band_block *block, size_t reach, size_t i, size_t distance,
                               size_t lane)
{
    const size_t near = offset_ahead(block, i + distance, lane);
    const size_t far = offset_ahead(block, i + 4 * distance, lane);
    for (size_t band = ART_D - reach; band <= ART_D + reach; band++)
        prefetch_twice(block->band[band], near, far);
    prefetch_twice(block->x, near, far);
}

/* The art_band_solver whose types and functions start with `name`. */
#define INTERLEAVED_SOLVER(name)                       \
    {.vector_lanes = LANES,                            \
     .interleaved = true,                              \
     .front = {sizeof(name##_front) / LANES, 0},       \
     .factor_row = {sizeof(name##_factor) / LANES, 0}, \
     .known = {sizeof(name##_known) / LANES, 0},       \
     .eliminate = name##_eliminate,                    \
     .substitute = name##_substitute}

#endif
