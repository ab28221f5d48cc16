/* Copies and swaps, which move bits. */
#include "blas/vectors.h"

static void run_copy(const void *args, void *const *data)
{
    art_map_apply(args, data[1], data[0]);
}

/* A copy may move bytes that nothing wrote. The checker follows them unless the order reverses. */
static aclblasStatus_t queue_copy(aclblasHandle_t handle, aclblasStatus_t failure, art_shape shape,
                                  const void *x, void *y)
{
    const art_map map = {ART_MAP_COPY, shape, {0}};
    const bool reverses = (shape.incx < 0) != (shape.incy < 0);
    const art_span spans[] = {art_span_y(&shape, ART_WRITE, y),
                              art_span_x(&shape, reverses ? ART_READ : ART_READ | ART_COPIED, x)};
    return art_blas_queue(handle, failure, ART_WORK(run_copy, map, spans));
}

aclblasStatus_t aclblasScopy(aclblasHandle_t handle, int n, const float *x, int incx, float *y,
                             int incy)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_BLAS_NEED(n, >=, 0);
    if (n == 0) return BLAS_OK;
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    return queue_copy(handle, BLAS_FAILED, (art_shape){ART_FLOAT, n, incx, incy}, x, y);
}

static aclblasStatus_t copy_on_a2(art_element element, aclblasHandle_t handle, const void *x,
                                  void *y, int64_t n, int64_t incx, int64_t incy)
{
    art_vendor_has(ART_ON_A2);
    if (n <= 0) return BLAS_OK;
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    if (art_check_device_room(ART_BLAS_TEMPORARY)) return BLAS_NO_MEMORY;
    return queue_copy(handle, BLAS_INTERNAL, art_shape_despite_hardware(element, n, incx, incy), x,
                      y);
}

aclblasStatus_t aclblasScopy_legacy(aclblasHandle_t handle, uint8_t *x, uint8_t *y, int64_t n,
                                    int64_t incx, int64_t incy)
{
    ART_ENTER(BLAS_NO_MEMORY);
    return copy_on_a2(ART_FLOAT, handle, x, y, n, incx, incy);
}

aclblasStatus_t aclblasCcopy(aclblasHandle_t handle, aclblasComplex *x, aclblasComplex *y,
                             int64_t n, int64_t incx, int64_t incy)
{
    ART_ENTER(BLAS_NO_MEMORY);
    return copy_on_a2(ART_COMPLEX, handle, x, y, n, incx, incy);
}

aclblasStatus_t aclblasSswap(aclblasHandle_t handle, int n, float *x, int incx, float *y, int incy)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    if (n <= 0) return BLAS_OK;
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_BLAS_NEED(incx, ==, 1);
    ART_BLAS_NEED(incy, ==, 1);

    const art_map map = {ART_MAP_SWAP, {ART_FLOAT, n, incx, incy}, {0}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(art_run_map_xy, map, spans));
}

aclblasStatus_t aclblasCswap(aclblasHandle_t handle, int64_t n, aclblasComplex *x, int64_t incx,
                             aclblasComplex *y, int64_t incy)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n < 0) return BLAS_OK;
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);
    if (n > 0) ART_REQUIRE(y, BLAS_INVALID);

    const art_map map = {ART_MAP_SWAP, art_shape_despite_hardware(ART_COMPLEX, n, incx, incy), {0}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_span_y(&map.shape, ART_UPDATE, y)};
    return art_blas_run(handle, ART_BLAS_TEMPORARY, ART_WORK(art_run_map_xy, map, spans));
}
