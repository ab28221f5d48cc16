#include "runtime/wait.h"

#include "runtime/binding.h"
#include "runtime/queue.h"
#include "runtime/state.h"
#include "runtime/stream.h"
#include "runtime/workers.h"

#define INTERRUPT_INTERVAL (50 * ART_MILLISECOND)
#define GRACE (500 * ART_MILLISECOND)
#define GRACE_PER_KERNEL (100 * ART_MILLISECOND)

typedef struct waiter {
    art_link link;
    const art_condition *condition;
    pthread_cond_t wake;
} waiter;

static art_list waiters;
static int (*interrupt_hook)(void);
static uint64_t interruptible_thread;

void ascendrt_set_interrupt_hook(int (*hook)(void), uint64_t thread)
{
    art_lock();
    interrupt_hook = hook;
    interruptible_thread = thread;
    art_unlock();
}

void art_wake_waiters(void)
{
    ART_EACH(link, &waiters)
    {
        waiter *sleeping = ART_OWNER(link, waiter, link);
        if (!sleeping->condition->holds(sleeping->condition->subject)) continue;
        art_unlink(link);
        pthread_cond_signal(&sleeping->wake);
    }
}

static void sleep_until(const art_condition *condition, uint64_t deadline)
{
    waiter self = {.condition = condition};
    art_cond_init(&self.wake);
    art_append(&waiters, &self.link);
    art_cond_wait(&self.wake, &art_mutex, deadline);
    art_unlink(&self.link);
    pthread_cond_destroy(&self.wake);
}

static bool interrupted(void)
{
    int (*hook)(void) = interrupt_hook;
    art_unlock();
    const int verdict = hook ? hook() : 0;
    art_lock();
    return verdict != 0;
}

static bool help(const art_condition *condition)
{
    art_stream *stream = condition->deadline == ART_NEVER ? art_stream_get(condition->helps) : NULL;
    return stream && art_run_ready_task(stream);
}

aclError art_wait(const art_condition *condition)
{
    if (!condition->passive) art_hurry();
    const bool interruptible = interrupt_hook && interruptible_thread == art_thread_id();
    uint64_t next_question = 0;
    while (!condition->holds(condition->subject)) {
        const bool helped = help(condition);
        if (helped && (!interruptible || condition->holds(condition->subject))) continue;
        const uint64_t now = art_now();
        if (now >= condition->deadline) return ACL_ERROR_RT_WAIT_TIMEOUT;
        if (!next_question) next_question = interruptible ? now + INTERRUPT_INTERVAL : ART_NEVER;
        if (now >= next_question) {
            if (interrupted())
                return art_fail(ACL_ERROR_RT_STREAM_ABORT, "the wait was interrupted");
            next_question = 0;
        } else if (!helped) {
            if (!condition->passive) art_call_worker();
            sleep_until(condition, art_min(condition->deadline, next_question));
        }
    }
    return ACL_SUCCESS;
}

typedef struct grace {
    bool (*needed)(const void *subject);
    const void *subject;
} grace;

static bool grace_is_over(const void *subject)
{
    const grace *given = subject;
    return !given->needed(given->subject) || !art_any_fresh_work(GRACE_PER_KERNEL);
}

void art_give_grace(bool (*needed)(const void *subject), const void *subject)
{
    if (art_self.holding || !needed(subject)) return;
    const grace given = {needed, subject};
    const uint64_t end = art_now() + GRACE;
    /* In slices, since nobody announces that a kernel has grown old. */
    for (uint64_t now; (now = art_now()) < end;) {
        const art_condition over = {
            .holds = grace_is_over, .subject = &given, .deadline = now + GRACE_PER_KERNEL / 5};
        if (art_wait(&over) != ACL_ERROR_RT_WAIT_TIMEOUT) return;
    }
}

uint64_t art_deadline(int32_t timeout)
{
    return timeout < 0 ? ART_NEVER : art_now() + (uint64_t)timeout * ART_MILLISECOND;
}

aclError art_check_timeout_sign(int32_t timeout)
{
    if (timeout >= -1) return ACL_SUCCESS;
    return art_fail_unrecorded(ACL_ERROR_RT_PARAM_INVALID,
                               "timeout=%d, need milliseconds above 0, or -1 for no limit",
                               timeout);
}

aclError art_check_timeout(int32_t timeout)
{
    if (timeout) return art_check_timeout_sign(timeout);
    return art_fail(ACL_ERROR_RT_PARAM_INVALID,
                    "timeout=0, need milliseconds above 0, or -1 for no limit");
}

void art_waits_after_fork(void)
{
    waiters = (art_list){0};
}
