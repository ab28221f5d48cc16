#include "runtime/queue.h"

#include <string.h>

#include "os/parallel.h"
#include "runtime/device.h"
#include "runtime/observer.h"
#include "runtime/state.h"
#include "runtime/wait.h"
#include "runtime/workers.h"

/* Waking a worker costs more than many tasks, and the host usually waits at once and runs them
 * itself. So a library task gets a worker only after it has been ready for this long. */
#define HOST_HEAD_START (500 * ART_MICROSECOND)
/* Looking for such tasks that often takes 3% of a busy core. So while the host takes every task
 * itself, the looks grow further apart, by up to this. */
#define MAX_LOOK_DELAY (4 * HOST_HEAD_START)

static struct {
    art_list woken, ready, held_back, on_memory, working; /* of streams */
    uint64_t hurried;                           /* the newest task when the host last waited */
    uint64_t became_ready, became_ready_before; /* counts, now and at the last look */
    uint64_t newest_before;
    uint64_t look_delay;
} queues;

static void look_for_unclaimed_tasks(art_alarm *alarm)
{
    const bool busy = queues.became_ready != queues.became_ready_before;
    if (queues.ready.first) {
        const art_task *oldest = art_first_task(ART_OWNER(queues.ready.first, art_stream, place));
        if (!busy || oldest->number <= queues.newest_before) art_call_worker();
    }
    queues.became_ready_before = queues.became_ready;
    queues.newest_before = art_newest_task();
    const uint64_t longer = art_min(queues.look_delay + HOST_HEAD_START, MAX_LOOK_DELAY);
    queues.look_delay = busy && !queues.ready.first ? longer : 0;
    /* Staying set while work keeps coming spares each submission a system call. */
    if (busy) art_alarm_within(alarm, HOST_HEAD_START + queues.look_delay);
}

static art_alarm unclaimed_tasks = {.ring = look_for_unclaimed_tasks};

void art_wake_stream(art_stream *stream)
{
    art_append(&queues.woken, &stream->place);
}

void art_wake_streams(art_list *parked)
{
    while (parked->first) art_append(&queues.woken, parked->first);
}

static void wake_by_alarm(art_alarm *alarm)
{
    art_wake_stream(ART_OWNER(alarm, art_stream, alarm));
}

void art_park_on_memory(art_stream *stream)
{
    art_append(&queues.on_memory, &stream->place);
}

void art_memory_changed(void)
{
    art_wake_streams(&queues.on_memory);
}

static void record_failure(const art_task *task)
{
    art_stream *stream = task->stream;
    stream->halted = stream->context->stops_on_failure && !task->killed;
    art_failures_add(stream->halted ? &stream->context->failures : &stream->failures, task);
}

void art_task_leave(art_task *task)
{
    art_stream *stream = task->stream;
    if (task->failure && task->started) record_failure(task);
    /* Even a dropped record counts, so that nobody waits for ever for it. */
    if (task->sets && (task->started || task->sets->once)) art_signal_set(task->sets, task);
    if (task->type->left) task->type->left(task);
    ART_NOTIFY(ended, task);
    if (task->type->role != ART_ROLE_ORDERING || task->span_count) art_memory_changed();
    if (task == art_first_task(stream)) {
        art_unlink(&stream->working);
        art_unlink(&stream->alarm.link);
        stream->held_since = 0;
        /* Behind the streams that it has just woken, so they see a signal before it changes again.
         */
        if (task->link.next)
            art_wake_stream(stream);
        else
            art_unlink(&stream->place);
    }
    art_unlink(&task->link);
    task->stream = NULL;
    if (!task->busy) art_task_free(task);
}

void art_task_end(art_task *task)
{
    task->busy = false;
    if (task->stream) {
        art_task_leave(task);
    } else {
        art_memory_changed();
        art_task_free(task);
    }
    art_progress();
}

void art_drop_tasks(art_stream *stream)
{
    while (stream->tasks.first) art_task_leave(art_first_task(stream));
}

static bool drops_work(const art_stream *stream)
{
    return stream->halted || stream->context->failure_collected ||
           stream->flags & ACL_STREAM_PERSISTENT;
}

static bool hold_back(art_stream *stream, const art_task *task)
{
    if (!task->not_before) return false;
    const uint64_t now = art_now();
    if (stream->held_since) stream->held_for += now - stream->held_since;
    stream->held_since = task->number > queues.hurried && now < task->not_before ? now : 0;
    if (!stream->held_since) return false;
    art_append(&queues.held_back, &stream->place);
    art_alarm_set(&stream->alarm, task->not_before);
    return true;
}

static void step(art_stream *stream)
{
    art_task *task = art_first_task(stream);
    if (!task || task->busy) return;
    if (!task->started && drops_work(stream)) {
        art_task_leave(task);
        return;
    }
    if (stream->stopped || hold_back(stream, task)) return;
    const art_role role = task->type->role;
    if (role == ART_ROLE_LIBRARY || role == ART_ROLE_KERNEL)
        art_append(&queues.working, &stream->working);
    if (role == ART_ROLE_LIBRARY && !task->failure) {
        art_append(&queues.ready, &stream->place);
        queues.became_ready++;
        art_alarm_within(&unclaimed_tasks, HOST_HEAD_START);
        return;
    }
    if (!task->started) {
        task->started = true;
        ART_NOTIFY(started, task);
    }
    if (task->failure || task->type->step(task)) art_task_leave(task);
}

void art_progress(void)
{
    for (art_link *link; (link = art_pop(&queues.woken));) step(ART_OWNER(link, art_stream, place));
    art_wake_waiters();
}

void art_hurry(void)
{
    queues.hurried = art_newest_task();
    if (!queues.held_back.first) return;
    art_wake_streams(&queues.held_back);
    art_progress();
}

static void admit(art_stream *stream, art_task *task)
{
    art_call *call = art_current_call();
    task->stream = stream;
    stream->alarm.ring = wake_by_alarm;
    art_append(&stream->tasks, &task->link);
    art_task_admit(task);
    art_self.memory.last_task = (uint32_t)task->number;
    if (call->task_fault)
        art_task_fail(task, call->task_fault, "a fault was injected into this task");
    call->task_fault = 0;
}

aclError art_enqueue(art_stream *stream, art_task *task)
{
    if (!task) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    if (!art_alarms_start() || !art_workers_start()) {
        art_task_free(task);
        return art_fail_no_memory(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    admit(stream, task);
    if (stream->tasks.length == 1) {
        art_wake_stream(stream);
        art_progress();
    }
    return ACL_SUCCESS;
}

static void run_first_task(art_stream *stream)
{
    art_task *task = art_first_task(stream);
    art_unlink(&stream->place);
    art_task_execute(task);
    art_task_end(task);
}

aclError art_enqueue_awaited(art_stream *stream, art_task *task)
{
    const bool plain = task && !task->failure && !art_current_call()->task_fault;
    if (!plain || stream->tasks.first || stream->stopped || drops_work(stream) ||
        !art_thread_scratch())
        return art_enqueue(stream, task);
    admit(stream, task);
    run_first_task(stream);
    return ACL_SUCCESS;
}

bool art_run_ready_task(art_stream *stream)
{
    if (stream->place.list != &queues.ready || !art_thread_scratch()) return false;
    run_first_task(stream);
    return true;
}

bool art_any_task_ready(void)
{
    return queues.ready.first != NULL;
}

bool art_run_any_ready_task(void)
{
    art_link *link = art_pop(&queues.ready);
    if (!link) return false;
    art_call_worker();
    run_first_task(ART_OWNER(link, art_stream, place));
    return true;
}

bool art_any_fresh_work(uint64_t time)
{
    const uint64_t now = art_now();
    ART_EACH(link, &queues.working)
    {
        const art_stream *stream = ART_OWNER(link, art_stream, working);
        const art_task *task = art_first_task(stream);
        if (task->busy ? !task->began || now - task->began < time : !stream->stopped) return true;
    }
    return false;
}

void art_queues_after_fork(void)
{
    memset(&queues, 0, sizeof queues);
}
