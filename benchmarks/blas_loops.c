/* Each level-1 routine in a loop, through ascendrt (wait included) and through OpenBLAS. */
#include <cblas.h>

#include "cann_ops_blas.h"

typedef struct job {
    aclblasHandle_t handle;
    void *x, *y, *result;
    int n, increment, calls;
} job;

/* Of modulus 1, so that repeating a call neither overflows nor reaches subnormals. */
static const float minus_one = -1, cosine = 0.6F, sine = 0.8F;
static const aclblasComplex turn = {0.6F, 0.8F};

#define LOOPS(name, blocks, ours, theirs)                          \
    int ours_##name(const job *j)                                  \
    {                                                              \
        int status = 0;                                            \
        for (int i = 0; i < j->calls; i++) {                       \
            status |= (int)(ours);                                 \
            if (!(blocks)) status |= aclrtSynchronizeStream(NULL); \
        }                                                          \
        return status;                                             \
    }                                                              \
    int openblas_##name(const job *j)                              \
    {                                                              \
        for (int i = 0; i < j->calls; i++) theirs;                 \
        return 0;                                                  \
    }

#define X j->x, j->increment
#define Y j->y, j->increment
#define RESULT(type) *(type *)j->result

LOOPS(cscal, 1, aclblasCscal(j->handle, j->n, turn, X), scipy_cblas_cscal(j->n, &turn, X))
LOOPS(scal, 0, aclblasSscal(j->handle, j->n, &minus_one, X), scipy_cblas_sscal(j->n, minus_one, X))
LOOPS(axpy, 0, aclblasSaxpy(j->handle, j->n, &sine, X, Y), scipy_cblas_saxpy(j->n, sine, X, Y))
LOOPS(copy, 0, aclblasScopy(j->handle, j->n, X, Y), scipy_cblas_scopy(j->n, X, Y))
LOOPS(swap, 0, aclblasSswap(j->handle, j->n, X, Y), scipy_cblas_sswap(j->n, X, Y))
LOOPS(rot, 0, aclblasSrot(j->handle, j->n, X, Y, &cosine, &sine),
      scipy_cblas_srot(j->n, X, Y, cosine, sine))
LOOPS(dot, 0, aclblasSdot(j->handle, j->n, X, Y, j->result),
      RESULT(float) = scipy_cblas_sdot(j->n, X, Y))
LOOPS(asum, 0, aclblasSasum(j->handle, j->n, X, j->result),
      RESULT(float) = scipy_cblas_sasum(j->n, X))
LOOPS(nrm2, 0, aclblasSnrm2(j->handle, j->n, X, j->result),
      RESULT(float) = scipy_cblas_snrm2(j->n, X))
LOOPS(iamax, 0, aclblasIsamax(j->handle, j->n, X, j->result),
      RESULT(int) = (int)scipy_cblas_isamax(j->n, X) + 1)
