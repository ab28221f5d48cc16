/* The threads that run streams' work. ASCENDRT_THREADS of them compute; one that is in a user's
 * kernel does not count, since it may never come back. Needs the runtime lock. */
#ifndef ART_RUNTIME_WORKERS_H
#define ART_RUNTIME_WORKERS_H

#include <stdbool.h>

#include "os/list.h"

typedef struct art_job {
    art_link link; /* unlink it to withdraw it */
    /* Called with the lock, by as many workers as come while the job stays posted. */
    void (*run)(struct art_job *job);
} art_job;

/* False if there is no worker and none can be started. */
bool art_workers_start(void);

void art_post_job(art_job *job);

/* Brings one more worker, if there is a job or a ready library task. It will bring the next. */
void art_call_worker(void);

/* Around user code on a worker. */
void art_worker_leaves(void);
void art_worker_returns(void);

void art_workers_after_fork(void);

#endif
