/* The batched pentadiagonal solver. */
#include "sparse/banded.h"

#define MAX_BUFFER_BYTES ((size_t)1 << 40)

static aclsparseStatus_t buffer_size(int m, int batchCount, size_t *bytes)
{
    const size_t array = art_round_up((size_t)m * batchCount * sizeof(float), ART_SPARSE_ALIGNMENT);
    const size_t total = m == 1 ? 0 : art_size_mul(ART_BANDS, array);
    if (total > MAX_BUFFER_BYTES)
        return ART_SPARSE_INVALID(
            "m=%d and batchCount=%d need a buffer above the limit of 2^40 bytes", m, batchCount);
    *bytes = total;
    return ACL_SPARSE_STATUS_SUCCESS;
}

static void run_gpsv(const void *task_args, void *const *data)
{
    static const art_band_solver *const variants[] = ART_VARIANTS(art_gpsv);
    const art_banded_args *args = task_args;
    const size_t rescued = art_banded_solve(art_banded_variant(variants, args->lanes), args, data);
    if (rescued != SIZE_MAX)
        art_hardware_differs("system %zu is solved here, but hardware gives NaN or a wrong result: "
                             "a rotation squares two entries that are both below 1e-19 (or zero), "
                             "or one above 1e19",
                             rescued);
}

aclsparseStatus_t aclsparseSgpsvInterleavedBatch_bufferSizeExt(
    aclsparseHandle_t handle, int algo, int m, const float *ds, const float *dl, const float *d,
    const float *du, const float *dw, const float *x, int batchCount, size_t *pBufferSizeInBytes)
{
    ART_ENTER(ACL_SPARSE_STATUS_INVALID_VALUE);
    (void)ds, (void)dl, (void)d, (void)du, (void)dw, (void)x;
    ART_TRY(art_banded_check_handle(handle));
    ART_SPARSE_REQUIRE(pBufferSizeInBytes);
    ART_TRY(art_banded_check_interleaved(algo, m, batchCount));
    return buffer_size(m, batchCount, pBufferSizeInBytes);
}

aclsparseStatus_t aclsparseSgpsvInterleavedBatch(aclsparseHandle_t handle, int algo, int m,
                                                 float *ds, float *dl, float *d, float *du,
                                                 float *dw, float *x, int batchCount, void *pBuffer)
{
    ART_ENTER(ACL_SPARSE_STATUS_INTERNAL_ERROR);
    ART_TRY(art_banded_check_handle(handle));
    ART_TRY(art_banded_check_interleaved(algo, m, batchCount));
    ART_SPARSE_REQUIRE(ds);
    ART_SPARSE_REQUIRE(dl);
    ART_SPARSE_REQUIRE(d);
    ART_SPARSE_REQUIRE(du);
    ART_SPARSE_REQUIRE(dw);
    ART_SPARSE_REQUIRE(x);
    if (m > 1) ART_TRY(art_banded_check_buffer(pBuffer));
    art_banded_args args = {.m = m, .lanes = batchCount, .stride = batchCount};
    ART_TRY(buffer_size(m, batchCount, &args.buffer_bytes));

    const size_t array_bytes = args.m * args.lanes * sizeof(float);
    art_span spans[] = {
        art_banded_span(ART_DS, ds, m, batchCount),
        art_banded_span(ART_DL, dl, m, batchCount),
        art_banded_span(ART_D, d, m, batchCount),
        art_banded_span(ART_DU, du, m, batchCount),
        art_banded_span(ART_DW, dw, m, batchCount),
        art_span_bytes("x", ART_UPDATE, x, array_bytes),
        art_span_bytes("pBuffer", ART_WRITE, pBuffer, args.buffer_bytes),
    };
    /* Hardware loads the last rows of these two, so they must exist, whatever they hold. */
    if (m > 1) spans[ART_DU].extent = spans[ART_DW].extent = array_bytes;
    return art_sparse_submit(handle, ART_WORK(run_gpsv, args, spans));
}
