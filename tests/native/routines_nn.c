#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
#include "routines.h"

/* Each can be cast to those after it. */
static const aclDataType types[] = {ACL_BOOL,  ACL_UINT8,  ACL_INT8,      ACL_INT16,
                                    ACL_INT32, ACL_INT64,  ACL_FLOAT16,   ACL_BF16,
                                    ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};

typedef enum view { PACKED, TRANSPOSED, SPACED, ONE_ROW, ONE_COLUMN, VIEWS } view;

static aclTensor *new_tensor(aclDataType type, view chosen, int64_t rows, int64_t cols)
{
    const int64_t dims[] = {chosen == ONE_ROW ? 1 : rows, chosen == ONE_COLUMN ? 1 : cols};
    const int64_t step = chosen == SPACED ? 3 : 1, offset = pick(2);
    const int64_t strides[] = {chosen == TRANSPOSED ? 1 : dims[1] * step,
                               chosen == TRANSPOSED ? dims[0] : step};
    const int64_t count = offset + (dims[0] - 1) * strides[0] + (dims[1] - 1) * strides[1] + 1;
    aclTensor *made = aclCreateTensor(dims, 2, type, strides, offset, ACL_FORMAT_ND, &count, 1,
                                      array_of(type, (size_t)count));
    CHECK(made);
    return made;
}

static void operator_case(aclrtStream stream, int64_t rows, int64_t cols)
{
    const uint32_t widest = pick(COUNT(types));
    const bool mixed = pick(2);
    aclTensor *tensors[3]; /* self, other, out */
    for (size_t i = 0; i < COUNT(tensors); i++) {
        const aclDataType type = types[mixed && i < 2 ? pick(widest + 1) : widest];
        tensors[i] =
            new_tensor(type, pick(2) ? PACKED : pick(i == 1 ? VIEWS : ONE_ROW), rows, cols);
    }
    aclScalar *alpha = aclCreateScalar(&(int32_t){1 + 2 * (int32_t)pick(2)}, ACL_INT32);
    aclOpExecutor *executor;
    uint64_t size;
    if (pick(2)) {
        OK(aclnnAddGetWorkspaceSize(tensors[0], tensors[1], alpha, tensors[2], &size, &executor));
        OK(aclnnAdd(NULL, size, executor, stream));
    } else {
        OK(aclnnMulGetWorkspaceSize(tensors[0], tensors[1], tensors[2], &size, &executor));
        OK(aclnnMul(NULL, size, executor, stream));
    }
    OK(aclnnInplaceMulGetWorkspaceSize(tensors[2], tensors[1], &size, &executor));
    OK(aclnnInplaceMul(NULL, size, executor, stream));
    end_case();
    OK(aclDestroyScalar(alpha));
    for (size_t i = 0; i < COUNT(tensors); i++) OK(aclDestroyTensor(tensors[i]));
}

static void reduce_case(aclrtStream stream, size_t count)
{
    const size_t size = count * sizeof(int16_t);
    int16_t *target = array_of(ACL_INT16, count);
    const int16_t *source = array_of(ACL_INT16, count);
    const int16_t *before = memcpy(array_of(ACL_INT16, count), target, size);
    OK(aclrtReduceAsync(target, source, size, ACL_RT_MEMCPY_SDMA_AUTOMATIC_MAX, ACL_INT16, stream,
                        NULL));
    end_case();
    for (size_t i = 0; i < count; i++)
        CHECK(target[i] == (source[i] > before[i] ? source[i] : before[i]));
}

static aclrtRandomParaInfo parameter(const void *value, uint8_t size)
{
    aclrtRandomParaInfo info = {.size = size};
    memcpy(info.valueOrAddr, value, size);
    return info;
}

static void random_case(aclrtStream stream, uint64_t count)
{
    const aclrtRandomNumFuncType distribution = pick(4);
    const bool mask = distribution == ACL_RT_RANDOM_NUM_FUNC_TYPE_DROPOUT_BITMASK;
    float *values = mask ? array_of(ACL_UINT8, (count + 7) / 8) : array_of(ACL_FLOAT, count);
    const aclrtUniformDisInfo limits = {parameter(&(float){0.25F}, 4), parameter(&(float){2}, 4)};
    aclrtRandomNumTaskInfo task = {
        .dataType = ACL_FLOAT,
        .randomNumFuncParaInfo = {distribution, {.uniformDisInfo = limits}},
        .randomResultAddr = values,
        .randomCounterAddr = array_of(ACL_UINT8, 16),
        .randomSeed = parameter(&count, 8),
        .randomNum = parameter(&count, 8)};
    OK(aclrtRandomNumAsync(&task, stream, NULL));
    end_case();
    for (size_t i = 0; distribution == ACL_RT_RANDOM_NUM_FUNC_TYPE_UNIFORM_DIS && i < count; i++)
        CHECK(values[i] >= 0.25F && values[i] < 2);
}

void nn_cases(aclrtStream stream)
{
    for (int i = 0; i < 400; i++) {
        const bool for_threads = i < 2;
        const int rows = for_threads ? 301 : ragged(20), cols = for_threads ? 1031 : ragged(130);
        operator_case(stream, rows, cols);
        if (i % 4 == 0) reduce_case(stream, (size_t)rows * (size_t)cols);
        if (i % 4 == 1) random_case(stream, (uint64_t)rows * (uint64_t)cols);
    }
}
