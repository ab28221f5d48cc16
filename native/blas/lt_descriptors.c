/* Matrix layouts and transform descriptors: bags of attributes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "blas/lt.h"
#include "os/size.h"

const art_handle_kind art_lt_layout_kind = {"matrix layout", "aclblasLtMatrixLayoutDestroy", NULL};
const art_handle_kind art_lt_descriptor_kind = {"transform descriptor",
                                                "aclblasLtMatrixTransformDescDestroy", NULL};

typedef struct attribute {
    size_t offset, size;
} attribute;

#define FIELD(type, name) {offsetof(type, name), sizeof(((type *)NULL)->name)}

static const attribute layout_attributes[] = {
    [ACLBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = FIELD(art_lt_layout, batch_count),
    [ACLBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = FIELD(art_lt_layout, batch_offset),
    [ACLBLASLT_MATRIX_LAYOUT_TYPE] = FIELD(art_lt_layout, type),
    [ACLBLASLT_MATRIX_LAYOUT_ORDER] = FIELD(art_lt_layout, order),
    [ACLBLASLT_MATRIX_LAYOUT_ROWS] = FIELD(art_lt_layout, rows),
    [ACLBLASLT_MATRIX_LAYOUT_COLS] = FIELD(art_lt_layout, cols),
    [ACLBLASLT_MATRIX_LAYOUT_LD] = FIELD(art_lt_layout, ld),
};

static const attribute descriptor_attributes[] = {
    [ACLBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE] = FIELD(art_lt_descriptor, scale_type),
    [ACLBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE] = FIELD(art_lt_descriptor, pointer_mode),
    [ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA] = FIELD(art_lt_descriptor, op_a),
    [ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSB] = FIELD(art_lt_descriptor, op_b),
};

enum { DESCRIPTOR_ATTRIBUTE_SIZE = sizeof(int32_t) };

static aclblasStatus_t refuse(const art_handle_kind *kind, const void *handle)
{
    const char *argument = kind == &art_lt_layout_kind ? "matLayout" : "transformDesc";
    return art_handle_fail(ACLBLAS_STATUS_INVALID_VALUE, kind, argument, handle);
}

static aclblasStatus_t destroy(const art_handle_kind *kind, const void *handle)
{
    void *object = art_handle_get(kind, handle);
    if (!object) return refuse(kind, handle);
    art_handle_close(handle);
    free(object);
    return ACLBLAS_STATUS_SUCCESS;
}

static aclblasStatus_t refuse_size(size_t given, size_t size)
{
    return art_fail(ACLBLAS_STATUS_INVALID_VALUE,
                    "sizeInBytes=%zu, but the attribute has %zu bytes", given, size);
}

static aclblasStatus_t refuse_layout_attribute(unsigned attr)
{
    return art_fail(ACLBLAS_STATUS_INVALID_VALUE,
                    "attr=%d, need an ACLBLASLT_MATRIX_LAYOUT_* value", (int)attr);
}

static aclblasStatus_t refuse_descriptor_attribute(unsigned attr)
{
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "attr=%d, need an ACLBLASLT_MATRIX_TRANSFORM_DESC_* value", (int)attr);
}

aclblasStatus_t aclblasLtMatrixLayoutCreate(aclblasLtMatrixLayout_t *matLayout, aclDataType type,
                                            uint64_t rows, uint64_t cols, int64_t ld)
{
    ART_BEGIN_CALL(ACLBLAS_STATUS_ALLOC_FAILED);
    /* Running out of memory clears the output, so an injected failure does too. */
    if (matLayout && ld >= 0) *matLayout = NULL;
    ART_TRY(call_.status);
    ART_REQUIRE(matLayout, ACLBLAS_STATUS_INVALID_VALUE);
    if (ld < 0) return art_fail(ACLBLAS_STATUS_INVALID_VALUE, "ld=%" PRId64 ", need >= 0", ld);

    void *handle;
    art_lt_layout *layout = art_handle_new(&art_lt_layout_kind, sizeof *layout, &handle);
    if (!layout) return art_fail_no_memory(ACLBLAS_STATUS_ALLOC_FAILED);
    *layout = (art_lt_layout){.type = type,
                              .order = ACLBLASLT_ORDER_COL,
                              .batch_count = 1,
                              .rows = rows,
                              .cols = cols,
                              .ld = ld ? ld : (int64_t)rows};
    *matLayout = handle;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtMatrixLayoutDestroy(const aclblasLtMatrixLayout_t matLayout)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    return destroy(&art_lt_layout_kind, matLayout);
}

aclblasStatus_t aclblasLtMatrixLayoutSetAttribute(aclblasLtMatrixLayout_t matLayout,
                                                  aclblasLtMatrixLayoutAttribute_t attr,
                                                  const void *buf, size_t sizeInBytes)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    char *layout = art_handle_get(&art_lt_layout_kind, matLayout);
    if (!layout) return refuse(&art_lt_layout_kind, matLayout);
    ART_REQUIRE(buf, ACLBLAS_STATUS_INVALID_VALUE);
    if (attr >= ART_COUNT(layout_attributes)) return refuse_layout_attribute(attr);
    const attribute field = layout_attributes[attr];
    if (sizeInBytes != field.size) return refuse_size(sizeInBytes, field.size);
    memcpy(layout + field.offset, buf, field.size);
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtMatrixLayoutGetAttribute(const aclblasLtMatrixLayout_t matLayout,
                                                  aclblasLtMatrixLayoutAttribute_t attr, void *buf,
                                                  size_t sizeInBytes, size_t *sizeWritten)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    const char *layout = art_handle_get(&art_lt_layout_kind, matLayout);
    if (!layout) return refuse(&art_lt_layout_kind, matLayout);
    ART_REQUIRE(buf, ACLBLAS_STATUS_INVALID_VALUE);
    if (attr >= ART_COUNT(layout_attributes)) return refuse_layout_attribute(attr);
    const attribute field = layout_attributes[attr];
    if (sizeInBytes < field.size) return refuse_size(sizeInBytes, field.size);
    memcpy(buf, layout + field.offset, field.size);
    if (sizeWritten) *sizeWritten = field.size;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t aclblasLtMatrixTransformDescCreate(aclblasLtMatrixTransformDesc_t *transformDesc,
                                                   aclDataType scaleType)
{
    ART_BEGIN_CALL(ACLBLAS_STATUS_ALLOC_FAILED);
    if (transformDesc) *transformDesc = NULL;
    ART_TRY(call_.status);
    ART_REQUIRE(transformDesc, ACLBLAS_STATUS_INVALID_VALUE);

    void *handle;
    art_lt_descriptor *descriptor =
        art_handle_new(&art_lt_descriptor_kind, sizeof *descriptor, &handle);
    if (!descriptor) return art_fail_no_memory(ACLBLAS_STATUS_ALLOC_FAILED);
    *descriptor =
        (art_lt_descriptor){.scale_type = scaleType, .op_a = ACLBLAS_OP_N, .op_b = ACLBLAS_OP_N};
    *transformDesc = handle;
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t
aclblasLtMatrixTransformDescDestroy(const aclblasLtMatrixTransformDesc_t transformDesc)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    return destroy(&art_lt_descriptor_kind, transformDesc);
}

aclblasStatus_t
aclblasLtMatrixTransformDescSetAttribute(aclblasLtMatrixTransformDesc_t transformDesc,
                                         aclblasLtMatrixTransformDescAttribute_t attr,
                                         const void *buf, size_t sizeInBytes)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    char *descriptor = art_handle_get(&art_lt_descriptor_kind, transformDesc);
    if (!descriptor) return refuse(&art_lt_descriptor_kind, transformDesc);
    ART_REQUIRE(buf, ACLBLAS_STATUS_INVALID_VALUE);
    if (sizeInBytes != DESCRIPTOR_ATTRIBUTE_SIZE)
        return refuse_size(sizeInBytes, DESCRIPTOR_ATTRIBUTE_SIZE);
    if (attr >= ART_COUNT(descriptor_attributes)) return refuse_descriptor_attribute(attr);
    memcpy(descriptor + descriptor_attributes[attr].offset, buf, DESCRIPTOR_ATTRIBUTE_SIZE);
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t
aclblasLtMatrixTransformDescGetAttribute(aclblasLtMatrixTransformDesc_t transformDesc,
                                         aclblasLtMatrixTransformDescAttribute_t attr, void *buf,
                                         size_t sizeInBytes, size_t *sizeWritten)
{
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    const char *descriptor = art_handle_get(&art_lt_descriptor_kind, transformDesc);
    if (!descriptor) return refuse(&art_lt_descriptor_kind, transformDesc);
    ART_REQUIRE(buf, ACLBLAS_STATUS_INVALID_VALUE);
    if (attr >= ART_COUNT(descriptor_attributes)) return refuse_descriptor_attribute(attr);
    /* Unlike a layout, a descriptor reports the size to a caller whose buffer is too short. */
    if (sizeWritten) *sizeWritten = DESCRIPTOR_ATTRIBUTE_SIZE;
    if (sizeInBytes < DESCRIPTOR_ATTRIBUTE_SIZE)
        return refuse_size(sizeInBytes, DESCRIPTOR_ATTRIBUTE_SIZE);
    memcpy(buf, descriptor + descriptor_attributes[attr].offset, DESCRIPTOR_ATTRIBUTE_SIZE);
    return ACLBLAS_STATUS_SUCCESS;
}
