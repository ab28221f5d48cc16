/* What the stress test's threads do. Each action is a few calls, chosen by the actor's seed. */
#ifndef TESTS_STRESS_H
#define TESTS_STRESS_H

#include <pthread.h>
#include <stdatomic.h>

#include "harness.h"

enum { ACTORS = 8 };

typedef struct actor {
    unsigned index;
    uint64_t random;
    _Atomic uint64_t calls, refused;
} actor;

static inline uint32_t pick(actor *self, uint32_t limit)
{
    return random_below(&self->random, limit);
}

/* Counts the call, and fails unless its status is one that other threads' actions explain. */
#define TRY(call) try_call(self, (call), #call, __FILE__, __LINE__)
bool try_call(actor *self, int status, const char *call, const char *file, int line);

/* A stale handle always gets a status, but after ascendrtReset an address may be someone else's.
 * So whoever holds an address has this for reading, and a reset has it for writing. */
extern pthread_rwlock_t addresses;

/* Odd during a reset. */
extern atomic_uint resets;

/* In a context that only this actor knows. Unless a reset intervenes, every call must succeed and
 * every task must run, in order. */
void run_private_chain(actor *self);
void run_private_copies(actor *self);

/* On contexts, streams and events that other actors use and destroy at the same time. */
void replace_shared_context(actor *self);
void replace_shared_stream(actor *self);
void replace_shared_event(actor *self);
void queue_shared_work(actor *self);
void queue_shared_writes(actor *self);
void wait_for_shared_work(actor *self);
void block_and_abort(actor *self);
void use_default_context(actor *self);

#endif
