/* One tridiagonal system by cyclic reduction.
 *
 * Level `step` has the rows step - 1, 2 * step - 1, and so on. It removes the first of each pair
 * by folding it into its two neighbours, which are the next level's rows. The order matters:
 * callers can tell it from plain elimination by which zeros on the diagonal give Inf or NaN. */
#include "kernels/band.h"

/* A removed row has been divided by d, and its rhs ends up as its unknown. */
typedef struct row {
    double dl, d, du, rhs;
} row;

_Static_assert(sizeof(row) == ART_GTSV_CYCLIC_ROW_BYTES, "callers provide the rows");

static row remove_row(row *removed)
{
    const double inverse = 1 / removed->d;
    *removed = (row){removed->dl * inverse, 1, removed->du * inverse, removed->rhs * inverse};
    return *removed;
}

static void reduce(row *rows, size_t m, size_t step)
{
    row above = remove_row(&rows[step - 1]);
    for (size_t i = 2 * step - 1; i < m; i += 2 * step) {
        const row below = i + step < m ? remove_row(&rows[i + step]) : (row){0, 1, 0, 0};
        const row kept = rows[i];
        rows[i] = (row){-kept.dl * above.dl, kept.d - kept.dl * above.du - kept.du * below.dl,
                        -kept.du * below.du, kept.rhs - kept.dl * above.rhs - kept.du * below.rhs};
        above = below;
    }
}

static void recover(row *rows, size_t m, size_t step, float *x)
{
    double above = 0;
    for (size_t i = step - 1; i < m; i += 2 * step) {
        const double below = i + step < m ? rows[i + step].rhs : 0;
        rows[i].rhs = rows[i].rhs - rows[i].dl * above - rows[i].du * below;
        art_band_store(x + i, rows[i].rhs);
        above = below;
    }
}

void art_gtsv_cyclic(const art_band_block *system, void *memory)
{
    const float *dl = system->band[ART_DL], *d = system->band[ART_D], *du = system->band[ART_DU];
    const size_t m = system->m;
    row *rows = memory;
    for (size_t i = 0; i < m; i++)
        rows[i] = (row){i > 0 ? art_band_load(dl + i) : 0, art_band_load(d + i),
                        i + 1 < m ? art_band_load(du + i) : 0, art_band_load(system->x + i)};
    size_t step = 1;
    for (; step <= m; step *= 2) reduce(rows, m, step);
    while (step /= 2) recover(rows, m, step, system->x);
}
