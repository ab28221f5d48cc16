#include "cann_ops_blasLt.h"
#include "routines.h"

typedef struct matrix {
    aclblasLtMatrixLayout_t layout;
    void *data;
    size_t size;
} matrix;

/* Types that may be mixed. Without the last of its family a transform has only three orders. */
static const aclDataType families[][4] = {
    {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_FLOAT},
    {ACL_INT8, ACL_INT32, ACL_INT32, ACL_INT8},
    {ACL_FLOAT, ACL_FLOAT16, ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN},
    {ACL_FLOAT, ACL_BF16, ACL_FLOAT4_E2M1, ACL_FLOAT4_E2M1},
};
enum { PLAIN_FLOATS, INTEGERS };

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/* An array in one of the two plain orders ends with its last element. */
static matrix new_matrix(aclDataType type, int32_t order, size_t rows, size_t cols, size_t padding)
{
    const size_t lengths[] = {rows, cols, 32 * rows, 32 * round_up(rows, 8),
                              32 * round_up(rows, 32)};
    const size_t lines[] = {cols, rows, round_up(cols, 32) / 32};
    const bool packed = type == ACL_FLOAT4_E2M1;
    const size_t length = packed ? (lengths[order] + 1) / 2 : lengths[order];
    const size_t count = (lines[order < 2 ? order : 2] - 1) * (length + padding) + length;
    matrix made = {.data = array_of(packed ? ACL_UINT8 : type, count),
                   .size = count * (packed ? 1 : aclDataTypeSize(type))};
    OK(aclblasLtMatrixLayoutCreate(&made.layout, type, rows, cols, (int64_t)(length + padding)));
    OK(aclblasLtMatrixLayoutSetAttribute(made.layout, ACLBLASLT_MATRIX_LAYOUT_ORDER, &order,
                                         sizeof order));
    return made;
}

static aclblasLtMatrixTransformDesc_t new_transform(bool integers, bool transpose_a,
                                                    bool transpose_b)
{
    aclblasLtMatrixTransformDesc_t made;
    const int32_t a = transpose_a ? ACLBLAS_OP_T : ACLBLAS_OP_N;
    const int32_t b = transpose_b ? ACLBLAS_OP_T : ACLBLAS_OP_N;
    OK(aclblasLtMatrixTransformDescCreate(&made, integers ? ACL_INT32 : ACL_FLOAT));
    OK(aclblasLtMatrixTransformDescSetAttribute(made, ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &a,
                                                sizeof a));
    OK(aclblasLtMatrixTransformDescSetAttribute(made, ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, &b,
                                                sizeof b));
    return made;
}

static void mixed_case(aclblasLtHandle_t lt, aclrtStream stream, size_t rows, size_t cols)
{
    const size_t family = pick(COUNT(families)), special = pick(2) ? 0 : 2;
    const bool transposed[] = {pick(2), pick(2), false};
    matrix operands[3];
    for (size_t i = 0; i < COUNT(operands); i++) {
        const aclDataType type = families[family][i == special ? 3 : pick(4)];
        const int32_t order = (int32_t)pick(family == PLAIN_FLOATS ? 3 : 5);
        operands[i] = new_matrix(type, order, transposed[i] ? cols : rows,
                                 transposed[i] ? rows : cols, pick(2) ? 0 : 5);
    }
    static const int32_t integers[] = {0, 1, -3};
    static const float floats[] = {0, 1, -0.75F};
    const size_t alpha = 1 + pick(2), beta = pick(2) ? 0 : 2;
    const bool integral = family == INTEGERS;
    aclblasLtMatrixTransformDesc_t transform =
        new_transform(integral, transposed[0], transposed[1]);
    OK(aclblasLtMatrixTransform(
        lt, transform, integral ? (const void *)&integers[alpha] : &floats[alpha], operands[0].data,
        operands[0].layout, integral ? (const void *)&integers[beta] : &floats[beta],
        operands[1].data, operands[1].layout, operands[2].data, operands[2].layout, stream));
    end_case();
    OK(aclblasLtMatrixTransformDescDestroy(transform));
    for (size_t i = 0; i < COUNT(operands); i++)
        OK(aclblasLtMatrixLayoutDestroy(operands[i].layout));
}

/* Transposing into any order and back gives the original. */
static void round_trip_case(aclblasLtHandle_t lt, aclrtStream stream, size_t rows, size_t cols)
{
    static const aclDataType types[] = {ACL_INT8, ACL_INT32, ACL_FLOAT16, ACL_FLOAT};
    const aclDataType type = PICK(types);
    const bool integral = type == ACL_INT8 || type == ACL_INT32;
    const void *one = integral ? (const void *)&(int32_t){1} : &(float){1};
    matrix stops[3];
    stops[0] = new_matrix(type, ACLBLASLT_ORDER_ROW, rows, cols, 0);
    stops[1] = new_matrix(type, (int32_t)pick(integral ? 5 : 3), cols, rows, 0);
    stops[2] = new_matrix(type, ACLBLASLT_ORDER_ROW, rows, cols, 0);
    aclblasLtMatrixTransformDesc_t transform = new_transform(integral, true, false);
    for (size_t i = 0; i < 2; i++)
        OK(aclblasLtMatrixTransform(lt, transform, one, stops[i].data, stops[i].layout, NULL, NULL,
                                    NULL, stops[i + 1].data, stops[i + 1].layout, stream));
    end_case();
    CHECK(memcmp(stops[0].data, stops[2].data, stops[0].size) == 0);
    OK(aclblasLtMatrixTransformDescDestroy(transform));
    for (size_t i = 0; i < COUNT(stops); i++) OK(aclblasLtMatrixLayoutDestroy(stops[i].layout));
}

void transform_cases(aclrtStream stream)
{
    aclblasLtHandle_t lt = NULL;
    OK(aclblasLtCreate(&lt));
    for (int i = 0; i < 400; i++) {
        const bool for_threads = i < 3;
        const size_t rows = for_threads ? 517 : (size_t)ragged(100);
        const size_t cols = for_threads ? 771 : (size_t)ragged(100);
        (i % 4 ? mixed_case : round_trip_case)(lt, stream, rows, cols);
    }
    OK(aclblasLtDestroy(lt));
}
