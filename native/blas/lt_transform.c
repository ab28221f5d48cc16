/* aclblasLtMatrixTransform: its handles and pointers, in the vendor's order. */
#include <inttypes.h>
#include <string.h>

#include "blas/lt.h"
#include "runtime/gate.h"

/* The failures that come before the shape is known are logged, and no others. */
static aclblasStatus_t refuse_null(const char *argument)
{
    art_lt_log(ACLBLASLT_LOG_MASK_ERROR, "%s is NULL", argument);
    return art_fail(ACLBLAS_STATUS_INVALID_VALUE, "%s is NULL", argument);
}

static aclblasStatus_t refuse_handle(aclblasStatus_t status, const art_handle_kind *kind,
                                     const char *argument, const void *handle)
{
    art_lt_log(ACLBLASLT_LOG_MASK_ERROR, "%s=%p is not a live %s", argument, handle, kind->name);
    return art_handle_fail(status, kind, argument, handle);
}

/* Always 4 bytes, which for ACL_BF16 hold a float. */
static art_scale read_scale(const void *from)
{
    art_scale scale = {0};
    if (from) memcpy(&scale, from, sizeof scale);
    return scale;
}

/* By its bits: the caller's floating-point environment may take subnormals for zero. */
static bool is_zero(art_scale scale, int32_t scale_type)
{
    return (scale_type == ACL_INT32 ? scale.integer : scale.integer << 1) == 0;
}

aclblasStatus_t aclblasLtMatrixTransform(aclblasLtHandle_t lightHandle,
                                         aclblasLtMatrixTransformDesc_t transformDesc,
                                         const void *alpha, const void *A,
                                         aclblasLtMatrixLayout_t Adesc, const void *beta,
                                         const void *B, aclblasLtMatrixLayout_t Bdesc, void *C,
                                         aclblasLtMatrixLayout_t Cdesc, aclrtStream stream)
{
    const aclblasStatus_t invalid = ACLBLAS_STATUS_INVALID_VALUE;
    ART_ENTER(ACLBLAS_STATUS_INTERNAL_ERROR);
    if (!art_handle_get(&art_lt_handle_kind, lightHandle))
        return refuse_handle(ACLBLAS_STATUS_NOT_INITIALIZED, &art_lt_handle_kind, "lightHandle",
                             lightHandle);
    if (!transformDesc) return refuse_null("transformDesc");
    if (!Adesc) return refuse_null("Adesc");
    if (!Cdesc) return refuse_null("Cdesc");
    if (!alpha) return refuse_null("alpha");

    const art_lt_descriptor *descriptor = art_handle_get(&art_lt_descriptor_kind, transformDesc);
    const art_lt_layout *a = art_handle_get(&art_lt_layout_kind, Adesc);
    const art_lt_layout *c = art_handle_get(&art_lt_layout_kind, Cdesc);
    if (!descriptor)
        return refuse_handle(invalid, &art_lt_descriptor_kind, "transformDesc", transformDesc);
    if (!a) return refuse_handle(invalid, &art_lt_layout_kind, "Adesc", Adesc);
    if (!c) return refuse_handle(invalid, &art_lt_layout_kind, "Cdesc", Cdesc);

    /* Copied before logging, since a callback may change or destroy the descriptors. */
    art_lt_request request = {
        .operands[ART_LT_A] = {"A", A, *a, descriptor->op_a},
        .operands[ART_LT_C] = {"C", C, *c, ACLBLAS_OP_N},
        .operands[ART_LT_B] = {"B", B, {0}, descriptor->op_b},
        .scale_type = descriptor->scale_type,
    };
    const bool empty = c->rows == 0 || c->cols == 0;
    art_lt_log(ACLBLASLT_LOG_MASK_TRACE, "rows=%" PRIu64 " cols=%" PRIu64, c->rows, c->cols);
    if (empty) return ACLBLAS_STATUS_SUCCESS;

    ART_TRY(art_lt_check_scale_type(&request));
    request.alpha = read_scale(alpha);
    request.beta = read_scale(beta);
    const bool with_b = !is_zero(request.beta, request.scale_type);
    request.count = with_b ? 3 : 2;
    if (with_b && (!B || !Bdesc))
        return art_fail(invalid, "%s is NULL, but beta is not zero", B ? "Bdesc" : "B");
    ART_REQUIRE(A, invalid);
    ART_REQUIRE(C, invalid);
    if (with_b) {
        const art_lt_layout *b = art_handle_get(&art_lt_layout_kind, Bdesc);
        if (!b) return art_handle_fail(invalid, &art_lt_layout_kind, "Bdesc", Bdesc);
        request.operands[ART_LT_B].layout = *b;
    }
    ART_TRY(art_lt_check_operands(&request));

    art_lt_warn_of_hardware(&request);
    return art_lt_submit(&request, stream);
}
