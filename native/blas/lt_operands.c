/* Which operands a transform accepts, in the vendor's order, and what they are to the kernels. */
#include <inttypes.h>

#include "blas/lt.h"
#include "os/size.h"

typedef struct known_type {
    aclDataType type;
    art_format format;
    const char *name;
} known_type;

static const known_type known_types[] = {
    {ACL_FLOAT, ART_F32, "ACL_FLOAT"},
    {ACL_FLOAT16, ART_F16, "ACL_FLOAT16"},
    {ACL_BF16, ART_BF16, "ACL_BF16"},
    {ACL_INT8, ART_I8, "ACL_INT8"},
    {ACL_INT32, ART_I32, "ACL_INT32"},
    {ACL_FLOAT8_E4M3FN, ART_E4M3, "ACL_FLOAT8_E4M3FN"},
    {ACL_FLOAT8_E5M2, ART_E5M2, "ACL_FLOAT8_E5M2"},
    {ACL_FLOAT4_E2M1, ART_FP4, "ACL_FLOAT4_E2M1"},
};

static const struct {
    art_order order;
    size_t tile_rows;
    const char *name;
} orders[] = {
    [ACLBLASLT_ORDER_COL] = {ART_LINEAR, 0, "COL"},
    [ACLBLASLT_ORDER_ROW] = {ART_LINEAR, 0, "ROW"},
    [ACLBLASLT_ORDER_COL32] = {ART_STACKED, 1, "COL32"},
    [ACLBLASLT_ORDER_COL4_4R2_8C] = {ART_PAIRED, 8, "COL4_4R2_8C"},
    [ACLBLASLT_ORDER_COL32_2R_4R4] = {ART_SHUFFLED, 32, "COL32_2R_4R4"},
};

static const known_type *type_of(const art_lt_operand *operand)
{
    for (size_t i = 0; i < ART_COUNT(known_types); i++)
        if (known_types[i].type == operand->layout.type) return &known_types[i];
    return NULL;
}

static bool is_integer(const art_lt_operand *operand)
{
    return operand->layout.type == ACL_INT8 || operand->layout.type == ACL_INT32;
}

static bool is_fp8(const art_lt_operand *operand)
{
    return operand->layout.type == ACL_FLOAT8_E4M3FN || operand->layout.type == ACL_FLOAT8_E5M2;
}

/* One of the checks that every operand passes before any meets the next. */
typedef aclblasStatus_t check_fn(const art_lt_request *request, const art_lt_operand *operand);

static aclblasStatus_t check_shape(const art_lt_request *request, const art_lt_operand *operand)
{
    const art_lt_layout *own = &operand->layout, *c = &request->operands[ART_LT_C].layout;
    const bool transposed = art_lt_is_transposed(operand);
    const uint64_t rows = transposed ? own->cols : own->rows;
    const uint64_t cols = transposed ? own->rows : own->cols;
    if (rows == c->rows && cols == c->cols) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(
        ACLBLAS_STATUS_INVALID_VALUE,
        "%sdesc is %" PRIu64 " x %" PRIu64 "%s, need the shape of Cdesc, %" PRIu64 " x %" PRIu64,
        operand->name, rows, cols, transposed ? " once transposed" : "", c->rows, c->cols);
}

static aclblasStatus_t check_op(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    if (operand->op >= ACLBLAS_OP_N && operand->op <= ACLBLAS_OP_C) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "transformDesc has TRANS%s=%d, need ACLBLAS_OP_N, _T or _C (111 to 113)",
                    operand->name, operand->op);
}

static aclblasStatus_t check_batch(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    if (operand->layout.batch_count <= 1) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED, "%sdesc has BATCH_COUNT=%d, need <= 1",
                    operand->name, operand->layout.batch_count);
}

static aclblasStatus_t check_type(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    if (type_of(operand)) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "%sdesc has TYPE=%d, need ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT8, "
                    "ACL_INT32, ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E5M2 or ACL_FLOAT4_E2M1",
                    operand->name, operand->layout.type);
}

static aclblasStatus_t check_same_kind(const art_lt_request *request, const art_lt_operand *operand)
{
    const art_lt_operand *a = &request->operands[ART_LT_A];
    if (is_integer(operand) == is_integer(a)) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "Adesc is %s and %sdesc is %s; integer and floating types cannot be mixed",
                    type_of(a)->name, operand->name, type_of(operand)->name);
}

static aclblasStatus_t check_small_floats(const art_lt_request *request,
                                          const art_lt_operand *operand)
{
    if (!is_fp8(operand) || !art_lt_count(request, art_lt_is_fp4)) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(
        ACLBLAS_STATUS_NOT_SUPPORTED,
        "%sdesc is %s and another operand is ACL_FLOAT4_E2M1; FP8 and FP4 cannot be mixed",
        operand->name, type_of(operand)->name);
}

static aclblasStatus_t check_order(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    if ((uint32_t)operand->layout.order < ART_COUNT(orders)) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "%sdesc has ORDER=%d, need an ACLBLASLT_ORDER_* value", operand->name,
                    operand->layout.order);
}

static aclblasStatus_t check_permuted(const art_lt_request *request, const art_lt_operand *operand)
{
    if (!art_lt_is_permuted(operand) ||
        art_lt_count(request, art_lt_is_plain_float) < request->count)
        return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "%sdesc has ORDER=%s, which needs an operand of an integer, FP8 or FP4 type",
                    operand->name, orders[operand->layout.order].name);
}

/* In elements. SIZE_MAX if it overflows. */
static size_t least_stride(const art_lt_layout *layout)
{
    if (layout->order == ACLBLASLT_ORDER_COL) return layout->rows;
    if (layout->order == ACLBLASLT_ORDER_ROW) return layout->cols;
    return art_size_mul(art_round_up(layout->rows, orders[layout->order].tile_rows), ART_STRIP);
}

static aclblasStatus_t check_ld(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    const art_lt_layout *layout = &operand->layout;
    const bool packed = art_lt_is_fp4(operand);
    const size_t least = art_ceil_div(least_stride(layout), packed ? 2 : 1);
    if (layout->ld > 0 && (size_t)layout->ld >= least) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_INVALID_VALUE,
                    "%sdesc has LD=%" PRId64 ", need >= %zu%s for %" PRIu64 " x %" PRIu64
                    " in order %s",
                    operand->name, layout->ld, least, packed ? " bytes" : "", layout->rows,
                    layout->cols, orders[layout->order].name);
}

/* The vendor has no upper limits. This one keeps all our size arithmetic from overflowing. */
static aclblasStatus_t check_size(const art_lt_request *request, const art_lt_operand *operand)
{
    (void)request;
    const art_lt_layout *layout = &operand->layout;
    const art_matrix matrix = art_lt_matrix(operand);
    const size_t elements = art_size_mul(art_matrix_blocks(&matrix), (size_t)layout->ld);
    if (elements <= SIZE_MAX / 128) return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_INVALID_VALUE,
                    "%sdesc is %" PRIu64 " x %" PRIu64 " with LD=%" PRId64
                    ", which is more than any address space holds",
                    operand->name, layout->rows, layout->cols, layout->ld);
}

aclblasStatus_t art_lt_check_operands(const art_lt_request *request)
{
    static check_fn *const checks[] = {
        check_shape,        check_op,    check_batch,    check_type, check_same_kind,
        check_small_floats, check_order, check_permuted, check_ld,   check_size,
    };
    for (size_t check = 0; check < ART_COUNT(checks); check++)
        for (size_t i = 0; i < request->count; i++)
            ART_TRY(checks[check](request, &request->operands[i]));
    return ACLBLAS_STATUS_SUCCESS;
}

aclblasStatus_t art_lt_check_scale_type(const art_lt_request *request)
{
    const art_lt_operand *a = &request->operands[ART_LT_A], *c = &request->operands[ART_LT_C];
    ART_TRY(check_type(request, a));
    const bool fp4 = art_lt_a_or_c_is_fp4(request);
    const bool integer = is_integer(a) && !fp4 && !is_fp8(c);
    if (request->scale_type == (integer ? ACL_INT32 : ACL_FLOAT) ||
        (fp4 && request->scale_type == ACL_BF16))
        return ACLBLAS_STATUS_SUCCESS;
    return art_fail(ACLBLAS_STATUS_NOT_SUPPORTED,
                    "transformDesc has SCALE_TYPE=%d, need %s for the types of Adesc and Cdesc",
                    request->scale_type,
                    integer ? "ACL_INT32"
                    : fp4   ? "ACL_FLOAT or ACL_BF16"
                            : "ACL_FLOAT");
}

/* `crossed` is relative to a C whose lines are rows. */
art_matrix art_lt_matrix(const art_lt_operand *operand)
{
    const art_lt_layout *layout = &operand->layout;
    const art_format format = type_of(operand)->format;
    const bool by_columns = layout->order == ACLBLASLT_ORDER_COL;
    return (art_matrix){
        .format = format,
        .order = orders[layout->order].order,
        .lines = by_columns ? layout->cols : layout->rows,
        .length = by_columns ? layout->rows : layout->cols,
        .stride = (size_t)layout->ld * art_format_bytes(format, 1),
        .crossed = by_columns != art_lt_is_transposed(operand),
    };
}
