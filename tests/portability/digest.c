/* Runs every family of kernels on seeded inputs, and prints a hash of each result. compare.sh
 * requires the same lines from every build. No input leads to a NaN, whose payload may differ. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
#include "cann_ops_blas.h"
#include "cann_ops_blasLt.h"
#include "cann_ops_sparse.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OK(call) require_success((int)(call), #call)

enum { BUFFER_BYTES = 8 << 20, BUFFERS = 7 };

static void *buffers[BUFFERS];
static float host[BUFFER_BYTES / sizeof(float)];
static aclrtStream stream;
static aclblasLtHandle_t lt;

static void require_success(int status, const char *call)
{
    if (status == 0) return;
    const char *message = aclGetRecentErrMsg();
    fprintf(stderr, "%s gave %d: %s\n", call, status, message ? message : "");
    exit(1);
}

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

/* Floats whose magnitudes start at 2^exponent and span `octaves` powers of two. */
static float *fill(void *device, size_t count, int exponent, unsigned octaves)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = next_random();
        const float magnitude =
            ldexpf((float)(bits >> 8 | 1 << 23), exponent - 23 + (int)(next_random() % octaves));
        host[i] = bits & 1 ? magnitude : -magnitude;
    }
    OK(aclrtSynchronizeStream(stream));
    OK(aclrtMemcpy(device, BUFFER_BYTES, host, count * sizeof(float), ACL_MEMCPY_HOST_TO_DEVICE));
    return device;
}

/* Ends the line that the caller has begun. */
static void print_hash(const void *device, size_t size)
{
    OK(aclrtSynchronizeStream(stream));
    OK(aclrtMemcpy(host, sizeof host, device, size, ACL_MEMCPY_DEVICE_TO_HOST));
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)host)[i]) * 0x100000001B3u;
    printf(" %016" PRIx64 "\n", hash);
}

typedef struct matrix {
    aclDataType type;
    aclblasLtOrder_t order;
    int rows, cols;
    void *data;
} matrix;

static aclblasLtMatrixLayout_t layout_of(matrix m)
{
    const int least[] = {m.rows, m.cols, 32 * m.rows, 256 * ((m.rows + 7) / 8),
                         1024 * ((m.rows + 31) / 32)};
    const int ld = m.type == ACL_FLOAT4_E2M1 ? (least[m.order] + 1) / 2 : least[m.order];
    aclblasLtMatrixLayout_t layout;
    OK(aclblasLtMatrixLayoutCreate(&layout, m.type, m.rows, m.cols, ld));
    OK(aclblasLtMatrixLayoutSetAttribute(layout, ACLBLASLT_MATRIX_LAYOUT_ORDER, &m.order, 4));
    return layout;
}

static bool is_integer(aclDataType type)
{
    return type == ACL_INT8 || type == ACL_INT32;
}

/* c = a, or with b, c = alpha * transpose(a) + beta * b. */
static void transform(matrix a, const matrix *b, matrix c)
{
    const float scales[] = {b ? 0.3f : 1, b ? -0.7f : 0};
    const int32_t factors[] = {b ? 3 : 1, b ? -2 : 0};
    const char *alpha = is_integer(c.type) ? (const char *)factors : (const char *)scales;
    const aclblasOperation_t op = b ? ACLBLAS_OP_T : ACLBLAS_OP_N;
    const aclblasLtMatrixLayout_t layouts[] = {layout_of(a), layout_of(b ? *b : c), layout_of(c)};
    aclblasLtMatrixTransformDesc_t desc;
    OK(aclblasLtMatrixTransformDescCreate(&desc, is_integer(c.type) ? ACL_INT32 : ACL_FLOAT));
    OK(aclblasLtMatrixTransformDescSetAttribute(desc, ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &op,
                                                sizeof op));
    OK(aclblasLtMatrixTransform(lt, desc, alpha, a.data, layouts[0], alpha + 4, b ? b->data : NULL,
                                layouts[1], c.data, layouts[2], stream));
    OK(aclblasLtMatrixTransformDescDestroy(desc));
    for (size_t i = 0; i < COUNT(layouts); i++) OK(aclblasLtMatrixLayoutDestroy(layouts[i]));
}

/* Random values of m's type, from its subnormals to its limit. */
static void fill_matrix(matrix m)
{
    matrix wide = {ACL_FLOAT, ACLBLASLT_ORDER_COL, m.rows, m.cols, buffers[BUFFERS - 1]};
    fill(wide.data, (size_t)m.rows * m.cols, -18, 28);
    if (is_integer(m.type)) wide.type = m.type; /* any bits will do */
    transform(wide, NULL, m);
}

static void *fill_vector(void *device, aclDataType type, int count)
{
    const matrix wide = {ACL_FLOAT, ACLBLASLT_ORDER_COL, count, 1, buffers[BUFFERS - 1]};
    fill(wide.data, count, -12, 12);
    transform(wide, NULL, (matrix){type, ACLBLASLT_ORDER_COL, count, 1, device});
    return device;
}

static void digest_transforms(aclDataType from, aclDataType to, int orders)
{
    enum { ROWS = 131, COLS = 70, ROOM = 4 * 160 * 160 };
    for (int pair = 0; pair < orders * orders; pair++) {
        const aclblasLtOrder_t first = pair / orders, second = pair % orders;
        const matrix a = {from, first, ROWS, COLS, buffers[0]};
        const matrix b = {from, second, COLS, ROWS, buffers[1]};
        fill_matrix(a);
        fill_matrix(b);
        OK(aclrtMemsetAsync(buffers[2], BUFFER_BYTES, 0, 2 * ROOM, stream));
        transform(a, NULL, (matrix){to, second, ROWS, COLS, buffers[2]});
        transform(a, &b, (matrix){to, second, COLS, ROWS, (char *)buffers[2] + ROOM});
        printf("transform type %d to %d, order %d to %d", from, to, first, second);
        print_hash(buffers[2], 2 * ROOM);
    }
}

static void digest_all_transforms(void)
{
    const aclDataType plain[] = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
    const aclDataType narrow[] = {ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E5M2, ACL_FLOAT4_E2M1};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) digest_transforms(plain[i], plain[j], 3);
        digest_transforms(narrow[i], narrow[i], 5);
        digest_transforms(narrow[i], plain[i], 3);
        digest_transforms(plain[i], narrow[i], 3);
    }
    const aclDataType integers[] = {ACL_INT8, ACL_INT32};
    for (size_t i = 0; i < 4; i++) digest_transforms(integers[i / 2], integers[i % 2], 5);

    /* Large enough for threads and for stores that bypass the cache. */
    const matrix a = {ACL_FLOAT, ACLBLASLT_ORDER_COL, 1501, 1390, buffers[0]};
    fill_matrix(a);
    transform(a, NULL, (matrix){ACL_FLOAT, ACLBLASLT_ORDER_ROW, a.rows, a.cols, buffers[1]});
    printf("large transpose");
    print_hash(buffers[1], sizeof(float) * a.rows * a.cols);
}

static void digest_blas(aclblasHandle_t blas, int n, int inc, int exponent)
{
    const size_t floats = 2 * (size_t)n * inc;
    void *x = fill(buffers[0], floats, exponent, 12), *y = fill(buffers[1], floats, -6, 12);
    const float c = 0.6f, s = 0.8f, param[] = {-1, 0.3f, -1.1f, 0.9f, 0.7f};
    float *results = buffers[2];
    OK(aclblasSnrm2(blas, n, x, inc, &results[0]));
    OK(aclblasSasum(blas, n, x, inc, &results[1]));
    OK(aclblasSdot(blas, n, x, inc, y, inc, &results[2]));
    OK(aclblasScnrm2(blas, n, x, 1, &results[3]));
    OK(aclblasCdotu(blas, n, x, 1, y, 1, (uint8_t *)&results[4]));
    OK(aclblasCdotc(blas, n, x, 1, y, 1, (uint8_t *)&results[6]));
    OK(aclblasIsamax(blas, n, x, inc, (int *)&results[8]));
    OK(aclblasIsamin(blas, n, x, inc, (int *)&results[9]));
    printf("reductions n=%d inc=%d 2^%d", n, inc, exponent);
    print_hash(results, 10 * sizeof(float));

    /* Each update feeds the next, so one hash covers them all. */
    OK(aclblasCscal(blas, n, (aclblasComplex){c, -s}, x, inc));
    OK(aclblasSscal(blas, n, &c, x, inc));
    printf("scaling n=%d inc=%d 2^%d", n, inc, exponent);
    print_hash(x, floats * sizeof(float));
    OK(aclblasSaxpy(blas, n, &s, x, inc, y, inc));
    OK(aclblasCaxpy(blas, n, (aclblasComplex){s, c}, y, inc, x, inc));
    OK(aclblasSrot(blas, n, x, inc, y, inc, &c, &s));
    OK(aclblasSrotm(blas, n, x, inc, y, inc, param));
    OK(aclblasCswap(blas, n, x, inc, y, inc));
    printf("updates n=%d inc=%d 2^%d", n, inc, exponent);
    print_hash(y, floats * sizeof(float));
}

static void digest_typed_blas(aclblasHandle_t blas, aclDataType type, int n)
{
    const char *cs = fill_vector(buffers[3], type, 4);
    void *x = fill_vector(buffers[0], type, n), *y = fill_vector(buffers[1], type, n);
    const float c = 0.6f, s = 0.8f;
    OK(aclblasScalex(blas, n, &c, ACL_FLOAT, x, type, 1, ACL_FLOAT));
    OK(aclblasAxpyEx(blas, n, &s, ACL_FLOAT, x, type, 1, y, type, 1, ACL_FLOAT));
    OK(aclblasRotEx(blas, n, x, type, 1, y, type, 1, cs, cs + 4, type, ACL_FLOAT));
    OK(aclblasDotEx(blas, n, x, type, 1, y, type, 1, buffers[2], type, ACL_FLOAT));
    printf("typed updates %d", type);
    print_hash(y, n * aclDataTypeSize(type));
    printf("typed dot %d", type);
    print_hash(buffers[2], aclDataTypeSize(type));
}

static void digest_solvers(aclsparseHandle_t sparse, int m, int batch, int exponent)
{
    int stride = 8;
    while (stride < m) stride *= 2;
    const size_t count = (size_t)stride * batch;
    void *scratch;
    OK(aclrtMalloc(&scratch, 64 * count + BUFFER_BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    for (int solver = 0; solver < 5; solver++) {
        float *band[5], *x = fill(buffers[5], count, exponent, 4);
        for (int i = 0; i < 5; i++) band[i] = fill(buffers[i], count, exponent, 2);
        /* Only two of the solvers cope with a diagonal that does not dominate. */
        float *dl = band[1], *d = solver < 2 ? band[2] : fill(band[2], count, exponent + 3, 2);
        float *du = band[3];
        if (solver == 0)
            OK(aclsparseSgpsvInterleavedBatch(sparse, 0, m, band[0], dl, d, du, band[4], x, batch,
                                              scratch));
        if (solver == 1) OK(aclsparseSgtsv2(sparse, m, batch, dl, d, du, x, m, scratch));
        if (solver == 2) OK(aclsparseSgtsv2Nopivot(sparse, m, batch, dl, d, du, x, m, scratch));
        if (solver == 3)
            OK(aclsparseSgtsvInterleavedBatch(sparse, 0, m, dl, d, du, x, batch, scratch));
        if (solver == 4)
            OK(aclsparseSgtsv2StridedBatch(sparse, m, dl, d, du, x, batch, stride, scratch));
        printf("solver %d m=%d batch=%d 2^%d", solver, m, batch, exponent);
        print_hash(x, count * sizeof(float));
    }
    OK(aclrtFree(scratch));
}

static void digest_operators(aclDataType type)
{
    const int64_t n = 1027;
    aclTensor *t[3];
    for (size_t i = 0; i < COUNT(t); i++)
        t[i] = aclCreateTensor(&n, 1, type, NULL, 0, ACL_FORMAT_ND, &n, 1,
                               fill_vector(buffers[i], type, (int)n));
    aclScalar *alpha = aclCreateScalar(&(float){0.3f}, ACL_FLOAT);
    aclOpExecutor *executor;
    uint64_t size;
    OK(aclnnAddGetWorkspaceSize(t[0], t[1], alpha, t[2], &size, &executor));
    OK(aclnnAdd(buffers[3], size, executor, stream));
    OK(aclnnMulGetWorkspaceSize(t[2], t[1], t[0], &size, &executor));
    OK(aclnnMul(buffers[3], size, executor, stream));
    OK(aclrtReduceAsync(buffers[0], buffers[2], n * aclDataTypeSize(type),
                        ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM, type, stream, NULL));
    printf("operators %d", type);
    print_hash(buffers[0], n * aclDataTypeSize(type));
    OK(aclDestroyScalar(alpha));
    for (size_t i = 0; i < COUNT(t); i++) OK(aclDestroyTensor(t[i]));
}

static aclrtRandomParaInfo by_value(const void *value, uint8_t size)
{
    aclrtRandomParaInfo parameter = {.size = size};
    memcpy(parameter.valueOrAddr, value, size);
    return parameter;
}

static void digest_random(aclrtRandomNumFuncType function)
{
    const uint64_t seed = 7, count = 10240;
    const float first = 0.25f, second = 3;
    aclrtRandomNumTaskInfo task = {
        .dataType = ACL_FLOAT,
        .randomNumFuncParaInfo.funcType = function,
        .randomNumFuncParaInfo.paramInfo.normalDisInfo = {by_value(&first, 4),
                                                          by_value(&second, 4)},
        .randomResultAddr = fill(buffers[0], count, 0, 1),
        .randomCounterAddr = fill(buffers[1], 4, 0, 1),
        .randomSeed = by_value(&seed, 8),
        .randomNum = by_value(&count, 8),
    };
    OK(aclrtRandomNumAsync(&task, stream, NULL));
    printf("random %d", function);
    print_hash(buffers[0], count * sizeof(float));
}

int main(void)
{
    aclblasHandle_t blas = NULL;
    aclsparseHandle_t sparse = NULL;
    OK(aclInit(NULL));
    OK(aclrtSetDevice(0));
    OK(aclrtCreateStream(&stream));
    OK(aclblasCreate(&blas));
    OK(aclblasSetStream(blas, stream));
    OK(aclblasLtCreate(&lt));
    OK(aclsparseCreate(&sparse));
    OK(aclsparseSetStream(sparse, stream));
    for (int i = 0; i < BUFFERS; i++)
        OK(aclrtMalloc(&buffers[i], BUFFER_BYTES, ACL_MEM_MALLOC_HUGE_FIRST));

    digest_all_transforms();
    const int lengths[] = {1, 15, 67, 4099}, exponents[] = {-140, -6, 80};
    for (size_t i = 0; i < COUNT(exponents); i++)
        for (size_t j = 0; j < 2 * COUNT(lengths); j++)
            digest_blas(blas, lengths[j / 2], j % 2 ? 3 : 1, exponents[i]);
    digest_blas(blas, 600011, 1, -6);
    const aclDataType types[] = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
    for (size_t i = 0; i < COUNT(types); i++) {
        digest_typed_blas(blas, types[i], 1027);
        digest_operators(types[i]);
    }
    for (int exponent = -90; exponent <= 90; exponent += 90) {
        digest_solvers(sparse, 5, 37, exponent);
        digest_solvers(sparse, 1000, 1, exponent);
    }
    digest_solvers(sparse, 61, 2100, 0);
    for (int function = 0; function < 4; function++) digest_random(function);
    return 0;
}
