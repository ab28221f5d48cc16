// Both forms of aclblasCscal as C++ chooses between them, for a test to call through ctypes.
#include "cann_ops_blas.h"

extern "C" int by_pointer(aclblasHandle_t handle, int n, const aclblasComplex *alpha,
                          aclblasComplex *x, int incx)
{
    return aclblasCscal(handle, n, alpha, x, incx); // the call site
}

extern "C" int by_value(aclblasHandle_t handle, int n, aclblasComplex *x)
{
    return aclblasCscal(handle, n, {2, 3}, x, -1);
}
