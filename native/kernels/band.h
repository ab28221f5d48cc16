/* Solvers for banded systems. All read and write binary32. The tridiagonal ones compute in
 * binary64, since binary32 misses the vendor's own tolerances unless multiply and add are fused. */
#ifndef ART_KERNELS_BAND_H
#define ART_KERNELS_BAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "kernels/dispatch.h"

/* Band b is the diagonal A[i, i + b - ART_D]. */
enum { ART_DS, ART_DL, ART_D, ART_DU, ART_DW, ART_BANDS };

enum { ART_BAND_MAX_LANES = 272 };

/* `lanes` systems of m rows, solved side by side. Bands are indexed by matrix row, and only their
 * entries inside the matrix may be read. x holds the right-hand sides, then the result. */
typedef struct art_band_block {
    const float *band[ART_BANDS];
    float *x;
    size_t m, lanes;
    size_t stride;    /* between the rows of interleaved arrays, or between the columns of x */
    int32_t *rescued; /* gpsv sets a lane's entry where the vendor's arithmetic would fail */
} art_band_block;

extern const float art_band_zeros[ART_BAND_MAX_LANES];

/* A[i, i + band - ART_D] of every lane of an interleaved block; zeros outside the matrix. */
static inline const float *art_band_row(const art_band_block *block, size_t band, size_t i)
{
    const size_t column = i + band - ART_D;
    if (i >= block->m || column >= block->m) return art_band_zeros;
    return block->band[band] + i * block->stride;
}

/* Callers' arrays need not be aligned, even to a float. */
static inline float art_band_load(const float *from)
{
    float value;
    memcpy(&value, (const char *)from, sizeof value);
    return value;
}

static inline void art_band_store(float *to, double value)
{
    const float rounded = (float)value;
    memcpy((char *)to, &rounded, sizeof rounded);
}

/* A size in bytes. Lanes count in whole vectors. */
typedef struct art_band_size {
    size_t per_lane, shared;
} art_band_size;

/* An elimination from the top row down, and a substitution back up. Both work on the rows
 * [begin, end), so that a system whose factors do not fit in memory can be solved in pieces.
 * Buffers are aligned to 64 bytes. */
typedef struct art_band_solver {
    size_t vector_lanes; /* a block needs at least as many */
    bool interleaved;    /* or else the lanes are columns of x, and share one matrix */
    art_band_size front, factor_row, known;

    /* Writes one factor row for each row. `front` is all that one row hands to the next, and
     * needs no contents when begin is 0. */
    void (*eliminate)(const art_band_block *block, size_t begin, size_t end, void *front,
                      void *factors);

    /* Writes x, but nothing that eliminating the rows above `begin` reads. `known` is all that one
     * row hands to the next, and starts as zeros. */
    void (*substitute)(const art_band_block *block, size_t begin, size_t end, void *known,
                       const void *factors);
} art_band_solver;

/* Row i of lane k is at i * stride + k in every array. */
ART_DECLARE_VARIANTS(art_band_solver, art_gpsv); /* Givens QR */
ART_DECLARE_VARIANTS(art_band_solver, art_gtsv); /* no pivoting */

/* Solves any number of systems of one row, which the solvers above need not handle. */
void art_band_divide(const art_band_block *block);

/* One tridiagonal matrix for all lanes. Row i of lane k of x is at k * stride + i. */
extern const art_band_solver art_gtsv_columns, art_gtsv_columns_pivoting;

enum { ART_GTSV_CYCLIC_ROW_BYTES = 4 * sizeof(double) };

/* Solves one contiguous tridiagonal system by cyclic reduction, in m rows of `memory`. */
void art_gtsv_cyclic(const art_band_block *system, void *memory);

#endif
