/* aclrtRandomNumAsync. */
#include <string.h>

#include "kernels/random.h"
#include "nn/types.h"
#include "os/parallel.h"
#include "os/vm.h"
#include "runtime/gate.h"

/* The task's spans. The first four are numbers, each given inline or by a device address. */
enum { FIRST, SECOND, SEED, COUNT, PARAMETERS, COUNTER = PARAMETERS, RESULT, SPANS };

enum { VALUES_PER_ITEM = 32 << 10 };

typedef struct random_args {
    art_distribution distribution;
    art_number type;
    uint64_t values[PARAMETERS];
    uint8_t sizes[PARAMETERS];
    size_t result_bytes;
} random_args;

typedef struct random_loop {
    art_random random;
    void *result;
    size_t count;
} random_loop;

static void fill_item(void *context, size_t item)
{
    static const art_random_kernels *const variants[] = ART_VARIANTS(art_random);
    const random_loop *loop = context;
    const size_t begin = item * VALUES_PER_ITEM;
    const size_t end = art_min(begin + VALUES_PER_ITEM, loop->count);
    variants[art_active_isa()]->fill(&loop->random, loop->result, begin, end);
}

static size_t bytes_for(const random_args *args, uint64_t count)
{
    if (args->distribution == ART_RANDOM_DROPOUT) return art_ceil_div(count, 8);
    return art_size_mul(count, art_number_size(args->type));
}

static void run_random(const void *task_args, void *const *data)
{
    random_args args = *(const random_args *)task_args;
    for (size_t i = 0; i < PARAMETERS; i++) {
        if (data[i]) memcpy(&args.values[i], data[i], args.sizes[i]);
    }
    random_loop loop = {
        {args.distribution,
         args.type,
         args.values[FIRST],
         args.values[SECOND],
         args.values[SEED],
         {0}},
        data[RESULT],
        args.values[COUNT],
    };
    if (bytes_for(&args, loop.count) > args.result_bytes) {
        art_refuse_extent("randomResultAddr", bytes_for(&args, loop.count), args.result_bytes);
        return;
    }
    memcpy(loop.random.counter, data[COUNTER], sizeof loop.random.counter);
    art_parallel_for(art_ceil_div(loop.count, VALUES_PER_ITEM), fill_item, &loop);
    art_random_advance(&loop.random, loop.count);
    memcpy(data[COUNTER], loop.random.counter, sizeof loop.random.counter);
}

typedef struct random_task {
    random_args args;
    art_span spans[SPANS];
} random_task;

/* A value shorter than `width` is extended with zeros. */
static aclError take_parameter(random_task *task, size_t index, const char *name,
                               const aclrtRandomParaInfo *info, size_t width)
{
    if (info->isAddr > 1) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "%s.isAddr=%d, need 0 or 1", name,
                        info->isAddr);
    }
    if (info->size == 0 || info->size > width) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "%s.size=%d, need 1 to %zu", name, info->size,
                        width);
    }
    task->args.sizes[index] = info->size;
    if (info->isAddr) {
        const void *address;
        memcpy(&address, info->valueOrAddr, sizeof address);
        task->spans[index] = art_span_bytes(name, ART_READ, address, info->size);
    } else {
        memcpy(&task->args.values[index], info->valueOrAddr, info->size);
    }
    return ACL_SUCCESS;
}

static aclError take_distribution(random_task *task, const aclrtRandomNumFuncParaInfo *function)
{
    const aclrtRandomNumFuncType kind = function->funcType;
    const size_t width = art_number_size(task->args.type);
    if ((unsigned)kind > ACL_RT_RANDOM_NUM_FUNC_TYPE_TRUNCATED_NORMAL_DIS) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "funcType=%d, need 0 to 3", (int)kind);
    }
    if (kind == ACL_RT_RANDOM_NUM_FUNC_TYPE_UNIFORM_DIS) {
        task->args.distribution = ART_RANDOM_UNIFORM;
        ART_TRY(take_parameter(task, FIRST, "min", &function->paramInfo.uniformDisInfo.min, width));
        return take_parameter(task, SECOND, "max", &function->paramInfo.uniformDisInfo.max, width);
    }
    if (art_number_category(task->args.type) != ART_FLOATING) {
        return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                        "funcType=%d, but %s has only the uniform distribution", (int)kind,
                        art_number_name(task->args.type));
    }
    if (kind == ACL_RT_RANDOM_NUM_FUNC_TYPE_DROPOUT_BITMASK) {
        task->args.distribution = ART_RANDOM_DROPOUT;
        return take_parameter(task, FIRST, "dropoutRation",
                              &function->paramInfo.dropoutBitmaskInfo.dropoutRation, width);
    }
    task->args.distribution =
        kind == ACL_RT_RANDOM_NUM_FUNC_TYPE_NORMAL_DIS ? ART_RANDOM_NORMAL : ART_RANDOM_TRUNCATED;
    ART_TRY(take_parameter(task, FIRST, "mean", &function->paramInfo.normalDisInfo.mean, width));
    return take_parameter(task, SECOND, "stddev", &function->paramInfo.normalDisInfo.stddev, width);
}

/* As the vendor's runtime does, this overwrites the caller's data type with an index of its own. */
static aclError take_type(random_task *task, const aclrtRandomNumTaskInfo *info)
{
    static const aclDataType types[] = {ACL_INT32, ACL_INT64,   ACL_UINT32, ACL_UINT64,
                                        ACL_BF16,  ACL_FLOAT16, ACL_FLOAT};
    for (uint32_t index = 0; index < ART_COUNT(types); index++) {
        if (types[index] != info->dataType) continue;
        art_number_from_acl(info->dataType, &task->args.type);
        art_vm_try_store((void *)&info->dataType, &index, sizeof index);
        return ACL_SUCCESS;
    }
    return art_fail(ACL_ERROR_INVALID_PARAM,
                    "taskInfo->dataType=%d, need ACL_FLOAT, ACL_FLOAT16, ACL_BF16 or an integer "
                    "type of 32 or 64 bits. Each call overwrites it, so set it before each",
                    (int)info->dataType);
}

aclError aclrtRandomNumAsync(const aclrtRandomNumTaskInfo *taskInfo, aclrtStream stream,
                             void *reserve)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    ART_REQUIRE(taskInfo, ACL_ERROR_INVALID_PARAM);
    random_task task = {0};
    ART_TRY(take_type(&task, taskInfo));
    ART_TRY(art_check_stream_handle(stream));
    if (reserve) return art_fail(ACL_ERROR_RT_PARAM_INVALID, "reserve=%p, need NULL", reserve);
    ART_TRY(art_check_stream_owner(stream));
    ART_TRY(take_distribution(&task, &taskInfo->randomNumFuncParaInfo));
    ART_REQUIRE(taskInfo->randomCounterAddr, ACL_ERROR_RT_PARAM_INVALID);
    ART_REQUIRE(taskInfo->randomResultAddr, ACL_ERROR_RT_PARAM_INVALID);
    ART_TRY(take_parameter(&task, SEED, "randomSeed", &taskInfo->randomSeed, sizeof(uint64_t)));
    ART_TRY(take_parameter(&task, COUNT, "randomNum", &taskInfo->randomNum, sizeof(uint64_t)));
    ART_TRY(art_check_stream_usable(stream));

    /* A count in device memory may be anything by the time the task runs. */
    task.args.result_bytes = taskInfo->randomNum.isAddr
                                 ? art_max(1, art_bytes_from(taskInfo->randomResultAddr))
                                 : bytes_for(&task.args, task.args.values[COUNT]);
    task.spans[COUNTER] =
        art_span_bytes("randomCounterAddr", ART_UPDATE, taskInfo->randomCounterAddr, 16);
    task.spans[RESULT] = art_span_bytes("randomResultAddr", ART_WRITE, taskInfo->randomResultAddr,
                                        task.args.result_bytes);
    return art_submit(stream, ART_WORK(run_random, task.args, task.spans));
}
