/* Dot products, norms, and the positions of extremes. */
#include <float.h>
#include <math.h>

#include "blas/vectors.h"
#include "kernels/formats.h"
#include "runtime/soc.h"

/* The task's spans are in this order, with those that it does not need left unused. */
enum { X, Y, RESULT, WORKSPACE };

typedef struct reduction {
    art_reduce_op op;
    art_shape shape;
    size_t result_size;
    size_t workspace; /* the bytes that the vendor's routine needs */
} reduction;

/* How many cores the vendor's routine would use. */
static size_t cores_for(int64_t n)
{
    return art_min((size_t)n, art_active_soc()->vector_cores);
}

static aclblasStatus_t queue_reduction(aclblasHandle_t handle, aclblasStatus_t failure,
                                       art_task_fn *run, reduction job, const void *x,
                                       const void *y, void *result)
{
    const art_span spans[] = {
        [X] = art_span_x(&job.shape, ART_READ, x),
        [Y] = y ? art_span_y(&job.shape, ART_READ, y) : (art_span){.name = "y"},
        [RESULT] = art_span_bytes("result", ART_WRITE, result, job.result_size),
        [WORKSPACE] = art_blas_workspace_span(handle, job.workspace),
    };
    return art_blas_queue(handle, failure, ART_WORK(run, job, spans));
}

/* The same for a routine that blocks. */
static aclblasStatus_t run_reduction(aclblasHandle_t handle, art_task_fn *run, reduction job,
                                     const void *x, void *result)
{
    const art_span spans[] = {
        [X] = art_span_x(&job.shape, ART_READ, x),
        [Y] = {.name = "y"},
        [RESULT] = art_span_bytes("result", ART_WRITE, result, job.result_size),
    };
    return art_blas_run(handle, ART_BLAS_TEMPORARY, ART_WORK(run, job, spans));
}

/* A quick return. Unlike a computed result, this one may be on the host, and is written at once. */
static aclblasStatus_t return_zero(void *result, size_t size, aclblasStatus_t failure)
{
    ART_REQUIRE(result, failure);
    return art_blas_clear("result", result, size) ? failure : BLAS_OK;
}

/* Ties round away from zero, because a set lowest bit makes them ties no longer. */
static uint16_t narrow_ties_away(art_element element, float value)
{
    if (isfinite(value)) value = art_float_from_bits(art_float_bits(value) | 1);
    return element == ART_HALF ? art_narrow_f16(value) : art_narrow_bf16(value);
}

static void run_sum(const void *args, void *const *data)
{
    const reduction *job = args;
    const art_reduced sum = art_sum(job->op, &job->shape, data[X], data[Y]);
    const float parts[] = {(float)sum.real, (float)sum.imag};
    if (job->result_size == sizeof(uint16_t)) {
        const uint16_t code = narrow_ties_away(job->shape.element, parts[0]);
        memcpy(data[RESULT], &code, sizeof code);
    } else {
        memcpy(data[RESULT], parts, job->result_size);
    }
}

aclblasStatus_t aclblasSdot(aclblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                            const float *y, int64_t incy, float *result)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    if (n <= 0) return result ? return_zero(result, sizeof *result, BLAS_FAILED) : BLAS_OK;
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_REQUIRE(result, BLAS_INVALID);
    const size_t workspace = 4 * cores_for(n);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));
    if ((incx != 1 || incy != 1) && art_blas_user_chose_a2())
        art_hardware_differs("incx=%" PRId64 " and incy=%" PRId64
                             " work here and on the Ascend 950, "
                             "but on Atlas A2 and A3 the vendor's library needs increments of 1",
                             incx, incy);

    const reduction job = {ART_REDUCE_DOT, {ART_FLOAT, n, incx, incy}, sizeof *result, workspace};
    return queue_reduction(handle, BLAS_FAILED, run_sum, job, x, y, result);
}

aclblasStatus_t aclblasDotEx(aclblasHandle_t handle, int n, const void *x, aclDataType xType,
                             int incx, const void *y, aclDataType yType, int incy, void *result,
                             aclDataType resultType, aclDataType executionType)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    const size_t result_size = resultType == ACL_FLOAT16 || resultType == ACL_BF16 ? 2 : 4;
    if (n == 0) return return_zero(result, result_size, BLAS_FAILED);
    ART_BLAS_NEED(n, >=, 0);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incy, !=, 0);
    ART_REQUIRE(result, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    ART_BLAS_NEED_TYPE(yType, xType);
    art_element element;
    ART_TRY(art_blas_element_of("xType", xType, &element));
    ART_BLAS_NEED_TYPE(resultType, xType);
    ART_BLAS_NEED_TYPE(executionType, ACL_FLOAT);
    const size_t cores = cores_for(n), share = art_ceil_div((size_t)n, cores);
    const size_t tile = incx == incy ? 1 : art_min(2048, art_round_up(share, 128));
    const size_t workspace = 4 * cores * (tile + 1);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));

    const reduction job = {ART_REDUCE_DOT, {element, n, incx, incy}, result_size, workspace};
    return queue_reduction(handle, BLAS_FAILED, run_sum, job, x, y, result);
}

static aclblasStatus_t complex_dot(art_reduce_op op, aclblasHandle_t handle, int64_t n,
                                   const void *x, int64_t incx, const void *y, int64_t incy,
                                   void *result)
{
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_UNINITIALIZED));
    ART_REQUIRE(result, BLAS_INVALID);
    if (n <= 0) return return_zero(result, sizeof(aclblasComplex), BLAS_FAILED);
    ART_BLAS_NEED(incx, ==, 1);
    ART_BLAS_NEED(incy, ==, 1);
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(y, BLAS_INVALID);
    const size_t workspace = 1356;
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));

    const reduction job = {op, {ART_COMPLEX, n, incx, incy}, sizeof(aclblasComplex), workspace};
    return queue_reduction(handle, BLAS_INTERNAL, run_sum, job, x, y, result);
}

aclblasStatus_t aclblasCdotu(aclblasHandle_t handle, int64_t n, uint8_t *x, int64_t incx,
                             uint8_t *y, int64_t incy, uint8_t *result)
{
    ART_ENTER(BLAS_FAILED);
    return complex_dot(ART_REDUCE_DOTU, handle, n, x, incx, y, incy, result);
}

aclblasStatus_t aclblasCdotc(aclblasHandle_t handle, int64_t n, uint8_t *x, int64_t incx,
                             uint8_t *y, int64_t incy, uint8_t *result)
{
    ART_ENTER(BLAS_FAILED);
    return complex_dot(ART_REDUCE_DOTC, handle, n, x, incx, y, incy, result);
}

aclblasStatus_t aclblasSasum(aclblasHandle_t handle, int n, const float *x, int incx, float *result)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_UNINITIALIZED));
    ART_REQUIRE(result, BLAS_INVALID);
    art_note_a2_ignores(n, incx);
    if (n <= 0 || incx <= 0) return return_zero(result, sizeof *result, BLAS_FAILED);
    ART_REQUIRE(x, BLAS_INVALID);
    const size_t workspace = incx == 1 ? 0 : 4 * art_min(cores_for(n), 64);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));

    const reduction job = {ART_REDUCE_ASUM, {ART_FLOAT, n, incx, 0}, sizeof *result, workspace};
    return queue_reduction(handle, BLAS_FAILED, run_sum, job, x, NULL, result);
}

/* Returns the sum of squares. */
static double store_norm(const reduction *job, void *const *data)
{
    const double squares = art_sum(job->op, &job->shape, data[X], NULL).real;
    const float norm = (float)sqrt(squares);
    memcpy(data[RESULT], &norm, sizeof norm);
    return squares;
}

static void run_norm(const void *args, void *const *data)
{
    const double squares = store_norm(args, data), norm = sqrt(squares);
    if (squares > FLT_MAX && norm <= FLT_MAX) {
        art_hardware_differs("the norm is %g, but the vendor's library gives infinity, because "
                             "its sum of squares overflows",
                             norm);
    } else if (squares > 0 && squares < FLT_MIN) {
        art_hardware_differs("the norm is %g, but the vendor's library gives 0 or loses digits, "
                             "because its squares underflow",
                             norm);
    }
}

static void run_norm_ex(const void *args, void *const *data)
{
    if (!isfinite(store_norm(args, data)))
        art_hardware_differs("x holds an infinity or a NaN, and so does the result here; the "
                             "vendor's library may give NaN for the one and drop the other");
}

aclblasStatus_t aclblasSnrm2(aclblasHandle_t handle, int n, const float *x, int incx, float *result)
{
    ART_ENTER(BLAS_INTERNAL);
    art_vendor_has(ART_ON_A2 | ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_UNINITIALIZED));
    ART_REQUIRE(result, BLAS_INVALID);
    if (n <= 0 || incx <= 0) return return_zero(result, sizeof *result, BLAS_FAILED);
    ART_REQUIRE(x, BLAS_INVALID);
    const size_t workspace = 4 * art_round_up(art_min(cores_for(n), 64), 8);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));
    art_note_a2_ignores(n, incx);

    const reduction job = {ART_REDUCE_SQUARES, {ART_FLOAT, n, incx, 0}, sizeof *result, workspace};
    return queue_reduction(handle, BLAS_INTERNAL, run_norm, job, x, NULL, result);
}

aclblasStatus_t aclblasSnrm2Ex(aclblasHandle_t handle, aclDataType xtype, const void *x, int64_t n,
                               int64_t incx, void *result)
{
    ART_ENTER(BLAS_FAILED);
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_UNINITIALIZED));
    ART_BLAS_NEED(n, >=, 0);
    if (n == 0) return return_zero(result, sizeof(float), BLAS_INTERNAL);
    ART_BLAS_NEED(n, <=, UINT32_MAX);
    ART_BLAS_NEED(incx, !=, 0);
    ART_BLAS_NEED(incx, !=, INT32_MIN);
    ART_BLAS_NEED(incx, !=, INT64_MIN);
    if ((uint64_t)(n - 1) > UINT64_MAX / art_magnitude(incx))
        return art_fail(BLAS_INVALID,
                        "n=%" PRId64 " and incx=%" PRId64 ", need (n - 1) * |incx| "
                        "to fit 64 bits",
                        n, incx);
    if (xtype != ACL_FLOAT && xtype != ACL_FLOAT16)
        return art_fail(BLAS_INVALID, "xtype=%d, need ACL_FLOAT or ACL_FLOAT16", (int)xtype);
    ART_REQUIRE(result, BLAS_INVALID);
    ART_REQUIRE(x, BLAS_INVALID);
    const size_t workspace = 8 * art_min(cores_for(n), 72);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_NO_MEMORY));

    const art_shape shape = {xtype == ACL_FLOAT ? ART_FLOAT : ART_HALF, n, incx, 0};
    const reduction job = {ART_REDUCE_SQUARES, shape, sizeof(float), workspace};
    return queue_reduction(handle, BLAS_FAILED, run_norm_ex, job, x, NULL, result);
}

aclblasStatus_t aclblasScnrm2(aclblasHandle_t handle, int64_t n, aclblasComplex *x, int64_t incx,
                              float *result)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    (void)incx;
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    ART_BLAS_NEED(n, <=, INT64_MAX / 2);
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(result, BLAS_INVALID);

    const reduction job = {ART_REDUCE_SQUARES, {ART_FLOAT, 2 * n, 1, 0}, sizeof *result, 0};
    return run_reduction(handle, run_norm, job, x, result);
}

static void run_search(const void *args, void *const *data)
{
    const reduction *job = args;
    const art_extreme found = art_search(job->op, &job->shape, data[X]);
    const int32_t position = (int32_t)found.index + 1;
    memcpy(data[RESULT], &position, sizeof position);

    const bool at_bound = job->op == ART_REDUCE_MAX
                              ? found.magnitude == 0
                              : found.magnitude >= FLT_MAX && job->shape.incx > 1;
    if (at_bound && position > 1)
        art_hardware_differs("the result is %" PRId32 ", where the magnitude is %g, but the "
                             "vendor's library probably gives 1",
                             position, found.magnitude);
}

static aclblasStatus_t queue_search(art_reduce_op op, aclblasHandle_t handle, int n, const float *x,
                                    int incx, int *result)
{
    art_vendor_has(ART_ON_950);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    if (n == 0 || incx <= 0)
        return result ? return_zero(result, sizeof *result, BLAS_FAILED) : BLAS_OK;
    ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(result, BLAS_INVALID);
    const size_t workspace = 4 * art_round_up(2 * cores_for(n), 64);
    ART_TRY(art_blas_check_workspace(handle, workspace, BLAS_FAILED));

    const reduction job = {op, {ART_FLOAT, n, incx, 0}, sizeof *result, workspace};
    return queue_reduction(handle, BLAS_INTERNAL, run_search, job, x, NULL, result);
}

aclblasStatus_t aclblasIsamax(aclblasHandle_t handle, int n, const float *x, int incx, int *result)
{
    ART_ENTER(BLAS_INTERNAL);
    return queue_search(ART_REDUCE_MAX, handle, n, x, incx, result);
}

aclblasStatus_t aclblasIsamin(aclblasHandle_t handle, int n, const float *x, int incx, int *result)
{
    ART_ENTER(BLAS_INTERNAL);
    return queue_search(ART_REDUCE_MIN, handle, n, x, incx, result);
}

aclblasStatus_t aclblasIamax(aclblasHandle_t handle, int64_t n, uint8_t *x, int64_t incx,
                             uint8_t *result)
{
    ART_ENTER(BLAS_NO_MEMORY);
    art_vendor_has(ART_ON_A2);
    ART_TRY(art_blas_check_handle(handle, BLAS_NO_HANDLE));
    ART_BLAS_NEED(n, >=, 0);
    ART_BLAS_NEED(n, <=, INT32_MAX);
    if (n > 0) ART_REQUIRE(x, BLAS_INVALID);
    ART_REQUIRE(result, BLAS_INVALID);

    const art_shape shape = art_shape_despite_hardware(ART_FLOAT, n, incx, 1);
    return run_reduction(handle, run_search, (reduction){ART_REDUCE_MAX, shape, sizeof(int32_t), 0},
                         x, result);
}
