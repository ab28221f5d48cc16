#include "runtime/ordering.h"

#include "os/thread.h"

typedef struct ordering {
    art_signal *other; /* the latch to set, the signal to clear, or what counts the wait */
    bool clears;
    uint32_t timeout;
    uint64_t deadline;
} ordering;

static void clear(art_signal *signal)
{
    signal->set = false;
}

static bool step_set(art_task *task)
{
    const ordering *args = task->args;
    if (args->other) art_signal_set(args->other, task);
    return true;
}

static bool step_clear(art_task *task)
{
    clear(((const ordering *)task->args)->other);
    return true;
}

static bool step_wait(art_task *task)
{
    ordering *args = task->args;
    if (task->awaits->set) {
        if (args->clears) clear(task->awaits);
        return true;
    }
    if (args->timeout) {
        if (!args->deadline) args->deadline = art_now() + args->timeout * ART_SECOND;
        if (art_now() >= args->deadline) {
            art_task_fail(task, ACL_ERROR_RT_TASK_TIMEOUT,
                          "nothing was recorded within its timeout of %u s", args->timeout);
            return true;
        }
        art_alarm_set(&task->stream->alarm, args->deadline);
    }
    art_append(&task->awaits->parked, &task->stream->place);
    return false;
}

static void release(art_task *task)
{
    art_signal_release(((const ordering *)task->args)->other);
}

static const art_task_type set_task = {ART_ROLE_ORDERING, step_set, NULL, release};
static const art_task_type clear_task = {ART_ROLE_ORDERING, step_clear, NULL, release};
static const art_task_type wait_task = {ART_ROLE_ORDERING, step_wait, NULL, release};

static aclError queue(art_stream *stream, const art_task_type *type, ordering args,
                      art_signal *sets, art_signal *awaits)
{
    art_task *task = art_task_new(type, &(art_work){.args = &args, .args_size = sizeof args});
    if (!task) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    if (args.other) art_signal_hold(args.other);
    task->sets = sets ? art_signal_hold(sets) : NULL;
    task->awaits = awaits ? art_signal_hold(awaits) : NULL;
    return art_enqueue(stream, task);
}

aclError art_queue_set(art_stream *stream, art_signal *signal, art_signal *latch)
{
    return queue(stream, &set_task, (ordering){.other = latch}, signal, NULL);
}

aclError art_queue_clear(art_stream *stream, art_signal *signal)
{
    return queue(stream, &clear_task, (ordering){.other = signal}, NULL, NULL);
}

aclError art_queue_wait(art_stream *stream, const art_signal_wait *wait)
{
    return queue(stream, &wait_task, (ordering){wait->counted_by, wait->clears, wait->timeout, 0},
                 NULL, wait->signal);
}
