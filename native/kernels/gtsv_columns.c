/* One tridiagonal matrix with many right-hand sides, with or without partial pivoting.
 *
 * Every block factors the matrix again. That is a chain of divisions, which runs beside the work on
 * the block's few columns at little cost. */
#include <math.h>

#include "kernels/band.h"

/* Three entries of a row, from the column being eliminated on. */
typedef struct row {
    double lead, next, last;
} row;

/* The row that has not been a pivot row yet, or else a finished one. */
typedef struct equation {
    row row;
    double rhs[];
} equation;

typedef struct known {
    double next, last;
} known;

static size_t equation_bytes(const art_band_block *block)
{
    return sizeof(equation) + block->lanes * sizeof(double);
}

static void start(const art_band_block *block, equation *front)
{
    front->row = (row){art_band_load(block->band[ART_D]), art_band_load(block->band[ART_DU]), 0};
    for (size_t k = 0; k < block->lanes; k++)
        front->rhs[k] = art_band_load(block->x + k * block->stride);
}

static inline void eliminate_column(const art_band_block *block, size_t i, bool pivoting,
                                    equation *restrict front, equation *restrict out)
{
    const row below = {art_band_load(block->band[ART_DL] + i + 1),
                       art_band_load(block->band[ART_D] + i + 1),
                       i + 2 < block->m ? art_band_load(block->band[ART_DU] + i + 1) : 0};
    const bool swap = pivoting && !(fabs(front->row.lead) >= fabs(below.lead));
    const row pivot = swap ? below : front->row, other = swap ? front->row : below;
    const double multiple = other.lead / pivot.lead;
    front->row = (row){other.next - multiple * pivot.next, other.last - multiple * pivot.last, 0};
    out->row = pivot;
    for (size_t k = 0; k < block->lanes; k++) {
        const double y = front->rhs[k], z = art_band_load(block->x + k * block->stride + i + 1);
        out->rhs[k] = swap ? z : y;
        front->rhs[k] = swap ? y - multiple * z : z - multiple * y;
    }
}

static inline void eliminate(const art_band_block *block, size_t begin, size_t end, bool pivoting,
                             equation *front, char *factors)
{
    if (begin == 0) start(block, front);
    for (size_t i = begin; i < end && i < block->m - 1; i++, factors += equation_bytes(block))
        eliminate_column(block, i, pivoting, front, (equation *)factors);
    if (end == block->m) memcpy(factors, front, equation_bytes(block));
}

static void eliminate_in_order(const art_band_block *block, size_t begin, size_t end, void *front,
                               void *factors)
{
    eliminate(block, begin, end, false, front, factors);
}

static void eliminate_pivoting(const art_band_block *block, size_t begin, size_t end, void *front,
                               void *factors)
{
    eliminate(block, begin, end, true, front, factors);
}

static void substitute(const art_band_block *block, size_t begin, size_t end, void *carried,
                       const void *factors)
{
    const size_t lanes = block->lanes, stride = block->stride, bytes = equation_bytes(block);
    const size_t m = block->m;
    float *x = block->x;
    known *below = carried;
    for (size_t i = end; i-- > begin;) {
        const equation *finished = (const equation *)((const char *)factors + (i - begin) * bytes);
        const row r = finished->row;
        const double inverse = 1 / r.lead;
        for (size_t k = 0; k < lanes; k++) {
            const known old = below[k];
            /* Elimination reads one row ahead, so the stores run one row behind. */
            if (i + 1 < m) art_band_store(x + k * stride + i + 1, old.next);
            below[k].next = (finished->rhs[k] - r.last * old.last - r.next * old.next) * inverse;
            below[k].last = old.next;
        }
    }
    if (begin == 0)
        for (size_t k = 0; k < lanes; k++) art_band_store(x + k * stride, below[k].next);
}

#define COLUMN_SOLVER(elimination)                     \
    {.vector_lanes = 1,                                \
     .front = {sizeof(double), sizeof(equation)},      \
     .factor_row = {sizeof(double), sizeof(equation)}, \
     .known = {sizeof(known), 0},                      \
     .eliminate = (elimination),                       \
     .substitute = substitute}

const art_band_solver art_gtsv_columns = COLUMN_SOLVER(eliminate_in_order);
const art_band_solver art_gtsv_columns_pivoting = COLUMN_SOLVER(eliminate_pivoting);
