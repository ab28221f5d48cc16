#include <math.h>

#include "cann_ops_blas.h"
#include "routines.h"

enum { LONG_ENOUGH_FOR_THREADS = 300007 };

typedef struct shape {
    int n, incx, incy;
} shape;

static void *vector(aclDataType type, int n, int increment)
{
    return array_of(type, (size_t)(n - 1) * (size_t)abs(increment) + 1);
}

static void real_case(aclblasHandle_t blas, shape s)
{
    float *x = vector(ACL_FLOAT, s.n, s.incx), *y = vector(ACL_FLOAT, s.n, s.incy);
    float *sums = array_of(ACL_FLOAT, 3);
    int *positions = array_of(ACL_INT32, 2);
    const float alpha = 0.75F, cosine = 0.6F, sine = 0.8F;
    const float rotation[] = {(float)pick(3) - 1, 0.5F, -0.25F, 1.5F, 2};
    OK(aclblasScopy(blas, s.n, x, s.incx, y, s.incy));
    OK(aclblasSscal(blas, s.n, &alpha, x, s.incx));
    OK(aclblasSaxpy(blas, s.n, &alpha, x, s.incx, y, s.incy));
    OK(aclblasSrot(blas, s.n, x, s.incx, y, s.incy, &cosine, &sine));
    OK(aclblasSrotm(blas, s.n, x, s.incx, y, s.incy, rotation));
    OK(aclblasSswap(blas, s.n, x, 1, y, 1));
    OK(aclblasSdot(blas, s.n, x, s.incx, y, s.incy, &sums[0]));
    OK(aclblasSasum(blas, s.n, x, abs(s.incx), &sums[1]));
    OK(aclblasSnrm2(blas, s.n, x, abs(s.incx), &sums[2]));
    OK(aclblasIsamax(blas, s.n, x, abs(s.incx), &positions[0]));
    OK(aclblasIsamin(blas, s.n, x, abs(s.incx), &positions[1]));
    end_case();

    double magnitudes = 0;
    for (int i = 0; i < s.n; i++) {
        const float magnitude = fabsf(x[i * abs(s.incx)]);
        magnitudes += magnitude;
        CHECK(magnitude <= fabsf(x[(positions[0] - 1) * abs(s.incx)]));
        CHECK(magnitude >= fabsf(x[(positions[1] - 1) * abs(s.incx)]));
    }
    CHECK(fabs(sums[1] - magnitudes) <= 1e-5 * magnitudes);
}

static void complex_case(aclblasHandle_t blas, shape s)
{
    void *x = vector(ACL_COMPLEX64, s.n, s.incx), *y = vector(ACL_COMPLEX64, s.n, s.incy);
    float *results = array_of(ACL_FLOAT, 5);
    const aclblasComplex alpha = {0.5F, -1.25F};
    OK(aclblasCcopy(blas, x, y, s.n, s.incx, s.incy));
    OK(aclblasCscal(blas, s.n, alpha, x, s.incx));
    OK(aclblasCsscal(blas, s.n, alpha.imag, y, s.incy));
    OK(aclblasCaxpy(blas, s.n, alpha, x, s.incx, y, s.incy));
    OK(aclblasCswap(blas, s.n, x, s.incx, y, s.incy));
    OK(aclblasCsrot(blas, s.n, x, 1, y, 1, 0.6F, 0.8F));
    OK(aclblasCdotu(blas, s.n, x, 1, y, 1, (uint8_t *)&results[0]));
    OK(aclblasCdotc(blas, s.n, x, 1, y, 1, (uint8_t *)&results[2]));
    OK(aclblasScnrm2(blas, s.n, x, 1, &results[4]));
    end_case();
}

static void narrow_case(aclblasHandle_t blas, shape s, aclDataType type)
{
    void *x = vector(type, s.n, s.incx), *y = vector(type, s.n, s.incy);
    const void *cosine = array_of(type, 1), *sine = array_of(type, 1);
    const float alpha = 0.125F;
    OK(aclblasScalex(blas, s.n, &alpha, ACL_FLOAT, x, type, abs(s.incx), ACL_FLOAT));
    OK(aclblasAxpyEx(blas, s.n, &alpha, ACL_FLOAT, x, type, s.incx, y, type, s.incy, ACL_FLOAT));
    OK(aclblasRotEx(blas, s.n, x, type, s.incx, y, type, s.incy, cosine, sine, type, ACL_FLOAT));
    OK(aclblasDotEx(blas, s.n, x, type, s.incx, y, type, s.incy, array_of(type, 1), type,
                    ACL_FLOAT));
    if (type == ACL_FLOAT16)
        OK(aclblasSnrm2Ex(blas, type, x, s.n, abs(s.incx), array_of(ACL_FLOAT, 1)));
    end_case();
}

void blas_cases(aclrtStream stream)
{
    static const int increments[] = {1, 1, 1, 1, -1, 2, -2, 3, 4, 17};
    aclblasHandle_t blas = NULL;
    OK(aclblasCreate(&blas));
    OK(aclblasSetStream(blas, stream));
    for (int n = 1; n <= 200; n++) {
        const shape s = n == 200  ? (shape){LONG_ENOUGH_FOR_THREADS, 1, 1}
                        : n <= 70 ? (shape){n, 1, 1}
                                  : (shape){ragged(3000), PICK(increments), PICK(increments)};
        real_case(blas, s);
        complex_case(blas, s);
        narrow_case(blas, s, n % 2 ? ACL_BF16 : ACL_FLOAT16);
    }
    OK(aclblasDestroy(blas));
}
