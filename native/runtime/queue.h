/* A stream's queue, and how its tasks move. A waiting stream holds no thread: it sits in the list
 * of whatever it waits for. Everything here needs the runtime lock. */
#ifndef ART_RUNTIME_QUEUE_H
#define ART_RUNTIME_QUEUE_H

#include "runtime/alarm.h"
#include "runtime/failure.h"
#include "runtime/task.h"

struct art_stream {
    art_link link;    /* in its context */
    art_link place;   /* in the list of what its first task waits for */
    art_link working; /* while its first task is ready to compute, or computing */
    art_list tasks;
    art_alarm alarm;               /* steps it again */
    uint64_t held_since, held_for; /* the delays that the checker gave its tasks, in total */
    aclrtStream handle;
    struct art_context *context;
    uint32_t id, flags, priority;
    uint32_t overflow_switch, tag, cache_switch;
    bool stops_on_failure;
    bool halted;    /* it failed in stop mode, and drops all work */
    bool stopped;   /* by aclrtStreamStop */
    bool announced; /* its end, to state callbacks */
    uint64_t aborts;
    art_failures failures;
    struct art_mailbox *reports, *host_functions; /* of subscribed threads */
    bool used_host_function, host_function_subscribed;
    void *note; /* the checker's */
};

static inline art_task *art_first_task(const art_stream *stream)
{
    return stream->tasks.first ? ART_OWNER(stream->tasks.first, art_task, link) : NULL;
}

/* Takes the task, which may be NULL from art_task_new. Fails only for lack of memory or threads. */
aclError art_enqueue(art_stream *stream, art_task *task);

/* The same for a library task that the caller is about to wait for: it may run here and now, with
 * the lock released. */
aclError art_enqueue_awaited(art_stream *stream, art_task *task);

/* Takes a task off its stream, recording its failure if it has one, and frees it unless it is busy.
 */
void art_task_leave(art_task *task);

/* For the thread that kept the task busy. Makes progress. */
void art_task_end(art_task *task);

/* Drops all queued work. What is running is abandoned. */
void art_drop_tasks(art_stream *stream);

/* Has the streams stepped at the next art_progress. */
void art_wake_stream(art_stream *stream);
void art_wake_streams(art_list *parked);

/* Parks the stream until something may have written to memory. */
void art_park_on_memory(art_stream *stream);
void art_memory_changed(void);

/* Steps every woken stream, and then wakes the threads whose wait is over. */
void art_progress(void);

/* The host is waiting or asking: no task should be held back any longer. */
void art_hurry(void);

/* Each runs one ready library task on this thread, with the lock released, if there is one. */
bool art_run_ready_task(art_stream *stream);
bool art_run_any_ready_task(void);
bool art_any_task_ready(void);

/* Whether some stream has a task that is ready to compute, or has computed for less than `time`. */
bool art_any_fresh_work(uint64_t time);

void art_queues_after_fork(void);

#endif
