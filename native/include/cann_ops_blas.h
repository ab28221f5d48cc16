/* aclblas: dense linear algebra on device memory.
 *
 * A vector is passed as its lowest address, whatever the sign of its increment; a negative
 * increment walks it from the far end. A routine is queued on the handle's stream unless it says
 * that it blocks. A scalar is read from the host during the call unless its routine says more. */
#ifndef ASCENDRT_CANN_OPS_BLAS_H
#define ASCENDRT_CANN_OPS_BLAS_H

#include "cann_ops_blas_common.h"

ASCENDRT_BEGIN_DECLS

typedef struct _aclblas_handle *aclblasHandle;
typedef struct _aclblas_handle *aclblasHandle_t;
typedef void (*aclblasLogCallback)(const char *);

/* `*handle` must be NULL on entry. A handle takes 32 MiB of device memory as its workspace. */
aclblasStatus_t aclblasCreate(ASCENDRT_OUT aclblasHandle_t *handle);

/* Waits for the handle's stream, so that stream must outlive the handle. */
aclblasStatus_t aclblasDestroy(aclblasHandle_t handle);

/* Waits for the old stream, and goes back to the handle's own workspace. */
aclblasStatus_t aclblasSetStream(aclblasHandle_t handle, aclrtStream stream);
aclblasStatus_t aclblasGetStream(aclblasHandle_t handle, ASCENDRT_OUT aclrtStream *stream);

/* Waits for the stream. Does nothing if a caller's workspace at least as large is in use. */
aclblasStatus_t aclblasSetWorkspace(aclblasHandle_t handle, ASCENDRT_DEVICE void *workspace,
                                    size_t workspaceSize);

aclblasStatus_t aclblasGetVersion(aclblasHandle_t handle, ASCENDRT_OUT int *version);

/* Like the vendor's library, this one logs nothing and never calls the callback. */
aclblasStatus_t aclblasLoggerConfigure(int logIsOn, int logToStdOut, int logToStdErr,
                                       const char *logFile);
aclblasStatus_t aclblasSetLoggerCallback(aclblasLogCallback userCallback);
aclblasStatus_t aclblasGetLoggerCallback(ASCENDRT_OUT aclblasLogCallback *userCallback);

/* x = alpha * x. Cscal and Csscal block. Scalex also takes alpha from the device. */
aclblasStatus_t aclblasSscal(aclblasHandle_t handle, int n,
                             ASCENDRT_SCALAR(ACL_FLOAT) const float *alpha,
                             ASCENDRT_DEVICE float *x, int incx);
aclblasStatus_t aclblasScalex(aclblasHandle_t handle, int n,
                              ASCENDRT_SCALAR(alphaType) const void *alpha, aclDataType alphaType,
                              ASCENDRT_DEVICE void *x, aclDataType xType, int incx,
                              aclDataType executionType);
aclblasStatus_t aclblasCscal(aclblasHandle_t handle, int64_t n, aclblasComplex alpha,
                             ASCENDRT_DEVICE aclblasComplex *x, int64_t incx);
aclblasStatus_t aclblasCsscal(aclblasHandle_t handle, int64_t n, float alpha,
                              ASCENDRT_DEVICE aclblasComplex *x, int64_t incx);

/* y = alpha * x + y. Caxpy blocks. AxpyEx also takes alpha from the device. */
aclblasStatus_t aclblasSaxpy(aclblasHandle_t handle, int n,
                             ASCENDRT_SCALAR(ACL_FLOAT) const float *alpha,
                             ASCENDRT_DEVICE float *x, int incx, ASCENDRT_DEVICE float *y,
                             int incy);
aclblasStatus_t aclblasAxpyEx(aclblasHandle_t handle, int n,
                              ASCENDRT_SCALAR(alphaType) const void *alpha, aclDataType alphaType,
                              ASCENDRT_DEVICE const void *x, aclDataType xType, int incx,
                              ASCENDRT_DEVICE void *y, aclDataType yType, int incy,
                              aclDataType executionType);
aclblasStatus_t aclblasCaxpy(aclblasHandle_t handle, int64_t n, aclblasComplex alpha,
                             ASCENDRT_DEVICE aclblasComplex *x, int64_t incx,
                             ASCENDRT_DEVICE aclblasComplex *y, int64_t incy);

/* y = x. Scopy_legacy copies n floats. It and Ccopy take a NULL handle for the default stream. */
aclblasStatus_t aclblasScopy(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const float *x,
                             int incx, ASCENDRT_DEVICE float *y, int incy);
aclblasStatus_t aclblasScopy_legacy(aclblasHandle_t handle, ASCENDRT_DEVICE uint8_t *x,
                                    ASCENDRT_DEVICE uint8_t *y, int64_t n, int64_t incx,
                                    int64_t incy);
aclblasStatus_t aclblasCcopy(aclblasHandle_t handle, ASCENDRT_DEVICE aclblasComplex *x,
                             ASCENDRT_DEVICE aclblasComplex *y, int64_t n, int64_t incx,
                             int64_t incy);

/* Exchanges x and y. Sswap needs increments of 1. Cswap blocks. */
aclblasStatus_t aclblasSswap(aclblasHandle_t handle, int n, ASCENDRT_DEVICE float *x, int incx,
                             ASCENDRT_DEVICE float *y, int incy);
aclblasStatus_t aclblasCswap(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE aclblasComplex *x,
                             int64_t incx, ASCENDRT_DEVICE aclblasComplex *y, int64_t incy);

/* The sum of x * y. Cdotu and Cdotc, which conjugates x, need increments of 1. */
aclblasStatus_t aclblasSdot(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE const float *x,
                            int64_t incx, ASCENDRT_DEVICE const float *y, int64_t incy,
                            ASCENDRT_DEVICE float *result);
aclblasStatus_t aclblasDotEx(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const void *x,
                             aclDataType xType, int incx, ASCENDRT_DEVICE const void *y,
                             aclDataType yType, int incy, ASCENDRT_DEVICE void *result,
                             aclDataType resultType, aclDataType executionType);
aclblasStatus_t aclblasCdotu(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE uint8_t *x,
                             int64_t incx, ASCENDRT_DEVICE uint8_t *y, int64_t incy,
                             ASCENDRT_DEVICE uint8_t *result);
aclblasStatus_t aclblasCdotc(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE uint8_t *x,
                             int64_t incx, ASCENDRT_DEVICE uint8_t *y, int64_t incy,
                             ASCENDRT_DEVICE uint8_t *result);

/* The sum of magnitudes, and the Euclidean norm. The result is one float. Scnrm2 blocks, and as
 * on hardware it ignores incx. */
aclblasStatus_t aclblasSasum(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const float *x,
                             int incx, ASCENDRT_DEVICE float *result);
aclblasStatus_t aclblasSnrm2(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const float *x,
                             int incx, ASCENDRT_DEVICE float *result);
aclblasStatus_t aclblasSnrm2Ex(aclblasHandle_t handle, aclDataType xtype,
                               ASCENDRT_DEVICE const void *x, int64_t n, int64_t incx,
                               ASCENDRT_DEVICE void *result);
aclblasStatus_t aclblasScnrm2(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE aclblasComplex *x,
                              int64_t incx, ASCENDRT_DEVICE float *result);

/* The position, from 1, of the first largest or smallest magnitude; NaNs are passed over.
 * Iamax also reads floats and writes an int32_t, and it blocks. */
aclblasStatus_t aclblasIsamax(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const float *x,
                              int incx, ASCENDRT_DEVICE int *result);
aclblasStatus_t aclblasIsamin(aclblasHandle_t handle, int n, ASCENDRT_DEVICE const float *x,
                              int incx, ASCENDRT_DEVICE int *result);
aclblasStatus_t aclblasIamax(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE uint8_t *x,
                             int64_t incx, ASCENDRT_DEVICE uint8_t *result);

/* (x, y) = (c * x + s * y, c * y - s * x). c and s may each be on the device: Srot reads them in
 * stream order, RotEx during the call. Csrot blocks, and as on hardware it ignores the increments
 * and rotates n floats, which is only n / 2 complex numbers. */
aclblasStatus_t aclblasSrot(aclblasHandle_t handle, int n, ASCENDRT_DEVICE float *x, int incx,
                            ASCENDRT_DEVICE float *y, int incy,
                            ASCENDRT_SCALAR(ACL_FLOAT) const float *c,
                            ASCENDRT_SCALAR(ACL_FLOAT) const float *s);
aclblasStatus_t aclblasRotEx(aclblasHandle_t handle, int n, ASCENDRT_DEVICE void *x,
                             aclDataType xType, int incx, ASCENDRT_DEVICE void *y,
                             aclDataType yType, int incy, ASCENDRT_SCALAR(csType) const void *c,
                             ASCENDRT_SCALAR(csType) const void *s, aclDataType csType,
                             aclDataType executionType);
aclblasStatus_t aclblasCsrot(aclblasHandle_t handle, int64_t n, ASCENDRT_DEVICE aclblasComplex *x,
                             int64_t incx, ASCENDRT_DEVICE aclblasComplex *y, int64_t incy, float c,
                             float s);

/* A modified rotation. `param` is five floats on the host: flag, h11, h21, h12, h22. */
aclblasStatus_t aclblasSrotm(aclblasHandle_t handle, int n, ASCENDRT_DEVICE float *x, int incx,
                             ASCENDRT_DEVICE float *y, int incy,
                             ASCENDRT_READS(20) const float *param);

/* Construct the rotations above. The arguments are all on the host, and final on return, or all
 * on the device, and the work is queued. */
aclblasStatus_t aclblasSrotg(aclblasHandle_t handle, ASCENDRT_WRITES(4) float *a,
                             ASCENDRT_WRITES(4) float *b, ASCENDRT_WRITES(4) float *c,
                             ASCENDRT_WRITES(4) float *s);
aclblasStatus_t aclblasSrotmg(aclblasHandle_t handle, ASCENDRT_WRITES(4) float *d1,
                              ASCENDRT_WRITES(4) float *d2, ASCENDRT_WRITES(4) float *x1,
                              ASCENDRT_READS(4) const float *y1, ASCENDRT_WRITES(20) float *param);

#if defined(__cplusplus) || defined(ASCENDRT_DEFINES_CSCAL_BY_POINTER)
/* Private: the symbol behind the overload below. */
aclblasStatus_t ascendrt_cscal_by_pointer(aclblasHandle_t handle, int n,
                                          const aclblasComplex *alpha, aclblasComplex *x, int incx);
#endif

ASCENDRT_END_DECLS

#ifdef __cplusplus
/* The later form of aclblasCscal. It is queued, does nothing for incx <= 0 or alpha = 1, and
 * stores zeros for alpha = 0. Always inlined, so that a report names the caller's line. */
extern "C++" inline __attribute__((always_inline, artificial)) aclblasStatus_t aclblasCscal(
    aclblasHandle_t handle, int n, const aclblasComplex *alpha, aclblasComplex *x, int incx)
{
    return ascendrt_cscal_by_pointer(handle, n, alpha, x, incx);
}
#endif

#endif
