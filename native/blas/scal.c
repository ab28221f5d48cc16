/* x = alpha * x */
#define ASCENDRT_DEFINES_CSCAL_BY_POINTER

#include "blas/vectors.h"
#include "kernels/formats.h"

aclblasStatus_t aclblasSscal(aclblasHandle_t handle, int n, const float *alpha, float *x, int incx)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    if (n <= 0) return BLAS_OK;
    ART_REQUIRE(alpha, BLAS_INVALID);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(x, BLAS_INVALID);
    art_note_a2_ignores(n, incx);
    if (incx <= 0) return BLAS_OK;

    art_map map = {ART_MAP_SCAL, {ART_FLOAT, n, incx, 0}, {0}};
    ART_TRY(art_blas_read_host("alpha", alpha, map.k, sizeof *alpha));
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x)};
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(art_run_map_x, map, spans));
}

static void run_scalex(const void *args, void *const *data)
{
    art_map map = *(const art_map *)args;
    if (data[1]) memcpy(map.k, data[1], sizeof(float));
    art_map_apply(&map, data[0], NULL);
}

aclblasStatus_t aclblasScalex(aclblasHandle_t handle, int n, const void *alpha,
                              aclDataType alphaType, void *x, aclDataType xType, int incx,
                              aclDataType executionType)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_BLAS_NEED(n, >=, 0);
    if (n == 0) return BLAS_OK;
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_REQUIRE(alpha, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_BLAS_NEED_TYPE(alphaType, ACL_FLOAT);
    ART_BLAS_NEED_TYPE(executionType, ACL_FLOAT);
    art_element element;
    ART_TRY(art_blas_element_of("xType", xType, &element));
    if (incx <= 0) return BLAS_OK;

    art_map map = {ART_MAP_SCAL, {element, n, incx, 0}, {0}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x),
                              art_blas_read_or_span("alpha", alpha, map.k)};
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(run_scalex, map, spans));
}

aclblasStatus_t aclblasCsscal(aclblasHandle_t handle, int64_t n, float alpha, aclblasComplex *x,
                              int64_t incx)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n < 0) return BLAS_OK;
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);

    const art_map map = {
        ART_MAP_SCAL, art_shape_despite_hardware(ART_COMPLEX, n, incx, incx), {alpha}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x)};
    return art_blas_run(handle, ART_BLAS_TEMPORARY, ART_WORK(art_run_map_x, map, spans));
}

/* The vendor shares the elements out among 40 cores in groups of 4. What that does at the end of
 * the vector has not been confirmed on a device, so only a user who chose the chip is told. */
static void note_cscal_count(int64_t n, const aclblasComplex *x)
{
    if (n > INT32_MAX) {
        art_hardware_differs("n=%" PRId64 ", but the vendor's library reads only its low 32 bits",
                             n);
        return;
    }
    if (!art_blas_user_chose_a2()) return;
    const int64_t share = n / 40;
    if (share && share % 4 == 0 && n % 40 >= share) {
        art_hardware_differs("n=%" PRId64 ", for which the vendor's library probably scales only "
                             "the first %" PRId64 " elements",
                             n, 40 * share);
    } else if (n % 4 && art_bytes_from(x) > (size_t)n * sizeof *x) {
        art_hardware_differs("n=%" PRId64 " is not a multiple of 4, so the vendor's library "
                             "probably also scales what follows x in its allocation",
                             n);
    }
}

aclblasStatus_t aclblasCscal(aclblasHandle_t handle, int64_t n, aclblasComplex alpha,
                             aclblasComplex *x, int64_t incx)
{
    enum { TEMPORARY_BYTES = 12 + 49152 };
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n <= 0) return BLAS_OK;
    if (incx == 0) {
        art_hardware_differs("incx=0 scales nothing here, but the vendor's library ignores "
                             "increments and takes n adjacent elements");
        return BLAS_OK;
    }
    ART_REQUIRE(x, BLAS_INVALID);
    note_cscal_count(n, x);

    const art_map map = {ART_MAP_CSCAL,
                         art_shape_despite_hardware(ART_COMPLEX, n, incx, incx),
                         {alpha.real, alpha.imag}};
    const art_span spans[] = {art_span_x(&map.shape, ART_UPDATE, x)};
    return art_blas_run(handle, TEMPORARY_BYTES, ART_WORK(art_run_map_x, map, spans));
}

/* By its bits, because the caller's floating-point mode may take subnormals for zero. */
static bool is_zero(float value)
{
    return art_float_bits(value) << 1 == 0;
}

aclblasStatus_t ascendrt_cscal_by_pointer(aclblasHandle_t handle, int n,
                                          const aclblasComplex *alpha, aclblasComplex *x, int incx)
{
    /* ART_ENTER, under the name that the user wrote. */
    __attribute__((cleanup(art_call_end))) art_call call;
    art_call_begin(&call, "aclblasCscal", __builtin_return_address(0), BLAS_NO_MEMORY);
    if (call.status) return call.status;
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n <= 0 || incx <= 0) return BLAS_OK;
    ART_REQUIRE(alpha, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    art_map map = {ART_MAP_CSCAL, {ART_COMPLEX, n, incx, 0}, {0}};
    ART_TRY(art_blas_read_host("alpha", alpha, map.k, sizeof *alpha));
    if (map.k[0] == 1 && is_zero(map.k[1])) return BLAS_OK;
    if (is_zero(map.k[0]) && is_zero(map.k[1])) map.op = ART_MAP_ZERO;

    const unsigned access = map.op == ART_MAP_ZERO ? ART_WRITE : ART_UPDATE;
    const art_span spans[] = {art_span_x(&map.shape, access, x)};
    if (spans[0].extent == SIZE_MAX || spans[0].extent - 1 > UINTPTR_MAX - (uintptr_t)x)
        return art_fail(BLAS_INVALID, "x=%p with n=%d and incx=%d ends beyond the address space",
                        (void *)x, n, incx);
    return art_blas_queue(handle, BLAS_FAILED, ART_WORK(art_run_map_x, map, spans));
}
