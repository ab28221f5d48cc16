/* LAPACK on the systems [first, end) of a batch, each of which is contiguous. */
#include <stddef.h>

void scipy_sgbsv_(const int *n, const int *kl, const int *ku, const int *nrhs, float *ab,
                  const int *ldab, int *ipiv, float *b, const int *ldb, int *info);
void scipy_sgtsv_(const int *n, const int *nrhs, float *dl, float *d, float *du, float *b,
                  const int *ldb, int *info);

void sgbsv_loop(int m, int first, int end, float *matrices, float *x, int *pivots)
{
    const int bands = 2, ldab = 3 * bands + 1, one = 1;
    int info;
    for (size_t k = first; k < (size_t)end; k++)
        scipy_sgbsv_(&m, &bands, &bands, &one, matrices + k * m * ldab, &ldab, pivots, x + k * m,
                     &m, &info);
}

/* A matrix is its three diagonals, one after the other, and has `columns` right-hand sides. */
void sgtsv_loop(int m, int first, int end, float *matrices, float *x, int columns)
{
    int info;
    for (size_t k = first; k < (size_t)end; k++) {
        float *dl = matrices + k * m * 3, *d = dl + m, *du = d + m;
        scipy_sgtsv_(&m, &columns, dl + 1, d, du, x + k * m * columns, &m, &info);
    }
}
