/* Signalling through a word of device memory. */
#include <stdatomic.h>

#include "os/thread.h"
#include "runtime/stream.h"

/* The host may store to managed memory without a call. */
#define MANAGED_POLL_INTERVAL (2 * ART_MILLISECOND)

typedef struct value_args {
    uint64_t value;
    uint32_t condition;
} value_args;

static bool step_write(art_task *task)
{
    atomic_store((_Atomic uint64_t *)task->data[0], ((const value_args *)task->args)->value);
    return true;
}

static bool satisfies(uint64_t word, const value_args *args)
{
    if (args->condition == ACL_STREAM_WAIT_VALUE_GEQ) return (int64_t)(word - args->value) >= 0;
    if (args->condition == ACL_STREAM_WAIT_VALUE_EQ) return word == args->value;
    return args->condition == ACL_STREAM_WAIT_VALUE_AND ? word & args->value
                                                        : ~(word | args->value);
}

static bool step_wait(art_task *task)
{
    /* A copy stores its bytes in any order, so the word means nothing until the copy has ended. */
    if (!art_is_being_written(task->spans[0].base, sizeof(uint64_t)) &&
        satisfies(atomic_load((_Atomic uint64_t *)task->data[0]), task->args))
        return true;
    art_park_on_memory(task->stream);
    if (task->blocks[0]->arena->kind == ART_MANAGED_MEMORY)
        art_alarm_within(&task->stream->alarm, MANAGED_POLL_INTERVAL);
    return false;
}

static const art_task_type write_task = {.role = ART_ROLE_ORDERING, .step = step_write};
static const art_task_type wait_task = {.role = ART_ROLE_VALUE_WAIT, .step = step_wait};

static aclError queue(const art_task_type *type, void *devAddr, value_args args,
                      uint32_t last_condition, aclrtStream handle)
{
    ART_REQUIRE(devAddr, ACL_ERROR_INVALID_PARAM);
    ART_TRY(art_check_stream_handle(handle));
    if (args.condition > last_condition)
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "flag=%u, need at most %u", args.condition,
                        last_condition);
    if (!art_is_device_memory(devAddr))
        return art_fail(ACL_ERROR_RT_PARAM_INVALID, "devAddr=%p is not device memory", devAddr);
    art_stream *stream;
    ART_TRY(art_stream_usable(handle, &stream));
    if ((uintptr_t)devAddr % sizeof(uint64_t))
        return art_fail(ACL_ERROR_RT_ADDR_UNALIGNED, "devAddr=%p, need a multiple of 8", devAddr);
    const art_span spans[] = {
        art_span_bytes("devAddr", ART_SIGNAL | (type == &write_task ? ART_WRITE : ART_READ),
                       devAddr, sizeof(uint64_t))};
    return art_enqueue(stream, art_task_new(type, ART_WORK(NULL, args, spans)));
}

aclError aclrtValueWrite(void *devAddr, uint64_t value, uint32_t flag, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return queue(&write_task, devAddr, (value_args){value, flag}, 0, stream);
}

aclError aclrtValueWait(void *devAddr, uint64_t value, uint32_t flag, aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_RT_INTERNAL_ERROR);
    return queue(&wait_task, devAddr, (value_args){value, flag}, ACL_STREAM_WAIT_VALUE_NOR, stream);
}
