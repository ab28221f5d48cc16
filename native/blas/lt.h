/* What the parts of aclblasLt share. */
#ifndef ART_BLAS_LT_H
#define ART_BLAS_LT_H

#include "cann_ops_blasLt.h"
#include "kernels/transform.h"
#include "runtime/handle.h"

extern const art_handle_kind art_lt_handle_kind, art_lt_layout_kind, art_lt_descriptor_kind;

/* Attributes hold whatever the user stored: only a transform checks them. */
typedef struct art_lt_layout {
    int32_t type, order, batch_count;
    uint64_t rows, cols;
    int64_t ld, batch_offset;
} art_lt_layout;

typedef struct art_lt_descriptor {
    int32_t scale_type, pointer_mode, op_a, op_b;
} art_lt_descriptor;

typedef struct art_lt_operand {
    const char *name;
    const void *data;
    art_lt_layout layout;
    int32_t op; /* ACLBLAS_OP_N for C */
} art_lt_operand;

/* In the order of the checks. B comes last because it is an operand only if beta is not zero. */
enum { ART_LT_A, ART_LT_C, ART_LT_B };

/* A copy of everything that one aclblasLtMatrixTransform call was given. */
typedef struct art_lt_request {
    art_lt_operand operands[3];
    size_t count;
    int32_t scale_type;
    art_scale alpha, beta;
} art_lt_request;

/* Logs if the user asked for this category. The lock is released while a callback runs. */
void art_lt_log(aclblasLtLogMask_t category, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The checks that come before the matrix pointers are looked at, and those that come after. */
aclblasStatus_t art_lt_check_scale_type(const art_lt_request *request);
aclblasStatus_t art_lt_check_operands(const art_lt_request *request);

/* For a request that passed its checks. */
art_matrix art_lt_matrix(const art_lt_operand *operand);
void art_lt_warn_of_hardware(const art_lt_request *request);
aclblasStatus_t art_lt_submit(const art_lt_request *request, aclrtStream stream);

/* Inside a task: computes C tile by tile, on several threads if that pays. An input may share
 * memory with C only if it is C itself, laid out alike. */
void art_lt_compute(art_transform transform, art_transform_data data);

static inline bool art_lt_is_transposed(const art_lt_operand *operand)
{
    return operand->op != ACLBLAS_OP_N;
}

static inline bool art_lt_is_permuted(const art_lt_operand *operand)
{
    return operand->layout.order == ACLBLASLT_ORDER_COL4_4R2_8C ||
           operand->layout.order == ACLBLASLT_ORDER_COL32_2R_4R4;
}

static inline bool art_lt_is_plain_float(const art_lt_operand *operand)
{
    const int32_t type = operand->layout.type;
    return type == ACL_FLOAT || type == ACL_FLOAT16 || type == ACL_BF16;
}

static inline bool art_lt_is_fp4(const art_lt_operand *operand)
{
    return operand->layout.type == ACL_FLOAT4_E2M1;
}

static inline bool art_lt_a_or_c_is_fp4(const art_lt_request *request)
{
    return art_lt_is_fp4(&request->operands[ART_LT_A]) ||
           art_lt_is_fp4(&request->operands[ART_LT_C]);
}

/* How many of the operands have a property. */
static inline size_t art_lt_count(const art_lt_request *request,
                                  bool (*has)(const art_lt_operand *))
{
    size_t count = 0;
    for (size_t i = 0; i < request->count; i++) count += has(&request->operands[i]);
    return count;
}

#endif
