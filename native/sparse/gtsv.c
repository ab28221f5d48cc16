/* The four tridiagonal solvers. Their checks differ in small ways, as the vendor's do. */
#include "os/parallel.h"
#include "sparse/banded.h"

enum {
    STRIDED_MAX_ROWS = 1 << 30,
    STRIDED_ROWS_WITHOUT_BUFFER = 2048,
    STRIDE_MULTIPLE = 8,
    ITEMS_PER_THREAD = 8,
};

static aclsparseStatus_t check_diagonals(const float *dl, const float *d, const float *du)
{
    ART_SPARSE_REQUIRE(dl);
    ART_SPARSE_REQUIRE(d);
    ART_SPARSE_REQUIRE(du);
    return ACL_SPARSE_STATUS_SUCCESS;
}

/* SIZE_MAX if it overflows. */
static size_t aligned_floats(size_t per_entry, int m, int count)
{
    const size_t entries = (size_t)m * (size_t)count;
    return art_round_up(art_size_mul(entries, per_entry * sizeof(float)), ART_SPARSE_ALIGNMENT);
}

/* Interleaved systems. */

static size_t interleaved_buffer_size(int m, int batchCount)
{
    return m == 1 ? 0 : aligned_floats(1, m, batchCount);
}

static void run_interleaved(const void *task_args, void *const *data)
{
    static const art_band_solver *const variants[] = ART_VARIANTS(art_gtsv);
    const art_banded_args *args = task_args;
    art_banded_solve(art_banded_variant(variants, args->lanes), args, data);
}

aclsparseStatus_t aclsparseSgtsvInterleavedBatch_bufferSizeExt(aclsparseHandle_t handle, int algo,
                                                               int m, const float *dl,
                                                               const float *d, const float *du,
                                                               const float *x, int batchCount,
                                                               size_t *pBufferSizeInBytes)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    (void)dl, (void)d, (void)du, (void)x;
    ART_TRY(art_banded_check_handle(handle));
    ART_SPARSE_REQUIRE(pBufferSizeInBytes);
    ART_TRY(art_banded_check_interleaved(algo, m, batchCount));
    *pBufferSizeInBytes = interleaved_buffer_size(m, batchCount);
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSgtsvInterleavedBatch(aclsparseHandle_t handle, int algo, int m,
                                                 float *dl, float *d, float *du, float *x,
                                                 int batchCount, void *pBuffer)
{
    ART_ENTER(ACL_SPARSE_STATUS_INTERNAL_ERROR);
    ART_TRY(art_banded_check_handle(handle));
    ART_TRY(art_banded_check_interleaved(algo, m, batchCount));
    ART_TRY(check_diagonals(dl, d, du));
    ART_SPARSE_REQUIRE(x);
    if (pBuffer || m > 1) ART_TRY(art_banded_check_buffer(pBuffer));

    const art_banded_args args = {m, batchCount, batchCount,
                                  interleaved_buffer_size(m, batchCount)};
    const art_span spans[] = {
        [ART_DL] = art_banded_span(ART_DL, dl, m, batchCount),
        [ART_D] = art_banded_span(ART_D, d, m, batchCount),
        [ART_DU] = art_banded_span(ART_DU, du, m, batchCount),
        [ART_SPAN_X] = art_span_bytes("x", ART_UPDATE, x, args.m * args.lanes * sizeof(float)),
        [ART_SPAN_BUFFER] = art_span_bytes("pBuffer", ART_WRITE, pBuffer, args.buffer_bytes),
    };
    return art_sparse_submit(handle, ART_WORK(run_interleaved, args, spans));
}

/* One matrix and the n columns of B. */

static aclsparseStatus_t check_ldb(int ldb, int m)
{
    if (ldb < m) return ART_SPARSE_INVALID("ldb=%d, need >= m=%d", ldb, m);
    return ACL_SPARSE_STATUS_SUCCESS;
}

static aclsparseStatus_t submit_columns(aclsparseHandle_t handle, art_task_fn *run,
                                        art_banded_args args, const float *dl, const float *d,
                                        const float *du, float *B, void *pBuffer)
{
    const art_span spans[] = {
        [ART_DL] = art_banded_span(ART_DL, dl, args.m, 1),
        [ART_D] = art_banded_span(ART_D, d, args.m, 1),
        [ART_DU] = art_banded_span(ART_DU, du, args.m, 1),
        [ART_SPAN_X] = art_span_strided("B", ART_UPDATE, B, args.m * sizeof(float),
                                        args.stride * sizeof(float), args.lanes),
        [ART_SPAN_BUFFER] = art_span_bytes("pBuffer", ART_WRITE, pBuffer, args.buffer_bytes),
    };
    return art_sparse_submit(handle, ART_WORK(run, args, spans));
}

static aclsparseStatus_t check_pivoting(int m, int n, const float *dl, const float *d,
                                        const float *du, int ldb)
{
    ART_TRY(art_banded_check_minimum("n", n, 0));
    ART_TRY(art_banded_check_minimum("m", m, 3));
    ART_TRY(check_ldb(ldb, m));
    return check_diagonals(dl, d, du);
}

static aclsparseStatus_t pivoting_buffer_size(int m, int n, size_t *bytes)
{
    const size_t total = aligned_floats(3, m, n);
    if (total == SIZE_MAX)
        return ART_SPARSE_INVALID("m=%d and n=%d need a buffer whose size overflows size_t", m, n);
    *bytes = total;
    return ACL_SPARSE_STATUS_SUCCESS;
}

static void run_pivoting(const void *args, void *const *data)
{
    art_banded_solve(&art_gtsv_columns_pivoting, args, data);
}

aclsparseStatus_t aclsparseSgtsv2_bufferSizeExt(aclsparseHandle_t handle, int m, int n,
                                                const float *dl, const float *d, const float *du,
                                                const float *B, int ldb, size_t *pBufferSizeInBytes)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    (void)B;
    ART_TRY(art_banded_check_handle(handle));
    ART_SPARSE_REQUIRE(pBufferSizeInBytes);
    if (n != 0) ART_TRY(check_pivoting(m, n, dl, d, du, ldb));
    return pivoting_buffer_size(m, n, pBufferSizeInBytes);
}

aclsparseStatus_t aclsparseSgtsv2(aclsparseHandle_t handle, int m, int n, const float *dl,
                                  const float *d, const float *du, float *B, int ldb, void *pBuffer)
{
    ART_ENTER(ACL_SPARSE_STATUS_INTERNAL_ERROR);
    ART_TRY(art_banded_check_handle(handle));
    if (n == 0) return ACL_SPARSE_STATUS_SUCCESS;
    ART_TRY(check_pivoting(m, n, dl, d, du, ldb));
    ART_SPARSE_REQUIRE(B);
    ART_TRY(art_banded_check_buffer(pBuffer));
    art_banded_args args = {.m = m, .lanes = n, .stride = ldb};
    ART_TRY(pivoting_buffer_size(m, n, &args.buffer_bytes));
    return submit_columns(handle, run_pivoting, args, dl, d, du, B, pBuffer);
}

static void run_nopivot(const void *args, void *const *data)
{
    art_banded_solve(&art_gtsv_columns, args, data);
}

aclsparseStatus_t aclsparseSgtsv2Nopivot_bufferSizeExt(aclsparseHandle_t handle, int m, int n,
                                                       const float *dl, const float *d,
                                                       const float *du, const float *B, int ldb,
                                                       size_t *pBufferSizeInBytes)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_banded_check_handle(handle));
    ART_SPARSE_REQUIRE(pBufferSizeInBytes);
    ART_TRY(check_diagonals(dl, d, du));
    ART_SPARSE_REQUIRE(B);
    ART_TRY(art_banded_check_minimum("m", m, 3));
    ART_TRY(art_banded_check_minimum("n", n, 1));
    ART_TRY(check_ldb(ldb, m));
    *pBufferSizeInBytes = aligned_floats(1, m, n);
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSgtsv2Nopivot(aclsparseHandle_t handle, int m, int n, const float *dl,
                                         const float *d, const float *du, float *B, int ldb,
                                         void *pBuffer)
{
    ART_ENTER(ACL_SPARSE_STATUS_INTERNAL_ERROR);
    ART_TRY(art_banded_check_handle(handle));
    ART_TRY(art_banded_check_minimum("m", m, 3));
    ART_TRY(art_banded_check_minimum("n", n, 1));
    ART_TRY(check_diagonals(dl, d, du));
    ART_SPARSE_REQUIRE(B);
    ART_TRY(check_ldb(ldb, m));
    ART_TRY(art_banded_check_buffer(pBuffer));
    const art_banded_args args = {m, n, ldb, aligned_floats(1, m, n)};
    return submit_columns(handle, run_nopivot, args, dl, d, du, B, pBuffer);
}

/* Systems that follow one another in memory. */

static size_t padded_rows(int m)
{
    size_t rows = STRIDE_MULTIPLE;
    while (rows < (size_t)m) rows *= 2;
    return rows;
}

/* The vendor's formula. It always leaves ART_GTSV_CYCLIC_ROW_BYTES for each row. */
static size_t strided_buffer_size(int m, int batchCount)
{
    if (m <= STRIDED_ROWS_WITHOUT_BUFFER) return 0;
    return art_size_mul(batchCount, 40 * padded_rows(m) - 32512);
}

static aclsparseStatus_t check_strided_rows(int m)
{
    if (m > STRIDED_MAX_ROWS)
        return art_fail(ACL_SPARSE_STATUS_NOT_SUPPORTED, "m=%d, need <= 2^30", m);
    return art_banded_check_minimum("m", m, 3);
}

static aclsparseStatus_t check_strided_batch(int m, const float *dl, const float *d,
                                             const float *du, const float *x, int batchCount,
                                             int batchStride)
{
    ART_TRY(check_diagonals(dl, d, du));
    ART_SPARSE_REQUIRE(x);
    ART_TRY(art_banded_check_minimum("batchCount", batchCount, 0));
    if (batchStride % STRIDE_MULTIPLE)
        return ART_SPARSE_INVALID("batchStride=%d, need a multiple of %d", batchStride,
                                  STRIDE_MULTIPLE);
    if (batchStride < (int)padded_rows(m))
        return ART_SPARSE_INVALID("batchStride=%d, need >= %zu, a power of two that holds m=%d",
                                  batchStride, padded_rows(m), m);
    return ACL_SPARSE_STATUS_SUCCESS;
}

typedef struct strided_loop {
    art_band_block whole;
    size_t items;
    char *buffer; /* NULL if a system fits in a thread's scratch */
} strided_loop;

static void solve_strided_item(void *context, size_t item)
{
    const strided_loop *loop = context;
    const art_band_block *whole = &loop->whole;
    void *memory = loop->buffer ? loop->buffer + item * whole->m * ART_GTSV_CYCLIC_ROW_BYTES
                                : art_thread_scratch();
    const size_t end = (item + 1) * whole->lanes / loop->items;
    for (size_t k = item * whole->lanes / loop->items; k < end; k++) {
        const art_band_block system = art_banded_slice(whole, k, 1, whole->stride, whole->stride);
        art_gtsv_cyclic(&system, memory);
    }
}

static void run_strided(const void *args, void *const *data)
{
    strided_loop loop = {.whole = art_banded_block(args, data)};
    const size_t threads = art_banded_threads(&loop.whole);
    loop.items = threads == 1 ? 1 : art_min(threads * ITEMS_PER_THREAD, loop.whole.lanes);
    if (loop.whole.m * ART_GTSV_CYCLIC_ROW_BYTES > ART_SCRATCH_BYTES)
        loop.buffer = data[ART_SPAN_BUFFER];
    art_parallel_for(loop.items, solve_strided_item, &loop);
}

static art_span strided_diagonal(size_t band, const float *array, const art_banded_args *args)
{
    art_span span = art_banded_span(band, array, args->m, 1);
    span.runs.stride = args->stride * sizeof(float);
    span.runs.count = args->lanes;
    span.extent += (span.runs.count - 1) * span.runs.stride;
    return span;
}

aclsparseStatus_t aclsparseSgtsv2StridedBatch_bufferSizeExt(aclsparseHandle_t handle, int m,
                                                            const float *dl, const float *d,
                                                            const float *du, const float *x,
                                                            int batchCount, int batchStride,
                                                            size_t *bufferSizeInBytes)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    ART_TRY(art_banded_check_handle(handle));
    ART_SPARSE_REQUIRE(bufferSizeInBytes);
    *bufferSizeInBytes = 0;
    ART_TRY(check_strided_rows(m));
    ART_TRY(check_strided_batch(m, dl, d, du, x, batchCount, batchStride));
    const size_t total = strided_buffer_size(m, batchCount);
    if (total == SIZE_MAX)
        return art_fail(ACL_SPARSE_STATUS_NOT_SUPPORTED,
                        "m=%d and batchCount=%d need a buffer whose size overflows size_t", m,
                        batchCount);
    *bufferSizeInBytes = total;
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t aclsparseSgtsv2StridedBatch(aclsparseHandle_t handle, int m, const float *dl,
                                              const float *d, const float *du, float *x,
                                              int batchCount, int batchStride, void *pBuffer)
{
    ART_ENTER(ACL_SPARSE_STATUS_INTERNAL_ERROR);
    ART_TRY(art_banded_check_handle(handle));
    ART_TRY(check_strided_rows(m));
    if (m > STRIDED_ROWS_WITHOUT_BUFFER) ART_TRY(art_banded_check_buffer(pBuffer));
    ART_TRY(check_strided_batch(m, dl, d, du, x, batchCount, batchStride));
    if (batchCount == 0) return ACL_SPARSE_STATUS_SUCCESS;
    if (!art_sparse_stream(handle))
        return ART_SPARSE_INVALID("the handle's stream is NULL, and this solver cannot use the "
                                  "default stream: call aclsparseSetStream");

    const art_banded_args args = {m, batchCount, batchStride, strided_buffer_size(m, batchCount)};
    const art_span spans[] = {
        [ART_DL] = strided_diagonal(ART_DL, dl, &args),
        [ART_D] = strided_diagonal(ART_D, d, &args),
        [ART_DU] = strided_diagonal(ART_DU, du, &args),
        [ART_SPAN_X] = art_span_strided("x", ART_UPDATE, x, args.m * sizeof(float),
                                        args.stride * sizeof(float), args.lanes),
        [ART_SPAN_BUFFER] = art_span_bytes("pBuffer", ART_WRITE, pBuffer, args.buffer_bytes),
    };
    return art_sparse_submit(handle, ART_WORK(run_strided, args, spans));
}
