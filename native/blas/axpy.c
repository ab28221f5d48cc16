/* y = alpha * x + y */
#include <string.h>

#include "blas/vectors.h"

aclblasStatus_t aclblasSaxpy(aclblasHandle_t handle, int n, const float *alpha, float *x, int incx,
                             float *y, int incy)
{
    ART_ENTER(BLAS_INTERNAL);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n <= 0) return BLAS_OK;
    ART_REQUIRE(alpha, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    if (n > 1 && (incx < 0) != (incy < 0))
        art_hardware_differs("incx=%d and incy=%d run in opposite directions here, but the "
                             "vendor's library drops the signs",
                             incx, incy);

    art_map map = {ART_MAP_AXPY, {ART_FLOAT, n, incx, incy}, {0}};
    ART_TRY(art_blas_read_host("alpha", alpha, map.k, sizeof *alpha));
    const art_span spans[] = {art_span_x(&map.shape, ART_READ, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_queue(handle, BLAS_INTERNAL, ART_WORK(art_run_map_xy, map, spans));
}

static void run_axpy_ex(const void *args, void *const *data)
{
    art_map map = *(const art_map *)args;
    if (data[2]) memcpy(map.k, data[2], sizeof(float));
    art_map_apply(&map, data[0], data[1]);
}

aclblasStatus_t aclblasAxpyEx(aclblasHandle_t handle, int n, const void *alpha,
                              aclDataType alphaType, const void *x, aclDataType xType, int incx,
                              void *y, aclDataType yType, int incy, aclDataType executionType)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    if (n == 0) return BLAS_OK;
    ART_BLAS_NEED_TYPE(alphaType, ACL_FLOAT);
    ART_BLAS_NEED_TYPE(executionType, ACL_FLOAT);
    art_element element;
    ART_TRY(art_blas_element_of("xType", xType, &element));
    ART_BLAS_NEED_TYPE(yType, xType);
    ART_REQUIRE(alpha, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);

    art_map map = {ART_MAP_AXPY, {element, n, incx, incy}, {0}};
    const art_span spans[] = {art_span_x(&map.shape, ART_READ, x),
                              art_span_y(&map.shape, ART_UPDATE, y),
                              art_blas_read_or_span("alpha", alpha, map.k)};
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(run_axpy_ex, map, spans));
}

aclblasStatus_t aclblasCaxpy(aclblasHandle_t handle, int64_t n, aclblasComplex alpha,
                             aclblasComplex *x, int64_t incx, aclblasComplex *y, int64_t incy)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);
    if (n > 0) ART_REQUIRE(y, BLAS_INVALID);

    const art_map map = {ART_MAP_CAXPY,
                         art_shape_despite_hardware(ART_COMPLEX, n, incx, incy),
                         {alpha.real, alpha.imag}};
    const art_span spans[] = {art_span_x(&map.shape, ART_READ, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_run(handle, ART_BLAS_TEMPORARY, ART_WORK(art_run_map_xy, map, spans));
}
