#include "sparse/banded.h"

aclsparseStatus_t art_banded_check_handle(aclsparseHandle_t handle)
{
    art_vendor_has(ART_ON_950);
    return art_sparse_check_handle(handle);
}

aclsparseStatus_t art_banded_check_minimum(const char *name, int value, int minimum)
{
    if (value < minimum) return ART_SPARSE_INVALID("%s=%d, need >= %d", name, value, minimum);
    return ACL_SPARSE_STATUS_SUCCESS;
}

aclsparseStatus_t art_banded_check_interleaved(int algo, int m, int batchCount)
{
    if (algo < 0 || algo > 2) return ART_SPARSE_INVALID("algo=%d, need 0", algo);
    if (algo != 0)
        return art_fail(ACL_SPARSE_STATUS_NOT_SUPPORTED, "algo=%d is not supported, need 0", algo);
    ART_TRY(art_banded_check_minimum("m", m, 1));
    return art_banded_check_minimum("batchCount", batchCount, 1);
}

aclsparseStatus_t art_banded_check_buffer(const void *pBuffer)
{
    ART_SPARSE_REQUIRE(pBuffer);
    if ((uintptr_t)pBuffer % ART_SPARSE_ALIGNMENT)
        return ART_SPARSE_INVALID("pBuffer=%p, need a multiple of %d", pBuffer,
                                  ART_SPARSE_ALIGNMENT);
    return ACL_SPARSE_STATUS_SUCCESS;
}

art_span art_banded_span(size_t band, const float *array, size_t m, size_t width)
{
    static const char *const names[ART_BANDS] = {"ds", "dl", "d", "du", "dw"};
    const size_t row_bytes = width * sizeof(float);
    const size_t outside = art_min(band < ART_D ? ART_D - band : band - ART_D, m);
    art_span span = art_span_bytes(names[band], ART_READ, array, (m - outside) * row_bytes);
    if (band < ART_D && span.extent) {
        span.runs.offset = outside * row_bytes;
        span.extent += span.runs.offset;
    }
    return span;
}

art_band_block art_banded_block(const art_banded_args *args, void *const *data)
{
    art_band_block block = {
        .x = data[ART_SPAN_X], .m = args->m, .lanes = args->lanes, .stride = args->stride};
    for (size_t band = 0; band < ART_BANDS; band++) block.band[band] = data[band];
    return block;
}

art_band_block art_banded_slice(const art_band_block *whole, size_t first, size_t lanes,
                                size_t band_step, size_t x_step)
{
    art_band_block slice = *whole;
    for (size_t band = 0; band < ART_BANDS; band++)
        if (slice.band[band]) slice.band[band] += first * band_step;
    slice.x += first * x_step;
    slice.lanes = lanes;
    return slice;
}

const art_band_solver *art_banded_variant(const art_band_solver *const *variants, size_t lanes)
{
    size_t isa = art_active_isa();
    while (isa > ART_ISA_SCALAR && variants[isa]->vector_lanes > lanes) isa--;
    return variants[isa];
}
