/* LAPACK on the systems [first, end) of a batch, each of which is contiguous. */
#include <string.h>

void scipy_sgbsv_(const int *n, const int *kl, const int *ku, const int *nrhs, float *ab,
                  const int *ldab, int *ipiv, float *b, const int *ldb, int *info);
void scipy_sgtsv_(const int *n, const int *nrhs, float *dl, float *d, float *du, float *b,
                  const int *ldb, int *info);
void scipy_sgttrf_(const int *n, float *dl, float *d, float *du, float *du2, int *ipiv, int *info);
void scipy_sgttrs_(const char *trans, const int *n, const int *nrhs, const float *dl,
                   const float *d, const float *du, const float *du2, const int *ipiv, float *b,
                   const int *ldb, int *info, size_t trans_length);

void sgbsv_loop(int m, int first, int end, float *matrices, float *x)
{
    const int bands = 2, ldab = 3 * bands + 1, one = 1;
    int pivots[m], info;
    for (size_t k = first; k < (size_t)end; k++)
        scipy_sgbsv_(&m, &bands, &bands, &one, matrices + k * m * ldab, &ldab, pivots, x + k * m,
                     &m, &info);
}

/* A matrix is its three diagonals, one after the other. */
void sgtsv_loop(int m, int first, int end, float *matrices, float *x)
{
    const int one = 1;
    int info;
    for (size_t k = first; k < (size_t)end; k++) {
        float *dl = matrices + k * m * 3, *d = dl + m, *du = d + m;
        scipy_sgtsv_(&m, &one, dl + 1, d, du, x + k * m, &m, &info);
    }
}

/* One matrix for all of them. This is faster than sgtsv, which walks across the columns. */
void sgttrs_loop(int m, int first, int end, const float *matrix, float *x)
{
    float dl[m], d[m], du[m], du2[m];
    int pivots[m], columns = end - first, info;
    memcpy(dl, matrix, sizeof dl);
    memcpy(d, matrix + m, sizeof d);
    memcpy(du, matrix + 2 * m, sizeof du);
    scipy_sgttrf_(&m, dl + 1, d, du, du2, pivots, &info);
    scipy_sgttrs_("N", &m, &columns, dl + 1, d, du, du2, pivots, x + (size_t)first * m, &m, &info,
                  1);
}
