#include "runtime/workers.h"

#include <string.h>

#include "runtime/queue.h"
#include "runtime/settings.h"
#include "runtime/state.h"

typedef struct sleeper {
    art_link link;
    pthread_cond_t wake;
} sleeper;

static struct {
    art_list jobs, sleepers;
    unsigned count, away;
    bool coming; /* a worker was called and has not looked for work yet */
} pool;

/* Returns false if this worker is one too many, and has not been needed for a while. */
static bool sleep_until_called(sleeper *self)
{
    const uint64_t surplus_ends = art_now() + ART_SECOND;
    art_append(&pool.sleepers, &self->link);
    while (self->link.list) {
        const bool surplus = pool.count - pool.away > art_settings.threads;
        if (surplus && art_now() >= surplus_ends) {
            art_unlink(&self->link);
            return false;
        }
        art_cond_wait(&self->wake, &art_mutex, surplus ? surplus_ends : ART_NEVER);
    }
    return true;
}

static void work(void *unused)
{
    (void)unused;
    sleeper self = {0};
    art_cond_init(&self.wake);
    art_lock();
    do {
        pool.coming = false;
        for (;;) {
            if (pool.jobs.first) {
                art_job *job = ART_OWNER(pool.jobs.first, art_job, link);
                job->run(job);
            } else if (!art_run_any_ready_task()) {
                break;
            }
        }
    } while (sleep_until_called(&self));
    pool.count--;
    art_unlock();
    pthread_cond_destroy(&self.wake);
}

static bool start_worker(void)
{
    if (!art_thread_start("ascendrt-worker", work, NULL)) return false;
    pool.count++;
    pool.coming = true;
    return true;
}

bool art_workers_start(void)
{
    return pool.count || start_worker();
}

static void try_again(art_alarm *alarm)
{
    (void)alarm;
    art_call_worker();
}

void art_call_worker(void)
{
    static art_alarm retry = {.ring = try_again};
    if (pool.coming || (!pool.jobs.first && !art_any_task_ready())) return;
    if (pool.sleepers.last) {
        sleeper *warmest = ART_OWNER(pool.sleepers.last, sleeper, link);
        art_unlink(&warmest->link);
        pool.coming = true;
        pthread_cond_signal(&warmest->wake);
    } else if ((pool.count - pool.away < art_settings.threads) && !start_worker()) {
        art_alarm_within(&retry, 100 * ART_MILLISECOND);
    }
}

void art_post_job(art_job *job)
{
    if (!job->link.list) art_append(&pool.jobs, &job->link);
}

void art_worker_leaves(void)
{
    pool.away++;
    art_call_worker();
}

void art_worker_returns(void)
{
    pool.away--;
}

void art_workers_after_fork(void)
{
    memset(&pool, 0, sizeof pool);
}
